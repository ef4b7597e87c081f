// The overview's table: grouped headings, the Overall row, and a row for each model.

/** @import {Column, Context, Line, Table} from "../types.js" */
/** @import {Ranking} from "../core/ranking.js" */
/** @import {Layer, Measure} from "../core/shades.js" */
import { columnText, isSetting } from "../core/columns.js";
import { formatPart, formatTable, SHORT_NAMES, withGpus } from "../core/format.js";
import { doubtOf, GAP_NAMES, stateOf } from "../core/places.js";
import { isBestAllRound, leadOf } from "../core/ranking.js";
import { hasResult } from "../core/winners.js";
import { showPlace } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { modelLink, tagPill } from "../ui/names.js";

const NONE = /** @type {const} */ ("none");

/** @param {Context} context @param {Layer[]} layers @param {Column[]} columns @param {Line[]} lines
 * @param {Measure} measure */
export function overviewTable(context, layers, columns, lines, measure) {
  return h(
    "table",
    { class: "overview", "aria-label": "Overview", style: `--columns: ${columns.length}` },
    h("colgroup", {}, h("col", { class: "model" }), h("col", { span: columns.length })),
    head(context, layers, columns),
    h(
      "tbody",
      {},
      layers.some(({ ranking }) => ranking.contests.length) && rankingRows(layers, columns),
      lines.map((line) => row(context, layers, columns, line, measure)),
    ),
  );
}

/** Adjacent columns with one base name share a heading, and each has only its tags below.
 * @param {Context} context @param {Layer[]} layers @param {Column[]} columns */
function head({ site }, layers, columns) {
  const { axis } = layers[0].table;
  const bases = columns.flatMap(({ base }, place) => {
    if (columns[place - 1]?.base === base) return [];
    const end = columns.findIndex((other, index) => index > place && other.base !== base);
    const name = columnText(axis, isSetting(axis) ? columns[place].key : base).replaceAll("_", "_\u200b");
    return h("th", { scope: "col", colspan: (end < 0 ? columns.length : end) - place }, name);
  });
  const hasTags = columns.some(({ tags, variant }) => tags.length || variant);
  const tests = layers.map(({ table }) => h("div", {}, `${SHORT_NAMES[table.kind]}: ${formatTable(table)}`));
  const tags = columns.map(({ tags, variant }) =>
    h(
      "th",
      { scope: "col" },
      tags.map((tag) => tagPill(site, tag)),
      variant || (!tags.length && "plain"),
    ),
  );
  return h(
    "thead",
    {},
    h("tr", {}, h("th", { scope: "col", class: "corner", rowspan: hasTags ? 2 : 1 }, tests), bases),
    hasTags && h("tr", { class: "tag-row" }, tags),
  );
}

/** @param {Ranking} ranking @param {Column} column */
export const standingOf = ({ standings }, { contestant }) => standings.find(({ name }) => name === contestant);

/** Counts a model once for each number of GPUs. @param {Table} table */
export const countModels = ({ lines }) =>
  new Set(
    lines.flatMap(({ cells }) => cells.filter(hasResult).map(({ row, setup }) => withGpus(row.model, setup.gpus))),
  ).size;

/** The inferred variants of a backend stand side by side, and share its score. @param {Layer[]} layers
 * @param {Column[]} columns */
function rankingRows(layers, columns) {
  const contestants = [...Map.groupBy(columns, ({ contestant }) => contestant).values()];
  const leaders = layers.map(
    ({ ranking }) =>
      ranking.contests.length > 0 && isBestAllRound(ranking, leadOf(ranking)) && ranking.standings[0].name,
  );
  const scores = contestants.map((alike) => {
    const figures = layers.map(({ ranking }, at) => {
      const standing = standingOf(ranking, alike[0]);
      if (typeof standing?.score !== "number") return h("div", { class: "muted" }, "unranked");
      return h("div", { class: standing.name === leaders[at] && "leader" }, `${standing.score.toFixed(1)}%`);
    });
    return h("td", { "data-column": alike[0].contestant, colspan: alike.length }, figures);
  });
  const wins = contestants.map((alike) => {
    const counts = layers.map(({ ranking }) => standingOf(ranking, alike[0])?.wins ?? 0);
    return h("td", { colspan: alike.length }, counts.join(" / "));
  });
  const coverage = layers.map(({ table, ranking: { scored } }) =>
    h(
      "div",
      {},
      `${SHORT_NAMES[table.kind]} ${scored.length ? `on ${formatPart(scored.length, countModels(table), "model")}` : "not ranked"}`,
    ),
  );
  const kinds = layers.map(({ table }) => SHORT_NAMES[table.kind].toLowerCase()).join(" / ");
  const heading = h("div", {}, h("strong", {}, "Score"), h("div", {}, coverage));
  return [
    h("tr", { class: "overall" }, h("th", { scope: "row" }, heading), scores),
    h("tr", { class: "wins" }, h("th", { scope: "row" }, `Models won, ${kinds}`), wins),
  ];
}

/** @param {Context} context @param {Layer[]} layers @param {Column[]} columns @param {Line} first
 * @param {Measure} measure */
function row(context, layers, columns, first, measure) {
  const { site } = context;
  const present = layers.filter((layer) => layer.lines.has(first.key));
  const cells = columns.map(({ key }) => {
    const halves = present.map((layer) => ({
      layer,
      line: layer.lines.get(first.key) ?? first,
      place: layer.places.get(key),
    }));
    const content = halves.map(({ layer, line, place }, index) => {
      const [cell, state] =
        place === undefined ? [undefined, NONE] : [line.cells[place], stateOf(line, layer.table.columns, place)];
      const gap = state === "ok" ? NONE : state;
      const { text, shade } = hasResult(cell) ? measure(cell, line, layer) : { text: GAP_NAMES[gap], shade: gap };
      const doubt = cell && doubtOf(cell);
      return h("span", { class: shade, "data-half": index, title: doubt }, doubt && "! ", text, " ");
    });
    // The keyboard cannot point at a half, so Shift stands for the lower one.
    const onclick = (/** @type {MouseEvent & {target: HTMLElement}} */ { target, shiftKey }) => {
      const { layer, line, place } = halves[Number(target.dataset.half ?? (shiftKey ? halves.length - 1 : 0))];
      if (place !== undefined) showPlace(context, layer.table, line, place);
    };
    return h("td", { "data-column": key }, h("button", { type: "button", tabindex: -1, onclick }, content));
  });
  const badges = first.row.badges.map((badge) => tagPill(site, badge, site.badges[badge]));
  // A row with one figure in each cell says which test that is.
  const texts = [...new Set([...first.labels, ...(present.length < layers.length ? [first.test.name] : [])])];
  const labels = texts.length > 0 && h("strong", {}, texts.join(" · "));
  const name = Object.assign(modelLink(first.row), {
    tabIndex: -1,
  });
  return h("tr", { "data-model": first.row.model }, h("th", { scope: "row" }, name, " ", labels, badges), cells);
}
