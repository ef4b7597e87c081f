/** @import {Cell} from "../types.js" */

/** GB/s of weights read while generating. Null unless every token reads them all. @param {Cell} cell */
export const memoryTraffic = ({ row, test, tps }) =>
  test.kind === "tg" && row.dense && row.size && tps > 0 ? (row.size * 2 ** 30 * tps) / 1e9 : null;
