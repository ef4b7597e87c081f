// The best speed of each model, and how to get it.

/** @import {Cell, Choices, Context, Drawing, Export} from "../types.js" */
/** @import {Entry} from "../core/entries.js" */
/** @import {Layout} from "./summary-rows.js" */
import { machineAxis } from "../core/axes.js";
import { entriesOf, familiesOf, sharedModels } from "../core/entries.js";
import { listPlaces, placeOf } from "../core/exports.js";
import { shallowCells, shownCells, textFilter } from "../core/filter.js";
import { formatSome, plural, withGpus } from "../core/format.js";
import { modelNamed, SPEEDS } from "../core/sheet.js";
import { baselineMenu, chosenBaseline } from "../ui/baseline.js";
import { h } from "../ui/dom.js";
import { countShown } from "../ui/frame.js";
import { loadMeasurement } from "../ui/loader.js";
import { machineNames } from "../ui/scopes.js";
import { headlineNodes } from "../ui/verdict.js";
import { asChoice, emptyState, firstItems, menuField, optionMenu, stateLink } from "../ui/widgets.js";
import { board, bySpeed, chosenSort, exportHeader, exportSpeed, headsOf, shownBest } from "./board.js";
import { compareMachines } from "./summary-machines.js";
import { formatOwnRatio, ratioToBaseline, ratioToMachine } from "./summary-ratios.js";
import { familyRows, sharedRows } from "./summary-rows.js";

const FOLD_FROM = 40;

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawSummary(context) {
  const { site, scope, state, depth } = context;
  const baseline = chosenBaseline(context);
  const measure = scope.measurements.find((name) => name === state.options.get("measure"));
  const measurement = measure ? await loadMeasurement(site, scope, measure) : undefined;
  const models = scope.sheets.flatMap(({ rows }) => rows.map(({ model }) => model));
  const only = modelNamed(state.options.get("model") ?? "", models);
  const isLowest = depth === scope.depths[0];
  const shown = isLowest ? shallowCells(scope, state) : shownCells(scope, state, [depth]);
  const cells = only ? shown.filter(({ row }) => row.model === only) : shown;

  const entries = entriesOf(cells);
  const heads = headsOf((kind) => entries.map((entry) => entry[kind]?.cell));
  const machines = machineNames(scope).length > 1 ? compareMachines(context) : null;
  const sort = chosenSort(context, [...(machines ? ["shared"] : []), "name", ...heads.map(({ kind }) => kind)]);
  const inCommon = machines ? sharedModels(entries) : [];
  const shared = sort.key === "shared" ? inCommon : [];
  const placed = new Set(shared.flat());
  const families = sorted(familiesOf(entries.filter((entry) => !placed.has(entry))), heads, sort);
  const isByMachine = machines && !state.options.has("baseline");
  const ratioOf = isByMachine ? againstMachine(inCommon, machines.menu.chosen) : againstBaseline(baseline);
  const against = isByMachine ? machineAxis(site).label(machines.menu.chosen) : baseline;
  const layout = { heads, against, measurement, isFolded: entries.length > FOLD_FROM && !state.q, ratioOf };
  const groups = [...shared, ...families];
  const [first, more] = firstItems(context, groups, groups.length > 100 ? 30 : 100);
  const rows = first.flatMap((group, at) => (at < shared.length ? sharedRows : familyRows)(context, layout, group));
  const back = h("p", { class: "more" }, stateLink(context, { options: { model: "" } }, "Show every model"));
  /** @type {Choices} */
  const measures = [["", "Nothing"], ...scope.measurements.map(asChoice)];
  const bests = () => groups.flat().flatMap((entry) => SPEEDS.flatMap((kind) => entry[kind]?.cell ?? []));
  return {
    controls: machines ? [menuField(context, machines.menu)] : [],
    menus: [baselineMenu(context), optionMenu(context, "measure", "Also show", measures)],
    stats: countShown(
      context,
      entries.map(({ row }) => row),
      [...new Set(cells.map(({ column }) => column))],
    ),
    verdict: headlineNodes(context),
    body: heads.length
      ? [
          ...(machines?.cards ?? []),
          board(context, "Model", heads, sort, rows, { extra: measure, against }),
          ...more,
          ...(only ? [back] : elsewhere(context, entries)),
        ]
      : [emptyState(context, entries.length ? "Every run of these models failed at this depth." : "")],
    exports: () => [exportSummary(context, layout, groups.flat())],
    records: async () => [listPlaces(site, "", bests().map(placeOf), addedColumns(layout, groups.flat()))],
  };
}

