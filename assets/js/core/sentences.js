// A finding in words. No other code makes a sentence that compares. `sitegen/findings/sentences.py` is its twin.

import { leadIn, MATTERS_FROM, turnOf } from "./findings.js";
/** @import {Phrase} from "../types.js" */
/** @import {Axis} from "./axes.js" */
/** @import {Figures, Finding, Pair} from "./findings.js" */
import {
  capitalized,
  formatCount,
  formatReading,
  formatTest,
  formatTimes,
  KIND_WORDS,
  listed,
  plural,
  withGpus,
} from "./format.js";
import { USUAL_TESTS } from "./sheet.js";

const VERBS = { pp: "reads prompts", tg: "generates", mixed: "runs mixed tests" };
const HARDLY_MATTERS_WITHIN = 1.03;
/** The highest ratio is worth naming where it is this far above the median. */
const STANDS_OUT_FROM = 1.1;
const MOST_NAMED = 3;

/** @param {Axis} axis @param {string} side */
const named = (axis, side) => ({ name: axis.label(side) });

/** Returns a side as the first words of a sentence. The owner's names keep their spelling. @param {Axis} axis
 * @param {string} side */
function opening(axis, side) {
  const name = axis.label(side);
  return { name: ["setting", "build", "campaign"].includes(axis.noun) ? capitalized(name) : name };
}

/** @param {Axis} axis */
export const sideNoun = ({ noun }) => (noun === "setting" ? "value" : noun);

/** @param {number} ratio */
const times = (ratio) => ({ name: formatTimes(ratio) });

/** @param {Pair} pair */
const modelOf = ({ a: { cell } }) => withGpus(cell.row.model, cell.setup.gpus);

/** @param {Pair} pair */
const placeOf = (pair) => `${modelOf(pair)}, ${formatTest(pair.a.cell.test)}`;

/** Returns the one test of these pairs in words, unless it is llama-bench's usual one. @param {Pair[]} pairs */
function unusualTest(pairs) {
  const { test } = pairs[0].a.cell;
  const isUsual = !test.depth && USUAL_TESTS.includes(test.name);
  return isUsual || hasTests(pairs) ? "" : formatTest(test);
}

/** @param {Pair[]} pairs */
const hasTests = (pairs) => pairs.some(({ a }) => a.cell.test.key !== pairs[0].a.cell.test.key);

/** Returns words such as "on 5 models" or "on heron, pp2048". @param {Pair[]} pairs */
function coverage(pairs) {
  const count = new Set(pairs.map(({ a }) => a.cell.row.model)).size;
  const isOne = count === 1 && pairs.every((pair) => modelOf(pair) === modelOf(pairs[0]));
  return [`on ${isOne ? modelOf(pairs[0]) : plural(count, "model")}`, unusualTest(pairs)].filter(Boolean).join(", ");
}

/** Returns "prompts" or "generation", with the test where that is not the usual one. @param {Pair[]} pairs */
function subject(pairs) {
  const test = unusualTest(pairs);
  return KIND_WORDS[pairs[0].a.cell.test.kind] + (test && ` (${test})`);
}

/** Returns how far apart the two speeds of any pair are at most, as a ratio from 1 up. @param {Finding} finding */
const widestGap = ({ pairs }) => pairs.reduce((most, { ratio }) => Math.max(most, ratio, 1 / ratio), 1);

/** @param {Finding} finding */
export const hardlyMatters = (finding) =>
  finding.figures?.pairs.length === finding.pairs.length && widestGap(finding) <= HARDLY_MATTERS_WITHIN;

/** @param {Axis} axis @param {Finding} finding @param {boolean} namesWorst @returns {Phrase} */
export function findingSentence(axis, finding, namesWorst = true) {
  const { a, b, pairs, figures } = finding;
  if (hardlyMatters(finding)) return tieSentence(axis, [finding]);
  const turn = turnSentence(axis, [finding]);
  if (!figures || pairs.every(({ isLevel }) => isLevel)) return [...unclearSentence(axis, finding), ...turn];
  const unsettled = pairs.length - figures.pairs.length;
  const remark = unsettled ? ` In ${plural(unsettled, "more pair")} the runs vary too much to tell.` : "";
  const verb = ` ${VERBS[pairs[0].a.cell.test.kind]} `;
  return [
    opening(axis, a),
    verb,
    ...ratioWords(figures, [" as fast as ", named(axis, b)], namesWorst),
    remark,
    ...turn,
  ];
}

/** Returns the largest of the leads that show only at depth, or nothing. @param {Axis} axis
 * @param {Finding[]} findings @returns {Phrase} */
function turnSentence(axis, findings) {
  const [turn] = findings
    .flatMap((finding) => turnOf(finding) ?? [])
    .sort((x, y) => y.figures.median - x.figures.median);
  if (!turn) return [];
  const { pairs, median } = turn.figures;
  const than = findings.length > 1 ? ` as ${axis.label(turn.b)}` : "";
  const basis = pairs.length > 1 ? `median of ${plural(pairs.length, "pair")}` : `on ${modelOf(pairs[0])}`;
  const depth = formatCount(pairs[0].a.cell.test.depth);
  return [` At depth ${depth}, `, named(axis, turn.a), " is ", times(median), ` as fast${than} (${basis}).`];
}

/** A loss that the median would hide is always given. @param {Figures} figures @param {Phrase} asFastAs
 * @param {boolean} namesWorst @returns {Phrase} */
