// The pairs of a finding by test, against depth and by model. They show what a median hides.

/** @import {Context, Test} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Figures, Finding, Pair} from "../core/findings.js" */
import { figuresOf } from "../core/findings.js";
import { formatCount, formatRatio, formatReading, formatTest, formatTimes, plural, withGpus } from "../core/format.js";
import { h } from "../ui/dom.js";
import { linePlot, MOST_LINES } from "../ui/line-plot.js";
import { modelLink } from "../ui/names.js";
import { medianTone, showPairs } from "../ui/pairs.js";
import { firstItems, listTable, muted } from "../ui/widgets.js";

const MOST_COLUMNS = 6;

/** @param {Pair} pair */
const testOf = ({ a }) => a.cell.test;
/** @param {Pair} pair */
const modelOf = ({ a: { cell } }) => withGpus(cell.row.model, cell.setup.gpus);
/** @param {Test} a @param {Test} b */
const shallowFirst = (a, b) => a.depth - b.depth || a.size - b.size;

/** @param {Pair[]} pairs */
export const byTest = (pairs) =>
  [...Map.groupBy(pairs, (pair) => testOf(pair).key).values()].sort(([a], [b]) => shallowFirst(testOf(a), testOf(b)));

/** Returns the median of some pairs, as a button that lists them. @param {Context} context @param {Axis} axis
 * @param {Finding} finding @param {Pair[]} pairs */
function medianButton({ site }, axis, finding, pairs, figures = figuresOf(pairs)) {
  const tone = figures ? medianTone(figures) : "";
  const attributes = { type: "button", class: `ratio ${tone}`, "aria-haspopup": "dialog" };
  const onclick = () => showPairs(site, axis, finding, pairs);
  return h("button", { ...attributes, onclick }, figures ? formatRatio(figures.median) : "runs vary");
}

/** @param {Context} context @param {Axis} axis @param {Finding} finding */
export function testTable(context, axis, finding) {
  const tests = byTest(finding.pairs).map((pairs) => ({ pairs, figures: figuresOf(pairs) }));
  const ends = tests.flatMap(({ figures }) => (figures ? [figures.lowest.ratio, figures.highest.ratio] : []));
  const reach = Math.max(Math.log(1.25), ...ends.map((ratio) => Math.abs(Math.log(ratio))));
  const rows = tests.map(({ pairs, figures }) => [
    formatTest(testOf(pairs[0])),
    formatCount(pairs.length),
    medianButton(context, axis, finding, pairs, figures),
    figures && rangeBar(figures, reach),
    figures &&
      figures.pairs.length > 1 &&
      `${formatRatio(figures.lowest.ratio)} to ${formatRatio(figures.highest.ratio)}`,
  ]);
  const label = `${axis.label(finding.a)} against ${axis.label(finding.b)} by test, from ${formatTest(testOf(tests[0].pairs[0]))}`;
  const table = listTable(label, ["Test", "#Pairs", "#Median", "Slower | faster", "#Range"], rows);
  table.classList.add("by-test");
  return table;
}

/** Returns the range and the median on a log scale, with no change in the middle. @param {Figures} figures
 * @param {number} reach */
function rangeBar({ lowest, median, highest }, reach) {
  const [from, at, to] = [lowest.ratio, median, highest.ratio].map((value) => 50 + (47 * Math.log(value)) / reach);
  return h("span", { class: "range-bar", style: `--from: ${from}%; --at: ${at}%; --to: ${to}%` }, h("span", {}));
}

/** Returns how far the median of some test lies from 1×, at most. @param {Pair[]} pairs */
const effectIn = (pairs) =>
  Math.max(...byTest(pairs).map((alike) => Math.abs(Math.log(figuresOf(alike)?.median ?? 1))));

/** Returns the pairs of each model, starting with the one whose ratio moves furthest. @param {Pair[]} pairs */
export const byModel = (pairs) =>
  [...Map.groupBy(pairs, ({ a }) => a.cell.row.model).values()]
    .flatMap((alike) => [...Map.groupBy(alike, ({ a }) => a.cell.setup.gpus).values()])
    .map((alike) => ({ alike, effect: effectIn(alike) }))
    .sort((a, b) => b.effect - a.effect)
    .map(({ alike }) => alike);

/** @param {Pair[][]} models */
export function gainPlot(models) {
  const hasDepths = (/** @type {Pair[]} */ pairs) =>
    pairs.some((pair) => testOf(pair).depth !== testOf(pairs[0]).depth);
  const all = models.filter(hasDepths);
  const lines = all.slice(0, MOST_LINES).map((pairs) => {
    const depths = [...Map.groupBy(pairs, (pair) => testOf(pair).depth)];
    const medians = depths.map(([depth, alike]) => /** @type {const} */ ([depth, figuresOf(alike)?.median ?? 0]));
    return { name: modelOf(pairs[0]), points: new Map(medians.filter(([, median]) => median)) };
  });
  if (!lines.some(({ points }) => points.size > 1)) return null;
  const note =
    all.length > lines.length && muted(` for the ${lines.length} of ${formatCount(all.length)} models that move most`);
  return h(
    "figure",
    {},
    h("figcaption", {}, h("h4", {}, "Ratio against depth", note)),
    linePlot(lines, formatTimes, 1),
  );
}

/** Models of one quant stand together under its median. @param {Context} context @param {Axis} axis
 * @param {Finding} finding @param {Pair[][]} models */
export function modelTable(context, axis, finding, models) {
  const tests = byTest(finding.pairs).map(([pair]) => testOf(pair));
  const hasRoom = tests.length <= MOST_COLUMNS;
  const headingOf = (/** @type {Test} */ test) => (hasRoom ? formatTest(test) : `Depth ${formatCount(test.depth)}`);
  const headings = [...new Set(tests.map(headingOf))];
  /** @param {Pair[]} pairs */
  function figures(pairs) {
    const columns = Map.groupBy(pairs, (pair) => headingOf(testOf(pair)));
    return headings.map((heading) => {
      const alike = columns.get(heading);
      if (!alike) return muted("–");
      const note =
        alike.length > 1
          ? plural(alike.length, "pair")
          : `${formatReading(alike[0].a.tps)} / ${formatReading(alike[0].b.tps)}`;
      return [medianButton(context, axis, finding, alike), h("small", { class: "muted" }, ` ${note}`)];
    });
  }
  const quants = Map.groupBy(models, ([{ a }]) => a.cell.row.quant);
  const [shown, more] = firstItems(context, [...quants.values()].flat(), 30);
  const rows = shown.flatMap((pairs) => {
    const { row } = pairs[0].a.cell;
    const alike = quants.get(row.quant) ?? [];
    const isGrouped = row.quant !== null && alike.length > 1 && quants.size > 1;
    const name = h("span", { class: isGrouped && "is-member" }, modelLink(row, modelOf(pairs[0])));
    const heading = isGrouped &&
      alike[0] === pairs && [
        h("strong", {}, `${row.quant}, ${plural(alike.length, "model")}`),
        ...figures(alike.flat()),
      ];
    return [...(heading ? [heading] : []), [name, ...figures(pairs)]];
  });
  const table = listTable(
    `${headings[0]} and on, by model`,
    ["Model", ...headings.map((heading) => `#${heading}`)],
    rows,
  );
  table.classList.add("by-model");
  return [table, ...more];
}
