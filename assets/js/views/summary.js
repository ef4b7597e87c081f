// The best speed of each model, and how to get it.

/** @import {Cell, Context, Drawing, Export, Measurement, Row, Sheet} from "../types.js" */
/** @import {Best} from "../core/summary.js" */
/** @import {Head} from "./board.js" */
import { modelCells, shownCells } from "../core/filter.js";
import {
  byName,
  formatCount,
  formatMeasured,
  formatRowFacts,
  formatSome,
  formatSpeed,
  KIND_NAMES,
  plural,
  SHORT_NAMES,
} from "../core/format.js";
import { keep } from "../core/keep.js";
import { modelNamed, SPEEDS, scopeOf } from "../core/sheet.js";
import { bestOf, fastestOf } from "../core/summary.js";
import { baselineSelect, chosenBaseline } from "../ui/baseline.js";
import { h } from "../ui/dom.js";
import { loadMeasurement } from "../ui/loader.js";
import { modelLink } from "../ui/names.js";
import { asChoice, emptyState, firstItems, optionSelect, stateLink } from "../ui/widgets.js";
import { board, bySpeed, chosenSort, formatHow, gapCell, headOf, speedCell, speedOf } from "./board.js";
import { formatRatios, ratioSteps } from "./summary-ratios.js";
import { summaryVerdict } from "./summary-verdict.js";

/**
 * @typedef {object} Entry One model on one machine.
 * @property {Row} row
 * @property {Sheet} sheet
 * @property {Cell[]} cells At the chosen depth.
 * @property {Record<string, {test: string, tps: number} | undefined>} fastest By kind.
 * @property {(kind: string) => Best[]} byDepth Its bests at every depth that have a ratio.
 */

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawSummary(context) {
  const { site, scope, state } = context;
  const baseline = chosenBaseline(context);
  const name = scope.measurements.find((own) => own === state.options.get("measure"));
  const measurement = name ? await loadMeasurement(site, scope, name) : undefined;
  const all = makeEntries(context, baseline);
  const only = modelNamed(
    state.options.get("model") ?? "",
    all.map(({ row }) => row.model),
  );
  const entries = only ? all.filter(({ row }) => row.model === only) : all;
  const heads = SPEEDS.flatMap((kind) =>
    headOf(
      kind,
      entries.map(({ fastest }) => fastest[kind]),
    ),
  );
  const sort = chosenSort(context, ["name", ...heads.map(({ kind }) => kind)]);
  const head = heads.find(({ kind }) => kind === sort.key);
  if (head) entries.sort((a, b) => bySpeed(head, sort.sign)(a.fastest[head.kind], b.fastest[head.kind]));
  else if (sort.sign < 0) entries.reverse();

  const [shown, more] = firstItems(context, entries, entries.length > 100 ? 30 : 100);
  const rows = shown.map((entry) => summaryRow(context, heads, entry, baseline, measurement));
  const measures = [/** @type {[string, string]} */ (["", "Nothing"]), ...scope.measurements.map(asChoice)];
  const unit = `t/s${baseline && ` and × ${baseline}`}`;
  const back = only && h("p", { class: "more" }, stateLink(context, { options: { model: "" } }, "Show every model"));
  return {
    controls: [baselineSelect(context), optionSelect(context, "measure", "Also show", measures)],
    verdict: summaryVerdict(context, entries, baseline),
    body: heads.length
      ? [
          board(context, "Model", heads, sort, rows, { extra: name, unit }),
          ...more,
          ...(back ? [back] : elsewhere(context, all)),
        ]
      : [emptyState(context, entries.length ? "Every run of these models failed at this context." : "")],
    exports: () => [exportSummary(context, heads, entries, baseline, measurement)],
  };
}

/** @param {Cell[]} cells */
function byModel(cells) {
  /** @type {Map<Sheet, Map<string, Cell[]>>} */
  const sheets = new Map();
  /** @type {Cell[]} */
  let own = [];
  for (const cell of cells) {
    if (cell.row !== own.at(-1)?.row)
      own = keep(
        keep(sheets, cell.sheet, () => new Map()),
        cell.row.model,
        () => [],
      );
    own.push(cell);
  }
  return sheets;
}

