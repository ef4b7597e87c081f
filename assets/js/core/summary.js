// The best speeds, and how they were reached. `sitegen/summary/bests.py` does the same for a README.

/** @import {Cell, Column, Setting, Setup} from "../types.js" */
import { byName } from "./format.js";
import { bestSpeed, hasResult, winners } from "./ranking.js";
import { preferredTest } from "./sheet.js";

/**
 * @typedef {{baseline: Cell, value: number, differs: string[]}} Ratio What else sets the baseline's run apart.
 * @typedef {{cell: Cell, rivals: Cell[], settings: Setting[], ties: number, ratio: Ratio | null}} Best
 *   Its settings are those that vary among its rivals.
 */

/** The results of the one test that stands for its kind. @param {Cell[]} cells @param {string} kind */
function contest(cells, kind) {
  const results = cells.filter((cell) => cell.test.kind === kind && hasResult(cell));
  const test = preferredTest(results.map((cell) => cell.test));
  return results.filter((cell) => cell.test.name === test);
}

/** @param {Cell[]} cells Of one model, machine and depth. @param {string} kind @param {string} baseline
 * @returns {Best | undefined} */
export function bestOf(cells, kind, baseline) {
  const rivals = contest(cells, kind);
  const [cell] = rivals.sort((a, b) => b.tps - a.tps || byName(a.column.key, b.column.key));
  if (!cell) return undefined;
  const ties = Math.max(0, winners(rivals).length - 1);
  return { cell, rivals, settings: varyingSettings(cell, rivals), ties, ratio: ratioTo(baseline, cell, rivals) };
}

/** The speed alone, which is all that a long list needs to be sorted. @param {Cell[]} cells @param {string} kind */
export function fastestOf(cells, kind) {
  const rivals = contest(cells, kind);
  return rivals.length ? { test: rivals[0].test.name, tps: bestSpeed(rivals) } : undefined;
}

/** @param {Cell} cell @param {Cell[]} rivals @returns {Setting[]} */
export function varyingSettings(cell, rivals) {
  const all = [...new Set(rivals.map(({ setup }) => setup))].flatMap(({ settings }) => settings);
  const varies = (/** @type {Setup["settings"][number]} */ [key, value]) =>
    all.some((other) => other[0] === key && other[1] !== value) && all.some((other) => other[0] === key && !other[2]);
  return cell.setup.settings.filter((own) => own[1] !== "" && varies(own)).map(([key, value]) => [key, value]);
}

/** @param {Column} column @param {string} baseline */
export const isBaseline = ({ backend, variant }, baseline) => baseline !== "" && [backend, variant].includes(baseline);

/** To the baseline's run with the same settings, else to its best.
 * @param {string} baseline @param {Cell} cell @param {Cell[]} rivals Fastest first. @returns {Ratio | null} */
function ratioTo(baseline, cell, rivals) {
  const runs = rivals.filter((run) => isBaseline(run.column, baseline) && run.tps > 0);
  const ratios = runs.map((run) => ({
    baseline: run,
    value: cell.tps / run.tps,
    differs: differs(cell, run, baseline),
  }));
  return ratios.find((ratio) => !ratio.differs.length) ?? ratios[0] ?? null;
}

/** The settings that both record, with other values. @param {Setup} one @param {Setup} other */
export const differingSettings = (one, other) =>
  one.settings.filter(([key, value]) => other.settings.some((own) => own[0] === key && own[1] !== value));

/** @param {Cell} cell @param {Cell} run @param {string} baseline */
const differs = (cell, run, baseline) => [
  ...differingSettings(cell.setup, run.setup).map(([key]) => key),
  .../** @type {const} */ (["backend", "variant"]).filter(
    (key) => ![baseline, cell.column[key]].includes(run.column[key]),
  ),
  ...(cell.row.badges.join() === run.row.badges.join() ? [] : ["GPUs"]),
];

/** The column that gains most on the baseline where nothing else differs, with its ratios in rising order.
 * @param {Cell[]} cells @param {string} baseline */
export function likeForLike(cells, baseline) {
  const places = [...Map.groupBy(cells.filter(hasResult), (cell) => cell.row).values()].flatMap((own) => [
    ...Map.groupBy(own, (cell) => cell.test).values(),
  ]);
  const pairs = places.flatMap((rivals) =>
    rivals.flatMap((cell) => {
      const ratio = isBaseline(cell.column, baseline) ? null : ratioTo(baseline, cell, rivals);
      return ratio && !ratio.differs.length ? [{ cell, rivals, value: ratio.value }] : [];
    }),
  );
  const columns = [...Map.groupBy(pairs, ({ cell }) => cell.column.key).values()];
  const gain = (/** @type {typeof pairs} */ own) => own.reduce((sum, { value }) => sum + Math.log(value), 0);
  return (columns.sort((a, b) => gain(b) - gain(a))[0] ?? []).sort((a, b) => a.value - b.value);
}
