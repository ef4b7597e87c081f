/** @import {Cell} from "../../types.js" */
/** @import {Figure, Look} from "./look.js" */
import { formatRow, formatTest, withGpus } from "../format.js";
import { placeLabels } from "./labels.js";
import { hover, lineTrace, plain, valueIn } from "./look.js";

const HEIGHT = 520;
/** What the axes and the card take from the width and the height, in pixels. */
const FRAME = [110, 60];
const MOST_LABELLED = 40;

/** Returns generation speed against model size, with the quants of a family joined. @param {Look} look
 * @param {Cell[]} cells Results of one test, one for each model and column. @returns {Figure} */
export function sizeFigure(look, cells) {
  const { site, style, width, measurement, mostHeight = HEIGHT } = look;
  const height = Math.min(HEIGHT, mostHeight);
  const bySize = cells.toSorted((a, b) => (a.row.size ?? 0) - (b.row.size ?? 0));
  const families = Map.groupBy(bySize, ({ row, setup }) => withGpus(row.family, setup.gpus));
  const traces = [...new Set(cells.map(({ column }) => column))].map((column) => {
    // A line breaks between families, and at a quant that only other backends ran.
    const points = [...families.values()].flatMap((family) => {
      const quants = [...Map.groupBy(family, ({ row }) => formatRow(site, row, [])).values()];
      return [...quants.map((runs) => runs.find((cell) => cell.column === column)), undefined];
    });
    return {
      ...lineTrace(column.key, style(column)),
      x: points.map((cell) => cell?.row.size ?? null),
      y: points.map((cell) => valueIn(look, cell)),
      text: points.map((cell) => cell && hover(look, cell, formatRow(site, cell.row))),
    };
  });
  const [xs, ys] = [
    cells.map(({ row }) => Math.log10(row.size ?? 1)),
    cells.map((cell) => Math.log10(valueIn(look, cell) ?? 1)),
  ];
  const [across, up] = [paddedRange(xs), paddedRange(ys)];
  const room = [width - FRAME[0], height - FRAME[1]];
  const points = cells.map(({ row }, index) => ({
    name: row.family,
    x: (room[0] * (xs[index] - across[0])) / (across[1] - across[0]),
    y: (room[1] * (ys[index] - up[0])) / (up[1] - up[0]),
  }));
  const isCrowded = new Set(points.map(({ name }) => name)).size > MOST_LABELLED;
  const annotations = (isCrowded ? [] : placeLabels(points, room)).map(({ index, xshift, yshift }) => ({
    x: xs[index],
    y: ys[index],
    text: plain(points[index].name),
    xshift,
    yshift,
    showarrow: false,
    borderpad: 0,
    font: { size: 11 },
  }));
  return {
    title: `${measurement?.name ?? "Generation speed"} against model size`,
    notes: [
      formatTest(cells[0].test),
      cells.some(({ row }) => row.sweep.length) ? "Each at its fastest settings" : "",
      families.size < new Set(cells.map(({ row }) => row.model)).size ? "Lines join the quants of one model" : "",
    ],
    file: `size ${cells[0].test.name} depth ${cells[0].test.depth}`,
    cells,
    traces,
    layout: {
      height,
      annotations,
      xaxis: logAxis("size, GiB", across),
      yaxis: logAxis(plain(measurement?.name ?? "tokens per second"), up),
    },
  };
}

/** @param {number[]} values */
function paddedRange(values) {
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const pad = Math.max(0.08 * (high - low), 0.05);
  return [low - pad, high + pad];
}

/** Under a decade, ticks at 1, 2 and 5 could all miss the range, so Plotly chooses. @param {string} text @param {number[]} range */
const logAxis = (text, range) => ({
  type: "log",
  range,
  dtick: range[1] - range[0] < 1 ? undefined : "D2",
  minorloglabels: "complete",
  title: { text },
});
