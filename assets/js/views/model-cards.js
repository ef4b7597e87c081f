// The side of a model's page: the command, depth, other quants, other machines, and history.

/** @import {Cell, Context, ScoreboardData} from "../types.js" */
/** @import {Gauge} from "../core/memory.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Timed} from "./board.js" */
import { bestOf } from "../core/bests.js";
import { entriesOf } from "../core/entries.js";
import { formatReading, formatSize, formatTest, plural, withGpus } from "../core/format.js";
import { fitOf } from "../core/memory.js";
import { answerFor, makeCurves } from "../core/plans.js";
import { computersAt } from "../core/scoreboard.js";
import { SPEEDS, scopeOf } from "../core/sheet.js";
import { benchBlock, serverBlock } from "../ui/commands.js";
import { h } from "../ui/dom.js";
import { loadGauge } from "../ui/gauge.js";
import { historyPlot } from "../ui/history.js";
import { load } from "../ui/loader.js";
import { modelHref, modelLink } from "../ui/names.js";
import { loadPart, partsOf, toolsOf } from "../ui/parts.js";
import { loadCounted } from "../ui/scopes.js";
import { listTable, stateLink } from "../ui/widgets.js";
import { depthPlots, plottedKeys } from "./model-depth.js";
import { memoryPlot } from "./model-memory.js";

const MOST_MACHINES = 6;
/** The request for which a setup is recommended. Plan takes the reader's own. */
const JOB = { prompt: 3584, reply: 512 };

/** @param {Context} context @param {string} name @param {Cell[]} all The model's cells.
 * @param {Cell[]} cells Those of the chosen depth. */
export async function modelCards(context, name, all, cells) {
  const bests = SPEEDS.flatMap((kind) => bestOf(cells, kind) ?? []);
  const depths = [...new Set(bests.map(({ cell }) => cell.test.depth))];
  const histories = await Promise.all(
    bests.map(({ cell }) => historyPlot(context.site, cell, `History of ${cell.test.name} on ${cell.column.key}`)),
  );
  const gauge = await loadGauge(context.site, context.scope);
  const curves = makeCurves([all]);
  const keys = plottedKeys(all);
  const start = Math.min(...depths);
  const tokens = start + JOB.prompt + JOB.reply;
  const served =
    curves[0] && answerFor(curves[0], { start, ...JOB }, (curve) => fitOf(curve, gauge, tokens, null))?.estimate;
  const plan = stateLink(context, { view: "planner", q: name }, "Plan your own request");
  const server = served && serverBlock(context.site, served.cell, tokens);
  return [
    server && card("Run it", [server, h("p", {}, plan)]),
    bests[0]?.cell.setup.commands &&
      card(
        "Repeat its best runs",
        bests.map(({ cell }) => benchBlock(context.site, cell)),
      ),
    await toolCard(context, name),
    ...depthPlots(all, keys),
    memoryPlot(curves.flat(), gauge, keys),
    quantCard(context, name, all[0]?.row.family, depths, gauge),
    await machineCard(context, name, depths),
    ...histories.map((parts) => parts.some((part) => part.matches("svg")) && h("section", { class: "card" }, parts)),
  ];
}

/** @param {string} title @param {Child[]} content */
const card = (title, content) => h("section", { class: "card" }, h("h3", {}, title), content);

/** @param {(Timed | undefined)[]} speeds */
const speedTexts = (speeds) =>
  speeds.map((speed) =>
    speed ? [formatReading(speed.tps), h("small", { class: "muted" }, ` ${formatTest(speed.test)}`)] : "–",
  );

/** @param {Context} context @param {string} name @param {string} family @param {number[]} depths
 * @param {Gauge} gauge */
