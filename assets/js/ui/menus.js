// The menus that choose a scope and its swept settings. A site that has none of these shows none of them.

/** @import {Change, Choices, Context, Menu, State, View} from "../types.js" */
import { chosenAxis, defaultAxis } from "../core/columns.js";
import { capitalized, formatValue, settingName } from "../core/format.js";
import { campaignsOf, chosenMachines, machineNames, narrowed } from "./scopes.js";
import { asChoice, settingChoice } from "./widgets.js";

/** @type {Choices} */
const ALL = [["", "All"]];

/** Another machine has other models, backends and settings, so filters that name them start afresh.
 * @param {State} state @param {string[]} cleared Other options to clear. @returns {Change} */
export function afresh({ options }, ...cleared) {
  const keys = [...cleared, ...[...options.keys()].filter((key) => key.startsWith("set."))];
  const filters = { hide: [], order: [], plot: [], min: null, max: null, quant: "" };
  const place = { machine: "", campaign: "", columns: "" };
  return { ...filters, ...place, options: Object.fromEntries(keys.map((key) => [key, ""])) };
}

/** @param {Context} context @param {View} view @returns {Menu} */
export function experimentMenu({ site, scope, state }, { covers }) {
  const choices = site.experiments.map(({ name }) => asChoice(name));
  const isOne = covers === "sheet" || choices.some(([name]) => name === state.experiment);
  return {
    id: "filter-experiment",
    label: "Experiment",
    choices: covers === "sheet" || choices.length < 2 ? choices : [...ALL, ...choices],
    chosen: isOne ? scope.sheets[0].machine.experiment : "",
    usual: "",
    change: (experiment) => ({ ...afresh(state, "baseline", "model", "measure"), experiment, depth: null, q: "" }),
  };
}

/** @param {Context} context @param {View} view @returns {Menu} */
export function machineMenu({ site, scope, state }, { covers }) {
  const isSheet = covers === "sheet";
  const machines = narrowed(
    site.machines,
    "experiment",
    isSheet ? scope.sheets[0].machine.experiment : state.experiment,
  );
  const names = [...new Map(machines.map(({ name, label }) => [name, label]))];
  /** @type {Choices} */
  const choices = isSheet ? [...names, ["", "All, side by side"]] : [...ALL, ...names];
  const shown = machineNames(scope);
  return {
    id: "filter-machine",
    label: "Machine",
    choices: names.length > 1 ? choices : [],
    chosen: shown.length > 1 ? "" : shown[0],
    usual: "",
    change: (machine) => ({ ...afresh(state), machine, columns: isSheet && !machine ? "machine" : "" }),
  };
}

/** @param {Context} context @param {View} view @returns {Menu} */
export function campaignMenu({ site, scope, state }, { covers }) {
  const [{ machine, campaign }] = scope.sheets;
  const names = campaignsOf(machine).map(({ name }) => asChoice(name));
  const isOneMachine = scope.sheets.every((sheet) => sheet.machine === machine);
  const coversAll = covers !== "sheet" && machine.campaigns.filter(({ counts }) => counts).length > 1;
  const usual = coversAll ? "" : names[0][0];
  const isChosen = machine === chosenMachines(site, state)[0] && campaign.name === state.campaign;
  return {
    id: "filter-campaign",
    label: "Campaign",
    choices: isOneMachine ? [...(coversAll ? ALL : []), ...names] : [],
    chosen: isChosen ? campaign.name : usual,
    usual,
    change: (name) => ({ campaign: name === usual ? "" : name }),
  };
}

/** @param {Context} context @returns {Menu} */
export function columnsMenu({ scope, state }) {
  const usual = defaultAxis(scope);
  return {
    id: "filter-columns",
    label: "Columns",
    choices: scope.sheets.length > 1 ? [] : ["backend", ...scope.sweeps.keys()].map(settingChoice),
    chosen: chosenAxis(scope, state),
    usual,
    change: (key) => ({ columns: key === usual ? "" : key, order: [] }),
  };
}

/** @param {Context} context @returns {Menu[]} */
export const sweepMenus = ({ scope, state }) =>
  [...scope.sweeps].map(([key, values]) => {
    const chosen = state.options.get(`set.${key}`) ?? "";
    const offered = new Set(["", ...values.map((value) => value || formatValue(key, value)), chosen]);
    return {
      id: `set-${key}`,
      label: capitalized(settingName(key)),
      choices: [...offered].map((value) => [value, value ? formatValue(key, value) : "Any"]),
      chosen,
      usual: "",
      change: (value) => ({ options: { [`set.${key}`]: value } }),
    };
  });
