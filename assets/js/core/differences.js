// What differs between runs that are compared, apart from the thing being compared.

/** @import {Cell, Setup, SiteData} from "../types.js" */
import { byName, formatSome, formatValue, settingName } from "./format.js";
import { keep } from "./keep.js";

/** @typedef {{key: string, values: Map<string | number, Set<string>>}} Difference The columns with each value. */

const VISIBLE = "devices visible";
const LONGEST_VALUES = 24;

/** Returns the settings that both record, with other values. @param {Pick<Setup, "meant">} one
 * @param {Pick<Setup, "meant">} other */
export const differingSettings = (one, other) =>
  one === other
    ? []
    : Object.entries(one.meant).filter(([key, value]) => Object.hasOwn(other.meant, key) && other.meant[key] !== value);

/** Returns what is known of a setup. An unknown value differs from nothing. @param {Setup} setup */
function factsOf(setup) {
  const facts = new Map(Object.entries(setup.meant));
  if (setup.build) facts.set("build", setup.build);
  if (setup.hardware) facts.set("hardware", setup.hardware);
  if (setup.devices.length) facts.set(VISIBLE, setup.devices.length);
  return facts;
}

/** Most groups repeat one of a few combinations of setups, so each is looked at once. @param {Cell[][]} groups */
function distinctGroups(groups) {
  /** @type {Map<object, number>} */
  const numbers = new Map();
  const numberOf = (/** @type {object} */ thing) => keep(numbers, thing, () => numbers.size);
  const mixed = groups.filter((cells) => cells.some(({ setup }) => setup !== cells[0].setup));
  const keyOf = (/** @type {Cell[]} */ cells) =>
    cells.reduce((key, { column, setup }) => `${key} ${numberOf(column)} ${numberOf(setup)}`, "");
  return new Map(mixed.map((cells) => [keyOf(cells), cells])).values();
}

/** @param {Cell[][]} groups The runs of each comparison. @param {string[]} intended What is meant to differ in them.
 * @param {(cell: Cell) => string} nameOf @returns {Difference[]} Settings come first. */
export function findDifferences(groups, intended = [], nameOf = ({ column }) => column.key) {
  const meant = intended.includes("machine") ? ["hardware", VISIBLE] : intended;
  /** @type {Map<string, Difference["values"]>} */
  const found = new Map();
  for (const cells of distinctGroups(groups)) {
    const facts = cells.flatMap((cell) => [...factsOf(cell.setup)].map(([key, value]) => ({ key, value, cell })));
    for (const [key, stated] of Map.groupBy(facts, (fact) => fact.key)) {
      if (meant.includes(key) || stated.every(({ value }) => value === stated[0].value)) continue;
      const values = keep(found, key, () => new Map());
      for (const { value, cell } of stated) keep(values, value, () => new Set()).add(nameOf(cell));
    }
  }
  const isSetting = (/** @type {string} */ key) => Number(!["build", "hardware", VISIBLE].includes(key));
  return [...found].map(([key, values]) => ({ key, values })).sort((a, b) => isSetting(b.key) - isSetting(a.key));
}

/** Returns words such as "micro-batch (512 or 2048) and build". @param {Difference[]} differences */
export function formatDifferences(differences) {
  const texts = differences.map(({ key, values }) => {
    if (key === VISIBLE) return "how many devices they could see";
    const words = [...values.keys()].map((value) => formatValue(key, value)).sort(byName);
    const choice = words.join(" or ");
    return settingName(key) + (choice.length > LONGEST_VALUES || differences.length > 2 ? "" : ` (${choice})`);
  });
  return formatSome(texts, 4);
}
