// The overview's table: grouped headings, the Overall row, and a row for each model.

/** @import {Column, Context, Line} from "../types.js" */
/** @import {Layer, Measure} from "../core/shades.js" */
import { columnText } from "../core/axis.js";
import { formatTable, SHORT_NAMES } from "../core/format.js";
import { formatCoverage, hasResult, rank } from "../core/ranking.js";
import { showPlace } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { tagPill } from "../ui/widgets.js";

const GAPS = { failed: "failed", incomplete: "cut off", none: "–" };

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
      overallRow(layers, columns),
      lines.map((line) => row(context, layers, columns, line, measure)),
    ),
  );
}

/** Neighbours with one base name share a heading, and each has only its tags below.
 * @param {Context} context @param {Layer[]} layers @param {Column[]} columns */
function head({ site }, layers, columns) {
  const { axis } = layers[0].table;
  const bases = columns.flatMap(({ base }, place) => {
    if (columns[place - 1]?.base === base) return [];
    const end = columns.findIndex((other, index) => index > place && other.base !== base);
    const name = columnText(axis, base).replaceAll("_", "_\u200b");
    return h("th", { scope: "col", colspan: (end < 0 ? columns.length : end) - place }, name);
  });
  const hasTags = columns.some(({ tags }) => tags.length);
  const tests = layers.map(({ table }) => h("div", {}, `${SHORT_NAMES[table.kind]}: ${formatTable(table)}`));
  const tags = columns.map(({ tags }) =>
    h("th", { scope: "col" }, tags.length ? tags.map((tag) => tagPill(site, tag)) : "plain"),
  );
  return h(
    "thead",
    {},
    h("tr", {}, h("th", { scope: "col", class: "corner", rowspan: hasTags ? 2 : 1 }, tests), bases),
    hasTags && h("tr", { class: "tag-row" }, tags),
  );
}

/** @param {Layer[]} layers @param {Column[]} columns */
function overallRow(layers, columns) {
  const rankings = layers.map(({ table }) => rank(table));
  const coverage = rankings.map((ranking, index) => {
    const text = ranking.common ? formatCoverage(ranking) : "no model in common";
    return h("div", {}, `${SHORT_NAMES[layers[index].table.kind]} ${text}`);
  });
  const cells = columns.map(({ key }) => {
    const standings = rankings.map((ranking) => ranking.standings.find(({ column }) => column.key === key));
    const failed = Math.max(...standings.map((standing) => standing?.failed ?? 0));
    const scores = standings.map((standing, index) => {
      const isLeader = standing && rankings[index].leaders.includes(standing);
      const score = standing?.score ?? null;
      const title = score === null ? "Too few results in common" : formatCoverage(rankings[index], standing);
      return h(
        "div",
        { class: score === null ? "muted" : isLeader && "leader", title },
        score === null ? "unranked" : `${score.toFixed(1)}%`,
      );
    });
    return h("td", { "data-column": key }, scores, failed > 0 && h("small", {}, `failed ${failed}`));
  });
  return h(
    "tr",
    { class: "overall" },
    h("th", { scope: "row" }, h("div", {}, h("strong", {}, "Overall"), h("div", {}, coverage))),
    cells,
  );
}

/** @param {Context} context @param {Layer[]} layers @param {Column[]} columns @param {Line} first
 * @param {Measure} measure */
function row({ site }, layers, columns, first, measure) {
  const cells = columns.map(({ key }) => {
    const halves = layers.flatMap((layer) => {
      const [line, place] = [layer.lines.get(first.key), layer.places.get(key)];
      return line && place !== undefined ? { layer, line, place, cell: line.cells[place] } : [];
    });
    const content = halves.map(({ layer, line, cell }, index) => {
      const gap = cell && cell.state !== "ok" ? cell.state : "none";
      const { text, shade } = hasResult(cell) ? measure(cell, line, layer) : { text: GAPS[gap], shade: gap };
      return h("span", { class: shade, "data-half": index }, text, " ");
    });
    // The keyboard cannot point at a half, so Shift stands for the lower one.
    const onclick = (/** @type {MouseEvent & {target: HTMLElement}} */ { target, shiftKey }) => {
      const { layer, line, place } = halves[Number(target.dataset.half ?? (shiftKey ? halves.length - 1 : 0))];
      showPlace(site, layer.table, line, place);
    };
    return h(
      "td",
      { "data-column": key },
      halves.length ? h("button", { type: "button", tabindex: -1, onclick }, content) : "–",
    );
  });
  const badges = first.row.badges.map((badge) => tagPill(site, badge, site.badges[badge]));
  const labels = first.labels.length > 0 && h("strong", {}, first.labels.join(" · "));
  return h(
    "tr",
    { "data-model": first.row.model },
    h("th", { scope: "row" }, first.row.model, " ", labels, badges),
    cells,
  );
}
