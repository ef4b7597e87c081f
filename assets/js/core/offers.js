/** @import {Choices, Scope, SiteData} from "../types.js" */

/** Returns the kinds of test that were run at several depths, generation first. @param {Scope} scope */
export const kindsAtDepths = ({ sheets }) =>
  /** @type {const} */ (["tg", "pp", "mixed"]).filter((kind) =>
    sheets.some(({ tests }) => new Set(tests.filter((test) => test.kind === kind).map(({ depth }) => depth)).size > 1),
  );

/** Returns the charts that a scope has something for, with their labels. @param {Scope} scope
 * @param {SiteData} site @returns {Choices} */
export function offeredCharts(scope, site) {
  if (scope.sheets.length > 1) return kindsAtDepths(scope).length ? [["depth", "Depth"]] : [];
  /** @type {Choices} */
  const charts = [];
  const [{ rows, tests }] = scope.sheets;
  const sizes = new Set(rows.flatMap(({ size }) => size || []));
  if (site.parts.filter(([tool]) => tool === site.tool).length > 1) charts.push(["concurrency", "At once"]);
  if (scope.sweeps.size > 0) charts.push(["sweep", "Sweep"]);
  if (kindsAtDepths(scope).length > 0) charts.push(["depth", "Depth"]);
  if (scope.columns.length > 1) charts.push(["backends", "Backends"]);
  if (sizes.size > 1 && tests.some(({ kind }) => kind === "tg")) charts.push(["size", "Model size"]);
  return charts;
}
