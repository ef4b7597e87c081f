// What differs between the runs that one row compares, apart from the thing being compared.

/** @import {Cell, Setup, Table} from "../types.js" */
import { byName, formatValue } from "./format.js";
import { keep } from "./keep.js";
import { hasResult } from "./ranking.js";

/** @typedef {{key: string, values: Map<string, Set<string>>}} Difference The columns in which each value occurs. */

const RECENT = 16;
const VISIBLE = "devices visible";
const DEFAULT = " (default)";

/** What is known of a setup. An unknown value differs from nothing. @param {Setup} setup
 * @returns {[string, string | number, boolean][]} */
function knownOf(setup) {
  const extras = { build: setup.build, hardware: setup.hardware, [VISIBLE]: setup.devices.length };
  /** @type {[string, string | number, boolean][]} */
  const known = [...setup.settings];
  for (const [key, value] of Object.entries(extras)) if (value) known.push([key, value, false]);
  return known;
}

/** @type {WeakMap<Table, (Setup | undefined)[][]>} */
const made = new WeakMap();

/** Most rows repeat one of a few combinations of setups. @param {Table} table */
function combinations({ lines }) {
  /** @type {Map<Setup | undefined, number>} */
  const numbers = new Map();
  /** @type {Map<string, (Setup | undefined)[]>} */
  const found = new Map();
  const setupOf = (/** @type {Cell | undefined} */ cell) => (hasResult(cell) ? cell.setup : undefined);
  /** @type {(Setup | undefined)[][]} */
  const recent = [];
  for (const { cells } of lines) {
    if (recent.some((own) => cells.every((cell, place) => setupOf(cell) === own[place]))) continue;
    const setups = cells.map(setupOf);
    recent[found.size % RECENT] = setups;
    found.set(setups.map((setup) => keep(numbers, setup, () => numbers.size)).join(), setups);
  }
  return [...found.values()];
}

/** @param {Table[]} tables @returns {Difference[]} */
export function findDifferences(tables) {
  /** @type {Map<string, Map<string, Set<string>>>} */
  const found = new Map();
  for (const table of tables) {
    const compared = table.axis === "machine" ? ["hardware", VISIBLE] : [table.axis];
    for (const setups of keep(made, table, () => combinations(table))) {
      const known = setups.map((setup) => (setup ? knownOf(setup) : []));
      const all = known.flat();
      known.forEach((entries, place) => {
        for (const [key, value, isDefault] of entries) {
          if (compared.includes(key) || !all.some((other) => other[0] === key && other[1] !== value)) continue;
          const values = keep(found, key, () => new Map());
          const text = formatValue(key, value) + (isDefault ? DEFAULT : "");
          keep(values, text, () => new Set()).add(table.columns[place].key);
        }
      });
    }
  }
  const isSetting = (/** @type {string} */ key) => Number(!["build", "hardware", VISIBLE].includes(key));
  return [...found].map(([key, values]) => ({ key, values })).sort((a, b) => isSetting(b.key) - isSetting(a.key));
}

/** @param {Difference} difference */
export function formatDifference({ key, values }) {
  const texts = [...new Set([...values.keys()].map((text) => text.replace(DEFAULT, "")))].sort(byName);
  return texts.length > 3 || texts.join("").length > 30 ? key : `${key} ${texts.join(" vs ")}`;
}
