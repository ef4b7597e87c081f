/** @import {Cell} from "../../types.js" */
/** @import {Series} from "./lines.js" */
/** @import {Figure, Look} from "./look.js" */
import { depthLines, layDepthLines, layMachineLines, machineLines, testNames } from "../depth-lines.js";
import { formatCount, formatRow, formatSome } from "../format.js";
import { depthOf, READABLE_LINES, spacedPlaces } from "./lines.js";
import { valueAxis, valueIn } from "./look.js";
import { fewLines, lineTraces } from "./traces.js";

const SHARE_AXIS = { title: { text: "share kept" }, ticksuffix: "%", rangemode: "tozero" };

/** Returns one model's speed against depth. @param {Look} look @param {Cell[]} cells Of one model and kind.
 * @param {boolean} isShare @param {boolean} isByMachine @returns {Figure} */
export function depthFigure(look, cells, isShare, isByMachine) {
  const columnCount = new Set(cells.map(({ column }) => column)).size;
  const few = isByMachine
    ? fewLines(machineLines(cells), depthOf, READABLE_LINES)
    : fewLines(depthLines(cells), depthOf, Math.max(READABLE_LINES, columnCount));
  const { places, series, notes } = (isByMachine ? layMachineLines : layDepthLines)(few.lines);
  // A share is of the value at the chart's first depth, so a line with none there is not drawn.
  const shareScale = (/** @type {Series} */ { points }) => {
    const start = valueIn(look, points[0]);
    return start ? 100 / start : 0;
  };
  const undrawn = series.filter((line) => isShare && !shareScale(line)).map(({ name }) => name);
  if (undrawn.length)
    notes.push(`Not drawn, for lack of a result at ${formatCount(places[0])}: ${formatSome(undrawn, 4)}`);
  const [ticks, [{ row, setup }]] = [spacedPlaces(places), cells];
  return {
    title: formatRow(look.site, row, isByMachine && setup.gpus && !row.badges.length ? [setup.gpus] : []),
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
