// One folder may hold several studies, whose variants never meet. `sitegen/findings/studies.py` is its twin.

/** @import {Cell} from "../types.js" */
import { VARIANTS } from "./axes.js";
import { contestsOf, isSound } from "./contests.js";

/** Returns the cells of each study. The one with the most best speeds comes first, so that a site does not lead with
 * runs that others have outdone. @param {Cell[]} cells */
export function studiesIn(cells) {
  /** @type {string[][]} */
  let studies = [];
  for (const contest of contestsOf(cells, VARIANTS)) {
    const meets = (/** @type {string[]} */ variants) => variants.some((variant) => contest.has(variant));
    const joined = new Set([...studies.filter(meets).flat(), ...contest.keys()]);
    studies = [...studies.filter((variants) => !meets(variants)), [...joined].sort()];
  }
  const among = (/** @type {Cell[]} */ some, /** @type {string[]} */ variants) =>
    some.filter((cell) => variants.includes(VARIANTS.sideOf(cell) ?? ""));
  const bests = studies.length > 1 ? fastest(cells) : [];
  return studies
    .map((variants) => ({ variants, count: among(bests, variants).length }))
    .sort((a, b) => b.count - a.count || (a.variants[0] < b.variants[0] ? -1 : 1))
    .map(({ variants }) => among(cells, variants));
}

/** @param {Cell[]} cells */
function fastest(cells) {
  const tests = Map.groupBy(cells.filter(isSound), ({ row, test, setup }) =>
    [row.model, test.key, setup.gpus].join("|"),
  );
  return [...tests.values()].flatMap((alike) => {
    const highest = alike.reduce((most, { tps }) => Math.max(most, tps), 0);
    return alike.filter(({ tps }) => tps === highest);
  });
}
