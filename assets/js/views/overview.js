// The whole matrix on one screen: prompt over generation speed, coloured by share of the row's best.

/** @import {Cell, Column, Context, Line, Table, View} from "../types.js" */
/** @import {Choices} from "../ui/widgets.js" */
import { formatCell } from "../core/exports.js";
import { formatRow, formatShort, formatSigned, formatTable } from "../core/format.js";
import { isSize, mainTable, makeTables } from "../core/pivot.js";
import { bestSpeed, formatCoverage, hasResult, rank } from "../core/ranking.js";
import { wireCellKeys } from "../ui/cell-keys.js";
import { showPlace } from "../ui/details.js";
import { h } from "../ui/dom.js";
import {
  asChoice,
  chosenOption,
  emptyState,
  firstItems,
  optionSegments,
  optionSelect,
  tagPill,
} from "../ui/widgets.js";

/** @type {Choices} */
const VALUES = [
  ["speed", "t/s"],
  ["best", "% of best"],
  ["against", "% against…"],
];
const SHORT_NAMES = { pp: "Prompts", tg: "Generation", mixed: "Mixed" };
/** The share of the best at which each shade begins, and likewise the move against a baseline, in percent. */
const SHARES = [50, 70, 85, 93, 98];
const MOVES = [3, 10, 25];

/** @typedef {{table: Table, lines: Map<string, Line>, places: Map<string, number>}} Layer */
/** @typedef {(cell: Cell, line: Line, layer: Layer) => {value: number | null, text: string, shade: string}} Measure */

/** @type {View} */
export const overview = {
  label: "Overview",
  isOffered: (scope) =>
    scope.depths.length > 0 && (scope.backends.length > 1 || scope.sheets.length > 1 || scope.sweeps.size > 0),
  draw(context) {
    const { scope, state, depth } = context;
    const all = context.tables.some(({ axis }) => isSize(axis))
      ? makeTables(scope, state, depth, "backend")
      : context.tables;
    const mains = /** @type {const} */ (["pp", "tg"]).flatMap((kind) => mainTable(all, kind, state) ?? []);
    const layers = (mains.length ? mains : all.slice(0, 1)).map((table) => ({
      table,
      lines: new Map(table.lines.map((line) => [line.key, line])),
      places: new Map(table.columns.map((column, place) => [column.key, place])),
    }));
    if (!layers.length) return { body: [emptyState(context)], exports: () => [] };

    /** @type {Choices} */
    const kinds = layers.map(({ table }) => [table.kind, SHORT_NAMES[table.kind]]);
    const leading = layers.filter(({ table }) => table.kind === chosenOption(context, "rank", kinds));
    const ranked = [...leading, ...layers].flatMap(({ table }) => rank(table).standings.map(({ column }) => column));
    const columns = [...new Map(ranked.map((column) => [column.key, column])).values()];
    const lines = [...new Map(layers.flatMap((layer) => [...layer.lines])).values()];
    const baselines = columns.map(({ key }) => asChoice(key));
    const mode = chosenOption(context, "values", VALUES);
    const measure = makeMeasure(mode, chosenOption(context, "against", baselines));

    const [shown, more] = firstItems(context, lines, 40);
    const table = h(
      "table",
      { class: "overview", "aria-label": "Overview", style: `--columns: ${columns.length}` },
      h("colgroup", {}, h("col", { class: "model" }), h("col", { span: columns.length })),
      head(context, layers, columns),
      h(
        "tbody",
        {},
        overallRow(layers, columns),
        shown.map((line) => row(context, layers, columns, line, measure)),
      ),
    );
    const testChoices = layers.flatMap(({ table: { kind, name } }) => {
      const choices = all.filter((other) => other.kind === kind).map((other) => asChoice(other.name));
      return choices.length > 1 ? optionSelect(context, kind, SHORT_NAMES[kind], choices, name) : [];
    });
    return {
      toolbar: [
        optionSegments(context, "values", "Values", VALUES),
        ...(mode === "against" ? [optionSelect(context, "against", "Against", baselines)] : []),
        ...(kinds.length > 1 ? [optionSelect(context, "rank", "Order by", kinds)] : []),
        ...testChoices,
        scaleKey(mode),
      ],
      body: [h("div", { class: "scroll" }, table), ...more],
      mounted: () => wireCellKeys(table),
      exports: () => layers.map((layer) => exportLayer(context, layer, columns, mode === "speed" ? null : measure)),
    };
  },
};

