// The controls above every view. They are built once for a scope and then only brought up to date, which keeps focus.

/** @import {Context, Scope} from "../types.js" */
import { formatCount, formatParams } from "../core/format.js";
import { resetChange } from "../core/state.js";
import { byId, h, inputById } from "./dom.js";
import { asChoice, segmentButtons, selectOptions, tagPill } from "./widgets.js";

/** @type {Scope | undefined} */
let builtFor;

/** @param {() => Context} current */
export function wireFilters(current) {
  const [search, quant, low, high] = ["filter-search", "filter-quant", "sizeLo", "sizeHi"].map(inputById);
  search.addEventListener("input", () => current().update({ q: search.value }, "search"));
  quant.addEventListener("change", () => current().update({ quant: quant.value }));
  // The slider stops at the sizes that exist, so small models are as easy to pick as large ones.
  for (const thumb of [low, high]) {
    thumb.addEventListener("input", () => {
      const { scope, update } = current();
      if (+low.value > +high.value) thumb.value = (thumb === low ? high : low).value;
      const [first, last] = [+low.value, +high.value];
      const isWhole = last === scope.sizes.length - 1;
      update({ min: first ? scope.sizes[first] : null, max: isWhole ? null : scope.sizes[last] }, thumb.id);
    });
  }
  byId("backend-list").addEventListener("change", (event) => {
    const { state, update } = current();
    const { value, checked } = /** @type {HTMLInputElement} */ (event.target);
    update({ hide: checked ? state.hide.filter((name) => name !== value) : [...state.hide, value] });
  });
  byId("backend-all").addEventListener("click", () => current().update({ hide: [] }));
  byId("backend-none").addEventListener("click", () => {
    current().update({ hide: current().scope.backends.map(({ name }) => name) });
  });
  byId("reset-layout").addEventListener("click", () => current().update(resetChange(current().state)));
  const toggle = byId("filters-toggle");
  toggle.addEventListener("click", () => {
    toggle.setAttribute("aria-expanded", String(byId("filters").classList.toggle("is-open")));
  });
}

/** @param {Context} context @param {boolean} coversAllDepths */
export function showFilters(context, coversAllDepths) {
  const { scope, state, depth, update } = context;
  if (builtFor !== scope) buildBackends(context);
  builtFor = scope;
  for (const box of byId("backend-list").querySelectorAll("input")) box.checked = !state.hide.includes(box.value);
  byId("backend-field").hidden = scope.backends.length < 2 && !state.hide.length;

  const search = inputById("filter-search");
  if (search.value !== state.q) search.value = state.q;
  const quants = [...new Set([...scope.quants, state.quant])].filter(Boolean);
  byId("filter-quant").replaceChildren(...selectOptions([["", "Any"], ...quants.map(asChoice)], state.quant));
  byId("quant-field").hidden = scope.quants.length < 2 && !state.quant;

  /** @type {[string, string][]} */
  const depths = scope.depths.map((value) => [String(value), value ? formatCount(value) : "Default"]);
  byId("context-chips").replaceChildren(
    ...segmentButtons("depth", depths, `${depth}`, (value) => update({ depth: +value })),
  );
  byId("context-field").hidden = coversAllDepths || depths.length < 2;
  showSizes(context);

  const settings = [...scope.sweeps.keys()].map((key) => state.options.get(`set.${key}`));
  const active = [state.q, state.quant, state.hide.length, state.min ?? state.max, ...settings].filter(Boolean).length;
  byId("filters-toggle").textContent = active ? `Filters (${active})` : "Filters";
}

/** Backends of one base name stand together, and only the first spells out the name. @param {Context} context */
function buildBackends({ site, scope }) {
  const groups = [...Map.groupBy(scope.backends, ({ base }) => base)].map(([base, backends]) =>
    h(
      "div",
      { class: "backend-group" },
      backends.map(({ name, tags }, index) =>
        h(
          "label",
          { title: name },
          h("input", { type: "checkbox", value: name, "aria-label": name, "data-key": `backend:${name}` }),
          (index === 0 || !tags.length) && base,
          tags.map((tag) => tagPill(site, tag)),
        ),
      ),
    ),
  );
  byId("backend-list").replaceChildren(...groups);
}

/** @param {Context} context */
function showSizes({ scope: { sizes }, state }) {
  const last = sizes.length - 1;
  byId("size-field").hidden = last < 1 && (state.min ?? state.max) === null;
  if (last < 0) return;
  const first = sizes.findIndex((size) => size >= (state.min ?? 0));
  const stops = [
    first < 0 ? last : first,
    Math.max(
      0,
      sizes.findLastIndex((size) => size <= (state.max ?? size)),
    ),
  ];
  const texts = [state.min ?? sizes[0], state.max ?? sizes[last]].map(formatParams);
  ["sizeLo", "sizeHi"].map(inputById).forEach((thumb, index) => {
    thumb.max = String(last);
    thumb.value = String(stops[index]);
    thumb.setAttribute("aria-valuetext", texts[index]);
    byId("size-range").style.setProperty(index ? "--to" : "--from", String(stops[index] / (last || 1)));
  });
  // Where the thumbs meet, the one with room to move lies on top.
  byId("sizeLo").style.zIndex = stops[0] > last / 2 ? "2" : "";
  byId("size-values").textContent = texts.join(" – ");
}
