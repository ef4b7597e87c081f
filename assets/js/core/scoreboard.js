// One model's best speeds on each machine, from the one file that holds them all.

/** @import {MachineData, ScoreboardData, ScoreData, Setting, SiteData} from "../types.js" */
import { ascending, depthAmong } from "./sheet.js";

/**
 * @typedef {object} Score
 * @property {MachineData} machine
 * @property {string} test
 * @property {number} tps
 * @property {number | null} sd
 * @property {string} column
 * @property {Setting[]} settings
 * @property {string[]} badges
 * @property {Setting[]} sweep
 * @property {number} ties
 *
 * @typedef {{name: string, gpus: string, machine: MachineData, pp?: Score, tg?: Score}} Contender
 */

/** @param {SiteData} site @param {ScoreboardData} data @param {ScoreData[]} scores Of one model.
 * @param {number | null} asked */
export function contendersAt(site, { hows }, scores, asked) {
  const depths = ascending(scores.map((score) => score[3]));
  const depth = depthAmong(depths, asked);
  /** @type {Map<string, Contender>} */
  const contenders = new Map();
  for (const [number, gpus, test, own, tps, sd, how, ties] of scores) {
    if (own !== depth) continue;
    const [machine, [column, settings, badges, sweep]] = [site.machines[number], hows[how]];
    const key = JSON.stringify([machine.name, gpus]);
    const contender = contenders.get(key) ?? { name: machine.name, gpus, machine };
    contender[test.startsWith("pp") ? "pp" : "tg"] = { machine, test, tps, sd, column, settings, badges, sweep, ties };
    contenders.set(key, contender);
  }
  return { depths, depth, contenders: [...contenders.values()] };
}

/** @param {Contender} contender */
export const contenderName = ({ name, gpus }) => (gpus ? `${name} (${gpus})` : name);
