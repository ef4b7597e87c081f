// Results into contests: for each model, every contestant at its best in one test.

/** @import {Cell, Speed} from "../types.js" */
import { columnText } from "./axis.js";
import { differingSettings } from "./differences.js";
import { settingOf } from "./filter.js";
import { NOT_RECORDED, withGpus } from "./format.js";
import { preferredTest, USUAL_TESTS } from "./sheet.js";
import { fastestFirst, hasResult } from "./winners.js";

/**
 * @typedef {Speed & {name: string, cell?: Cell}} Entrant
 * @typedef {{model: string, test: string, entrants: Entrant[]}} Contest Its entrants stand fastest first.
 */

const REPEATS_AGREE_WITHIN = 1.1;

/** Returns the name under which a run competes. It is empty where the logs do not say. @param {Cell} cell
 * @param {string} axis */
export function contestantOf(cell, axis) {
  if (axis === "backend") return cell.column.contestant;
  if (axis === "machine") return cell.sheet.machine.isKnown ? withGpus(cell.sheet.machine.name, cell.setup.gpus) : "";
  const value = settingOf(cell, axis) ?? NOT_RECORDED;
  return value === NOT_RECORDED ? "" : columnText(axis, value);
}

/** Each model is judged in llama-bench's usual test, else in the one that most contestants ran.
 * @param {Cell[]} cells Of one kind of test and depth.
 * @param {string} axis @returns {Contest[]} */
export function contestsOf(cells, axis) {
  const modelOf = (/** @type {Cell} */ { row, setup }) => withGpus(row.model, axis === "machine" ? "" : setup.gpus);
  return [...Map.groupBy(cells.filter(hasResult), modelOf)].map(([model, results]) => {
    const byTest = [...Map.groupBy(results, ({ test }) => test.name)];
    const contests = byTest.map(([test, runs]) => ({ model, test, runs, entrants: entrantsOf(runs, axis) }));
    const usual = contests.find(({ test, entrants }) => USUAL_TESTS.includes(test) && entrants.length > 1);
    const most = Math.max(...contests.map(({ entrants }) => entrants.length));
    const fullest = usual ? [usual] : contests.filter(({ entrants }) => entrants.length === most);
    const test = fullest.length > 1 && preferredTest(fullest.flatMap(({ runs }) => runs));
    return fullest.find((contest) => contest.test === test) ?? fullest[0];
  });
}

/** @param {Cell[]} results Of one model and test. @param {string} axis @returns {Entrant[]} */
function entrantsOf(results, axis) {
  const byName = Map.groupBy(results.sort(fastestFirst), (cell) => contestantOf(cell, axis));
  byName.delete("");
  return [...byName].map(([name, runs]) => ({
    name,
    cell: runs[0],
    tps: runs[0].tps,
    sd: runs[0].sd,
    low: lowEnd(runs),
  }));
}

/** Runs that only an inferred label tells apart count as runs of one cell, so that no verdict rests on one.
 * @param {Cell[]} runs Fastest first. */
function lowEnd(runs) {
  const [best] = runs;
  if (runs.length === 1) return best.low;
  const repeatsBest = (/** @type {Cell} */ { column, setup }) =>
    column.contestant === best.column.contestant &&
    setup.build === best.setup.build &&
    differingSettings(setup, best.setup).length === 0;
  const slowest = runs.filter(repeatsBest).reduce((low, run) => Math.min(low, run.slowest ?? run.tps), best.tps);
  return best.tps > REPEATS_AGREE_WITHIN * slowest ? slowest : null;
}
