// A ranking in one or two plain sentences.

/** @import {Phrase} from "../types.js" */
/** @import {Field, Ranking, Standing} from "./ranking.js" */
import { isSetting } from "./axis.js";
import {
  formatCount,
  formatLead,
  formatReading,
  formatSetting,
  formatSome,
  KIND_WORDS,
  listed,
  plural,
} from "./format.js";
import { beats, entrantIn, rankCells, TIE_POINTS } from "./ranking.js";
import { isAhead, levelWithFastest, overlaps } from "./winners.js";

const MOST_NAMED = 3;
const FAR_SLOWER = 0.67;

/** @param {{name: string}} contestant */
const named = ({ name }) => ({ name });

/** @param {{name: string}[]} contestants @param {string} noun @returns {Phrase} */
const namedOrCounted = (contestants, noun) =>
  contestants.length > MOST_NAMED ? [plural(contestants.length, noun)] : listed(contestants.map(named));

/** Returns the verdict on one kind of test. It is empty where there is nothing to compare. @param {Field} field
 * @param {boolean} namesDepth @returns {Phrase} */
export function verdictOn({ kind, axis, cells, ranking }, namesDepth) {
  if (!ranking.contested.length) return [];
  const tests = [...new Set(ranking.contested.map(({ test }) => test))];
  const largest = cells.reduce((a, b) => (b.test.size > a.test.size ? b : a)).test;
  const hasOtherTests = cells.some(({ test }) => test.name !== largest.name);
  const size = hasOtherTests && tests.length < MOST_NAMED ? ` (${tests.join(", ")})` : "";
  const depth = namesDepth && largest.depth ? ` at depth ${formatCount(largest.depth)}` : "";
  const [first, second] = sentences(ranking, isSetting(axis) ? "setting" : axis, KIND_WORDS[kind] + size + depth);
  if (isSetting(axis) && ranking.leaders.length === 1) first.splice(1, 0, otherSettings(ranking, axis));
  if (ranking.leaders.length < 2 || tests.includes(largest.name)) return [...first, ...second];
  // A setting such as the micro-batch cannot tell in a short test, so a tie there is not the whole answer.
  const { leaders } = rankCells(cells, kind, axis, largest.name).ranking;
  return [...first, ...(leaders.length === 1 ? [` At ${largest.name}, `, named(leaders[0]), " leads."] : second)];
}

/** A setting may lead only together with another. Returns words such as " with flash_attn 1" for the swept settings
 * that all the leader's best runs share. @param {Ranking} ranking @param {string} axis */
function otherSettings({ leaders: [leader], contested }, axis) {
  const sweeps = contested.flatMap((contest) => {
    const sweep = entrantIn(contest, leader)?.cell?.row.sweep;
    return sweep ? [sweep.filter(([key]) => key !== axis).map(formatSetting)] : [];
  });
  const shared = (sweeps[0] ?? []).filter((setting) => sweeps.every((sweep) => sweep.includes(setting)));
  return shared.length ? ` with ${formatSome(shared, MOST_NAMED)}` : "";
}

/** @param {Ranking} ranking With at least one contest. @param {string} noun What the contestants are.
 * @param {string} subject What they were timed on. @returns {[Phrase, Phrase]} The second may be empty. */
export function sentences(ranking, noun, subject) {
  if (ranking.contested.length === 1) return [onOneModel(ranking, noun, subject), []];
  if (ranking.leaders.length === 1) return onLeader(ranking, noun, subject);
  if (ranking.leaders.length > 1) return onTie(ranking, noun, subject);
  const [first] = ranking.standings;
  if (first.wins === ranking.contested.length)
    return [[named(first), ` is fastest for ${subject} on ${everyModel(ranking)}.`], []];
  return [[`No ${noun} can be ranked for ${subject}, as too few models are common to all.`], onMostWins(ranking)];
}

