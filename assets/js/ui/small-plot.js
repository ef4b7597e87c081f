// The parts of a small plot that needs no chart library.

import { formatReading } from "../core/format.js";
import { svg } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 160, 48, 416, 8, 138];

/** Returns the scales of a plot. @param {number} first @param {number} last The ends of the horizontal axis.
 * @param {number} top The highest speed. */
export const scalesOf = (first, last, top) => ({
  x: (/** @type {number} */ place) => LEFT + ((place - first) / (last - first)) * (RIGHT - LEFT),
  y: (/** @type {number} */ tps) => BOTTOM - (Math.max(tps, 0) / (top || 1)) * (BOTTOM - TOP),
});

/** Returns a line that breaks at each missing point. @param {(number[] | null)[]} points In pixels. */
export function trendLine(points) {
  const steps = points.map((point, index) => (point ? `${points[index - 1] ? "L" : "M"}${point.join(" ")}` : ""));
  return svg("path", { class: "trend", d: steps.join("") });
}

/** @param {number} x @param {string} text */
export const tickLabel = (x, text, anchor = "middle") => svg("text", { x, y: HEIGHT - 6, "text-anchor": anchor }, text);

/** Returns a plot of these marks over three rules. @param {string[]} texts What each point says.
 * @param {number} top The highest value. @param {Element[]} marks
 * @param {{kind?: string, format?: (value: number) => string, mark?: number}} style The middle rule is at `mark`. */
export function smallPlot(texts, top, marks, { kind = "", format = formatReading, mark = 0 } = {}) {
  const middle = mark ? mark / top : 0.5;
  const rules = [0, middle, 1]
    .filter((share) => share === middle || Math.abs(share - middle) > 0.1)
    .flatMap((share) => {
      const y = BOTTOM - share * (BOTTOM - TOP);
      return [
        svg("path", { class: mark && share === middle ? "rule is-mark" : "rule", d: `M${LEFT} ${y}H${RIGHT}` }),
        svg("text", { x: LEFT - 8, y: y + 4, "text-anchor": "end" }, share ? format(share * top) : "0"),
      ];
    });
  const viewBox = `0 0 ${WIDTH} ${HEIGHT}`;
  return svg(
    "svg",
    { class: `small-plot ${kind}`, viewBox, role: "img", "aria-label": texts.join("; ") },
    ...rules,
    ...marks,
  );
}
