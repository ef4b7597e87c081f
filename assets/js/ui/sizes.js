// The slider of model sizes. It stops at the sizes that exist, so small models are as easy to pick as large ones.

/** @import {Context} from "../types.js" */
import { formatParams } from "../core/format.js";
import { byId, inputById } from "./dom.js";

/** @param {() => Context} current */
export function wireSizes(current) {
  const [low, high] = [inputById("sizeLo"), inputById("sizeHi")];
  for (const thumb of [low, high]) {
    thumb.addEventListener("input", () => {
      const { scope, update } = current();
      if (+low.value > +high.value) thumb.value = (thumb === low ? high : low).value;
      const [first, last] = [+low.value, +high.value];
      const isWhole = last === scope.sizes.length - 1;
      update({ min: first ? scope.sizes[first] : null, max: isWhole ? null : scope.sizes[last] }, thumb.id);
    });
  }
}

/** Brings the slider up to date, and returns its range in words. @param {Context} context */
export function showSizes({ scope: { sizes }, state }) {
  const last = sizes.length - 1;
  const [min, max] = [state.min ?? sizes[0] ?? 0, state.max ?? sizes[last] ?? 0];
  const first = sizes.findIndex((size) => size >= min);
  const from = first < 0 ? last : first;
  const to = sizes.findLastIndex((size) => size <= max);
  showThumb("sizeLo", "--from", from, last, min);
  showThumb("sizeHi", "--to", Math.max(0, to), last, max);
  // Where the thumbs meet, the one with room to move lies on top.
  byId("sizeLo").style.zIndex = from > last / 2 ? "2" : "";
  const text = `${formatParams(min)} – ${formatParams(max)}`;
  byId("size-values").textContent = text;
  return text;
}

/** @param {string} id @param {string} variable @param {number} stop @param {number} last @param {number} size */
function showThumb(id, variable, stop, last, size) {
  Object.assign(inputById(id), { max: last, value: stop, ariaValueText: formatParams(size) });
  byId("size-range").style.setProperty(variable, String(stop / (last || 1)));
}
