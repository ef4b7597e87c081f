// Which charts there are, and which cells go into each.

/** @import {Cell, Choices, Context, Drawing, Export, Measurement, Menu, Row} from "../types.js" */
/** @import {Figure, Look} from "../core/figures/look.js" */
import { sweepsByEffect } from "../core/columns.js";
import { findDifferences } from "../core/differences.js";
import { listPlaces, placeOf } from "../core/exports.js";
import { barFigure } from "../core/figures/bars.js";
import { depthFigure } from "../core/figures/depth.js";
import { depthOf, plottedColumns } from "../core/figures/lines.js";
import { columnStyles, valueIn } from "../core/figures/look.js";
import { sizeFigure } from "../core/figures/size.js";
import { sweepFigure } from "../core/figures/sweep.js";
import { settingOf, shownCells } from "../core/filter.js";
import { formatPart, formatRow, SHORT_NAMES } from "../core/format.js";
import { kindsAtDepths, offeredCharts } from "../core/offers.js";
import { ascending, depthAmong, FOLD_FROM, rowKey } from "../core/sheet.js";
import { hasResult } from "../core/winners.js";
import { differenceNote, quietLine } from "../ui/caveats.js";
import { byId, h } from "../ui/dom.js";
import { isEmbedded } from "../ui/embed.js";
import { loadMeasurement } from "../ui/loader.js";
import { PICTURE_WIDTH } from "../ui/picture.js";
import { figureCards, loadPlotting, savePicture } from "../ui/plot.js";
import {
  asChoice,
  chosenOption,
  emptyState,
  firstItems,
  menuField,
  optionMenu,
  optionSegments,
  settingChoice,
} from "../ui/widgets.js";
import { concurrencyChart } from "./chart-concurrency.js";
import { backendPicker } from "./chart-picker.js";

/**
 * @typedef {object} Selection
 * @property {Cell[][]} groups One figure is drawn from each.
 * @property {(cells: Cell[]) => Figure} figure
 * @property {string} [advice] What to say where there is no group.
 * @property {Node[]} [controls]
 * @property {Node[]} [picker]
 * @property {Cell[]} [choices] Those of all the backends that the picker offers.
 * @property {Menu[]} [menus]
 * @property {number[]} [depths]
 * @property {(title: string) => Export} [exported] Its numbers as a table for reading.
 * @property {Measurement[]} [columns] What its CSV holds besides the cells.
 */

/** In pixels. The second is what the captions and the keys take of a frame. */
const [LEAST_PLOT, AROUND_EMBEDDED_PLOT] = [220, 220];
const USUAL_SIZES = { pp: 512, tg: 128, mixed: 640 };
/** @type {Choices} */
const SCALES = [
  ["speed", "t/s"],
  ["share", "Share kept"],
];

/** @type {Record<string, (context: Context, look: Look) => Selection | Promise<Selection>>} */
const CHARTS = {
  concurrency: concurrencyChart,
  sweep: sweepChart,
  depth: depthChart,
  backends: backendsChart,
  size: sizeChart,
};

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawCharts(context) {
  const { site, scope, state } = context;
  const measure = scope.measurements.find((name) => name === state.options.get("measure"));
  const measurement = measure ? await loadMeasurement(site, scope, measure) : undefined;
  const template = await loadPlotting(site);
  const colors = template.layout.colorway;
  const style = columnStyles(scope.columns, colors);
  const mostHeight = isEmbedded(state) ? Math.max(LEAST_PLOT, innerHeight - AROUND_EMBEDDED_PLOT) : undefined;
  const look = { site, colors, measurement, style, width: byId("tables").clientWidth, mostHeight };
  const charts = offeredCharts(scope, site);
  const name = chosenOption(context, "chart", charts);
  const selection = await CHARTS[name](context, look);
  const { groups, figure, advice, controls = [], picker = [], choices, menus = [], depths, exported } = selection;
  const spansConcurrencies = name === "concurrency";
  const measures = spansConcurrencies ? [] : scope.measurements.map(asChoice);

  const [shown, more] = firstItems(context, groups, 24);
  const cards = h("div", { class: shown.length > 4 ? "cards is-many" : "cards", "data-chart": name });
  const compared = name === "backends" ? groups : groups.flatMap((cells) => groupsOf(cells, comparisonOf));
  const title = `${new Map(charts).get(name)} chart`;
  /** A picture has its own width, so its figure is laid out anew. @param {number} place */
  const save = async (place) => {
    const wide = await CHARTS[name](context, { ...look, width: PICTURE_WIDTH });
    const drawn = withCoverage(wide.figure(wide.groups[place]), choices);
    const tool = spansConcurrencies ? site.tool : site.measuredWith;
    const notes = [...drawn.notes, tool && `Measured with ${tool}`];
    const file = [drawn.file, spansConcurrencies ? "" : measure, tool].join(" ");
    await savePicture(site, { ...drawn, notes, file }, template);
  };
  const inFrame = (/** @type {Cell[]} */ cells) => ({ ...withCoverage(figure(cells), choices), hint: "" });
  const listed = () =>
    listPlaces(site, title, groups.flat().map(placeOf), selection.columns ?? (measurement ? [measurement] : []));
  return {
    depths,
    spansConcurrencies,
    verdict: quietLine(context, [differenceNote(findDifferences(compared))]),
    controls: [optionSegments(context, "chart", "Chart", charts), ...controls],
    menus: [...menus, optionMenu(context, "measure", "Show", [["", "Speed"], ...measures])],
    body: [...picker, shown.length ? cards : emptyState(context, advice), ...more],
    mounted: () => cards.append(...figureCards(shown.map(isEmbedded(state) ? inFrame : figure), template, save)),
    exports: () => [exported?.(title) ?? listed()],
    records: async () => [listed()],
  };
}

