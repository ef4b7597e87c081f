// The effect of a flag, or of one backend against another: ratios in matched cells.

/** @import {Cell, Column, Line, Table} from "../types.js" */
import { byName } from "./format.js";
import { keep } from "./keep.js";
import { withoutTag } from "./sheet.js";
import { hasResult } from "./winners.js";

/**
 * @typedef {[string, string]} Pair The column with the flag, and the one without.
 * @typedef {{line: Line, pair: Pair, cells: Cell[], ratio: number}} Match
 * @typedef {{count: number, median: number, lowest: number, highest: number}} Summary
 */

const OUTLIER_FACTOR = 1.1;
const OUTLIERS_EACH_WAY = 3;

/** The pairs that each tag forms. @param {Column[]} columns @returns {Map<string, Pair[]>} */
export function tagPairs(columns) {
  /** @type {Map<string, Pair[]>} */
  const pairs = new Map();
  for (const { key, backend, variant, tags } of columns) {
    for (const tag of tags) {
      const plain = columns.find((other) => other.backend === withoutTag(backend, tag) && other.variant === variant);
      if (plain) keep(pairs, tag, () => []).push([key, plain.key]);
    }
  }
  return pairs;
}

/** Each variant against its backend's baseline, else its plain form, else its first.
 * @param {Column[]} columns @param {string} baseline */
export function variantPairs(columns, baseline) {
  const found = [...Map.groupBy(columns, ({ backend }) => backend).values()].flatMap((variants) => {
    const under = variants.find(({ variant }) => variant === baseline) ?? variants[0];
    return variants.filter((over) => over !== under).map((over) => ({ over, under }));
  });
  const groups = Map.groupBy(found, ({ over, under }) => JSON.stringify([over.variant, under.variant]));
  return [...groups.values()].map((alike) => ({
    over: alike[0].over.variant,
    under: alike[0].under.variant,
    pairs: alike.map(({ over, under }) => /** @type {Pair} */ ([over.key, under.key])),
  }));
}

/** @param {Table} table @param {Pair[]} pairs */
export function matchPairs(table, pairs) {
  /** @type {Match[]} */
  const matches = [];
  let [failedWith, failedWithout] = [0, 0];
  for (const pair of pairs) {
    const [first, second] = pair.map((name) => table.columns.findIndex((column) => column.key === name));
    for (const line of table.lines) {
      const [over, under] = [line.cells[first], line.cells[second]];
      if (over && under && over.tps > 0 && under.tps > 0)
        matches.push({ line, pair, cells: [over, under], ratio: over.tps / under.tps });
      else if (over && over.state !== "ok" && hasResult(under)) failedWith += 1;
      else if (under && under.state !== "ok" && hasResult(over)) failedWithout += 1;
    }
  }
  return { matches, failedWith, failedWithout };
}

/** @param {{ratio: number}[]} matches At least one. @returns {Summary} */
export function summarize(matches) {
  const ratios = new Float64Array(matches.length).map((_, at) => matches[at].ratio).sort();
  const count = ratios.length;
  const median = (ratios[(count - 1) >> 1] + ratios[count >> 1]) / 2;
  return { count, median, lowest: ratios[0], highest: ratios[count - 1] };
}

/** @param {Match[]} matches @returns {[string, Summary][]} */
export const byQuant = (matches) =>
  [...Map.groupBy(matches, ({ line }) => line.row.quant ?? "unknown")]
    .sort((a, b) => byName(a[0], b[0]))
    .map(([quant, ofQuant]) => [quant, summarize(ofQuant)]);

/** The largest gains and losses, with one match for each model so that no model fills the list.
 * @param {Match[]} matches */
export function outliers(matches) {
  return [1, -1].flatMap((sign) => {
    const far = matches.filter(({ ratio }) => (sign > 0 ? ratio : 1 / ratio) > OUTLIER_FACTOR);
    far.sort((a, b) => sign * (b.ratio - a.ratio));
    const byModel = Map.groupBy(far, ({ line }) => line.row.model);
    return [...byModel.values()].slice(0, OUTLIERS_EACH_WAY).map(([furthest]) => furthest);
  });
}
