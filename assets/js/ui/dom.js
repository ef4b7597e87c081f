// Building elements. Data only ever becomes text nodes and attribute values.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * An attribute that is false or missing is left out, and one that is a function listens to its event.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const name in attributes) {
    const value = attributes[name];
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) {
    if (Array.isArray(child)) for (const each of child) append(element, each);
    else append(element, child);
  }
  return element;
}

/** @param {Element} element @param {Child} child */
function append(element, child) {
  if (child || child === 0) element.append(typeof child === "number" ? String(child) : child);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element with the id "${id}"`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** Redraws, and gives focus back to the element with the same `data-key`. @template T @param {() => T} redraw */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const key = before?.getAttribute("data-key");
  const value = redraw();
  if (!key || document.activeElement === before) return value;
  const again = document.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? document.getElementById("tables");
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  return value;
}
