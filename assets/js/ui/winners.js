// The dialog that lists a tie in full.

/** @import {Cell} from "../types.js" */
import { formatSigned, formatSpeed } from "../core/format.js";
import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { listTable } from "./widgets.js";

const RULE = "These trail the fastest by no more than their combined spread, or by a negligible amount.";

/** @param {string} title @param {string} test @param {Cell[]} cells Fastest first. @param {(cell: Cell) => string} nameOf */
export function showWinners(title, test, cells, nameOf) {
  const rows = cells.map((cell, index) => [
    nameOf(cell),
    formatSpeed(cell.tps, cell.sd),
    index ? formatSigned(100 * (cell.tps / (cells[0].tps || 1) - 1)) : "–",
  ]);
  showDetails(
    title,
    h("p", { class: "muted" }, `${test}. ${RULE}`),
    listTable("Level with the fastest", ["Run", "#t/s", "#Against the fastest"], rows),
  );
}
