// Winners of a row, and the ranking of a table's columns. docs/methods.md gives the rules.

/** @import {Cell, Column, Line, Table} from "../types.js" */
import { formatCount, NOT_RECORDED, NOT_SET, plural } from "./format.js";
import { keep } from "./keep.js";
import { isSize, preferredTest } from "./sheet.js";

const TIE_POINTS = 1;

/** @param {Cell | undefined} cell @returns {cell is Cell & {state: "ok"}} */
export const hasResult = (cell) => cell?.state === "ok";

/** @param {(Cell | undefined)[]} cells */
export function bestSpeed(cells) {
  let best = 0;
  for (const cell of cells) if (cell && cell.tps > best) best = cell.tps;
  return best;
}

/** The winning cells, fastest first. A result with no rival wins nothing.
 * @template {Pick<Cell, "state" | "tps" | "sd">} T @param {(T | undefined)[]} cells */
export function winners(cells) {
  const results = /** @type {T[]} */ (cells.filter((cell) => cell?.state === "ok"));
  if (results.length < 2) return [];
  const best = results.reduce((a, b) => (b.tps > a.tps ? b : a));
  const [least, variance] = [Math.min(0.25, 0.05 * best.tps), (best.sd ?? 0) ** 2];
  let fastestLoser = -1;
  for (const { tps, sd } of results) {
    if (tps > fastestLoser && best.tps - tps > Math.max(least, Math.sqrt(variance + (sd ?? 0) ** 2)) + 1e-9)
      fastestLoser = tps;
  }
  return results.filter(({ tps }) => tps > fastestLoser).sort((a, b) => b.tps - a.tps);
}

/**
 * @typedef {object} Standing
 * @property {Column} column
 * @property {number} place
 * @property {number | null} score
 * @property {number} finished Models.
 * @property {number} failed Cells.
 * @property {number} wins Models, among the contests.
 * @property {number} tied How many of those wins it shares.
 *
 * @typedef {{model: string, lines: Line[], cells: (Cell | undefined)[]}} Entry A model's best cell in each column.
 *
 * @typedef {object} Ranking
 * @property {Standing[]} standings Best first. Unranked columns come last, with no score.
 * @property {Standing[]} leaders More than one is a tie, and none means that there is no ranking.
 * @property {Entry[]} contests The models that the scores rest on, else all that two columns finished.
 * @property {number} common How many models the scores rest on.
 * @property {number} models
 * @property {Entry[]} leftOut Models with results that the scores leave out.
 * @property {Line[]} lines Those of the test that is ranked.
 * @property {string} test
 */

/** @type {WeakMap<Table, Ranking>} */
const rankings = new WeakMap();

/** @param {Table} table @returns {Ranking} */
export function rank(table) {
  return keep(rankings, table, () => computeRanking(table));
}

