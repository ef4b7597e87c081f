// Cells into tables: one per test, with backends, machines or the values of a swept setting as its columns.

/** @import {Cell, Column, Kind, Line, Row, Scope, Setting, State, Table, Test} from "../types.js" */
import { chosenAxis, columnText, isSetting } from "./columns.js";
import { chosenSettings, modelCells, settingFilter, settingOf, shownColumns } from "./filter.js";
import { byName, byValue, formatSetting, formatValue, NOT_RECORDED } from "./format.js";
import { keep } from "./keep.js";
import { FOLD_FROM, isSize, KINDS, rowKey, SIZE_KEYS, SPEEDS } from "./sheet.js";

/** @type {WeakMap<Scope, {filters: string, tables: Map<string, Table[]>}>} */
const lastMade = new WeakMap();

/** They are kept until a filter changes, so that going to another view costs little.
 * @param {Scope} scope @param {State} state @param {number} depth @returns {Table[]} */
export function tablesOf(scope, state, depth, axis = chosenAxis(scope, state)) {
  const filters = JSON.stringify([
    state.q,
    state.quant,
    state.min,
    state.max,
    state.hide,
    chosenSettings(scope, state),
  ]);
  const last = lastMade.get(scope);
  const tables = last?.filters === filters ? last.tables : new Map();
  lastMade.set(scope, { filters, tables });
  return keep(tables, `${depth} ${axis}`, () => makeTables(scope, state, modelCells(scope, state, [depth]), axis));
}

/** @param {Scope} scope @param {State} state @param {Cell[]} cells Of one depth. @param {string} axis
 * @returns {Table[]} */
