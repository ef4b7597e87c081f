// Results into contests, from which every pair is taken. `sitegen/findings/contests.py` is its twin.

/** @import {Cell, Kind, Speed, Test} from "../types.js" */
/** @import {Axis} from "./axes.js" */
import { differingSettings } from "./differences.js";
import { keep } from "./keep.js";
import { byNearness, isTiny, USUAL_TESTS } from "./sheet.js";

/**
 * @typedef {Speed & {cell: Cell}} Entrant A side at its best.
 * @typedef {Map<string, Entrant>} Contest Two or more sides, whose results differ only along one axis.
 * @typedef {Test & {results: Cell[]}} Tested A test at one depth, with its sound results.
 */

const REPEATS_AGREE_WITHIN = 1.1;

/** A fall to the CPU, a debug build and an impossible speed make no pair. @param {Cell} cell */
export const isSound = ({ tps, setup }) => tps > 0 && !setup.warnings.length;

/** @type {WeakMap<Cell[], Cell[][]>} */
const keptTests = new WeakMap();
/** @type {WeakMap<Cell[], Cell[][]>} */
const keptModels = new WeakMap();

/** Returns the sound results of each test and depth. All axes share this work, and that of `byModel`.
 * @param {Cell[]} cells */
const byTest = (cells) =>
  keep(keptTests, cells, () => [...Map.groupBy(cells.filter(isSound), ({ test }) => test.key).values()]);

/** @param {Cell[]} cells Of one test. */
const byModel = (cells) =>
  keep(keptModels, cells, () =>
    split(cells, ({ row }) => row.model).flatMap((group) => split(group, ({ setup }) => setup.gpus)),
  );

/** Returns the contests of every test and depth. @param {Cell[]} cells @param {Axis} axis */
export const contestsOf = (cells, axis) => byTest(cells).flatMap((ofTest) => contestsIn(ofTest, axis));

/** @param {Cell[]} cells Of one test. @param {Axis} axis */
function contestsIn(cells, axis) {
  const { sideOf, shared, own } = axis;
  /** @type {Contest[]} */
  const contests = [];
  /** Parts a group by each shared fact in turn, for as long as it has two sides. @param {Cell[]} group */
  function collect(group, step = 0) {
    if (!varies(group, sideOf)) return;
    if (step < shared.length) {
      if (!varies(group, shared[step])) return collect(group, step + 1);
      for (const part of Map.groupBy(group, shared[step]).values()) collect(part, step + 1);
      return;
    }
    for (const alike of own ? withEqualSettings(group, own) : [group]) {
      const contest = contestAmong(alike, axis);
      if (contest.size > 1) contests.push(contest);
    }
  }
  if (varies(cells, sideOf)) for (const group of byModel(cells)) collect(group.filter((cell) => sideOf(cell) !== null));
  return contests;
}

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} factOf */
function varies(cells, factOf) {
  const first = cells.length > 1 && factOf(cells[0]);
  for (let at = 1; at < cells.length; at += 1) if (factOf(cells[at]) !== first) return true;
  return false;
}

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} factOf */
const split = (cells, factOf) => (varies(cells, factOf) ? [...Map.groupBy(cells, factOf).values()] : [cells]);

/** A setting parts runs if one printed it, and those that know it disagree. So does one that a table shows, where
 * another table leaves it at a default that is not known. @param {Cell[]} cells
 * @param {string[]} own The settings that may differ. */
function withEqualSettings(cells, own) {
  if (!varies(cells, ({ setup }) => setup)) return [cells];
  const setups = [...new Set(cells.map(({ setup }) => setup))];
  const disagree = (/** @type {string} */ key) =>
    new Set(setups.map(({ meant }) => meant[key]).filter((value) => value !== undefined)).size > 1;
  const isLeftOut = (/** @type {string} */ key) =>
    setups.some(({ tableColumns, meant }) => tableColumns && !Object.hasOwn(meant, key));
  const keys = [
    ...setups.flatMap(({ recorded }) => recorded).filter(disagree),
    ...setups.flatMap(({ tableColumns }) => tableColumns ?? []).filter(isLeftOut),
  ].filter((key) => !own.includes(key));
  return keys.length ? split(cells, ({ setup }) => JSON.stringify(keys.map((key) => setup.meant[key]))) : [cells];
}

