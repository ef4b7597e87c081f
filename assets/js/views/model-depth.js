// A model's speed against depth, as a small plot that needs no chart library.

/** @import {Cell, Column} from "../types.js" */
import { depthLines } from "../core/depth-lines.js";
import { formatCount, formatReading, formatSetting, formatSpeed, formatTest, KIND_NAMES } from "../core/format.js";
import { familyOf, SPEEDS } from "../core/sheet.js";
import { bestSpeed, hasResult } from "../core/winners.js";
import { h, svg } from "../ui/dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 160, 44, 416, 8, 138];
const MOST_LINES = 4;

/** A plot for each kind of test, of the same few columns: the fastest at the first depth and at the last, then the best
 * of each family, then the next best. @param {Cell[]} cells Of one model. */
export function depthPlots(cells) {
  const kinds = SPEEDS.map((kind) => cells.filter(({ test }) => test.kind === kind));
  const ranked = kinds.map((own) => own.filter(hasResult).sort((a, b) => a.test.depth - b.test.depth || b.tps - a.tps));
  const deepest = ranked.map((own) => own.find(({ test }) => test.depth === own[own.length - 1].test.depth));
  const families = [...Map.groupBy(ranked.flat(), ({ column }) => familyOf(column.key)).values()];
  const wanted = [...ranked.map(([best]) => best), ...deepest, ...families.map(([best]) => best), ...ranked.flat()];
  const columns = [...new Set(wanted.flatMap((cell) => cell?.column ?? []))].slice(0, MOST_LINES);
  return kinds.map((own, at) => {
    // Each line keeps to the settings that did best at its first depth.
    const firsts = columns.flatMap((column) => ranked[at].find((cell) => cell.column === column) ?? []);
    return depthPlot(
      firsts.flatMap((first) => own.filter(({ row, column }) => row === first.row && column === first.column)),
      columns,
    );
  });
}

/** @param {Cell[]} cells @param {Column[]} columns */
function depthPlot(cells, columns) {
  const { lines, depths, notes } = depthLines(cells);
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
  const drawn = lines.map((line) => {
    const steps = line.map((cell, at) =>
      hasResult(cell) ? `${hasResult(line[at - 1]) ? "L" : "M"}${x(cell.test.depth)} ${y(cell.tps)}` : "",
    );
    const points = line
      .filter(hasResult)
      .map((cell) => svg("circle", { cx: x(cell.test.depth), cy: y(cell.tps), r: 3 }, svg("title", {}, textOf(cell))));
    return svg(
      "g",
      { class: `line-${columns.indexOf(line[0].column)}` },
      svg("path", { class: "trend", d: steps.join("") }),
      ...points,
    );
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
      svg("text", { x: LEFT - 8, y: y(level) + 4, "text-anchor": "end" }, level ? formatReading(level) : "0"),
    ]),
    ...ticks,
    ...drawn,
  );
  const keys = lines.map(([cell]) =>
    h("span", { class: `key line-${columns.indexOf(cell.column)}` }, nameOf(cell), " "),
  );
  const caption = h(
    "figcaption",
    {},
    h("h3", {}, `${KIND_NAMES[cells[0].test.kind]} against depth, t/s`),
    h("small", { class: "muted" }, notes.join(". ")),
  );
  return h("figure", { class: "card" }, caption, plot, h("div", { class: "keys" }, keys));
}
