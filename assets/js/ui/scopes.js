// Which sheets a state means, and loading them.

/** @import {CampaignData, MachineData, Scope, Sheet, SheetData, SiteData, State, View} from "../types.js" */
import { keep } from "../core/keep.js";
import { makeScope, makeSheet, scopeOf } from "../core/sheet.js";
import { loadItem } from "./loader.js";

/** @type {Map<SheetData | number, Sheet>} */
const sheets = new Map();
/** @type {Map<Sheet, number>} */
const numbers = new Map();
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
  const isOfSheets = covers === "sheet" || covers === "site";
  // Compare opens the pairs of a grid's sentence, so it takes the sheets of a grid of machines too.
  if (state.columns === "machine" && (isOfSheets || state.view === "compare")) {
    const ofExperiment = site.machines.filter(({ experiment }) => experiment === first.experiment);
    if (ofExperiment.length > 1)
      return Promise.all(ofExperiment.map((machine) => loadSheet(site, machine, campaignsOf(machine)[0])));
  }
  if (!isOfSheets && !named) {
    const counted = await loadCounted(site, chosen);
    if (counted.length) return counted;
  }
  return [await loadSheet(site, first, named ?? campaignsOf(first)[0])];
}

/** @param {SiteData} site @param {State} state @param {View["covers"]} covers */
export const loadScope = async (site, state, covers) => scopeWith(await loadSheets(site, state, covers));

/** Loads the campaigns of some machines, whether they count or not. @param {SiteData} site
 * @param {MachineData[]} machines @param {number} [last] How many of each one's newest. */
export async function loadCampaigns(site, machines, last = Number.POSITIVE_INFINITY) {
  const loading = machines.flatMap((machine) =>
    machine.campaigns.slice(-last).map((campaign) => loadSheet(site, machine, campaign)),
  );
  return scopeWith(await Promise.all(loading));
}

/** @param {Sheet[]} found */
export function scopeWith(found) {
  if (found.length === 1) return scopeOf(found[0]);
  const key = found.map((sheet) => keep(numbers, sheet, () => numbers.size)).join();
  return keep(scopes, key, () => makeScope(found));
}

/** @param {Scope} scope */
export const machineNames = ({ sheets }) => [...new Set(sheets.map(({ machine }) => machine.name))];
