// Speed against depth as lines, and what changes along them besides the depth.

/** @import {Cell} from "../types.js" */
/** @import {Lines, Series} from "./figures/lines.js" */
import { differingSettings } from "./differences.js";
import { depthOf, labelsOf, layLines } from "./figures/lines.js";
import { formatCount, formatSetting, formatSome, formatValue } from "./format.js";
import { preferredTest } from "./sheet.js";
import { fastestFirst, hasResult } from "./winners.js";

/** Runs of different sheets never share a line, since they may differ in a setting that neither swept.
 * @param {Cell} cell */
const lineKey = ({ sheet, row, column }) =>
  [sheet.machine.experiment, sheet.campaign.name, row.key, column.key].join("|");

/** Returns a line for each row and column. Of several test sizes at a depth, it takes the one that it has at most
 * depths, then the one that the model has most. @param {Cell[]} cells Of one model and kind. */
export function depthLines(cells) {
  const modelTests = Map.groupBy(cells, ({ test }) => test.name);
  return [...Map.groupBy(cells, lineKey).values()].map((runs) => {
    const lineTests = Map.groupBy(runs, ({ test }) => test.name);
    const count = (/** @type {typeof lineTests} */ tests, /** @type {Cell} */ { test }) =>
      tests.get(test.name)?.length ?? 0;
    runs.sort((a, b) => count(lineTests, b) - count(lineTests, a) || count(modelTests, b) - count(modelTests, a));
    return [...Map.groupBy(runs, depthOf).values()].map(([cell]) => cell).sort((a, b) => depthOf(a) - depthOf(b));
  });
}

/** Returns a line for each machine at its best, fastest first. At each depth all are of one test.
 * @param {Cell[]} cells Of one model, kind and number of GPUs. */
export function machineLines(cells) {
  const points = [...Map.groupBy(cells.filter(hasResult), depthOf).values()].flatMap((atDepth) => {
    const test = preferredTest(atDepth);
    const runs = atDepth.filter((cell) => cell.test.name === test).sort(fastestFirst);
    return [...Map.groupBy(runs, machineOf).values()].map(([fastest]) => fastest);
  });
  return [
    ...Map.groupBy(
      points.sort((a, b) => depthOf(a) - depthOf(b)),
      machineOf,
    ).values(),
  ];
}

/** @param {Cell} cell */
const machineOf = ({ sheet }) => sheet.machine.name;

/** @param {Cell[][]} lines Those of `machineLines`. @returns {Lines} */
export function layMachineLines(lines) {
  const { places, series } = layLines(
    lines,
    depthOf,
    lines.map(() => []),
  );
  const named = series.map((line) => ({ ...line, name: line.cells[0].sheet.machine.label, isUnbroken: true }));
  const tests = testSteps(lines.flat().sort((a, b) => depthOf(a) - depthOf(b)));
  return { places, series: named, notes: [tests, "Each machine at its best"] };
}

/** Where lines are of different tests, each is named with its tests. @param {Cell[][]} lines @returns {Lines} */
export function layDepthLines(lines) {
  const cells = lines.flat().sort((a, b) => depthOf(a) - depthOf(b));
  const isSameTest = [...Map.groupBy(cells, depthOf).values()].every((atDepth) => testNames(atDepth).length === 1);
  const labels = labelsOf(lines).map((words, index) => (isSameTest ? words : [...words, ...testNames(lines[index])]));
  const { places, series, notes } = layLines(lines, depthOf, labels);
  const tests = isSameTest ? testSteps(cells) : "The lines are of different tests";
  return { places, series, notes: [tests, ...notes, ...settingNotes(series)] };
}

/** @param {Cell[]} cells */
export const testNames = (cells) => [...new Set(cells.map(({ test }) => test.name))];

/** Returns words such as "pp512" or "pp512 at 0, pp2048 from 16,384". @param {Cell[]} cells By depth. */
export function testSteps(cells) {
  const tests = [...Map.groupBy(cells, ({ test }) => test.name)];
  if (tests.length === 1) return tests[0][0];
  const steps = tests.map(([name, runs]) => {
    const [first, last] = [depthOf(runs[0]), depthOf(runs[runs.length - 1])];
    return `${name} ${first === last ? "at" : "from"} ${formatCount(first)}`;
  });
  return steps.join(", ");
}

/** @param {Series[]} series */
function settingNotes(series) {
  const changes = series.flatMap(({ name, cells }) => {
    const results = cells.filter(hasResult);
    return results.slice(1).flatMap((cell, index) =>
      differingSettings(results[index].setup, cell.setup).map(([key, before]) => {
        const after = formatValue(key, cell.setup.meant[key]);
        return { name, text: `${formatSetting([key, before])} changes to ${after} at ${formatCount(depthOf(cell))}` };
      }),
    );
  });
  return [...Map.groupBy(changes, ({ text }) => text)].map(([text, alike]) => {
    const names = alike.map(({ name }) => name);
    return names.length === series.length ? text : `${text} on ${formatSome(names, 4)}`;
  });
}
