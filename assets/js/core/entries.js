// The lines of a summary: one for each model, machine and number of GPUs, with a model's quants together.

/** @import {Cell, Row, Sheet} from "../types.js" */
/** @import {Best} from "./bests.js" */
import { bestOf } from "./bests.js";
import { byName, withGpus } from "./format.js";

/**
 * @typedef {object} Entry
 * @property {Row} row
 * @property {Sheet} sheet
 * @property {string} gpus
 * @property {Cell[]} cells
 * @property {Best} [pp]
 * @property {Best} [tg]
 */

/** @param {Cell[]} cells @returns {Entry[]} */
export function entriesOf(cells) {
  const machines = Map.groupBy(cells, ({ sheet }) => sheet.machine.name).values();
  const lines = [...machines].flatMap((ofMachine) => [
    ...Map.groupBy(ofMachine, ({ row, setup }) => withGpus(row.model, setup.gpus)).values(),
  ]);
  return lines.map((alike) => {
    const [pp, tg] = [bestOf(alike, "pp"), bestOf(alike, "tg")];
    const { row, sheet, setup } = (pp ?? tg)?.cell ?? alike[0];
    return { row, sheet, gpus: setup.gpus, cells: alike, pp, tg };
  });
}

/** Groups the quants of one model on one machine, smallest first. The groups stand by name. @param {Entry[]} entries */
export function familiesOf(entries) {
  const families = [...Map.groupBy(entries, familyKey).values()];
  for (const quants of families) quants.sort((a, b) => (a.row.size ?? 0) - (b.row.size ?? 0));
  return families.sort(([a], [b]) => byName(a.row.family, b.row.family));
}

/** @param {Entry} entry */
export const familyKey = ({ row, sheet, gpus }) => [row.family, sheet.machine.name, gpus].join("|");

/** Returns the entries of each model that several machines ran with one number of GPUs, most machines first.
 * @param {Entry[]} entries */
export const sharedModels = (entries) =>
  [
    ...Map.groupBy(
      entries.filter(({ pp, tg }) => pp ?? tg),
      ({ row, gpus }) => withGpus(row.model, gpus),
    ).values(),
  ]
    .filter((machines) => machines.length > 1)
    .sort((a, b) => b.length - a.length || byName(a[0].row.model, b[0].row.model));
