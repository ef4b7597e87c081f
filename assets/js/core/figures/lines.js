// Which columns a line chart shows.

/** @import {Column, Kind, Scope, State, Table} from "../../types.js" */
import { rankedColumns } from "../arrange.js";
import { shownColumns } from "../filter.js";
import { matchPairs } from "../flags.js";
import { tablesOf } from "../pivot.js";
import { rankTables } from "../ranking.js";
import { familyOf } from "../sheet.js";

const READABLE = 4;
/** Lines closer than this, as the logarithm of their ratio, lie on top of each other. */
const APART = 0.12;

/** The reader's choice, else a readable few: the best of each family, then the best that draw a different line.
 * @param {Scope} scope @param {State} state @param {Kind} kind The kind of test that is drawn. */
export function plottedColumns(scope, state, kind) {
  const shown = shownColumns(scope, state);
  const chosen = shown.filter(({ key }) => state.plot.includes(key));
  if (chosen.length) return chosen;
  if (shown.length <= READABLE) return shown;

  const ends = [...new Set([scope.depths[0], scope.depths[scope.depths.length - 1]])];
  const tables = ends.map((depth) => tablesOf(scope, state, depth, "backend").filter((table) => table.kind === kind));
  const ranked = new Set([...rankedColumns(tables[0], [rankTables(tables[0], kind).ranking]), ...shown]);
  const few = [...Map.groupBy(ranked, ({ key }) => familyOf(key)).values()].map(([best]) => best).slice(0, READABLE);
  for (const column of ranked) {
    if (few.length < READABLE && few.every((other) => areApart(tables.flat(), column, other))) few.push(column);
  }
  return few;
}

/** @param {Table[]} tables @param {Column} first @param {Column} second */
function areApart(tables, first, second) {
  const matches = tables.flatMap((table) => matchPairs(table, [[first.key, second.key]]).matches);
  const gaps = new Float64Array(matches.map(({ ratio }) => Math.abs(Math.log(ratio)))).sort();
  // The upper quartile, so that one odd model does not set two backends apart.
  return first !== second && (gaps[Math.floor(0.75 * gaps.length)] ?? APART) >= APART;
}
