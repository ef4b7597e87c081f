/** @import {Scope} from "../types.js" */

/** The charts that a scope has something for, with their labels. @param {Scope} scope */
export function offeredCharts({ sheets, sweeps, depths, columns }) {
  const [{ rows, tests }] = sheets;
  const size = rows.find((row) => row.size)?.size;
  const hasSizes = rows.some((row) => row.size && row.size !== size) && tests.some((test) => test.kind === "tg");
  /** @type {[string, string, boolean][]} */
  const charts = [
    ["sweep", "Sweep", sweeps.size > 0],
    ["depth", "Depth", depths.length > 1],
    ["backends", "Backends", columns.length > 1],
    ["size", "Model size", hasSizes],
  ];
  return charts.flatMap(([name, label, isOffered]) =>
    isOffered && sheets.length === 1 ? [/** @type {[string, string]} */ ([name, label])] : [],
  );
}
