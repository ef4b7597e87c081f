// Which finding speaks for a field, and in which sentence. `sitegen/findings/verdicts.py` is its twin.

/** @import {Cell, Kind, Phrase} from "../types.js" */
/** @import {Axis} from "./axes.js" */
/** @import {Contest} from "./contests.js" */
/** @import {Deepener} from "./deeper.js" */
/** @import {Finding} from "./findings.js" */
import { NONE } from "./axes.js";
import { cellIn, fieldOf } from "./contests.js";
import { deepener } from "./deeper.js";
import { findingOf, leadIn, turnOf } from "./findings.js";
import { KIND_WORDS, plural } from "./format.js";
import { isBestAllRound, leadOf, rank } from "./ranking.js";
import { allRoundSentence, findingSentence, hardlyMatters, sideNoun, tieSentence } from "./sentences.js";
import { SPEEDS } from "./sheet.js";

/**
 * @typedef {object} Question
 * @property {Axis} axis
 * @property {Cell[]} cells Of one machine unless the axis is that of machines, and of one experiment unless each side
 *   is at its best.
 * @property {string} [baseline] The side that is B.
 * @property {(kind: "pp" | "tg") => string | undefined} [testOf] The test that the reader chose.
 *
 * @typedef {{kind: Kind, finding: Finding, phrase: Phrase, contests: Contest[]}} Verdict
 */

/** Returns a verdict on prompts and one on generation, as far as there are pairs. @param {Question} question
 * @returns {Verdict[]} */
export function verdictsOn(question) {
  const { axis, cells, testOf } = question;
  return verdictsIn(
    question,
    SPEEDS.map((kind) => ({ kind, contests: fieldOf(cells, axis, kind, testOf?.(kind)) })),
  );
}

/** @param {Question} question @param {{kind: Kind, contests: Contest[]}[]} fields @returns {Verdict[]} */
export function verdictsIn({ axis, cells, baseline }, fields) {
  const sides = fixedSides(
    axis,
    fields.map(({ contests }) => contests),
    baseline,
  );
  const hasGpuCounts = axis.noun === "machine" && cells.some(({ setup }) => setup.gpus !== cells[0].setup.gpus);
  const withDeeper = deepener(axis, cells);
  return fields.flatMap(({ kind, contests }) => {
    if (!contests.length) return [];
    const said = sides
      ? between(axis, contests, sides, withDeeper, Boolean(baseline))
      : onField(axis, contests, withDeeper, hasGpuCounts);
    return said ? { kind, contests, ...said } : [];
  });
}

/** @param {Contest[]} contests */
export function sidesIn(contests) {
  /** @type {Set<string>} */
  const sides = new Set();
  for (const contest of contests) for (const side of contest.keys()) sides.add(side);
  return [...sides].sort();
}

/** Returns A and B where they do not follow from who leads: the best rival and the baseline, the newest and the one
 * before it, or a lone tag or variant and the runs without it. @param {Axis} axis @param {Contest[][]} fields
 * @param {string} [baseline] @returns {string[] | null} */
function fixedSides(axis, fields, baseline) {
  if (axis.noun === "tag") return [axis.by, NONE];
  if (!baseline && !axis.own) return null;
  const all = fields.flat();
  const sides = sidesIn(all);
  if (baseline) {
    const gainOf = (/** @type {string} */ side) =>
      fields.reduce((gain, contests) => gain * (findingOf(contests, side, baseline)?.figures?.median ?? 1), 1);
    const rivals = sides.filter((side) => findingOf(all, side, baseline)).map((side) => ({ side, gain: gainOf(side) }));
    return [rivals.sort((a, b) => b.gain - a.gain)[0]?.side ?? baseline, baseline];
  }
  if (sides.length === 2 && sides.includes(NONE)) return [...sides.filter((side) => side !== NONE), NONE];
  const [newest, ...older] = newestFirst(axis, all);
  return newest ? [newest, older.find((side) => findingOf(all, newest, side)) ?? newest] : null;
}

/** Returns builds or campaigns from the newest back, or nothing where their order is not known. @param {Axis} axis
 * @param {Contest[]} contests */
export function newestFirst({ noun }, contests) {
  if (noun !== "build" && noun !== "campaign") return [];
  const ageOf = (/** @type {Cell} */ { setup, sheet: { machine } }) =>
    noun === "build"
      ? setup.buildNumber
      : machine.isOrdered && machine.campaigns.findIndex(({ name }) => name === setup.campaign) + 1;
  const runs = new Map(contests.flatMap((contest) => [...contest]));
  const ages = [...runs].map(([side, { cell }]) => ({ side, age: ageOf(cell) || 0 }));
  const isKnown = ages.every(({ age }) => age) && new Set(ages.map(({ age }) => age)).size === ages.length;
  return isKnown ? ages.sort((a, b) => b.age - a.age).map(({ side }) => side) : [];
}

/** @param {Axis} axis @param {Contest[]} contests @param {string[]} sides @param {Deepener} withDeeper
 * @param {boolean} fasterFirst */
function between(axis, contests, [a, b], withDeeper, fasterFirst) {
  const asked = findingOf(contests, a, b);
  const finding = fasterFirst && leadIn(asked) < 0 ? findingOf(contests, b, a) : asked;
  return finding && { finding, phrase: findingSentence(axis, withDeeper(finding)) };
}

/** The leader is set against its closest rival. It is called the fastest or the best only if it trails none.
 * @param {Axis} axis @param {Contest[]} contests @param {Deepener} withDeeper @param {boolean} hasGpuCounts
 * @returns {{finding: Finding, phrase: Phrase} | null} */
function onField(axis, contests, withDeeper, hasGpuCounts) {
  const ranking = rank(contests);
  const lead = leadOf(ranking);
  const { standings } = ranking;
  const findings = lead.findings.toSorted((a, b) => leadIn(a) - leadIn(b));
  if (!findings.length) return null;
  const closest = withDeeper(findings[0]);
  if (standings.length === 2) return { finding: closest, phrase: findingSentence(axis, closest) };

  const kind = KIND_WORDS[cellIn(contests[0]).test.kind];
  const isAheadOfAll = leadIn(closest) > 0;
  if (leadIn(closest) >= 0 && findings.every(({ figures }) => !figures?.losses)) {
    const ties = findings.filter(hardlyMatters).map(withDeeper);
    if (ties.length) return { finding: ties[0], phrase: tieSentence(axis, ties) };
    const isFastest = isAheadOfAll && findings.length === standings.length - 1 && !hasGpuCounts && !turnOf(closest);
    const claim = isFastest ? ` It leads the ${plural(standings.length, sideNoun(axis))} compared.` : "";
    return { finding: closest, phrase: [...findingSentence(axis, closest), claim] };
  }
  if (axis.noun !== "machine" && isBestAllRound(ranking, lead))
    return { finding: closest, phrase: allRoundSentence(axis, closest, standings[0].score ?? 0) };
  const finding =
    findings.find(({ b }) => b === standings[0].name) ?? findings.find(({ figures }) => figures?.losses) ?? closest;
  const isLevel = hardlyMatters(finding) || finding.pairs.every((pair) => pair.isLevel);
  const opening = (isAheadOfAll && finding.a === standings[0].name) || isLevel ? "" : `No clear winner for ${kind}. `;
  return {
    finding,
    phrase: [opening, ...findingSentence(axis, opening ? finding : withDeeper(finding), opening === "")],
  };
}
