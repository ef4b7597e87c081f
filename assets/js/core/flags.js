// The effect of a flag, or of one backend against another: ratios in matched cells.

/** @import {Backend, Line, Table} from "../types.js" */
import { byName } from "./format.js";
import { hasResult } from "./ranking.js";
import { withoutTag } from "./sheet.js";

/**
 * @typedef {[string, string]} Pair The backend with the flag, and the one without.
 * @typedef {{line: Line, pair: Pair, ratio: number}} Match
 * @typedef {{count: number, median: number, lowest: number, highest: number}} Summary
 */

const OUTLIER_FACTOR = 1.1;
const OUTLIERS_EACH_WAY = 3;

/** The pairs that each tag forms. @param {Backend[]} backends @returns {Map<string, Pair[]>} */
export function tagPairs(backends) {
  const names = new Set(backends.map(({ name }) => name));
  const tagged = backends.flatMap(({ name, tags }) => tags.map((tag) => ({ tag, name, plain: withoutTag(name, tag) })));
  const groups = Map.groupBy(
    tagged.filter(({ plain }) => names.has(plain)),
    ({ tag }) => tag,
  );
  return new Map([...groups].map(([tag, found]) => [tag, found.map(({ name, plain }) => [name, plain])]));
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
      if (over && under && over.tps > 0 && under.tps > 0) matches.push({ line, pair, ratio: over.tps / under.tps });
      else if (over && over.state !== "ok" && hasResult(under)) failedWith += 1;
      else if (under && under.state !== "ok" && hasResult(over)) failedWithout += 1;
    }
  }
  return { matches, failedWith, failedWithout };
}

/** @param {Match[]} matches At least one. @returns {Summary} */
export function summarize(matches) {
  const ratios = new Float64Array(matches.map((match) => match.ratio)).sort();
  const count = ratios.length;
  const median = (ratios[(count - 1) >> 1] + ratios[count >> 1]) / 2;
  return { count, median, lowest: ratios[0], highest: ratios[count - 1] };
}

/** @param {Match[]} matches @returns {[string, Summary][]} */
export const byQuant = (matches) =>
  [...Map.groupBy(matches, ({ line }) => line.row.quant ?? "unknown")]
    .sort((a, b) => byName(a[0], b[0]))
    .map(([quant, own]) => [quant, summarize(own)]);

/** The largest gains and losses, with one match for each model so that no model fills the list.
 * @param {Match[]} matches */
export function outliers(matches) {
  return [1, -1].flatMap((sign) => {
    const far = matches.filter(({ ratio }) => ratio ** sign > OUTLIER_FACTOR);
    const further = (/** @type {Match} */ a, /** @type {Match} */ b) => sign * (b.ratio - a.ratio);
    const extremes = [...Map.groupBy(far, ({ line }) => line.row.model).values()].map((own) => own.sort(further)[0]);
    return extremes.sort(further).slice(0, OUTLIERS_EACH_WAY);
  });
}
