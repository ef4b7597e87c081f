// A site shows one tool at one concurrency at a time. The data of such a part loads over that of the first.

/** @import {Context, Menu, Sheet, SiteData, State} from "../types.js" */
import { keep } from "../core/keep.js";
import { load } from "./loader.js";
import { afresh } from "./menus.js";
import { campaignsOf, loadSheet } from "./scopes.js";
import { asChoice } from "./widgets.js";

/** @type {Map<string, SiteData>} */
const loaded = new Map();
/** @type {SiteData} */
let first;

/** @param {SiteData} site @param {string} tool */
const partsOf = ({ parts }, tool) => parts.filter(([name]) => name === tool);

/** @param {SiteData} site */
const toolsOf = ({ parts }) => [...new Set(parts.map(([tool]) => tool))];

/** @param {SiteData["parts"][number]} part @returns {Promise<SiteData>} */
async function loadPart([, , path]) {
  if (path === null) return first;
  const data = await load(path);
  return keep(loaded, path, () => ({ ...first, ...data }));
}

/** A tool or a concurrency that the site lacks gives way to the first. @param {SiteData} site The page's own.
 * @param {State} state */
export function loadChosenPart(site, { options }) {
  first = site;
  const tool = toolsOf(site).find((name) => name === options.get("tool")) ?? site.tool;
  const parts = partsOf(site, tool);
  return loadPart(parts.find(([, count]) => String(count) === options.get("concurrency")) ?? parts[0]);
}

/** Returns a sheet as it is at each concurrency of its tool. @param {SiteData} site @param {Sheet} sheet
 * @returns {Promise<[SiteData, Sheet][]>} */
export async function loadConcurrencies(site, sheet) {
  const parts = await Promise.all(partsOf(site, site.tool).map(loadPart));
  const found = parts.flatMap((part) => {
    const machine = part.machines.find(({ number }) => number === sheet.machine.number);
    const campaign = machine && campaignsOf(machine).find(({ name }) => name === sheet.campaign.name);
    return machine && campaign ? [{ part, machine, campaign }] : [];
  });
  return Promise.all(
    found.map(async ({ part, machine, campaign }) => [part, await loadSheet(part, machine, campaign)]),
  );
}

/** Another tool has other tests and settings, so the filters start afresh. @param {Context} context @returns {Menu} */
export function toolMenu({ site, state }) {
  const change = (/** @type {string} */ tool) => {
    const cleared = afresh(state, "baseline", "measure", "concurrency", "chart");
    return { ...cleared, q: "", experiment: "", depth: null, options: { ...cleared.options, tool } };
  };
  const choices = toolsOf(site).map(asChoice);
  return { id: "filter-tool", label: "Tool", choices, chosen: site.tool, usual: choices[0][0], change };
}

/** @param {Context} context @returns {Menu} */
export function concurrencyMenu({ site }) {
  const choices = partsOf(site, site.tool).map(([, count]) => asChoice(String(count)));
  return {
    id: "filter-concurrency",
    label: "At once",
    choices,
    chosen: String(site.concurrency),
    usual: choices[0][0],
    change: (concurrency) => ({ options: { concurrency } }),
  };
}
