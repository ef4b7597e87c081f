// The row of controls. What is not in sight stands behind "More filters", and shows as a chip when it is set.

/** @import {Change, Choices, Context, Drawing, Menu, View} from "../types.js" */
import { formatCount } from "../core/format.js";
import { depthAmong } from "../core/sheet.js";
import { resetChange } from "../core/state.js";
import { showBackends, wireBackends } from "./backends.js";
import { byId, h, inputById } from "./dom.js";
import { campaignMenu, columnsMenu, experimentMenu, machineMenu, sweepMenus } from "./menus.js";
import { concurrencyMenu, toolMenu } from "./parts.js";
import { setChildren } from "./patch.js";
import { showSizes, wireSizes } from "./sizes.js";
import { asChoice, menuField, segmentButtons, selectOptions } from "./widgets.js";

/**
 * @typedef {object} Filter
 * @property {HTMLElement} field
 * @property {boolean} isOffered
 * @property {boolean} isInSight
 * @property {string} [chip] What is set, in words.
 * @property {Change} clear
 */

const MOST_DEPTH_BUTTONS = 4;
export const narrowScreen = matchMedia("(max-width: 720px)");

/** @param {() => Context} current @param {() => void} redraw */
export function wireFilters(current, redraw) {
  const [search, quant] = [inputById("filter-search"), inputById("filter-quant")];
  search.addEventListener("input", () => current().update({ q: search.value }, "search"));
  quant.addEventListener("change", () => current().update({ quant: quant.value }));
  byId("reset-layout").addEventListener("click", () => current().update(resetChange(current().state)));
  narrowScreen.addEventListener("change", redraw);
  wireSizes(current);
  wireBackends(current);
}

/** The five filters of the template are moved and never rebuilt, which keeps their focus and their ids.
 * Returns those that are set, in words.
 * @param {Context} context @param {View} view @param {Drawing} drawing */
export function showFilters(context, view, drawing) {
  const hasScope = view.covers === "sheet" || view.covers === "experiments";
  const lasting = [searchFilter(context, view), ...modelFilters(context, hasScope), ...depthFilters(context, drawing)];
  const backends = backendFilter(context, drawing, hasScope);
  const menus = [
    ...(drawing.menus ?? []),
    ...(view.covers === "site" ? [] : [campaignMenu(context, view)]),
    ...(view.hasAxis ? [columnsMenu(context)] : []),
    ...(hasScope ? sweepMenus(context) : []),
  ];
  const filters = [...lasting, backends, ...menus.map((menu) => menuFilter(context, menu))];
  for (const { field, isOffered } of filters) field.hidden = !isOffered;
  const inSight = (/** @type {Filter[]} */ some) => some.filter(({ isInSight }) => isInSight).map(({ field }) => field);
  const folded = filters.filter(({ isInSight }) => !isInSight);
  const places = [
    ...(drawing.spansConcurrencies ? [] : [concurrencyMenu(context)]),
    ...(hasScope
      ? [experimentMenu(context, view), ...(drawing.spansMachines ? [] : [machineMenu(context, view)])]
      : []),
  ];

  setChildren(
    byId("more-panel"),
    folded.map(({ field }) => field),
  );
  setChildren(byId("main-filters"), inSight(lasting));
  setChildren(byId("backend-place"), inSight([backends]));
  byId("tool-place").replaceChildren(menuField(context, toolMenu(context)));
  byId("scope-controls").replaceChildren(
    ...places.map((menu) => menuField(context, menu)),
    ...(drawing.controls ?? []),
  );
  byId("more-filters").hidden = !folded.some(({ isOffered }) => isOffered);
  byId("chips").replaceChildren(
    ...folded.flatMap((filter) => (filter.isOffered && filter.chip ? chip(context, filter) : [])),
  );
  return filters.flatMap((filter) => (filter.isOffered && filter.chip) || []);
}

