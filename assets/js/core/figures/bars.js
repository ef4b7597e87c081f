/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { formatRow, formatSetting, formatTest } from "../format.js";
import { doubtOf } from "../places.js";
import { HOVER, hover, labelIn, plain, spreadIn, valueAxis, valueIn, wrapped } from "./look.js";

const PIXELS_PER_LETTER_OF_NAME = 20;
const MOST_LETTERS = 34;
/** The label of the longest bar stands in this margin. */
const LABEL_WIDTH = 64;
/** In less, Plotly puts the title of the axis on its ticks. */
const LEAST_HEIGHT = 130;

/** Returns backends as bars with their deviations. @param {Look} look
 * @param {Cell[]} cells Of one model and test, one for each column. @returns {Figure} */
export function barFigure(look, cells) {
  const length = (/** @type {Cell} */ cell) => valueIn(look, cell) ?? 0;
  const sorted = cells.toSorted((a, b) => length(a) - length(b));
  const ends = sorted.map((cell) => length(cell) + (spreadIn(look, cell) ?? 0));
  const letters = Math.min(MOST_LETTERS, Math.floor(look.width / PIXELS_PER_LETTER_OF_NAME));
  const names = sorted.map(({ column }) => wrapped(column.key, letters));
  const mostLines = Math.max(...names.map((name) => name.split("<br>").length));
  const bars = {
    type: "bar",
    orientation: "h",
    y: names,
    x: sorted.map(length),
    error_x: { array: sorted.map((cell) => spreadIn(look, cell)), thickness: 1.2, width: 3, color: "#8a93a3" },
    marker: { color: sorted.map(({ column }) => look.style(column).color) },
    text: sorted.map((cell) => hover(look, cell)),
    textposition: "none",
    hovertemplate: HOVER,
    showlegend: false,
  };
  const annotations = sorted.map((cell, index) => ({
    x: ends[index],
    y: index,
    text: plain(`${doubtOf(cell) ? "! " : ""}${labelIn(look, cell)}`),
    xanchor: "left",
    xshift: 3,
    showarrow: false,
  }));
  const [{ row, test }] = cells;
  const isOneRow = cells.every((cell) => cell.row === row);
  return {
    title: formatRow(look.site, row, []),
    notes: [formatTest(test), isOneRow ? row.sweep.map(formatSetting).join(", ") : "Each at its fastest settings"],
    file: `backends ${test.name} depth ${test.depth}`,
    cells,
    isOneComparison: true,
    traces: [bars],
    layout: {
      height: Math.max(LEAST_HEIGHT, 60 + (14 + 16 * mostLines) * sorted.length),
      margin: { r: LABEL_WIDTH },
      bargap: 0.35,
      annotations,
      xaxis: { ...valueAxis(look), range: [0, Math.max(...ends) || 1], nticks: 5, tickangle: 0 },
      yaxis: { type: "category", ticklabelstandoff: 6 },
    },
  };
}
