// Drawing figures with Plotly, which loads when the first chart is wanted.

/** @import {SiteData} from "../types.js" */
/** @import {Figure} from "../core/figures/look.js" */
import { plain } from "../core/figures/look.js";
import { h } from "./dom.js";
import { load } from "./loader.js";

// Plotly's own toolbar can send a chart to its cloud. The page has its own download button instead.
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };
const LEGEND_WIDTH = 240;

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

/** Cards for the figures, each drawn as it nears the screen. They replace the last ones.
 * @param {Figure[]} figures @param {object} template */
export function figureCards(figures, template) {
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
    const { title, note, traces } = figure;
    const layout = { template, showlegend: false, dragmode: false, height: 230, ...figure.layout };
    const label = `Chart: ${title}, ${note}. The Share menu gives its numbers.`;
    const canvas = h("div", { class: "plot", role: "img", "aria-label": label, style: `height: ${layout.height}px` });
    waiting.set(canvas, () => {
      drawn.push(canvas);
      plotly().newPlot(canvas, traces, structuredClone(layout), CONFIG);
    });
    observer.observe(canvas);
    const save = h(
      "button",
      {
        type: "button",
        class: "button",
        "aria-label": `Download PNG of ${title}, ${note}`,
        onclick: () => download(figure, layout, canvas.clientWidth),
      },
      "PNG",
    );
    return h(
      "figure",
      { class: "card chart" },
      h("figcaption", {}, h("div", {}, h("strong", {}, title), h("small", {}, note)), save),
      canvas,
    );
  });
}

/** A picture travels without the page, so it carries its own title and legend.
 * @param {Figure} figure @param {{height: number}} layout @param {number} shownWidth */
function download({ title, note, file, traces }, layout, shownWidth) {
  const [width, height] = [Math.max(960, shownWidth + LEGEND_WIDTH), Math.max(520, layout.height + 80)];
  const titled = {
    ...structuredClone(layout),
    height,
    showlegend: true,
    legend: {},
    margin: { t: 72, l: 24, r: 24, b: 24 },
    title: { text: plain(title), subtitle: { text: plain(note) }, x: 0.02 },
  };
  const filename = `${title} ${file}`.replace(/[^\p{L}\p{N}_.+-]+/gu, "-");
  plotly().downloadImage({ data: traces, layout: titled }, { format: "png", width, height, scale: 2, filename });
}
