// Every side of a field against one of them.

/** @import {Context, Kind} from "../types.js" */
/** @import {Contest} from "../core/contests.js" */
/** @import {Finding} from "../core/findings.js" */
/** @import {Question} from "../core/verdicts.js" */
import { findingOf } from "../core/findings.js";
import { capitalized, formatTimes, plural, SHORT_NAMES } from "../core/format.js";
import { rank } from "../core/ranking.js";
import { sideNoun } from "../core/sentences.js";
import { h } from "../ui/dom.js";
import { medianTone } from "../ui/pairs.js";
import { comparisonChange } from "../ui/verdict.js";
import { firstItems, listTable, muted } from "../ui/widgets.js";

/** @param {Context} context @param {Question} question @param {{kind: Kind, contests: Contest[]}[]} fields
 * @param {string} reference The side that is B. @param {number} step How many sides are listed at a time. */
export function rivalTable(context, question, fields, reference, step) {
  const { axis } = question;
  const rankings = fields.map(({ contests }) => rank(contests));
  const hasScores = axis.noun !== "machine" && rankings.some(({ scored }) => scored.length > 1);
  const sides = [...new Set(rankings.flatMap(({ standings }) => standings.map(({ name }) => name)))];
  const [shown, more] = firstItems(context, sides, step);
  const rows = shown.map((side) => {
    const ratios = fields.map(({ contests }) =>
      side === reference ? muted("1×") : ratioLink(context, question, findingOf(contests, side, reference)),
    );
    const scores = rankings.map(({ standings }) => standings.find(({ name }) => name === side)?.score);
    const score = scores.map((value) => (value ? `${value.toFixed(1)}%` : "–")).join(" / ");
    const name = side === reference ? h("strong", {}, axis.label(side)) : axis.label(side);
    return [name, ...ratios, ...(hasScores ? [score] : [])];
  });
  const header = [capitalized(sideNoun(axis)), ...fields.map(({ kind }) => SHORT_NAMES[kind])];
  const table = listTable(`Against ${axis.label(reference)}`, hasScores ? [...header, "#Score"] : header, rows);
  table.classList.add("rivals");
  const counts = rankings.map(
    ({ scored, contests }, at) => `${scored.length} of ${contests.length} for ${header[at + 1].toLowerCase()}`,
  );
  const method = `A score is the typical share of the best speed (a geometric mean), in the tests that all scored ${sideNoun(axis)}s finished: ${counts.join(", ")}.`;
  return [table, ...more, hasScores && h("p", { class: "muted" }, method)];
}

/** @param {Context} context @param {Question} question @param {Finding | null} finding */
function ratioLink(context, question, finding) {
  if (!finding) return muted("no pair");
  const href = context.href(comparisonChange(context, question, finding));
  if (!finding.figures) return h("a", { href }, "runs vary");
  const { median, lowest, highest, pairs } = finding.figures;
  const [from, to] = [formatTimes(lowest.ratio), formatTimes(highest.ratio)];
  const count = question.axis.own
    ? `in ${plural(pairs.length, "pair")}`
    : `on ${plural(new Set(pairs.map(({ a }) => a.cell.row.model)).size, "model")}`;
  return h(
    "a",
    { href },
    h("span", { class: `ratio ${medianTone(finding.figures)}` }, formatTimes(median)),
    h("small", {}, ` ${from === to ? "" : `${from} to ${to} `}${count}`),
  );
}
