// A table of buttons is one tab stop. The arrow keys move within it.

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const TAB_STOP = "button[tabindex='0']";

/** A new table has no tab stop, and a long one loses it when that row scrolls away. @param {HTMLTableElement} table */
export function keepTabStop(table) {
  if (!table.querySelector(TAB_STOP)) table.querySelector("button")?.setAttribute("tabindex", "0");
}

/** @param {HTMLTableElement} table Its buttons all have a tabindex of -1. @param {() => void} [moved] */
export function wireCellKeys(table, moved) {
  keepTabStop(table);
  table.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    table.querySelector(TAB_STOP)?.setAttribute("tabindex", "-1");
    target.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    const cell = /** @type {Element} */ (event.target).closest("td, th");
    const row = cell?.closest("tr");
    if (!step || !row || !(cell instanceof HTMLTableCellElement) || event.shiftKey || event.altKey) return;
    event.preventDefault();
    let [down, across] = [row.rowIndex, cell.cellIndex];
    do {
      down += step[0];
      across += step[1];
      const button = table.rows[down]?.cells[across]?.querySelector("button");
      if (button?.offsetWidth) {
        button.focus({ preventScroll: true });
        button.scrollIntoView({ block: "nearest", inline: "nearest" });
        moved?.();
        return;
      }
    } while (table.rows[down] && across >= 0 && across < row.cells.length);
  });
}
