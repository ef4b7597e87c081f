/** @import {Child} from "./dom.js" */
import { keepBackOnPage } from "./address.js";
import { byId, h } from "./dom.js";

/** @type {HTMLDialogElement[]} */
let opened = [];

/** @param {string} id */
export function openDialog(id) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  if (dialog.open) return;
  opened = [...opened.filter(({ open }) => open), dialog];
  keepBackOnPage();
  dialog.showModal();
}

export function wireDialogs() {
  /** @type {EventTarget | null} */
  let pressed = null;
  document.addEventListener("pointerdown", ({ target }) => {
    pressed = target;
  });
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const id = target.closest("[data-dialog]")?.getAttribute("data-dialog");
    // A dialog has no padding, so a press on the element itself is one on its backdrop.
    const isBackdrop = target.matches("dialog") && target === pressed;
    if (id) openDialog(id);
    else if (isBackdrop || target.matches("dialog [data-close]")) target.closest("dialog")?.close();
  });
}

/** Says whether there was a dialog to close. */
export function closeTopDialog() {
  const top = opened.findLast(({ open }) => open);
  top?.close();
  return top !== undefined;
}

export function closeAllDialogs() {
  for (const dialog of opened) dialog.close();
}

/** @param {string} title @param {...(Child | Child[])} content */
export function showDetails(title, ...content) {
  byId("details-title").textContent = title;
  byId("details-body").replaceChildren(h("div", {}, ...content));
  openDialog("details");
  byId("details-body").scrollTop = 0;
}

/** A place for content that is still loading. @param {Promise<(Child | Child[])[]>} content
 * @param {(element: HTMLElement) => void} [shown] */
export function later(content, shown) {
  const place = h("div", { "aria-busy": "true" }, h("p", { class: "muted" }, "Loading…"));
  content.then(
    (children) => {
      const element = h("div", {}, ...children);
      place.replaceWith(element);
      shown?.(element);
    },
    (error) => place.replaceWith(h("p", { class: "callout failed" }, error.message)),
  );
  return place;
}
