/** @import {Context, Export, Table, View} from "../types.js" */
import { arrange } from "../core/arrange.js";
import { columnText } from "../core/axis.js";
import { formatCell, listCells } from "../core/exports.js";
import { formatRow, formatTable, KIND_NAMES } from "../core/format.js";
import { winners } from "../core/ranking.js";
import { keepTabStop, wireCellKeys } from "../ui/cell-keys.js";
import { showPlace } from "../ui/details.js";
import { byId, h } from "../ui/dom.js";
import { windowRows } from "../ui/row-window.js";
import { emptyState } from "../ui/widgets.js";
import { chosenWidth, heading } from "./grid-heading.js";
import { gridRow } from "./grid-row.js";

/** Up to this many cells, every row is in the document, so the browser's find sees them all. */
const WHOLE_UP_TO = 1500;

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
      for (const table of byId("tables").querySelectorAll("table")) keepTabStop(table);
    };
    return {
      body: blocks.length ? blocks : [emptyState(context)],
      mounted() {
        byId("tables").onscroll = window.onresize = refresh;
        refresh();
        for (const table of byId("tables").querySelectorAll("table")) wireCellKeys(table, refresh);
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
  const widths = table.columns.map((column) => chosenWidth(context.state, column));
  const headings = table.columns.map((column, place) => heading(context, table, column, widths[place]));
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
  // grid.css works out the table's width and its rows' height from these.
  const sizes = {
    "--sized": `${widths.reduce((sum, width) => sum + width, 0)}px`,
    "--unsized": widths.filter((width) => !width).length,
    "--labels": table.lines.reduce((most, { labels }) => Math.max(most, labels.length), 0),
  };
  const style = Object.entries(sizes)
    .map((pair) => pair.join(": "))
    .join("; ");
  const id = `table-${table.name}`;
  const attributes = {
    class: "grid",
    "aria-labelledby": id,
    "aria-rowcount": table.lines.length + 1,
    onclick,
  };
  return h(
    "div",
    { class: count > 1 ? "table-block" : "table-block is-alone", style },
    h("h2", { id }, KIND_NAMES[table.kind], h("span", {}, ` ${formatTable(table)} · tokens per second`)),
    h("table", attributes, h("thead", {}, head), body),
  );
}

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
