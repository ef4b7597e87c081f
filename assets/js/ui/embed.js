// The view alone, for a frame in another page. A caption says what the hidden controls would have said.

/** @import {Context, SiteData, State, View} from "../types.js" */
import { changeState, formatState, parseState } from "../core/state.js";
import { byId, h } from "./dom.js";

const [FRAME_WIDTH, FRAME_HEIGHT] = [720, 480];

/** @param {State} state */
export const isEmbedded = ({ options }) => options.get("embed") === "1";

/** Returns the address of a state for a frame, which is the published one even in a preview. It is empty for a file
 * on the reader's disk, since that means nothing to others. @param {SiteData} site @param {State} state */
function embedAddress(site, state) {
  const page = site.url || (location.protocol === "file:" ? "" : location.origin + location.pathname);
  return page && page + formatState(changeState(state, { options: { embed: "1" } }));
}

/** @param {SiteData} site @param {State} state */
export function frameCode(site, state) {
  const size = { width: FRAME_WIDTH, height: FRAME_HEIGHT, style: "max-width: 100%; border: 1px solid #8884" };
  return h("iframe", { loading: "lazy", src: embedAddress(site, state), title: document.title, ...size }).outerHTML;
}

/** Makes a link open the whole site in a new tab. @param {Element} link */
export function leadOutOfFrame(link) {
  const href = link.getAttribute("href") ?? "";
  if (href.startsWith("#")) link.setAttribute("href", withoutEmbedding(parseState(href, "")));
  link.setAttribute("target", "_blank");
}

/** @param {State} state */
const withoutEmbedding = (state) => formatState(changeState(state, { options: { embed: "" } }));

/** @param {Context} context @param {View} view @param {string[]} filters Those that are set, in words. */
export function showEmbedding({ site, scope, state }, view, filters) {
  document.documentElement.toggleAttribute("data-embedded", isEmbedded(state));
  byId("copy-embed").hidden = !embedAddress(site, state);
  if (!isEmbedded(state)) return;
  const places = view.covers === "site" ? [] : placeNames(site, scope);
  const name = [view.tab, view.mode?.toLowerCase()].filter(Boolean).join(", ");
  byId("embed-view").textContent = [name, ...places, ...filters].join(" · ");
  byId("embed-link").setAttribute("href", withoutEmbedding(state));
}

/** Returns the experiment and the machine, where the view shows one of several. @param {SiteData} site
 * @param {Context["scope"]} scope */
function placeNames(site, { sheets }) {
  return /** @type {const} */ (["experiment", "name"]).flatMap((key) => {
    const [{ machine }] = sheets;
    const isOne = sheets.every((sheet) => sheet.machine[key] === machine[key]);
    return isOne && site.machines.some((other) => other[key] !== machine[key])
      ? [key === "name" ? machine.label : machine[key]]
      : [];
  });
}
