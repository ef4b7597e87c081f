// Cells into Plotly figures. Nothing here touches the document.

/** @import {Backend, Cell, SiteData} from "../types.js" */
import { NOT_RECORDED, settingOf } from "./filter.js";
import { byName, formatCount, formatRow, formatSetting, formatSpeed, formatTest } from "./format.js";
import { hasResult } from "./ranking.js";
import { groupBy } from "./sheet.js";

/**
 * @typedef {{color: string, dash: string, symbol: string}} Style
 * @typedef {{site: SiteData, style: (backend: Backend) => Style, colors: string[]}} Look
 * @typedef {{title: string, note: string, traces: object[], layout: Record<string, any>}} Figure
 */

const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
const HOVER = "%{text}<extra></extra>";
const SPEED_AXIS = { title: { text: "tokens per second" }, rangemode: "tozero" };

/** Plotly reads labels as markup. @param {string} text */
export const plain = (text) => text.replace(/[&<>%]/g, (char) => `&#${char.charCodeAt(0)};`);

/** A colour for each base name and a line for each of its variants, whatever the filters are.
 * @param {Backend[]} backends @param {string[]} colors @returns {Look["style"]} */
export function backendStyles(backends, colors) {
  const bases = [...groupBy(backends, ({ base }) => base).values()];
  return (backend) => {
    const group = bases.findIndex(([{ base }]) => base === backend.base);
    const variant = bases[group].findIndex(({ name }) => name === backend.name) + Math.floor(group / colors.length);
    return { color: colors[group % colors.length], dash: DASHES[variant % 4], symbol: SYMBOLS[variant % 4] };
  };
}

/** @param {string} name @param {Style} style */
const series = (name, { color, dash, symbol }) => ({
  type: "scatter",
  mode: "lines+markers",
  name: plain(name),
  line: { color, dash, width: 2 },
  marker: { color, symbol, size: 7 },
  hovertemplate: HOVER,
});

/** @param {Cell} cell @param {string} [more] */
const hover = (cell, more) =>
  [
    more,
    cell.backend.name,
    formatTest(cell.test),
    hasResult(cell) ? `${formatSpeed(cell.tps, cell.sd)} t/s` : "no result",
  ]
    .flatMap((text) => (text ? plain(text) : []))
    .join("<br>");

/** One row's speed against depth. @param {Look} look @param {Cell[]} cells Of one row and kind.
 * @param {boolean} isShare @returns {Figure} */
export function depthFigure({ site, style }, cells, isShare) {
  // Where a depth has several test sizes, the one measured at the most depths stands for it.
  const uses = groupBy(cells, ({ test }) => test.name);
  const spread = (/** @type {Cell} */ cell) => uses.get(cell.test.name)?.length ?? 0;
  const names = new Map(cells.toSorted((a, b) => spread(a) - spread(b)).map(({ test }) => [test.depth, test.name]));
  const kept = cells
    .filter(({ test }) => names.get(test.depth) === test.name)
    .sort((a, b) => a.test.depth - b.test.depth);
  const depths = [...new Set(kept.map(({ test }) => test.depth))];
  const traces = [...groupBy(kept, ({ backend }) => backend)].flatMap(([backend, own]) => {
    // A share is of the speed at the chart's first depth, so a backend with none there has no line.
    const scale = isShare ? 100 / (own[0].test.depth === depths[0] ? own[0].tps : Number.NaN) : 1;
    const failed = own.filter(({ state }) => state !== "ok");
    const line = {
      ...series(backend.name, style(backend)),
      x: own.map(({ test }) => test.depth),
      y: own.map(({ tps }) => (Number.isFinite(tps * scale) ? tps * scale : null)),
      text: own.map((cell) => hover(cell)),
    };
    const crosses = {
      ...series(`${backend.name}: no result`, { ...style(backend), symbol: "x" }),
      mode: "markers",
      cliponaxis: false,
      showlegend: false,
      x: failed.map(({ test }) => test.depth),
      y: failed.map(() => 0),
      text: failed.map((cell) => hover(cell, site.kinds[cell.failure?.kind ?? "incomplete"])),
    };
    return failed.length ? [line, crosses] : [line];
  });
  const sizes = [...groupBy(depths, (depth) => names.get(depth))];
  const change = sizes.map(
    ([name, [first, ...rest]]) => `${name} ${rest.length ? "from" : "at"} ${formatCount(first)}`,
  );
  const ticks = depths.length <= 5 ? { tickvals: depths, ticktext: depths.map(formatCount) } : { tickformat: "~s" };
  return {
    title: formatRow(site, cells[0].row),
    note: sizes.length > 1 ? `The test size changes with depth: ${change.join(", ")}` : (sizes[0][0] ?? ""),
    traces,
    layout: {
      xaxis: { title: { text: "depth, tokens" }, ...ticks },
      yaxis: isShare ? { title: { text: "share kept" }, ticksuffix: "%", rangemode: "tozero" } : SPEED_AXIS,
    },
  };
}

/** Backends as bars with their deviations. @param {Look} look @param {Cell[]} cells Of one row and test.
 * @returns {Figure} */
