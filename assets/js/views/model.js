// All that is known of one model on one machine, with the way to the others.

/** @import {CatalogueData, Context, Drawing, Scope, SiteData, State} from "../types.js" */
import { formatCount, plural } from "../core/format.js";
import { makeTables } from "../core/pivot.js";
import { ascending, depthAmong, makeScope, modelNamed } from "../core/sheet.js";
import { parseState } from "../core/state.js";
import { h } from "../ui/dom.js";
import { load } from "../ui/loader.js";
import { modelFacts } from "../ui/names.js";
import { chosenMachine, loadScope } from "../ui/scopes.js";
import { verdict } from "../ui/verdict.js";
import { asChoice, optionSelect, select } from "../ui/widgets.js";
import { byCause, causeCard } from "./failures.js";
import { modelCards } from "./model-cards.js";
import { modelTable } from "./model-table.js";

/** A longer menu is slow to draw, and no quicker than the search of the other views. */
const MOST_CHOICES = 100;

/** @param {Scope} scope */
const modelsOf = ({ sheets: [{ rows, data }] }) => [
  ...new Set([...rows, ...data.failures].flatMap(({ model }) => model ?? [])),
];

/** The machines that ran a model, once for each experiment. @param {SiteData} site @param {string} asked */
async function machinesWith(site, asked) {
  /** @type {CatalogueData["models"]} */
  const listed = site.machines.length > 1 ? (await load(site.catalogue)).models : [];
  const model = modelNamed(
    asked,
    listed.map(([name]) => name),
  );
  return ascending(listed.flatMap((own) => (own[0] === model ? own[4] : []))).map((number) => site.machines[number]);
}

/** A link may name a model and not its machine. @param {SiteData} site @param {State} wanted */
export async function locateModel(site, wanted) {
  const [state, asked] = [{ ...wanted, columns: "" }, wanted.options.get("model") ?? ""];
  if (!asked || modelNamed(asked, modelsOf(await loadScope(site, state)))) return state;
  const machines = await machinesWith(site, asked);
  const { experiment, name } = chosenMachine(site, state);
  const found =
    machines.find((own) => own.name === name) ?? machines.find((own) => own.experiment === experiment) ?? machines[0];
  return found ? { ...state, experiment: found.experiment, machine: found.name, campaign: "" } : state;
}

/** @param {Context} outer @returns {Promise<Drawing>} */
export async function drawModel(outer) {
  const { site, scope } = outer;
  const [[sheet], models] = [scope.sheets, modelsOf(scope)];
  const asked = outer.state.options.get("model");
  const name = asked ? modelNamed(asked, models) : models[0];
  const first = Math.max(0, models.indexOf(name ?? "") - MOST_CHOICES / 2);
  const neighbours = models.slice(first, first + MOST_CHOICES);
  const picker = optionSelect(
    outer,
    "model",
    "Model",
    [...(name ? [] : [asChoice(asked ?? "")]), ...neighbours.map(asChoice)],
    name ?? asked,
  );
  if (!name) {
    const text = h(
      "div",
      { class: "empty" },
      h("h2", {}, "There is no model of that name here"),
      h("p", {}, "Choose one from the list above."),
    );
    return { depths: [], stats: "", controls: [picker], body: [text], exports: () => [] };
  }
  const context = narrowed(outer, name);
  const { depth, scope: own } = context;
  const all = own.depths.flatMap(own.sheets[0].cellsAt);
  const cells = all.filter(({ test }) => test.depth === depth);
  const table = modelTable(context, cells);
  const { rows, data } = own.sheets[0];
  const failures = byCause(data.failures.map((failure) => [failure, sheet])).map((runs) => causeCard(context, runs));
  const badges = rows[0]?.badges.filter((badge) => rows.every((row) => row.badges.includes(badge))) ?? [];
  const facts = rows[0] && [" ", modelFacts(site, { ...rows[0], badges }, [])];
  const side = h("div", {}, await modelCards(outer, name, all, depth));
  return {
    depths: own.depths,
    stats: plural(all.filter(({ state }) => state === "ok").length, "result"),
    controls: [picker, await placeSelect(outer, name)],
    verdict: [
      h("h2", { class: "board-title" }, name, facts),
      ...verdict(context, makeTables(own, context.state, cells, "backend")),
    ],
    body: [
      h(
        "div",
        { class: table.isLong || failures.length ? "model-page is-long" : "model-page" },
        h("div", {}, table.body, failures),
        side,
      ),
    ],
    exports: () => [{ title: `${name}${depth ? `, at depth ${formatCount(depth)}` : ""}`, ...table.exported() }],
  };
}

/** The context of one model's runs alone, under none of the filters. @param {Context} context @param {string} name
 * @returns {Context} */
function narrowed(context, name) {
  const [sheet] = context.scope.sheets;
  const cellsAt = (/** @type {number} */ depth) => sheet.cellsAt(depth).filter(({ row }) => row.model === name);
  const tests = [...new Set(context.scope.depths.flatMap(cellsAt).map(({ test }) => test))];
  const rows = sheet.rows.filter((row) => row.model === name);
  const data = { ...sheet.data, failures: sheet.data.failures.filter((failure) => failure.model === name) };
  const scope = makeScope([{ ...sheet, rows, tests, cellsAt, data }]);
  return {
    ...context,
    scope,
    state: {
      ...parseState("", "model"),
      options: new Map([...context.state.options].filter(([key]) => !key.startsWith("set."))),
    },
    href: (change) => context.href({ q: name, ...change }),
    depth: depthAmong(scope.depths, context.state.depth),
  };
}

/** @param {Context} context @param {string} name */
async function placeSelect({ site, scope, update }, name) {
  const here = scope.sheets[0].machine;
  const machines = [...new Set([...(await machinesWith(site, name)), here])];
  const hasSeveral = (/** @type {"name" | "experiment"} */ key) =>
    machines.some((machine) => machine[key] !== here[key]);
  /** @type {[string, string][]} */
  const choices = machines.map((machine, at) => [
    `${at}`,
    [hasSeveral("experiment") && machine.experiment, hasSeveral("name") && machine.name].filter(Boolean).join(" · "),
  ]);
  const choose = (/** @type {string} */ at) =>
    update({ experiment: machines[+at].experiment, machine: machines[+at].name, campaign: "" });
  return select(
    "filter-machine",
    hasSeveral("name") ? "Machine" : "Experiment",
    choices,
    `${machines.indexOf(here)}`,
    choose,
  );
}
