// One row of the grid: the model, its winners, and its cells.

/** @import {Cell, Context, Line, SiteData, Table} from "../types.js" */
import { nextSort } from "../core/arrange.js";
import { columnText } from "../core/axis.js";
import { formatRow, formatTable, hasSpread } from "../core/format.js";
import { winners } from "../core/ranking.js";
import { h } from "../ui/dom.js";
import { modelName } from "../ui/widgets.js";
import { showWinners } from "../ui/winners.js";

/** @param {Context} context @param {Table} table @param {number} index */
export function gridRow({ site, state, update }, table, index) {
  const line = table.lines[index];
  const best = winners(line.cells);
  const row = h("tr", { "data-line": index, "aria-rowindex": index + 2 });
  const head = h("th", { scope: "row" }, h("div", {}, modelName(site, line.row, line.labels)));
  row.append(head);
  if (table.columns.length > 1) {
    const direction = state.options.get("sort-row") === line.key && (state.options.get("sort-row-dir") ?? "desc");
    const attributes = {
      type: "button",
      class: "across",
      tabindex: -1,
      title: "Sort the columns by this row",
      "aria-label": `Sort the columns by ${[line.row.model, ...line.labels].join(", ")}`,
      "aria-pressed": String(Boolean(direction)),
      "data-key": `across:${table.name}:${line.key}`,
      onclick: () => update({ options: nextSort(state, "sort-row", line.key) }),
    };
    head.append(h("button", attributes, direction ? (direction === "asc" ? "←" : "→") : "⇄"));
    row.append(winnerCell(site, table, line, best));
  }
  line.cells.forEach((cell, place) => {
    const attributes = {
      "data-model": line.row.model,
      "data-backend":
        cell?.backend.name ?? (table.axis === "backend" ? table.columns[place].key : anyCell(line)?.backend.name),
      "data-test": cell?.test.name ?? (table.name === table.kind ? anyCell(line)?.test.name : table.name),
      "data-state": cell ? (best.some((winner) => winner === cell) ? "best" : cell.state) : "none",
      "data-place": place,
    };
    const button = h("button", { type: "button", tabindex: -1 }, cellContent(site, cell, table.axis === "machine"));
    row.append(h("td", attributes, button));
  });
  return row;
}

/** @param {Line} line */
const anyCell = (line) => line.cells.find(Boolean);

/** A long tie shows its fastest member and a count, so it never makes the row taller. It opens the full list.
 * @param {SiteData} site @param {Table} table @param {Line} line @param {Cell[]} best */
function winnerCell(site, table, line, best) {
  const nameOf = (/** @type {Cell} */ cell) => columnText(table.axis, table.columns[line.cells.indexOf(cell)].key);
  const names = best.map(nameOf);
  if (names.length < 2) return h("td", { class: "winner", title: names[0] }, h("span", {}, names[0] ?? "–"));
  const others = h("small", {}, ` tied with ${names.length > 2 ? `${names.length - 1} more` : names[1]}`);
  const onclick = () => showWinners(formatRow(site, line.row, line.labels), formatTable(table), best, nameOf);
  const attributes = { type: "button", tabindex: -1, title: names.join(", "), "aria-haspopup": "dialog", onclick };
  return h("td", { class: "winner" }, h("button", attributes, h("span", {}, names[0]), others));
}

/** @param {SiteData} site @param {Cell | undefined} cell @param {boolean} namesBackend */
function cellContent(site, cell, namesBackend) {
  if (!cell) return [h("small", {}, "not run")];
  if (cell.state === "incomplete") return ["Cut off"];
  if (cell.state === "failed") return ["Failed", h("small", {}, ` ${site.kinds[cell.failure?.kind ?? ""]}`)];
  const { repeats, setup } = cell;
  const spread = hasSpread(cell.sd) ? `± ${cell.sd?.toFixed(2)}` : "± unknown";
  const notes = [spread, repeats && `×${repeats.count}`, namesBackend && cell.backend.name].filter(Boolean);
  const doubt = repeats?.disagree ? "Repeats disagree by more than 10%" : setup.warnings[0];
  return [
    doubt && h("span", { class: "doubt", role: "img", title: doubt, "aria-label": doubt }, "!"),
    cell.tps.toFixed(2),
    h("small", {}, ` ${notes.join(" · ")}`),
  ];
}
