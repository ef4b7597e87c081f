// A few lines against depth, as a small plot with its key.

import { spacedPlaces } from "../core/figures/lines.js";
import { formatCount } from "../core/format.js";
import { ascending } from "../core/sheet.js";
import { h, svg } from "./dom.js";
import { scalesOf, smallPlot, tickLabel, trendLine } from "./small-plot.js";

export const MOST_LINES = 4;

/** @param {{name: string, points: Map<number, number>}[]} lines The value of each at each depth.
 * @param {(value: number) => string} format @param {number} [mark] A value that gets a rule of its own. */
export function linePlot(lines, format, mark = 0) {
  const depths = ascending(lines.flatMap(({ points }) => [...points.keys()]));
  const top = Math.max(mark, ...lines.flatMap(({ points }) => [...points.values()]));
  const { x, y } = scalesOf(depths[0], depths[depths.length - 1], top);
  const drawn = lines.map(({ points }, pen) => {
    const places = [...points].sort(([a], [b]) => a - b).map(([depth, value]) => [x(depth), y(value)]);
    return svg(
      "g",
      { class: `line-${pen}` },
      trendLine(places),
      ...places.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
    );
  });
  const texts = lines.flatMap(({ name, points }) =>
    [...points].map(([depth, value]) => `${name} at depth ${formatCount(depth)}: ${format(value)}`),
  );
  const ticks = spacedPlaces(depths).map((depth) => tickLabel(x(depth), formatCount(depth)));
  const keys = lines.map(({ name }, pen) => h("span", { class: `key line-${pen}` }, name, " "));
  return [smallPlot(texts, top, [...ticks, ...drawn], { format, mark }), h("div", { class: "keys" }, keys)];
}
