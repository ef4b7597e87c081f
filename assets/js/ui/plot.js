// Drawing figures with Plotly, which loads when the first chart is wanted.

/** @import {SiteData} from "../types.js" */
/** @import {Figure, Trace} from "../core/figures/look.js" */
import { plain, wrapped } from "../core/figures/look.js";
import { h, svg } from "./dom.js";
import { load } from "./loader.js";

// Plotly's toolbar can send a chart to its cloud, so each card has a download button instead.
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };
const SUBTITLE_LETTERS = 140;
/** @type {Record<string, string>} */
const DASH_ARRAYS = { solid: "none", dash: "6 3", dot: "2 2", dashdot: "6 2 2 2" };
/** @type {Record<string, string>} */
const MARKS = {
  circle: "M10 4a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M10 0h8v8h-8z",
  diamond: "M14-1l5 5-5 5-5-5z",
  "triangle-up": "M14-1l5 9h-10z",
};

/** @type {HTMLElement[]} */
let drawn = [];
/** @type {IntersectionObserver | undefined} */
let watcher;

/** @returns {any} */
const plotly = () => Reflect.get(window, "Plotly");

/** Load the library, and return the template of the current theme. @param {SiteData} site */
export async function loadPlotting(site) {
  const [themes] = await Promise.all([load(site.charts.themes), load(site.charts.library)]);
  return themes[document.documentElement.dataset.theme === "dark" ? "dark" : "light"];
}

/** Returns cards for the figures, each drawn as it nears the screen. They replace the last ones.
 * @param {Figure[]} figures @param {object} template @param {string} [measure] What they show in place of speed. */
export function figureCards(figures, template, measure = "") {
  for (const element of drawn) plotly().purge(element);
  drawn = [];
  watcher?.disconnect();
  /** @type {Map<Element, () => void>} */
  const waiting = new Map();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        waiting.get(target)?.();
      }
    },
    { rootMargin: "300px" },
  );
  watcher = observer;
  return figures.map((figure) => {
    const { title, traces } = figure;
    const note = figure.notes.filter(Boolean).join(" · ");
    const layout = { template, showlegend: false, dragmode: false, height: 220, ...figure.layout };
    const label = `Chart: ${title}, ${note}. The Share menu gives its numbers.`;
    const canvas = h("div", { class: "plot", role: "img", "aria-label": label, style: `height: ${layout.height}px` });
    waiting.set(canvas, () => {
      drawn.push(canvas);
      plotly().newPlot(canvas, traces, structuredClone(layout), CONFIG);
    });
    observer.observe(canvas);
    const save = {
      type: "button",
      class: "button is-plain",
      "aria-label": `Download PNG of ${title}, ${note}`,
      onclick: () => download({ ...figure, layout, file: `${figure.file} ${measure}` }, note, canvas.clientWidth),
    };
    const heading = h("div", {}, h("strong", {}, title), h("small", {}, note));
    const caption = h("figcaption", {}, heading, h("button", save, "PNG"));
    return h("figure", { class: "card chart" }, caption, canvas, keysOf(traces));
  });
}

/** The keys are text of the page, since Plotly's legend cannot wrap.
 * @param {Trace[]} traces */
function keysOf(traces) {
  const keys = traces.flatMap(({ meta }) => {
    if (!meta) return [];
    const { color, dash, symbol } = meta.style;
    const d = symbol === "x" ? "M10 0l8 8m0-8l-8 8" : "M0 4H28";
    const stroke = svg("path", { d, stroke: color, "stroke-width": 2, "stroke-dasharray": DASH_ARRAYS[dash] });
    const mark = svg("path", { d: MARKS[symbol] ?? "", fill: color });
    return h("li", {}, svg("svg", { width: 28, height: 8, "aria-hidden": "true" }, stroke, mark), meta.name);
  });
  return h("ul", { class: "chart-keys" }, keys);
}

/** A picture travels without the page, so it carries its title and legend.
 * @param {Figure} figure @param {string} note @param {number} shownWidth */
function download({ title, file, traces, layout }, note, shownWidth) {
  const [width, height] = [Math.max(960, shownWidth), Math.max(560, layout.height + 120)];
  const titled = {
    ...structuredClone(layout),
    height,
    showlegend: true,
    legend: { orientation: "h", y: -0.15, yanchor: "top" },
    margin: { t: 96, l: 24, r: 64, b: 24 },
    title: { text: plain(title), subtitle: { text: wrapped(note, SUBTITLE_LETTERS) }, x: 0.02 },
  };
  const filename = `${title} ${file}`.trim().replace(/[^\p{L}\p{N}_.+-]+/gu, "-");
  plotly().downloadImage({ data: traces, layout: titled }, { format: "png", width, height, scale: 2, filename });
}
