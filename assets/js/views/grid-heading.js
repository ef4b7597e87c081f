// A column heading of the grid: it sorts the rows, and can be moved and resized by pointer or keyboard.

/** @import {Column, Context, State, Table} from "../types.js" */
import { moveTo, nextSort } from "../core/arrange.js";
import { isSetting } from "../core/columns.js";
import { settingName } from "../core/format.js";
import { h } from "../ui/dom.js";
import { columnName } from "../ui/names.js";

const [NARROWEST, WIDEST, KEY_STEP] = [64, 960, 16];
const DRAG_TYPE = "text/x-column";

/** @param {number} width */
const clampWidth = (width) => Math.round(Math.min(WIDEST, Math.max(NARROWEST, width)));

/** Zero for a column that the reader has not resized. @param {State} state @param {Column} column */
export function chosenWidth(state, column) {
  const width = Number(state.options.get(`width.${column.key}`));
  return width > 0 ? clampWidth(width) : 0;
}

/** @param {Context} context @param {Table} table @param {Column} column @param {number} width */
export function heading(context, table, column, width) {
  const { site, state, update } = context;
  const { key } = column;
  const keys = table.columns.map((each) => each.key);
  const place = keys.indexOf(key);
  const move = (/** @type {string} */ moved, /** @type {number} */ to) => {
    if (keys.includes(moved) && keys[to])
      update({ order: moveTo(keys, moved, to), options: { "sort-row": "", "sort-row-dir": "" } });
  };
  const resize = (/** @type {number} */ to) =>
    update({ options: { [`width.${key}`]: `${clampWidth(to)}` } }, `width.${key}`);

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = event.shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const growth = !event.ctrlKey && !event.metaKey && { "+": 1, "=": 1, "-": -1 }[event.key];
    if (step) {
      const reveal = () => document.activeElement?.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (keys[place + step]) addEventListener("drawn", reveal, { once: true });
      move(key, place + step);
    } else if (growth) resize(cell.offsetWidth + growth * KEY_STEP);
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent & {target: HTMLElement}} start */
  function onpointerdown(start) {
    const [grip, from] = [start.target, cell.offsetWidth];
    const widthAt = (/** @type {PointerEvent} */ event) => clampWidth(from + event.clientX - start.clientX);
    start.preventDefault();
    grip.setPointerCapture(start.pointerId);
    grip.onpointermove = (event) => {
      cell.style.width = `${widthAt(event)}px`;
    };
    grip.onpointerup = (event) => resize(widthAt(event));
  }

  const isSorted = state.options.get("sort-column") === key;
  const button = h(
    "button",
    {
      type: "button",
      tabindex: -1,
      draggable: "true",
      title: `${key}: select to sort, drag to move. By keyboard, Shift + arrows move and + or − resize.`,
      "data-key": `heading:${table.name}:${key}`,
      onclick: () => update({ options: nextSort(state, "sort-column", key) }),
      ondragstart: (/** @type {DragEvent} */ event) => event.dataTransfer?.setData(DRAG_TYPE, key),
      onkeydown,
    },
    isSetting(table.axis) && h("span", { class: "axis" }, `${settingName(table.axis)} `),
    columnName(site, column),
  );
  /** @type {HTMLElement} */
  const cell = h(
    "th",
    {
      scope: "col",
      "data-column": key,
      "aria-sort": isSorted && (state.options.get("sort-column-dir") === "asc" ? "ascending" : "descending"),
      style: width > 0 && `width: ${width}px`,
      ondragover: (/** @type {DragEvent} */ event) => {
        if (!event.dataTransfer?.types.includes(DRAG_TYPE)) return;
        event.preventDefault();
        cell.classList.add("is-target");
      },
      ondragleave: () => cell.classList.remove("is-target"),
      ondrop: (/** @type {DragEvent} */ event) => {
        event.preventDefault();
        move(event.dataTransfer?.getData(DRAG_TYPE) ?? "", place);
      },
    },
    button,
    h("span", { class: "grip", "aria-hidden": "true", onpointerdown }),
  );
  return cell;
}
