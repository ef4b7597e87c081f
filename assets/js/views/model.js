// All that is known of one model on one machine, with the way to the others.

/** @import {CatalogueData, Context, Drawing, Menu, Scope, Sheet, SiteData, State} from "../types.js" */
import { shallowCells, shownCells, shownFailures } from "../core/filter.js";
import { plural } from "../core/format.js";
import { depthAmong, distinctColumns, makeScope, modelNamed } from "../core/sheet.js";
import { parseState } from "../core/state.js";
import { hasResult } from "../core/winners.js";
import { h } from "../ui/dom.js";
import { load } from "../ui/loader.js";
import { modelFacts } from "../ui/names.js";
import { loadScope, narrowed } from "../ui/scopes.js";
import { headlineNodes } from "../ui/verdict.js";
import { asChoice, menuField, optionMenu } from "../ui/widgets.js";
import { byCause, causeCard } from "./failures.js";
import { modelCards } from "./model-cards.js";
import { modelTable } from "./model-table.js";

/** A longer menu is slow to draw, and no quicker than the search of the other views. */
const MOST_CHOICES = 100;

/** @param {Scope} scope */
const modelsOf = ({ sheets }) => [
  ...new Set(sheets.flatMap(({ rows, data }) => [...rows, ...data.failures]).flatMap(({ model }) => model ?? [])),
];

/** Returns the machines that ran a model, once for each experiment. @param {SiteData} site @param {string} asked */
async function machinesWith(site, asked) {
  /** @type {CatalogueData["models"]} */
  const listed = site.machines.length > 1 ? (await load(site.catalogue)).models : [];
  const model = modelNamed(
    asked,
    listed.map(([name]) => name),
  );
  const numbers = new Set(listed.flatMap(([name, , , , machines]) => (name === model ? machines : [])));
  return site.machines.filter((_, number) => numbers.has(number));
}

/** A link may name a model and not its machine. @param {SiteData} site @param {State} wanted */
export async function locateModel(site, wanted) {
  const [state, asked] = [{ ...wanted, columns: "" }, wanted.options.get("model") ?? ""];
  if (!asked || modelNamed(asked, modelsOf(await loadScope(site, state, "model")))) return state;
  const [found] = narrowed(
    narrowed(await machinesWith(site, asked), "name", state.machine),
    "experiment",
    state.experiment,
  );
  return found ? { ...state, experiment: "", machine: found.name, campaign: "" } : state;
}

/** @param {Context} outer @returns {Promise<Drawing>} */
export async function drawModel(outer) {
  const models = modelsOf(outer.scope);
  const asked = outer.state.options.get("model") ?? "";
  const name = asked ? modelNamed(asked, models) : models[0];
  const first = Math.max(0, models.indexOf(name ?? "") - MOST_CHOICES / 2);
  const choices = [...(name ? [] : [asked]), ...models.slice(first, first + MOST_CHOICES)].map(asChoice);
  const picker = menuField(outer, { ...optionMenu(outer, "model", "Model", choices, ""), chosen: name ?? asked });
  if (!name) {
    const advice = [h("h2", {}, "There is no model of that name here"), h("p", {}, "Choose one from the list above.")];
    return {
      depths: [],
      stats: "",
      controls: [picker],
      body: [h("div", { class: "empty" }, advice)],
      exports: () => [],
    };
  }

  const context = ofOneModel(outer, name);
  const { site, scope, state, depth } = context;
  const all = shownCells(scope, state, scope.depths);
  const isLowest = depth === scope.depths[0];
  const cells = isLowest ? shallowCells(scope, state) : shownCells(scope, state, [depth]);
  const table = modelTable(context, cells);
  const failures = byCause(shownFailures(scope, state)).map((runs) => causeCard(context, runs));
  const facts = all[0] && [" ", modelFacts(site, { ...all[0].row, badges: [] }, [])];
  const side = h("div", {}, await modelCards(outer, name, all, cells));
  const page = { class: table.isLong || failures.length ? "model-page is-long" : "model-page" };
  return {
    depths: scope.depths,
    stats: plural(all.filter(hasResult).length, "result"),
    controls: [picker, ...(await placeMenus(outer, name)).map((menu) => menuField(outer, menu))],
    verdict: [h("h2", { class: "board-title" }, name, facts), ...headlineNodes(context)],
    body: [h("div", page, h("div", {}, table.body, failures), side)],
    exports: () => [{ title: name, ...table.exported() }],
  };
}

/** Returns the context of one model's runs alone, under none of the filters. @param {Context} context
 * @param {string} name @returns {Context} */
function ofOneModel(context, name) {
  /** @param {Sheet} sheet @returns {Sheet} */
  function narrowSheet(sheet) {
    const cellsAt = (/** @type {number} */ depth) => sheet.cellsAt(depth).filter(({ row }) => row.model === name);
    const cells = context.scope.depths.flatMap(cellsAt);
    return {
      ...sheet,
      cellsAt,
      rows: sheet.rows.filter(({ model }) => model === name),
      columns: distinctColumns(cells.map(({ column }) => column)),
      tests: [...new Set(cells.map(({ test }) => test))],
      data: { ...sheet.data, failures: sheet.data.failures.filter(({ model }) => model === name) },
    };
  }
  const scope = makeScope(context.scope.sheets.map(narrowSheet));
  const options = new Map([...context.state.options].filter(([key]) => !key.startsWith("set.")));
  const { experiment, campaign } = context.state;
  return {
    ...context,
    scope,
    state: { ...parseState("", "model"), experiment, campaign, options },
    href: (change) => context.href({ q: name, ...change }),
    depth: depthAmong(scope.depths, context.state.depth),
  };
}

/** Returns menus of the machines and experiments that ran a model. @param {Context} context @param {string} model
 * @returns {Promise<Menu[]>} */
async function placeMenus({ site, scope, state }, model) {
  const here = scope.sheets[0].machine.name;
  const machines = await machinesWith(site, model);
  const experiments = machines.filter(({ name }) => name === here).map(({ experiment }) => asChoice(experiment));
  return [
    {
      id: "filter-machine",
      label: "Machine",
      choices: [...new Set([...machines.map(({ name }) => name), here])].map(asChoice),
      chosen: here,
      usual: here,
      change: (machine) => ({ machine, experiment: "", campaign: "" }),
    },
    {
      id: "filter-experiment",
      label: "Experiment",
      choices: experiments.length > 1 ? [["", "All"], ...experiments] : [],
      chosen: state.experiment,
      usual: "",
      change: (experiment) => ({ experiment, machine: here, campaign: "" }),
    },
  ];
}
