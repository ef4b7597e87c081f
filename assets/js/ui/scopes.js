// Which sheets a state means, and loading them.

/** @import {CampaignData, MachineData, Scope, Sheet, SiteData, State} from "../types.js" */
import { keep } from "../core/keep.js";
import { makeScope, makeSheet, scopeOf } from "../core/sheet.js";
import { loadItem } from "./loader.js";

/** @type {WeakMap<CampaignData, Sheet>} */
const sheets = new WeakMap();
/** @type {Map<string, Scope>} */
const sideBySide = new Map();

/** @param {SiteData} site @param {string} experiment */
export const machinesOf = (site, experiment) => site.machines.filter((machine) => machine.experiment === experiment);

/** Newest first. @param {MachineData} machine */
export const campaignsOf = ({ latest, campaigns }) => [...(latest ? [latest] : []), ...campaigns.toReversed()];

/** The machine of that name in that experiment, else the one that fits best. @param {SiteData} site @param {State} state */
export function chosenMachine(site, state) {
  const within = machinesOf(site, state.experiment);
  const machines = within.length ? within : site.machines;
  return machines.find(({ name }) => name === state.machine) ?? machines[0];
}

/** @param {SiteData} site @param {MachineData} machine */
export async function loadSheet(site, machine, campaign = campaignsOf(machine)[0]) {
  const data = typeof campaign.sheet === "number" ? await loadItem(site, "sheet", campaign.sheet) : campaign.sheet;
  return keep(sheets, campaign, () => makeSheet(data, machine, campaign));
}

/** @param {SiteData} site @param {State} state */
export async function loadScope(site, state) {
  const machine = chosenMachine(site, state);
  const machines = state.columns === "machine" ? machinesOf(site, machine.experiment) : [machine];
  if (machines.length > 1) {
    const all = await Promise.all(machines.map((each) => loadSheet(site, each)));
    return keep(sideBySide, machine.experiment, () => makeScope(all));
  }
  const campaign = campaignsOf(machine).find(({ name }) => name === state.campaign);
  return scopeOf(await loadSheet(site, machine, campaign));
}
