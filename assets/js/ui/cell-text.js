// What a cell says besides its speed, wherever it is shown.

/** @import {Cell, SiteData} from "../types.js" */
/** @import {PlaceState} from "../core/places.js" */
import { hasSpread } from "../core/format.js";
import { GAP_NAMES } from "../core/places.js";
import { h } from "./dom.js";

/** @param {{sd: number | null}} result */
export const spreadText = ({ sd }) => (hasSpread(sd) ? `± ${sd?.toFixed(2)}` : "± unknown");

/** What stands in place of a figure, and the note under it. @param {SiteData} site @param {Cell | PlaceState} place */
export function gapTexts(site, place) {
  if (typeof place === "string") return ["", place === "ok" ? "" : GAP_NAMES[place]];
  return place.state === "failed" ? ["Failed", ` ${site.kinds[place.failure?.kind ?? ""]}`] : ["Cut off", ""];
}

/** @param {Cell} cell */
export function doubtMark({ state, repeats, setup }) {
  const warning = state === "ok" && (repeats?.disagree ? "Repeats disagree by more than 10%" : setup.warnings[0]);
  return Boolean(warning) && h("span", { class: "doubt", role: "img", title: warning, "aria-label": warning }, "!");
}
