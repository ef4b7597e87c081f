// One model's best speeds on each machine, from the one file that holds them all.

/** @import {CampaignData, MachineData, ScoreboardData, ScoreData, Setting, SiteData} from "../types.js" */
import { withGpus } from "./format.js";
import { keep } from "./keep.js";
import { rank } from "./ranking.js";
import { fastestFirst } from "./winners.js";

/**
 * @typedef {object} Score
 * @property {MachineData} machine
 * @property {CampaignData} campaign
 * @property {string} gpus
 * @property {{name: string, depth: number}} test
 * @property {number} tps
 * @property {number | null} sd
 * @property {number | null} low
 * @property {string} column
 * @property {Setting[]} settings
 * @property {string | null} olderBuild
 * @property {string | null} slower
 * @property {number} ties
 * @property {string | null} doubt
 *
 * @typedef {{name: string, gpus: string, machine: MachineData, pp?: Score, tg?: Score}} Computer
 *   A machine with one number of GPUs.
 */

/** @param {SiteData} site @param {ScoreboardData} data @param {ScoreData[]} scores Of one model, shallowest first.
 * @param {number | null} asked With no depth, each speed is at its shallowest. @returns {Computer[]} */
export function computersAt(site, { hows }, scores, asked) {
  /** @type {Map<string, Computer>} */
  const computers = new Map();
  for (const [number, campaignNumber, gpus, name, depth, tps, sd, low, how, ties, doubt] of scores) {
    if (asked !== null && depth !== asked) continue;
    const machine = site.machines[number];
    const [column, settings, olderBuild, slower] = hows[how];
    const fullName = withGpus(machine.name, gpus);
    /** @type {Computer} */
    const computer = keep(computers, fullName, () => ({ name: fullName, gpus, machine }));
    const place = { machine, campaign: machine.campaigns[campaignNumber], gpus, test: { name, depth } };
    computer[name.startsWith("pp") ? "pp" : "tg"] ??= {
      ...place,
      tps,
      sd,
      low,
      column,
      settings,
      olderBuild,
      slower,
      ties,
      doubt,
    };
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
