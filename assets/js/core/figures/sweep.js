/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { isSound } from "../contests.js";
import { testNames } from "../depth-lines.js";
import { settingOf } from "../filter.js";
import {
  byValue,
  formatReading,
  formatRow,
  formatSetting,
  formatTest,
  formatValue,
  KIND_NAMES,
  NOT_RECORDED,
  settingName,
} from "../format.js";
import { isSize } from "../sheet.js";
import { fastestFirst, isAhead } from "../winners.js";
import { labelsOf, layLines, READABLE_LINES } from "./lines.js";
import { plain, valueAxis, wrapped } from "./look.js";
import { fewLines, lineTraces } from "./traces.js";

const TICK_LETTERS = 12;

/** Names the best setting, in the test that the most settings ran. @param {Cell[]} cells Of one model and kind. */
function fastestWords(cells) {
  const sound = cells.filter((cell) => cell.state === "ok" && isSound(cell));
  const [fullest = []] = [...Map.groupBy(sound, ({ test }) => test.name).values()].sort((a, b) => b.length - a.length);
  const [best, ...others] = fullest.sort(fastestFirst);
  if (!others.length) return "";
  const level = others.filter((other) => !isAhead(best, other)).length;
  if (level === others.length) return `All are level in ${best.test.name}`;
  const hasColumns = others.some(({ column }) => column !== best.column);
  const setup = [hasColumns && best.column.key, ...best.row.sweep.map(formatSetting)].filter(Boolean).join(", ");
  return `Fastest in ${best.test.name}: ${setup}, at ${formatReading(best.tps)} t/s${level ? `, level with ${level} more` : ""}`;
}

/** Returns speed against a swept setting, with a line for each combination of the rest.
 * @param {Look} look @param {Cell[]} cells Of one model and kind. @param {string} key @returns {Figure} */
export function sweepFigure(look, cells, key) {
  const settingIn = (/** @type {Cell} */ cell) => settingOf(cell, key) ?? NOT_RECORDED;
  const inOrder = cells.toSorted((a, b) => {
    const newer = key === "build" ? (a.setup.buildNumber ?? 0) - (b.setup.buildNumber ?? 0) : 0;
    return newer || byValue(key)(settingIn(a), settingIn(b));
  });
  const values = [...new Set(inOrder.map(settingIn))];
  const placeOf = (/** @type {Cell} */ cell) => values.indexOf(settingIn(cell));
  const hasSizes = testNames(cells).length > 1;
  const testOf = (/** @type {Cell} */ { test }) => (hasSizes && !isSize(key) ? [test.name] : []);
  const combinations = Map.groupBy(cells, (cell) =>
    JSON.stringify([cell.column.key, cell.row.sweep.filter(([name]) => name !== key), testOf(cell)]),
  );
  const few = fewLines([...combinations.values()], placeOf, READABLE_LINES);
  const labels = labelsOf(few.lines, key).map((words, index) => [...words, ...testOf(few.lines[index][0])]);
  const { places, series, notes } = layLines(few.lines, placeOf, labels);
  const ticks = places.map((place) => wrapped(formatValue(key, values[place]), TICK_LETTERS));
  const [{ test, row }] = cells;
  const tests = formatTest({ name: hasSizes ? KIND_NAMES[test.kind] : test.name, depth: test.depth });
  return {
    title: formatRow(look.site, row, []),
    notes: [tests, isSize(key) ? "" : fastestWords(cells), ...notes, few.note],
    hint: few.hint,
    cells: few.lines.flat(),
    file: `sweep ${key} ${hasSizes ? test.kind : test.name} depth ${test.depth}`,
    traces: lineTraces(look, series, ticks),
    layout: {
      height: 280,
      xaxis: { type: "category", categoryarray: ticks, title: { text: plain(settingName(key)) } },
      yaxis: valueAxis(look),
    },
  };
}
