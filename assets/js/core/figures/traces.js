// The traces of a line chart, whether it runs along depths or along a setting.

/** @import {Cell} from "../../types.js" */
/** @import {Series} from "./lines.js" */
/** @import {Look, Trace} from "./look.js" */
import { formatCount, formatSome } from "../format.js";
import { hasResult } from "../winners.js";
import { byMerit, fastestLinesFirst } from "./lines.js";
import { hover, labelIn, lineTrace, spreadIn, tooltip, valueIn } from "./look.js";

const CROSS = { color: "#e5484d", dash: "solid", symbol: "x" };

/** Returns the lines that there is room for, in their order, and a note if some are left out. @param {Cell[][]} lines
 * @param {(cell: Cell) => number} placeOf @param {number} most */
export function fewLines(lines, placeOf, most) {
  const few = new Set(byMerit(fastestLinesFirst(lines), placeOf).slice(0, most));
  if (few.size === lines.length) return { lines, note: "", hint: "" };
  const note = `${few.size} of ${formatCount(lines.length)} lines`;
  return { lines: lines.filter((line) => few.has(line)), note, hint: "Filter to see the rest" };
}

/** A line has its column's style, unless a column has several lines. One with nothing to draw has no trace.
 * @param {Look} look @param {Series[]} series @param {(string | number)[]} x
 * @param {(line: Series) => number} [scaleOf] What its values are multiplied by. @returns {Trace[]} */
export function lineTraces(look, series, x, scaleOf = () => 1) {
  const { colors } = look;
  const columns = new Set(series.filter(({ isUnbroken }) => !isUnbroken).map(({ cells }) => cells[0].column));
  const isByColumn = columns.size === series.length;
  const traces = series.flatMap((line, index) => {
    const scale = scaleOf(line);
    const scaled = (/** @type {number | null} */ value) => (value === null || !scale ? null : value * scale);
    const y = line.points.map((cell) => scaled(valueIn(look, cell)));
    if (y.every((value) => value === null)) return [];
    const numbered = { color: colors[index % colors.length], dash: "solid", symbol: "circle" };
    const style = isByColumn ? look.style(line.cells[0].column) : numbered;
    const spreads = line.points.map((cell) => scaled(spreadIn(look, cell)));
    return {
      ...lineTrace(line.name, style),
      x,
      y,
      connectgaps: Boolean(line.isUnbroken),
      error_y: { array: spreads, thickness: 1, width: 0, color: style.color },
      text: line.points.map((cell) => cell && hover(look, cell)),
    };
  });
  return [...traces, ...crosses(look, series, x)];
}

/** Returns one cross for each place where runs failed, since a cross for each line would hide the others.
 * @param {Look} look @param {Series[]} series @param {(string | number)[]} x @returns {Trace[]} */
function crosses(look, series, x) {
  const causes = x.map((_, place) =>
    series.flatMap(({ name, points }) => {
      const cell = points[place];
      return cell && !hasResult(cell) ? `${name}: ${labelIn(look, cell)}` : [];
    }),
  );
  const failed = series.filter(({ cells }) => !cells.every(hasResult)).map(({ name }) => name);
  if (!failed.length) return [];
  const trace = {
    ...lineTrace(`No result: ${formatSome(failed, 2)}`, CROSS),
    mode: "markers",
    cliponaxis: false,
    x: x.filter((_, place) => causes[place].length),
    y: causes.filter((lines) => lines.length).map(() => 0),
    text: causes.filter((lines) => lines.length).map(tooltip),
  };
  return [trace];
}
