// The ratio under a best speed. It is always that speed's own.

/** @import {Cell, SiteData} from "../types.js" */
/** @import {Best} from "../core/bests.js" */
/** @import {Pair} from "../core/findings.js" */
import { BACKENDS } from "../core/axes.js";
import { entrantAmong, isSound } from "../core/contests.js";
import { differingSettings } from "../core/differences.js";
import { findingOf, pairOf } from "../core/findings.js";
import { formatSome, formatTimes, settingName } from "../core/format.js";
import { h } from "../ui/dom.js";
import { pairTone, showPairs } from "../ui/pairs.js";

/** @typedef {{pair: Pair, a: string, b: string, differs: string[]}} Ratio What else sets the two runs apart. */

/** @param {Cell} cell @param {string} baseline */
const isBaseline = ({ column }, baseline) => [column.backend, column.variant].includes(baseline);

/** Returns the ratio to the baseline's run with the same settings, else to its best. A variant's name means something
 * only within its experiment. @param {Best} best @param {string} baseline @returns {Ratio | undefined} */
export function ratioToBaseline({ cell, rivals }, baseline) {
  if (!isSound(cell) || isBaseline(cell, baseline)) return undefined;
  const isNear = (/** @type {Cell} */ run) =>
    run.column.backend === baseline || run.sheet.machine.experiment === cell.sheet.machine.experiment;
  const runs = rivals.filter((run) => isBaseline(run, baseline) && isSound(run) && isNear(run));
  const labels = /** @type {const} */ (["backend", "variant"]);
  const differencesOf = (/** @type {Cell} */ run) => [
    ...differingSettings(cell.setup, run.setup)
      .map(([key]) => key)
      .sort(),
    ...labels.filter((label) => run.column[label] !== baseline && run.column[label] !== cell.column[label]),
  ];
  const twins = runs.filter((run) => !differencesOf(run).length);
  if (!runs.length) return undefined;
  const theirs = entrantAmong(twins.length ? twins : runs);
  const ours = entrantAmong(rivals.filter((run) => run.column.key === cell.column.key && isSound(run)));
  return { pair: pairOf(ours, theirs), a: cell.column.key, b: baseline, differs: differencesOf(theirs.cell) };
}

/** Returns the ratio of one machine's best speed to another's, if they are of one test.
 * @param {Cell[]} ours @param {Cell[]} theirs The results of each in the test of its best speed, fastest first.
 * @returns {Ratio | undefined} */
export function ratioToMachine(ours, theirs) {
  const isComparable = (/** @type {Cell[]} */ [cell]) => cell && isSound(cell) && cell.sheet.machine.isKnown;
  if (!isComparable(ours) || !isComparable(theirs) || ours[0].test.key !== theirs[0].test.key) return undefined;
  const [a, b] = [ours, theirs].map(([{ sheet }]) => sheet.machine.label);
  const contest = new Map([
    [a, entrantAmong(ours.filter(isSound))],
    [b, entrantAmong(theirs.filter(isSound))],
  ]);
  const pair = findingOf([contest], a, b)?.pairs[0];
  return pair && { pair, a, b, differs: [] };
}

/** @param {Pair} pair */
const figureOf = ({ ratio, isUnsettled }) => (isUnsettled ? "level" : formatTimes(ratio));

/** @param {Ratio} ratio */
function remarkOn({ pair, differs }) {
  const names = differs.map((key) => settingName(key));
  const others = names.length > 0 && `other ${formatSome(names, 3)}`;
  const remarks = [pair.isUnsettled && "the runs vary", others].filter(Boolean).join("; ");
  return remarks && ` (${remarks})`;
}

/** @param {Ratio | undefined} ratio */
export const formatOwnRatio = (ratio) => (ratio ? figureOf(ratio.pair) + remarkOn(ratio) : null);

/** @param {SiteData} site @param {Ratio | undefined} ratio
 * @param {string} [href] Where its pair is shown, if the runs are not loaded. */
export function ratioLine(site, ratio, href) {
  if (!ratio) return null;
  const tone = `ratio ${ratio.differs.length ? "incomplete" : pairTone(ratio.pair)}`;
  const onclick = () => showPairs(site, BACKENDS, ratio, [ratio.pair]);
  const figure = href
    ? h("a", { class: tone, href }, figureOf(ratio.pair))
    : h("button", { type: "button", class: tone, "aria-haspopup": "dialog", onclick }, figureOf(ratio.pair));
  figure.title = `Against ${ratio.b}`;
  const remark = remarkOn(ratio);
  return [
    h("div", { class: "ratios" }, figure),
    remark && h("div", { class: "how is-remark" }, `Against ${ratio.b}${remark}`),
  ];
}