/** @param {Context} context @param {Filter} filter */
function chip({ update }, { field, chip: text, clear }) {
  const attributes = { "data-key": `chip:${field.id || field.dataset.field}`, "aria-label": `Remove ${text}` };
  return h("button", { type: "button", class: "chip", onclick: () => update(clear), ...attributes }, text);
}

/** @param {Context} context */
const isWideGrid = ({ state }) => state.view === "grid" && !narrowScreen.matches;

/** @param {Context} context @param {Menu} menu @returns {Filter} */
function menuFilter(context, menu) {
  const { label, choices, chosen, usual, change } = menu;
  return {
    field: menuField(context, menu),
    isOffered: choices.length > 1,
    isInSight: false,
    chip: chosen === usual ? "" : `${label}: ${new Map(choices).get(chosen)}`,
    clear: change(usual),
  };
}

/** @param {Context} context @param {View} view @returns {Filter} */
function searchFilter({ state }, { covers }) {
  const search = inputById("filter-search");
  if (search.value !== state.q) search.value = state.q;
  search.placeholder = covers === "site" ? "Find your card" : "Search models";
  search.ariaLabel = covers === "site" ? "Find your card or machine" : "Search models";
  return { field: byId("search-field"), isOffered: true, isInSight: true, chip: state.q, clear: { q: "" } };
}

/** @param {Context} context @param {boolean} hasScope @returns {Filter[]} */
function modelFilters(context, hasScope) {
  const { scope, state } = context;
  const quants = [...new Set([...scope.quants, state.quant])].filter(Boolean);
  byId("filter-quant").replaceChildren(...selectOptions([["", "Any"], ...quants.map(asChoice)], state.quant));
  const sizes = showSizes(context);
  const hasSize = (state.min ?? state.max) !== null;
  return [
    {
      field: byId("quant-field"),
      isOffered: hasScope && (quants.length > 1 || state.quant !== ""),
      isInSight: isWideGrid(context),
      chip: state.quant,
      clear: { quant: "" },
    },
    {
      field: byId("size-field"),
      isOffered: hasScope && (scope.sizes.length > 1 || hasSize),
      isInSight: isWideGrid(context),
      chip: hasSize ? sizes : "",
      clear: { min: null, max: null },
    },
  ];
}

/** A few depths are buttons, and more are a menu. @param {Context} context @param {Drawing} drawing
 * @returns {Filter[]} */
function depthFilters(context, { depths = context.scope.depths, startsOnAllDepths }) {
  /** @type {Choices} */
  const choices = depths.map((depth) => [String(depth), formatCount(depth)]);
  if (startsOnAllDepths && choices.length) choices[0][1] = "All";
  const chosen = String(depthAmong(depths, context.state.depth));
  const change = (/** @type {string} */ depth) => ({ depth: Number(depth) });
  const menu = { id: "filter-depth", label: "Depth", choices, chosen, usual: String(depths[0] ?? 0), change };
  const filter = { ...menuFilter(context, menu), isInSight: !narrowScreen.matches };
  const isFew = depths.length <= MOST_DEPTH_BUTTONS;
  const buttons = segmentButtons("depth", isFew ? choices : [], chosen, (depth) => context.update(change(depth)));
  byId("context-chips").replaceChildren(...buttons);
  return [
    { ...filter, field: byId("context-field"), isOffered: isFew && filter.isOffered },
    ...(isFew ? [] : [filter]),
  ];
}

/** @param {Context} context @param {Drawing} drawing @param {boolean} hasScope @returns {Filter} */
function backendFilter(context, { columns = context.scope.columns }, hasScope) {
  const count = showBackends(context, columns);
  const hidden = columns.filter(({ key }) => context.state.hide.includes(key));
  return {
    field: byId("backend-field"),
    isOffered: hasScope && (count > 1 || hidden.length > 0),
    isInSight: isWideGrid(context),
    chip: hidden.length > 1 ? `${hidden.length} columns hidden` : hidden[0] && `Without ${hidden[0].key}`,
    clear: { hide: [] },
  };
}