/** @param {Cell[]} cells @param {Axis} axis @returns {Contest} */
function contestAmong(cells, axis) {
  /** @type {Contest} */
  const contest = new Map();
  // A side mostly has one run, and then there is nothing to group.
  for (const cell of cells)
    contest.set(axis.sideOf(cell) ?? "", { cell, tps: cell.tps, sd: cell.sd, low: lowEnd(cell, null) });
  if (contest.size < cells.length)
    for (const [side, runs] of Map.groupBy(cells, axis.sideOf)) contest.set(side ?? "", entrantAmong(runs));
  return contest;
}

/** @param {Cell[]} runs Of one side. @returns {Entrant} */
export function entrantAmong(runs) {
  const cell = runs.reduce((best, run) => (run.tps > best.tps ? run : best));
  return { cell, tps: cell.tps, sd: cell.sd, low: lowEnd(cell, runs) };
}

/** Returns the slowest repeat of the best run, if it is over 10% slower. Runs that only an inferred label tells apart
 * are repeats, so that no finding rests on one. @param {Cell} best @param {Cell[] | null} runs Those of its side, if it has others. */
function lowEnd(best, runs) {
  let slowest = best.slowest ?? best.tps;
  if (runs)
    for (const run of runs)
      if (run !== best && isRepeat(run, best)) slowest = Math.min(slowest, run.slowest ?? run.tps);
  return best.tps > REPEATS_AGREE_WITHIN * slowest ? slowest : null;
}

/** @param {Cell} one @param {Cell} other */
const isRepeat = (one, other) =>
  one.column.contestant === other.column.contestant &&
  one.setup.buildName === other.setup.buildName &&
  differingSettings(one.setup, other.setup).length === 0;

/** Returns one of a contest's results, for what they all share. @param {Contest} contest */
export const cellIn = (contest) => /** @type {Entrant} */ (contest.values().next().value).cell;

/** Returns the contests that a sentence on prompts or on generation rests on. Backends and machines are judged in one
 * test, at the shallowest depth. A patch or a setting may tell only in a long test or at depth, so there all count.
 * @param {Cell[]} cells @param {Axis} axis @param {Kind} kind
 * @param {string} [test] The only test that counts, if the cells have it. */
export function fieldOf(cells, axis, kind, test) {
  const ofKind = byTest(cells).filter(([cell]) => cell.test.kind === kind);
  const asked = ofKind.filter(([cell]) => cell.test.name === test);
  const tests = (asked.length ? asked : ofKind).map((results) => ({ results, ...results[0].test }));
  const contested = (/** @type {Tested[]} */ some) =>
    withoutTiny(some.map((one) => ({ ...one, contests: contestsIn(one.results, axis) })));
  if (axis.own) return /** @type {Contest[]} */ ([]).concat(...contested(tests).map(({ contests }) => contests));
  for (const [, atDepth] of [...Map.groupBy(tests, ({ depth }) => depth)].sort(([a], [b]) => a - b)) {
    const contests = inUsualTest(contested(atDepth), atDepth);
    if (contests.length) return contests;
  }
  return [];
}

/** Returns the tests that have a contest. Those of a few tokens count only where there are no others.
 * @param {(Tested & {contests: Contest[]})[]} tests */
function withoutTiny(tests) {
  const contested = tests.filter(({ contests }) => contests.length);
  return contested.every(isTiny) ? contested : contested.filter((test) => !isTiny(test));
}

/** The usual test is llama-bench's own, unless another was run on more models, and pairs over twice as many.
 * @param {(Tested & {contests: Contest[]})[]} contested @param {Tested[]} all Of one kind and depth. */
function inUsualTest(contested, all) {
  const [fullest] = contested.sort((a, b) => b.contests.length - a.contests.length || byNearness(a, b));
  const own = all.find(({ name }) => USUAL_TESTS.includes(name));
  if (!own || !fullest) return fullest?.contests ?? [];
  const ofOwn = contested.find(({ name }) => name === own.name)?.contests ?? [];
  const countModels = (/** @type {Tested} */ { results }) => new Set(results.map(({ row }) => row.model)).size;
  return fullest.contests.length > 2 * ofOwn.length && countModels(fullest) > countModels(own)
    ? fullest.contests
    : ofOwn;
}
