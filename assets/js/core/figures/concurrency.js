// Total speed, and each user's, against the number of sequences at once.

/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { formatReading, formatRow, formatTest } from "../format.js";
import { labelsOf, layLines, READABLE_COLUMNS } from "./lines.js";
import { hover, lineTrace, tooltip, valueAxis } from "./look.js";
import { fewLines } from "./traces.js";

/** @typedef {{concurrency: number, each: number, isTimed: boolean}} Share
 *   One user's speed, and whether the tool timed it. Else it is the total, divided. */

/** @param {Look} look @param {Cell[]} cells Results of one model and test.
 * @param {(cell: Cell) => Share} shareOf @returns {Figure} */
export function concurrencyFigure(look, cells, shareOf) {
  const placeOf = (/** @type {Cell} */ cell) => shareOf(cell).concurrency;
  const all = Map.groupBy(cells, ({ row, column }) => `${row.key} ${column.key}`).values();
  const few = fewLines([...all], placeOf, READABLE_COLUMNS);
  const { places, series, notes } = layLines(few.lines, placeOf, labelsOf(few.lines));
  const x = places.map(String);
  const traces = series.flatMap(({ name, points }, index) => {
    const color = look.colors[index % look.colors.length];
    const named = (/** @type {string} */ words) => (series.length > 1 ? `${name}, ${words.toLowerCase()}` : words);
    const total = {
      ...lineTrace(named("Total"), { color, dash: "solid", symbol: "circle" }),
      y: points.map((cell) => cell?.tps ?? null),
      text: points.map((cell) => cell && hover(look, cell, `total of ${placeOf(cell)} at once`)),
    };
    const each = {
      ...lineTrace(named("Per user"), { color, dash: "dash", symbol: "square" }),
      y: points.map((cell) => (cell ? shareOf(cell).each : null)),
      text: points.map(
        (cell) => cell && tooltip([`${formatReading(shareOf(cell).each)} t/s`, `each of ${placeOf(cell)}`, name]),
      ),
    };
    return [total, each].map((trace) => ({ ...trace, x }));
  });
  const [{ row, test }] = cells;
  const isTimed = cells.some((cell) => shareOf(cell).isTimed);
  return {
    title: formatRow(look.site, row, []),
    notes: [formatTest(test), ...notes, isTimed ? "Each request was timed on its own" : "", few.note],
    hint: few.hint,
    cells: few.lines.flat(),
    file: `concurrency ${test.name} depth ${test.depth}`,
    traces,
    layout: {
      height: 280,
      xaxis: { type: "category", categoryarray: x, title: { text: "at once" } },
      yaxis: valueAxis(look),
    },
  };
}