/** @param {string} mode @param {string} baseline @returns {Measure} */
function makeMeasure(mode, baseline) {
  const level = (/** @type {number[]} */ steps, /** @type {number} */ value) =>
    steps.filter((step) => value >= step).length;
  return (cell, line, layer) => {
    if (mode !== "against") {
      const value = (100 * cell.tps) / (bestSpeed(line.cells) || 1);
      return {
        value,
        text: mode === "best" ? `${value.toFixed(0)}%` : formatShort(cell.tps),
        shade: `up-${level(SHARES, value)}`,
      };
    }
    const base = line.cells[layer.places.get(baseline) ?? -1]?.tps;
    if (!base) return { value: null, text: "n/a", shade: "" };
    const value = 100 * (cell.tps / base - 1);
    return { value, text: formatSigned(value, 0), shade: moveShade(value, level(MOVES, Math.abs(value))) };
  };
}

/** @param {number} sign @param {number} level */
const moveShade = (sign, level) => (level ? `${sign > 0 ? "up" : "down"}-${2 * level - 1}` : "up-0");

/** Neighbours with one base name share a heading, and each has only its tags below.
 * @param {Context} context @param {Layer[]} layers @param {Column[]} columns */
function head({ site }, layers, columns) {
  const { axis } = layers[0].table;
  const prefix = axis === "backend" || axis === "machine" ? "" : `${axis} `;
  const bases = columns.flatMap(({ base }, place) => {
    if (columns[place - 1]?.base === base) return [];
    const end = columns.findIndex((other, index) => index > place && other.base !== base);
    const name = (prefix + base).replaceAll("_", "_\u200b");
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
    hasTags && h("tr", { class: "variants" }, tags),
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
      const gap = { failed: "failed", incomplete: "cut off", ok: "" }[cell?.state ?? "ok"] || "–";
      const { text, shade } = hasResult(cell)
        ? measure(cell, line, layer)
        : { text: gap, shade: line.cells[halves[index].place]?.state ?? "none" };
      return h("span", { class: shade, "data-half": index }, text, " ");
    });
    const onclick = (/** @type {{target: HTMLElement}} */ { target }) => {
      const { layer, line, place } = halves[Number(target.dataset.half ?? 0)];
      showPlace(site, layer.table, line, place);
    };
    return h("td", {}, halves.length ? h("button", { type: "button", tabindex: -1, onclick }, content) : "–");
  });
  const badges = first.row.badges.map((badge) => tagPill(site, badge, site.badges[badge]));
  const labels = first.labels.length > 0 && h("strong", {}, first.labels.join(" · "));
  return h("tr", {}, h("th", { scope: "row" }, first.row.model, " ", labels, badges), cells);
}

/** @param {string} mode */
function scaleKey(mode) {
  const steps =
    mode === "against"
      ? [
          ...MOVES.map((move, index) => [moveShade(-1, index + 1), `−${move}%`]).reverse(),
          ...MOVES.map((move, index) => [moveShade(1, index + 1), `+${move}%`]),
        ]
      : [`< ${SHARES[0]}%`, ...SHARES.map((share) => `${share}%`)].map((text, index) => [`up-${index}`, text]);
  const label = mode === "against" ? "Beyond" : "Share of the row's best, from";
  return h(
    "div",
    { class: "scale" },
    label,
    h(
      "div",
      {},
      steps.map(([shade, text]) => h("span", { class: shade }, text)),
    ),
  );
}

/** @param {Context} context @param {Layer} layer @param {Column[]} columns @param {Measure | null} measure */
function exportLayer({ site }, layer, columns, measure) {
  const { table, places } = layer;
  const ranking = rank(table);
  const scores = columns.map(({ key }) => ranking.standings.find(({ column }) => column.key === key)?.score ?? null);
  const rows = table.lines.map((line) => [
    formatRow(site, line.row, line.labels),
    table.name,
    ...columns.map(({ key }) => {
      const cell = line.cells[places.get(key) ?? -1];
      if (cell?.state !== "ok") return formatCell(cell);
      const value = measure ? measure(cell, line, layer).value : cell.tps;
      return value === null ? null : Number(value.toFixed(measure ? 1 : 2));
    }),
  ]);
  const overall = [
    `Overall % ${formatCoverage(ranking)}`,
    table.name,
    ...scores.map((score) => score && Number(score.toFixed(1))),
  ];
  return {
    title: `${SHORT_NAMES[table.kind]}, ${formatTable(table)}, ${measure ? "percent" : "tokens per second"}`,
    header: ["Model", "Test", ...columns.map(({ key }) => key)],
    rows: [overall, ...rows],
  };
}