/** @param {string} baseline @returns {Layout["ratioOf"]} */
const againstBaseline = (baseline) => (entry, kind) => {
  const best = entry[kind];
  return best && baseline ? ratioToBaseline(best, baseline) : undefined;
};

/** @param {Entry[][]} models The machines of each. @param {string} machine @returns {Layout["ratioOf"]} */
function againstMachine(models, machine) {
  const references = new Map(
    models.flatMap((entries) => {
      const reference = entries.find(({ sheet }) => sheet.machine.name === machine);
      return entries.map((entry) => [entry, reference]);
    }),
  );
  return (entry, kind) => ratioToMachine(entry[kind]?.rivals ?? [], references.get(entry)?.[kind]?.rivals ?? []);
}

/** Returns what the screen shows beside the speeds, for CSV. @param {Layout} layout @param {Entry[]} entries */
function addedColumns({ against, measurement, ratioOf }, entries) {
  const ratios = new Map(entries.flatMap((entry) => SPEEDS.map((kind) => [entry[kind]?.cell, ratioOf(entry, kind)])));
  /** @param {Cell} cell */
  function ratioIn(cell) {
    const pair = ratios.get(cell)?.pair;
    return pair && !pair.isUnsettled ? Number(pair.ratio.toFixed(3)) : null;
  }
  const columns = [
    { name: `ratio to ${against}`, of: ratioIn },
    { name: "also differs in", of: (/** @type {Cell} */ cell) => ratios.get(cell)?.differs.join(" ") ?? null },
  ];
  return [...(against ? columns : []), ...(measurement ? [measurement] : [])];
}

/** By speed, a model stands where its first quant does. @param {Entry[][]} families @param {Layout["heads"]} heads
 * @param {ReturnType<typeof chosenSort>} sort */
function sorted(families, heads, { key, sign }) {
  const head = heads.find(({ kind }) => kind === key);
  if (!head) return sign < 0 ? families.reverse() : families;
  const order = (/** @type {Entry} */ a, /** @type {Entry} */ b) =>
    bySpeed(head, sign)(a[head.kind]?.cell, b[head.kind]?.cell);
  return families.map((quants) => quants.sort(order)).sort(([a], [b]) => order(a, b));
}

/** Names the models that were measured only at other depths or concurrencies. @param {Context} context
 * @param {Entry[]} entries */
function elsewhere({ site, scope, state, depth }, entries) {
  const here = new Set(entries.map(({ row }) => row.model));
  const shallow = depth === scope.depths[0] ? [] : shallowCells(scope, state).map(({ row }) => row.model);
  const absent = {
    "at another depth": [...new Set(shallow)].filter((model) => !here.has(model)),
    "with another number at once": site.otherModels.filter(textFilter(state.q)),
  };
  return Object.entries(absent)
    .filter(([, names]) => names.length)
    .map(([where, names]) =>
      h("p", { class: "lead muted" }, `${plural(names.length, "model")} ran only ${where}: ${formatSome(names, 5)}.`),
    );
}

/** @param {Context} context @param {Layout} layout @param {Entry[]} entries @returns {Export} */
function exportSummary(context, { heads, against, measurement, ratioOf }, entries) {
  const hasMachines = machineNames(context.scope).length > 1;
  const extras = [...(against ? [`Against ${against}`] : []), ...(measurement ? [measurement.name] : [])];
  const rows = entries.map((entry) => [
    withGpus(entry.row.model, entry.gpus),
    ...(hasMachines ? [entry.sheet.machine.label] : []),
    ...heads.flatMap((head) => {
      const best = entry[head.kind];
      return [
        ...exportSpeed(head, best && shownBest(context, best)),
        ...(against ? [formatOwnRatio(ratioOf(entry, head.kind))] : []),
        ...(measurement ? [best ? measurement.of(best.cell) : null] : []),
      ];
    }),
  ]);
  const speeds = heads.flatMap((head) => [...exportHeader([head]), ...extras]);
  return { title: "Best speed of each model", header: ["Model", ...(hasMachines ? ["Machine"] : []), ...speeds], rows };
}
