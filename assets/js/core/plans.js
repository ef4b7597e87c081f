// The setup to choose for a request, and how long that takes as the context fills. docs/methods.md gives the rule.

/** @import {Cell, Row, Scope} from "../types.js" */
/** @import {Fit} from "./memory.js" */
import { differingSettings } from "./differences.js";
import { keep } from "./keep.js";

/**
 * @typedef {{start: number, prompt: number, reply: number}} Job In tokens.
 * @typedef {{cell: Cell, pp: Cell[], tg: Cell[], failures: Cell[]}} Curve
 *   One row and column, by depth. Its first result stands for it, else its first cell.
 *
 * @typedef {object} Stage Reading the prompt, or writing the reply, at the speeds of one curve.
 * @property {Cell[]} cells The measurements that it rests on.
 * @property {number} seconds NaN where it starts before the first measurement.
 * @property {number} beyond How many tokens lie past the deepest measurement. With any, the time is a lower bound.
 *
 * @typedef {{cell: Cell, reading: Stage, writing: Stage, total: number, beyond: number}} Estimate
 *
 * @typedef {object} Answer One model's setup for a request.
 * @property {Cell} cell It stands for the setup.
 * @property {Fit} fit
 * @property {Estimate} [estimate]
 * @property {Estimate[]} compared The best estimate of each backend that it was chosen from.
 * @property {{cell: Cell, fit: Fit}[]} tooLarge The model's setups that do not fit.
 */

/** @type {WeakMap<Scope, Curve[][]>} */
const made = new WeakMap();

/** @param {Scope} scope */
export const curvesOf = (scope) =>
  keep(made, scope, () => makeCurves(scope.sheets.flatMap((sheet) => scope.depths.map(sheet.cellsAt))));

/** Returns the curves of each model, machine and number of GPUs. @param {Cell[][]} byDepth */
export function makeCurves(byDepth) {
  /** @type {Map<Row, Curve[]>} */
  const byRow = new Map();
  for (const cells of byDepth) {
    for (const cell of cells) {
      const curves = keep(byRow, cell.row, () => []);
      let curve = curves.find((known) => known.cell.column === cell.column);
      if (!curve) {
        curve = { cell, pp: [], tg: [], failures: [] };
        curves.push(curve);
      }
      if (cell.failure && cell.failure.fixedIn === null) curve.failures.push(cell);
      if (!(cell.tps > 0) || cell.test.kind === "mixed") continue;
      if (curve.cell.state !== "ok") curve.cell = cell;
      curve[cell.test.kind].push(cell);
    }
  }
  const lineOf = (/** @type {Curve} */ { cell }) =>
    [cell.row.model, cell.sheet.machine.name, cell.setup.gpus].join("|");
  return [...Map.groupBy([...byRow.values()].flat(), lineOf).values()];
}

/** Returns the quickest setup that fits, else the quickest that may, else the smallest. A setup that failed on the way
 * is never chosen, so a model with no other has no answer. @param {Curve[]} curves Of one model. @param {Job} job
 * @param {(curve: Curve) => Fit} fitOf @returns {Answer | undefined} */
export function answerFor(curves, job, fitOf) {
  const judged = curves.map((curve) => ({ curve, cell: curve.cell, fit: fitOf(curve) }));
  const tooLarge = judged.filter(({ fit }) => fit.answer === "over");
  const possible = judged.filter(({ curve, fit }) => fit.answer !== "over" && curve.cell.state === "ok");
  const usable = possible.filter(({ curve }) => !failsOnTheWay(curve, job));
  if (possible.length && !usable.length) return undefined;
  const fitting = usable.filter(({ fit }) => fit.answer === "fits");
  const candidates = fitting.length ? fitting : usable;
  if (!candidates.length) {
    const [smallest] = tooLarge.toSorted(
      (a, b) => cacheBits(a.cell) - cacheBits(b.cell) || a.fit.usage.total - b.fit.usage.total,
    );
    return smallest && { ...smallest, compared: [], tooLarge };
  }
  const backends = Map.groupBy(
    candidates.map(({ curve }) => curve),
    ({ cell }) => cell.column.contestant,
  ).values();
  const compared = [...backends]
    .flatMap((ofBackend) => estimates(ofBackend, job).sort(bestFirst)[0] ?? [])
    .sort(bestFirst);
  const [estimate] = compared;
  const isEstimated = (/** @type {Cell} */ { row, column }) =>
    row === estimate?.cell.row && column === estimate.cell.column;
  const chosen = candidates.find(({ cell }) => isEstimated(cell)) ?? candidates[0];
  return { cell: estimate?.cell ?? chosen.cell, fit: chosen.fit, estimate, compared, tooLarge };
}