/** Where the picker is out of sight, a figure itself says that it leaves backends out. @param {Figure} figure
 * @param {Cell[]} choices @returns {Figure} */
function withCoverage(figure, choices = []) {
  const models = new Set(figure.cells.map(({ row }) => modelKey(row)));
  const countColumns = (/** @type {Cell[]} */ cells) => new Set(cells.map(({ column }) => column)).size;
  const [drawn, all] = [figure.cells, choices.filter(({ row }) => models.has(modelKey(row)))].map(countColumns);
  return drawn < all ? { ...figure, notes: [...figure.notes, formatPart(drawn, all, "backend")] } : figure;
}

/** @param {Context} context @param {Look} look @returns {Selection} */
function sweepChart(context, look) {
  const { scope, state, depth } = context;
  const keys = [...new Set([state.columns, ...sweepsByEffect(scope)])];
  const choices = keys.filter((key) => scope.sweeps.has(key)).map(settingChoice);
  const key = chosenOption(context, "setting", choices);
  const cells = drawableCells(context, look, [depth]).filter((cell) => settingOf(cell, key) !== null);
  const groups = groupsOf(cells, ({ row, test }) => `${modelKey(row)} ${test.kind}`);
  return {
    groups: groups.filter((group) => varies(group, (cell) => settingOf(cell, key))),
    figure: (group) => sweepFigure(look, group, key),
    advice: "No model shown has two values of this setting at this depth.",
    controls: [menuField(context, optionMenu(context, "setting", "Against", choices))],
  };
}

/** @param {Context} context @param {Look} look @returns {Selection} */
function depthChart(context, look) {
  const { scope } = context;
  /** @type {Choices} */
  const kinds = kindsAtDepths(scope).map((kind) => [kind, SHORT_NAMES[kind]]);
  const kind = chosenOption(context, "kind", kinds);
  const ofKind = drawableCells(context, look, scope.depths).filter(({ test }) => test.kind === kind);
  const atDepths = groupsOf(ofKind, ({ row }) => modelKey(row)).filter((group) => varies(group, depthOf));
  const isByMachine = scope.sheets.length > 1;
  const { cells, picker } = isByMachine
    ? { cells: atDepths.flat(), picker: [] }
    : pickBackends(context, atDepths.flat());
  const groups = groupsOf(cells, ({ row, setup }) => modelKey(row) + (isByMachine ? setup.gpus : ""));
  const countMachines = (/** @type {Cell[]} */ group) =>
    new Set(group.filter(hasResult).map(({ sheet }) => sheet)).size;
  return {
    groups: isByMachine ? groups.filter(countMachines).sort((a, b) => countMachines(b) - countMachines(a)) : groups,
    figure: (group) => depthFigure(look, group, chosenOption(context, "scale", SCALES) === "share", isByMachine),
    advice: "No model shown was measured at two depths in this test.",
    controls: [optionSegments(context, "kind", "Test", kinds)],
    picker,
    choices: isByMachine ? [] : atDepths.flat(),
    menus: [optionMenu(context, "scale", "Scale", SCALES)],
    depths: [],
  };
}