export function barFigure({ site, style }, cells) {
  const sorted = cells.toSorted((a, b) => (a.tps || 0) - (b.tps || 0));
  const ends = sorted.map((cell) => (cell.tps || 0) + (cell.sd ?? 0));
  const bars = {
    type: "bar",
    orientation: "h",
    y: sorted.map(({ backend }) => plain(backend.name)),
    x: sorted.map(({ tps }) => tps || 0),
    error_x: { array: sorted.map(({ sd }) => sd || null), thickness: 1.2, width: 3, color: "#8a93a3" },
    marker: { color: sorted.map(({ backend }) => style(backend).color) },
    text: sorted.map((cell) => hover(cell)),
    textposition: "none",
    hovertemplate: HOVER,
    showlegend: false,
  };
  const annotations = sorted.map((cell, index) => ({
    x: ends[index],
    y: index,
    text: cell.state === "ok" ? cell.tps.toFixed(2) : site.kinds[cell.failure?.kind ?? "incomplete"],
    xanchor: "left",
    xshift: 3,
    showarrow: false,
  }));
  return {
    title: formatRow(site, cells[0].row),
    note: formatTest(cells[0].test),
    traces: [bars],
    layout: {
      height: 70 + 26 * sorted.length,
      annotations,
      xaxis: { ...SPEED_AXIS, range: [0, 1.3 * (Math.max(...ends) || 1)] },
      yaxis: { type: "category", ticklabelstandoff: 6 },
    },
  };
}

/** Generation speed against model size, with the quants of a family joined. @param {Look} look
 * @param {Cell[]} cells Results of one test, of models with a size. @returns {Figure} */
export function sizeFigure({ site, style }, cells) {
  const traces = [...groupBy(cells, ({ backend }) => backend)].map(([backend, own]) => {
    const families = groupBy(own, ({ row }) => JSON.stringify([row.family, row.variant])).values();
    const points = [...families].flatMap((family) => [
      ...family.sort((a, b) => (a.row.size ?? 0) - (b.row.size ?? 0)),
      null,
    ]);
    return {
      ...series(backend.name, style(backend)),
      x: points.map((cell) => cell?.row.size ?? null),
      y: points.map((cell) => cell?.tps ?? null),
      text: points.map((cell) => cell && hover(cell, formatRow(site, cell.row))),
    };
  });
  const fastest = [...groupBy(cells, ({ row }) => row.model).values()].map((own) =>
    own.reduce((a, b) => (b.tps > a.tps ? b : a)),
  );
  const annotations = fastest.map(({ row, tps }) => ({
    x: Math.log10(row.size ?? 1),
    y: Math.log10(tps),
    text: plain(row.family),
    yshift: 12,
    showarrow: false,
    font: { size: 10 },
  }));
  const logAxis = (/** @type {string} */ text) => ({
    type: "log",
    dtick: "D2",
    minorloglabels: "complete",
    title: { text },
  });
  return {
    title: "Generation speed against model size",
    note: `${formatTest(cells[0].test)}. Lines join the quants of one model.`,
    traces,
    layout: {
      height: 480,
      annotations: annotations.length <= 24 ? annotations : [],
      xaxis: logAxis("size, GiB"),
      yaxis: logAxis("tokens per second"),
    },
  };
}

/** Speed against a swept setting, with a line for each combination of the rest.
 * @param {Look} look @param {Cell[]} cells Of one model and kind. @param {string} key @returns {Figure} */
export function sweepFigure({ site, style, colors }, cells, key) {
  const valueIn = (/** @type {Cell} */ cell) => settingOf(cell, key) ?? NOT_RECORDED;
  const hasSizes = new Set(cells.map(({ test }) => test.name)).size > 1;
  const namesTest = hasSizes && key !== "n_prompt" && key !== "n_gen";
  const rest = (/** @type {Cell} */ { row, test }) => [
    ...row.variant.filter(([name]) => name !== key).map(formatSetting),
    ...(namesTest ? [test.name] : []),
  ];
  const isOneBackend = cells.every(({ backend }) => backend === cells[0].backend);
  const groups = groupBy(cells, (cell) =>
    [...(isOneBackend && rest(cell).length ? [] : [cell.backend.name]), ...rest(cell)].join(", "),
  );
  const traces = [...groups].map(([name, own], index) => {
    own.sort((a, b) => byName(valueIn(a), valueIn(b)));
    const numbered = {
      color: colors[index % colors.length],
      dash: DASHES[Math.floor(index / colors.length) % 4],
      symbol: "circle",
    };
    const look = rest(own[0]).length ? numbered : style(own[0].backend);
    return {
      ...series(name, look),
      x: own.map((cell) => plain(valueIn(cell))),
      y: own.map((cell) => (hasResult(cell) ? cell.tps : null)),
      error_y: { array: own.map(({ sd }) => sd || null), thickness: 1, width: 2, color: look.color },
      text: own.map((cell) => hover(cell, `${key} ${valueIn(cell)}; ${name}`)),
    };
  });
  const categoryarray = [...new Set(cells.map(valueIn))].sort(byName).map(plain);
  return {
    title: formatRow(site, cells[0].row, []),
    note: hasSizes ? formatTest({ name: "Several test sizes", depth: cells[0].test.depth }) : formatTest(cells[0].test),
    traces,
    layout: {
      height: 360,
      showlegend: true,
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
      xaxis: { type: "category", categoryarray, title: { text: plain(key) } },
      yaxis: SPEED_AXIS,
    },
  };
}
