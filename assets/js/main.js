// The views, their tabs, and when each is offered.

/** @import {Scope, View} from "./types.js" */
import { start } from "./app.js";
import { learnWords } from "./core/format.js";
import { offeredCharts } from "./core/offers.js";
import { isSize, SPEEDS } from "./core/sheet.js";
import { byId } from "./ui/dom.js";
import { load } from "./ui/loader.js";
import { wireYours } from "./ui/yours.js";

async function rest() {
  const { later } = await import("./views/later.js");
  atHand = later;
  return later;
}

/** @typedef {Extract<keyof typeof import("./views/later.js").later, `draw${string}`>} DrawName */

/** The views whose script has loaded. @type {Partial<Record<DrawName, View["draw"]>>} */
let atHand = {};

/** @param {DrawName} name @returns {View["draw"]} */
const onDemand = (name) => (context) => atHand[name]?.(context) ?? rest().then((views) => views[name](context));

/** @param {Scope} scope @param {string} kind */
const hasSpeed = ({ sheets }, kind) =>
  sheets.some(({ data, tests }) => data.cells.some(([, , , testOf]) => testOf.some((at) => tests[at].kind === kind)));

/** @type {Record<string, View>} */
const VIEWS = {
  summary: {
    tab: "Summary",
    mode: "By model",
    covers: "experiments",
    isOffered: (scope, site) => site.machines.length > 1 || SPEEDS.some((kind) => hasSpeed(scope, kind)),
    draw: onDemand("drawSummary"),
  },
  scoreboard: {
    tab: "Summary",
    mode: "By machine",
    covers: "site",
    isOffered: (_, site) => site.scoreboard !== null,
    draw: onDemand("drawScoreboard"),
  },
  grid: {
    tab: "Grid",
    mode: "Exact",
    covers: "sheet",
    hasAxis: true,
    isOffered: ({ depths }) => depths.length > 0,
    draw: onDemand("drawGrid"),
  },
  overview: {
    tab: "Grid",
    mode: "Compact",
    covers: "sheet",
    hasAxis: true,
    isOffered: ({ depths, columns, sheets, sweeps }) =>
      depths.length > 0 && (columns.length > 1 || sheets.length > 1 || ![...sweeps.keys()].every(isSize)),
    draw: onDemand("drawOverview"),
  },
  charts: {
    tab: "Charts",
    covers: "sheet",
    isOffered: (scope, site) => offeredCharts(scope, site).length > 0,
    draw: onDemand("drawCharts"),
  },
  compare: {
    tab: "Compare",
    mode: "Findings",
    covers: "experiments",
    isOffered: ({ columns, sweeps, sheets }, { machines }) =>
      machines.length > 1 ||
      columns.length > 1 ||
      ![...sweeps.keys()].every(isSize) ||
      sheets[0].machine.campaigns.length > 1,
    locate: async (site, state) => (await rest()).locateComparison(site, state),
    draw: onDemand("drawCompare"),
  },
  changes: {
    tab: "Compare",
    mode: "Changes",
    covers: "sheet",
    isOffered: ({ sheets }) => sheets.length === 1 && sheets[0].campaign.changes !== null,
    draw: onDemand("drawChanges"),
  },
  planner: {
    tab: "Plan",
    covers: "experiments",
    isOffered: (scope, site) => site.concurrency === 1 && SPEEDS.every((kind) => hasSpeed(scope, kind)),
    draw: onDemand("drawPlanner"),
  },
  failures: {
    tab: "Failures",
    covers: "experiments",
    isOffered: ({ sheets }, { machines }) =>
      sheets.some(({ data }) => data.failures.length > 0) ||
      machines.some(({ campaigns }) => campaigns.some(({ counts, hasFailures }) => counts && hasFailures)),
    draw: onDemand("drawFailures"),
  },
};

/** @param {typeof atHand} first The views that the site opens on. The others load when they are needed. */
export function openSite(first) {
  const site = JSON.parse(byId("site-data").textContent ?? "");
  atHand = first;
  learnWords(site);
  start(site, new Map(Object.entries(VIEWS)));
  wireYours(async (text) => (await rest()).comparePasted(site, await load(site.catalogue), text));
  // A reader who reaches for the tabs is about to need it. If this fails, the view that needs it says so.
  byId("views").addEventListener("pointerenter", () => rest().catch(() => {}), { once: true });
}
