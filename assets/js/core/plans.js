// How long a request takes, as the context fills. docs/methods.md gives the rule.

/** @import {Cell, Row, Sheet} from "../types.js" */
import { keep } from "./keep.js";

/**
 * @typedef {{start: number, prompt: number, reply: number}} Job In tokens.
 * @typedef {{row: Row, cell: Cell, pp: Cell[], tg: Cell[], failures: Cell[]}} Curve One row and column, by depth.
 * @typedef {object} Plan
 * @property {Curve} curve
 * @property {number} firstToken
 * @property {number} total
 * @property {number} beyond How many tokens lie past the deepest measurement. With any, the times are lower bounds.
 * @property {boolean} isFirstTokenKnown
 */

/** @type {WeakMap<Sheet, Curve[][]>} */
const made = new WeakMap();

/** The curves of each model on one machine. @param {Sheet} sheet @param {number[]} depths All of them, ascending. */
export const curvesOf = (sheet, depths) => keep(made, sheet, () => makeCurves(depths.map(sheet.cellsAt)));

/** @param {Cell[][]} byDepth */
export function makeCurves(byDepth) {
  /** @type {Map<Row, Curve[]>} */
  const rows = new Map();
  for (const cells of byDepth) {
    for (const cell of cells) {
      const { row, column, test } = cell;
      const own = keep(rows, row, () => []);
      const curve = own.find((other) => other.cell.column === column) ?? { row, cell, pp: [], tg: [], failures: [] };
      if (curve.cell === cell) own.push(curve);
      if (cell.failure) curve.failures.push(cell);
      else if (cell.tps > 0 && test.kind !== "mixed") curve[test.kind].push(cell);
    }
  }
  const models = Map.groupBy(rows, ([row]) => [row.model, ...row.badges].join("|"));
  return [...models.values()].map((own) => own.flatMap(([, curves]) => curves));
}

/** Each model's quickest plan, quickest first, and the models that have none.
 * @param {Curve[][]} models @param {Job} job */
export function plan(models, job) {
  /** @type {{plans: Plan[], unmeasured: Row[], failing: Row[]}} */
  const found = { plans: [], unmeasured: [], failing: [] };
  for (const curves of models) {
    /** @type {Plan | undefined} */
    let best;
    const sound = curves.filter((curve) => !failureOnTheWay(curve, job));
    for (const curve of sound) {
      const own = estimate(curve, job);
      // A lower bound is low because less was measured, so the plan that is known furthest comes first.
      if (own && (!best || (own.beyond - best.beyond || own.total - best.total) < 0)) best = own;
    }
    if (best) found.plans.push(best);
    else (sound.length < curves.length ? found.failing : found.unmeasured).push(curves[0].row);
  }
  found.plans.sort((a, b) => Math.sign(a.beyond) - Math.sign(b.beyond) || a.total - b.total);
  return found;
}

/** @param {Curve} curve @param {Job} job */
const failureOnTheWay = ({ failures }, { start, prompt, reply }) =>
  failures.some(({ test }) => test.depth >= start && test.depth <= start + prompt + reply);

/** @param {Curve} curve @param {Job} job @returns {Plan | undefined} */
function estimate(curve, { start, prompt, reply }) {
  const [reading, writing] = [pointsOf(curve.pp, prompt), pointsOf(curve.tg, reply)];
  const firstToken = seconds(reading, start, prompt);
  const total = firstToken + seconds(writing, start + prompt, reply);
  if (Number.isNaN(total)) return undefined;
  const unread = unmeasured(reading, start, prompt);
  const beyond = unread + unmeasured(writing, start + prompt, reply);
  return { curve, firstToken, total, beyond, isFirstTokenKnown: unread === 0 };
}

/** At each depth, the test nearest in size. @param {Cell[]} cells By depth. @param {number} tokens */
function pointsOf(cells, tokens) {
  const distance = (/** @type {Cell} */ { test }) => Math.abs(test.prompt + test.gen - tokens);
  /** @type {Cell[]} */
  const points = [];
  for (const cell of cells) {
    const last = points[points.length - 1];
    if (last?.test.depth !== cell.test.depth) points.push(cell);
    else if (distance(cell) < distance(last)) points[points.length - 1] = cell;
  }
  return points;
}

/** @param {Cell[]} points @param {number} from @param {number} tokens */
const unmeasured = (points, from, tokens) =>
  tokens && Math.min(tokens, Math.max(0, from + tokens - points[points.length - 1].test.depth));

/** The integral of 1 / speed, which is linear between points and level past the last. NaN before the first.
 * @param {Cell[]} points @param {number} from @param {number} tokens */
function seconds(points, from, tokens) {
  if (!tokens) return 0;
  if (!(points[0]?.test.depth <= from)) return Number.NaN;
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

/** The measurements that a plan rests on. @param {Plan} plan @param {Job} job */
export function evidence({ curve }, { start, prompt, reply }) {
  /** @param {Cell[]} cells @param {number} from @param {number} tokens */
  const used = (cells, from, tokens) =>
    pointsOf(tokens ? cells : [], tokens).filter(
      (_, at, all) => !(all[at + 1]?.test.depth <= from) && !(all[at - 1]?.test.depth >= from + tokens),
    );
  return [used(curve.pp, start, prompt), used(curve.tg, start + prompt, reply)];
}
