// One row of the grid: the model, its winners, and its cells.

/** @import {Cell, Context, Line, SiteData, Table} from "../types.js" */
import { nextSort } from "../core/arrange.js";
import { hasSpread } from "../core/format.js";
import { winners } from "../core/ranking.js";
import { h } from "../ui/dom.js";
import { modelName } from "../ui/widgets.js";

/** @param {Context} context @param {Table} table @param {number} index */
export function gridRow({ site, state, update }, table, index) {
  const line = table.lines[index];
  const best = /** @type {(Cell | undefined)[]} */ (winners(line.cells));
  const row = h("tr", { "data-line": index, "aria-rowindex": index + 2 });
  const head = h("th", { scope: "row" }, modelName(site, line.row, line.labels));
  row.append(head);
  if (table.columns.length > 1) {
    const direction = state.options.get("across") === line.key && (state.options.get("across-dir") ?? "desc");
    const attributes = {
      type: "button",
      class: "across",
      tabindex: -1,
      title: "Sort the columns by this row",
      "aria-label": `Sort the columns by ${[line.row.model, ...line.labels].join(", ")}`,
      "aria-pressed": String(Boolean(direction)),
      "data-key": `across:${table.name}:${line.key}`,
      onclick: () => update({ options: nextSort(state, "across", line.key) }),
    };
    head.append(h("button", attributes, direction ? (direction === "asc" ? "←" : "→") : "⇄"));
    row.append(winnerCell(best.map((cell) => table.columns[line.cells.indexOf(cell)].key)));
  }
  line.cells.forEach((cell, place) => {
    const attributes = {
      "data-model": line.row.model,
      "data-backend":
        cell?.backend.name ?? (table.axis === "backend" ? table.columns[place].key : anyCell(line)?.backend.name),
      "data-test": cell?.test.name ?? (table.name === table.kind ? anyCell(line)?.test.name : table.name),
      "data-state": cell ? (best.includes(cell) ? "best" : cell.state) : "none",
      "data-place": place,
    };
    const button = h("button", { type: "button", tabindex: -1 }, cellContent(site, cell, table.axis === "machine"));
    row.append(h("td", attributes, button));
  });
  return row;
}

/** @param {Line} line */
const anyCell = (line) => line.cells.find(Boolean);

/** A long tie shows its fastest member and a count, so it never makes the row taller. @param {string[]} names */
function winnerCell(names) {
  const others = names.length > 2 ? `tied with ${names.length - 1} more` : names[1] && `tied with ${names[1]}`;
  const content = names.length ? [h("span", {}, names[0]), others && h("small", {}, ` ${others}`)] : "–";
  return h("td", { class: "winner", title: names.join(", ") }, content);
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
