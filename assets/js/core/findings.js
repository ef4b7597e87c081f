// The pairs of one side against another, and their figures. `sitegen/findings/pairs.py` is its twin.

/** @import {Contest, Entrant} from "./contests.js" */
import { isAhead, overlaps } from "./winners.js";

/**
 * @typedef {object} Pair
 * @property {Entrant} a
 * @property {Entrant} b
 * @property {number} ratio A's speed over B's.
 * @property {boolean} isLevel
 * @property {boolean} isUnsettled The runs of one side range as far as the other, so its ratio would be luck.
 *
 * @typedef {object} Figures Of the settled pairs, of which there is at least one.
 * @property {Pair[]} pairs From the lowest ratio up.
 * @property {number} median
 * @property {Pair} lowest
 * @property {Pair} highest
 * @property {number} lead Above 0 where A is ahead at the median, and below 0 where B is. A level pair counts as 1×.
 * @property {number} gains The pairs in which A is over 5% ahead.
 * @property {number} losses
 *
 * @typedef {{a: string, b: string, pairs: Pair[], figures: Figures | null}} Finding
 */

export const MATTERS_FROM = 1.05;

/** Returns A against B, or null where they have no pair. @param {Contest[]} contests @param {string} a
 * @param {string} b @returns {Finding | null} */
export function findingOf(contests, a, b) {
  const pairs = [];
  for (const contest of contests) {
    const [ours, theirs] = [contest.get(a), contest.get(b)];
    if (ours && theirs && a !== b && !mayBeOneComputer(ours, theirs)) pairs.push(pairOf(ours, theirs));
  }
  return pairs.length ? { a, b, pairs, figures: figuresOf(pairs) } : null;
}

/** @param {Entrant} one @param {Entrant} other */
function mayBeOneComputer(one, other) {
  const [ours, theirs] = [one.cell.sheet.machine, other.cell.sheet.machine];
  return ours.lookalikes !== null && ours.lookalikes === theirs.lookalikes && ours.name !== theirs.name;
}

/** @param {Entrant} a @param {Entrant} b @returns {Pair} */
export function pairOf(a, b) {
  const isUnsettled = overlaps(a, b) || overlaps(b, a);
  return { a, b, ratio: a.tps / b.tps, isLevel: isUnsettled || !(isAhead(a, b) || isAhead(b, a)), isUnsettled };
}

/** @param {Pair} pair */
export const isGain = ({ ratio, isLevel }) => !isLevel && ratio > MATTERS_FROM;

/** @param {Pair} pair */
export const isLoss = ({ ratio, isLevel }) => !isLevel && 1 / ratio > MATTERS_FROM;

/** @param {Pair[]} all @returns {Figures | null} */
export function figuresOf(all) {
  const pairs = all.filter(({ isUnsettled }) => !isUnsettled).sort(lowestFirst);
  if (!pairs.length) return null;
  return {
    pairs,
    median: medianOf(pairs.map(({ ratio }) => ratio)),
    lowest: pairs[0],
    highest: pairs[pairs.length - 1],
    lead: medianOf(all.map(({ a, b, isLevel }) => (isLevel ? 0 : Math.log(a.tps) - Math.log(b.tps)))),
    gains: pairs.filter(isGain).length,
    losses: pairs.filter(isLoss).length,
  };
}

/** @param {Pair} one @param {Pair} other */
function lowestFirst(one, other) {
  const [ours, theirs] = [one.a.cell, other.a.cell];
  const byTest = ours.test.depth - theirs.test.depth || ours.test.size - theirs.test.size;
  return one.ratio - other.ratio || byTest || (ours.row.model < theirs.row.model ? -1 : 1);
}

/** @param {number[]} numbers At least one. */
export function medianOf(numbers) {
  const rising = Float64Array.from(numbers).sort();
  return (rising[(rising.length - 1) >> 1] + rising[rising.length >> 1]) / 2;
}

/** @param {Finding | null} finding */
export const leadIn = (finding) => finding?.figures?.lead ?? 0;
