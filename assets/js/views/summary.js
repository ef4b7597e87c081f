// The best speed of each model, and how to get it.

/** @import {Choices, Context, Drawing, Export} from "../types.js" */
/** @import {Entry} from "../core/entries.js" */
/** @import {Layout} from "./summary-rows.js" */
import { entriesOf, familiesOf } from "../core/entries.js";
import { listPlaces, placeOf } from "../core/exports.js";
import { shallowCells, shownCells, textFilter } from "../core/filter.js";
import { formatSome, plural, withGpus } from "../core/format.js";
import { modelNamed, SPEEDS } from "../core/sheet.js";
import { baselineMenu, chosenBaseline } from "../ui/baseline.js";
import { h } from "../ui/dom.js";
import { countShown } from "../ui/frame.js";
import { loadMeasurement } from "../ui/loader.js";
import { machineNames } from "../ui/scopes.js";
import { asChoice, emptyState, firstItems, optionMenu, stateLink } from "../ui/widgets.js";
import { board, bySpeed, chosenSort, exportHeader, exportSpeed, headsOf, shownBest } from "./board.js";
import { formatRatios, ratiosByDepth } from "./summary-ratios.js";
import { familyRows } from "./summary-rows.js";
import { summaryVerdict } from "./summary-verdict.js";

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
  const sort = chosenSort(context, ["name", ...heads.map(({ kind }) => kind)]);
  const families = sorted(familiesOf(entries), heads, sort);
  const isFolded = entries.length > FOLD_FROM && !state.q;
  const layout = { heads, baseline, measurement, isFolded, ratiosOf: ratiosByDepth(context, baseline) };
  const [first, more] = firstItems(context, families, families.length > 100 ? 30 : 100);
  const rows = first.flatMap((quants) => familyRows(context, layout, quants));
  const back = h("p", { class: "more" }, stateLink(context, { options: { model: "" } }, "Show every model"));
  /** @type {Choices} */
  const measures = [["", "Nothing"], ...scope.measurements.map(asChoice)];
  const bests = () => families.flat().flatMap((entry) => SPEEDS.flatMap((kind) => entry[kind]?.cell ?? []));
  return {
    menus: [baselineMenu(context), optionMenu(context, "measure", "Also show", measures)],
    stats: countShown(
      context,
      entries.map(({ row }) => row),
      [...new Set(cells.map(({ column }) => column))],
    ),
    verdict: summaryVerdict(context, cells, baseline, only),
    body: heads.length
      ? [board(context, "Model", heads, sort, rows, measure), ...more, ...(only ? [back] : elsewhere(context, entries))]
      : [emptyState(context, entries.length ? "Every run of these models failed at this context." : "")],
    exports: () => [exportSummary(context, layout, families.flat())],
    records: async () => [listPlaces(site, "", bests().map(placeOf), measurement ? [measurement] : [])],
  };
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
    "at another context": [...new Set(shallow)].filter((model) => !here.has(model)),
    "with another number at once": site.otherModels.filter(textFilter(state.q)),
  };
  return Object.entries(absent)
    .filter(([, names]) => names.length)
    .map(([where, names]) =>
      h("p", { class: "lead muted" }, `${plural(names.length, "model")} ran only ${where}: ${formatSome(names, 5)}.`),
    );
}

/** @param {Context} context @param {Layout} layout @param {Entry[]} entries @returns {Export} */
function exportSummary(context, { heads, baseline, measurement, ratiosOf }, entries) {
  const hasMachines = machineNames(context.scope).length > 1;
  const extras = [...(baseline ? [`Against ${baseline}`] : []), ...(measurement ? [measurement.name] : [])];
  const rows = entries.map((entry) => [
    withGpus(entry.row.model, entry.gpus),
    ...(hasMachines ? [entry.sheet.machine.name] : []),
    ...heads.flatMap((head) => {
      const best = entry[head.kind];
      return [
        ...exportSpeed(head, best && shownBest(context, best)),
        ...(baseline ? [formatRatios(context.site, ratiosOf(entry, head.kind))] : []),
        ...(measurement ? [best ? measurement.of(best.cell) : null] : []),
      ];
    }),
  ]);
  const speeds = heads.flatMap((head) => [...exportHeader([head]), ...extras]);
  return { title: "Best speed of each model", header: ["Model", ...(hasMachines ? ["Machine"] : []), ...speeds], rows };
}
