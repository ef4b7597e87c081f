// What the columns of a table are: backends, machines, or the values of a swept setting.

/** @import {Cell, Scope, State} from "../types.js" */
import { settingOf } from "./filter.js";
import { formatSetting } from "./format.js";
import { keep } from "./keep.js";
import { isSize } from "./sheet.js";

/** @param {string} axis */
export const isSetting = (axis) => axis !== "backend" && axis !== "machine";

/** A column in running text, where a bare 512 would mean nothing. @param {string} axis @param {string} key */
export const columnText = (axis, key) => (isSetting(axis) ? formatSetting([axis, key]) : key);

/** @param {Scope} scope @param {State} state */
export function chosenAxis(scope, state) {
  if (scope.sheets.length > 1) return "machine";
  if (state.columns === "backend" || scope.sweeps.has(state.columns)) return state.columns;
  return defaultAxis(scope);
}

/** With one backend there is nothing to compare but a sweep that most rows took part in. @param {Scope} scope */
export function defaultAxis(scope) {
  if (scope.columns.length > 1) return "backend";
  const { rows } = scope.sheets[0];
  const isCommon = (/** @type {string} */ key) =>
    isSize(key) || 2 * rows.filter((row) => row.sweep.some(([name]) => name === key)).length >= rows.length;
  return sweepsByEffect(scope).find(isCommon) ?? "backend";
}

/** @type {WeakMap<Scope, string[]>} */
const ordered = new WeakMap();

/** The swept settings, starting with the one that moves speed most. Test sizes come before all, since there are
 * always many of them and they would multiply the rows. @param {Scope} scope */
export const sweepsByEffect = (scope) => keep(ordered, scope, () => orderSweeps(scope));

/** @param {Scope} scope */
function orderSweeps(scope) {
  const cells = scope.depths.flatMap(scope.sheets[0].cellsAt).filter(({ tps }) => tps > 0);
  return [...scope.sweeps.keys()]
    .map((key) => ({ key, effect: isSize(key) ? Number.MAX_VALUE : effectOf(cells, key) }))
    .sort((a, b) => b.effect - a.effect)
    .map(({ key }) => key);
}

/** The mean logarithm of fastest over slowest, among cells that differ only in this setting.
 * @param {Cell[]} cells @param {string} key */
function effectOf(cells, key) {
  const alike = Map.groupBy(cells, ({ row, column, test }) =>
    [row.model, row.badges, row.sweep.filter(([name]) => name !== key), column.key, test.name, test.depth].join(),
  );
  const spans = [...alike.values()]
    .filter((runs) => runs.some((cell) => settingOf(cell, key) !== settingOf(runs[0], key)))
    .map((runs) => runs.map(({ tps }) => Math.log(tps)))
    .map((logs) => Math.max(...logs) - Math.min(...logs));
  return spans.reduce((sum, span) => sum + span, 0) / (spans.length || 1);
}
