// A model's memory against its context, as a small plot.

/** @import {Gauge} from "../core/memory.js" */
/** @import {Curve} from "../core/plans.js" */
import { lineKey } from "../core/depth-lines.js";
import { spacedPlaces } from "../core/figures/lines.js";
import { formatCount, formatSetting } from "../core/format.js";
import { RESERVE_MIB, usagesOf } from "../core/memory.js";
import { ascending } from "../core/sheet.js";
import { h, svg } from "../ui/dom.js";
import { scalesOf, smallPlot, tickLabel, trendLine } from "../ui/small-plot.js";

/** Prompt tests stand for a setup, since they need the larger compute buffer.
 * @param {Curve[]} curves Of one model. @param {Gauge} gauge @param {string[]} keys The lines to draw, by colour. */
export function memoryPlot(curves, gauge, keys) {
  const all = curves
    .map((curve) => ({
      name: [curve.cell.column.key, ...curve.cell.row.sweep.map(formatSetting)].join(", "),
      pen: keys.indexOf(lineKey(curve.cell)),
      usages: usagesOf(curve.pp.length ? { ...curve, tg: [] } : curve, gauge),
    }))
    .filter(({ usages }) => usages.length > 1);
  const lines = all.filter(({ pen }) => pen >= 0).sort((a, b) => a.pen - b.pen);
  const points = lines.flatMap(({ usages }) => usages);
  const contexts = ascending(points.map(({ tokens }) => tokens));
  if (contexts.length < 2) return null;

  const top = Math.max(...points.map(({ total }) => total));
  const { x, y } = scalesOf(contexts[0], contexts[contexts.length - 1], top);
  const textOf = (/** @type {string} */ name, /** @type {(typeof points)[number]} */ { tokens, total }) =>
    `${name}, ${formatCount(tokens)} tokens: ${total.toFixed(2)} GiB`;
  const drawn = lines.map(({ name, pen, usages }) => {
    const dots = usages.map((usage) =>
      svg("circle", { cx: x(usage.tokens), cy: y(usage.total), r: 3 }, svg("title", {}, textOf(name, usage))),
    );
    return svg(
      "g",
      { class: `line-${pen}` },
      trendLine(usages.map(({ tokens, total }) => [x(tokens), y(total)])),
      ...dots,
    );
  });
  const ticks = spacedPlaces(contexts).map((tokens) => tickLabel(x(tokens), formatCount(tokens)));
  const texts = lines.flatMap(({ name, usages }) => usages.map((usage) => textOf(name, usage)));
  const note = `With a reserve of ${RESERVE_MIB} MiB${lines.length < all.length ? ` · ${lines.length} of ${all.length} lines` : ""}`;
  const caption = h("figcaption", {}, h("h3", {}, "Memory against context, GiB"), h("small", { class: "muted" }, note));
  const legend = lines.map(({ name, pen }) => h("span", { class: `key line-${pen}` }, name, " "));
  return h(
    "figure",
    { class: "card", "data-plot": "memory" },
    caption,
    smallPlot(texts, top, [...ticks, ...drawn]),
    h("div", { class: "keys" }, legend),
  );
}
