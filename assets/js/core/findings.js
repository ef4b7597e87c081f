// The pairs of one side against another, and their figures. `sitegen/findings/pairs.py` is its twin.

/** @import {Contest, Entrant} from "./contests.js" */
import { keep } from "./keep.js";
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
 * @property {Pair[]} pairs
 * @property {number} median
 * @property {Pair} lowest
 * @property {Pair} highest
 * @property {number} gains The pairs in which A is over 5% ahead.
 * @property {number} losses
 *
 * @typedef {object} Finding
 * @property {string} a
 * @property {string} b
 * @property {Pair[]} pairs
 * @property {Figures | null} figures
 * @property {Finding | null} [deeper] The same sides at the greatest depth at which they meet, the faster first.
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
  const pairs = all.filter(({ isUnsettled }) => !isUnsettled);
  if (!pairs.length) return null;
  let [lowest, highest, gains, losses] = [pairs[0], pairs[0], 0, 0];
  for (const pair of pairs) {
    if (isLower(pair, lowest)) lowest = pair;
    if (isLower(highest, pair)) highest = pair;
    if (isGain(pair)) gains += 1;
    if (isLoss(pair)) losses += 1;
  }
  return { pairs, median: medianOf(pairs.map(({ ratio }) => ratio)), lowest, highest, gains, losses };
}

/** Of equal ratios, that of the shallower test is the lower. @param {Pair} one @param {Pair} other */
function isLower(one, other) {
  if (one.ratio !== other.ratio) return one.ratio < other.ratio;
  const [ours, theirs] = [one.a.cell, other.a.cell];
  const byTest = ours.test.depth - theirs.test.depth || ours.test.size - theirs.test.size;
  return byTest ? byTest < 0 : ours.row.model < theirs.row.model;
}

/** Returns the two numbers in the middle, which are one where their count is odd. @param {number[]} numbers */
function middleOf(numbers) {
  const rising = numbers.length > 16 ? new Float64Array(numbers).sort() : numbers.toSorted((a, b) => a - b);
  return [rising[(rising.length - 1) >> 1], rising[rising.length >> 1]];
}

/** @param {number[]} numbers At least one. */
export function medianOf(numbers) {
  const [below, above] = middleOf(numbers);
  return (below + above) / 2;
}

/** @type {WeakMap<Finding, number>} */
const leads = new WeakMap();

/** Returns a number above 0 where A is ahead at the median, and below 0 where B is. A level pair counts as 1×.
 * @param {Finding | null} finding */
export function leadIn(finding) {
  if (!finding) return 0;
  return keep(leads, finding, () => {
    const [below, above] = middleOf(finding.pairs.map(({ ratio, isLevel }) => (isLevel ? 1 : ratio)));
    return Math.round(1e9 * Math.log(below * above));
  });
}

/** Says whether A is typically over 5% ahead. @param {Finding} finding */
const isClear = (finding) => leadIn(finding) > 0 && (finding.figures?.median ?? 1) > MATTERS_FROM;

/** Returns the deeper finding, if a side is clearly ahead there that is not here. @param {Finding} finding */
export function turnOf(finding) {
  const { a, figures, deeper } = finding;
  if (!deeper?.figures || !isClear(deeper)) return null;
  const isAheadHere =
    deeper.a === a ? isClear(finding) : leadIn(finding) < 0 && 1 / (figures?.median ?? 1) > MATTERS_FROM;
  return isAheadHere ? null : { ...deeper, figures: deeper.figures };
}
