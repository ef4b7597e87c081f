// What the Plotly figures share. Nothing in this folder touches the document.

/** @import {Backend, Cell, SiteData} from "../../types.js" */
import { formatSpeed, formatTest } from "../format.js";
import { hasResult } from "../ranking.js";

/**
 * @typedef {{color: string, dash: string, symbol: string}} Style
 * @typedef {{site: SiteData, style: (backend: Backend) => Style, colors: string[], width: number}} Look The width is in pixels.
 * @typedef {{title: string, note: string, traces: object[], layout: Record<string, any>}} Figure
 */

export const DASHES = ["solid", "dash", "dot", "dashdot"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up"];
export const HOVER = "%{text}<extra></extra>";
export const SPEED_AXIS = { title: { text: "tokens per second" }, rangemode: "tozero" };

/** Plotly reads labels as markup. @param {string} text */
export const plain = (text) => text.replace(/[&<>%]/g, (char) => `&#${char.charCodeAt(0)};`);

/** A colour for each base name and a line for each of its tagged forms, whatever the filters are.
 * @param {Backend[]} backends @param {string[]} colors @returns {Look["style"]} */
export function backendStyles(backends, colors) {
  const bases = [...Map.groupBy(backends, ({ base }) => base).values()];
  return (backend) => {
    const group = bases.findIndex(([{ base }]) => base === backend.base);
    const form = bases[group].findIndex(({ name }) => name === backend.name) + Math.floor(group / colors.length);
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

/** @param {Cell} cell @param {string} [more] */
export const hover = (cell, more) =>
  [
    more,
    cell.backend.name,
    formatTest(cell.test),
    hasResult(cell) ? `${formatSpeed(cell.tps, cell.sd)} t/s` : "no result",
  ]
    .flatMap((text) => (text ? plain(text) : []))
    .join("<br>");
