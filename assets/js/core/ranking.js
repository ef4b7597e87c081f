// The order of a field, and who leads it. `sitegen/findings/ranking.py` is its twin, and docs/methods.md has the rules.

/** @import {Contest} from "./contests.js" */
/** @import {Finding} from "./findings.js" */
import { findingOf, leadIn } from "./findings.js";
import { keep } from "./keep.js";
import { isAhead, overlaps } from "./winners.js";

/**
 * @typedef {object} Standing
 * @property {string} name
 * @property {number} finished How many of the contests it is in.
 * @property {number} wins How many it won outright.
 * @property {number} share Its typical share of the best speed in those, in percent.
 * @property {number | null} score The same over the contests that all ranked sides are in. Null where it is not ranked.
 *
 * @typedef {{standings: Standing[], contests: Contest[], scored: Contest[]}} Ranking Its standings are best first.
 * @typedef {{leader: string, findings: Finding[]}} Lead The findings are the leader's against each side that it met.
 */

/** Scores that are this close are a tie. */
const TIE_POINTS = 1;

/** A side that is in under half of the contests gets no score. @param {Contest[]} contests @returns {Ranking} */
export function rank(contests) {
  const all = tally(contests);
  const ranked = all.filter(({ finished }) => 2 * finished >= contests.length);
  const scored = ranked.length > 1 ? contests.filter((contest) => ranked.every(({ name }) => contest.has(name))) : [];
  const shares = new Map(
    (scored.length === contests.length ? all : tally(scored)).map(({ name, share }) => [name, share]),
  );
  for (const standing of ranked) standing.score = shares.get(standing.name) ?? null;
  const standings = all.sort(
    (a, b) => (b.score ?? -1) - (a.score ?? -1) || b.share - a.share || (a.name < b.name ? -1 : 1),
  );
  return { standings, contests, scored };
}

/** @param {Contest[]} contests @returns {Standing[]} */
function tally(contests) {
  /** @type {Map<string, {finished: number, wins: number, logs: number}>} */
  const sums = new Map();
  for (const contest of contests) {
    const [first, second] = [...contest.values()].sort((a, b) => b.tps - a.tps);
    for (const [name, entrant] of contest) {
      const sum = keep(sums, name, () => ({ finished: 0, wins: 0, logs: 0 }));
      sum.finished += 1;
      sum.logs += Math.log(entrant.tps / first.tps);
      if (entrant === first && isAhead(first, second) && !overlaps(first, second)) sum.wins += 1;
    }
  }
  return [...sums].map(([name, { finished, wins, logs }]) => {
    const share = Number((100 * Math.exp(logs / finished)).toFixed(6));
    return { name, finished, wins, share, score: null };
  });
}

/** The first in the ranking leads, until a rival is ahead of it head to head. @param {Ranking} ranking With a contest.
 * @returns {Lead} */
export function leadOf({ standings, contests }) {
  const names = standings.map(({ name }) => name);
  const against = (/** @type {string} */ leader) => names.flatMap((rival) => findingOf(contests, leader, rival) ?? []);
  let [leader] = names;
  const findings = against(leader);
  if (findings.every((finding) => leadIn(finding) >= 0)) return { leader, findings };
  for (const rival of names) if (leadIn(findingOf(contests, leader, rival)) < 0) leader = rival;
  return { leader, findings: against(leader) };
}

/** Says whether the leader has the best score by a margin, met every side, trails none head to head, and is clearly
 * ahead of the second somewhere. @param {Ranking} ranking @param {Lead} lead */
export function isBestAllRound({ standings }, { leader, findings }) {
  const [first, second] = standings;
  if (first.name !== leader || (first.score ?? 0) - (second.score ?? 0) <= TIE_POINTS) return false;
  const beatsSecond = findings.some(
    ({ b, pairs }) => b === second.name && pairs.some(({ ratio, isLevel }) => !isLevel && ratio > 1),
  );
  return beatsSecond && findings.length === standings.length - 1 && findings.every((finding) => leadIn(finding) >= 0);
}
