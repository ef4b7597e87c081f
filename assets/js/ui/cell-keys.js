// A table of buttons is one tab stop. The arrow keys move within it.

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** @param {HTMLTableElement} table Its buttons all have a tabindex of -1. */
export function wireCellKeys(table) {
  const makeTabStop = (/** @type {HTMLElement | null} */ button) => {
    for (const other of table.querySelectorAll("button[tabindex='0']")) other.setAttribute("tabindex", "-1");
    button?.setAttribute("tabindex", "0");
  };
  makeTabStop(table.querySelector("button"));
  table.addEventListener("focusin", ({ target }) => target instanceof HTMLButtonElement && makeTabStop(target));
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
      if (button) {
        button.focus({ preventScroll: true });
        button.scrollIntoView({ block: "nearest", inline: "nearest" });
        return;
      }
    } while (table.rows[down] && across >= 0 && across < row.cells.length);
  });
}
