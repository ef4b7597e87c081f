/** @import {Context, Drawing, Export, Table} from "../types.js" */
import { arrange, startingOrder } from "../core/arrange.js";
import { columnText, isSetting } from "../core/axis.js";
import { formatPlace, listPlaces, placesOf } from "../core/exports.js";
import { formatRow, formatTable, KIND_NAMES } from "../core/format.js";
import { keep } from "../core/keep.js";
import { tablesOf } from "../core/pivot.js";
import { winners } from "../core/ranking.js";
import { byId, h } from "../ui/dom.js";
import { loadMeasurements } from "../ui/loader.js";
import { paintInView } from "../ui/paint.js";
import { verdict } from "../ui/verdict.js";
import { emptyState } from "../ui/widgets.js";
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
  const own = tables.map((table, place) => keep(views, `${place} ${table.axis}`, makeTableView));
  const refresh = () => {
    for (const view of own) view.refresh();
  };
  return {
    body: own.length ? own.map((view, place) => view.show(context, tables[place], isLong)) : [emptyState(context)],
    verdict: verdict(context, plain),
    actions: tables.some(({ axis, columns }) => !isSetting(axis) && columns.length > 1) ? [orderButton(context)] : [],
    mounted() {
      refresh();
      const paintAll = paintInView(byId("tables"));
      byId("tables").onscroll = window.onresize = () => {
        paintAll();
        refresh();
      };
    },
    exports: () => tables.map((table) => exportTable(context, table)),
    async records() {
      const places = tables.flatMap((table) => placesOf(scope, table));
      return [listPlaces(site, "", places, await loadMeasurements(site, scope))];
    },
  };
}

/** @param {Context} context */
function orderButton({ state, update }) {
  const isByName = state.options.get("column-order") === "name";
  const options = { "column-order": isByName ? "" : "name", "sort-row": "", "sort-row-dir": "" };
  const attributes = { id: "column-order", "data-key": "column-order", "aria-pressed": String(isByName) };
  const title = "Put the columns in alphabetical order, instead of best first";
  return h(
    "button",
    { type: "button", class: "button", title, onclick: () => update({ order: [], options }), ...attributes },
    "A–Z",
  );
}

/** @param {Context} context @param {Table} table @returns {Export} */
function exportTable({ site }, table) {
  return {
    title: `${KIND_NAMES[table.kind]}, ${formatTable(table)}, tokens per second`,
    header: ["Model", "Winner", ...table.columns.map(({ key }) => columnText(table.axis, key))],
    rows: table.lines.map((line) => [
      formatRow(site, line.row, line.labels),
      winners(line.cells)
        .map((cell) => table.columns[line.cells.indexOf(cell)].key)
        .join(", "),
      ...line.cells.map(
        (cell, place) =>
          formatPlace(line, table.columns, place) + (cell && table.axis === "machine" ? ` (${cell.column.key})` : ""),
      ),
    ]),
  };
}
