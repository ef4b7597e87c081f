// The whole matrix on one screen: prompt over generation speed, coloured by share of the row's best.

/** @import {Column, Context, Drawing} from "../types.js" */
/** @import {Layer, Measure} from "../core/shades.js" */
/** @import {Choices} from "../ui/widgets.js" */
import { chosenAxis, columnText, sweepsByEffect } from "../core/axis.js";
import { formatPlace } from "../core/exports.js";
import { formatRow, formatTable, SHORT_NAMES } from "../core/format.js";
import { mainTables, tablesOf } from "../core/pivot.js";
import { GAP_NAMES } from "../core/places.js";
import { formatCoverage, rank } from "../core/ranking.js";
import { makeMeasure, shadeSteps } from "../core/shades.js";
import { isSize } from "../core/sheet.js";
import { wireCellKeys } from "../ui/cell-keys.js";
import { h } from "../ui/dom.js";
import { verdict } from "../ui/verdict.js";
import { asChoice, chosenOption, emptyState, firstItems, optionSegments, optionSelect } from "../ui/widgets.js";
import { overviewTable } from "./overview-table.js";

/** @type {Choices} */
const VALUES = [
  ["speed", "t/s"],
  ["best", "% of best"],
  ["against", "% against…"],
];

/** @param {Context} context @returns {Drawing} */
export function drawOverview(context) {
  const { scope, state, depth } = context;
  // Prompt and generation share their columns here, so test sizes cannot be the columns.
  const axis = scope.columns.length > 1 ? "backend" : sweepsByEffect(scope).find((key) => !isSize(key));
  const all = tablesOf(scope, state, depth, isSize(chosenAxis(scope, state)) ? axis : undefined);
  const layers = mainTables(all, state).map((table) => ({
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

  const [shown, more] = firstItems(context, lines, lines.length > 50 ? 20 : 50);
  const table = overviewTable(context, layers, columns, shown, measure);
  const testChoices = layers.map(({ table: { kind, name } }) => {
    const choices = all.filter((other) => other.kind === kind).map((other) => asChoice(other.name));
    return optionSelect(context, kind, SHORT_NAMES[kind], choices, name);
  });
  return {
    verdict: verdict(context, all),
    toolbar: [
      optionSegments(context, "values", "Values", VALUES),
      ...(mode === "against" ? [optionSelect(context, "against", "Against", baselines)] : []),
      optionSelect(context, "rank", "Order by", kinds),
      ...testChoices,
      scaleKey(mode),
    ],
    body: [h("div", { class: "scroll" }, table), ...more],
    mounted: () => wireCellKeys(table),
    exports: () => layers.map((layer) => exportLayer(context, layer, columns, mode === "speed" ? null : measure)),
  };
}

/** @param {string} mode */
function scaleKey(mode) {
  const steps = shadeSteps(mode).map(([shade, text]) => h("span", { class: shade }, text));
  return h(
    "div",
    { class: "scale" },
    mode === "against" ? "Beyond" : "Share of the row's best, from",
    h("div", {}, steps),
  );
}

/** @param {Context} context @param {Layer} layer @param {Column[]} columns @param {Measure | null} measure */
function exportLayer({ site }, layer, columns, measure) {
  const { table, places } = layer;
  const ranking = rank(table);
  const standings = columns.map(({ key }) => ranking.standings.find(({ column }) => column.key === key));
  const rows = table.lines.map((line) => [
    formatRow(site, line.row, line.labels),
    line.test.name,
    ...columns.map(({ key }) => {
      const place = places.get(key);
      const cell = line.cells[place ?? -1];
      if (cell?.state !== "ok") return place === undefined ? GAP_NAMES.none : formatPlace(line, table.columns, place);
      const value = measure ? measure(cell, line, layer).value : cell.tps;
      return value === null ? null : Number(value.toFixed(measure ? 1 : 2));
    }),
  ]);
  const overall = [
    `Overall % ${formatCoverage(ranking)}`,
    ranking.test,
    ...standings.map((standing) => (standing?.score ? Number(standing.score.toFixed(1)) : null)),
  ];
  const wins = [
    `Fastest on, of ${ranking.contests.length}`,
    ranking.test,
    ...standings.map((standing) => standing?.wins ?? 0),
  ];
  return {
    title: `${SHORT_NAMES[table.kind]}, ${formatTable(table)}, ${measure ? "percent" : "tokens per second"}`,
    header: ["Model", "Test", ...columns.map(({ key }) => columnText(table.axis, key))],
    rows: [overall, wins, ...rows],
  };
}
