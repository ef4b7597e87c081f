// What a cell of the overview says, and its shade.

/** @import {Cell, Line, Table} from "../types.js" */
/** @import {Ranking} from "./ranking.js" */
import { formatReading, formatSigned } from "./format.js";
import { bestSpeed } from "./winners.js";

/** @typedef {{table: Table, ranking: Ranking, lines: Map<string, Line>, places: Map<string, number>}} Layer One test. */
/** @typedef {(cell: Cell, line: Line, layer: Layer) => {value: number | null, text: string, shade: string}} Measure */

/** The share of the best at which each shade begins, and likewise the move against a baseline, in percent. */
const SHARES = [50, 70, 85, 93, 98];
const MOVES = [3, 10, 25];

/** @param {string} mode @param {string} baseline @returns {Measure} */
export function makeMeasure(mode, baseline) {
  const level = (/** @type {number[]} */ steps, /** @type {number} */ value) =>
    steps.filter((step) => value >= step).length;
  return (cell, line, layer) => {
    if (mode !== "against") {
      const value = (100 * cell.tps) / (bestSpeed(line.cells) || 1);
      return {
        value,
        text: mode === "best" ? `${value.toFixed(0)}%` : formatReading(cell.tps),
        shade: `up-${level(SHARES, value)}`,
      };
    }
    const base = line.cells[layer.places.get(baseline) ?? -1]?.tps;
    if (!base) return { value: null, text: "n/a", shade: "" };
    const value = 100 * (cell.tps / base - 1);
    return { value, text: formatSigned(value, 0), shade: moveShade(value, level(MOVES, Math.abs(value))) };
  };
}

/** @param {number} sign @param {number} level */
const moveShade = (sign, level) => (level ? `${sign > 0 ? "up" : "down"}-${2 * level - 1}` : "up-0");

/** Each shade, and the value at which it begins. @param {string} mode */
export const shadeSteps = (mode) =>
  mode === "against"
    ? [
        ...MOVES.map((move, index) => [moveShade(-1, index + 1), `−${move}%`]).reverse(),
        ...MOVES.map((move, index) => [moveShade(1, index + 1), `+${move}%`]),
      ]
    : [`< ${SHARES[0]}%`, ...SHARES.map((share) => `${share}%`)].map((text, index) => [`up-${index}`, text]);
