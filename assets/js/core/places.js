// What a place in a table holds. Every view and export names an empty one by this.

/** @import {Cell, Column, Line} from "../types.js" */

/** @typedef {Cell["state"] | "none" | "hidden"} PlaceState */

export const GAP_NAMES = { failed: "failed", incomplete: "cut off", none: "not run", hidden: "hidden" };

/** @param {Line} line @param {Column[]} columns @param {number} place @returns {PlaceState} */
export const stateOf = (line, columns, place) =>
  line.cells[place]?.state ?? (line.hidden?.has(columns[place].key) ? "hidden" : "none");

/** The kind of failure that left a cell empty. @param {Cell | undefined} cell */
export const causeOf = (cell) => (cell && cell.state !== "ok" ? (cell.failure?.kind ?? "incomplete") : null);
