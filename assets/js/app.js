// The loop: the URL gives the state, the state gives a scope and its tables, and a view draws them.

/** @import {Context, Drawing, Scope, Sheet, SiteData, State, View} from "./types.js" */
import { modelFilter, shownBackends } from "./core/filter.js";
import { formatCount, plural } from "./core/format.js";
import { makeTables } from "./core/pivot.js";
import { makeScope, makeSheet } from "./core/sheet.js";
import { changeState, formatState, parseState } from "./core/state.js";
import { wireDialogs } from "./ui/dialogs.js";
import { byId, h, keepingFocus } from "./ui/dom.js";
import { showFilters, wireFilters } from "./ui/filters.js";
import { load } from "./ui/loader.js";
import { setChildren } from "./ui/patch.js";
import { showHeader, showScopeControls } from "./ui/scope-controls.js";
import { wireSharing } from "./ui/share.js";
import { verdict } from "./ui/verdict.js";

/** @param {SiteData} site @param {Map<string, View>} views */
export function start(site, views) {
  /** @type {Map<string, Scope>} */
  const scopes = new Map();
  /** @type {Context} */
  let context;
  /** @type {Drawing | undefined} */
  let drawing;
  let lastGesture = "";
  let turn = 0;

  const readState = () => parseState(location.hash, site.defaultView);

  /** @param {State} state @param {string} gesture */
  function navigate(state, gesture) {
    // Typing a word, or dragging a thumb, is one step back and not twenty.
    const isSameGesture = gesture !== "" && gesture === lastGesture;
    if (formatState(state) !== location.hash)
      history[isSameGesture ? "replaceState" : "pushState"](null, "", formatState(state));
    lastGesture = gesture;
    render();
  }

  async function render() {
    turn += 1;
    const [myTurn, asked] = [turn, readState()];
    try {
      const key = JSON.stringify([asked.machine, asked.campaign, asked.columns === "machine"]);
      const scope = scopes.get(key) ?? makeScope(await loadSheets(site, asked));
      scopes.set(key, scope);
      if (myTurn !== turn) return;
      const offered = new Map([...views].filter(([, view]) => view.isOffered(scope)));
      const [name, view] = [...offered].find(([id]) => id === asked.view) ?? [...offered][0];
      context = makeContext(site, scope, { ...asked, view: name }, navigate);
      keepingFocus(() => showFrame(context, offered));
      const pending = keepingFocus(() => view.draw(context)); // the grid redraws in place
      if (pending instanceof Promise) byId("tables").setAttribute("aria-busy", "true");
      const next = pending instanceof Promise ? await pending : pending;
      if (myTurn !== turn) return;
      drawing = next;
      keepingFocus(() => showDrawing(context, next, lastGesture !== ""));
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      byId("tables").replaceChildren(h("p", { class: "empty", role: "alert" }, message));
      byId("tables").removeAttribute("aria-busy");
      reportError(error);
    }
  }

  wireDialogs();
  wireFilters(() => context);
  wireSharing(() => ({ drawing, view: context.state.view }));
  addEventListener("hashchange", () => {
    lastGesture = "";
    render();
  });
  addEventListener("themechange", () => document.body.dataset.view === "charts" && render());
  render();
}

/** @param {SiteData} site @param {State} state @returns {Promise<Sheet[]>} */
function loadSheets(site, state) {
  const chosen = site.machines.find(({ name }) => name === state.machine) ?? site.machines[0];
  const machines = state.columns === "machine" ? site.machines : [chosen];
  return Promise.all(
    machines.map(async (machine) => {
      const named = machines.length === 1 && machine.campaigns.find(({ name }) => name === state.campaign);
      const campaign = named || machine.campaigns[machine.campaigns.length - 1];
      const data = typeof campaign.sheet === "string" ? await load(campaign.sheet) : campaign.sheet;
      return makeSheet(data, machine, campaign);
    }),
  );
}

/** @param {SiteData} site @param {Scope} scope @param {State} asked
 * @param {(state: State, gesture: string) => void} navigate @returns {Context} */
function makeContext(site, scope, asked, navigate) {
  const depth = scope.depths.find((value) => value === asked.depth) ?? scope.depths[0] ?? 0;
  const state = { ...asked, depth };
  /** @type {Context["tables"] | undefined} */
  let tables;
  return {
    site,
    scope,
    state,
    depth,
    get tables() {
      tables ??= makeTables(scope, state, depth);
      return tables;
    },
    // A control can outlive its drawing, so a change applies to the URL as it is now.
    update: (change, gesture = "") => {
      const now = parseState(location.hash, state.view);
      navigate(changeState({ ...now, depth: now.depth ?? depth }, change), gesture);
    },
    href: (change) => formatState(changeState(state, change)),
  };
}

/** @param {Context} context @param {Map<string, View>} offered */
function showFrame(context, offered) {
  const { state } = context;
  const tabs = [...offered].map(([view, { label }]) => {
    const href = context.href({ view, options: { limit: "" } });
    return h("a", { href, "data-key": `view:${view}`, "aria-current": view === state.view && "page" }, label);
  });
  byId("views").replaceChildren(...tabs);
  showHeader(context);
  showScopeControls(context);
  showFilters(context, offered.get(state.view)?.coversAllDepths?.(context) ?? false);
}

/** @param {Context} context @param {Drawing} drawing @param {boolean} isMidGesture */
function showDrawing(context, drawing, isMidGesture) {
  const { view } = context.state;
  const [toolbar, tables] = [byId("toolbar"), byId("tables")];

  document.body.dataset.view = view;
  byId("stats-line").textContent = drawing.stats ?? countShown(context);
  byId("verdict").replaceChildren(...(view === "grid" ? verdict(context) : []).flatMap((part) => part || []));
  // A field that is being typed in is left alone, or it would lose its caret.
  const isTyping = isMidGesture && toolbar.querySelector("input[type=number]:focus");
  if (!isTyping) toolbar.replaceChildren(...(drawing.toolbar ?? []));
  tables.onscroll = window.onresize = null;
  tables.tabIndex = view === "grid" ? 0 : -1;
  setChildren(tables, drawing.body);
  tables.removeAttribute("aria-busy");

  drawing.mounted?.();
  dispatchEvent(new Event("drawn"));
}

/** @param {Context} context */
function countShown({ scope, state }) {
  const rows = scope.sheets.flatMap((sheet) => sheet.rows);
  const models = (/** @type {typeof rows} */ some) => new Set(some.map((row) => row.model)).size;
  const part = (/** @type {number} */ shown, /** @type {number} */ all, /** @type {string} */ noun) =>
    (shown < all ? `${formatCount(shown)} of ` : "") + plural(all, noun);
  const shown = shownBackends(scope, state);
  // A lone backend has no checkbox, and in a sweep no heading either.
  const isLone = scope.backends.length === 1 && shown.length === 1;
  const backends = isLone ? ` on ${shown[0].name}` : `, ${part(shown.length, scope.backends.length, "backend")}`;
  return part(models(rows.filter(modelFilter(state))), models(rows), "model") + backends;
}
