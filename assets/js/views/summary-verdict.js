// The verdict above the summary. No score spans machines, so each machine has its own.

/** @import {Cell, Context} from "../types.js" */
import { chosenAxis } from "../core/axis.js";
import { shownCells } from "../core/filter.js";
import { rankShallowest } from "../core/ranking.js";
import { isSize } from "../core/sheet.js";
import { machineNames } from "../ui/scopes.js";
import { baselineVerdict, rankedVerdict, verdictNodes } from "../ui/verdict.js";

const MOST_VERDICTS = 2;

/** A baseline's pairs come before a ranking. Where backends met on few models, so do those of a single experiment.
 * @param {Context} context @param {Cell[]} cells @param {string} baseline @param {string} [only] The one model shown. */
export function summaryVerdict(context, cells, baseline, only) {
  const { site, scope, state, depth } = context;
  const hasMachines = machineNames(scope).length > 1;
  const machines = [...Map.groupBy(cells, ({ sheet }) => sheet.machine.name)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const axis = scope.sheets.length === 1 ? chosenAxis(scope, state) : "backend";
  const fields = machines
    .map(([name, ofMachine]) =>
      rankShallowest(ofMachine, isSize(axis) ? "backend" : axis).map((field) => ({
        ...field,
        place: hasMachines ? name : "",
      })),
    )
    .filter((ofMachine) => ofMachine.some(({ ranking }) => ranking.contested.length))
    .slice(0, MOST_VERDICTS)
    .flat();

  const isBroad = fields.some(({ ranking: { contested, all } }) => 2 * contested.length >= all.length);
  const usesExperiments = !baseline && !isBroad && !state.options.has("baseline");
  const baselines = new Map(
    site.experiments.map((experiment) => [experiment.name, usesExperiments ? experiment.baseline : baseline]),
  );
  const paired = [...baselines.values()].some(Boolean) ? pairedCells(context, only) : [];
  const placeOf = (/** @type {Cell} */ { sheet: { machine } }) =>
    [usesExperiments && machine.experiment, hasMachines && machine.name].filter(Boolean).join(", ");
  const verdicts = [...Map.groupBy(paired, placeOf)]
    .map(([place, here]) =>
      baselineVerdict(context, baselines.get(here[0].sheet.machine.experiment) ?? "", here, place),
    )
    .filter(({ findings }) => findings.length)
    .slice(0, MOST_VERDICTS);
  return verdictNodes(
    context,
    verdicts.length ? verdicts : [rankedVerdict(context, fields, depth === scope.depths[0])],
  );
}

/** A patch often tells only at depth, so its pairs come from all depths until the reader picks one.
 * @param {Context} context @param {string} [only] */
function pairedCells({ scope, state, depth }, only) {
  const cells = shownCells(scope, state, depth === scope.depths[0] ? scope.depths : [depth]);
  return only ? cells.filter(({ row }) => row.model === only) : cells;
}