function quantCard(context, name, family, depths, gauge) {
  const cells = context.scope.sheets.flatMap((sheet) => depths.flatMap(sheet.cellsAt));
  const quants = entriesOf(cells.filter(({ row }) => row.family === family));
  const hasMemory = context.scope.measurements.includes("device_mib");
  const rows = quants
    .sort((a, b) => (a.row.size ?? 0) - (b.row.size ?? 0))
    .map(({ row: { model, size }, sheet, gpus, pp, tg }) => {
      const text = withGpus(model.replace(family, "").replace(/^[-_. ]+/, "") || model, gpus);
      const label = model === name ? h("strong", {}, text) : modelLink(context, model, sheet.machine, text);
      const best = pp ?? tg;
      const memory = best && gauge(best.cell)?.total;
      const sizes = [size, ...(hasMemory ? [memory] : [])].map((gib) => (gib ? formatSize(gib) : "–"));
      return [label, ...sizes, ...speedTexts([pp?.cell, tg?.cell])];
    });
  const header = ["Quant", "#Size", ...(hasMemory ? ["#Memory"] : []), "#Prompts", "#Generation"];
  return (
    quants.some(({ row }) => row.model !== name) &&
    card("Its quants, at their best", [listTable("Quants", header, rows)])
  );
}

/** Each other tool stands at its lowest and its highest concurrency, and this one at its highest too.
 * @param {Context} context @param {string} name */
async function toolCard(context, name) {
  const { site, scope } = context;
  const machine = scope.sheets[0].machine.name;
  const ends = toolsOf(site).flatMap((tool) =>
    partsOf(site, tool).filter((_, at, { length }) => at === 0 || at === length - 1),
  );
  const others = (await Promise.all(ends.map(loadPart))).filter((part) => part !== site);
  const rows = await Promise.all(
    others.map(async (part) => {
      const sheets = await loadCounted(
        part,
        part.machines.filter((other) => other.name === machine),
      );
      const cells = sheets.flatMap((sheet) => scopeOf(sheet).depths.flatMap(sheet.cellsAt));
      const own = cells.filter(({ row }) => row.model === name);
      const speeds = SPEEDS.map((kind) => bestOf(own, kind)?.cell);
      const options = { model: name, tool: part.tool, concurrency: String(part.concurrency) };
      const link = stateLink(context, { machine, experiment: "", campaign: "", depth: null, options }, part.tool);
      return speeds.some(Boolean) ? [[link, String(part.concurrency), ...speedTexts(speeds)]] : [];
    }),
  );
  return (
    rows.flat().length > 0 &&
    card("Also measured, at its best", [
      listTable("Other tools", ["Tool", "#At once", "#Prompts", "#Generation"], rows.flat()),
      h("p", { class: "muted" }, "Tools measure differently. A speed is the total of all that ran at once."),
    ])
  );
}

/** @param {Context} context @param {string} name @param {number[]} depths */
async function machineCard(context, name, depths) {
  const { site, scope } = context;
  /** @type {ScoreboardData | null} */
  const data = site.scoreboard ? await load(site.scoreboard) : null;
  const scores = data?.models
    .find(([{ model }]) => model === name)?.[1]
    .filter(({ test }) => depths.includes(test.depth));
  const computers = data && scores ? computersAt(site, scores, null) : [];
  const count = new Set(computers.map(({ machine }) => machine.name)).size;
  if (count < 2) return null;
  const rows = computers
    .sort((a, b) => (b.tg?.tps ?? 0) - (a.tg?.tps ?? 0))
    .slice(0, MOST_MACHINES)
    .map((computer) => [
      computer.machine.name === scope.sheets[0].machine.name
        ? h("strong", {}, computer.name)
        : h("a", { href: modelHref(context, name, computer.machine) }, computer.name),
      ...speedTexts([computer.pp, computer.tg]),
    ]);
  const link = stateLink(
    context,
    { view: "scoreboard", q: "", options: { model: name } },
    `Compare all ${plural(count, "machine")}`,
  );
  return card("On each machine, at its best", [
    listTable("Machines", ["Machine", "#Prompts", "#Generation"], rows),
    h("p", {}, link),
  ]);
}
