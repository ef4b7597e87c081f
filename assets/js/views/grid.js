/** @import {Context, Export, Table, View} from "../types.js" */
import { arrange } from "../core/arrange.js";
import { columnText } from "../core/axis.js";
import { formatCell, listCells } from "../core/exports.js";
import { formatRow, formatTable, KIND_NAMES } from "../core/format.js";
import { keep } from "../core/keep.js";
import { winners } from "../core/ranking.js";
import { byId } from "../ui/dom.js";
import { emptyState } from "../ui/widgets.js";
import { makeTableView } from "./grid-table.js";

/** Up to this many cells, every row is in the document, so the browser's find sees them all. */
const WHOLE_UP_TO = 800;

/** @type {Map<string, ReturnType<typeof makeTableView>>} */
const views = new Map();

/** @type {View} */
export const grid = {
  label: "Grid",
  isOffered: (scope) => scope.depths.length > 0,
  draw(context) {
    const tables = context.tables.map((table) => arrange(table, context.state));
    const isLong = tables.reduce((sum, table) => sum + table.lines.length * table.columns.length, 0) > WHOLE_UP_TO;
    const own = tables.map((table, place) => keep(views, `${place} ${table.axis}`, makeTableView));
    const refresh = () => {
      for (const view of own) view.refresh();
    };
    return {
      body: own.length ? own.map((view, place) => view.show(context, tables[place], isLong)) : [emptyState(context)],
      mounted() {
        byId("tables").onscroll = window.onresize = refresh;
        refresh();
      },
      exports: () => tables.map((table) => exportTable(context, table)),
      records: () => [
        listCells(
          context.site,
          "",
          tables.flatMap((t) => t.lines.flatMap((l) => l.cells.flatMap((c) => c ?? []))),
        ),
      ],
    };
  },
};

/** @param {Context} context @param {Table} table @returns {Export} */
function exportTable({ site }, table) {
  return {
    title: `${KIND_NAMES[table.kind]}, ${formatTable(table)}, tokens per second`,
    header: ["Model", "Winner", ...table.columns.map(({ key }) => columnText(table.axis, key))],
    rows: table.lines.map(({ row, labels, cells }) => [
      formatRow(site, row, labels),
      winners(cells)
        .map((cell) => table.columns[cells.indexOf(cell)].key)
        .join(", "),
      ...cells.map((cell) => formatCell(cell) + (cell && table.axis === "machine" ? ` (${cell.backend.name})` : "")),
    ]),
  };
}
