// The side of a model's page: the command, depth, other quants, other machines, and history.

/** @import {Cell, Context, ScoreboardData} from "../types.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Timed} from "./board.js" */
import { bestOf } from "../core/bests.js";
import { commandFor } from "../core/command.js";
import { entriesOf } from "../core/entries.js";
import { formatReading, formatSize, formatTest, plural, SHORT_NAMES, withGpus } from "../core/format.js";
import { computersAt } from "../core/scoreboard.js";
import { SPEEDS } from "../core/sheet.js";
import { h } from "../ui/dom.js";
import { historyPlot } from "../ui/history.js";
import { load } from "../ui/loader.js";
import { modelHref, modelLink } from "../ui/names.js";
import { copy } from "../ui/share.js";
import { listTable, muted, stateLink } from "../ui/widgets.js";
import { depthPlots } from "./model-depth.js";

const MOST_MACHINES = 6;

/** @param {Context} context @param {string} name @param {Cell[]} all The model's cells.
 * @param {Cell[]} cells Those of the chosen depth. */
export async function modelCards(context, name, all, cells) {
  const bests = SPEEDS.flatMap((kind) => bestOf(cells, kind) ?? []);
  const depths = [...new Set(bests.map(({ cell }) => cell.test.depth))];
  const histories = await Promise.all(
    bests.map(({ cell }) => historyPlot(context.site, cell, `History of ${cell.test.name} on ${cell.column.key}`)),
  );
  return [
    bests.length > 0 &&
      card(
        "Repeat its best run",
        bests.flatMap(({ cell }) => command(context, cell)),
      ),
    ...depthPlots(all),
    quantCard(context, name, all[0]?.row.family, depths),
    await machineCard(context, name, depths),
    ...histories.map((parts) => parts.some((part) => part.matches("svg")) && h("section", { class: "card" }, parts)),
  ];
}

/** @param {string} title @param {Child[]} content */
const card = (title, content) => h("section", { class: "card" }, h("h3", {}, title), content);

/** @param {Context} context @param {Cell} cell */
function command({ site }, cell) {
  const { text, besides } = commandFor(site, cell);
  const kind = SHORT_NAMES[cell.test.kind];
  const label = `Copy the command for ${kind.toLowerCase()}`;
  const button = h(
    "button",
    { type: "button", class: "button", "aria-label": label, onclick: () => copy(text, "Command") },
    "Copy",
  );
  const facts = [...besides, cell.setup.build && `build ${cell.setup.build}`].filter(Boolean).join(", ");
  const file = cell.row.file ? "" : ". The log does not name the model's file, so put yours in";
  return [
    h("p", {}, `${kind}: `, muted(facts + file)),
    h(
      "div",
      { class: "command" },
      h(
        "code",
        {},
        text.split(/ (?=-)/).flatMap((part, at) => [at > 0 && " ", h("span", {}, part)]),
      ),
      button,
    ),
  ];
}

/** @param {(Timed | undefined)[]} speeds */
const speedTexts = (speeds) =>
  speeds.map((speed) =>
    speed ? [formatReading(speed.tps), h("small", { class: "muted" }, ` ${formatTest(speed.test)}`)] : "–",
  );

/** @param {Context} context @param {string} name @param {string} family @param {number[]} depths */
function quantCard(context, name, family, depths) {
  const cells = context.scope.sheets.flatMap((sheet) => depths.flatMap(sheet.cellsAt));
  const quants = entriesOf(cells.filter(({ row }) => row.family === family));
  const rows = quants
    .sort((a, b) => (a.row.size ?? 0) - (b.row.size ?? 0))
    .map(({ row: { model, size }, sheet, gpus, pp, tg }) => {
      const text = withGpus(model, gpus);
      const label = model === name ? h("strong", {}, text) : modelLink(context, model, sheet.machine, text);
      return [label, size ? formatSize(size) : "–", ...speedTexts([pp?.cell, tg?.cell])];
    });
  const hasOthers = quants.some(({ row }) => row.model !== name);
  return (
    hasOthers &&
    card("Its quants, at their best", [listTable("Quants", ["Quant", "#Size", "#Prompts", "#Generation"], rows)])
  );
}

/** @param {Context} context @param {string} name @param {number[]} depths */
async function machineCard(context, name, depths) {
  const { site, scope } = context;
  /** @type {ScoreboardData | null} */
  const data = site.scoreboard ? await load(site.scoreboard) : null;
  const scores = data?.models
    .find(([{ model }]) => model === name)?.[1]
    .filter(([, , , , depth]) => depths.includes(depth));
  const computers = data && scores ? computersAt(site, data, scores, null) : [];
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