export function makeTables(scope, state, cells, axis) {
  const byTest = Map.groupBy(cells, (cell) => cell.test);
  const depth = cells[0]?.test.depth;
  const here = scope.sheets.flatMap((sheet) => sheet.tests).filter((test) => test.depth === depth);
  here.sort((a, b) => a.prompt - b.prompt || a.gen - b.gen);
  return KINDS.flatMap((kind) => {
    const byLabel = Map.groupBy(
      here.filter((test) => test.kind === kind),
      (test) => test.name,
    );
    const isFolded = byLabel.size >= FOLD_FROM;
    const groups = isFolded ? new Map([[kind, [...byLabel.values()].flat()]]) : byLabel;
    const tableAxis = isSize(axis) ? (isFolded && SIZE_KEYS[kind]) || "backend" : axis;
    return [...groups].map(([name, tests]) => {
      const cells = /** @type {Cell[]} */ ([]).concat(...tests.map((test) => byTest.get(test) ?? []));
      const columns = makeColumns(scope, state, tableAxis, tests, cells);
      const lines = makeLines(scope, state, tableAxis, columns, cells, isFolded && !isSize(tableAxis));
      return { name, kind, depth, axis: tableAxis, columns, lines };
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
  const mains = SPEEDS.flatMap((kind) => mainTable(tables, kind, state) ?? []);
  return mains.length ? mains : tables.slice(0, 1);
}

/** @param {Cell} cell @param {string} axis */
const columnOf = (cell, axis) =>
  axis === "backend" ? cell.column.key : axis === "machine" ? cell.sheet.machine.name : (settingOf(cell, axis) ?? "");

/** @param {Scope} scope @param {State} state @param {string} axis @param {Test[]} tests @param {Cell[]} cells
 * @returns {Column[]} */
function makeColumns(scope, state, axis, tests, cells) {
  const shown = shownColumns(scope, state);
  if (axis === "backend") return shown.filter((column) => tests.some((test) => test.columns.has(column)));
  const isShown = (/** @type {Column} */ { key }) => !state.hide.includes(key);
  const hasSettings = settingFilter(scope, state);
  const keys =
    axis === "machine"
      ? scope.sheets.filter((sheet) => sheet.columns.some(isShown)).map((sheet) => sheet.machine.name)
      : [...new Set(cells.filter(hasSettings).map((cell) => columnOf(cell, axis)))].sort(byValue(axis));
  const labels = new Map(scope.sheets.map(({ machine }) => [machine.name, machine.label]));
  const plain = { tags: [], backend: "", variant: "", isKnown: true };
  const columns = keys.map((key) => ({
    ...plain,
    key,
    base: axis === "machine" ? (labels.get(key) ?? key) : formatValue(axis, key),
    contestant: columnText(axis, key),
  }));
  return shown.length ? columns : [];
}

/** Side by side, a setting that one machine swept also places the runs of those that did not.
 * @param {Scope} scope @returns {(cell: Cell) => Setting[]} */
function sharedSweeps(scope) {
  const nameOf = (/** @type {Row} */ row) => rowKey({ ...row, sweep: [] });
  const rows = Map.groupBy(
    scope.sheets.flatMap((sheet) => sheet.rows),
    nameOf,
  );
  /** @type {Map<Row, string[]>} */
  const swept = new Map();
  for (const modelRows of rows.values()) {
    const keys = [...new Set(modelRows.flatMap(({ sweep }) => sweep.map(([key]) => key)))].sort();
    for (const row of modelRows) swept.set(row, keys);
  }
  return ({ row, setup }) =>
    (swept.get(row) ?? []).flatMap((key) => {
      const found = row.sweep.find(([name]) => name === key) ?? setup.settings.find(([name]) => name === key);
      return found ? [/** @type {Setting} */ ([key, found[1]])] : [];
    });
}

/** @param {Scope} scope @param {State} state @param {string} axis @param {Column[]} columns @param {Cell[]} cells
 * @param {boolean} namesTest */
function makeLines(scope, state, axis, columns, cells, namesTest) {
  const [hidden, hasSettings] = [new Set(state.hide), settingFilter(scope, state)];
  const places = new Map(columns.map((column, place) => [column.key, place]));
  const isSweep = isSetting(axis);
  const sweepOf =
    axis === "machine"
      ? sharedSweeps(scope)
      : (/** @type {Cell} */ { row }) => row.sweep.filter(([key]) => key !== axis);
  const extrasOf = (/** @type {Cell} */ cell) => [
    ...(isSweep && scope.columns.length > 1 ? [cell.column.key] : []),
    ...(namesTest ? [cell.test.name] : []),
    ...(axis === "machine" && cell.setup.gpus && !cell.row.badges.length ? [cell.setup.gpus] : []),
  ];
  // Links name a line by its key, so its spelling is fixed.
  const keyOf = (/** @type {Cell} */ cell) => {
    if (axis === "backend" && !namesTest) return cell.row.key;
    if (!isSweep && !namesTest) return [rowKey({ ...cell.row, sweep: sweepOf(cell) }), ...extrasOf(cell)].join("|");
    const settings = sweepOf(cell).map(([key, value]) => `${key} ${value ?? NOT_RECORDED}`);
    return [cell.row.model, ...cell.row.badges, ...settings, ...extrasOf(cell)].join("|");
  };
  /** @type {Map<string, Line>} */
  const lines = new Map();
  /** @type {Cell[]} */
  const filtered = [];
  /** @type {Line | undefined} */
  let line;
  for (const cell of cells) {
    if (!hasSettings(cell) || (axis !== "backend" && hidden.has(cell.column.key))) {
      filtered.push(cell);
      continue;
    }
    const key = keyOf(cell);
    line = line?.key === key ? line : lines.get(key);
    if (!line) {
      const labels = [...sweepOf(cell).map(formatSetting), ...extrasOf(cell)];
      const empty = new Array(columns.length).fill(undefined);
      line = { key, row: cell.row, labels, test: cell.test, cells: empty, hidden: null };
      lines.set(key, line);
    }
    const place = places.get(columnOf(cell, axis));
    // Only machines bring several cells to one place. There the best backend stands for the machine.
    if (place !== undefined && !((line.cells[place]?.tps ?? Number.NaN) >= (cell.tps || 0))) line.cells[place] = cell;
  }
  for (const cell of filtered) {
    const shown = lines.get(keyOf(cell));
    if (shown) shown.hidden = (shown.hidden ?? new Set()).add(columnOf(cell, axis));
  }
  const order = new Map(scope.sheets.flatMap((sheet) => sheet.rows).map((row, place) => [row, place]));
  return [...lines.values()].sort((a, b) =>
    axis === "machine" ? byName(a.key, b.key) : (order.get(a.row) ?? 0) - (order.get(b.row) ?? 0),
  );
}
