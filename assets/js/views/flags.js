// What a flag or a variant does, and how any two backends compare.

/** @import {Context, Drawing, Export, Table} from "../types.js" */
/** @import {Pair, Summary} from "../core/flags.js" */
import { shownColumns } from "../core/filter.js";
import { byQuant, matchPairs, summarize, tagPairs, variantPairs } from "../core/flags.js";
import { formatTable, plural } from "../core/format.js";
import { tablesOf } from "../core/pivot.js";
import { rank } from "../core/ranking.js";
import { familyOf } from "../core/sheet.js";
import { baselineSelect, chosenBaseline } from "../ui/baseline.js";
import { h } from "../ui/dom.js";
import { verdict } from "../ui/verdict.js";
import { asChoice, chosenOption, emptyState, firstItems, optionSelect } from "../ui/widgets.js";
import { flagCard } from "./flag-card.js";

/** @param {Context} context @returns {Drawing} */
export function drawFlags(context) {
  const { site, scope, state, depth } = context;
  const tables = tablesOf(scope, state, depth, "backend");
  if (!tables.length) return { body: [emptyState(context)], exports: () => [] };
  const columns = shownColumns(scope, state);
  const variants = variantPairs(columns, chosenBaseline(context)).map(({ over, under, pairs }) => ({
    title: over || "No variant",
    pairs,
    lead: `Speed of ${over || "the plain runs"} over that of ${under || "the plain runs"}, with the same swept settings.`,
    extras: [],
  }));
  const tags = [...tagPairs(columns)].map(([tag, pairs]) => {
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
    columns.map(({ key }) => key),
  );
  const [some, more] = firstItems(context, [...variants, ...tags], 8);
  const all = [...variants, ...tags, ...(picked ? [picked] : [])];
  const sections = [...some, ...(picked ? [picked] : [])].map(({ title, pairs, lead, extras }) =>
    h(
      "section",
      { class: "section", "data-flag": title },
      h("div", { class: "section-top" }, h("h2", {}, title), h("p", { class: "muted" }, lead), extras),
      h(
        "div",
        { class: "cards" },
        tables.map((table) => flagCard(context, title, table, pairs)),
      ),
    ),
  );
  return {
    verdict: verdict(context, tables),
    controls: variants.length ? [baselineSelect(context)] : [],
    body: sections.length
      ? sections.toSpliced(some.length, 0, .../** @type {HTMLElement[]} */ (more))
      : [emptyState(context, "A comparison needs two backends.")],
    exports: () =>
      all.map(({ title, pairs }) =>
        exportEffect(title === picked?.title ? pairs[0].join(" over ") : title, tables, pairs),
      ),
  };
}

/** It starts from the leader against the best backend of another family. @param {Context} context
 * @param {Table} table @param {string[]} names */
function pickTwo(context, table, names) {
  if (names.length < 2) return null;
  const ranked = rank(table).standings.map(({ column }) => column);
  const choices = names.map(asChoice);
  const first = chosenOption(context, "backend", [asChoice(ranked[0].key), ...choices]);
  const rival =
    ranked.find(({ key }) => familyOf(key) !== familyOf(first))?.key ?? names.find((name) => name !== first);
  const second = chosenOption(context, "over", [asChoice(rival ?? first), ...choices]);
  return {
    title: "Any two backends",
    pairs: /** @type {Pair[]} */ ([[first, second]]),
    lead: "",
    extras: [
      optionSelect(context, "backend", "Speed of", choices, first),
      optionSelect(context, "over", "over", choices, second),
    ],
  };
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
