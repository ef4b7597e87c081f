// The reader's filters, which every view follows.

/** @import {Cell, Failure, MachineData, Row, Scope, Sheet, State, Test} from "../types.js" */
import { NOT_RECORDED, NOT_SET } from "./format.js";
import { isSize, SIZE_KEYS } from "./sheet.js";

/** Returns a pattern for each word. A number matches only from its first digit. @param {string} query */
const patternsOf = (query) =>
  (query.match(/[^\s,-]+/g) ?? []).map(
    (word) => new RegExp((/^\d/.test(word) ? "(?<!\\d|\\d\\.)" : "") + word.replace(/[^\w]/g, "\\$&"), "i"),
  );

/** Every word must occur. @param {string} query */
export function textFilter(query) {
  const patterns = patternsOf(query);
  return (/** @type {string} */ text) => patterns.every((pattern) => pattern.test(text));
}

/** @typedef {Pick<Row, "model" | "quant" | "params" | "badges">} Named */

/** @param {Named} row */
const searchedText = ({ model, quant, badges }) =>
  `${model} ${quant ?? ""} ${badges.length ? `${badges.join(" ")} GPU` : ""}`;

/** A search word that is in no model's name is looked for in the machine's. @param {Scope} scope @param {State} state
 * @returns {(row: Named, machine: MachineData) => boolean} */
export function modelFilter({ sheets }, state) {
  const words = patternsOf(state.q).map((pattern) => ({
    pattern,
    namesModel: sheets.some(({ rows }) => rows.some((row) => pattern.test(searchedText(row)))),
  }));
  return (row, machine) => {
    const { quant, params } = row;
    if (state.quant && quant !== state.quant) return false;
    if (state.min !== null && !(params !== null && params >= state.min)) return false;
    if (state.max !== null && !(params !== null && params <= state.max)) return false;
    return words.every(
      ({ pattern, namesModel }) => pattern.test(searchedText(row)) || (!namesModel && pattern.test(machine.words)),
    );
  };
}

/** Hiding a backend hides its inferred variants. It hides the stated ones too, unless it has a tick box of its own.
 * @param {Scope} scope @param {string[]} hide */
export function hiddenColumns({ columns }, hide) {
  const names = hide.flatMap((name) => {
    const inferred = columns.filter(({ contestant }) => contestant === name);
    if (inferred.length) return [name, ...inferred.map(({ key }) => key)];
    const stated = columns.filter(({ backend }) => backend === name);
    return stated.length ? stated.map(({ key }) => key) : name;
  });
  return [...new Set(names)];
}

/** @param {Scope} scope @param {State} state */
export const shownColumns = (scope, state) => scope.columns.filter(({ key }) => !state.hide.includes(key));

/** The value of a swept setting, or null for a test size that does not apply to this kind of test.
 * @param {{row: Row, test: Test, setup?: Cell["setup"]}} cell @param {string} key */
export function settingOf({ row, test, setup }, key) {
  if (isSize(key)) return SIZE_KEYS[test.kind] === key ? String(test.size) : null;
  const found = row.sweep.find(([name]) => name === key) ?? setup?.settings.find(([name]) => name === key);
  return spelled(found?.[1]);
}

/** A setting's value as menus and links hold it. @param {unknown} value */
export const spelled = (value) => String(value ?? NOT_RECORDED) || NOT_SET;

/** @param {Scope} scope @param {State} state */
export const chosenSettings = (scope, state) =>
  [...scope.sweeps.keys()].flatMap((key) => {
    const value = state.options.get(`set.${key}`);
    return value ? [[key, value]] : [];
  });

/** @param {Scope} scope @param {State} state @returns {(cell: Parameters<typeof settingOf>[0]) => boolean} */
export function settingFilter(scope, state) {
  const chosen = chosenSettings(scope, state);
  return (cell) => !chosen.length || chosen.every(([key, value]) => (settingOf(cell, key) ?? value) === value);
}

/** The cells of the models chosen, whatever their column and settings. @param {Scope} scope @param {State} state
 * @param {number[]} depths */
export function modelCells(scope, state, depths) {
  const hasModel = modelFilter(scope, state);
  const parts = scope.sheets.flatMap((sheet) => {
    const rows = new Set(sheet.rows.filter((row) => hasModel(row, sheet.machine)));
    const all = depths.map(sheet.cellsAt);
    return rows.size === sheet.rows.length ? all : all.map((cells) => cells.filter(({ row }) => rows.has(row)));
  });
  return /** @type {Cell[]} */ ([]).concat(...parts);
}

/** @param {Scope} scope @param {State} state @param {number[]} depths */
export function shownCells(scope, state, depths) {
  const [cells, hidden] = [modelCells(scope, state, depths), new Set(state.hide)];
  if (!hidden.size && !chosenSettings(scope, state).length) return cells;
  const hasSettings = settingFilter(scope, state);
  return cells.filter((cell) => !hidden.has(cell.column.key) && hasSettings(cell));
}

/** Returns each row's cells down to the first depth at which it has a result, for each kind of test.
 * @param {Scope} scope @param {State} state */
export function shallowCells(scope, state) {
  const measured = { pp: new Set(), tg: new Set(), mixed: new Set() };
  return scope.depths.flatMap((depth) => {
    const cells = shownCells(scope, state, [depth]).filter(({ row, test }) => !measured[test.kind].has(row));
    for (const { row, test, tps } of cells) if (tps >= 0) measured[test.kind].add(row);
    return cells;
  });
}

/** Failed runs at every depth. @param {Scope} scope @param {State} state @returns {[Failure, Sheet][]} */
export function shownFailures(scope, state) {
  const hasModel = modelFilter(scope, state);
  return scope.sheets.flatMap((sheet) => {
    const rows = new Map(sheet.rows.map((row) => [row.model, row]));
    return sheet.data.failures
      .filter(({ model, quant }) =>
        hasModel(rows.get(model ?? "") ?? { model: model ?? "", quant, params: null, badges: [] }, sheet.machine),
      )
      .filter(({ column }) => column === null || !state.hide.includes(column))
      .map((failure) => /** @type {[Failure, Sheet]} */ ([failure, sheet]));
  });
}
