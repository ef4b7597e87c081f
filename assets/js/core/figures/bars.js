/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { formatRow, formatTest } from "../format.js";
import { HOVER, hover, plain, spreadIn, valueAxis, valueIn } from "./look.js";

/** Backends as bars with their deviations. @param {Look} look @param {Cell[]} cells Of one row and test.
 * @returns {Figure} */
export function barFigure(look, cells) {
  const { site, style } = look;
  const length = (/** @type {Cell} */ cell) => valueIn(look, cell) ?? 0;
  const sorted = cells.toSorted((a, b) => length(a) - length(b));
  const ends = sorted.map((cell) => length(cell) + (spreadIn(look, cell) ?? 0));
  const bars = {
    type: "bar",
    orientation: "h",
    y: sorted.map(({ column }) => plain(column.key)),
    x: sorted.map(length),
    error_x: { array: sorted.map((cell) => spreadIn(look, cell)), thickness: 1.2, width: 3, color: "#8a93a3" },
    marker: { color: sorted.map(({ column }) => style(column).color) },
    text: sorted.map((cell) => hover(look, cell)),
    textposition: "none",
    hovertemplate: HOVER,
    showlegend: false,
  };
  const annotations = sorted.map((cell, index) => ({
    x: ends[index],
    y: index,
    text:
      cell.state === "ok"
        ? (valueIn(look, cell)?.toFixed(2) ?? "not measured")
        : site.kinds[cell.failure?.kind ?? "incomplete"],
    xanchor: "left",
    xshift: 3,
    showarrow: false,
  }));
  return {
    title: formatRow(site, cells[0].row),
    note: formatTest(cells[0].test),
    file: `backends ${cells[0].test.name} depth ${cells[0].test.depth}`,
    traces: [bars],
    layout: {
      height: 70 + 26 * sorted.length,
      annotations,
      xaxis: { ...valueAxis(look), range: [0, 1.3 * (Math.max(...ends) || 1)] },
      yaxis: { type: "category", ticklabelstandoff: 6 },
    },
  };
}