/** @param {Ranking} ranking @param {string} noun @param {string} subject @returns {Phrase} */
function onOneModel({ all, contested: [{ model, entrants }] }, noun, subject) {
  const [first, second] = entrants;
  const where = all.length > 1 ? `${subject} on ${model}` : subject;
  const speed = `${formatReading(first.tps)} t/s`;
  if (beats(first, second)) {
    const lead = second.tps > 0 ? [`, ${formatLead(first.tps / second.tps)} ${second.name}`] : [];
    return [named(first), ` is fastest for ${where} at ${speed}`, ...lead, "."];
  }
  const opening = `No clear winner for ${where}: `;
  if (overlaps(first, second))
    return [`${opening}the runs of `, named(first), ` range from ${formatReading(first.low ?? 0)} to ${speed}.`];
  return [opening, ...namedOrCounted(levelWithFastest(entrants), noun), ` are level, at up to ${speed}.`];
}

/** @param {Ranking} ranking @param {string} noun @param {string} subject @returns {[Phrase, Phrase]} */
function onLeader(ranking, noun, subject) {
  const { standings, contested } = ranking;
  const [leader, next] = standings;
  const isNeverBehind = contested.every((contest) => {
    const entrant = entrantIn(contest, leader);
    return entrant && !isAhead(contest.entrants[0], entrant);
  });
  if (isNeverBehind && leader.wins > 0) {
    const lead = next.score ? `, typically ${formatLead((leader.score ?? 0) / next.score)} ${next.name}` : "";
    if (leader.wins === contested.length)
      return [[named(leader), ` is fastest for ${subject} on ${everyModel(ranking)}${lead}.`], []];
    return [
      [named(leader), ` leads for ${subject}${lead}.`],
      [` It wins ${leader.wins} of ${countModels(ranking)} and trails on none.`],
    ];
  }
  const gap = Math.max(1, Math.ceil(100 - (leader.score ?? 0)));
  const first = [
    named(leader),
    ` is the best all-round ${noun} for ${subject}, typically within ${gap}% of the fastest.`,
  ];
  const winner = mostWins(standings);
  if (!winner || winner === leader) return [first, []];
  return [
    first,
    [" ", named(winner), ` wins more models (${winner.wins} of ${contested.length}), but ${weakness(winner)}.`],
  ];
}

/** Says why the winner of most models is not the best all round. @param {Standing} standing */
function weakness({ score, lowestShare }) {
  if (score === null) return "ran too few for a score";
  return lowestShare < FAR_SLOWER ? "is far slower on others" : "has a lower score";
}

/** @param {Ranking} ranking @param {string} noun @param {string} subject @returns {[Phrase, Phrase]} */
function onTie(ranking, noun, subject) {
  const { leaders, contested, scored } = ranking;
  const names = namedOrCounted(leaders, noun);
  const opening = `No clear winner for ${subject}: `;
  const areLevelIn = (/** @type {Ranking["all"][number]} */ contest) => {
    const entrants = contest.entrants.filter(({ name }) => leaders.some((leader) => leader.name === name));
    return entrants.length === leaders.length && levelWithFastest(entrants).length === leaders.length;
  };
  if (contested.every(areLevelIn)) return [[opening, ...names, ` are level on ${everyModel(ranking)}.`], []];
  const isClose = (leaders[0].score ?? 0) - (leaders[leaders.length - 1].score ?? 0) <= TIE_POINTS;
  const first =
    isClose || scored.every(areLevelIn)
      ? [opening, ...names, " are level overall."]
      : [`${opening}the runs vary too much to separate `, ...names, "."];
  return [first, onMostWins(ranking)];
}

/** @param {Ranking} ranking @returns {Phrase} */
function onMostWins({ standings, contested }) {
  const winner = mostWins(standings);
  return winner ? [" ", named(winner), ` wins the most models (${winner.wins} of ${contested.length}).`] : [];
}

/** Returns the one that alone has the most outright wins, if there is one. @param {Standing[]} standings */
function mostWins(standings) {
  const [first, second] = standings.toSorted((a, b) => b.wins - a.wins);
  return first.wins > second.wins ? first : undefined;
}

/** @param {Ranking} ranking */
const countModels = ({ all, contested }) =>
  plural(contested.length, "model") + (contested.length < all.length ? " compared" : "");

/** @param {Ranking} ranking */
const everyModel = (ranking) => `all ${countModels(ranking)}`.replace("all 2 ", "both ");
