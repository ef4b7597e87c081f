// One model's best speeds on each machine, from the one file that holds them all.

/** @import {CampaignData, MachineData, ScoreData, SiteData} from "../types.js" */
import { withGpus } from "./format.js";
import { keep } from "./keep.js";
import { rank } from "./ranking.js";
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
    const name = withGpus(machine.name, score.gpus);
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

/** @param {string} model @param {Computer[]} computers @param {Parameters<typeof rankedSpeeds>[1]} head */
export const rankComputers = (model, computers, head) =>
  rank([{ model, test: head.test.name, entrants: rankedSpeeds(computers, head) }]);
