/** @import {Context, Export, Table, View} from "../types.js" */
import { arrange } from "../core/arrange.js";
import { formatCell, listCells } from "../core/exports.js";
import { formatRow, formatTable, KIND_NAMES } from "../core/format.js";
import { winners } from "../core/ranking.js";
import { wireCellKeys } from "../ui/cell-keys.js";
import { showPlace } from "../ui/details.js";
import { byId, h } from "../ui/dom.js";
import { windowRows } from "../ui/row-window.js";
import { emptyState } from "../ui/widgets.js";
import { clampWidth, heading } from "./grid-heading.js";
import { gridRow } from "./grid-row.js";

/** Up to this many cells, every row is in the document, so the browser's find sees them all. */
const WHOLE_UP_TO = 1500;
const PHONE_WIDTH = 720;

/** @type {View} */
export const grid = {
  label: "Grid",
  isOffered: (scope) => scope.depths.length > 0,
  draw(context) {
    const tables = context.tables.map((table) => arrange(table, context.state));
    const isLong = tables.reduce((sum, table) => sum + table.lines.length * table.columns.length, 0) > WHOLE_UP_TO;
    /** @type {(() => void)[]} */
    const windows = [];
    const blocks = tables.map((table) => {
      const body = h("tbody", {});
      const makeRow = (/** @type {number} */ index) => gridRow(context, table, index);
      if (isLong) windows.push(windowRows(byId("tables"), body, table.lines.length, makeRow));
      else body.append(...table.lines.map((_, index) => makeRow(index)));
      return tableBlock(context, table, body);
    });
    const refresh = () => {
      for (const update of windows) update();
    };
    return {
      body: blocks.length ? blocks : [emptyState(context)],
      mounted() {
        byId("tables").onscroll = window.onresize = refresh;
        refresh();
        for (const table of byId("tables").querySelectorAll("table")) wireCellKeys(table);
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

/** @param {Context} context @param {Table} table @param {HTMLTableSectionElement} body */
function tableBlock(context, table, body) {
  const count = table.columns.length;
  // Columns share the room that the model and the winner leave, within reason.
  const [least, room] = innerWidth < PHONE_WIDTH ? [100, innerWidth - 176] : [112, innerWidth - 590];
  const usual = Math.max(least, Math.min(240, Math.floor(room / count)));
  const headings = table.columns.map((column) =>
    heading(context, table, column, clampWidth(Number(context.state.options.get(`width.${column.key}`)) || usual)),
  );
  const head = h(
    "tr",
    {},
    h("th", { scope: "col", class: "model" }, "Model"),
    count > 1 && h("th", { scope: "col", class: "winner" }, "Winner"),
    headings,
  );
  const onclick = (/** @type {{target: Element}} */ { target }) => {
    const cell = target.closest("td[data-place]");
    const line = table.lines[Number(cell?.parentElement?.getAttribute("data-line"))];
    if (cell) showPlace(context.site, table, line, Number(cell.getAttribute("data-place")));
  };
  const id = `table-${table.name}`;
  const attributes = {
    class: count > 1 ? "grid" : "grid is-alone",
    "aria-labelledby": id,
    "aria-rowcount": table.lines.length + 1,
    onclick,
  };
  return h(
    "div",
    { class: "table-block" },
    h("h2", { id }, KIND_NAMES[table.kind], h("span", {}, ` ${formatTable(table)} · tokens per second`)),
    h("table", attributes, h("thead", {}, head), body),
  );
}

/** @param {Context} context @param {Table} table @returns {Export} */
function exportTable({ site }, table) {
  const isPlain = table.axis === "backend" || table.axis === "machine";
  return {
    title: `${KIND_NAMES[table.kind]}, ${formatTable(table)}, tokens per second`,
    header: ["Model", "Winner", ...table.columns.map(({ key }) => (isPlain ? key : `${table.axis} ${key}`))],
    rows: table.lines.map(({ row, labels, cells }) => [
      formatRow(site, row, labels),
      winners(cells)
        .map((cell) => table.columns[cells.indexOf(cell)].key)
        .join(", "),
      ...cells.map((cell) => formatCell(cell) + (cell && table.axis === "machine" ? ` (${cell.backend.name})` : "")),
    ]),
  };
}
