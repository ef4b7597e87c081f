// A model's speed against depth, as a small plot that needs no chart library.

/** @import {Cell} from "../types.js" */
import { depthLines } from "../core/depth-lines.js";
import { formatCount, formatSetting, formatShort, formatSpeed, formatTest, KIND_NAMES } from "../core/format.js";
import { bestSpeed, hasResult } from "../core/ranking.js";
import { familyOf } from "../core/sheet.js";
import { h, svg } from "../ui/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 160, 44, 416, 8, 138];
const MOST_LINES = 4;

/** The fastest at the first depth and at the last, then the best of each family, then the next best.
 * @param {Cell[]} cells */
function fewLines(cells) {
  const results = cells.filter(hasResult).sort((a, b) => a.test.depth - b.test.depth || b.tps - a.tps);
  const deepest = results.find(({ test }) => test.depth === results[results.length - 1].test.depth);
  const families = [...Map.groupBy(results, ({ column }) => familyOf(column.key)).values()].map(([best]) => best);
  const chosen = Map.groupBy([results[0], deepest, ...families, ...results].filter(hasResult), ({ column }) => column);
  const firsts = [...chosen.values()].slice(0, MOST_LINES).map(([first]) => first);
  return firsts.flatMap((first) => cells.filter(({ row, column }) => row === first.row && column === first.column));
}

/** @param {Cell[]} cells Of one model and kind. */
export function depthPlot(cells) {
  if (cells.every(({ test }) => test.depth === cells[0].test.depth)) return null;
  const { lines, depths, notes } = depthLines(fewLines(cells));
  if (depths.length < 2) return null;
  const [first, last, top] = [depths[0], depths[depths.length - 1], bestSpeed(lines.flat()) || 1];
  const x = (/** @type {number} */ depth) => LEFT + ((depth - first) * (RIGHT - LEFT)) / (last - first);
  const y = (/** @type {number} */ tps) => BOTTOM - (tps / top) * (BOTTOM - TOP);
  const nameOf = (/** @type {Cell} */ { column, row }) => [column.key, ...row.sweep.map(formatSetting)].join(", ");
  const textOf = (/** @type {Cell} */ cell) =>
    `${nameOf(cell)}, ${formatTest(cell.test)}: ${formatSpeed(cell.tps, cell.sd)}`;
  let labelled = Number.NEGATIVE_INFINITY;
  const ticks = depths.flatMap((depth) => {
    if (x(depth) - labelled < 48) return [];
    labelled = x(depth);
    return svg("text", { x: x(depth), y: HEIGHT - 6, "text-anchor": "middle" }, formatCount(depth));
  });
  const drawn = lines.map((line, number) => {
    const steps = line.map((cell, at) =>
      hasResult(cell) ? `${hasResult(line[at - 1]) ? "L" : "M"}${x(cell.test.depth)} ${y(cell.tps)}` : "",
    );
    const points = line
      .filter(hasResult)
      .map((cell) => svg("circle", { cx: x(cell.test.depth), cy: y(cell.tps), r: 3 }, svg("title", {}, textOf(cell))));
    return svg("g", { class: `line-${number}` }, svg("path", { class: "trend", d: steps.join("") }), ...points);
  });
  const plot = svg(
    "svg",
    {
      class: "small-plot",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": lines.flat().filter(hasResult).map(textOf).join("; "),
    },
    ...[0, top / 2, top].flatMap((level) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(level)}H${RIGHT}` }),
      svg("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, level ? formatShort(level) : "0"),
    ]),
    ...ticks,
    ...drawn,
  );
  const keys = lines.map(([cell], number) => h("span", { class: `key line-${number}` }, nameOf(cell), " "));
  const caption = h(
    "figcaption",
    {},
    h("h3", {}, `${KIND_NAMES[cells[0].test.kind]} against depth, t/s`),
    h("small", { class: "muted" }, notes.join(". ")),
  );
  return h("figure", { class: "card" }, caption, plot, h("div", { class: "keys" }, keys));
}
