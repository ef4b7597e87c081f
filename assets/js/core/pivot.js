// Cells into tables: one per test, with backends, machines or the values of a swept setting as its columns.

/** @import {Cell, Column, Kind, Line, Scope, State, Table, Test} from "../types.js" */
import { chosenAxis, isSetting } from "./axis.js";
import { matchingCells, settingOf, shownBackends } from "./filter.js";
import { byName, formatSetting } from "./format.js";
import { FOLD_FROM, isSize, SIZE_KEYS } from "./sheet.js";

const KINDS = /** @type {const} */ (["pp", "tg", "mixed"]);

/** @param {Scope} scope @param {State} state @param {number} depth @returns {Table[]} */
export function makeTables(scope, state, depth, axis = chosenAxis(scope, state)) {
  const byTest = Map.groupBy(matchingCells(scope, state, [depth]), (cell) => cell.test);
  const here = scope.sheets.flatMap((sheet) => sheet.tests).filter((test) => test.depth === depth);
  here.sort((a, b) => a.prompt - b.prompt || a.gen - b.gen);
  return KINDS.flatMap((kind) => {
    const byLabel = Map.groupBy(
      here.filter((test) => test.kind === kind),
      (test) => test.name,
    );
    const isFolded = byLabel.size >= FOLD_FROM;
    const groups = isFolded ? new Map([[kind, [...byLabel.values()].flat()]]) : byLabel;
    const own = isSize(axis) ? (isFolded && SIZE_KEYS[kind]) || "backend" : axis;
    return [...groups].map(([name, tests]) => {
      const cells = /** @type {Cell[]} */ ([]).concat(...tests.map((test) => byTest.get(test) ?? []));
      const columns = makeColumns(scope, state, own, tests, cells);
      const lines = makeLines(scope, state, own, columns, cells, isFolded && !isSize(own));
      return { name, kind, depth, axis: own, columns, lines };
    });
  }).filter((table) => table.lines.length && table.columns.length);
}

/** The table that stands for a kind of test: the one the reader chose, else the fullest.
 * @param {Table[]} tables @param {Kind} kind @param {State} state @returns {Table | undefined} */
function mainTable(tables, kind, state) {
  const alike = tables.filter((table) => table.kind === kind);
  const size = (/** @type {Table} */ table) => table.lines.length * table.columns.length;
  return alike.find((table) => table.name === state.options.get(kind)) ?? alike.sort((a, b) => size(b) - size(a))[0];
}

/** The main table for prompts and that for generation, else whatever there is.
 * @param {Table[]} tables @param {State} state */
export function mainTables(tables, state) {
  const mains = /** @type {const} */ (["pp", "tg"]).flatMap((kind) => mainTable(tables, kind, state) ?? []);
  return mains.length ? mains : tables.slice(0, 1);
}

/** @param {Cell} cell @param {string} axis */
const columnOf = (cell, axis) =>
  axis === "backend" ? cell.backend.name : axis === "machine" ? cell.sheet.machine.name : (settingOf(cell, axis) ?? "");

/** @param {Scope} scope @param {State} state @param {string} axis @param {Test[]} tests @param {Cell[]} cells
 * @returns {Column[]} */
function makeColumns(scope, state, axis, tests, cells) {
  const backends = shownBackends(scope, state);
  if (axis === "backend") {
    const ran = backends.filter(({ name }) => tests.some((test) => test.backends.has(name)));
    return ran.map(({ name, base, tags }) => ({ key: name, base, tags }));
  }
  const keys =
    axis === "machine"
      ? scope.sheets.map((sheet) => sheet.machine.name)
      : [...new Set(cells.map((cell) => columnOf(cell, axis)))].sort(byName);
  return backends.length ? keys.map((key) => ({ key, base: key, tags: [] })) : [];
}

/** @param {Scope} scope @param {State} state @param {string} axis @param {Column[]} columns @param {Cell[]} cells
 * @param {boolean} namesTest */
function makeLines(scope, state, axis, columns, cells, namesTest) {
  const hidden = new Set(state.hide);
  const places = new Map(columns.map((column, place) => [column.key, place]));
  const isSweep = isSetting(axis);
  const labelsOf = (/** @type {Cell} */ cell) => [
    ...cell.row.sweep.filter(([key]) => key !== axis).map(formatSetting),
    ...(isSweep && scope.backends.length > 1 ? [cell.backend.name] : []),
    ...(namesTest ? [cell.test.name] : []),
  ];
  /** @type {Map<string, Line>} */
  const lines = new Map();
  for (const cell of cells) {
    const isHidden = hidden.has(cell.backend.name);
    if (isHidden && axis !== "backend") continue;
    const { row } = cell;
    const key = isSweep || namesTest ? [row.model, ...row.badges, ...labelsOf(cell)].join("|") : row.key;
    let line = lines.get(key);
    if (!line) {
      line = { key, row, labels: labelsOf(cell), cells: new Array(columns.length).fill(undefined) };
      lines.set(key, line);
    }
    const place = isHidden ? undefined : places.get(columnOf(cell, axis));
    // Only machines bring several cells to one place. There the best backend stands for the machine.
    if (place !== undefined && !((line.cells[place]?.tps ?? Number.NaN) >= (cell.tps || 0))) line.cells[place] = cell;
  }
  const order = new Map(scope.sheets.flatMap((sheet) => sheet.rows).map((row, place) => [row, place]));
  return [...lines.values()].sort((a, b) =>
    axis === "machine" ? byName(a.key, b.key) : (order.get(a.row) ?? 0) - (order.get(b.row) ?? 0),
  );
}
