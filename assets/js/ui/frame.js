// What stands around every view: the header's facts, the tabs, and the places that a drawing fills.

/** @import {Context, Drawing, Fact, MachineData, View} from "../types.js" */
import { shownCells } from "../core/filter.js";
import { formatPart, plural } from "../core/format.js";
import { showDetails } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { showEmbedding } from "./embed.js";
import { showFilters } from "./filters.js";
import { setChildren } from "./patch.js";
import { machineNames } from "./scopes.js";
import { dialogLink } from "./widgets.js";

const MOST_NAMED_MACHINES = 3;
let lastView = "";

/** @param {Context} context @param {View} view @param {Map<string, View>} offered @param {Drawing} drawing */
export function showFrame(context, view, offered, drawing) {
  const { site, scope, state } = context;
  document.body.dataset.view = state.view;
  showTabs(context, view, offered);
  const tool = drawing.spansConcurrencies ? site.tool : site.measuredWith;
  const facts = [
    ...(tool ? [asFact(`Measured with ${tool}`)] : []),
    ...(view.covers === "site" ? site.facts : factsOf(context)),
  ];
  document.getElementById("footer-tool")?.replaceChildren(site.tool);
  byId("facts").replaceChildren(...facts.flatMap((fact) => [factNode(fact), " "]));
  for (const note of document.querySelectorAll(".notes [data-machine]")) {
    const isShown = scope.sheets.some(({ machine }) => String(machine.number) === note.getAttribute("data-machine"));
    note.toggleAttribute("hidden", view.covers === "site" || !isShown);
  }
  showExplanation(view.covers === "site" ? site.machines : scope.sheets.map(({ machine }) => machine));
  const filters = showFilters(context, view, drawing);
  showEmbedding(context, view, site.concurrency > 1 ? [tool, ...filters] : filters);
}

/** The owner's explanation of an experiment stands above a view of that experiment alone.
 * @param {MachineData[]} machines Those that the view covers. */
function showExplanation(machines) {
  const shown = new Set(machines.map(({ experiment }) => experiment));
  for (const explanation of document.querySelectorAll(".explanation")) {
    const isAbout = shown.size === 1 && shown.has(explanation.getAttribute("data-experiment") ?? "");
    explanation.toggleAttribute("hidden", !isAbout);
  }
}

/** A tab leads to the site's first screen if that is one of its views, else to its first.
 * @param {Context} context @param {View} current @param {Map<string, View>} offered */
function showTabs({ site, href }, current, offered) {
  /** @param {[string, View]} entry @param {string | undefined} text @param {boolean} isCurrent */
  function link([name, { covers }], text, isCurrent) {
    // The scoreboard's search is for machines, and the summary is of every model.
    const search = (covers === "site") === (current.covers === "site") ? {} : { q: "" };
    const change = {
      view: name,
      ...search,
      options: { limit: "", ...(["summary", "compare"].includes(name) && { model: "", backend: "" }) },
    };
    return h("a", { href: href(change), "data-key": `view:${text}`, "aria-current": isCurrent && "page" }, text);
  }
  const tabs = Map.groupBy(offered, ([, { tab }]) => tab);
  const links = [...tabs].map(([tab, views]) => {
    const shown = views.find(([, view]) => view === current) ?? views.find(([name]) => name === site.defaultView);
    return link(shown ?? views[0], tab, tab === current.tab);
  });
  byId("views").replaceChildren(...links);
  const modes = current.mode ? (tabs.get(current.tab) ?? []) : [];
  byId("modes").replaceChildren(...modes.map((entry) => link(entry, entry[1].mode, entry[1] === current)));
  byId("modes").hidden = modes.length < 2;
}

/** @param {Context} context */
function factsOf({ site, scope, state }) {
  const { sheets } = scope;
  const names = machineNames(scope);
  const isOrdered = state.view !== "changes" || sheets[0].machine.isOrdered;
  if (sheets.length === 1)
    return [...textsOf(sheets[0]), ...(isOrdered ? [] : [asFact("Which campaign is newer is unknown")])];
  if (names.length > MOST_NAMED_MACHINES) return [asFact(plural(names.length, "machine"))];
  if (names.length > 1) return [...new Set(sheets.map(({ machine }) => machine.label))].map(asFact);
  if (site.machines.every((machine) => sheets.some((sheet) => sheet.machine === machine))) return site.facts;
  return textsOf(sheets[0]).filter((fact) =>
    sheets.every((sheet) => textsOf(sheet).some(([text]) => text === fact[0])),
  );
}

