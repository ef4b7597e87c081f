// Long tables hold only the rows near the screen. Spacers of the right height stand for the rest.

import { h } from "./dom.js";

const MARGIN_ROWS = 6;

/**
 * @param {HTMLElement} scroller
 * @param {HTMLTableSectionElement} body
 * @param {number} count
 * @param {(index: number) => HTMLTableRowElement} makeRow Rows must all have the height of `--row-height`.
 * @returns {() => void} Brings the rows up to date with the scroll position.
 */
export function windowRows(scroller, body, count, makeRow) {
  const [above, below] = [0, 1].map(() => h("tr", { class: "spacer", "aria-hidden": "true" }, h("td", {})));
  /** @type {Map<number, HTMLTableRowElement>} */
  const drawn = new Map();
  const pad = (/** @type {HTMLElement} */ spacer, /** @type {number} */ rows) => {
    spacer.style.height = `calc(${rows} * var(--row-height))`;
  };
  pad(below, count);
  body.append(above, below);

  return () => {
    const box = body.getBoundingClientRect();
    const height = box.height / count;
    const top = (scroller.getBoundingClientRect().top - box.top) / height;
    const clamp = (/** @type {number} */ index) => Math.min(count, Math.max(0, index));
    const first = clamp(Math.floor(top) - MARGIN_ROWS);
    const end = clamp(Math.ceil(top + scroller.clientHeight / height) + MARGIN_ROWS);
    for (const [index, row] of drawn) {
      if (index < first || index >= end) {
        if (row.contains(document.activeElement)) scroller.focus({ preventScroll: true });
        row.remove();
        drawn.delete(index);
      }
    }
    // Rows that stay are not moved, so one that has the focus keeps it.
    let previous = above;
    for (let index = first; index < end; index += 1) {
      const row = drawn.get(index) ?? makeRow(index);
      if (!drawn.has(index)) previous.after(row);
      drawn.set(index, row);
      previous = row;
    }
    pad(above, first);
    pad(below, count - end);
  };
}
