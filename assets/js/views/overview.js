// The whole matrix on one screen: prompt over generation speed, coloured by share of the row's best.

/** @import {Choices, Column, Context, Drawing, Kind} from "../types.js" */
/** @import {Layer, Measure} from "../core/shades.js" */
import { rankedColumns } from "../core/arrange.js";
import { chosenAxis, columnText, sweepsByEffect } from "../core/axis.js";
import { formatPlace } from "../core/exports.js";
import { formatRow, formatTable, SHORT_NAMES } from "../core/format.js";
import { mainTables, tablesOf } from "../core/pivot.js";
import { doubtOf, GAP_NAMES, withDoubt } from "../core/places.js";
import { rankTables } from "../core/ranking.js";
import { makeMeasure, shadeSteps } from "../core/shades.js";
import { isSize } from "../core/sheet.js";
import { wireCellKeys } from "../ui/cell-keys.js";
import { h } from "../ui/dom.js";
import { tableVerdict } from "../ui/verdict.js";
import { asChoice, chosenOption, emptyState, firstItems, optionMenu, optionSegments } from "../ui/widgets.js";
import { countTables } from "./grid.js";
import { overviewTable, standingOf } from "./overview-table.js";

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
  const tables = mainTables(all, state);
  const testOf = (/** @type {Kind} */ kind) => tables.find((table) => table.kind === kind)?.name;
  const layers = tables.map((table) => ({
    table,
    ranking: rankTables(all, table.kind, table.name).ranking,
    lines: new Map(table.lines.map((line) => [line.key, line])),
    places: new Map(table.columns.map((column, place) => [column.key, place])),
  }));
  if (!layers.length) return { body: [emptyState(context)], exports: () => [] };

  const order = optionMenu(
    context,
    "rank",
    "Order by",
    tables.map(({ kind }) => [kind, SHORT_NAMES[kind]]),
  );
  const leading = layers.filter(({ table }) => table.kind === order.chosen);
  const columns = rankedColumns(
    tables,
    [...leading, ...layers].map(({ ranking }) => ranking),
  );
  const lines = [...new Map(layers.flatMap((layer) => [...layer.lines])).values()];
  const mode = chosenOption(context, "values", VALUES);
  const against = optionMenu(
    context,
    "against",
    "Against",
    mode === "against" ? columns.map(({ key }) => asChoice(key)) : [],
  );
  const measure = makeMeasure(mode, against.chosen);
  const testMenus = tables.map(({ kind, name }) => {
    const choices = all.filter((table) => table.kind === kind).map((table) => asChoice(table.name));
    return {
      ...optionMenu(context, kind, SHORT_NAMES[kind], choices, ""),
      chosen: name,
      usual: state.options.has(kind) ? "" : name,
    };
  });

  const [shown, more] = firstItems(context, lines, lines.length > 50 ? 20 : 50);
  const table = overviewTable(context, layers, columns, shown, measure);
  return {
    verdict: tableVerdict(context, all, testOf),
    stats: countTables(context, tables),
    controls: [optionSegments(context, "values", "Values", VALUES)],
    menus: [{ ...against, usual: "" }, order, ...testMenus],
    body: [h("div", { class: "scroll" }, table), scaleKey(mode), ...more],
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
  const { table, places, ranking } = layer;
  const rows = table.lines.map((line) => [
    formatRow(site, line.row, line.labels),
    line.test.name,
    ...columns.map(({ key }) => {
      const place = places.get(key);
      const cell = line.cells[place ?? -1];
      if (cell?.state !== "ok") return place === undefined ? GAP_NAMES.none : formatPlace(line, table.columns, place);
      const value = measure ? measure(cell, line, layer).value : cell.tps;
      if (value === null) return null;
      const figure = value.toFixed(measure ? 1 : 2);
      return doubtOf(cell) ? withDoubt(figure, doubtOf(cell)) : Number(figure);
    }),
  ]);
  const standings = columns.map((column) => standingOf(ranking, column));
  const overall = [
    [
      `Score, on ${ranking.scored.length} of ${ranking.all.length} models`,
      null,
      ...standings.map((standing) => Number(standing?.score?.toFixed(1)) || null),
    ],
    [`Models won, of ${ranking.contested.length}`, null, ...standings.map((standing) => standing?.wins ?? 0)],
  ];
  return {
    title: `${SHORT_NAMES[table.kind]}, ${formatTable(table)}, ${measure ? "percent" : "tokens per second"}`,
    header: ["Model", "Test", ...columns.map(({ key }) => columnText(table.axis, key))],
    rows: [...(ranking.contested.length ? overall : []), ...rows],
  };
}
