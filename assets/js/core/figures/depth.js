/** @import {Cell} from "../../types.js" */
/** @import {Series} from "./lines.js" */
/** @import {Figure, Look} from "./look.js" */
import { depthLines, layDepthLines, testNames } from "../depth-lines.js";
import { formatCount, formatRow, formatSome } from "../format.js";
import { depthOf, READABLE_LINES, spacedPlaces } from "./lines.js";
import { valueAxis, valueIn } from "./look.js";
import { fewLines, lineTraces } from "./traces.js";

const SHARE_AXIS = { title: { text: "share kept" }, ticksuffix: "%", rangemode: "tozero" };

/** Returns one model's speed against depth. @param {Look} look @param {Cell[]} cells Of one model and kind.
 * @param {boolean} isShare @returns {Figure} */
export function depthFigure(look, cells, isShare) {
  const columnCount = new Set(cells.map(({ column }) => column)).size;
  const few = fewLines(depthLines(cells), depthOf, Math.max(READABLE_LINES, columnCount));
  const { places, series, notes } = layDepthLines(few.lines);
  // A share is of the value at the chart's first depth, so a line with none there is not drawn.
  const shareScale = (/** @type {Series} */ { points }) => {
    const start = valueIn(look, points[0]);
    return start ? 100 / start : 0;
  };
  const undrawn = series.filter((line) => isShare && !shareScale(line)).map(({ name }) => name);
  if (undrawn.length)
    notes.push(`Not drawn, for lack of a result at ${formatCount(places[0])}: ${formatSome(undrawn, 4)}`);
  const ticks = spacedPlaces(places);
  return {
    title: formatRow(look.site, cells[0].row, []),
    notes: [...notes, few.note],
    hint: few.hint,
    cells: few.lines.flat(),
    file: `depth ${testNames(few.lines.flat()).join(" ")}${isShare ? " share" : ""}`,
    traces: lineTraces(look, series, places, isShare ? shareScale : undefined),
    layout: {
      xaxis: { title: { text: "depth, tokens" }, tickvals: ticks, ticktext: ticks.map(formatCount) },
      yaxis: isShare ? SHARE_AXIS : valueAxis(look),
    },
  };
}
