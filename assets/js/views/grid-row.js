// One row of the grid: the model, its winners, and its cells.

/** @import {Cell, Context, Line, SiteData, Table} from "../types.js" */
/** @import {PlaceState} from "../core/places.js" */
import { nextSort } from "../core/arrange.js";
import { columnText } from "../core/columns.js";
import { columnWords, formatReading, formatRow, formatSpread, formatTable } from "../core/format.js";
import { keep } from "../core/keep.js";
import { doubtOf, stateOf } from "../core/places.js";
import { hasWinners, rowWinners } from "../core/winners.js";
import { doubtMark, gapTexts } from "../ui/cell-text.js";
import { showPlace } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { modelFacts } from "../ui/names.js";
import { setAttributes, setChildren, setContent } from "../ui/patch.js";
import { showWinners } from "../ui/winners.js";

/** @typedef {(context: Context, table: Table, index: number, slots: number[]) => HTMLTableRowElement} RowView */

/** A row that can be shown again and again, and changes only what differs from last time. @returns {RowView} */
export function makeRowView() {
  const [name, link] = [h("div", {}), h("a", { class: "model-name", tabindex: -1 })];
  const across = h("button", { type: "button", class: "across", tabindex: -1, title: "Sort the columns by this row" });
  const [row, head, winner] = [h("tr", {}), h("th", { scope: "row" }), h("td", { class: "winner" })];
  /** @type {Map<number, ReturnType<typeof makeCellView>>} */
  const kept = new Map();

  return (context, table, index, slots) => {
    const { site, state, update } = context;
    const line = table.lines[index];
    const best = rowWinners(table, line);
    const nameOf = (/** @type {Cell} */ cell) => winnerName(table, line, cell);
    const names = best.map(nameOf);
    const direction = state.options.get("sort-row") === line.key && (state.options.get("sort-row-dir") ?? "desc");
    const hasRivals = table.columns.length > 1;

    setAttributes(row, { "data-line": index, "aria-rowindex": index + 2 });
    const { model } = line.row;
    setAttributes(link, { title: model, href: line.row.page });
    setContent(link, model, () => [model]);
    setContent(name, line.row, () => [link, modelFacts(site, line.row, line.labels)]);
    setAttributes(across, {
      "aria-label": `Sort the columns by ${[line.row.model, ...line.labels].join(", ")}`,
      "aria-pressed": String(Boolean(direction)),
      "data-key": `across:${table.name}:${line.key}`,
    });
    setContent(across, direction, () => [direction ? (direction === "asc" ? "←" : "→") : "⇄"]);
    setChildren(head, hasRivals ? [name, across] : [name]);
    setAttributes(winner, { title: names.join(", ") });
    setContent(winner, `${winner.title} ${best[0]?.tps}`, () => winnerContent(names, best[0]));

    const cells = line.cells.map((cell, place) => {
      const { element, show, label } = keep(kept, slots[place], makeCellView);
      const column = cell?.column ?? (table.axis === "backend" ? table.columns[place] : anyCell(line)?.column);
      const placeState = stateOf(line, table.columns, place);
      show(site, cell ?? placeState, table.axis === "machine");
      label({
        model,
        backend: column?.backend,
        variant: column?.variant,
        test: (cell ?? line).test.name,
        state: cell && best.includes(cell) ? "best" : placeState,
      });
      return element;
    });
    setChildren(row, hasWinners(table) ? [head, winner, ...cells] : [head, ...cells]);

    row.onclick = ({ target }) => {
      const clicked = /** @type {Element} */ (target).closest("td, .across");
      const place = cells.indexOf(/** @type {HTMLTableCellElement} */ (clicked));
      if (place >= 0) showPlace(context, table, line, place);
      else if (clicked === across) update({ options: nextSort(state, "sort-row", line.key) });
      else if (clicked && best.length > 1)
        showWinners(formatRow(site, line.row, line.labels), formatTable(table), best, nameOf);
    };
    return row;
  };
}

/** @param {Table} table @param {Line} line @param {Cell} cell */
function winnerName({ axis, columns }, line, cell) {
  if (axis === "machine") return cell.sheet.machine.label;
  if (axis === "backend") return columnWords(cell.column) || cell.column.base;
  return columnText(axis, columns[line.cells.indexOf(cell)].key);
}

/** @param {Line} line */
const anyCell = (line) => line.cells.find(Boolean);

/** The winning cell may be off the screen, so its speed stands here too. A long tie shows a count, and opens the list.
 * @param {string[]} names @param {Cell} [fastest] */
function winnerContent(names, fastest) {
  if (!fastest) return [h("span", {}, "–")];
  const others = names.length > 1 && ` · tied with ${names.length > 2 ? `${names.length - 1} more` : names[1]}`;
  const lines = [h("span", {}, names[0]), h("small", {}, " ", h("strong", {}, formatReading(fastest.tps)), others)];
  return [
    others ? h("button", { type: "button", tabindex: -1, "aria-haspopup": "dialog" }, lines) : h("div", {}, lines),
  ];
}

function makeCellView() {
  const [figure, note] = [new Text(), new Text()];
  const button = h("button", { type: "button", tabindex: -1 }, figure, h("small", {}, note));
  const element = h("td", {}, button);
  /** @type {Cell | PlaceState | undefined} */
  let shown;

  /** @param {SiteData} site @param {Cell | PlaceState} cell @param {boolean} namesBackend */
  function show(site, cell, namesBackend) {
    if (cell === shown) return;
    shown = cell;
    [figure.data, note.data] = cellTexts(site, cell, namesBackend);
    if (button.firstChild !== figure) button.firstChild?.remove();
    const mark = typeof cell === "object" && doubtMark(doubtOf(cell));
    if (mark) button.prepend(mark);
  }

  /** @type {Record<string, string | undefined>} */
  let labels = {};
  /** Set the data attributes that differ from last time. @param {typeof labels} next */
  function label(next) {
    for (const name in next) if (next[name] !== labels[name]) element.dataset[name] = next[name] ?? "";
    labels = next;
  }
  return { element, show, label };
}

/** A cell's figure, and the note under it. @param {SiteData} site @param {Cell | PlaceState} cell
 * @param {boolean} namesBackend */
function cellTexts(site, cell, namesBackend) {
  if (typeof cell === "string" || cell.state !== "ok") return gapTexts(site, cell);
  const spread = cell.low === null ? formatSpread(cell.sd) : `${formatReading(cell.low)} to ${formatReading(cell.tps)}`;
  const notes = [spread, cell.runs > 1 && `×${cell.runs}`, namesBackend && cell.column.key];
  return [cell.tps.toFixed(2), ` ${notes.filter(Boolean).join(" · ")}`];
}
