// What the Plotly figures share. Nothing in this folder touches the document.

/** @import {Cell, Column, Measurement, SiteData} from "../../types.js" */
import { formatMeasured, formatReading, formatSetting, formatTest } from "../format.js";
import { causeOf, doubtOf } from "../places.js";
import { hasResult } from "../winners.js";

/**
 * @typedef {{color: string, dash: string, symbol: string}} Style
 * @typedef {object} Look
 * @property {SiteData} site
 * @property {(column: Column) => Style} style
 * @property {string[]} colors
 * @property {number} width In pixels.
 * @property {number} [mostHeight] In a frame, what is left for a plot.
 * @property {Measurement | undefined} measurement What is drawn in place of speed.
 *
 * @typedef {{meta?: {name: string, style: Style}} & Record<string, unknown>} Trace Its `meta` makes its key.
 *
 * @typedef {object} Figure
 * @property {string} title
 * @property {string[]} notes
 * @property {string} [hint] What the reader can do on the page. A saved picture leaves it out.
 * @property {string} file What sets it apart from other figures of that title.
 * @property {Cell[]} cells Those that it draws.
 * @property {boolean} [isOneComparison] Whether all its cells are rivals, and not only those of one row and test.
 * @property {Trace[]} traces
 * @property {Record<string, any>} layout
 */

const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
/** @type {Record<string, number[]>} */
const DASH_LENGTHS = { solid: [], dash: [6, 3], dot: [2, 2], dashdot: [6, 2, 2, 2] };
/** @type {Record<string, string>} */
const MARKS = {
  circle: "M10 4a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M10 0h8v8h-8z",
  diamond: "M14-1l5 5-5 5-5-5z",
  "triangle-up": "M14-1l5 9h-10z",
};
/** A tooltip of this many letters fits beside any point of a phone's chart. */
const TOOLTIP_LETTERS = 24;
export const HOVER = "%{text}<extra></extra>";

/** Escapes text, since Plotly reads labels as markup. @param {string} text */
export const plain = (text) => text.replace(/[&<>%]/g, (char) => `&#${char.charCodeAt(0)};`);

/** Returns escaped text in lines, which Plotly never breaks by itself. They end at a space or a hyphen if they can.
 * @param {string} text @param {number} letters */
export function wrapped(text, letters) {
  const lines = text.match(new RegExp(`.{1,${letters}}$|.{1,${letters - 1}}[ -]|.{${letters}}`, "gu")) ?? [];
  return lines.map((line) => plain(line.trim())).join("<br>");
}

/** @param {Look} look */
export const valueAxis = ({ measurement }) => ({
  title: { text: plain(measurement?.name ?? "tokens per second") },
  rangemode: "tozero",
});

/** @param {Look} look @param {Cell | undefined} cell */
export function valueIn({ measurement }, cell) {
  if (!hasResult(cell)) return null;
  return measurement ? measurement.of(cell) : cell.tps;
}

/** @param {Look} look @param {Cell | undefined} cell */
export const spreadIn = ({ measurement }, cell) => (measurement ? null : cell?.sd || null);

/** Returns a cell's value as a label, or why it has none. @param {Look} look @param {Cell} cell */
export function labelIn({ site, measurement }, cell) {
  const cause = causeOf(cell);
  if (cause) return site.kinds[cause];
  return measurement ? formatMeasured(measurement.of(cell)) : formatReading(cell.tps);
}

/** Gives each base name and variant a colour, and each of its tagged forms a dash, whatever the filters are.
 * @param {Column[]} columns @param {string[]} colors @returns {Look["style"]} */
export function columnStyles(columns, colors) {
  const bases = [...Map.groupBy(columns, ({ base, variant }) => `${base} ${variant}`).values()];
  return (column) => {
    const group = bases.findIndex((forms) => forms.includes(column));
    const form = bases[group].indexOf(column) + Math.floor(group / colors.length);
    return { color: colors[group % colors.length], dash: DASHES[form % 4], symbol: SYMBOLS[form % 4] };
  };
}

/** Returns the paths of a line's key, in a box of 28 by 8 pixels. @param {Style} style */
export const keyShapes = ({ dash, symbol }) => ({
  line: symbol === "x" ? "M10 0l8 8m0-8l-8 8" : "M0 4H28",
  dashes: DASH_LENGTHS[dash],
  mark: MARKS[symbol] ?? "",
});

/** @param {string} name @param {Style} style */
export const lineTrace = (name, style) => ({
  type: "scatter",
  mode: "lines+markers",
  name: plain(name),
  meta: { name, style },
  line: { color: style.color, dash: style.dash, width: 2 },
  marker: { color: style.color, symbol: style.symbol, size: 7 },
  hovertemplate: HOVER,
});

/** @param {string[]} lines */
export const tooltip = (lines) => lines.map((line) => wrapped(line, TOOLTIP_LETTERS)).join("<br>");

/** Returns the tooltip of a result. @param {Look} look @param {Cell} cell
 * @param {string} name What the point stands for, besides its column. */
export function hover(look, cell, name = cell.row.sweep.map(formatSetting).join(", ")) {
  const doubt = doubtOf(cell);
  const lines = [
    hasResult(cell) ? `${formatReading(cell.tps)} t/s` : "no result",
    look.measurement && `${look.measurement.name} ${labelIn(look, cell)}`,
    doubt && `! ${doubt}`,
    formatTest(cell.test),
    cell.column.key,
    name,
  ];
  return tooltip(lines.flatMap((line) => line || []));
}
