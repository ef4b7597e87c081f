// The variant or backend that others are measured against.

/** @import {Choices, Context, Menu} from "../types.js" */
import { asChoice, optionMenu } from "./widgets.js";

/** An option cannot be empty in a link, so this stands for no baseline. */
const NONE = "-";

/** Returns the site's baseline for the experiments shown. @param {Context} context */
function usualBaseline({ site, scope: { sheets } }) {
  const [{ machine }] = sheets;
  if (sheets.some((sheet) => sheet.machine.experiment !== machine.experiment)) return site.baseline;
  return site.experiments.find(({ name }) => name === machine.experiment)?.baseline ?? "";
}

/** Returns the reader's baseline, else the site's. It is empty where there is none. @param {Context} context */
export function chosenBaseline(context) {
  const { scope, state } = context;
  const names = [NONE, ...scope.columns.flatMap(({ backend, variant }) => [backend, variant])];
  const chosen = [state.options.get("baseline"), usualBaseline(context)].find((name) => name && names.includes(name));
  return chosen === NONE ? "" : (chosen ?? "");
}

/** @param {Context} context @returns {Menu} */
export function baselineMenu(context) {
  const { columns } = context.scope;
  const backends = new Set(columns.map(({ backend }) => backend));
  const names = new Set([...columns.flatMap(({ variant }) => variant || []), ...(backends.size > 1 ? backends : [])]);
  /** @type {Choices} */
  const choices = [[NONE, "None"], ...(columns.length > 1 ? [...names].map(asChoice) : [])];
  const menu = optionMenu(context, "baseline", "Baseline", choices, usualBaseline(context) || NONE);
  return { ...menu, chosen: chosenBaseline(context) || NONE };
}
