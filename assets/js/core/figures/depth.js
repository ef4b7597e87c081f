/** @import {Cell, SiteData} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { depthLines, namesOf } from "../depth-lines.js";
import { formatCount, formatRow } from "../format.js";
import { hover, plain, series, valueAxis, valueIn } from "./look.js";

/** One row's speed against depth. @param {Look} look @param {Cell[]} cells Of one row and kind.
 * @param {boolean} isShare @returns {Figure} */
export function depthFigure(look, cells, isShare) {
  const { lines, depths, gaps, notes } = depthLines(cells);
  // A share is of the value at the chart's first depth, so a column with none there has no line.
  const startOf = (/** @type {Cell[]} */ [first]) =>
    (first.test.depth === depths[0] && valueIn(look, first)) || Number.NaN;
  const traces = lines.map((own) => {
    const scale = isShare ? 100 / startOf(own) : 1;
    const values = own.map((cell) => (valueIn(look, cell) ?? Number.NaN) * scale);
    return {
      ...series(own[0].column.key, look.style(own[0].column)),
      x: own.map(({ test }) => test.depth),
      y: values.map((value) => (Number.isFinite(value) ? value : null)),
      text: own.map((cell) => hover(look, cell)),
    };
  });
  const undrawn = isShare ? lines.filter((own) => Number.isNaN(startOf(own))).flat() : [];
  if (undrawn.length) notes.push(`Not drawn, for lack of a result at ${formatCount(depths[0])}: ${namesOf(undrawn)}`);
  const ticks = depths.length <= 5 ? { tickvals: depths, ticktext: depths.map(formatCount) } : { tickformat: "~s" };
  return {
    title: formatRow(look.site, cells[0].row),
    note: notes.join(". "),
    file: `depth ${[...new Set(lines.flat().map(({ test }) => test.name))].join(" ")}${isShare ? " share" : ""}`,
    traces: gaps.length ? [...traces, crosses(look.site, gaps)] : traces,
    layout: {
      xaxis: { title: { text: "depth, tokens" }, ...ticks },
      yaxis: isShare ? { title: { text: "share kept" }, ticksuffix: "%", rangemode: "tozero" } : valueAxis(look),
    },
  };
}

/** One cross for each depth with gaps, since a cross for each backend would hide the others.
 * @param {SiteData} site @param {Cell[]} gaps */
function crosses(site, gaps) {
  const byDepth = Map.groupBy(gaps, ({ test }) => test.depth);
  const cause = (/** @type {Cell} */ { column, failure }) =>
    `${plain(column.key)}: ${site.kinds[failure?.kind ?? "incomplete"]}`;
  return {
    ...series("no result", { color: "#e5484d", dash: "solid", symbol: "x" }),
    mode: "markers",
    cliponaxis: false,
    x: [...byDepth.keys()],
    y: [...byDepth.keys()].map(() => 0),
    text: [...byDepth.values()].map((own) => own.map(cause).join("<br>")),
  };
}
