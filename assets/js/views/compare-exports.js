// A finding as rows for Markdown and CSV.

/** @import {Export} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Finding} from "../core/findings.js" */
import { figuresOf } from "../core/findings.js";
import { levelWords } from "../ui/pairs.js";
import { byTest } from "./compare-tables.js";

export const FIGURE_HEADER = ["A", "B", "Test", "Depth", "Pairs", "Median ratio", "Lowest ratio", "Highest ratio"];

/** @param {number | undefined} ratio */
const rounded = (ratio) => (ratio === undefined ? null : Number(ratio.toFixed(3)));

/** Returns a row for each test and depth. @param {Axis} axis @param {Finding} finding */
export const figureRows = (axis, { a, b, pairs }) =>
  byTest(pairs).map((alike) => {
    const [{ test }, figures] = [alike[0].a.cell, figuresOf(alike)];
    const ratios = [figures?.median, figures?.lowest.ratio, figures?.highest.ratio].map(rounded);
    return [axis.label(a), axis.label(b), test.name, test.depth, alike.length, ...ratios];
  });

/** @param {Axis} axis @param {Finding[]} findings @returns {Export} */
export function exportPairs(axis, findings) {
  const header = ["model", "gpus", "test", "depth", "a", "a_tps", "b", "b_tps", "ratio", "level"];
  const rows = findings.flatMap(({ a, b, pairs }) =>
    pairs.map((pair) => {
      const { row, setup, test } = pair.a.cell;
      const places = [pair.a, pair.b].flatMap(({ cell }) => [cell.sheet.machine.name, cell.column.key]);
      const figures = [axis.label(a), pair.a.tps, axis.label(b), pair.b.tps, rounded(pair.ratio), levelWords(pair)];
      return [row.model, setup.gpuCount, test.name, test.depth, ...figures, ...places];
    }),
  );
  return { title: "Pairs", header: [...header, "a_machine", "a_backend", "b_machine", "b_backend"], rows };
}
