/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { formatRow, formatTest } from "../format.js";
import { HOVER, hover, plain, SPEED_AXIS } from "./look.js";

/** Backends as bars with their deviations. @param {Look} look @param {Cell[]} cells Of one row and test.
 * @returns {Figure} */
export function barFigure({ site, style }, cells) {
  const sorted = cells.toSorted((a, b) => (a.tps || 0) - (b.tps || 0));
  const ends = sorted.map((cell) => (cell.tps || 0) + (cell.sd ?? 0));
  const bars = {
    type: "bar",
    orientation: "h",
    y: sorted.map(({ backend }) => plain(backend.name)),
    x: sorted.map(({ tps }) => tps || 0),
    error_x: { array: sorted.map(({ sd }) => sd || null), thickness: 1.2, width: 3, color: "#8a93a3" },
    marker: { color: sorted.map(({ backend }) => style(backend).color) },
    text: sorted.map((cell) => hover(cell)),
    textposition: "none",
    hovertemplate: HOVER,
    showlegend: false,
  };
  const annotations = sorted.map((cell, index) => ({
    x: ends[index],
    y: index,
    text: cell.state === "ok" ? cell.tps.toFixed(2) : site.kinds[cell.failure?.kind ?? "incomplete"],
    xanchor: "left",
    xshift: 3,
    showarrow: false,
  }));
  return {
    title: formatRow(site, cells[0].row),
    note: formatTest(cells[0].test),
    traces: [bars],
    layout: {
      height: 70 + 26 * sorted.length,
      annotations,
      xaxis: { ...SPEED_AXIS, range: [0, 1.3 * (Math.max(...ends) || 1)] },
      yaxis: { type: "category", ticklabelstandoff: 6 },
    },
  };
}
