// The best speeds, and how they were reached. `sitegen/summary/bests.py` does the same for a README.

/** @import {Cell, Setting, Sheet} from "../types.js" */
import { byName } from "./format.js";
import { preferredTest } from "./sheet.js";
import { competes, fastestFirst, levelWithFastest } from "./winners.js";

export const ALL_LAYERS_FROM = 99;

/** @typedef {{cell: Cell, rivals: Cell[]}} Best Its rivals are all the results of its test, fastest first. */

/** Returns the fastest result in the test that stands for a kind, at the shallowest depth that has one.
 * @param {Cell[]} cells Of one model, machine and number of GPUs. @param {string} kind @returns {Best | undefined} */
export function bestOf(cells, kind) {
  const results = cells.filter((cell) => cell.test.kind === kind && competes(cell));
  const shallowest = atShallowest(results);
  const test = preferredTest(shallowest);
  const rivals = shallowest.filter((cell) => cell.test.name === test);
  rivals.sort((a, b) => fastestFirst(a, b) || byName(a.column.key, b.column.key));
  return rivals.length ? { cell: rivals[0], rivals } : undefined;
}

/** @param {Cell[]} cells */
function atShallowest(cells) {
  const depth = cells.reduce((least, { test }) => Math.min(least, test.depth), Number.POSITIVE_INFINITY);
  return cells.filter(({ test }) => test.depth === depth);
}

/** Returns the settings of a run that vary among its rivals. @param {Cell} cell @param {Cell[]} rivals
 * @returns {Setting[]} */
export function varyingSettings(cell, rivals) {
  const setups = [...new Set(rivals.map(({ setup }) => setup))];
  const all = setups.flatMap(({ settings }) => settings);
  const { meant } = cell.setup;
  const meansTheSame = (/** @type {string} */ key) =>
    key in meant && setups.every((setup) => (setup.meant[key] ?? meant[key]) === meant[key]);
  const printed = new Set(all.filter(([, , isImplied]) => !isImplied).map(([key]) => key));
  return cell.setup.settings
    .filter(([key, value]) => value !== "" && printed.has(key) && !meansTheSame(key))
    .filter(([key, value]) => all.some(([name, other]) => name === key && other !== value))
    .map(([key, value]) => [key, value]);
}

/** Returns one run for each way of reaching the best speed, the best first. @param {Best} best */
export function tiedRuns({ rivals }) {
  const wayOf = (/** @type {Cell} */ cell) => JSON.stringify([cell.column.key, varyingSettings(cell, rivals)]);
  return [...Map.groupBy(levelWithFastest(rivals), wayOf).values()].map(([fastest]) => fastest);
}

/** Returns the number of a run's build, where its machine ran a newer one too. @param {Cell} cell
 * @param {Sheet[]} sheets */
export function olderBuild({ setup, sheet }, sheets) {
  const number = setup.buildNumber;
  const isNewer = (/** @type {Sheet} */ { machine, data }) =>
    machine.name === sheet.machine.name && data.setups.some((other) => (other.buildNumber ?? 0) > (number ?? 0));
  return number && sheets.some(isNewer) ? number : null;
}

/** Returns a run's number of GPU layers where that may not be all, since its speed may then be the CPU's.
 * @param {Cell} cell @returns {Setting[]} */
export function layerLimit({ column, setup: { meant } }) {
  const layers = Number(meant.n_gpu_layers ?? -1);
  return column.backend !== "CPU" && layers >= 0 && layers < ALL_LAYERS_FROM ? [["n_gpu_layers", layers]] : [];
}
