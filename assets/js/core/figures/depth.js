/** @import {Cell, SiteData} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { formatCount, formatRow, formatSome } from "../format.js";
import { hover, plain, SPEED_AXIS, series } from "./look.js";

/** One row's speed against depth. @param {Look} look @param {Cell[]} cells Of one row and kind.
 * @param {boolean} isShare @returns {Figure} */
export function depthFigure({ site, style }, cells, isShare) {
  // Where a depth has several test sizes, the one measured at the most depths stands for it.
  const uses = Map.groupBy(cells, ({ test }) => test.name);
  const spread = (/** @type {Cell} */ cell) => uses.get(cell.test.name)?.length ?? 0;
  const names = new Map(cells.toSorted((a, b) => spread(a) - spread(b)).map(({ test }) => [test.depth, test.name]));
  const kept = cells
    .filter(({ test }) => names.get(test.depth) === test.name)
    .sort((a, b) => a.test.depth - b.test.depth);
  const depths = [...new Set(kept.map(({ test }) => test.depth))];
  const lines = [...Map.groupBy(kept, ({ backend }) => backend)].map(([backend, own]) => {
    // A share is of the speed at the chart's first depth, so a backend with none there has no line.
    const scale = isShare ? 100 / (own[0].test.depth === depths[0] ? own[0].tps : Number.NaN) : 1;
    return {
      ...series(backend.name, style(backend)),
      x: own.map(({ test }) => test.depth),
      y: own.map(({ tps }) => (Number.isFinite(tps * scale) ? tps * scale : null)),
      text: own.map((cell) => hover(cell)),
    };
  });
  const gaps = kept.filter(({ state }) => state !== "ok");
  const sizes = [...Map.groupBy(depths, (depth) => names.get(depth))];
  const change = sizes.map(
    ([name, [first, ...rest]]) => `${name} ${rest.length ? "from" : "at"} ${formatCount(first)}`,
  );
  const ticks = depths.length <= 5 ? { tickvals: depths, ticktext: depths.map(formatCount) } : { tickformat: "~s" };
  return {
    title: formatRow(site, cells[0].row),
    note: [
      sizes.length > 1 ? `The test size changes with depth: ${change.join(", ")}` : sizes[0][0],
      ...(gaps.length ? [`No result: ${formatSome([...new Set(gaps.map(({ backend }) => backend.name))], 4)}`] : []),
    ].join(". "),
    traces: gaps.length ? [...lines, crosses(site, gaps)] : lines,
    layout: {
      xaxis: { title: { text: "depth, tokens" }, ...ticks },
      yaxis: isShare ? { title: { text: "share kept" }, ticksuffix: "%", rangemode: "tozero" } : SPEED_AXIS,
    },
  };
}

/** One cross for each depth with gaps, since a cross for each backend would hide the others.
 * @param {SiteData} site @param {Cell[]} gaps */
function crosses(site, gaps) {
  const byDepth = Map.groupBy(gaps, ({ test }) => test.depth);
  const cause = (/** @type {Cell} */ { backend, failure }) =>
    `${plain(backend.name)}: ${site.kinds[failure?.kind ?? "incomplete"]}`;
  return {
    ...series("no result", { color: "#e5484d", dash: "solid", symbol: "x" }),
    mode: "markers",
    cliponaxis: false,
    x: [...byDepth.keys()],
    y: [...byDepth.keys()].map(() => 0),
    text: [...byDepth.values()].map((own) => own.map(cause).join("<br>")),
  };
}
