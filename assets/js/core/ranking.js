// Who leads. Every view and export asks `rank`, and docs/methods.md gives its rules.

/** @import {Cell, Kind, Table} from "../types.js" */
/** @import {Contest, Entrant} from "./contests.js" */
import { atShallowest } from "./bests.js";
import { contestsOf } from "./contests.js";
import { keep } from "./keep.js";
import { isSize, SPEEDS } from "./sheet.js";
import { hasResult, isAhead, overlaps } from "./winners.js";

/**
 * @typedef {object} Standing
 * @property {string} name
 * @property {number} finished How many of the contested models it has a result for.
 * @property {number} wins How many models it won outright.
 * @property {number | null} score Its typical share of the best speed, in percent. Null where it is not ranked.
 * @property {number} lowestShare Its smallest share of a model's best speed, from 0 to 1.
 *
 * @typedef {object} Ranking
 * @property {Standing[]} standings Best first.
 * @property {Standing[]} leaders More than one is a tie, and none means that there are no scores.
 * @property {Contest[]} all One for each model with a result.
 * @property {Contest[]} contested Those with more than one entrant.
 * @property {Contest[]} scored Those that every ranked contestant finished.
 */

export const TIE_POINTS = 1;

/** @param {Contest[]} all @returns {Ranking} */
export function rank(all) {
  const contested = all.filter(({ entrants }) => entrants.length > 1);
  const standings = tally(contested);
  const ranked = [...standings.values()].filter(({ finished }) => 2 * finished >= contested.length);
  const names = new Set(ranked.map(({ name }) => name));
  const isComplete = (/** @type {Contest} */ { entrants }) =>
    entrants.filter(({ name }) => names.has(name)).length === names.size && entrants[0].tps > 0;
  const scored = names.size > 1 ? contested.filter(isComplete) : [];
  if (scored.length) {
    const scores = scoresOver(scored);
    for (const standing of ranked) standing.score = scores.get(standing.name) ?? null;
  }
  const sorted = [...standings.values()].sort(
    (a, b) => (b.score ?? -1) - (a.score ?? -1) || b.wins - a.wins || b.finished - a.finished,
  );
  const leaders = sorted.filter((standing) => standing.score !== null && isLevel(sorted[0], standing, scored));
  return { standings: sorted, leaders, all, contested, scored };
}

/** @param {Contest[]} contests */
function tally(contests) {
  /** @type {Map<string, Standing>} */
  const standings = new Map();
  for (const { entrants } of contests) {
    const [first, second] = entrants;
    for (const { name, tps } of entrants) {
      const standing = keep(standings, name, () => ({ name, finished: 0, wins: 0, score: null, lowestShare: 1 }));
      standing.finished += 1;
      standing.lowestShare = Math.min(standing.lowestShare, tps / first.tps);
      if (name === first.name && beats(first, second)) standing.wins += 1;
    }
  }
  return standings;
}

/** Returns each entrant's geometric mean of its share of the best speed. @param {Contest[]} contests */
function scoresOver(contests) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const { entrants } of contests) {
    for (const { name, tps } of entrants) sums.set(name, (sums.get(name) ?? 0) + Math.log(tps / entrants[0].tps));
  }
  return new Map([...sums].map(([name, sum]) => [name, 100 * Math.exp(sum / contests.length)]));
}

/** @param {Entrant} entrant @param {Entrant} other */
export const beats = (entrant, other) => isAhead(entrant, other) && !overlaps(entrant, other);

/** @param {Contest} contest @param {{name: string}} contestant */
export const entrantIn = ({ entrants }, { name }) => entrants.find((entrant) => entrant.name === name);

/** A tie is never a win: the best score must be clear of the other, and rest on a model where it really is ahead.
 * @param {Standing} best @param {Standing} other @param {Contest[]} scored */
function isLevel(best, other, scored) {
  if (scored.length > 1 && (best.score ?? 0) - (other.score ?? 0) <= TIE_POINTS) return true;
  return !scored.some((contest) => {
    const [ours, theirs] = [entrantIn(contest, best), entrantIn(contest, other)];
    return ours && theirs && beats(ours, theirs);
  });
}

/** @typedef {{kind: Kind, axis: string, cells: Cell[], ranking: Ranking}} Field One kind of test at one depth, ranked. */

/** @param {Cell[]} cells Of one kind of test and depth. @param {Kind} kind @param {string} axis
 * @param {string} [test] The only test to rank, if the cells have it. @returns {Field} */
export function rankCells(cells, kind, axis, test) {
  const ofTest = test ? cells.filter((cell) => cell.test.name === test) : [];
  return { kind, axis, cells, ranking: rank(contestsOf(ofTest.length ? ofTest : cells, axis)) };
}

/** Ranks prompts and generation, each at the shallowest depth that has a result. @param {Cell[]} cells
 * @param {string} axis */
export const rankShallowest = (cells, axis) =>
  SPEEDS.map((kind) =>
    rankCells(atShallowest(cells.filter((cell) => cell.test.kind === kind && hasResult(cell))), kind, axis),
  );

/** @type {WeakMap<Table[], Map<string, Field>>} */
const rankedTables = new WeakMap();

/** Ranks the tables of one kind of test. The answer is kept, since the order of columns needs it too.
 * @param {Table[]} tables @param {Kind} kind @param {string} [test] */
export function rankTables(tables, kind, test) {
  const fields = keep(rankedTables, tables, () => new Map());
  return keep(fields, `${kind} ${test}`, () => {
    const alike = tables.filter((table) => table.kind === kind);
    const cells = alike
      .flatMap(({ lines }) => lines.flatMap((line) => line.cells))
      .filter((cell) => cell !== undefined);
    const axis = alike.length && !isSize(alike[0].axis) ? alike[0].axis : "backend";
    return rankCells(cells, kind, axis, test);
  });
}