/** @param {import("../types.js").Sheet} sheet */
const textsOf = ({ data: { facts } }) => [...facts.machine, facts.builds, facts.dates].filter((fact) => fact !== null);

/** @param {string} text @returns {Fact} */
const asFact = (text) => [text, ""];

/** A fact that only some logs state says so when it is selected. @param {Fact} fact */
function factNode([text, share]) {
  const explain = () => showDetails(text, h("p", {}, `This is ${share}. Nothing is known of the others.`));
  return h("span", { "data-share": share }, share ? dialogLink("", explain, text, "is-quiet") : text);
}

/** @param {Context} context @param {Drawing} drawing @param {boolean} isMidGesture */
export function showDrawing(context, drawing, isMidGesture) {
  const { view } = context.state;
  const [toolbar, tables] = [byId("toolbar"), byId("tables")];

  byId("stats-line").textContent = drawing.stats ?? countCells(context);
  byId("verdict").replaceChildren(...(drawing.verdict ?? []));
  document.querySelector("main > .caveats")?.remove();
  // Above a grid, the figures need the room.
  if (view === "grid" || view === "overview") tables.after(...byId("verdict").querySelectorAll(".caveats"));
  // A field that is being typed in is left alone, or it would lose its caret.
  const isTyping = isMidGesture && toolbar.querySelector("input:focus");
  if (!isTyping) toolbar.replaceChildren(...(drawing.toolbar ?? []));
  tables.onscroll = window.onresize = null;
  tables.tabIndex = view === "grid" ? 0 : -1;
  setChildren(tables, drawing.body);
  stopWaiting();

  if (lastView && view !== lastView) requestAnimationFrame(() => scrollTo(0, 0));
  lastView = view;
  drawing.mounted?.();
  dispatchEvent(new Event("drawn"));
}

/** No figure of the last drawing may stay under controls that say something else.
 * @param {unknown} error @param {boolean} hasControls */
export function showError(error, hasControls) {
  const message = error instanceof Error ? error.message : String(error);
  for (const id of ["verdict", "toolbar", "stats-line", "facts"]) byId(id).replaceChildren();
  document.querySelector("main > .caveats")?.remove();
  showExplanation([]);
  const home = !hasControls && h("p", {}, h("a", { href: "index.html" }, "Open the front page"));
  byId("tables").replaceChildren(h("div", { class: "empty", role: "alert" }, h("p", {}, message), home));
  stopWaiting();
}

function stopWaiting() {
  byId("tables").removeAttribute("aria-busy");
  byId("tables").classList.remove("is-waiting");
}

/** @param {Context} context */
function countCells(context) {
  const cells = shownCells(context.scope, context.state, [context.depth]);
  const rows = new Set(cells.map(({ row }) => row));
  return countShown(context, [...rows], [...new Set(cells.map(({ column }) => column))]);
}

/** Returns words such as "3 of 15 models, 18 backends". @param {Context} context @param {{model: string}[]} rows
 * @param {{backend: string, isKnown: boolean}[]} columns Those of the runs that are shown. */
export function countShown({ scope, state }, rows, columns) {
  const countModels = (/** @type {{model: string}[]} */ some) => new Set(some.map(({ model }) => model)).size;
  const models = formatPart(countModels(rows), countModels(scope.sheets.flatMap((sheet) => sheet.rows)), "model");
  const [shown, all] = [columns, scope.columns].map((some) => [...new Set(some.map(({ backend }) => backend))]);
  if (!rows.length && state.q) return models;
  // A lone backend has no tick box, and in a sweep no heading either.
  if (all.length === 1 && shown.length === 1) return columns[0].isKnown ? `${models} on ${shown[0]}` : models;
  return `${models}, ${formatPart(shown.length, all.length, "backend")}`;
}
