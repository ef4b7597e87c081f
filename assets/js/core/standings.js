// The scores of a table's columns, which order them.

/** @import {Cell, Kind, Table} from "../types.js" */
/** @import {Axis} from "./axes.js" */
import { BACKENDS } from "./axes.js";
import { columnText } from "./columns.js";
import { fieldOf } from "./contests.js";
import { settingOf } from "./filter.js";
import { NOT_RECORDED } from "./format.js";
import { keep } from "./keep.js";
import { rank } from "./ranking.js";
import { isSize } from "./sheet.js";

/** Returns the name under which a run is scored, or null where the logs do not say. @param {Cell} cell
 * @param {string} columns What the table's columns are. */
function contestantOf(cell, columns) {
  if (columns === "backend") return cell.column.contestant;
  if (columns === "machine") return cell.sheet.machine.isKnown ? cell.sheet.machine.name : null;
  const value = settingOf(cell, columns) ?? NOT_RECORDED;
  return value === NOT_RECORDED ? null : columnText(columns, value);
}

/** Ranks columns, each at its best. @param {Cell[]} cells @param {Kind} kind @param {string} columns
 * @param {string} [test] The only test to rank, if the cells have it. */
export function rankColumns(cells, kind, columns, test) {
  /** @type {Axis} */
  const axis = { ...BACKENDS, sideOf: (cell) => contestantOf(cell, columns), shared: [] };
  return rank(fieldOf(cells, axis, kind, test));
}

/** @type {WeakMap<Table[], Map<string, ReturnType<typeof rank>>>} */
const rankedTables = new WeakMap();

/** Ranks the tables of one kind of test. The answer is kept for as long as they are.
 * @param {Table[]} tables @param {Kind} kind @param {string} [test] */
export function rankTables(tables, kind, test) {
  return keep(
    keep(rankedTables, tables, () => new Map()),
    `${kind} ${test}`,
    () => {
      const alike = tables.filter((table) => table.kind === kind);
      const cells = alike
        .flatMap(({ lines }) => lines.flatMap((line) => line.cells))
        .filter((cell) => cell !== undefined);
      return rankColumns(cells, kind, alike.length && !isSize(alike[0].axis) ? alike[0].axis : "backend", test);
    },
  );
}
