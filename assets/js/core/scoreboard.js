// One model's best speeds on each machine, from the one file that holds them all.

/** @import {CampaignData, Cell, MachineData, RowData, ScoreData, SiteData} from "../types.js" */
import { withGpus } from "./format.js";
import { keep } from "./keep.js";
import { makeRow, makeTest } from "./sheet.js";
import { fastestFirst } from "./winners.js";

/**
 * @typedef {Omit<ScoreData, "machine" | "campaign"> & {machine: MachineData, campaign: CampaignData}} Score
 * @typedef {{name: string, gpus: string, machine: MachineData, pp?: Score, tg?: Score}} Computer
 *   A machine with one number of GPUs.
 */

/** @param {SiteData} site @param {ScoreData[]} scores Of one model, shallowest first.
 * @param {number | null} asked With no depth, each speed is at its shallowest. @returns {Computer[]} */
export function computersAt(site, scores, asked) {
  /** @type {Map<string, Computer>} */
  const computers = new Map();
  for (const score of scores) {
    if (asked !== null && score.test.depth !== asked) continue;
    const machine = site.machines[score.machine];
    const name = withGpus(machine.label, score.gpus);
    /** @type {Computer} */
    const computer = keep(computers, name, () => ({ name, gpus: score.gpus, machine }));
    computer[score.test.prompt ? "pp" : "tg"] ??= { ...score, machine, campaign: machine.campaigns[score.campaign] };
  }
  return [...computers.values()];
}

/** Returns the speeds that can be ranked: those of known hardware in one test, fastest first.
 * @param {Computer[]} computers @param {{kind: "pp" | "tg", test: {name: string, depth: number}}} head */
export const rankedSpeeds = (computers, { kind, test }) =>
  computers
    .flatMap(({ name, machine, [kind]: score }) =>
      machine.isKnown && score?.test.name === test.name && score.test.depth === test.depth ? { ...score, name } : [],
    )
    .sort(fastestFirst);

/** Returns a best speed with as much of a cell as pairs are made from. @param {RowData} row @param {Score} score */
export function scoreCell(row, { machine, campaign, test, tps, sd, low, gpus, warnings, column }) {
  const cell = {
    row: makeRow(row),
    test: makeTest(test),
    tps,
    sd,
    slowest: low ?? tps,
    state: "ok",
    column: { key: column },
  };
  return /** @type {Cell} */ ({ ...cell, sheet: { machine, campaign }, setup: { gpus, warnings } });
}
