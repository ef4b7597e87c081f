// Backends and machines are judged at the shallowest depth, and may stand otherwise further in.
// `sitegen/findings/deeper.py` is its twin.

/** @import {Cell} from "../types.js" */
/** @import {Axis} from "./axes.js" */
/** @import {Finding} from "./findings.js" */
import { fieldOf } from "./contests.js";
import { findingOf, leadIn } from "./findings.js";

/** @typedef {(finding: Finding) => Finding} Deepener */

/** Returns a function that adds to a finding that of the greatest depth at which its two sides meet.
 * @param {Axis} axis @param {Cell[]} cells @returns {Deepener} */
export function deepener(axis, cells) {
  /** @type {Map<string | null, Cell[]> | undefined} */
  let bySide;
  return (finding) => {
    if (axis.own) return finding; // Its pairs are of all depths already.
    bySide ??= Map.groupBy(cells, (cell) => (cell.test.depth ? axis.sideOf(cell) : null));
    const { a, b } = finding;
    const { test } = finding.pairs[0].a.cell;
    const theirs = [a, b].flatMap((side) => bySide?.get(side) ?? []);
    const furtherIn = theirs.filter((cell) => cell.test.kind === test.kind && cell.test.depth > test.depth);
    for (const [, atDepth] of [...Map.groupBy(furtherIn, (cell) => cell.test.depth)].sort(([x], [y]) => y - x)) {
      const contests = fieldOf(atDepth, axis, test.kind);
      const deeper = findingOf(contests, a, b);
      if (deeper) return { ...finding, deeper: leadIn(deeper) < 0 ? findingOf(contests, b, a) : deeper };
    }
    return finding;
  };
}