/** A link may name a model, or one of its rows. @param {Context} context @param {Look} look @returns {Selection} */
function backendsChart(context, look) {
  const { site, state, depth } = context;
  const asked = state.options.get("model");
  const all = drawableCells(context, look, [depth]);
  const models = Map.groupBy(all, ({ row }) => modelKey(row));
  /** @type {Choices} */
  const choices = [...models].map(([key, [{ row }]]) => [key, formatRow(site, row, [])]);
  const ofRow = all.filter(({ row }) => row.key === asked && !models.has(row.key));
  if (ofRow.length) choices.unshift([ofRow[0].row.key, formatRow(site, ofRow[0].row)]);
  const named = all.find(({ row }) => row.model === asked);
  const compared = [...models].find(([, cells]) => varies(cells, ({ column }) => column));
  const menu = optionMenu(context, "model", "Model", choices, named ? modelKey(named.row) : compared?.[0]);
  const cells = usualTests(models.get(menu.chosen) ?? ofRow);
  return {
    groups: groupsOf(cells, ({ test }) => test).map((group) => fastestOfEach(group, ({ column }) => column)),
    figure: (group) => barFigure(look, group),
    controls: [menuField(context, { ...menu, change: (model) => ({ options: { model } }) })],
  };
}

/** @param {Context} context @param {Look} look @returns {Selection} */
function sizeChart(context, look) {
  const { scope, state } = context;
  const depths = ascending(scope.sheets[0].tests.filter(({ kind }) => kind === "tg").map(({ depth }) => depth));
  const sized = drawableCells(context, look, [depthAmong(depths, state.depth)]).filter(
    (cell) => cell.test.kind === "tg" && cell.row.size && (valueIn(look, cell) ?? 0) > 0,
  );
  const { cells, picker } = pickBackends(context, usualTests(sized));
  const pointOf = (/** @type {Cell} */ { row, column }) => `${modelKey(row)} ${column.key}`;
  return {
    groups: groupsOf(cells, ({ test }) => test).map((group) => fastestOfEach(group, pointOf)),
    figure: (group) => sizeFigure(look, group),
    picker,
    choices: usualTests(sized),
    depths,
  };
}

/** Returns the cells that are shown, less the results that lack the chosen measurement. @param {Context} context
 * @param {Look} look @param {number[]} depths */
const drawableCells = ({ scope, state }, look, depths) =>
  shownCells(scope, state, depths).filter((cell) => !hasResult(cell) || valueIn(look, cell) !== null);

/** Returns the cells of the backends that are drawn, and the row that picks those. @param {Context} context
 * @param {Cell[]} cells Of one kind of test. */
function pickBackends(context, cells) {
  const measured = new Set(cells.filter(hasResult).map(({ column }) => column));
  const columns = context.scope.columns.filter((column) => measured.has(column));
  const plotted = plottedColumns(columns, context.state, cells);
  const picker = backendPicker(context, columns, plotted);
  // With no picker every backend is drawn, so one that always failed keeps its crosses.
  return { cells: picker.length ? cells.filter(({ column }) => plotted.includes(column)) : cells, picker };
}

/** Where a kind of test has many sizes, one stands for them: of those that several backends ran, the nearest to
 * llama-bench's usual size. The filters reach the others. @param {Cell[]} cells */
function usualTests(cells) {
  const isCompared = (/** @type {Cell[]} */ runs) => Number(varies(runs.filter(hasResult), ({ column }) => column));
  const distance = (/** @type {Cell[]} */ [{ test }]) => Math.abs(Math.log(test.size / USUAL_SIZES[test.kind]));
  return groupsOf(cells, ({ test }) => test.kind).flatMap((ofKind) => {
    const tests = groupsOf(ofKind, ({ test }) => test);
    if (tests.length < FOLD_FROM) return ofKind;
    return tests.sort((a, b) => isCompared(b) - isCompared(a) || distance(a) - distance(b))[0];
  });
}

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} keyOf */
const fastestOfEach = (cells, keyOf) =>
  groupsOf(cells, keyOf).map((group) => group.sort((a, b) => (b.tps || 0) - (a.tps || 0))[0]);

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} keyOf */
const groupsOf = (cells, keyOf) => [...Map.groupBy(cells, keyOf).values()];

/** @param {Cell[]} cells @param {(cell: Cell) => unknown} factOf */
const varies = (cells, factOf) => new Set(cells.map(factOf)).size > 1;

/** @param {Row} row */
const modelKey = (row) => rowKey({ ...row, sweep: [] });

/** @param {Cell} cell */
const comparisonOf = ({ row, test }) => `${row.key} ${test.name} ${test.depth}`;
