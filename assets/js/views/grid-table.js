// One table of the grid. Its elements last from one drawing to the next.

/** @import {Context, Table} from "../types.js" */
/** @import {RowView} from "./grid-row.js" */
import { formatTable, KIND_NAMES, SHORT_NAMES } from "../core/format.js";
import { keep } from "../core/keep.js";
import { hasWinners } from "../core/winners.js";
import { keepTabStop, wireCellKeys } from "../ui/cell-keys.js";
import { byId, h } from "../ui/dom.js";
import { setAttributes, setChildren } from "../ui/patch.js";
import { rowWindow } from "../ui/row-window.js";
import { chosenWidth, heading } from "./grid-heading.js";
import { makeRowView } from "./grid-row.js";

const MOST_KEPT_ROWS = 400;

export function makeTableView() {
  const [title, head, body] = [h("h2", {}), h("tr", {}), h("tbody", {})];
  const element = h("table", { class: "grid" }, h("thead", {}, head), body);
  const block = h("div", {}, title, element);
  const windowed = rowWindow(byId("tables"), body);
  /** @type {Map<string, RowView>} */
  const rows = new Map();
  /** @type {(() => void) | null} */
  let showWindow = null;
  /** @type {string[]} */
  let order = [];

  function refresh() {
    showWindow?.();
    keepTabStop(element);
  }
  wireCellKeys(element, refresh);

  /** @param {Context} context @param {Table} table @param {boolean} isLong */
  function show(context, table, isLong) {
    const { columns, lines } = table;
    const widths = columns.map((column) => chosenWidth(context.state, column));
    // grid.css works out the table's width and its rows' height from these.
    const sizes = [
      `--sized: ${widths.reduce((sum, width) => sum + width, 0)}px`,
      `--unsized: ${widths.filter((width) => !width).length}`,
      `--letters: ${columns.reduce((most, { variant }) => Math.max(most, variant.length), 0)}`,
      `--lines: ${lines.length}`,
      `--labels: ${lines.reduce((most, { labels }) => Math.max(most, labels.length), 0)}`,
    ];
    const isTight =
      table.axis === "machine" || widths.some(Boolean) || context.scope.sheets.some(({ data }) => data.repeats.length);
    // Moving a cell costs more than rewriting it, so cells keep their column only while the order holds.
    const places = columns.map(({ key }) => order.indexOf(key));
    if (!places.every((place, at) => place > (places[at - 1] ?? -1))) order = columns.map(({ key }) => key);
    const slots = columns.map(({ key }) => order.indexOf(key));
    setAttributes(block, {
      class: `table-block${hasWinners(table) ? "" : " is-alone"}${isTight ? " is-tight" : ""}`,
      style: sizes.join("; "),
    });
    title.id = `table-${table.name}`;
    title.replaceChildren(KIND_NAMES[table.kind], h("span", {}, ` ${formatTable(table)} · tokens per second`));
    setAttributes(element, { "aria-labelledby": title.id, "aria-rowcount": lines.length + 1 });
    head.replaceChildren(
      h(
        "th",
        { scope: "col", class: "model" },
        "Model",
        h("small", {}, ` ${SHORT_NAMES[table.kind]}, ${formatTable(table)}, t/s`),
      ),
      ...(hasWinners(table) ? [h("th", { scope: "col", class: "winner" }, "Winner")] : []),
      ...columns.map((column, place) => heading(context, table, column, widths[place])),
    );

    const showRow = (/** @type {number} */ index) => {
      if (isLong && rows.size > MOST_KEPT_ROWS) rows.clear();
      return keep(rows, lines[index].key, makeRowView)(context, table, index, slots);
    };
    showWindow = isLong ? windowed(lines.length, showRow) : null;
    if (!isLong)
      setChildren(
        body,
        lines.map((_, index) => showRow(index)),
      );
    return block;
  }

  return { show, refresh };
}
