// What a flag or a variant does, and how any two backends compare.

/** @import {Context, Drawing, Export, Table} from "../types.js" */
/** @import {Pair, Summary} from "../core/flags.js" */
import { rankedColumns } from "../core/arrange.js";
import { shownColumns } from "../core/filter.js";
import { byQuant, matchPairs, summarize, tagPairs, variantPairs } from "../core/flags.js";
import { formatTable, plural } from "../core/format.js";
import { tablesOf } from "../core/pivot.js";
import { rankTables } from "../core/ranking.js";
import { familyOf } from "../core/sheet.js";
import { baselineMenu, chosenBaseline } from "../ui/baseline.js";
import { h } from "../ui/dom.js";
import { tableVerdict } from "../ui/verdict.js";
import { asChoice, emptyState, firstItems, menuField, optionMenu } from "../ui/widgets.js";
import { flagCard } from "./flag-card.js";

/** @typedef {{title: string, pairs: Pair[], lead: string, extras: (Node | false)[]}} Comparison */

/** @param {Table} table @param {Pair[]} pairs */
const hasMatches = (table, pairs) => matchPairs(table, pairs).matches.length > 0;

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
  const found = [...variants, ...tags].filter(({ pairs }) => tables.some((table) => hasMatches(table, pairs)));
  const picked = columns.length > 1 ? [pickTwo(context, tables)] : [];
  const [some, more] = firstItems(context, found, 8);
  const sections = (/** @type {Comparison[]} */ comparisons) => comparisons.map((one) => section(context, tables, one));
  return {
    verdict: tableVerdict(context, tables),
    menus: variants.length ? [baselineMenu(context)] : [],
    body: picked.length
      ? [...sections(some), ...more, ...sections(picked)]
      : [emptyState(context, "A comparison needs two backends.")],
    exports: () => [
      ...found.map(({ title, pairs }) => exportEffect(title, tables, pairs)),
      ...picked.map(({ pairs }) => exportEffect(pairs[0].join(" over "), tables, pairs)),
    ],
  };
}

/** @param {Context} context @param {Table[]} tables @param {Comparison} comparison */
function section(context, tables, { title, pairs, lead, extras }) {
  const cards = tables
    .filter((table) => hasMatches(table, pairs))
    .map((table) => flagCard(context, title, table, pairs));
  return h(
    "section",
    { class: "section", "data-flag": title },
    h("div", { class: "section-top" }, h("h2", {}, title), h("p", { class: "muted" }, lead), extras),
    cards.length
      ? h("div", { class: "cards" }, cards)
      : h("p", { class: "muted" }, "No test has a result for both with the same settings, at this context."),
  );
}

/** It starts from the best column that has a match, against the best of another family if one matches it.
 * @param {Context} context @param {Table[]} tables @returns {Comparison} */
function pickTwo(context, tables) {
  const names = rankedColumns(tables, [rankTables(tables, tables[0].kind).ranking]).map(({ key }) => key);
  const matching = (/** @type {string} */ first) =>
    names.filter((name) => name !== first && tables.some((table) => hasMatches(table, [[first, name]])));
  const choices = shownColumns(context.scope, context.state).map(({ key }) => asChoice(key));
  const first = optionMenu(
    context,
    "backend",
    "Speed of",
    choices,
    names.find((name) => matching(name).length) ?? names[0],
  );
  const others = matching(first.chosen);
  const other = others.find((name) => familyOf(name) !== familyOf(first.chosen)) ?? others[0];
  const second = optionMenu(
    context,
    "over",
    "over",
    choices,
    other ?? choices.find(([name]) => name !== first.chosen)?.[0],
  );
  const extras = [menuField(context, first), menuField(context, second)];
  return { title: "Any two", pairs: [[first.chosen, second.chosen]], lead: "", extras };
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
