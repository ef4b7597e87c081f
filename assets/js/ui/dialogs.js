/** @import {Child} from "./dom.js" */
import { byId, h } from "./dom.js";

/** @param {string} id */
const open = (id) => /** @type {HTMLDialogElement} */ (byId(id)).showModal();

export function wireDialogs() {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const id = target.closest("[data-dialog]")?.getAttribute("data-dialog");
    if (id) open(id);
    // A dialog has no padding, so a click on the element itself is a click on its backdrop.
    else if (target.matches("dialog, dialog [data-close]")) target.closest("dialog")?.close();
  });
  addEventListener("popstate", () => document.querySelector("dialog[open]")?.closest("dialog")?.close());
}

/** @param {string} title @param {...(Child | Child[])} content */
export function showDetails(title, ...content) {
  byId("details-title").textContent = title;
  byId("details-body").replaceChildren(h("div", {}, ...content));
  open("details");
  byId("details-body").scrollTop = 0;
}

/** A place for content that is still loading. @param {Promise<(Child | Child[])[]>} content */
export function later(content) {
  const place = h("div", { "aria-busy": "true" }, h("p", { class: "muted" }, "Loading…"));
  content.then(
    (children) => place.replaceWith(h("div", {}, ...children)),
    (error) => place.replaceWith(h("p", { class: "callout failed" }, error.message)),
  );
  return place;
}
