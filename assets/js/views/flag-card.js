// One comparison in one test. The split by quant and the outliers show what a median hides.

/** @import {Context, Table} from "../types.js" */
/** @import {Pair, Summary} from "../core/flags.js" */
import { findDifferences, formatDifferences } from "../core/differences.js";
import { byQuant, matchPairs, outliers, summarize } from "../core/flags.js";
import { formatRatio, formatRow, formatTable, KIND_NAMES, plural } from "../core/format.js";
import { h } from "../ui/dom.js";
import { modelLink } from "../ui/names.js";
import { listTable, ratioTone } from "../ui/widgets.js";

/** @param {Summary} summary */
const formatRange = ({ lowest, highest }) => `${formatRatio(lowest)} to ${formatRatio(highest)}`;

/** @param {Context} context @param {string} title @param {Table} table @param {Pair[]} pairs With a match. */
export function flagCard(context, title, table, pairs) {
  const { site } = context;
  const { matches, failedWith, failedWithout } = matchPairs(table, pairs);
  const heading = h("h3", {}, KIND_NAMES[table.kind], h("span", { class: "muted" }, ` ${formatTable(table)}`));
  const attributes = { class: "card", "data-test": table.name };
  const [over, under] = pairs.length > 1 ? ["with it", "without it"] : pairs[0].map((name) => `on ${name}`);
  const failed = [
    failedWith && `${plural(failedWith, "cell")} failed only ${over}`,
    failedWithout && `${plural(failedWithout, "cell")} failed only ${under}`,
  ].filter(Boolean);
  const notes = failed.length ? [`Not counted: ${failed.join("; ")}.`] : [];
  const differences = findDifferences(
    matches.map(({ cells }) => cells),
    "backend",
  );
  if (differences.length) notes.push(`The runs also differ in ${formatDifferences(site, differences)}.`);

  const overall = summarize(matches);
  const reach = Math.max(Math.log(1.25), -Math.log(overall.lowest), Math.log(overall.highest));
  const quants = byQuant(matches).map(([quant, summary]) => [
    quant,
    summary.count,
    ratio(summary.median),
    rangeBar(summary, reach),
    formatRange(summary),
  ]);
  const far = outliers(matches).map((match) =>
    h(
      "li",
      {},
      ratio(match.ratio),
      h(
        "span",
        {},
        modelLink(context, match.line.row.model, undefined, formatRow(site, match.line.row, match.line.labels)),
        pairs.length > 1 && h("span", { class: "muted" }, ` on ${match.pair[1]}`),
      ),
    ),
  );
  return h(
    "div",
    attributes,
    heading,
    h(
      "p",
      { class: "figure" },
      formatRatio(overall.median),
      h("span", {}, ` median of ${plural(overall.count, "pair")}, from ${formatRange(overall)}`),
    ),
    listTable(`${title}, ${table.name}, by quant`, ["Quant", "#Pairs", "#Median", "Slower | faster", "#Range"], quants),
    far.length
      ? [h("h4", {}, "Outliers"), h("ul", { class: "outliers" }, far)]
      : h("p", { class: "muted" }, "No pair moves by more than 10%."),
    notes.map((note) => h("p", { class: "warning" }, note)),
  );
}

/** @param {number} value */
const ratio = (value) => h("span", { class: `ratio ${ratioTone(value)}` }, formatRatio(value));

/** The range and the median on a log scale, with no change in the middle. @param {Summary} summary
 * @param {number} reach */
function rangeBar({ lowest, median, highest }, reach) {
  const [from, at, to] = [lowest, median, highest].map((value) => 50 + (47 * Math.log(value)) / reach);
  return h("span", { class: "range-bar", style: `--from: ${from}%; --at: ${at}%; --to: ${to}%` }, h("span", {}));
}
