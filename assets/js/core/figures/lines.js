// Which backends a line chart shows.

/** @import {Backend, Scope, State, Table} from "../../types.js" */
import { shownBackends } from "../filter.js";
import { matchPairs } from "../flags.js";
import { mainTables, makeTables } from "../pivot.js";
import { rank } from "../ranking.js";
import { familyOf } from "../sheet.js";

const READABLE = 4;
/** Lines closer than this, as the logarithm of their ratio, lie on top of each other. */
const APART = 0.12;

/** The reader's choice, else a readable few: the best of each family, then the best that draw a different line.
 * @param {Scope} scope @param {State} state @param {string} kind The kind of test that is drawn. */
export function plottedBackends(scope, state, kind) {
  const shown = shownBackends(scope, state);
  const chosen = shown.filter(({ name }) => state.plot.includes(name));
  if (chosen.length) return chosen;
  if (shown.length <= READABLE) return shown;

  const ends = [...new Set([scope.depths[0], scope.depths[scope.depths.length - 1]])];
  const tables = ends.map((depth) => makeTables(scope, state, depth, "backend").filter((table) => table.kind === kind));
  const [main] = mainTables(tables[0], state);
  const order = main ? rank(main).standings.map(({ column }) => column.key) : [];
  const ranked = new Set([...order.flatMap((key) => shown.filter(({ name }) => name === key)), ...shown]);
  const few = [...Map.groupBy(ranked, ({ name }) => familyOf(name)).values()].map(([best]) => best).slice(0, READABLE);
  for (const backend of ranked) {
    if (few.length < READABLE && few.every((other) => areApart(tables.flat(), backend, other))) few.push(backend);
  }
  return few;
}

/** @param {Table[]} tables @param {Backend} first @param {Backend} second */
function areApart(tables, first, second) {
  const matches = tables.flatMap((table) => matchPairs(table, [[first.name, second.name]]).matches);
  const gaps = new Float64Array(matches.map(({ ratio }) => Math.abs(Math.log(ratio)))).sort();
  // The upper quartile, so that one odd model does not set two backends apart.
  return first !== second && (gaps[Math.floor(0.75 * gaps.length)] ?? APART) >= APART;
}
