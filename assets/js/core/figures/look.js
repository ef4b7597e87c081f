// What the Plotly figures share. Nothing in this folder touches the document.

/** @import {Cell, Column, Measurement, SiteData} from "../../types.js" */
import { formatMeasured, formatSpeed, formatTest } from "../format.js";
import { hasResult } from "../winners.js";

/**
 * @typedef {{color: string, dash: string, symbol: string}} Style
 * @typedef {object} Look
 * @property {SiteData} site
 * @property {(column: Column) => Style} style
 * @property {string[]} colors
 * @property {number} width In pixels.
 * @property {Measurement | undefined} measurement What is drawn in place of speed.
 *
 * @typedef {{title: string, note: string, file: string, traces: object[], layout: Record<string, any>}} Figure
 *   `file` is what sets it apart from other figures of that title.
 */

export const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
export const HOVER = "%{text}<extra></extra>";

/** Plotly reads labels as markup. @param {string} text */
export const plain = (text) => text.replace(/[&<>%]/g, (char) => `&#${char.charCodeAt(0)};`);

/** @param {Look} look */
export const valueAxis = ({ measurement }) => ({
  title: { text: plain(measurement?.name ?? "tokens per second") },
  rangemode: "tozero",
});

/** @param {Look} look @param {Cell} cell */
export const valueIn = ({ measurement }, cell) =>
  hasResult(cell) ? (measurement ? measurement.of(cell) : cell.tps) : null;

/** @param {Look} look @param {Cell} cell */
export const spreadIn = ({ measurement }, cell) => (measurement ? null : cell.sd || null);

/** A colour for each base name and variant, and a line for each of its tagged forms, whatever the filters are.
 * @param {Column[]} columns @param {string[]} colors @returns {Look["style"]} */
export function columnStyles(columns, colors) {
  const bases = [...Map.groupBy(columns, ({ base, variant }) => `${base} ${variant}`).values()];
  return (column) => {
    const group = bases.findIndex((own) => own.includes(column));
    const form = bases[group].indexOf(column) + Math.floor(group / colors.length);
    return { color: colors[group % colors.length], dash: DASHES[form % 4], symbol: SYMBOLS[form % 4] };
  };
}

/** @param {string} name @param {Style} style */
export const series = (name, { color, dash, symbol }) => ({
  type: "scatter",
  mode: "lines+markers",
  name: plain(name),
  line: { color, dash, width: 2 },
  marker: { color, symbol, size: 7 },
  hovertemplate: HOVER,
});

/** @param {Look} look @param {Cell} cell @param {string} [more] */
export const hover = ({ measurement }, cell, more) =>
  [
    more,
    cell.column.key,
    formatTest(cell.test),
    hasResult(cell) ? `${formatSpeed(cell.tps, cell.sd)} t/s` : "no result",
    measurement && `${measurement.name} ${formatMeasured(measurement.of(cell))}`,
  ]
    .flatMap((text) => (text ? plain(text) : []))
    .join("<br>");
