// A table of buttons and links is one tab stop. The arrow keys move within it.

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const TAB_STOP = "[tabindex='0']";

/** A new table has no tab stop, and a long one loses it when that row scrolls away. @param {HTMLTableElement} table */
export function keepTabStop(table) {
  if (!table.querySelector(TAB_STOP)) table.querySelector("button")?.setAttribute("tabindex", "0");
}

/** @param {Element | undefined} part */
const stopsIn = (part) =>
  /** @type {HTMLElement[]} */ ([...(part?.querySelectorAll("a, button") ?? [])]).filter((stop) => stop.offsetWidth);

/** @param {HTMLTableElement} table Its buttons and links all have a tabindex of -1. @param {() => void} [moved] */
export function wireCellKeys(table, moved) {
  keepTabStop(table);
  table.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    table.querySelector(TAB_STOP)?.setAttribute("tabindex", "-1");
    target.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    const [step, from] = [STEPS[event.key], /** @type {HTMLElement} */ (event.target)];
    const [cell, row] = [from.closest("td, th"), from.closest("tr")];
    if (!step || !row || !(cell instanceof HTMLTableCellElement) || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const [down, across] = step;
    /** @type {HTMLElement | undefined} */
    let next = across ? stopsIn(row)[stopsIn(row).indexOf(from) + across] : undefined;
    for (let at = row.rowIndex + down; down && !next && table.rows[at]; at += down) {
      const stops = stopsIn(table.rows[at].cells[cell.cellIndex]);
      next = stops[stopsIn(cell).indexOf(from)] ?? stops[0];
    }
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest", inline: "nearest" });
    moved?.();
  });
}
