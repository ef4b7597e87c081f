// Which charts there are, and which cells go into each.

/** @import {Backend, Cell, Context, Scope, View} from "../types.js" */
/** @import {Figure, Look} from "../core/figures.js" */
/** @import {Choices} from "../ui/widgets.js" */
import { listCells } from "../core/exports.js";
import { backendStyles, barFigure, depthFigure, sizeFigure, sweepFigure } from "../core/figures.js";
import { settingOf, shownBackends, shownCells } from "../core/filter.js";
import { formatRow, KIND_NAMES } from "../core/format.js";
import { defaultAxis, mainTable, makeTables } from "../core/pivot.js";
import { rank } from "../core/ranking.js";
import { groupBy } from "../core/sheet.js";
import { h, svg } from "../ui/dom.js";
import { figureCards, loadPlotting } from "../ui/plot.js";
import { asChoice, chosenOption, emptyState, firstItems, optionSegments, optionSelect, select } from "../ui/widgets.js";

const READABLE_BACKENDS = 4;
/** @type {Record<string, string>} */
const DASH_ARRAYS = { solid: "none", dash: "6 3", dot: "2 2", dashdot: "6 2 2 2" };

/**
 * @typedef {{groups: Cell[][], figure: (cells: Cell[]) => Figure, controls: Node[], backends?: Backend[]}} Selection
 *   One figure is drawn from each group.
 * @typedef {{label: string, isOffered: (scope: Scope) => boolean, select: (context: Context, look: Look) => Selection}} Chart
 */

/** @type {Record<string, Chart>} */
const CHARTS = {
  sweep: {
    label: "Sweep",
    isOffered: (scope) => scope.sweeps.size > 0,
    select(context, look) {
      const { scope, state, depth } = context;
      const keys = [...new Set([state.columns, defaultAxis(scope), ...scope.sweeps.keys()])];
      const choices = keys.filter((key) => scope.sweeps.has(key)).map(asChoice);
      const key = chosenOption(context, "x", choices);
      const cells = shownCells(scope, state, [depth]).filter((cell) => settingOf(cell, key) !== null);
      const groups = [...groupBy(cells, ({ row, test }) => [row.model, ...row.badges, test.kind].join()).values()];
      return {
        groups: groups.filter((own) => new Set(own.map((cell) => settingOf(cell, key))).size > 1),
        figure: (own) => sweepFigure(look, own, key),
        controls: [optionSelect(context, "x", "Against", choices)],
      };
    },
  },
  depth: {
    label: "Depth",
    isOffered: (scope) => scope.depths.length > 1,
    select(context, look) {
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
      const [kind, backends] = [chosenOption(context, "test", tests), plotted(context)];
      const cells = shownCells(scope, state, scope.depths).filter(
        (cell) => cell.test.kind === kind && backends.includes(cell.backend),
      );
      const byRow = groupBy(cells, (cell) => cell.row);
      return {
        groups: scope.sheets[0].rows.map((row) => byRow.get(row) ?? []).filter((own) => own.length),
        figure: (own) => depthFigure(look, own, chosenOption(context, "y", scales) === "share"),
        controls: [optionSegments(context, "test", "Test", tests), optionSegments(context, "y", "Scale", scales)],
        backends,
      };
    },
  },
  backends: {
    label: "Backends",
    isOffered: (scope) => scope.backends.length > 1,
    select(context, look) {
      const byRow = groupBy(shownCells(context.scope, context.state, [context.depth]), (cell) => cell.row);
      /** @type {Choices} */
      const models = [...byRow.keys()].map((row) => [row.key, formatRow(context.site, row)]);
      const key = chosenOption(context, "model", models);
      const cells = [...byRow].find(([row]) => row.key === key)?.[1] ?? [];
      return {
        groups: [...groupBy(cells, (cell) => cell.test).values()],
        figure: (own) => barFigure(look, own),
        controls: models.length ? [optionSelect(context, "model", "Model", models)] : [],
      };
    },
  },
  size: {
    label: "Model size",
    isOffered: ({ sheets: [{ rows, tests }] }) =>
      new Set(rows.flatMap((row) => row.size ?? [])).size > 1 && tests.some((test) => test.kind === "tg"),
    select(context, look) {
      const backends = plotted(context);
      const cells = shownCells(context.scope, context.state, [context.depth]).filter(
        ({ test, row, tps, backend }) => test.kind === "tg" && row.size && tps > 0 && backends.includes(backend),
      );
      return {
        groups: [...groupBy(cells, (cell) => cell.test).values()],
        figure: (own) => sizeFigure(look, own),
        controls: [],
        backends,
      };
    },
  },
};

