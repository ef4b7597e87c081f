// What a summary of several machines opens on: their ratios to one of them, and their speed against depth.

/** @import {Cell, Context, Menu} from "../types.js" */
/** @import {Contest} from "../core/contests.js" */
import { machineAxis } from "../core/axes.js";
import { fieldOf, isSound } from "../core/contests.js";
import { machineLines, testSteps } from "../core/depth-lines.js";
import { formatReading, withGpus } from "../core/format.js";
import { SPEEDS } from "../core/sheet.js";
import { sidesIn } from "../core/verdicts.js";
import { h } from "../ui/dom.js";
import { linePlot, MOST_LINES } from "../ui/line-plot.js";
import { comparedCells } from "../ui/verdict.js";
import { muted, optionMenu, stateLink } from "../ui/widgets.js";
import { rivalTable } from "./rivals.js";

/** Returns the menu of the machine that ratios are to, and the cards that stand above the table. It is null where no two machines
 * ran the same test. @param {Context} context */
export function compareMachines(context) {
  const [axis, cells] = [machineAxis(context.site), comparedCells(context)];
  const fields = SPEEDS.map((kind) => ({ kind, contests: fieldOf(cells, axis, kind) })).filter(
    ({ contests }) => contests.length,
  );
  const contests = fields.flatMap((field) => field.contests);
  if (!contests.length) return null;
  /** @type {Menu} */
  const menu = optionMenu(
    context,
    "against",
    "Against",
    sidesIn(contests).map((side) => [side, axis.label(side)]),
    mostPaired(contests),
  );
  // With two machines, the sentences have said it.
  const ratios =
    menu.choices.length > 2 &&
    h(
      "section",
      { class: "card" },
      h("h2", {}, `Against ${axis.label(menu.chosen)}`, muted(" on the models in common")),
      rivalTable(context, { axis, cells }, fields, menu.chosen, 6),
    );
  const cards = [ratios, depthCard(context, cells)].filter(Boolean);
  return { menu, cards: cards.length ? [h("div", { class: "cards machine-cards" }, cards)] : [] };
}

/** @param {Contest[]} contests */
function mostPaired(contests) {
  const sides = Map.groupBy(
    contests.flatMap((contest) => [...contest.keys()]),
    (side) => side,
  );
  return [...sides].sort(([, a], [, b]) => b.length - a.length)[0][0];
}

/** It shows the model that most machines ran at several depths. @param {Context} context @param {Cell[]} cells */
function depthCard(context, cells) {
  const generation = cells.filter((cell) => cell.test.kind === "tg" && isSound(cell));
  const deep = new Set(generation.filter(({ test }) => test.depth).map(({ row }) => row.model));
  const models = Map.groupBy(
    generation.filter(({ row }) => deep.has(row.model)),
    ({ row, setup }) => withGpus(row.model, setup.gpus),
  );
  const [model, all = []] =
    [...models]
      .map(([name, runs]) => /** @type {const} */ ([name, machineLines(runs).filter((line) => line.length > 1)]))
      .sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  if (all.length < 2) return null;
  const lines = all.slice(0, MOST_LINES).map((line) => ({
    name: line[0].sheet.machine.label,
    points: new Map(line.map(({ test, tps }) => [test.depth, tps])),
  }));
  const charts = {
    view: "charts",
    columns: "machine",
    experiment: all[0][0].sheet.machine.experiment,
    options: { chart: "depth" },
  };
  const tests = testSteps(all.flat().sort((a, b) => a.test.depth - b.test.depth));
  const caption = h(
    "figcaption",
    { class: "section-top" },
    h("h2", {}, "Generation against depth"),
    muted(`${model}, t/s, ${tests}${all.length > lines.length ? `, ${lines.length} of ${all.length} machines` : ""}`),
    stateLink(context, context.site.experiments.length > 1 ? charts : { ...charts, experiment: "" }, "Every model"),
  );
  return h("figure", { class: "card" }, caption, linePlot(lines, formatReading));
}
