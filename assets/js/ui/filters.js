// The controls above every view. They are built once for a scope and then only brought up to date, which keeps focus.

/** @import {Column, Context, Drawing, View} from "../types.js" */
import { formatCount, formatParams } from "../core/format.js";
import { depthAmong } from "../core/sheet.js";
import { resetChange } from "../core/state.js";
import { byId, h, inputById } from "./dom.js";
import { tagPill } from "./names.js";
import { asChoice, segmentButtons, selectOptions } from "./widgets.js";

let builtFor = "";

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
    // Those of other campaigns too, so that "only this backend" still holds in them.
    const { scope, update } = current();
    const others = scope.sheets.flatMap(({ machine }) => machine.columns.map(({ name }) => name));
    update({ hide: [...new Set([...scope.columns.map(({ key }) => key), ...others])] });
  });
  byId("reset-layout").addEventListener("click", () => current().update(resetChange(current().state)));
  const toggle = byId("filters-toggle");
  toggle.addEventListener("click", () => {
    toggle.setAttribute("aria-expanded", String(byId("filters").classList.toggle("is-open")));
  });
}

/** @param {Context} context @param {View} view @param {Drawing} drawing */
export function showFilters(context, { covers }, { columns = context.scope.columns, depths = context.scope.depths }) {
  const { scope, state, update } = context;
  const isFiltered = covers !== "site" && covers !== "model";
  if (builtFor !== JSON.stringify(columns)) buildBackends(context, columns);
  builtFor = JSON.stringify(columns);
  for (const box of byId("backend-list").querySelectorAll("input")) box.checked = !state.hide.includes(box.value);
  byId("backend-field").hidden = !isFiltered || (columns.length < 2 && !state.hide.length);

  const search = inputById("filter-search");
  if (search.value !== state.q) search.value = state.q;
  search.placeholder = covers === "site" ? "Find your card" : "Search models";
  search.ariaLabel = covers === "site" ? "Find your card or machine" : null;
  search.parentElement?.toggleAttribute("hidden", covers === "model");
  const quants = [...new Set([...scope.quants, state.quant])].filter(Boolean);
  byId("filter-quant").replaceChildren(...selectOptions([["", "Any"], ...quants.map(asChoice)], state.quant));
  byId("quant-field").hidden = !isFiltered || (scope.quants.length < 2 && !state.quant);

  /** @type {[string, string][]} */
  const choices = depths.map((value) => [String(value), value ? formatCount(value) : "Default"]);
  byId("context-chips").replaceChildren(
    ...segmentButtons("depth", choices, `${depthAmong(depths, state.depth)}`, (value) => update({ depth: +value })),
  );
  byId("context-field").hidden = depths.length < 2;
  showSizes(context);
  byId("size-field").hidden ||= !isFiltered;

  const settings = [...scope.sweeps.keys()].map((key) => state.options.get(`set.${key}`));
  const active = [state.q, state.quant, state.hide.length, state.min ?? state.max, ...settings].filter(Boolean).length;
  byId("filters-toggle").textContent = active ? `Filters (${active})` : "Filters";
}

/** Columns of one base name stand together, and only the first spells out the name.
 * @param {Context} context @param {Column[]} all */
function buildBackends({ site }, all) {
  const groups = [...Map.groupBy(all, ({ base }) => base)].map(([base, columns]) =>
    h(
      "div",
      { class: "backend-group" },
      columns[0].variant && h("span", { class: "muted" }, base),
      columns.map(({ key, tags, variant }, index) =>
        h(
          "label",
          { title: key },
          h("input", { type: "checkbox", value: key, "aria-label": key, "data-key": `backend:${key}` }),
          !variant && (index === 0 || !tags.length) && base,
          tags.map((tag) => tagPill(site, tag)),
          variant,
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
