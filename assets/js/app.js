// The loop: the state gives a scope, a view draws it, and the address keeps the state.

/** @import {Change, Context, Drawing, SiteData, State, View} from "./types.js" */
import { hiddenColumns } from "./core/filter.js";
import { depthAmong } from "./core/sheet.js";
import { changeState, formatState, openingState, parseState } from "./core/state.js";
import { wireHistory, writeAddress } from "./ui/address.js";
import { modelPage, openResult } from "./ui/arrival.js";
import { closeAllDialogs, closeTopDialog, wireDialogs } from "./ui/dialogs.js";
import { byId, keepingFocus } from "./ui/dom.js";
import { isEmbedded, leadOutOfFrame } from "./ui/embed.js";
import { narrowScreen, wireFilters } from "./ui/filters.js";
import { showDrawing, showError, showFrame } from "./ui/frame.js";
import { loadChosenPart } from "./ui/parts.js";
import { wirePopups } from "./ui/popups.js";
import { loadScope } from "./ui/scopes.js";
import { wireSharing } from "./ui/share.js";

const SLOW_MS = 300;

/** @param {SiteData} first The data of the page. @param {Map<string, View>} views */
export function start(first, views) {
  const stateAt = (/** @type {string} */ fragment) => openingState(fragment, first, narrowScreen.matches);
  let asked = stateAt(location.hash);
  /** @type {Context} */
  let context;
  /** @type {Drawing | undefined} */
  let drawing;
  let lastGesture = "";
  let turn = 0;

  /** @param {State} state @param {string} gesture Typing a word, or dragging a thumb, is one step back and not twenty. */
  function navigate(state, gesture) {
    writeAddress(formatState(state), gesture === "" || gesture !== lastGesture);
    [asked, lastGesture] = [state, gesture];
    render();
  }

  /** A control can outlive its drawing, so a change applies to the state as it is now.
   * @param {Change} change */
  function update(change, gesture = "") {
    navigate(changeState({ ...asked, depth: asked.depth ?? context.depth }, change), gesture);
  }

  /** @param {State} wanted */
  async function prepare(wanted) {
    const site = await loadChosenPart(first, wanted);
    const located = (await views.get(wanted.view)?.locate?.(site, wanted)) ?? wanted;
    const sheetScope = await loadScope(site, located, "sheet");
    const offered = new Map([...views].filter(([, view]) => view.isOffered(sheetScope, site)));
    const name =
      [located.view, parseState("", site.defaultView).view, "grid", "failures"].find((view) => offered.has(view)) ??
      "grid";
    const view = /** @type {View} */ (views.get(name));
    const scope = await loadScope(site, located, view.covers);
    const depth = depthAmong(scope.depths, located.depth);
    const state = { ...located, view: name, depth: located.depth ?? depth, hide: hiddenColumns(scope, located.hide) };
    const href = (/** @type {Change} */ change) => formatState(changeState(state, change));
    return { view, offered, next: { site, scope, state, depth, update, href } };
  }

  async function render() {
    turn += 1;
    const myTurn = turn;
    const tables = byId("tables");
    try {
      tables.ariaBusy = "true";
      // Dimming costs a repaint, so only a drawing that is slow to load gets it.
      setTimeout(() => myTurn === turn && tables.classList.toggle("is-waiting", tables.ariaBusy === "true"), SLOW_MS);
      if (asked.view === "model") return location.replace(await modelPage(await loadChosenPart(first, asked), asked));
      const result = asked.options.get("result");
      const { view, offered, next } = await prepare(changeState(asked, { options: { result: "" } }));
      if (myTurn !== turn) return;
      const pending = keepingFocus(() => view.draw(next)); // the grid redraws in place
      const drawn = pending instanceof Promise ? await pending : pending;
      if (myTurn !== turn) return;
      [context, drawing, asked] = [next, drawn, { ...next.state, depth: asked.depth }];
      keepingFocus(() => {
        showFrame(context, view, offered, drawn);
        showDrawing(context, drawn, lastGesture !== "");
      });
      if (result) openResult(context, result);
    } catch (error) {
      if (myTurn !== turn) return;
      drawing = undefined;
      showError(error, Boolean(context));
      reportError(error);
    }
  }

  wireDialogs();
  wirePopups();
  wireFilters(() => ({ ...context, state: asked }), render);
  wireSharing(() => ({ drawing, state: asked, site: context?.site }));
  // The page follows its own links, so that it alone decides what the history holds.
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#view='], a.model-name");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    // A frame has no way back, so its links open the whole site beside it.
    if (isEmbedded(asked)) return leadOutOfFrame(link);
    if (!link.getAttribute("href")?.startsWith("#")) return;
    event.preventDefault();
    closeAllDialogs();
    navigate(stateAt(link.getAttribute("href") ?? ""), "");
  });
  wireHistory(closeTopDialog, () => {
    closeAllDialogs();
    [asked, lastGesture] = [stateAt(location.hash), ""];
    return render();
  });
  addEventListener("themechange", () => asked.view === "charts" && render());
  render();
}
