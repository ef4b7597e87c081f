// Changing elements in place. What stays in the document keeps its style and layout, which is most of a redraw's cost.

/** @import {Child} from "./dom.js" */
import { h } from "./dom.js";

/** Give a parent these children, moving as few as it can. @param {Element} parent @param {Node[]} children */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {Element} element @param {Record<string, string | number | undefined>} attributes */
export function setAttributes(element, attributes) {
  for (const name in attributes) {
    const value = String(attributes[name] ?? "");
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/** @type {WeakMap<Element, unknown>} */
const shown = new WeakMap();

/** Replace an element's content, unless it was last made for the same subject. @param {Element} element
 * @param {unknown} subject @param {() => Child[]} make */
export function setContent(element, subject, make) {
  if (shown.has(element) && shown.get(element) === subject) return;
  shown.set(element, subject);
  element.replaceChildren(...h("div", {}, make()).childNodes);
}
