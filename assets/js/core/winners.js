// When one speed is ahead of another. docs/methods.md gives the rules.

/** @import {Cell, Line, Speed, Table} from "../types.js" */
import { isSize } from "./sheet.js";

const NEGLIGIBLE_TPS = 0.25;
const NEGLIGIBLE_SHARE = 0.05;
const ROUNDING = 1e-9;

/** @param {Cell | undefined} cell @returns {cell is Cell & {state: "ok"}} */
export const hasResult = (cell) => cell?.state === "ok";

/** A speed that is not possible is shown with its warning, and competes with none. @param {Cell | undefined} cell
 * @returns {cell is Cell & {state: "ok"}} */
export const competes = (cell) => hasResult(cell) && !cell.setup?.isImpossible;

/** @param {(Cell | undefined)[]} cells */
export function bestSpeed(cells) {
  let best = 0;
  for (const cell of cells) if (competes(cell) && cell.tps > best) best = cell.tps;
  return best;
}

/** @param {{tps: number}} one @param {{tps: number}} other */
export const fastestFirst = (one, other) => other.tps - one.tps;

/** Says whether a speed leads another by more than their spread, and by enough to matter.
 * @param {Speed} speed @param {Speed} other */
export function isAhead(speed, other) {
  const negligible = Math.min(NEGLIGIBLE_TPS, NEGLIGIBLE_SHARE * speed.tps);
  const spread = Math.hypot(speed.sd ?? 0, other.sd ?? 0);
  return speed.tps - other.tps > Math.max(negligible, spread) + ROUNDING;
}

/** Says whether a speed's runs disagree, and their range overlaps the other speed. @param {Speed} speed
 * @param {Speed} other */
export const overlaps = (speed, other) =>
  speed !== other && speed.low !== null && speed.low <= other.tps && (other.low ?? other.tps) <= speed.tps;

/** Returns the fastest and those that are level with it. @template {Speed} T @param {T[]} speeds Fastest first. */
export function levelWithFastest(speeds) {
  const firstBehind = speeds.findIndex((speed) => isAhead(speeds[0], speed));
  return firstBehind < 0 ? speeds : speeds.slice(0, firstBehind);
}

/** A larger test is not a contestant, so a table of test sizes has no winners. @param {Table} table */
export const hasWinners = ({ axis, columns }) => columns.length > 1 && !isSize(axis);

/** Returns the winning cells of a row, fastest first. A result with no rival wins nothing, and nor does any result
 * while a range overlaps a rival. @param {Table} table @param {Line} line
 * @returns {Cell[]} */
export function rowWinners(table, line) {
  const results = line.cells.filter(competes).sort(fastestFirst);
  const isUnsettled = results.some((cell) => cell.low !== null && results.some((rival) => overlaps(cell, rival)));
  return hasWinners(table) && results.length > 1 && !isUnsettled ? levelWithFastest(results) : [];
}
