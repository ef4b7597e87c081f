// The state and its URL fragment. Links are permanent, so a key keeps its meaning once it is released.

/** @import {Change, SiteData, State} from "../types.js" */

const TEXTS = /** @type {const} */ (["q", "quant", "experiment", "machine", "campaign", "columns"]);
const [MIN, MAX] = ["min-params", "max-params"];
const LISTS = /** @type {const} */ (["hide", "order", "plot"]);
const FIXED = new Set(["view", "depth", ...TEXTS, MIN, MAX, ...LISTS]);

/** @param {string} fragment @param {SiteData} site @param {boolean} isNarrow Whether the screen is a phone's. */
export function openingState(fragment, site, isNarrow) {
  const asked = fragment.replace(/^#/, "") || site.start;
  return parseState(asked, isNarrow && !asked ? site.narrowView : site.defaultView);
}

/** `flags` is another name for `compare`. @param {string} fragment @param {string} defaultView @returns {State} */
export function parseState(fragment, defaultView) {
  const params = new URLSearchParams(fragment.replace(/^#/, ""));
  const text = (/** @type {string} */ key) => params.get(key) ?? "";
  const number = (/** @type {string} */ key) => (text(key) && Number.isFinite(+text(key)) ? +text(key) : null);
  return {
    view: (text("view") || defaultView).replace(/^flags$/, "compare"),
    depth: number("depth"),
    q: text("q"),
    quant: text("quant"),
    min: number(MIN),
    max: number(MAX),
    experiment: text("experiment"),
    machine: text("machine"),
    campaign: text("campaign"),
    columns: text("columns"),
    hide: params.getAll("hide"),
    order: params.getAll("order"),
    plot: params.getAll("plot"),
    options: new Map([...params].filter(([key, value]) => value && !FIXED.has(key))),
  };
}

/** @param {State} state */
export function formatState(state) {
  const params = new URLSearchParams({ view: state.view });
  const singles = [
    ["depth", state.depth],
    ...TEXTS.map((key) => [key, state[key]]),
    [MIN, state.min],
    [MAX, state.max],
  ];
  for (const [key, value] of singles) if (value !== null && value !== "") params.append(String(key), String(value));
  for (const [key, value] of state.options) params.append(key, value);
  for (const key of LISTS) for (const value of state[key]) params.append(key, value);
  return `#${params}`;
}

/** @param {State} state @param {Change} change @returns {State} */
export function changeState(state, change) {
  const options = new Map([...state.options, ...Object.entries(change.options ?? {})]);
  return { ...state, ...change, options: new Map([...options].filter(([, value]) => value)) };
}

/** The change that clears every filter and the layout, but stays in the same place. @param {State} state
 * @returns {Change} */
export function resetChange(state) {
  const { view, experiment, machine } = state;
  const kept = ["tool", "concurrency", "embed"];
  const cleared = [...state.options.keys()].filter((key) => !kept.includes(key));
  const options = Object.fromEntries(cleared.map((key) => [key, ""]));
  const columns = state.columns === "machine" ? "machine" : "";
  return { ...parseState("", view), experiment, machine, columns, options };
}
