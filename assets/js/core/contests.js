// Results into contests, from which every pair is taken. `sitegen/findings/contests.py` is its twin.

/** @import {Cell, Kind, Speed} from "../types.js" */
/** @import {Axis} from "./axes.js" */
import { differingSettings } from "./differences.js";
import { byNearness, isTiny, USUAL_TESTS } from "./sheet.js";

/**
 * @typedef {Speed & {cell: Cell}} Entrant A side at its best.
 * @typedef {Map<string, Entrant>} Contest Two or more sides, whose results differ only along one axis.
 */

const REPEATS_AGREE_WITHIN = 1.1;

/** A fall to the CPU, a debug build and an impossible speed make no pair. @param {Cell} cell */
export const isSound = ({ tps, setup }) => tps > 0 && !setup.warnings.length;

/** Returns the contests of every test and depth. @param {Cell[]} cells @param {Axis} axis @returns {Contest[]} */
export function contestsOf(cells, axis) {
  /** @type {Axis["shared"]} */
  const shared = [({ row }) => row.model, ({ test }) => test.key, ({ setup }) => setup.gpus, ...axis.shared];
  const hasSides = (/** @type {Cell[]} */ group) => varies(group, axis.sideOf);
  let groups = [cells.filter((cell) => isSound(cell) && axis.sideOf(cell) !== null)].filter(hasSides);
  for (const factOf of shared) groups = groups.flatMap((group) => split(group, factOf)).filter(hasSides);
  const { own } = axis;
  if (own) groups = groups.flatMap((group) => withEqualSettings(group, own)).filter(hasSides);
  return groups.map((group) => contestAmong(group, axis));
}

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} factOf */
function varies(cells, factOf) {
  const first = cells.length > 1 && factOf(cells[0]);
  return cells.length > 1 && cells.some((cell) => factOf(cell) !== first);
}

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} factOf */
const split = (cells, factOf) => (varies(cells, factOf) ? [...Map.groupBy(cells, factOf).values()] : [cells]);

/** A setting parts runs if one of them printed it, and those that know it disagree. @param {Cell[]} cells
 * @param {string[]} own The settings that may differ. */
function withEqualSettings(cells, own) {
  if (!varies(cells, ({ setup }) => setup)) return [cells];
  const setups = [...new Set(cells.map(({ setup }) => setup))];
  const disagree = (/** @type {string} */ key) =>
    new Set(setups.map(({ meant }) => meant[key]).filter((value) => value !== undefined)).size > 1;
  const keys = setups.flatMap(({ recorded }) => recorded).filter((key) => !own.includes(key) && disagree(key));
  return keys.length ? split(cells, ({ setup }) => JSON.stringify(keys.map((key) => setup.meant[key]))) : [cells];
}

/** @param {Cell[]} cells @param {Axis} axis @returns {Contest} */
function contestAmong(cells, axis) {
  /** @type {Contest} */
  const contest = new Map();
  for (const [side, runs] of Map.groupBy(cells, axis.sideOf)) contest.set(side ?? "", entrantAmong(runs));
  return contest;
}

/** @param {Cell[]} runs Of one side. @returns {Entrant} */
export function entrantAmong(runs) {
  const cell = runs.reduce((best, run) => (run.tps > best.tps ? run : best));
  return { cell, tps: cell.tps, sd: cell.sd, low: lowEnd(cell, runs) };
}

/** Returns the slowest repeat of the best run, if it is over 10% slower. Runs that only an inferred label tells apart
 * are repeats, so that no finding rests on one. @param {Cell} best @param {Cell[]} runs */
function lowEnd(best, runs) {
  if (runs.length === 1) return best.low;
  const repeatsBest = (/** @type {Cell} */ { column, setup }) =>
    column.contestant === best.column.contestant &&
    setup.buildName === best.setup.buildName &&
    differingSettings(setup, best.setup).length === 0;
  const slowest = runs.filter(repeatsBest).reduce((low, run) => Math.min(low, run.slowest ?? run.tps), best.tps);
  return best.tps > REPEATS_AGREE_WITHIN * slowest ? slowest : null;
}

/** Returns one of a contest's results, for what they all share. @param {Contest} contest */
export const cellIn = (contest) => /** @type {Entrant} */ (contest.values().next().value).cell;

/** Returns the contests that a sentence on prompts or on generation rests on. Backends and machines are judged in one
 * test, at the shallowest depth. A patch or a setting may tell only in a long test or at depth, so there all count.
 * @param {Cell[]} cells @param {Axis} axis @param {Kind} kind
 * @param {string} [test] The only test that counts, if the cells have it. */
export function fieldOf(cells, axis, kind, test) {
  const ofKind = cells.filter((cell) => cell.test.kind === kind);
  const asked = test ? ofKind.filter((cell) => cell.test.name === test) : [];
  const chosen = asked.length ? asked : ofKind;
  if (axis.own) return withoutTinyTests(contestsOf(chosen, axis));
  const depths = [...Map.groupBy(chosen, (cell) => cell.test.depth)].sort(([a], [b]) => a - b);
  for (const [, atDepth] of depths) {
    const contests = inUsualTest(withoutTinyTests(contestsOf(atDepth, axis)), atDepth);
    if (contests.length) return contests;
  }
  return [];
}

/** @param {Contest[]} contests */
function withoutTinyTests(contests) {
  const larger = contests.filter((contest) => !isTiny(cellIn(contest).test));
  return larger.length ? larger : contests;
}

/** The usual test is llama-bench's own, unless another was run on more models, and pairs over twice as many.
 * @param {Contest[]} contests @param {Cell[]} cells Of their kind and depth. */
function inUsualTest(contests, cells) {
  const byTest = Map.groupBy(contests, (contest) => cellIn(contest).test.name);
  const [fullest = []] = [...byTest.values()].sort(
    (a, b) => b.length - a.length || byNearness(cellIn(a[0]).test, cellIn(b[0]).test),
  );
  const own = cells.find((cell) => USUAL_TESTS.includes(cell.test.name) && isSound(cell))?.test.name;
  if (!own || !fullest.length) return fullest;
  const ofOwn = byTest.get(own) ?? [];
  const countModels = (/** @type {string} */ name) =>
    new Set(cells.filter((cell) => cell.test.name === name && isSound(cell)).map(({ row }) => row.model)).size;
  const isBetter = fullest.length > 2 * ofOwn.length && countModels(cellIn(fullest[0]).test.name) > countModels(own);
  return isBetter ? fullest : ofOwn;
}
