// A model's speed against depth, as a small plot for each kind of test.

/** @import {Cell} from "../types.js" */
import { depthLines, layDepthLines, lineKey } from "../core/depth-lines.js";
import { byMerit, depthOf, fastestLinesFirst, inTurns, spacedPlaces } from "../core/figures/lines.js";
import { formatCount, formatReading, formatSome, formatTest, KIND_NAMES } from "../core/format.js";
import { doubtOf, withDoubt } from "../core/places.js";
import { SPEEDS } from "../core/sheet.js";
import { bestSpeed, hasResult } from "../core/winners.js";
import { h, svg } from "../ui/dom.js";
import { scalesOf, smallPlot, tickLabel, trendLine } from "../ui/small-plot.js";

const MOST_LINES = 4;

/** @param {Cell[]} cells Of one model. @returns {Cell[][][]} The lines of each kind of test. */
const linesByKind = (cells) =>
  SPEEDS.map((kind) => depthLines(cells.filter(({ test }) => test.kind === kind))).map((lines) =>
    lines.filter((line) => line.length > 1 && line.some(hasResult)),
  );

/** Returns the few setups that all of a model's plots show, by colour. Prompts and generation take turns to choose.
 * @param {Cell[]} cells Of one model. */
export function plottedKeys(cells) {
  const wanted = inTurns(linesByKind(cells).map((lines) => byMerit(fastestLinesFirst(lines), depthOf)));
  return [...new Set(wanted.map(([cell]) => lineKey(cell)))].slice(0, MOST_LINES);
}

/** @param {Cell[]} cells Of one model. @param {string[]} keys */
export const depthPlots = (cells, keys) => linesByKind(cells).map((lines) => depthPlot(lines, keys));

/** @param {Cell[][]} all The lines of one kind of test. @param {string[]} keys Those to draw, by colour. */
function depthPlot(all, keys) {
  const lines = keys.flatMap((key) => all.filter(([cell]) => lineKey(cell) === key));
  if (!lines.length) return null;
  const { places, series, notes } = layDepthLines(lines);
  const failed = series.filter(({ cells }) => !cells.every(hasResult)).map(({ name }) => name);
  if (failed.length) notes.push(`No result at some depths: ${formatSome(failed, MOST_LINES)}`);
  if (lines.length < all.length) notes.push(`${lines.length} of ${all.length} lines`);

  const top = bestSpeed(lines.flat());
  const { x, y } = scalesOf(places[0], places[places.length - 1], top);
  const penOf = (/** @type {Cell[]} */ [cell]) => `line-${keys.indexOf(lineKey(cell))}`;
  const drawn = series.map(({ name, cells, points }) => {
    const path = trendLine(points.map((cell) => (hasResult(cell) ? [x(depthOf(cell)), y(cell.tps)] : null)));
    const dots = cells
      .filter(hasResult)
      .map((cell) =>
        svg("circle", { cx: x(depthOf(cell)), cy: y(cell.tps), r: 3 }, svg("title", {}, textOf(name, cell))),
      );
    return svg("g", { class: penOf(cells) }, path, ...dots);
  });
  const ticks = spacedPlaces(places).map((depth) => tickLabel(x(depth), formatCount(depth)));
  const texts = series.flatMap(({ name, cells }) => cells.filter(hasResult).map((cell) => textOf(name, cell)));
  const legend = series.map(({ name, cells }) => h("span", { class: `key ${penOf(cells)}` }, name, " "));
  const caption = h(
    "figcaption",
    {},
    h("h3", {}, `${KIND_NAMES[lines[0][0].test.kind]} against depth, t/s`),
    h("small", { class: "muted" }, notes.filter(Boolean).join(" · ")),
  );
  const plot = smallPlot(texts, top, [...ticks, ...drawn]);
  return h("figure", { class: "card" }, caption, plot, h("div", { class: "keys" }, legend));
}

/** @param {string} name @param {Cell} cell */
const textOf = (name, cell) =>
  withDoubt(`${name}, ${formatTest(cell.test)}: ${formatReading(cell.tps)}`, doubtOf(cell));
