// Figures derived from measured rates: the time for a request, and the memory traffic of generation.

/** @import {Cell, Row} from "../types.js" */

/** @typedef {{row: Row, prompt: Cell | undefined, reply: Cell | undefined, firstToken: number, total: number}} Plan */

/** Each row with its quickest backend, quickest first, and the rows that lack a rate.
 * @param {Cell[]} cells Of one depth. @param {number} promptTokens @param {number} replyTokens */
export function plan(cells, promptTokens, replyTokens) {
  /** @type {Plan[]} */
  const plans = [];
  /** @type {Row[]} */
  const unplanned = [];
  for (const [row, own] of Map.groupBy(cells, (cell) => cell.row)) {
    /** @type {Plan | undefined} */
    let best;
    for (const alike of Map.groupBy(own, (cell) => cell.backend).values()) {
      const prompt = promptTokens ? nearest(alike, "pp", promptTokens) : undefined;
      const reply = replyTokens ? nearest(alike, "tg", replyTokens) : undefined;
      if ((promptTokens && !prompt) || (replyTokens && !reply)) continue;
      const firstToken = prompt ? promptTokens / prompt.tps : 0;
      const total = firstToken + (reply ? replyTokens / reply.tps : 0);
      if (!best || total < best.total) best = { row, prompt, reply, firstToken, total };
    }
    if (best) plans.push(best);
    else unplanned.push(row);
  }
  return { plans: plans.sort((a, b) => a.total - b.total), unplanned };
}

/** @param {Cell[]} cells @param {string} kind @param {number} tokens */
function nearest(cells, kind, tokens) {
  const distance = (/** @type {Cell} */ { test }) => Math.abs(test.prompt + test.gen - tokens);
  /** @type {Cell | undefined} */
  let found;
  for (const cell of cells) {
    if (cell.test.kind === kind && cell.tps > 0 && (!found || distance(cell) < distance(found))) found = cell;
  }
  return found;
}

/** GB/s of weights read while generating. Null unless every token reads them all. @param {Cell} cell */
export const memoryTraffic = ({ row, test, tps }) =>
  test.kind === "tg" && row.dense && row.size && tps > 0 ? (row.size * 2 ** 30 * tps) / 1e9 : null;
