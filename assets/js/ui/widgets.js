// Small pieces that several views share.

/** @import {Change, Choices, Context, Menu} from "../types.js" */
/** @import {Child} from "./dom.js" */
import { shownColumns } from "../core/filter.js";
import { formatCount, settingName } from "../core/format.js";
import { resetChange } from "../core/state.js";
import { h } from "./dom.js";

/** A choice that is its own label. @param {string} value @returns {[string, string]} */
export const asChoice = (value) => [value, value];

/** @param {string} key @returns {[string, string]} */
export const settingChoice = (key) => [key, settingName(key)];

/** @param {string} text */
export const muted = (text) => h("span", { class: "muted" }, text);

/** @param {number} ratio */
export const ratioTone = (ratio) => (ratio > 1.05 ? "gain" : ratio < 0.95 ? "loss" : "");

/** Terms and what they stand for. A term with nothing to say is left out. @param {[string, Child | Child[]][]} pairs */
export function pairList(pairs) {
  const items = pairs.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : []));
  return items.length > 0 && h("dl", { class: "pairs" }, items);
}

/** A menu with one choice is hidden. @param {Context} context @param {Menu} menu */
export function menuField({ update }, { id, label, choices, chosen, change }) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => update(change(event.target.value));
  const control = h("select", { id, "data-key": id, onchange }, selectOptions(choices, chosen));
  return h("label", { class: "field", "data-field": id, hidden: choices.length < 2 }, h("span", {}, label), control);
}

/** @param {Choices} choices @param {string} chosen */
export const selectOptions = (choices, chosen) =>
  choices.map(([value, text]) => Object.assign(h("option", { selected: value === chosen }, text), { value }));

/** @param {string} name @param {Choices} choices @param {string} chosen @param {(value: string) => void} choose */
export const segmentButtons = (name, choices, chosen, choose) =>
  choices.map(([value, label]) => {
    const attributes = { "data-key": `${name}:${value}`, "aria-pressed": String(value === chosen) };
    return h("button", { type: "button", value, onclick: () => choose(value), ...attributes }, label);
  });

/** The value of one of a view's options. The first choice is the default. @param {Context} context
 * @param {string} option @param {Choices} choices */
export const chosenOption = ({ state }, option, choices) =>
  (choices.find(([value]) => value === state.options.get(option)) ?? choices[0])?.[0] ?? "";

/** @param {Context} context @param {string} option @param {string} label @param {Choices} choices */
export function optionSegments(context, option, label, choices) {
  const choose = (/** @type {string} */ value) => context.update({ options: { [option]: value, limit: "" } });
  const buttons = segmentButtons(option, choices, chosenOption(context, option, choices), choose);
  const hidden = choices.length < 2;
  return h("div", { id: `option-${option}`, class: "segments", role: "group", "aria-label": label, hidden }, buttons);
}

/** Returns the menu of one of a view's options. @param {Context} context @param {string} option @param {string} label
 * @param {Choices} choices @returns {Menu} */
export function optionMenu({ state }, option, label, choices, usual = choices[0]?.[0] ?? "") {
  const chosen = choices.find(([value]) => value === state.options.get(option))?.[0] ?? usual;
  const change = (/** @type {string} */ value) => ({ options: { [option]: value === usual ? "" : value } });
  return { id: `option-${option}`, label, choices, chosen, usual, change };
}

/** A link to another state of the page. @param {Context} context @param {Change} change @param {...Child} children */
export const stateLink = (context, change, ...children) => h("a", { href: context.href(change) }, ...children);

/** Text that opens a dialog. @param {string} key @param {() => void} onclick @param {Child} text */
export const dialogLink = (key, onclick, text, tone = "") =>
  h("button", { type: "button", class: `link ${tone}`, "data-key": key, "aria-haspopup": "dialog", onclick }, text);

/** @param {Context} context */
export function emptyState(context, advice = "") {
  const { scope, state } = context;
  const hasBackends = shownColumns(scope, state).length > 0;
  const [title, text, label, change] = hasBackends
    ? [
        "Nothing matches these filters",
        advice || "Try fewer search words, or another quant, size or depth.",
        "Reset filters",
        resetChange(state),
      ]
    : ["No backend is selected", "Tick at least one backend among the filters.", "Show all backends", { hide: [] }];
  const button = h(
    "button",
    { type: "button", class: "button", "data-key": "empty", onclick: () => context.update(change) },
    label,
  );
  return h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, text), button);
}

/** The start of a long list, and a button for more. @template T @param {Context} context @param {T[]} items
 * @param {number} step @returns {[T[], Node[]]} */
export function firstItems(context, items, step) {
  const count = Math.max(step, Number(context.state.options.get("limit")) || 0);
  if (items.length <= count) return [items, []];
  const onclick = () => context.update({ options: { limit: String(count + step) } }, "limit");
  const button = h("button", { type: "button", class: "button", "data-key": "more", onclick }, "Show more");
  return [
    items.slice(0, count),
    [h("p", { class: "more" }, `${formatCount(count)} of ${formatCount(items.length)} `, button)],
  ];
}

/** A heading that starts with "#" is a column of numbers. The first cell of a row heads it.
 * @param {string} label @param {string[]} header @param {(Child | Child[])[][]} rows */
export function listTable(label, header, rows) {
  const classes = header.map((name) => name.startsWith("#") && "number");
  const names = header.map((name) => name.replace(/^#/, ""));
  const head = names.map((name, place) => h("th", { scope: "col", class: classes[place] }, name));
  const body = rows.map(([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell, place) => h("td", { class: classes[place + 1], "data-label": names[place + 1] }, cell)),
    ),
  );
  const table = h("table", { class: "list" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, table);
}
