// Winners of a row, and the ranking of a table's columns. docs/methods.md gives the rules.

/** @import {Cell, Column, Line, Table} from "../types.js" */
import { formatCount, plural } from "./format.js";
import { keep } from "./keep.js";

const TIE_POINTS = 1;

/** @param {Cell | undefined} cell @returns {cell is Cell & {state: "ok"}} */
export const hasResult = (cell) => cell?.state === "ok";

/** @param {(Cell | undefined)[]} cells */
export function bestSpeed(cells) {
  let best = 0;
  for (const cell of cells) if (cell && cell.tps > best) best = cell.tps;
  return best;
}

/** The winning cells, fastest first. @param {(Cell | undefined)[]} cells */
export function winners(cells) {
  const results = cells.filter(hasResult).sort((a, b) => b.tps - a.tps);
  const [best] = results;
  const firstLoser = results.findIndex((cell) => {
    const margin = Math.max(Math.min(0.25, 0.05 * best.tps), Math.hypot(best.sd ?? 0, cell.sd ?? 0));
    return best.tps - cell.tps > margin + 1e-9;
  });
  return firstLoser < 0 ? results : results.slice(0, firstLoser);
}

/**
 * @typedef {{column: Column, place: number, score: number | null, finished: number, failed: number}} Standing
 * @typedef {object} Ranking
 * @property {Standing[]} standings Best first. Unranked columns come last, with no score.
 * @property {Standing[]} leaders More than one is a tie, and none means that there is no ranking.
 * @property {number} common How many models the scores rest on.
 * @property {number} models
 * @property {Line[]} leftOut Rows with results that the scores leave out.
 */

/** @type {WeakMap<Table, Ranking>} */
const rankings = new WeakMap();

/** @param {Table} table @returns {Ranking} */
export function rank(table) {
  return keep(rankings, table, () => computeRanking(table));
}

/** @param {Table} table @returns {Ranking} */
function computeRanking(table) {
  const measured = table.lines.filter((line) => line.cells.some(hasResult));
  /** @type {Standing[]} */
  const standings = table.columns.map((column, place) => ({ column, place, score: null, finished: 0, failed: 0 }));
  for (const { cells } of table.lines) {
    cells.forEach((cell, place) => {
      if (cell) standings[place][cell.state === "ok" ? "finished" : "failed"] += 1;
    });
  }
  const ranked = standings.filter(({ finished }) => finished > 0 && 2 * finished >= measured.length);
  const isCommon = (/** @type {Line} */ line) => ranked.every(({ place }) => hasResult(line.cells[place]));
  const common = ranked.length ? measured.filter(isCommon) : [];
  /** @type {Map<string, number>} */
  const rowsOf = new Map();
  for (const { row } of common) rowsOf.set(row.model, (rowsOf.get(row.model) ?? 0) + 1);

  const logs = ranked.map(() => 0);
  for (const { row, cells } of common) {
    const [best, weight] = [bestSpeed(cells), 1 / (rowsOf.get(row.model) ?? 1)];
    ranked.forEach(({ place }, index) => {
      if (best > 0) logs[index] += weight * Math.log((cells[place]?.tps ?? 0) / best);
    });
  }
  ranked.forEach((standing, index) => {
    if (common.length) standing.score = 100 * Math.exp(logs[index] / rowsOf.size);
  });
  standings.sort((a, b) => (b.score ?? -1) - (a.score ?? -1) || b.finished - a.finished);
  const top = standings[0]?.score ?? 0;
  return {
    standings,
    leaders: standings.filter(({ score }) => score !== null && top - score <= TIE_POINTS),
    common: rowsOf.size,
    models: new Set(table.lines.map((line) => line.row.model)).size,
    leftOut: measured.filter((line) => !isCommon(line)),
  };
}

/** @param {Ranking} ranking @param {Standing} [standing] */
export function formatCoverage({ common, models }, standing) {
  const part =
    models === 1 && common === 1 ? "on one model" : `on ${formatCount(common)} of ${plural(models, "model")}`;
  return standing?.failed ? `${part}; failed ${standing.failed}` : part;
}

/** The models that the leader could not finish, and the columns that could. @param {Table} table */
export function beyondLeader(table) {
  const { leaders, leftOut } = rank(table);
  const lines = leaders.length ? leftOut.filter((line) => !hasResult(line.cells[leaders[0].place])) : [];
  return {
    models: [...new Set(lines.map((line) => line.row.model))],
    columns: table.columns.filter((_, place) => lines.some((line) => hasResult(line.cells[place]))),
  };
}