/** @param {Context} context @param {string} baseline @returns {Entry[]} */
function makeEntries({ scope, state, depth }, baseline) {
  const others = baseline ? scope.depths.map((each) => byModel(shownCells(scope, state, [each]))) : [];
  const entries = [...byModel(shownCells(scope, state, [depth]))].flatMap(([sheet, models]) =>
    [...models].map(([model, cells]) => ({
      row: cells[0].row,
      sheet,
      cells,
      fastest: { pp: fastestOf(cells, "pp"), tg: fastestOf(cells, "tg") },
      byDepth: (/** @type {string} */ kind) =>
        others
          .flatMap((own) => bestOf(own.get(sheet)?.get(model) ?? [], kind, baseline) ?? [])
          .filter(({ ratio }) => ratio),
    })),
  );
  if (scope.sheets.length > 1) return entries.sort((a, b) => byName(a.row.model, b.row.model));
  const places = new Map(scope.sheets[0].rows.map((row, place) => [row, place]));
  return entries.sort((a, b) => (places.get(a.row) ?? 0) - (places.get(b.row) ?? 0));
}

/** @param {Context} context @param {Head[]} heads @param {Entry} entry @param {string} baseline
 * @param {Measurement} [measurement] */
function summaryRow(context, heads, { row, sheet, cells, byDepth }, baseline, measurement) {
  const { site, scope, state, depth } = context;
  const bests = heads.map(({ kind }) => bestOf(cells, kind, baseline));
  const speeds = heads.map((head, at) => {
    const best = bests[at];
    if (best) return speedCell(head, speedOf(site, best), ratioSteps(context, byDepth(head.kind), baseline));
    const isOwn = (/** @type {Cell} */ cell) => cell.test.kind === head.kind && cell.row.model === row.model;
    return gapCell(
      site,
      head,
      cells.find(isOwn) ?? (modelCells(scopeOf(sheet), state, [depth]).some(isOwn) ? "hidden" : "none"),
    );
  });
  const values = bests.map(
    (best, at) =>
      best &&
      measurement &&
      h(
        "div",
        {},
        h("span", { class: "muted" }, `${SHORT_NAMES[heads[at].kind]} `),
        formatMeasured(measurement.of(best.cell)),
      ),
  );
  const facts = [scope.sheets.length > 1 && sheet.machine.name, formatRowFacts(row)].filter(Boolean).join(" · ");
  return h(
    "tr",
    { "data-model": row.model },
    h(
      "th",
      { scope: "row" },
      modelLink(context, row.model, sheet.machine),
      h("span", { class: "model-facts", title: facts }, facts),
    ),
    speeds,
    measurement && h("td", { "data-measure": measurement.name }, values),
  );
}

/** The models that were measured only at other depths. @param {Context} context @param {Entry[]} entries */
function elsewhere({ scope, state, depth }, entries) {
  const here = new Set(entries.map(({ row }) => row.model));
  if (scope.sheets.every(({ rows }) => rows.every(({ model }) => here.has(model)))) return [];
  const deeper = shownCells(
    scope,
    state,
    scope.depths.filter((other) => other !== depth),
  );
  const names = [...new Set(deeper.map(({ row }) => row.model))].filter((model) => !here.has(model));
  const text = `${plural(names.length, "model")} ran only at another context: ${formatSome(names, 5)}.`;
  return names.length ? [h("p", { class: "lead muted" }, text)] : [];
}

/** @param {Context} context @param {Head[]} heads @param {Entry[]} entries @param {string} baseline
 * @param {Measurement} [measurement] @returns {Export} */
function exportSummary({ site, scope, depth }, heads, entries, baseline, measurement) {
  const extras = [...(baseline ? [`Against ${baseline}`] : []), ...(measurement ? [measurement.name] : [])];
  const hasMachines = scope.sheets.length > 1;
  const rows = entries.map(({ row, sheet, cells, byDepth }) => [
    row.model,
    ...(hasMachines ? [sheet.machine.name] : []),
    ...heads.flatMap(({ kind, test }) => {
      const best = bestOf(cells, kind, baseline);
      if (!best) return [null, null, ...extras.map(() => null)];
      const { tps, sd, test: own } = best.cell;
      return [
        formatSpeed(tps, sd) + (own.name === test ? "" : ` (${own.name})`),
        formatHow(speedOf(site, best), best.ties),
        ...(baseline ? [formatRatios(site, byDepth(kind))] : []),
        ...(measurement ? [measurement.of(best.cell)] : []),
      ];
    }),
  ]);
  return {
    title: `Best speed of each model${depth ? `, at depth ${formatCount(depth)}` : ""}`,
    header: [
      "Model",
      ...(hasMachines ? ["Machine"] : []),
      ...heads.flatMap(({ kind, test }) => [`${KIND_NAMES[kind]} t/s (${test})`, "How", ...extras]),
    ],
    rows,
  };
}
