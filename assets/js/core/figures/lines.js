// Which lines a chart draws, what they are called, and where they break.

/** @import {Cell, Column, State} from "../../types.js" */
import { settingOf } from "../filter.js";
import { formatSetting, NOT_RECORDED } from "../format.js";
import { ascending, familyOf } from "../sheet.js";
import { rankColumns } from "../standings.js";
import { bestSpeed, hasResult } from "../winners.js";

/**
 * @typedef {(cell: Cell) => number} PlaceOf Where a cell stands on the horizontal axis.
 * @typedef {object} Series
 * @property {string} name What sets it apart from the other lines.
 * @property {Cell[]} cells
 * @property {(Cell | undefined)[]} points One for each place of the chart, so that the line breaks where it has none.
 * @property {boolean} [isUnbroken] Machines are measured at other depths, so their lines pass over those.
 *
 * @typedef {{places: number[], series: Series[], notes: string[]}} Lines
 */

export const READABLE_COLUMNS = 4;
export const READABLE_LINES = 6;

/** @type {PlaceOf} */
export const depthOf = ({ test }) => test.depth;

/** @param {Cell[][]} lines */
export const fastestLinesFirst = (lines) => lines.toSorted((a, b) => bestSpeed(b) - bestSpeed(a));

/** Returns the first of each list, then the second of each, and so on. @template T @param {T[][]} lists */
const inTurns = (lists) =>
  lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);

/** Returns lines in the order in which they deserve a place. The one with the fastest point and the fastest at the far
 * end come first. Then the families of backends take turns with their lines that cover most of the axis.
 * @param {Cell[][]} lines Best first. @param {PlaceOf} placeOf */
export function byMerit(lines, placeOf) {
  const placesIn = (/** @type {Cell[]} */ cells) => ascending(cells.filter(hasResult).map(placeOf));
  const farEnd = placesIn(lines.flat()).at(-1);
  const speedAtEnd = (/** @type {Cell[]} */ line) => bestSpeed(line.filter((cell) => placeOf(cell) === farEnd));
  const fastestAtEnd = lines.toSorted((a, b) => speedAtEnd(b) - speedAtEnd(a));
  const leaders = [...fastestLinesFirst(lines).slice(0, 1), ...fastestAtEnd.slice(0, 1)];
  const longest = Math.max(...lines.map((line) => placesIn(line).length));
  const long = lines.filter((line) => 2 * placesIn(line).length > longest);
  const families = Map.groupBy(new Set([...leaders, ...long]), ([{ column }]) => familyOf(column.key));
  return [...new Set([...leaders, ...inTurns([...families.values()]), ...lines])];
}

/** Returns the columns that the reader chose, else a readable few. @param {Column[]} columns @param {State} state
 * @param {Cell[]} cells Of one kind of test. */
export function plottedColumns(columns, state, cells) {
  const chosen = columns.filter(({ key }) => state.plot.includes(key));
  if (chosen.length) return chosen;
  if (columns.length <= READABLE_COLUMNS) return columns;

  const results = cells.filter(hasResult);
  const { standings } = rankColumns(results, results[0].test.kind, "backend");
  const scoreOf = (/** @type {Cell[]} */ [{ column }]) =>
    standings.find(({ name }) => name === column.contestant)?.score ?? 0;
  const lines = [...Map.groupBy(results, ({ column }) => column).values()].sort((a, b) => scoreOf(b) - scoreOf(a));
  const few = byMerit(lines, depthOf).slice(0, READABLE_COLUMNS);
  return columns.filter((column) => few.some(([cell]) => cell.column === column));
}

/** Returns the words that may set each line apart: its column, its swept settings, and where it was saved.
 * @param {Cell[][]} lines @param {string} [axis] The setting that changes along the lines. */
export function labelsOf(lines, axis) {
  const swept = new Set(lines.flatMap(([{ row }]) => row.sweep.map(([key]) => key)).filter((key) => key !== axis));
  const differs = (/** @type {(cell: Cell) => string} */ factOf) =>
    new Set(lines.map(([cell]) => factOf(cell))).size > 1;
  /** @type {((cell: Cell) => string)[]} */
  const origins = [
    ({ setup }) => setup.gpus,
    ({ sheet }) => sheet.machine.experiment,
    ({ sheet }) => (sheet.machine.campaigns.length > 1 ? sheet.campaign.name : ""),
  ];
  return lines.map(([cell]) => {
    const settings = [...swept].filter((key) => settingOf(cell, key) !== NOT_RECORDED);
    return [
      cell.column.key,
      ...settings.map((key) => formatSetting([key, settingOf(cell, key)])),
      ...origins.filter(differs).map((factOf) => factOf(cell)),
    ].filter(Boolean);
  });
}

/** Lays lines along the places that any of them has. Labels that they all share become a note.
 * @param {Cell[][]} lines @param {PlaceOf} placeOf @param {string[][]} labels Those of each line. @returns {Lines} */
export function layLines(lines, placeOf, labels) {
  const places = ascending(lines.flat().map(placeOf));
  const shared = (labels[0] ?? []).filter((label) => labels.every((others) => others.includes(label)));
  const series = lines.map((cells, index) => ({
    name: labels[index].filter((label) => !shared.includes(label)).join(", ") || cells[0].column.key,
    cells,
    points: places.map((place) => cells.find((cell) => placeOf(cell) === place)),
  }));
  const isBroken = series.some(({ points }) =>
    points.slice(points.findIndex(Boolean), points.findLastIndex(Boolean)).includes(undefined),
  );
  const common = shared.filter((label) => !series.some(({ name }) => name === label));
  return { places, series, notes: [common.join(", "), isBroken ? "Gaps were not measured" : ""] };
}

/** Returns the places that are far enough apart to be labelled. @param {number[]} places Ascending. */
export function spacedPlaces(places) {
  const leastStep = (places[places.length - 1] - places[0]) / 5;
  const spaced = places.slice(0, 1);
  for (const place of places.slice(1)) if (place - spaced[spaced.length - 1] >= leastStep) spaced.push(place);
  return spaced;
}
