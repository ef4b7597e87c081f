/** @import {Choices, Context, Drawing, Export, Menu, Table} from "../types.js" */
import { arrange, startingOrder } from "../core/arrange.js";
import { columnText, isSetting } from "../core/columns.js";
import { formatPlace, listPlaces, placesOf } from "../core/exports.js";
import { formatRow, formatTable, KIND_NAMES } from "../core/format.js";
import { keep } from "../core/keep.js";
import { tablesOf } from "../core/pivot.js";
import { rowWinners } from "../core/winners.js";
import { byId } from "../ui/dom.js";
import { countShown } from "../ui/frame.js";
import { loadMeasurements } from "../ui/loader.js";
import { gridVerdict } from "../ui/verdict.js";
import { emptyState, optionMenu } from "../ui/widgets.js";
import { makeTableView } from "./grid-table.js";

/** Up to this many cells, every row is in the document, so the browser's find sees them all. */
const WHOLE_UP_TO = 800;

/** @type {Map<string, ReturnType<typeof makeTableView>>} */
const views = new Map();

/** @param {Context} context @returns {Drawing} */
export function drawGrid(context) {
  const { site, scope, state, depth } = context;
  const plain = tablesOf(scope, state, depth);
  const order = startingOrder(plain, state);
  const tables = plain.map((table) => arrange(table, state, order));
  const isLong = tables.reduce((sum, table) => sum + table.lines.length * table.columns.length, 0) > WHOLE_UP_TO;
  const shown = tables.map((table, place) => keep(views, `${place} ${table.axis}`, makeTableView));
  const refresh = () => {
    for (const view of shown) view.refresh();
  };
  return {
    body: shown.length ? shown.map((view, place) => view.show(context, tables[place], isLong)) : [emptyState(context)],
    verdict: gridVerdict(context),
    stats: countTables(context, tables),
    menus: tables.some(({ axis, columns }) => !isSetting(axis) && columns.length > 1) ? [orderMenu(context)] : [],
    mounted() {
      refresh();
      byId("tables").onscroll = window.onresize = refresh;
    },
    exports: () => tables.map((table) => exportTable(context, table)),
    async records() {
      const places = tables.flatMap((table) => placesOf(scope, table));
      return [listPlaces(site, "", places, await loadMeasurements(site, scope))];
    },
  };
}

/** Counts what the tables hold. @param {Context} context @param {Table[]} tables */
export function countTables(context, tables) {
  const lines = tables.flatMap((table) => table.lines);
  const columns = tables.flatMap((table) =>
    table.axis === "backend"
      ? table.columns
      : table.lines.flatMap(({ cells }) => cells.flatMap((cell) => cell?.column ?? [])),
  );
  return countShown(
    context,
    lines.map(({ row }) => row),
    columns,
  );
}

/** @param {Context} context @returns {Menu} */
function orderMenu(context) {
  /** @type {Choices} */
  const choices = [
    ["", "Best first"],
    ["name", "A–Z"],
  ];
  const change = (/** @type {string} */ order) => ({
    order: [],
    options: { "column-order": order, "sort-row": "", "sort-row-dir": "" },
  });
  return { ...optionMenu(context, "column-order", "Column order", choices), change };
}

/** @param {Context} context @param {Table} table @returns {Export} */
function exportTable({ site }, table) {
  return {
    title: `${KIND_NAMES[table.kind]}, ${formatTable(table)}, tokens per second`,
    header: ["Model", "Winner", ...table.columns.map(({ key }) => columnText(table.axis, key))],
    rows: table.lines.map((line) => [
      formatRow(site, line.row, line.labels),
      rowWinners(table, line)
        .map((cell) => table.columns[line.cells.indexOf(cell)].key)
        .join(", "),
      ...line.cells.map(
        (cell, place) =>
          formatPlace(site, line, table.columns, place) +
          (cell && table.axis === "machine" ? ` (${cell.column.key})` : ""),
      ),
    ]),
  };
}
