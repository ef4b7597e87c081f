// Experiments, machines, campaigns and sweeps. A site that has none of them shows none of these controls.

/** @import {Change, Context, Drawing, State, View} from "../types.js" */
/** @import {Choices} from "./widgets.js" */
import { chosenAxis, defaultAxis } from "../core/axis.js";
import { formatValue } from "../core/format.js";
import { byId } from "./dom.js";
import { campaignsOf, machinesOf } from "./scopes.js";
import { asChoice, select } from "./widgets.js";

/** @param {Context} context @param {View} view @param {Drawing} drawing */
export function showScopeControls(context, view, drawing) {
  const own = view.covers === "site" ? [] : placeControls(context, view);
  const more = drawing.controls ?? [];
  byId("scope-controls").replaceChildren(...(view.covers === "model" ? [...more, ...own] : [...own, ...more]));
  const isFiltered = view.covers !== "site" && view.covers !== "model";
  byId("sweep-controls").replaceChildren(...(isFiltered ? sweepControls(context, view) : []));
}

/** Another machine has other models, backends and settings, so filters that name them start afresh.
 * @param {State} state @param {string[]} cleared Other options to clear. @returns {Change} */
function afresh({ options }, ...cleared) {
  const keys = [...cleared, ...[...options.keys()].filter((key) => key.startsWith("set."))];
  const filters = { hide: [], order: [], plot: [], min: null, max: null, quant: "" };
  return {
    ...filters,
    machine: "",
    campaign: "",
    columns: "",
    options: Object.fromEntries(keys.map((key) => [key, ""])),
  };
}

/** @param {Context} context @param {View} view */
function placeControls({ site, scope, state, update }, { covers }) {
  const [{ machine, campaign }] = scope.sheets;
  const isSideBySide = scope.sheets.length > 1;
  const machines = machinesOf(site, machine.experiment);
  const controls = [];
  if (site.experiments.length > 1 && covers !== "model") {
    /** @type {Choices} */
    const choices = site.experiments.map(({ name }) => [name, name || "Unlabelled"]);
    const choose = (/** @type {string} */ experiment) =>
      update({ ...afresh(state, "baseline", "model", "measure"), experiment, depth: null, q: "" });
    controls.push(select("filter-experiment", "Experiment", choices, machine.experiment, choose));
  }
  if (machines.length > 1 && covers !== "model") {
    const names = machines.map(({ name }) => asChoice(name));
    /** @type {Choices} */
    const choices = covers ? [["", "All"], ...names] : [...names, ["", "All, side by side"]];
    const choose = (/** @type {string} */ name) =>
      update({ ...afresh(state), machine: name, columns: name || covers ? "" : "machine" });
    controls.push(select("filter-machine", "Machine", choices, isSideBySide ? "" : machine.name, choose));
  }
  if (machine.campaigns.length > 1 && !isSideBySide) {
    const choices = campaignsOf(machine).map(({ name }) => asChoice(name));
    const choose = (/** @type {string} */ name) => update({ campaign: name === choices[0][0] ? "" : name });
    controls.push(select("filter-campaign", "Campaign", choices, campaign.name, choose));
  }
  return controls;
}

/** @param {Context} context @param {View} view */
function sweepControls({ scope, state, update }, { hasAxis }) {
  const sweeps = [...scope.sweeps].map(([key, values]) => {
    const chosen = state.options.get(`set.${key}`) ?? "";
    /** @type {Choices} */
    const choices = [...new Set(["", ...values.map((value) => value || formatValue(key, value)), chosen])].map(
      (value) => [value, value ? formatValue(key, value) : "Any"],
    );
    return select(`set-${key}`, key, choices, chosen, (value) => update({ options: { [`set.${key}`]: value } }));
  });
  if (!sweeps.length || scope.sheets.length > 1 || !hasAxis) return sweeps;
  const choose = (/** @type {string} */ key) => update({ columns: key === defaultAxis(scope) ? "" : key, order: [] });
  const choices = ["backend", ...scope.sweeps.keys()].map(asChoice);
  return [select("filter-columns", "Columns", choices, chosenAxis(scope, state), choose), ...sweeps];
}
