// The tick boxes of the backends. An inferred variant has none of its own.

/** @import {Column, Context} from "../types.js" */
import { byId, h } from "./dom.js";
import { tagPill } from "./names.js";

/** The columns behind each tick box. @type {Map<string, Column[]>} */
let boxes = new Map();
let builtFor = "";

/** @param {() => Context} current */
export function wireBackends(current) {
  byId("backend-list").addEventListener("change", (event) => {
    const { state, update } = current();
    const { value, checked } = /** @type {HTMLInputElement} */ (event.target);
    const names = [value, ...(boxes.get(value) ?? []).map(({ key }) => key)];
    update({ hide: checked ? state.hide.filter((name) => !names.includes(name)) : [...state.hide, value] });
  });
  byId("backend-all").addEventListener("click", () => current().update({ hide: [] }));
  byId("backend-none").addEventListener("click", () => {
    // Those of other campaigns too, so that "only this backend" still holds in them.
    const { scope, update } = current();
    const others = scope.sheets.flatMap(({ machine }) => machine.columns.map(({ name }) => name));
    update({ hide: [...new Set([...boxes.keys(), ...others])] });
  });
}

/** Brings the boxes up to date, and returns how many there are. @param {Context} context @param {Column[]} columns */
export function showBackends({ site, state }, columns) {
  boxes = Map.groupBy(columns, ({ contestant }) => contestant);
  const names = JSON.stringify([...boxes.keys()]);
  if (names !== builtFor) {
    const byBase = Map.groupBy(boxes.values(), ([column]) => column.base);
    byId("backend-list").replaceChildren(...[...byBase.values()].map((group) => groupOfBoxes(site, group)));
    builtFor = names;
  }
  for (const box of byId("backend-list").querySelectorAll("input"))
    box.checked = (boxes.get(box.value) ?? []).some(({ key }) => !state.hide.includes(key));
  return boxes.size;
}

/** Columns of one base name stand together, and only the first spells out the name. @param {Context["site"]} site
 * @param {Column[][]} group */
function groupOfBoxes(site, group) {
  const variantOf = (/** @type {Column} */ column) => (column.contestant === column.key ? column.variant : "");
  const labels = group.map(([column], place) => {
    const { contestant, base, tags } = column;
    const variant = variantOf(column);
    const box = h("input", {
      type: "checkbox",
      value: contestant,
      "aria-label": contestant,
      "data-key": `backend:${contestant}`,
    });
    const showsBase = !variant && (place === 0 || !tags.length);
    const pills = tags.map((tag) => tagPill(site, tag));
    return h("label", { title: contestant }, box, showsBase && base, pills, variant);
  });
  const [[first]] = group;
  return h("div", { class: "backend-group" }, variantOf(first) && h("span", { class: "muted" }, first.base), labels);
}
