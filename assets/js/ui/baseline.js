// The variant or backend that others are measured against.

/** @import {Context} from "../types.js" */
/** @import {Choices} from "./widgets.js" */
import { asChoice, optionSelect } from "./widgets.js";

/** An option cannot be empty in a link, so this stands for no baseline. */
const NONE = "-";

/** @param {Context} context @returns {Choices} */
function baselines({ scope: { columns } }) {
  const backends = new Set(columns.map(({ backend }) => backend));
  const names = new Set([...columns.flatMap(({ variant }) => variant || []), ...(backends.size > 1 ? backends : [])]);
  return [[NONE, "None"], ...(columns.length > 1 ? [...names].map(asChoice) : [])];
}

/** The reader's, else the site's. Empty where there is none. @param {Context} context */
export function chosenBaseline(context) {
  const { site, scope, state } = context;
  const usual = site.experiments.find(({ name }) => name === scope.sheets[0].machine.experiment)?.baseline;
  const names = [NONE, ...scope.columns.flatMap(({ backend, variant }) => [backend, variant])];
  const chosen = [state.options.get("baseline"), usual].find((name) => name && names.includes(name));
  return chosen === NONE ? "" : (chosen ?? "");
}

/** @param {Context} context */
export const baselineSelect = (context) =>
  optionSelect(context, "baseline", "Baseline", baselines(context), chosenBaseline(context) || NONE);
