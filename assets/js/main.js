// The views, and when each is offered.

/** @import {Context, Scope, View} from "./types.js" */
import { start } from "./app.js";
import { offeredCharts } from "./core/offers.js";
import { isSize, SPEEDS } from "./core/sheet.js";
import { byId } from "./ui/dom.js";
import { load } from "./ui/loader.js";
import { wireYours } from "./ui/yours.js";
import { drawGrid } from "./views/grid.js";
import { drawScoreboard } from "./views/scoreboard.js";
import { drawSummary } from "./views/summary.js";

const rest = async () => (await import("./views/later.js")).later;

/** @param {Extract<keyof Awaited<ReturnType<typeof rest>>, `draw${string}`>} name */
const onDemand = (name) => async (/** @type {Context} */ context) => (await rest())[name](context);

/** @param {Scope} scope @param {string} kind */
const hasSpeed = ({ sheets }, kind) =>
  sheets.some(({ data, tests }) => data.cells.some((own) => own[3].some((test) => tests[test].kind === kind)));

/** The tabs, in groups: the headlines, every number, and the questions that the numbers answer.
 * @type {Record<string, View>[]} */
const GROUPS = [
  {
    summary: {
      label: "Summary",
      covers: "experiment",
      isOffered: (scope) => SPEEDS.some((kind) => hasSpeed(scope, kind)),
      draw: drawSummary,
    },
    scoreboard: {
      label: "Scoreboard",
      covers: "site",
      isOffered: (_, site) => site.scoreboard !== null,
      draw: drawScoreboard,
    },
    model: {
      label: "Model",
      covers: "model",
      isOffered: () => true,
      locate: async (site, state) => (await rest()).locateModel(site, state),
      draw: onDemand("drawModel"),
    },
  },
  {
    grid: { label: "Grid", hasAxis: true, isOffered: ({ depths }) => depths.length > 0, draw: drawGrid },
    overview: {
      label: "Overview",
      hasAxis: true,
      isOffered: ({ depths, columns, sheets, sweeps }) =>
        depths.length > 0 && (columns.length > 1 || sheets.length > 1 || ![...sweeps.keys()].every(isSize)),
      draw: onDemand("drawOverview"),
    },
    charts: {
      label: "Charts",
      hasAxis: true,
      isOffered: (scope) => offeredCharts(scope).length > 0,
      draw: onDemand("drawCharts"),
    },
  },
  {
    flags: {
      label: "Flags",
      isOffered: ({ sheets, columns }) => sheets.length === 1 && columns.length > 1,
      draw: onDemand("drawFlags"),
    },
    planner: {
      label: "Planner",
      isOffered: (scope) => SPEEDS.every((kind) => hasSpeed(scope, kind)),
      draw: onDemand("drawPlanner"),
    },
    changes: {
      label: "Changes",
      isOffered: ({ sheets }) => sheets.length === 1 && sheets[0].campaign.changes !== null,
      draw: onDemand("drawChanges"),
    },
    failures: {
      label: "Failures",
      isOffered: ({ sheets }) => sheets.some(({ data }) => data.failures.length > 0),
      draw: onDemand("drawFailures"),
    },
  },
];

const site = JSON.parse(byId("site-data").textContent ?? "");
start(
  site,
  GROUPS.map((views) => new Map(Object.entries(views))),
);
wireYours(async (text) => (await rest()).comparePasted(site, await load(site.catalogue), text));
// A reader who reaches for the tabs is about to need it. If this fails, the view that needs it says so.
byId("views").addEventListener("pointerenter", () => rest().catch(() => {}), { once: true });
