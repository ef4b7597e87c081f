// Speeds against a baseline. A claim about a variant rests only on runs with the same recorded settings.

/** @import {Cell, Column, Kind, Phrase} from "../types.js" */
import { differingSettings } from "./differences.js";
import { formatCount, formatTimes } from "./format.js";
import { SPEEDS } from "./sheet.js";
import { fastestFirst, hasResult, isAhead } from "./winners.js";

/** @typedef {{cell: Cell, baseline: Cell, value: number, differs: string[]}} Ratio What else sets the two runs apart. */

const UNCHANGED_WITHIN = 0.05;
/** No spread excuses a fall of over a quarter, as in `sitegen compare`. */
const NEVER_NOISE_BELOW = 0.75;
/** @type {Record<string, {verb: string, noun: string}>} */
const WORDS = { pp: { verb: "reads prompts", noun: "Prompt speed" }, tg: { verb: "generates", noun: "Generation" } };

/** @param {Column} column @param {string} baseline */
export const isBaseline = ({ backend, variant }, baseline) => baseline !== "" && [backend, variant].includes(baseline);

/** Returns the ratio to the baseline's run with the same settings, else to its best. A variant's name means something
 * only within its experiment. @param {string} baseline @param {Cell} cell @param {Cell[]} rivals Fastest first.
 * @returns {Ratio | undefined} */
export function ratioTo(baseline, cell, rivals) {
  const isNear = (/** @type {Cell} */ run) =>
    run.column.backend === baseline || run.sheet.machine.experiment === cell.sheet.machine.experiment;
  const ratios = rivals
    .filter((run) => isBaseline(run.column, baseline) && run.tps > 0 && isNear(run))
    .map((run) => ({ cell, baseline: run, value: cell.tps / run.tps, differs: otherDifferences(cell, run, baseline) }));
  return ratios.find(({ differs }) => !differs.length) ?? ratios[0];
}

/** @param {Cell} cell @param {Cell} run @param {string} baseline */
function otherDifferences(cell, run, baseline) {
  const labels = /** @type {const} */ (["backend", "variant"]);
  return [
    ...differingSettings(cell.setup, run.setup).map(([key]) => key),
    ...labels.filter((label) => run.column[label] !== baseline && run.column[label] !== cell.column[label]),
  ];
}

/** Returns the ratio of each run whose baseline has the same settings. @param {string} baseline
 * @param {Cell[]} rivals Of one model, machine and test, fastest first. */
export const likeForLike = (baseline, rivals) =>
  rivals
    .filter(({ column }) => !isBaseline(column, baseline))
    .flatMap((cell) => ratioTo(baseline, cell, rivals) ?? [])
    .filter(({ differs }) => !differs.length);

/** Returns a sentence for each kind of test, on the column that gains most. @param {string} baseline
 * @param {Cell[]} cells Of one machine. @returns {{kind: Kind, phrase: Phrase, ratios: Ratio[]}[]} */
export function verdictAgainst(baseline, cells) {
  const places = Map.groupBy(cells.filter(hasResult).sort(fastestFirst), ({ row, setup, test }) =>
    [row.model, setup.gpus, test.name, test.depth].join(),
  );
  const ratios = [...places.values()].flatMap((rivals) => likeForLike(baseline, rivals));
  const columns = [...Map.groupBy(ratios, ({ cell }) => cell.column.key).values()];
  const gain = (/** @type {Ratio[]} */ ofColumn) => ofColumn.reduce((sum, { value }) => sum + Math.log(value), 0);
  const [best = []] = columns.sort((a, b) => gain(b) - gain(a));
  // Its figures are of one backend, which is named where the variant ran on others too.
  const { variant, key } = best[0]?.cell.column ?? {};
  const namesBackend = ratios.some(
    ({ cell: { column } }) => variant && column.variant === variant && column.key !== key,
  );
  const byKind = SPEEDS.map((kind) => best.filter(({ cell }) => cell.test.kind === kind));
  return byKind
    .filter((ofKind) => ofKind.length)
    .map((ofKind, place) => ({
      kind: ofKind[0].cell.test.kind,
      phrase: sentence(baseline, ofKind, place === 0, namesBackend),
      ratios: ofKind,
    }));
}

/** @param {Ratio} ratio */
const isUnchanged = ({ cell, baseline, value }) =>
  Math.abs(value - 1) <= UNCHANGED_WITHIN ||
  (value >= NEVER_NOISE_BELOW && !isAhead(cell, baseline) && !isAhead(baseline, cell));

/** @param {string} baseline @param {Ratio[]} ratios Of one column and kind. @param {boolean} isFirst
 * @param {boolean} namesBackend @returns {Phrase} */
function sentence(baseline, ratios, isFirst, namesBackend) {
  const rising = ratios.toSorted((a, b) => a.value - b.value);
  const [lowest, highest] = [rising[0], rising[rising.length - 1]];
  const { column, test } = highest.cell;
  const { verb, noun } = WORDS[test.kind];
  const hasSettings = ratios.some(({ cell }) => Object.keys(cell.setup.meant).length > 0);
  const opening = [
    isFirst && hasSettings ? "With the same settings, " : "",
    { name: column.variant || column.key },
    `${namesBackend ? ` on ${column.backend}` : ""} ${verb} `,
  ];
  if (ratios.every(isUnchanged))
    return isFirst ? [...opening, "as fast as ", { name: baseline }, "."] : [`${noun} is unchanged.`];
  const [from, to] = [formatTimes(lowest.value), formatTimes(highest.value)];
  const isSlower = rising.some((ratio) => ratio.value < 1 && !isUnchanged(ratio));
  if (from === to) return [...opening, { name: to }, " as fast as ", { name: baseline }, "."];
  if (isSlower) return [...opening, { name: `${from} to ${to}` }, " as fast as ", { name: baseline }, "."];
  const depth = test.depth ? `, at depth ${formatCount(test.depth)}` : "";
  return [...opening, "up to ", { name: to }, " as fast as ", { name: baseline }, `${depth}.`];
}
