// The order of a table's rows and columns.

/** @import {Cell, State, Table} from "../types.js" */
/** @import {Ranking} from "./ranking.js" */
import { isSetting } from "./columns.js";
import { SPEEDS } from "./sheet.js";
import { rankTables } from "./standings.js";

/** Returns the columns in the order of their contestants' ranks. @param {Table[]} tables
 * @param {Ranking[]} rankings Each settles what those before it leave open. */
export function rankedColumns(tables, rankings) {
  const columns = tables.flatMap((table) => table.columns);
  const names = rankings.flatMap(({ standings }) => standings.map(({ name }) => name));
  const byContestant = Map.groupBy(columns, ({ contestant }) => contestant);
  const ranked = [...names.flatMap((name) => byContestant.get(name) ?? []), ...columns];
  return [...new Map(ranked.map((column) => [column.key, column])).values()];
}

/** Returns the columns as they start: best first, unless they are a setting's values or wanted by name.
 * @param {Table[]} tables @param {State} state */
export function startingOrder(tables, { options }) {
  if (options.get("column-order") === "name") return [];
  const rankings = SPEEDS.map((kind) => rankTables(tables, kind, options.get(kind)));
  const ranked = tables.filter(({ axis }) => !isSetting(axis));
  return rankedColumns(ranked, rankings).map(({ key }) => key);
}

/** Cells with no result go last in both directions. @param {Cell | undefined} a @param {Cell | undefined} b
 * @param {string | undefined} direction */
function bySpeed(a, b, direction) {
  const [first, second] = [a?.tps ?? Number.NaN, b?.tps ?? Number.NaN];
  if (Number.isNaN(first) || Number.isNaN(second)) return Number(Number.isNaN(first)) - Number(Number.isNaN(second));
  return direction === "asc" ? first - second : second - first;
}

/** @param {Table} table @param {State} state @param {string[]} starting @returns {Table} */
export function arrange(table, state, starting) {
  const { options } = state;
  const order = [...state.order, ...starting];
  const lines = [...table.lines];
  const sorted = table.columns.findIndex((column) => column.key === options.get("sort-column"));
  if (sorted >= 0) lines.sort((a, b) => bySpeed(a.cells[sorted], b.cells[sorted], options.get("sort-column-dir")));

  const guide = lines.find((line) => line.key === options.get("sort-row"));
  if (!guide && !order.length) return { ...table, lines };
  const turn = (/** @type {number} */ place) => order.indexOf(table.columns[place].key) + 1 || order.length + 1;
  const places = [...table.columns.keys()].sort((a, b) =>
    guide ? bySpeed(guide.cells[a], guide.cells[b], options.get("sort-row-dir")) : turn(a) - turn(b),
  );
  return {
    ...table,
    columns: places.map((place) => table.columns[place]),
    lines: lines.map((line) => ({ ...line, cells: places.map((place) => line.cells[place]) })),
  };
}

/** The options after one more press: fastest first, slowest first, then unsorted.
 * @param {State} state @param {"sort-column" | "sort-row"} option @param {string} key */
export function nextSort(state, option, key) {
  const direction = `${option}-dir`;
  if (state.options.get(option) !== key) return { [option]: key, [direction]: "" };
  return state.options.get(direction) === "asc" ? { [option]: "", [direction]: "" } : { [direction]: "asc" };
}

/** @param {string[]} keys @param {string} key @param {number} place */
export const moveTo = (keys, key, place) => keys.filter((other) => other !== key).toSpliced(place, 0, key);
