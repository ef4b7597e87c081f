// The reader's filters, which every view follows.

/** @import {Cell, Failure, Row, Scope, Sheet, State, Test} from "../types.js" */
import { NOT_RECORDED } from "./format.js";
import { isSize, SIZE_KEYS } from "./sheet.js";

/** @param {State} state @returns {(row: Pick<Row, "model" | "quant" | "params">) => boolean} */
export function modelFilter(state) {
  const words = state.q.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ model, quant, params }) => {
    if (state.quant && quant !== state.quant) return false;
    if (state.min !== null && !(params !== null && params >= state.min)) return false;
    if (state.max !== null && !(params !== null && params <= state.max)) return false;
    const text = words.length ? `${model} ${quant ?? ""}`.toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
}

/** @param {Scope} scope @param {State} state */
export const shownBackends = (scope, state) => scope.backends.filter(({ name }) => !state.hide.includes(name));

/** The value of a swept setting, or null for a test size that does not apply to this kind of test.
 * @param {{row: Row, test: Test, setup?: Cell["setup"]}} cell @param {string} key */
export function settingOf({ row, test, setup }, key) {
  if (isSize(key)) return SIZE_KEYS[test.kind] === key ? `${test.prompt + test.gen}` : null;
  const found = row.sweep.find(([name]) => name === key) ?? setup?.settings.find(([name]) => name === key);
  return String(found?.[1] ?? NOT_RECORDED);
}

/** @param {Scope} scope @param {State} state @returns {(cell: Parameters<typeof settingOf>[0]) => boolean} */
export function settingFilter(scope, state) {
  const chosen = [...scope.sweeps.keys()].flatMap((key) => {
    const value = state.options.get(`set.${key}`);
    return value ? [[key, value]] : [];
  });
  return (cell) => !chosen.length || chosen.every(([key, value]) => (settingOf(cell, key) ?? value) === value);
}

/** The cells of the models and settings chosen, on every backend. @param {Scope} scope @param {State} state
 * @param {number[]} depths */
export function matchingCells(scope, state, depths) {
  const [hasModel, hasSettings] = [modelFilter(state), settingFilter(scope, state)];
  /** @type {Cell[]} */
  const cells = [];
  for (const sheet of scope.sheets) {
    const rows = new Set(sheet.rows.filter(hasModel));
    const isWhole = rows.size === sheet.rows.length;
    for (const depth of depths) {
      for (const cell of sheet.cellsAt(depth))
        if ((isWhole || rows.has(cell.row)) && hasSettings(cell)) cells.push(cell);
    }
  }
  return cells;
}

/** @param {Scope} scope @param {State} state @param {number[]} depths */
export function shownCells(scope, state, depths) {
  const hidden = new Set(state.hide);
  return matchingCells(scope, state, depths).filter((cell) => !hidden.has(cell.backend.name));
}

/** Failed runs at every depth. @param {Scope} scope @param {State} state @returns {[Failure, Sheet][]} */
export function shownFailures(scope, state) {
  const hasModel = modelFilter(state);
  return scope.sheets.flatMap((sheet) => {
    const rows = new Map(sheet.rows.map((row) => [row.model, row]));
    return sheet.data.failures
      .filter(({ model, quant }) => hasModel(rows.get(model ?? "") ?? { model: model ?? "", quant, params: null }))
      .filter(({ backend }) => backend === null || !state.hide.includes(backend))
      .map((failure) => /** @type {[Failure, Sheet]} */ ([failure, sheet]));
  });
}
