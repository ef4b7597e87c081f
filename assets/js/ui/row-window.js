// Long tables hold only the rows near the screen. Spacers of the right height stand for the rest.

import { h } from "./dom.js";
import { setChildren } from "./patch.js";

const MARGIN_ROWS = 4;

/** @param {HTMLElement} scroller @param {HTMLTableSectionElement} body */
export function rowWindow(scroller, body) {
  const [above, below] = [0, 1].map(() => h("tr", { class: "spacer", "aria-hidden": "true" }, h("td", {})));
  /** @type {Map<number, HTMLTableRowElement>} */
  let drawn = new Map();
  let first = 0;

  /** @param {number} count */
  function place(count) {
    above.style.height = `calc(${first} * var(--row-height))`;
    below.style.height = `calc(${count - first - drawn.size} * var(--row-height))`;
    const focused = body.contains(document.activeElement) && document.activeElement?.closest("tr");
    setChildren(body, [above, ...drawn.values(), below]);
    if (focused && !focused.isConnected) scroller.focus({ preventScroll: true });
  }

  /**
   * Show other rows, at the same scroll position.
   * @param {number} count
   * @param {(index: number) => HTMLTableRowElement} showRow Rows must all have the height of `--row-height`.
   * @returns {() => void} Brings the rows up to date with the scroll position.
   */
  return (count, showRow) => {
    const clamp = (/** @type {number} */ index) => Math.min(count, Math.max(0, index));
    const draw = (/** @type {number} */ from, /** @type {number} */ to, /** @type {typeof drawn} */ current) => {
      first = clamp(from);
      const indexes = Array.from({ length: clamp(to) - first }, (_, offset) => first + offset);
      drawn = new Map(indexes.map((index) => [index, current.get(index) ?? showRow(index)]));
      place(count);
    };
    draw(first, first + drawn.size, new Map());
    return () => {
      const box = body.getBoundingClientRect();
      const height = box.height / count;
      const top = (scroller.getBoundingClientRect().top - box.top) / height;
      const from = clamp(Math.floor(top) - MARGIN_ROWS);
      const to = clamp(Math.ceil(top + scroller.clientHeight / height) + MARGIN_ROWS);
      if (height > 0 && (from !== first || to !== first + drawn.size)) draw(from, to, drawn);
    };
  };
}
