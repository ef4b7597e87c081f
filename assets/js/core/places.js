// What a place in a table holds. Every view and export names an empty one by this.

/** @import {Cell, Column, Line} from "../types.js" */
import { formatReading } from "./format.js";

/** @typedef {Cell["state"] | "none" | "hidden"} PlaceState */

export const GAP_NAMES = { failed: "failed", incomplete: "cut off", none: "no result", hidden: "hidden" };

/** @param {Line} line @param {Column[]} columns @param {number} place @returns {PlaceState} */
export const stateOf = (line, columns, place) =>
  line.cells[place]?.state ?? (line.hidden?.has(columns[place].key) ? "hidden" : "none");

/** Returns the kind of failure that left a cell empty. @param {Cell | undefined} cell */
export const causeOf = (cell) => (cell && cell.state !== "ok" ? (cell.failure?.kind ?? "incomplete") : null);

/** Says why the figure of a cell needs care, if it does. @param {Cell} cell */
export function doubtOf({ state, tps, low, setup, slower }) {
  const range = low !== null && `its runs range from ${formatReading(low)} to ${formatReading(tps)}`;
  return [slower, range || (state === "ok" && setup.warnings[0])].filter(Boolean).join("; ") || null;
}

/** Keeps the doubt mark in text. @param {string} figure @param {string | null} doubt */
export const withDoubt = (figure, doubt) => (doubt ? `${figure} (! ${doubt})` : figure);