function ratioWords({ pairs, median, lowest, highest, gains, losses }, asFastAs, namesWorst) {
  if (pairs.length === 1) {
    const speeds = `${formatReading(lowest.a.tps)} against ${formatReading(lowest.b.tps)} t/s`;
    return [times(median), ...asFastAs, ` (${speeds} ${coverage(pairs)}).`];
  }
  const count = plural(pairs.length, "pair");
  if (losses && (gains || median > STANDS_OUT_FROM * lowest.ratio)) {
    const range = ["from ", times(lowest.ratio), " to ", times(highest.ratio), ...asFastAs];
    const figures = [`median ${formatTimes(median)} of ${count}`, !namesWorst && unusualTest(pairs)].filter(Boolean);
    return [...range, ` (${figures.join(", ")}).`, namesWorst ? ` It does worst on ${placeOf(lowest)}.` : ""];
  }
  const isGainOnly = !highest.isLevel && 1 / lowest.ratio <= MATTERS_FROM;
  if (hasTests(pairs) && isGainOnly && highest.ratio > STANDS_OUT_FROM * median) {
    const remark = ` (${placeOf(highest)}). The median of ${count} is ${formatTimes(median)}.`;
    return ["up to ", times(highest.ratio), ...asFastAs, remark];
  }
  const [from, to] = [formatTimes(lowest.ratio), formatTimes(highest.ratio)];
  return [times(median), ...asFastAs, ` (${from === to ? "" : `${from} to ${to} `}${coverage(pairs)}).`];
}

/** @param {Axis} axis @param {Finding} finding Whose pairs are all level. @returns {Phrase} */
function unclearSentence(axis, { a, b, pairs }) {
  const start = [`No clear winner for ${subject(pairs)} between `, named(axis, a), " and ", named(axis, b), ": "];
  const [pair] = pairs;
  if (pairs.length > 1 || !pair.isUnsettled) return [...start, "their runs vary about as much as they differ."];
  const [side, { low, tps }] = pair.a.low === null ? [b, pair.b] : [a, pair.a];
  return [
    ...start,
    `the runs of ${axis.label(side)} range from ${formatReading(low ?? 0)} to ${formatReading(tps)} t/s.`,
  ];
}

/** @param {Axis} axis @param {Finding[]} findings Of one side, against those that it is level with. @returns {Phrase} */
export function tieSentence(axis, findings) {
  const [{ a, pairs }] = findings;
  const others = findings.map(({ b }) => named(axis, b));
  const names = others.length > MOST_NAMED ? [plural(others.length, `other ${sideNoun(axis)}`)] : listed(others);
  const percent = Math.max(1, Math.ceil(100 * (Math.max(...findings.map(widestGap)) - 1) - 1e-9));
  const where =
    findings.length > 1 ? ["in every pair", unusualTest(pairs)].filter(Boolean).join(", ") : coverage(pairs);
  const { kind, depth } = pairs[0].a.cell.test;
  const matters = findings.some(({ deeper }) => deeper?.figures?.gains || deeper?.figures?.losses);
  const conclusion = matters ? ` at depth ${formatCount(depth)}` : ", so that choice hardly matters";
  return [
    opening(axis, a),
    " is level with ",
    ...names,
    ` for ${KIND_WORDS[kind]}${conclusion} (within ${percent}% ${where}).`,
    ...turnSentence(axis, findings),
  ];
}

/** @param {Axis} axis @param {Finding} finding The leader's. @param {number} score @returns {Phrase} */
export function allRoundSentence(axis, { a, pairs }, score) {
  const gap = Math.max(1, Math.ceil(100 - score));
  return [
    opening(axis, a),
    ` is the best all-round ${sideNoun(axis)} for ${subject(pairs)}, typically within ${gap}% of the fastest.`,
  ];
}

/** Says whether to use A, from its findings on prompts and on generation. @param {Axis} axis
 * @param {Finding[]} findings At least one. @returns {Phrase} */
export function advice(axis, findings) {
  const [{ a, b }] = findings;
  const total = (/** @type {(finding: Finding) => number} */ countIn) => findings.map(countIn).reduce((x, y) => x + y);
  const [gains, losses] = [total(({ figures }) => figures?.gains ?? 0), total(({ figures }) => figures?.losses ?? 0)];
  const pairs = total((finding) => finding.pairs.length);
  const [faster, slower] = [gains || "none", losses || "none"];
  const counts = `${axis.label(a)} is clearly over 5% faster in ${faster} of ${plural(pairs, "pair")}, and over 5% slower in ${slower}.`;
  if (10 * (gains + losses) < pairs)
    return [{ name: gains || losses ? "It seldom matters" : "It hardly matters" }, `: ${counts}`];
  const leads = findings
    .filter(({ figures }) => figures && Math.max(figures.median, 1 / figures.median) > MATTERS_FROM)
    .map(leadIn);
  const isTradeOff = Math.min(...leads) < 0 && Math.max(...leads) > 0;
  if (isTradeOff || (gains < 3 * losses && losses < 3 * gains))
    return [{ name: "It depends on the model and the test" }, `: ${counts}`];
  const without = axis.noun === "tag" ? `leave ${a} off` : `use ${axis.label(b)}`;
  const choice = gains > losses ? `use ${axis.label(a)}` : without;
  return [{ name: `For speed, ${gains && losses ? "usually " : ""}${choice}` }, `: ${counts}`];
}
