// What two results may differ in, and what else they must then share. `sitegen/findings/axes.py` is its twin.

/** @import {Cell, Column, Setup, SiteData} from "../types.js" */
import { spelled } from "./filter.js";
import { formatSetting } from "./format.js";
import { keep } from "./keep.js";
import { withoutTag } from "./sheet.js";

/**
 * @typedef {object} Axis
 * @property {string} by Its name in a link.
 * @property {"machine" | "backend" | "variant" | "tag" | "setting" | "build" | "campaign"} noun What its sides are.
 * @property {(cell: Cell) => string | null} sideOf Null for a result that is on no side.
 * @property {(side: string) => string} label
 * @property {((cell: Cell) => unknown)[]} shared What a pair agrees in, besides its model, test and number of GPUs.
 * @property {string[] | null} own The settings in which a pair may differ. With null, each side is at its best.
 */

/** The side of the runs that lack a variant or a tag. An option cannot be empty in a link. */
export const NONE = "-";
const CACHE = "cache";
const CACHE_KEYS = ["type_k", "type_v"];

/** @param {Cell} cell */
const machineOf = ({ sheet }) => sheet.machine.name;
/** @param {Cell} cell */
const experimentOf = ({ sheet }) => sheet.machine.experiment;
/** @param {Cell} cell */
const columnOf = ({ column }) => column.key;
/** @param {Cell} cell */
const buildOf = ({ setup }) => setup.buildName;

/** @type {Axis} */
export const BACKENDS = {
  by: "backend",
  noun: "backend",
  sideOf: ({ column }) => (column.isKnown ? column.backend : null),
  label: (side) => side,
  shared: [machineOf],
  own: null,
};

/** Among several variants that were inferred, a run with none may be any of them. @type {Axis} */
export const VARIANTS = {
  by: "variant",
  noun: "variant",
  sideOf: ({ column, sheet }) => column.variant || (sheet.data.inferredVariants.length > 1 ? null : NONE),
  label: (side) => (side === NONE ? "runs with no variant" : side),
  shared: [machineOf, experimentOf, ({ column }) => column.backend],
  own: [],
};

/** @type {Axis} */
export const BUILDS = {
  by: "build",
  noun: "build",
  sideOf: buildOf,
  label: (side) => `build ${side}`,
  shared: [machineOf, experimentOf, columnOf],
  own: [],
};

/** @type {Axis} */
export const CAMPAIGNS = {
  by: "campaign",
  noun: "campaign",
  sideOf: ({ setup }) => setup.campaign,
  label: (side) => `campaign ${side}`,
  shared: [machineOf, experimentOf, columnOf],
  own: [],
};

/** @param {SiteData} site @returns {Axis} */
export function machineAxis({ machines }) {
  const labels = new Map(machines.map(({ name, label }) => [name, label]));
  return {
    by: "machine",
    noun: "machine",
    sideOf: ({ sheet: { machine } }) => (machine.isKnown ? machine.name : null),
    label: (side) => labels.get(side) ?? side,
    shared: [],
    own: null,
  };
}

/** @param {string} tag @returns {Axis} */
export function tagAxis(tag) {
  /** @type {Map<Column, string>} */
  const untagged = new Map();
  const backendOf = (/** @type {Cell} */ { column }) => keep(untagged, column, () => withoutTag(column.backend, tag));
  return {
    by: tag,
    noun: "tag",
    sideOf: ({ column }) => (column.tags.includes(tag) ? tag : NONE),
    label: (side) => (side === NONE ? "runs without it" : side),
    shared: [machineOf, experimentOf, backendOf, ({ column }) => column.variant],
    own: [],
  };
}

/** The types of the K and the V cache count as one setting. @param {string} key @returns {Axis} */
export function settingAxis(key) {
  const by = CACHE_KEYS.includes(key) ? CACHE : key;
  const keys = by === CACHE ? CACHE_KEYS : [key];
  /** @type {Map<Setup, string>} */
  const values = new Map();
  const valueIn = (/** @type {Setup} */ { meant }) =>
    keys.every((name) => Object.hasOwn(meant, name))
      ? [...new Set(keys.map((name) => spelled(meant[name])))].join("/")
      : "";
  return {
    by,
    noun: "setting",
    sideOf: ({ setup }) => keep(values, setup, () => valueIn(setup)) || null,
    label: (side) => formatSetting([by, side]),
    shared: [machineOf, experimentOf, columnOf, buildOf],
    own: keys,
  };
}

/** Returns an axis for each setting that has several values. @param {Setup[]} setups */
export function settingAxes(setups) {
  const printed = [...new Set(setups.flatMap(({ recorded }) => recorded))].sort();
  const varying = printed.filter((key) => new Set(setups.flatMap(({ meant }) => meant[key] ?? [])).size > 1);
  return [...new Map(varying.map((key) => settingAxis(key)).map((axis) => [axis.by, axis])).values()];
}
