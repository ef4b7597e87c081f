/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { settingOf } from "../filter.js";
import { byName, formatRow, formatSetting, formatTest, NOT_RECORDED } from "../format.js";
import { hasResult } from "../ranking.js";
import { isSize } from "../sheet.js";
import { DASHES, hover, plain, SPEED_AXIS, series } from "./look.js";

/** Speed against a swept setting, with a line for each combination of the rest.
 * @param {Look} look @param {Cell[]} cells Of one model and kind. @param {string} key @returns {Figure} */
export function sweepFigure({ site, style, colors }, cells, key) {
  const valueIn = (/** @type {Cell} */ cell) => settingOf(cell, key) ?? NOT_RECORDED;
  const hasSizes = new Set(cells.map(({ test }) => test.name)).size > 1;
  const namesTest = hasSizes && !isSize(key);
  const rest = (/** @type {Cell} */ { row, test }) => [
    ...row.sweep.filter(([name]) => name !== key).map(formatSetting),
    ...(namesTest ? [test.name] : []),
  ];
  const isOneBackend = cells.every(({ backend }) => backend === cells[0].backend);
  const groups = Map.groupBy(cells, (cell) =>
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
