// The side of a model's page: the command, depth, other quants, other machines, and history.

/** @import {Cell, Context, ScoreboardData} from "../types.js" */
/** @import {Child} from "../ui/dom.js" */
import { commandFor } from "../core/command.js";
import { formatShort, formatSize, plural, SHORT_NAMES } from "../core/format.js";
import { contenderName, contendersAt } from "../core/scoreboard.js";
import { SPEEDS } from "../core/sheet.js";
import { bestOf, fastestOf } from "../core/summary.js";
import { h } from "../ui/dom.js";
import { historyPlot } from "../ui/history.js";
import { load } from "../ui/loader.js";
import { modelHref, modelLink } from "../ui/names.js";
import { copy } from "../ui/share.js";
import { listTable, muted, stateLink } from "../ui/widgets.js";
import { depthPlots } from "./model-depth.js";

const MOST_MACHINES = 6;

/** @param {Context} context @param {string} name @param {Cell[]} all The model's cells. @param {number} depth */
export async function modelCards(context, name, all, depth) {
  const cells = all.filter(({ test }) => test.depth === depth);
  const bests = SPEEDS.flatMap((kind) => bestOf(cells, kind, "") ?? []);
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
    quantCard(context, name, depth),
    await machineCard(context, name, depth),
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

/** @param {({test: string, tps: number} | undefined)[]} speeds */
const speedTexts = (speeds) =>
  speeds.map((speed) => (speed ? [formatShort(speed.tps), h("small", { class: "muted" }, ` ${speed.test}`)] : "–"));

/** @param {Context} context @param {string} name @param {number} depth */
function quantCard(context, name, depth) {
  const [sheet] = context.scope.sheets;
  const family = sheet.rows.find(({ model }) => model === name)?.family;
  const models = [
    ...Map.groupBy(
      sheet.rows.filter((row) => row.family === family),
      ({ model }) => model,
    ).values(),
  ];
  const rows = models
    .sort(([a], [b]) => (a.size ?? 0) - (b.size ?? 0))
    .map(([{ model, size }]) => {
      const cells = sheet.cellsAt(depth).filter(({ row }) => row.model === model);
      const label = model === name ? h("strong", {}, model) : modelLink(context, model, sheet.machine, model);
      return [label, size ? formatSize(size) : "–", ...speedTexts(SPEEDS.map((kind) => fastestOf(cells, kind)))];
    });
  return (
    rows.length > 1 &&
    card("Its quants, at their best", [listTable("Quants", ["Quant", "#Size", "#Prompts", "#Generation"], rows)])
  );
}

/** @param {Context} context @param {string} name @param {number} depth */
async function machineCard(context, name, depth) {
  const { site, scope } = context;
  /** @type {ScoreboardData | null} */
  const data = site.scoreboard ? await load(site.scoreboard) : null;
  const scores = data?.models.find(([{ model }]) => model === name)?.[2].filter((score) => score[3] === depth);
  const contenders = data && scores ? contendersAt(site, data, scores, depth).contenders : [];
  if (contenders.length < 2) return null;
  const rows = contenders
    .sort((a, b) => (b.tg?.tps ?? 0) - (a.tg?.tps ?? 0))
    .slice(0, MOST_MACHINES)
    .map((own) => [
      own.name === scope.sheets[0].machine.name
        ? h("strong", {}, contenderName(own))
        : h("a", { href: modelHref(context, name, own.machine) }, contenderName(own)),
      ...speedTexts([own.pp, own.tg]),
    ]);
  const link = stateLink(
    context,
    { view: "scoreboard", q: "", options: { model: name } },
    `The scoreboard of all ${plural(contenders.length, "machine")}`,
  );
  return card("On each machine, at its best", [
    listTable("Machines", ["Machine", "#Prompts", "#Generation"], rows),
    h("p", {}, link),
  ]);
}
