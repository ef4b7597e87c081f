// What a cell says besides its speed, wherever it is shown.

/** @import {Cell, SiteData} from "../types.js" */
/** @import {PlaceState} from "../core/places.js" */
import { capitalized } from "../core/format.js";
import { GAP_NAMES } from "../core/places.js";
import { h } from "./dom.js";

/** Returns what stands in place of a figure, and the note under it. @param {SiteData} site
 * @param {Cell | PlaceState} place */
export function gapTexts(site, place) {
  if (typeof place === "string") return ["", place === "ok" ? "" : GAP_NAMES[place]];
  return place.state === "failed" ? ["Failed", ` ${site.kinds[place.failure?.kind ?? ""]}`] : ["Cut off", ""];
}

/** @param {string | null} doubt */
export function doubtMark(doubt) {
  const title = doubt && capitalized(doubt);
  return title && h("span", { class: "doubt", role: "img", title, "aria-label": title }, "!");
}
