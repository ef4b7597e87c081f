// The headline above the summary.

/** @import {Cell, Context, Sheet} from "../types.js" */
import { shownCells } from "../core/filter.js";
import { summarize } from "../core/flags.js";
import { formatCount, formatLead, plural, SHORT_NAMES } from "../core/format.js";
import { tablesOf } from "../core/pivot.js";
import { formatWins, winners } from "../core/ranking.js";
import { SPEEDS, scopeOf } from "../core/sheet.js";
import { bestOf, likeForLike } from "../core/summary.js";
import { caveats } from "../ui/caveats.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { methodLink } from "../ui/method.js";
import { finding, verdict } from "../ui/verdict.js";
import { dialogLink } from "../ui/widgets.js";
import { times } from "./summary-ratios.js";

const MOST_MACHINES = 2;

/** @param {Context} context @param {{sheet: Sheet, cells: Cell[]}[]} entries One for each model and machine. @param {string} baseline */
export function summaryVerdict(context, entries, baseline) {
  const { scope, state, depth } = context;
  const pairs = baseline ? likeForLike(shownCells(scope, state, scope.depths), baseline) : [];
  const headline = (/** @type {string} */ kind) =>
    baseline !== "" &&
    againstBaseline(
      context,
      pairs.filter(({ cell }) => cell.test.kind === kind),
      baseline,
    );
  const tables = scope.sheets
    .map(scopeOf)
    .flatMap((own) => tablesOf(own, state, depth, own.columns.length > 1 ? "backend" : undefined));
  if (scope.sheets.length === 1) return verdict(context, tables, { headline });
  const size = (/** @type {typeof entries} */ own) => own.reduce((sum, { cells }) => sum + cells.length, 0);
  const machines = [...Map.groupBy(entries, ({ sheet }) => sheet).values()].sort((a, b) => size(b) - size(a));
  const findings = SPEEDS.flatMap((kind) => {
    const lines = machines.flatMap((own) => mostWins(own, kind) ?? []).slice(0, MOST_MACHINES);
    for (const line of lines.slice(1)) line.classList.add("detail");
    return lines.length ? finding(SHORT_NAMES[kind], headline(kind), lines) : [];
  });
  return [...findings, ...caveats(context, tables), ...(findings.length ? [methodLink()] : [])];
}

/** The column with most of one machine's lines. @param {{sheet: Sheet, cells: Cell[]}[]} entries @param {string} kind */
function mostWins(entries, kind) {
  const bestOfEach = (/** @type {Cell[]} */ rivals) =>
    [...Map.groupBy(rivals, ({ column }) => column).values()].map(([best]) => best);
  const contests = entries
    .map(({ cells }) => bestOfEach(bestOf(cells, kind, "")?.rivals ?? []))
    .filter((bests) => bests.length > 1);
  const wins = contests.flatMap((bests) =>
    winners(bests).map((cell, _, won) => ({
      key: cell.column.key,
      isTied: won.length > 1,
      ratio: cell.tps / (bests[cell === bests[0] ? 1 : 0].tps || cell.tps),
    })),
  );
  const ranked = [...Map.groupBy(wins, ({ key }) => key).values()].map((own) => ({ own, lead: summarize(own).median }));
  const [first] = ranked.sort((a, b) => b.own.length - a.own.length || b.lead - a.lead);
  if (!first) return null;
  const { own, lead } = first;
  return h(
    "span",
    { class: "on-machine" },
    h("strong", {}, own[0].key),
    ` is ${formatWins({ contests }, { wins: own.length, tied: own.filter(({ isTied }) => isTied).length })}`,
    lead >= 1.001 && `, typically by ${formatLead(lead)}`,
    h("span", { class: "muted" }, `, on ${entries[0].sheet.machine.name}. `),
  );
}

/** The headline of an A/B test, from the runs in which nothing else differs.
 * @param {Context} context @param {ReturnType<typeof likeForLike>} pairs Of one kind. @param {string} baseline */
function againstBaseline({ site, scope }, pairs, baseline) {
  const [least, most] = [pairs[0], pairs.at(-1)];
  if (!most) return null;
  const { column, row, test } = most.cell;
  const isRange = times(least.value) !== times(most.value);
  const detail = `${isRange ? ` on ${row.model}` : ""} (${plural(pairs.length, "pair")} of runs)`;
  const highest = isRange && `, highest${scope.depths.length > 1 ? ` at depth ${formatCount(test.depth)}` : ""}`;
  const figure = dialogLink(
    `against:${test.kind}`,
    () => showCell(site, most.cell, most.rivals),
    h("strong", {}, times(most.value)),
  );
  return h(
    "span",
    { class: "against" },
    `With the same settings, ${column.variant || column.key} runs at `,
    isRange && `${times(least.value)} to `,
    figure,
    ` the speed of ${baseline}`,
    h("span", { class: "muted" }, highest, h("span", { class: "detail" }, detail), ". "),
  );
}
