// What stands around every view: the header's facts, the tabs, and the places that a drawing fills.

/** @import {Change, Context, Drawing, View} from "../types.js" */
import { modelFilter, shownColumns } from "../core/filter.js";
import { formatPart, plural } from "../core/format.js";
import { byId, h } from "./dom.js";
import { showFilters } from "./filters.js";
import { setChildren } from "./patch.js";
import { showScopeControls } from "./scope-controls.js";

const MOST_NAMED_MACHINES = 3;
const actions = h("span", { class: "contents" });
let lastPlace = "";

/** @param {Context} context @param {View} view @param {[string, View][][]} tabs @param {Drawing} drawing */
export function showFrame(context, view, tabs, drawing) {
  document.body.dataset.view = context.state.view;
  showTabs(context, view, tabs);
  showFacts(drawing.facts ?? factsOf(context));
  for (const note of document.querySelectorAll(".notes [data-machine]")) {
    const machine = context.site.machines[Number(note.getAttribute("data-machine"))];
    note.toggleAttribute(
      "hidden",
      view.covers === "site" || !context.scope.sheets.some((sheet) => sheet.machine === machine),
    );
  }
  showScopeControls(context, view, drawing);
  showFilters(context, view, drawing);
}

/** @param {Context} context @param {View} current @param {[string, View][][]} tabs */
function showTabs({ state, href }, current, tabs) {
  const links = tabs.flatMap((group, number) =>
    group.map(([view, { label, covers }], place) => {
      /** @type {Change} */
      const change = {
        view,
        // The scoreboard's search is for machines, and the summary is of every model.
        ...((covers === "site") !== (current.covers === "site") && { q: "" }),
        options: { limit: "", ...(covers === "experiment" && { model: "" }) },
      };
      const attributes = { "data-key": `view:${view}`, "aria-current": view === state.view && "page" };
      return h("a", { href: href(change), class: number > 0 && place === 0 && "starts-group", ...attributes }, label);
    }),
  );
  byId("views").replaceChildren(...links);
}

/** Answer a press on a tab before its view is drawn. @param {Element} link */
export function markTab(link) {
  if (link.parentElement !== byId("views")) return;
  for (const tab of byId("views").children) tab.ariaCurrent = tab === link ? "page" : null;
}

/** @param {string[]} facts */
const showFacts = (facts) => byId("facts").replaceChildren(...facts.flatMap((fact) => [h("span", {}, fact), " "]));

/** @param {Context} context */
function factsOf({ scope: { sheets } }) {
  if (sheets.length > MOST_NAMED_MACHINES) return [plural(sheets.length, "machine")];
  const facts =
    sheets.length > 1
      ? sheets.map(({ machine: { name }, data: { facts } }) =>
          name.includes(facts[0] ?? "") ? name : `${name}: ${facts[0]}`,
        )
      : sheets[0].data.facts;
  return sheets.every(({ machine }) => machine.isOrdered) ? facts : [...facts, "Which campaign is newer is unknown"];
}

/** @param {Context} context @param {Drawing} drawing @param {boolean} isMidGesture */
export function showDrawing(context, drawing, isMidGesture) {
  const { view, options } = context.state;
  const [toolbar, tables] = [byId("toolbar"), byId("tables")];

  byId("stats-line").textContent = drawing.stats ?? countShown(context);
  if (!actions.isConnected) byId("stats-line").after(actions);
  actions.replaceChildren(...(drawing.actions ?? []));
  byId("verdict").replaceChildren(...(drawing.verdict ?? []));
  // A field that is being typed in is left alone, or it would lose its caret.
  const isTyping = isMidGesture && toolbar.querySelector("input[type=number]:focus");
  if (!isTyping) toolbar.replaceChildren(...(drawing.toolbar ?? []));
  tables.onscroll = window.onresize = null;
  tables.tabIndex = view === "grid" ? 0 : -1;
  setChildren(tables, drawing.body);
  stopWaiting();

  const place = `${view} ${view === "model" && options.get("model")}`;
  if (place !== lastPlace) requestAnimationFrame(lastPlace ? startAtTop : showTab);
  lastPlace = place;
  drawing.mounted?.();
  dispatchEvent(new Event("drawn"));
}

function startAtTop() {
  scrollTo(0, 0);
  showTab();
}

/** On a phone the tabs scroll sideways. */
function showTab() {
  const [tabs, tab] = [byId("views"), byId("views").querySelector("[aria-current]")];
  if (tab instanceof HTMLElement) tabs.scrollLeft = tab.offsetLeft + tab.offsetWidth + 48 - tabs.clientWidth;
}

/** No figure of the last drawing may stay under controls that say something else.
 * @param {unknown} error @param {boolean} hasControls */
export function showError(error, hasControls) {
  const message = error instanceof Error ? error.message : String(error);
  for (const id of ["verdict", "toolbar", "stats-line", "facts"]) byId(id).replaceChildren();
  actions.replaceChildren();
  const home = !hasControls && h("p", {}, h("a", { href: "index.html" }, "Open the front page"));
  byId("tables").replaceChildren(h("div", { class: "empty", role: "alert" }, h("p", {}, message), home));
  stopWaiting();
}

function stopWaiting() {
  byId("tables").removeAttribute("aria-busy");
  byId("tables").classList.remove("is-waiting");
}

/** @param {Context} context */
function countShown({ scope, state, depth }) {
  const rows = scope.sheets.flatMap((sheet) => sheet.rows);
  const hasModel = modelFilter(state);
  const [models, columns] = [new Set(), new Set()];
  for (const sheet of scope.sheets) {
    let last;
    for (const { row } of sheet.cellsAt(depth)) {
      if (row !== last && hasModel(row)) models.add(row.model);
      last = row;
    }
    for (const test of sheet.tests) if (test.depth === depth) for (const { key } of test.columns) columns.add(key);
  }
  const shown = shownColumns(scope, state).filter(({ key }) => columns.has(key));
  const noun = scope.columns.some(({ variant }) => variant) ? "variant" : "backend";
  // A lone backend has no checkbox, and in a sweep no heading either.
  const isLone = scope.columns.length === 1 && shown.length === 1;
  const backends = isLone ? ` on ${shown[0].key}` : `, ${formatPart(shown.length, scope.columns.length, noun)}`;
  return formatPart(models.size, new Set(rows.map((row) => row.model)).size, "model") + backends;
}
