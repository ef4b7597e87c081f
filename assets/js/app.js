// The loop: the state gives a scope, a view draws it, and the address keeps the state.

/** @import {Change, Context, Drawing, SiteData, State, View} from "./types.js" */
import { hiddenColumns } from "./core/filter.js";
import { depthAmong } from "./core/sheet.js";
import { changeState, formatState, openingState } from "./core/state.js";
import { writeAddress } from "./ui/address.js";
import { wireDialogs } from "./ui/dialogs.js";
import { afterPaint, byId, keepingFocus } from "./ui/dom.js";
import { wireFilters } from "./ui/filters.js";
import { markTab, showDrawing, showError, showFrame } from "./ui/frame.js";
import { loadScope } from "./ui/scopes.js";
import { wireSharing } from "./ui/share.js";

/** @param {SiteData} site @param {Map<string, View>[]} groups The views, as the tabs group them. */
export function start(site, groups) {
  const views = new Map(groups.flatMap((group) => [...group]));
  let asked = openingState(location.hash, site);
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
    const located = (await views.get(wanted.view)?.locate?.(site, wanted)) ?? wanted;
    const home = await loadScope(site, located);
    const isOffered = (/** @type {string} */ name) => views.get(name)?.isOffered(home, site) ?? false;
    const name = [located.view, site.defaultView, "grid", "failures"].find(isOffered) ?? "grid";
    const view = /** @type {View} */ (views.get(name));
    const isWide = view.covers === "experiment" && !located.machine && !located.campaign;
    const scope = isWide ? await loadScope(site, { ...located, columns: "machine" }) : home;
    const depth = depthAmong(scope.depths, located.depth);
    const state = { ...located, view: name, depth: located.depth ?? depth, hide: hiddenColumns(scope, located.hide) };
    const href = (/** @type {Change} */ change) => formatState(changeState(state, change));
    const tabs = groups.map((group) =>
      [...group].filter(([own]) => isOffered(own) && (own !== "model" || own === name)),
    );
    return { view, tabs, next: { site, scope, state, depth, update, href } };
  }

  async function render() {
    turn += 1;
    const myTurn = turn;
    try {
      byId("tables").setAttribute("aria-busy", "true");
      // Dimming costs a repaint, so only a drawing that is slow to load gets it.
      setTimeout(
        () => myTurn === turn && byId("tables").classList.toggle("is-waiting", byId("tables").ariaBusy === "true"),
        300,
      );
      // The grid, or a new view, takes more than a frame, so the control answers first.
      if (context && (asked.view === "grid" || asked.view !== context.state.view)) await afterPaint();
      if (myTurn !== turn) return;
      const { view, tabs, next } = await prepare(asked);
      if (myTurn !== turn) return;
      const pending = keepingFocus(() => view.draw(next)); // the grid redraws in place
      const drawn = pending instanceof Promise ? await pending : pending;
      if (myTurn !== turn) return;
      [context, drawing, asked] = [next, drawn, { ...next.state, depth: asked.depth }];
      keepingFocus(() => {
        showFrame(context, view, tabs, drawn);
        showDrawing(context, drawn, lastGesture !== "");
      });
    } catch (error) {
      if (myTurn !== turn) return;
      drawing = undefined;
      showError(error, Boolean(context));
      reportError(error);
    }
  }

  wireDialogs();
  wireFilters(() => ({ ...context, state: asked }));
  wireSharing(() => ({ drawing, view: asked.view }));
  // The page follows its own links, so that it alone decides what the history holds.
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#view=']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    markTab(link);
    navigate(openingState(link.getAttribute("href") ?? "", site), "");
  });
  addEventListener("hashchange", () => {
    [asked, lastGesture] = [openingState(location.hash, site), ""];
    render();
  });
  addEventListener("themechange", () => asked.view === "charts" && render());
  render();
}
