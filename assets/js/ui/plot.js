// Drawing figures with Plotly, which loads when the first chart is wanted.

/** @import {SiteData} from "../types.js" */
/** @import {Figure, Trace} from "../core/figures/look.js" */
import { captionOf, fileNameOf } from "../core/figures/caption.js";
import { keyShapes } from "../core/figures/look.js";
import { h, svg } from "./dom.js";
import { load } from "./loader.js";
import { drawPicture } from "./picture.js";
import { saveFile } from "./share.js";

// Plotly's toolbar can send a chart to its cloud, so each card has a download button instead.
const CONFIG = { displayModeBar: false, showSendToCloud: false, responsive: true };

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
 * @param {Figure[]} figures @param {object} template @param {(place: number) => void} onSave */
export function figureCards(figures, template, onSave) {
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
  return figures.map((figure, place) => {
    const { title, traces } = figure;
    const note = [...figure.notes, figure.hint].filter(Boolean).join(" · ");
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
      onclick: () => onSave(place),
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
    const { color } = meta.style;
    const { line, dashes, mark: outline } = keyShapes(meta.style);
    const stroke = svg("path", {
      d: line,
      stroke: color,
      "stroke-width": 2,
      "stroke-dasharray": dashes.join(" ") || "none",
    });
    const mark = svg("path", { d: outline, fill: color });
    return h("li", {}, svg("svg", { width: 28, height: 8, "aria-hidden": "true" }, stroke, mark), meta.name);
  });
  return h("ul", { class: "chart-keys" }, keys);
}

/** Saves a figure with all that it needs to be read far from the page. @param {SiteData} site @param {Figure} figure
 * @param {object} template */
export async function savePicture(site, figure, template) {
  // A preview or a file on the reader's disk has no address that others could use.
  const address = site.url || (location.protocol === "https:" ? location.origin + location.pathname : "");
  const source = [document.title, address.replace(/^https?:\/\/|\/(index\.html)?$/g, "")].filter(Boolean).join(" · ");
  const note = figure.notes.filter(Boolean).join(" · ");
  const picture = await drawPicture(plotly(), template, figure, note, [...captionOf(site, figure), source]);
  if (picture) saveFile(picture, fileNameOf(site, figure));
}
