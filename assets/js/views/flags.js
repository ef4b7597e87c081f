// What a flag does, and how any two backends compare. The split by quant and the outliers show what a median hides.

/** @import {Context, Export, Table, View} from "../types.js" */
/** @import {Match, Pair, Summary} from "../core/flags.js" */
import { findDifferences, formatDifference } from "../core/differences.js";
import { shownBackends } from "../core/filter.js";
import { matchPairs, outliers, summarize, tagPairs } from "../core/flags.js";
import { byName, formatRatio, formatRow, formatTable, KIND_NAMES, plural } from "../core/format.js";
import { makeTables } from "../core/pivot.js";
import { rank } from "../core/ranking.js";
import { groupBy } from "../core/sheet.js";
import { h } from "../ui/dom.js";
import { asChoice, chosenOption, emptyState, listTable, optionSelect } from "../ui/widgets.js";

/** @type {View} */
export const flags = {
  label: "Flags",
  isOffered: (scope) => scope.sheets.length === 1 && scope.backends.length > 1,
  draw(context) {
    const { site, scope, state, depth } = context;
    const tables = makeTables(scope, state, depth, "backend");
    if (!tables.length) return { body: [emptyState(context)], exports: () => [] };
    const backends = shownBackends(scope, state);
    const comparisons = [...tagPairs(backends)].map(([tag, pairs]) => {
      const legend = site.legendTags.indexOf(tag);
      const explain =
        legend >= 0 &&
        h("button", { type: "button", class: "link", "data-dialog": `legend-${legend}` }, `What is ${tag}?`);
      return {
        title: tag,
        pairs,
        lead: `Speed with ${tag} over speed without it, in ${plural(pairs.length, "pair")} of backends.`,
        extras: [explain],
      };
    });
    const picked = pickTwo(
      context,
      tables[0],
      backends.map(({ name }) => name),
    );
    const all = [...comparisons, ...(picked ? [picked] : [])];
    const sections = all.map(({ title, pairs, lead, extras }) =>
      h(
        "section",
        { class: "section", "data-flag": title },
        h("div", { class: "section-top" }, h("h2", {}, title), h("p", { class: "muted" }, lead), extras),
        h(
          "div",
          { class: "cards" },
          tables.map((table) => card(context, title, table, pairs)),
        ),
      ),
    );
    return {
      body: sections.length ? sections : [emptyState(context, "A comparison needs two backends.")],
      exports: () =>
        all.map(({ title, pairs }) =>
          exportEffect(title === picked?.title ? pairs[0].join(" over ") : title, tables, pairs),
        ),
    };
  },
};

/** It starts from the leader against the best backend of another family. @param {Context} context
 * @param {Table} table @param {string[]} names */
function pickTwo(context, table, names) {
  if (names.length < 2) return null;
  const ranked = rank(table).standings.map(({ column }) => column);
  const choices = names.map(asChoice);
  const first = chosenOption(context, "a", [asChoice(ranked[0].key), ...choices]);
  const rival =
    ranked.find(({ key }) => key.slice(0, 3) !== first.slice(0, 3))?.key ?? names.find((name) => name !== first);
  const second = chosenOption(context, "b", [asChoice(rival ?? first), ...choices]);
  return {
    title: "Any two backends",
    pairs: /** @type {Pair[]} */ ([[first, second]]),
    lead: "",
    extras: [
      optionSelect(context, "a", "Speed of", choices, first),
      optionSelect(context, "b", "over", choices, second),
    ],
  };
}

/** @param {Match[]} matches @returns {[string, Summary][]} */
const byQuant = (matches) =>
  [...groupBy(matches, ({ line }) => line.row.quant ?? "unknown")]
    .sort((a, b) => byName(a[0], b[0]))
    .map(([quant, own]) => [quant, summarize(own)]);

/** @param {Summary} summary */
const formatRange = ({ lowest, highest }) => `${formatRatio(lowest)} to ${formatRatio(highest)}`;

/** @param {Context} context @param {string} title @param {Table} table @param {Pair[]} pairs */
function card({ site }, title, table, pairs) {
  const { matches, failedWith, failedWithout } = matchPairs(table, pairs);
  const heading = h("h3", {}, KIND_NAMES[table.kind], h("span", { class: "muted" }, ` ${formatTable(table)}`));
  const attributes = { class: "card", "data-test": table.name };
  const [over, under] = pairs.length > 1 ? ["with it", "without it"] : pairs[0].map((name) => `on ${name}`);
  const failed = [
    failedWith && `${plural(failedWith, "cell")} failed only ${over}`,
    failedWithout && `${plural(failedWithout, "cell")} failed only ${under}`,
  ].filter(Boolean);
  const notes = failed.length ? [`Not counted: ${failed.join("; ")}.`] : [];
  if (!matches.length)
    return h(
      "div",
      attributes,
      heading,
      h("p", { class: "muted" }, ["No model has a result on both sides.", ...notes].join(" ")),
    );

  const sides = pairs.map((pair) => {
    const places = pair.map((name) => table.columns.findIndex(({ key }) => key === name)).filter((place) => place >= 0);
    const lines = table.lines.map((line) => ({ ...line, cells: places.map((place) => line.cells[place]) }));
    return { ...table, columns: places.map((place) => table.columns[place]), lines };
  });
  const differences = findDifferences(sides).map(formatDifference);
  if (differences.length) notes.push(`The runs also differ in ${differences.join("; ")}.`);

  const overall = summarize(matches);
  const reach = Math.max(Math.log(1.25), -Math.log(overall.lowest), Math.log(overall.highest));
  const quants = byQuant(matches).map(([quant, own]) => [
    quant,
    own.count,
    ratio(own.median),
    rangeBar(own, reach),
    formatRange(own),
  ]);
  const far = outliers(matches).map((match) =>
    h(
      "li",
      {},
      ratio(match.ratio),
      h(
        "span",
        {},
        formatRow(site, match.line.row, match.line.labels),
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
const ratio = (value) =>
  h("span", { class: `ratio ${value > 1.05 ? "gain" : value < 0.95 ? "loss" : ""}` }, formatRatio(value));

/** The range and the median on a log scale, with no change in the middle. @param {Summary} summary
 * @param {number} reach */
function rangeBar({ lowest, median, highest }, reach) {
  const [from, at, to] = [lowest, median, highest].map((value) => 50 + (47 * Math.log(value)) / reach);
  return h("span", { class: "range-bar", style: `--from: ${from}%; --at: ${at}%; --to: ${to}%` }, h("span", {}));
}

/** @param {string} title @param {Table[]} tables @param {Pair[]} pairs @returns {Export} */
function exportEffect(title, tables, pairs) {
  const rows = tables.flatMap((table) => {
    const { matches } = matchPairs(table, pairs);
    /** @type {[string, Summary][]} */
    const groups = matches.length ? [["all", summarize(matches)], ...byQuant(matches)] : [];
    return groups.map(([quant, { count, median, lowest, highest }]) => [
      ...[title, formatTable(table), quant, count],
      ...[median, lowest, highest].map((value) => Number(value.toFixed(3))),
    ]);
  });
  return {
    title: `${title}: ratio of speeds`,
    header: ["Comparison", "Test", "Quant", "Pairs", "Median", "Lowest", "Highest"],
    rows,
  };
}