/** @param {Scope} scope @returns {Choices} */
const offeredCharts = (scope) =>
  Object.entries(CHARTS).flatMap(([name, { label, isOffered }]) => (isOffered(scope) ? [[name, label]] : []));

/** @type {View} */
export const charts = {
  label: "Charts",
  isOffered: (scope) => scope.sheets.length === 1 && offeredCharts(scope).length > 0,
  coversAllDepths: (context) => chosenOption(context, "chart", offeredCharts(context.scope)) === "depth",
  async draw(context) {
    const { site, scope } = context;
    const template = await loadPlotting(site);
    const colors = template.layout.colorway;
    const look = { site, colors, style: backendStyles(scope.backends, colors) };
    const choices = offeredCharts(scope);
    const name = chosenOption(context, "chart", choices);
    const { groups, figure, controls, backends } = CHARTS[name].select(context, look);
    const [shown, more] = firstItems(context, groups, 24);
    const hasGaps = name === "depth" && shown.some((cells) => cells.some(({ state }) => state !== "ok"));
    const cards = h("div", { class: `cards charts-${name}` });
    return {
      toolbar: [optionSegments(context, "chart", "Chart", choices), ...controls],
      body: [
        ...(backends ? [legend(context, look, backends, hasGaps)] : []),
        shown.length ? cards : emptyState(context),
        ...more,
      ],
      mounted: () => cards.append(...figureCards(shown.map(figure), template)),
      exports: () => [listCells(site, `${CHARTS[name].label} chart`, groups.flat())],
    };
  },
};

/** The reader's choice, else a readable few: the leaders, and the best of each other family. @param {Context} context */
function plotted({ scope, state, depth }) {
  const shown = shownBackends(scope, state);
  const chosen = shown.filter(({ name }) => state.plot.includes(name));
  if (chosen.length || shown.length <= READABLE_BACKENDS) return chosen.length ? chosen : shown;
  const table = mainTable(makeTables(scope, state, depth, "backend"), "pp", state);
  const order = table ? rank(table).standings.map(({ column }) => column.key) : [];
  const ranked = [...order.flatMap((key) => shown.filter(({ name }) => name === key)), ...shown];
  const firsts = (/** @type {(backend: Backend) => string} */ keyOf) =>
    [...groupBy(ranked, keyOf).values()].map(([first]) => first);
  const varied = new Set([...firsts(({ name }) => name.slice(0, 3)), ...firsts(({ base }) => base), ...ranked]);
  return [...varied].slice(0, READABLE_BACKENDS);
}

/** The key to the lines, which also picks them. @param {Context} context @param {Look} look
 * @param {Backend[]} backends @param {boolean} hasGaps */
function legend({ scope, state, update }, look, backends, hasGaps) {
  const names = backends.map(({ name }) => name);
  const keys = backends.map((backend) => {
    const { color, dash } = look.style(backend);
    const stroke = svg("path", {
      d: "M0 4H22",
      stroke: color,
      "stroke-width": 3,
      "stroke-dasharray": DASH_ARRAYS[dash],
    });
    const attributes = {
      type: "button",
      class: "button",
      disabled: names.length === 1,
      "aria-label": `Remove ${backend.name} from the chart`,
      "data-key": `plot:${backend.name}`,
      onclick: () => update({ plot: names.filter((name) => name !== backend.name) }),
    };
    return h(
      "button",
      attributes,
      svg("svg", { width: 22, height: 8, "aria-hidden": "true" }, stroke),
      backend.name,
      names.length > 1 && h("span", { class: "muted" }, "✕"),
    );
  });
  const others = shownBackends(scope, state).filter((backend) => !backends.includes(backend));
  const add = (/** @type {string} */ name) => update({ plot: [...names, name] });
  return h(
    "div",
    { class: "chart-legend" },
    keys,
    others.length > 0 &&
      select("option-plot", "Add", [["", "backend…"], ...others.map(({ name }) => asChoice(name))], "", add),
    hasGaps && h("span", { class: "muted" }, "A cross at zero marks a run that failed or was cut off."),
  );
}