/** A cache type's name holds its number of bits, as in f16 and q8_0. @param {Cell} cell */
const cacheBits = ({ setup }) => Number(/\d+/.exec(String(setup.meant.type_k ?? "f16"))?.[0]);

/** A lower bound is low because less was measured, so the estimate that is known furthest comes first.
 * @param {Estimate} one @param {Estimate} other */
const bestFirst = (one, other) => one.beyond - other.beyond || one.total - other.total;

/** @param {Curve} curve @param {Job} job */
const failsOnTheWay = ({ failures }, { start, prompt, reply }) =>
  failures.some(({ test }) => test.depth >= start && test.depth <= start + prompt + reply);

/** Returns an estimate for each curve. One that lacks a stage takes it from the curves that were run alike.
 * @param {Curve[]} curves Of one model and backend. @param {Job} job @returns {Estimate[]} */
function estimates(curves, { start, prompt, reply }) {
  const readings = curves.map((curve) => stageOf(curve.pp, start, prompt));
  const writings = curves.map((curve) => stageOf(curve.tg, start + prompt, reply));
  const [knownReadings, knownWritings] = [readings.filter(isKnown), writings.filter(isKnown)];
  return readings.flatMap((reading, index) => {
    const writing = writings[index];
    if (isKnown(reading) && isKnown(writing)) return join(reading, writing);
    if (isKnown(reading)) return runAlike(reading, knownWritings).map((other) => join(reading, other));
    if (isKnown(writing)) return runAlike(writing, knownReadings).map((other) => join(other, writing));
    return [];
  });
}

/** @param {Stage} stage */
const isKnown = ({ seconds }) => !Number.isNaN(seconds);

/** Returns the stages whose runs record no other build or setting than this one's. A stage of no tokens has no runs.
 * @param {Stage} stage @param {Stage[]} others */
function runAlike({ cells: [first] }, others) {
  if (!first) return [];
  return others.filter(({ cells: [{ setup }] }) => {
    const isOtherBuild = setup.build && first.setup.build && setup.build !== first.setup.build;
    return !isOtherBuild && differingSettings(first.setup, setup).length === 0;
  });
}

/** @param {Stage} reading @param {Stage} writing @returns {Estimate} */
const join = (reading, writing) => ({
  cell: reading.cells[0] ?? writing.cells[0],
  reading,
  writing,
  total: reading.seconds + writing.seconds,
  beyond: reading.beyond + writing.beyond,
});

/** @param {Cell[]} results By depth. @param {number} from @param {number} tokens @returns {Stage} */
function stageOf(results, from, tokens) {
  if (!tokens) return { cells: [], seconds: 0, beyond: 0 };
  const points = nearestInSize(results, tokens);
  const first = points.findLastIndex(({ test }) => test.depth <= from);
  if (first < 0) return { cells: [], seconds: Number.NaN, beyond: tokens };
  const last = points.findIndex(({ test }) => test.depth >= from + tokens);
  const cells = last < 0 ? points.slice(first) : points.slice(first, last + 1);
  const { depth, size } = cells[cells.length - 1].test;
  const isMeasuredWhole = depth === from && size === tokens;
  const beyond = isMeasuredWhole ? 0 : Math.max(0, from + tokens - Math.max(from, depth));
  return { cells, seconds: secondsAlong(cells, from, tokens), beyond };
}

/** Returns the test nearest in size at each depth. @param {Cell[]} cells By depth. @param {number} tokens */
function nearestInSize(cells, tokens) {
  const distance = (/** @type {Cell} */ { test }) => Math.abs(test.size - tokens);
  /** @type {Cell[]} */
  const points = [];
  for (const cell of cells) {
    const last = points[points.length - 1];
    if (last?.test.depth !== cell.test.depth) points.push(cell);
    else if (distance(cell) < distance(last)) points[points.length - 1] = cell;
  }
  return points;
}

/** Returns the integral of 1 / speed, which is linear between points and level past the last.
 * @param {Cell[]} points @param {number} from @param {number} tokens */
function secondsAlong(points, from, tokens) {
  let sum = 0;
  for (let at = 0; at < points.length; at += 1) {
    const [near, far] = [points[at], points[at + 1]];
    const low = Math.max(from, near.test.depth);
    const high = Math.min(from + tokens, far ? far.test.depth : Number.POSITIVE_INFINITY);
    const slope = far ? (1 / far.tps - 1 / near.tps) / (far.test.depth - near.test.depth) : 0;
    if (high > low) sum += (high - low) * (1 / near.tps + slope * ((low + high) / 2 - near.test.depth));
  }
  return sum;
}
