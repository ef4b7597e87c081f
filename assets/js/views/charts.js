// Which charts there are, and which cells go into each.

/** @import {Cell, Choices, Column, Context, Drawing, Menu} from "../types.js" */
/** @import {Figure, Look} from "../core/figures/look.js" */
import { sweepsByEffect } from "../core/axis.js";
import { findDifferences } from "../core/differences.js";
import { listPlaces, placeOf } from "../core/exports.js";
import { barFigure } from "../core/figures/bars.js";
import { depthFigure } from "../core/figures/depth.js";
import { plottedColumns } from "../core/figures/lines.js";
import { columnStyles, valueIn } from "../core/figures/look.js";
import { sizeFigure } from "../core/figures/size.js";
import { sweepFigure } from "../core/figures/sweep.js";
import { settingOf, shownCells } from "../core/filter.js";
import { formatRow, KIND_NAMES } from "../core/format.js";
import { offeredCharts } from "../core/offers.js";
import { differenceNote, quietLine } from "../ui/caveats.js";
import { byId, h } from "../ui/dom.js";
import { loadMeasurement } from "../ui/loader.js";
import { figureCards, loadPlotting } from "../ui/plot.js";
import {
  asChoice,
  chosenOption,
  emptyState,
  firstItems,
  menuField,
  optionMenu,
  optionSegments,
} from "../ui/widgets.js";
import { legend } from "./chart-legend.js";

const NO_SWEEP = "No model shown has two values of this setting at this context.";

/**
 * @typedef {{groups: Cell[][], figure: (cells: Cell[]) => Figure, controls: Node[], menus?: Menu[], columns?: Column[]}} Selection
 *   One figure is drawn from each group.
 * @typedef {(context: Context, look: Look) => Selection} Chart
 */

/** @type {Record<string, Chart>} */
const CHARTS = {
  sweep(context, look) {
    const { scope, state, depth } = context;
    const keys = [...new Set([state.columns, ...sweepsByEffect(scope)])];
    const choices = keys.filter((key) => scope.sweeps.has(key)).map(asChoice);
    const key = chosenOption(context, "setting", choices);
    const cells = shownCells(scope, state, [depth]).filter((cell) => settingOf(cell, key) !== null);
    const groups = [...Map.groupBy(cells, ({ row, test }) => [row.model, ...row.badges, test.kind].join()).values()];
    return {
      groups: groups.filter((own) => new Set(own.map((cell) => settingOf(cell, key))).size > 1),
      figure: (own) => sweepFigure(look, own, key),
      controls: [menuField(context, optionMenu(context, "setting", "Against", choices))],
    };
  },
  depth(context, look) {
    const { scope, state } = context;
    const kinds = /** @type {const} */ (["tg", "pp", "mixed"]).filter((kind) =>
      scope.sheets[0].tests.some((test) => test.kind === kind),
    );
    /** @type {Choices[]} */
    const [tests, scales] = [
      kinds.map((kind) => [kind, KIND_NAMES[kind]]),
      [
        ["speed", "t/s"],
        ["share", "Share kept"],
      ],
    ];
    const kind = kinds.find((name) => name === state.options.get("kind")) ?? kinds[0];
    const columns = plottedColumns(scope, state, kind);
    const cells = shownCells(scope, state, scope.depths).filter(
      (cell) => cell.test.kind === kind && columns.includes(cell.column),
    );
    const byRow = Map.groupBy(cells, (cell) => cell.row);
    return {
      groups: scope.sheets[0].rows.map((row) => byRow.get(row) ?? []).filter((own) => own.length),
      figure: (own) => depthFigure(look, own, chosenOption(context, "scale", scales) === "share"),
      controls: [optionSegments(context, "kind", "Test", tests)],
      menus: [optionMenu(context, "scale", "Scale", scales)],
      columns,
    };
  },
  backends(context, look) {
    const byRow = Map.groupBy(shownCells(context.scope, context.state, [context.depth]), (cell) => cell.row);
    /** @type {Choices} */
    const models = [...byRow.keys()].map((row) => [row.key, formatRow(context.site, row)]);
    const asked = context.state.options.get("model");
    const rows = [...byRow.keys()];
    const row = rows.find(({ key }) => key === asked) ?? rows.find(({ model }) => model === asked) ?? rows[0];
    const cells = byRow.get(row) ?? [];
    return {
      groups: [...Map.groupBy(cells, (cell) => cell.test).values()],
      figure: (own) => barFigure(look, own),
      controls: [menuField(context, { ...optionMenu(context, "model", "Model", models), chosen: row?.key })],
    };
  },
  size(context, look) {
    const columns = plottedColumns(context.scope, context.state, "tg");
    const cells = shownCells(context.scope, context.state, [context.depth]).filter(
      (cell) =>
        cell.test.kind === "tg" && cell.row.size && (valueIn(look, cell) ?? 0) > 0 && columns.includes(cell.column),
    );
    return {
      groups: [...Map.groupBy(cells, (cell) => cell.test).values()],
      figure: (own) => sizeFigure(look, own),
      controls: [],
      columns,
    };
  },
};

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawCharts(context) {
  const { site, scope, state } = context;
  const measure = scope.measurements.find((own) => own === state.options.get("measure"));
  const measurement = measure ? await loadMeasurement(site, scope, measure) : undefined;
  const template = await loadPlotting(site);
  const colors = template.layout.colorway;
  const look = {
    site,
    colors,
    measurement,
    style: columnStyles(scope.columns, colors),
    width: byId("tables").clientWidth,
  };
  const choices = offeredCharts(scope);
  const name = chosenOption(context, "chart", choices);
  const { groups, figure, controls, menus = [], columns } = CHARTS[name](context, look);
  const [shown, more] = firstItems(context, groups, 24);
  const hasGaps = name === "depth" && shown.some((cells) => cells.some(({ state }) => state !== "ok"));
  const cards = h("div", { class: `cards charts-${name}` });
  const compared = groups.flatMap((cells) => [
    ...Map.groupBy(cells, ({ row, test }) => `${row.key} ${test.name} ${test.depth}`).values(),
  ]);
  /** @type {Choices} */
  const measures = [["", "Speed"], ...scope.measurements.map(asChoice)];
  const named = (/** @type {Cell[]} */ cells) => {
    const own = figure(cells);
    return measure ? { ...own, file: `${own.file} ${measure}` } : own;
  };
  return {
    depths: name === "depth" ? [] : scope.depths,
    verdict: quietLine(context, [differenceNote(site, findDifferences(compared, "backend"))]),
    controls: [optionSegments(context, "chart", "Chart", choices), ...controls],
    menus: [...menus, optionMenu(context, "measure", "Show", measures)],
    body: [
      ...(columns ? [legend(context, look, columns, hasGaps)] : []),
      shown.length ? cards : emptyState(context, name === "sweep" ? NO_SWEEP : ""),
      ...more,
    ],
    mounted: () => cards.append(...figureCards(shown.map(named), template)),
    exports: () => [
      listPlaces(
        site,
        `${new Map(choices).get(name)} chart`,
        groups.flat().map(placeOf),
        measurement ? [measurement] : [],
      ),
    ],
  };
}
