// Machines, campaigns and sweeps. A site that has none of them shows none of these controls.

/** @import {Context} from "../types.js" */
import { chosenAxis, defaultAxis } from "../core/axis.js";
import { byId, h } from "./dom.js";
import { asChoice, select } from "./widgets.js";

/** @param {Context} context */
export function showScopeControls(context) {
  const { site, scope, state, update } = context;
  const [{ machine, campaign }] = scope.sheets;
  const isSideBySide = scope.sheets.length > 1;
  const controls = [];
  if (site.machines.length > 1) {
    const choices = [
      ...site.machines.map(({ name }) => asChoice(name)),
      /** @type {[string, string]} */ (["", "All, side by side"]),
    ];
    // Another machine has other models and backends, so filters that name them start afresh.
    const fresh = { campaign: "", hide: [], order: [], plot: [], min: null, max: null, quant: "" };
    const choose = (/** @type {string} */ name) => update({ ...fresh, machine: name, columns: name ? "" : "machine" });
    controls.push(select("filter-machine", "Machine", choices, isSideBySide ? "" : machine.name, choose));
  }
  if (machine.campaigns.length > 1 && !isSideBySide) {
    const choices = machine.campaigns.map(({ name }) => asChoice(name)).reverse();
    const choose = (/** @type {string} */ name) => update({ campaign: name === choices[0][0] ? "" : name });
    controls.push(select("filter-campaign", "Campaign", choices, campaign.name, choose));
  }
  byId("scope-controls").replaceChildren(...controls);

  const sweeps = [...scope.sweeps].map(([key, values]) => {
    const choose = (/** @type {string} */ value) => update({ options: { [`set.${key}`]: value } });
    return select(
      `set-${key}`,
      key,
      [["", "Any"], ...values.map(asChoice)],
      state.options.get(`set.${key}`) ?? "",
      choose,
    );
  });
  if (sweeps.length && !isSideBySide) {
    const choose = (/** @type {string} */ key) => update({ columns: key === defaultAxis(scope) ? "" : key, order: [] });
    const choices = ["backend", ...scope.sweeps.keys()].map(asChoice);
    sweeps.unshift(select("filter-columns", "Columns", choices, chosenAxis(scope, state), choose));
  }
  byId("sweep-controls").replaceChildren(...sweeps);
}

/** @param {Context} context */
export function showHeader({ site, scope: { sheets } }) {
  const facts =
    sheets.length > 1
      ? sheets.map(({ machine, data }) => [machine.name, ...data.facts.slice(0, 1)].join(": "))
      : sheets[0].data.facts;
  const isOrdered = sheets.every(({ machine }) => machine.isOrdered);
  const all = isOrdered ? facts : [...facts, "Which campaign is newer is unknown"];
  byId("facts").replaceChildren(...all.flatMap((fact) => [h("span", {}, fact), " "]));
  for (const note of document.querySelectorAll("[data-machine]")) {
    const machine = site.machines[Number(note.getAttribute("data-machine"))];
    note.toggleAttribute("hidden", !sheets.some((sheet) => sheet.machine === machine));
  }
}
