// The whole matrix on one screen: prompt over generation speed, coloured by share of the row's best.

/** @import {Cell, Choices, Column, Context, Drawing, Table} from "../types.js" */
/** @import {Layer, Measure} from "../core/shades.js" */
import { rankedColumns, startingOrder } from "../core/arrange.js";
import { chosenAxis, columnText, sweepsByEffect } from "../core/columns.js";
import { formatPlace, listPlaces, placesOf } from "../core/exports.js";
import { formatRow, formatTable, SHORT_NAMES } from "../core/format.js";
import { mainTables, makeTables, tablesOf } from "../core/pivot.js";
import { doubtOf, GAP_NAMES, withDoubt } from "../core/places.js";
import { makeMeasure, shadeSteps } from "../core/shades.js";
import { isSize } from "../core/sheet.js";
import { rankTables } from "../core/standings.js";
import { hasResult } from "../core/winners.js";
import { wireCellKeys } from "../ui/cell-keys.js";
import { h } from "../ui/dom.js";
import { gridVerdict } from "../ui/verdict.js";
import {
  asChoice,
  chosenOption,
  emptyState,
  firstItems,
  menuField,
  optionMenu,
  optionSegments,
} from "../ui/widgets.js";
import { countTables } from "./grid.js";
import { countModels, overviewTable, standingOf } from "./overview-table.js";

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
  const layers = tables.map((table) => ({
    table,
    ranking: rankTables(all, table.kind, table.name),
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
  const choices = mode === "against" ? columns.map(({ key }) => asChoice(key)) : [];
  const against = optionMenu(
    context,
    "against",
    "Against",
    choices,
    mode === "against" ? usualBaseline(context, tables, columns) : "",
  );
  const measure = makeMeasure(mode, against.chosen);
  const unit =
    { best: "percent of the row's best", against: `percent against ${against.chosen}` }[mode] ?? "tokens per second";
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
    verdict: gridVerdict(context),
    stats: countTables(context, tables),
    controls: [optionSegments(context, "values", "Values", VALUES), menuField(context, against)],
    menus: [order, ...testMenus],
    body: [h("div", { class: "scroll" }, table), scaleKey(mode), ...more],
    mounted: () => wireCellKeys(table),
    exports: () => layers.map((layer) => exportLayer(context, layer, columns, mode === "speed" ? null : measure, unit)),
    records: async () => [listFigures(context, layers, mode === "speed" ? null : measure, unit)],
  };
}

/** Returns the best column over all models, so that a search does not move it. @param {Context} context
 * @param {Table[]} tables @param {Column[]} columns Those that are shown. */
function usualBaseline({ scope, state, depth }, [{ axis }], columns) {
  const all = makeTables(
    scope,
    state,
    scope.sheets.flatMap((sheet) => sheet.cellsAt(depth)),
    axis,
  );
  const keys = columns.map(({ key }) => key);
  return [...startingOrder(all, state), ...all[0].columns.map(({ key }) => key)].find((key) => keys.includes(key));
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

/** @param {Context} context @param {Layer} layer @param {Column[]} columns @param {Measure | null} measure
 * @param {string} unit */
function exportLayer({ site }, layer, columns, measure, unit) {
  const { table, places, ranking } = layer;
  const rows = table.lines.map((line) => [
    formatRow(site, line.row, line.labels),
    line.test.name,
    ...columns.map(({ key }) => {
      const place = places.get(key);
      const cell = line.cells[place ?? -1];
      if (cell?.state !== "ok")
        return place === undefined ? GAP_NAMES.none : formatPlace(site, line, table.columns, place);
      const value = measure ? measure(cell, line, layer).value : cell.tps;
      if (value === null) return null;
      const figure = value.toFixed(measure ? 1 : 2);
      return doubtOf(cell) ? withDoubt(figure, doubtOf(cell)) : Number(figure);
    }),
  ]);
  const standings = columns.map((column) => standingOf(ranking, column));
  const overall = [
    [
      `Score, on ${ranking.scored.length} of ${countModels(table)} models`,
      null,
      ...standings.map((standing) => Number(standing?.score?.toFixed(1)) || null),
    ],
    [`Models won, of ${ranking.contests.length}`, null, ...standings.map((standing) => standing?.wins ?? 0)],
  ];
  return {
    title: `${SHORT_NAMES[table.kind]}, ${formatTable(table)}, ${unit}`,
    header: ["Model", "Test", ...columns.map(({ key }) => columnText(table.axis, key))],
    rows: [...(ranking.contests.length ? overall : []), ...rows],
  };
}

/** Returns a line for each place with its speed, and with what the screen shows where that is a share.
 * @param {Context} context @param {Layer[]} layers @param {Measure | null} measure @param {string} unit */
function listFigures({ site, scope }, layers, measure, unit) {
  /** @type {Map<Cell, number | null>} */
  const shown = new Map();
  for (const layer of layers)
    for (const line of layer.table.lines)
      for (const cell of line.cells) if (measure && hasResult(cell)) shown.set(cell, measure(cell, line, layer).value);
  const share = {
    name: unit,
    of: (/** @type {Cell} */ cell) => (shown.get(cell) ?? null) && Number(shown.get(cell)?.toFixed(1)),
  };
  return listPlaces(
    site,
    "",
    layers.flatMap(({ table }) => placesOf(scope, table)),
    measure ? [share] : [],
  );
}
