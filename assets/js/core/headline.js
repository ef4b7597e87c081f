// What the first screen leads with. `sitegen/findings/headline.py` is its twin.

/** @import {Cell, SiteData} from "../types.js" */
/** @import {Axis} from "./axes.js" */
/** @import {Question, Verdict} from "./verdicts.js" */
import { BACKENDS, machineAxis, settingAxes, VARIANTS } from "./axes.js";
import { cellIn, contestsOf } from "./contests.js";
import { studiesIn } from "./studies.js";
import { verdictsOn } from "./verdicts.js";

/**
 * @typedef {Question & {verdicts: Verdict[]}} Answer
 * @typedef {object} Wishes What the reader or the configuration chose.
 * @property {string} baseline For all experiments.
 * @property {boolean} isPicked Whether the reader picked that baseline, or none.
 * @property {Axis} [axis] That of a grid's columns, where they are a setting's values.
 * @property {Question["testOf"]} [testOf]
 */

const MOST_EXPERIMENTS = 2;

/** Parts cells into those that one finding may cover. @param {Cell[]} cells @param {Axis} axis */
export function placesOf(cells, axis) {
  if (axis.noun === "machine" || cells.every(({ sheet }) => sheet.machine === cells[0].sheet.machine))
    return cells.length ? [cells] : [];
  const sheets = Map.groupBy(cells, ({ sheet }) => sheet);
  const places = Map.groupBy(sheets.keys(), ({ machine }) =>
    JSON.stringify([machine.name, axis.own && machine.experiment]),
  );
  return [...places.values()].map((alike) =>
    /** @type {Cell[]} */ ([]).concat(...alike.map((sheet) => sheets.get(sheet) ?? [])),
  );
}

/** Returns the answer of the first place that has one. @param {Question} question @returns {Answer[]} */
function firstAnswer(question) {
  for (const cells of placesOf(question.cells, question.axis)) {
    const verdicts = verdictsOn({ ...question, cells });
    if (verdicts.length) return [{ ...question, cells, verdicts }];
  }
  return [];
}

/** It leads with machines, else with the baseline, the only experiment's variants, backends or a setting.
 * @param {SiteData} site @param {Cell[]} cells @param {Wishes} wishes @returns {Answer[]} */
export function headline(site, cells, { baseline, isPicked, axis, testOf }) {
  const ask = (/** @type {Axis | undefined} */ axis) => (axis ? firstAnswer({ axis, cells, testOf }) : []);
  const machines = [...new Set(cells.map(({ sheet }) => sheet.machine))];
  const hasSeveral = (/** @type {"name" | "experiment"} */ key) =>
    machines.some((other) => other[key] !== machines[0][key]);
  const steps = [
    () => ask(axis),
    () => (isPicked ? against(baseline, cells, testOf) : []),
    () => (hasSeveral("name") ? ask(machineAxis(site)) : []),
    () => against(baseline, cells, testOf),
    () => (hasSeveral("experiment") ? [] : firstStudy(cells, testOf)),
    () => {
      const backends = ask(BACKENDS);
      const ownBaselines = isPicked || coversMostModels(backends) ? [] : againstOwnBaselines(site, cells);
      return ownBaselines.length ? ownBaselines : backends;
    },
    () => (hasSeveral("experiment") ? [] : ask(strongestSetting(cells))),
  ];
  for (const step of steps) {
    const answers = step();
    if (answers.length) return answers;
  }
  return [];
}

/** @param {Cell[]} cells @param {Question["testOf"]} [testOf] */
function firstStudy(cells, testOf) {
  for (const here of placesOf(cells, VARIANTS))
    for (const study of studiesIn(here)) {
      const answers = firstAnswer({ axis: VARIANTS, cells: study, testOf });
      if (answers.length) return answers;
    }
  return [];
}

/** @param {string} baseline A backend or a variant. @param {Cell[]} cells @param {Question["testOf"]} [testOf] */
function against(baseline, cells, testOf) {
  if (!baseline) return [];
  const axis = cells.some(({ column }) => column.variant === baseline) ? VARIANTS : BACKENDS;
  return firstAnswer({ axis, cells, baseline, testOf });
}

/** @param {Answer[]} answers */
const coversMostModels = (answers) =>
  answers.some(({ cells, verdicts }) => {
    const compared = new Set(verdicts.flatMap(({ contests }) => contests.map((contest) => cellIn(contest).row.model)));
    return 2 * compared.size >= new Set(cells.map(({ row }) => row.model)).size;
  });

/** Returns the answers of the experiments that have a variant named like a baseline, newest build first.
 * @param {SiteData} site @param {Cell[]} cells */
function againstOwnBaselines(site, cells) {
  const newestBuild = (/** @type {Answer} */ answer) =>
    answer.cells.reduce((most, { setup }) => Math.max(most, setup.buildNumber ?? 0), 0);
  return site.experiments
    .filter(({ baseline }) => baseline)
    .flatMap(({ name, baseline }) =>
      against(
        baseline,
        cells.filter(({ sheet }) => sheet.machine.experiment === name),
      ),
    )
    .sort((a, b) => newestBuild(b) - newestBuild(a))
    .slice(0, MOST_EXPERIMENTS);
}

/** Returns the setting whose values lie furthest apart in speed. @param {Cell[]} cells */
function strongestSetting(cells) {
  const effects = settingAxes([...new Set(cells.map(({ setup }) => setup))]).flatMap((axis) => {
    const spans = contestsOf(cells, axis).map((contest) => {
      const speeds = [...contest.values()].map(({ tps }) => tps);
      return Math.log(Math.max(...speeds) / Math.min(...speeds));
    });
    return spans.length
      ? { axis, effect: Number((spans.reduce((sum, span) => sum + span) / spans.length).toFixed(9)) }
      : [];
  });
  return effects.sort((a, b) => b.effect - a.effect)[0]?.axis;
}
