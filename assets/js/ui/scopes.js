// Which sheets a state means, and loading them.

/** @import {CampaignData, MachineData, Scope, Sheet, SheetData, SiteData, State, View} from "../types.js" */
import { keep } from "../core/keep.js";
import { makeScope, makeSheet, scopeOf } from "../core/sheet.js";
import { loadItem } from "./loader.js";

/** @type {Map<SheetData | number, Sheet>} */
const sheets = new Map();
/** @type {Map<string, Scope>} */
const scopes = new Map();

/** Newest first. @param {MachineData} machine */
export const campaignsOf = ({ latest, campaigns }) => [...(latest ? [latest] : []), ...campaigns.toReversed()];

/** A name that the site lacks narrows nothing. @param {MachineData[]} machines @param {"experiment" | "name"} key
 * @param {string} wanted */
export function narrowed(machines, key, wanted) {
  const found = machines.filter((machine) => machine[key] === wanted);
  return found.length ? found : machines;
}

/** Returns what the state's experiment and machine leave. The first has the most cells. @param {SiteData} site
 * @param {State} state */
export const chosenMachines = (site, state) =>
  narrowed(narrowed(site.machines, "experiment", state.experiment), "name", state.machine);

/** @param {SiteData} site @param {MachineData} machine @param {CampaignData} campaign */
export async function loadSheet(site, machine, campaign, stored = campaign.sheet) {
  const data = typeof stored === "number" ? await loadItem(site, "sheet", stored) : stored;
  return keep(sheets, stored, () => makeSheet(data, machine, campaign));
}

/** Loads the sheets in which best speeds are looked for. @param {SiteData} site @param {MachineData[]} machines */
export const loadCounted = (site, machines) =>
  Promise.all(
    machines.flatMap((machine) =>
      machine.campaigns
        .filter(({ counts }) => counts)
        .map((campaign) => loadSheet(site, machine, campaign, campaign.counted ?? campaign.sheet)),
    ),
  );

/** @param {SiteData} site @param {State} state @param {View["covers"]} covers */
async function loadSheets(site, state, covers) {
  const chosen = chosenMachines(site, state);
  const [first] = chosen;
  const named = campaignsOf(first).find(({ name }) => name === state.campaign);
  if (covers === "sheet" || covers === "site") {
    const ofExperiment = site.machines.filter(({ experiment }) => experiment === first.experiment);
    if (state.columns === "machine" && ofExperiment.length > 1)
      return Promise.all(ofExperiment.map((machine) => loadSheet(site, machine, campaignsOf(machine)[0])));
  } else if (!named) {
    const counted = await loadCounted(site, covers === "model" ? narrowed(chosen, "name", first.name) : chosen);
    if (counted.length) return counted;
  }
  return [await loadSheet(site, first, named ?? campaignsOf(first)[0])];
}

/** @param {SiteData} site @param {State} state @param {View["covers"]} covers */
export async function loadScope(site, state, covers) {
  const found = await loadSheets(site, state, covers);
  if (found.length === 1) return scopeOf(found[0]);
  const key = JSON.stringify([
    site.concurrency,
    ...found.map(({ machine, campaign }) => [machine.number, campaign.name]),
  ]);
  return keep(scopes, key, () => makeScope(found));
}

/** @param {Scope} scope */
export const machineNames = ({ sheets }) => [...new Set(sheets.map(({ machine }) => machine.name))];
