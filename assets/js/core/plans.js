// The setup to choose for a request, and how long that takes as the context fills. docs/methods.md gives the rule.

/** @import {Cell, Row, Scope} from "../types.js" */
/** @import {Fit} from "./fits.js" */
import { differingSettings } from "./differences.js";
import { ANSWERS } from "./fits.js";
import { keep } from "./keep.js";

/**
 * @typedef {{prompt: number, reply: number}} Job In tokens. It starts from an empty context.
 * @typedef {{cell: Cell, pp: Cell[], tg: Cell[], failures: Cell[]}} Curve
 *   One row and column, by depth. Its first result stands for it, else its first cell.
 *
 * @typedef {object} Stage Reading the prompt, or writing the reply, at the speeds of one curve.
 * @property {Cell[]} cells The measurements that it rests on.
 * @property {number} seconds NaN where it starts before the first measurement.
 * @property {number} beyond How many tokens lie past the deepest measurement.
 * @property {boolean} isBound Too little was measured to say how it slows down, so the time is only a lower bound.
 *
 * @typedef {{cell: Cell, reading: Stage, writing: Stage, total: number, beyond: number, isBound: boolean}} Estimate
 *
 * @typedef {object} Answer One model's setup for a request.
 * @property {Cell} cell It stands for the setup.
 * @property {Fit} fit
 * @property {Estimate} [estimate]
 * @property {Estimate[]} compared The best estimate of each backend that it was chosen from.
 * @property {{cell: Cell, fit: Fit}[]} tooLarge The model's setups that do not fit.
 */

/** A straight line was tested up to about this many times the deepest measurement. */
const MOST_EXTRAPOLATED = 8;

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
      if (cell.failure && cell.failure.fixedIn === null && !cell.failure.isOutOfTime) curve.failures.push(cell);
      if (!(cell.tps > 0) || cell.setup.isImpossible || cell.test.kind === "mixed") continue;
      if (curve.cell.state !== "ok") curve.cell = cell;
      curve[cell.test.kind].push(cell);
    }
  }
  const lineOf = (/** @type {Curve} */ { cell }) =>
    [cell.row.model, cell.sheet.machine.name, cell.setup.gpus].join("|");
  return [...Map.groupBy([...byRow.values()].flat(), lineOf).values()];
}

/** Returns the quickest of the setups that are surest to fit, else the smallest. A setup that failed on the way
 * is never chosen, so a model with no other has no answer. @param {Curve[]} curves Of one model. @param {Job} job
 * @param {(curve: Curve) => Fit} fitOf @returns {Answer | undefined} */
export function answerFor(curves, job, fitOf) {
  const judged = curves.map((curve) => ({ curve, cell: curve.cell, fit: fitOf(curve) }));
  const tooLarge = judged.filter(({ fit }) => fit.answer === "over");
  const possible = judged.filter(({ curve, fit }) => fit.answer !== "over" && curve.cell.state === "ok");
  const usable = possible.filter(({ curve }) => !failsOnTheWay(curve, job));
  if (possible.length && !usable.length) return undefined;
  const surest = Object.keys(ANSWERS).find((answer) => usable.some(({ fit }) => fit.answer === answer));
  const candidates = usable.filter(({ fit }) => fit.answer === surest);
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
const bestFirst = (one, other) =>
  Number(one.isBound) - Number(other.isBound) || one.beyond - other.beyond || one.total - other.total;

/** @param {Curve} curve @param {Job} job */
const failsOnTheWay = ({ failures }, { prompt, reply }) => failures.some(({ test }) => test.depth <= prompt + reply);

/** Returns an estimate for each curve. One that lacks a stage takes it from the curves that were run alike.
 * @param {Curve[]} curves Of one model and backend. @param {Job} job @returns {Estimate[]} */
function estimates(curves, { prompt, reply }) {
  const readings = curves.map((curve) => stageOf(curve.pp, 0, prompt));
  const writings = curves.map((curve) => stageOf(curve.tg, prompt, reply));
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
  isBound: reading.isBound || writing.isBound,
});

/** @param {Cell[]} results By depth. @param {number} from @param {number} tokens @returns {Stage} */
function stageOf(results, from, tokens) {
  if (!tokens) return { cells: [], seconds: 0, beyond: 0, isBound: false };
  const points = nearestInSize(results, tokens);
  const first = points.findLastIndex(({ test }) => test.depth <= from);
  if (first < 0) return { cells: [], seconds: Number.NaN, beyond: tokens, isBound: true };
  const last = points.findIndex(({ test }) => test.depth >= from + tokens);
  const deepest = points[points.length - 1].test;
  const isMeasuredWhole = deepest.depth === from && deepest.size === tokens;
  const beyond = last >= 0 || isMeasuredWhole ? 0 : from + tokens - Math.max(from, deepest.depth);
  // The line past the deepest measurement comes from far enough back that noise cannot tilt it.
  const back = points.findLastIndex(({ test }) => 2 * test.depth <= deepest.depth && test !== deepest);
  const hasLine = beyond > 0 && back >= 0 && from + tokens <= MOST_EXTRAPOLATED * deepest.depth;
  const cells = points.slice(hasLine ? Math.min(first, back) : first, last < 0 ? undefined : last + 1);
  const slope = hasLine ? Math.max(0, slopeBetween(points[back], points[points.length - 1])) : 0;
  return { cells, seconds: secondsAlong(cells, from, tokens, slope), beyond, isBound: beyond > 0 && !hasLine };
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

/** Returns by how much the time for a token grows with each token of depth. @param {Cell} near @param {Cell} far */
const slopeBetween = (near, far) => (1 / far.tps - 1 / near.tps) / (far.test.depth - near.test.depth);

/** Returns the integral of 1 / speed, which is linear between points. @param {Cell[]} points @param {number} from
 * @param {number} tokens @param {number} lastSlope The slope past the last point. */
function secondsAlong(points, from, tokens, lastSlope) {
  let sum = 0;
  for (let at = 0; at < points.length; at += 1) {
    const [near, far] = [points[at], points[at + 1]];
    const low = Math.max(from, near.test.depth);
    const high = Math.min(from + tokens, far ? far.test.depth : Number.POSITIVE_INFINITY);
    const slope = far ? slopeBetween(near, far) : lastSlope;
    if (high > low) sum += (high - low) * (1 / near.tps + slope * ((low + high) / 2 - near.test.depth));
  }
  return sum;
}