/** @param {Table} table @returns {Ranking} */
function computeRanking(table) {
  // Speeds at different test sizes are different measures, so one size stands for a table that has many.
  const hasSizes = table.name === table.kind && !isSize(table.axis);
  const test = hasSizes ? preferredTest(table.lines.map((line) => line.test)) : table.name;
  const lines = hasSizes ? table.lines.filter((line) => line.test.name === test) : table.lines;
  const entries = [...Map.groupBy(lines, (line) => line.row.model)].map(([model, own]) => bestOfEach(model, own));
  const measured = entries.filter(({ cells }) => cells.some(hasResult));
  /** @type {Standing[]} */
  const standings = table.columns.map((column, place) => ({
    column,
    place,
    score: null,
    finished: 0,
    failed: 0,
    wins: 0,
    tied: 0,
  }));
  for (const { cells } of measured) {
    for (let place = 0; place < cells.length; place += 1) if (hasResult(cells[place])) standings[place].finished += 1;
  }
  for (const { cells } of lines) {
    for (let place = 0; place < cells.length; place += 1)
      if (cells[place] && !hasResult(cells[place])) standings[place].failed += 1;
  }
  const ranked = standings.filter(({ finished }) => finished > 0 && 2 * finished >= measured.length);
  const isCommon = (/** @type {Entry} */ { cells }) =>
    ranked.length > 1 && ranked.every(({ place }) => hasResult(cells[place]));
  const groups = Map.groupBy(measured, isCommon);
  const common = groups.get(true) ?? [];

  const logs = new Float64Array(standings.length);
  for (const { cells } of common) {
    const best = bestSpeed(cells);
    for (let place = 0; best > 0 && place < cells.length; place += 1)
      logs[place] += Math.log((cells[place]?.tps ?? 0) / best);
  }
  for (const standing of common.length ? ranked : [])
    standing.score = 100 * Math.exp(logs[standing.place] / common.length);
  const contests = common.length ? common : measured.filter(({ cells }) => cells.filter(hasResult).length > 1);
  for (const { cells } of contests) {
    const won = winners(cells);
    for (const cell of won) {
      const standing = standings[cells.indexOf(cell)];
      standing.wins += 1;
      standing.tied += Number(won.length > 1);
    }
  }
  standings.sort((a, b) => (b.score ?? -1) - (a.score ?? -1) || b.wins - a.wins || b.finished - a.finished);
  const top = standings[0]?.score ?? 0;
  return {
    standings,
    leaders: standings.filter(({ score }) => score !== null && top - score <= TIE_POINTS),
    contests,
    common: common.length,
    models: hasSizes ? new Set(table.lines.map((line) => line.row.model)).size : entries.length,
    leftOut: groups.get(false) ?? [],
    lines,
    test,
  };
}

/** A sweep is judged at its best. @param {string} model @param {Line[]} lines @returns {Entry} */
function bestOfEach(model, lines) {
  const faster = (/** @type {Cell | undefined} */ a, /** @type {Cell | undefined} */ b) =>
    hasResult(b) && !(hasResult(a) && a.tps >= b.tps) ? b : a;
  const cells = lines.map((line) => line.cells).reduce((best, own) => best.map((cell, at) => faster(cell, own[at])));
  return { model, lines, cells };
}

/** @param {Ranking} ranking @param {Standing} [standing] */
export function formatCoverage({ common, models }, standing) {
  const part =
    models === 1 && common === 1 ? "on one model" : `on ${formatCount(common)} of ${plural(models, "model")}`;
  return standing?.failed ? `${part}; failed ${standing.failed}` : part;
}

/** @param {{contests: unknown[]}} ranking @param {{wins: number, tied: number}} standing */
export const formatWins = ({ contests }, { wins, tied }) =>
  `fastest on ${formatCount(wins)} of ${plural(contests.length, "model")}${tied ? ` (${formatCount(tied)} tied)` : ""}`;

/** The settings with which a column did best, where they are the same for every model that has a choice.
 * @param {Ranking} ranking @param {Standing} standing */
export function bestSettings({ contests, test }, { place }) {
  const chosen = contests
    .filter(({ lines }) => lines.length > 1)
    .flatMap(({ lines, cells }) => lines.find((line) => cells[place] && line.cells[place] === cells[place]) ?? []);
  const shared = (chosen[0]?.labels ?? []).filter((label) => chosen.every(({ labels }) => labels.includes(label)));
  return shared.filter((label) => label !== test && isStated(label));
}

/** @param {string} label */
export const isStated = (label) => !label.endsWith(NOT_SET) && !label.endsWith(NOT_RECORDED);

/** The models that the leader could not finish, and the columns that could. @param {Table} table */
export function beyondLeader(table) {
  const { leaders, leftOut } = rank(table);
  const entries = leaders.length ? leftOut.filter(({ cells }) => !hasResult(cells[leaders[0].place])) : [];
  return {
    models: entries.map(({ model }) => model),
    columns: table.columns.filter((_, place) => entries.some(({ cells }) => hasResult(cells[place]))),
  };
}
