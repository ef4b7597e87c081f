/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { settingOf } from "../filter.js";
import { byValue, formatRow, formatSetting, formatTest, formatValue, NOT_RECORDED, plural } from "../format.js";
import { isSize } from "../sheet.js";
import { bestSpeed } from "../winners.js";
import { DASHES, hover, plain, series, spreadIn, valueAxis, valueIn } from "./look.js";

const MOST_LINES = 6;

/** Speed against a swept setting, with a line for each of the fastest combinations of the rest.
 * @param {Look} look @param {Cell[]} cells Of one model and kind. @param {string} key @returns {Figure} */
export function sweepFigure(look, cells, key) {
  const { site, style, colors } = look;
  const settingIn = (/** @type {Cell} */ cell) => settingOf(cell, key) ?? NOT_RECORDED;
  const tick = (/** @type {string} */ value) => plain(formatValue(key, value));
  const hasSizes = new Set(cells.map(({ test }) => test.name)).size > 1;
  const namesTest = hasSizes && !isSize(key);
  const rest = (/** @type {Cell} */ { row, test }) => [
    ...row.sweep.filter(([name]) => name !== key).map(formatSetting),
    ...(namesTest ? [test.name] : []),
  ];
  const isOneBackend = cells.every(({ column }) => column === cells[0].column);
  const groups = Map.groupBy(cells, (cell) =>
    [...(isOneBackend && rest(cell).length ? [] : [cell.column.key]), ...rest(cell)].join(", "),
  );
  // A line needs two points, so those that have them come first.
  const worth = (/** @type {Cell[]} */ own) => (own.length > 1 ? 1 : 1e-9) * bestSpeed(own);
  const fastest = new Set([...groups.values()].sort((a, b) => worth(b) - worth(a)).slice(0, MOST_LINES));
  const traces = [...groups]
    .filter(([, own]) => fastest.has(own))
    .map(([name, own], index) => {
      own.sort((a, b) => byValue(key)(settingIn(a), settingIn(b)));
      const numbered = {
        color: colors[index % colors.length],
        dash: DASHES[Math.floor(index / colors.length) % 4],
        symbol: "circle",
      };
      const pen = rest(own[0]).length ? numbered : style(own[0].column);
      return {
        ...series(name, pen),
        x: own.map((cell) => tick(settingIn(cell))),
        y: own.map((cell) => valueIn(look, cell)),
        error_y: { array: own.map((cell) => spreadIn(look, cell)), thickness: 1, width: 2, color: pen.color },
        text: own.map((cell) => hover(look, cell, `${key} ${settingIn(cell)}; ${name}`)),
      };
    });
  const categoryarray = [...new Set([...fastest].flat().map(settingIn))].sort(byValue(key)).map(tick);
  const [{ test }] = cells;
  const left = groups.size - fastest.size;
  const note = left
    ? `. The ${MOST_LINES} fastest lines; ${plural(left, "more line")} can be reached with the filters above`
    : "";
  return {
    title: formatRow(site, cells[0].row, []),
    note: formatTest({ name: hasSizes ? "Several test sizes" : test.name, depth: test.depth }) + note,
    file: `sweep ${key} ${hasSizes ? test.kind : test.name} depth ${test.depth}`,
    traces,
    layout: {
      height: 320 + 20 * traces.length,
      showlegend: true,
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
      xaxis: { type: "category", categoryarray, title: { text: plain(key) } },
      yaxis: valueAxis(look),
    },
  };
}
