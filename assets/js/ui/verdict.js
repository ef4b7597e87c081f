// The lines above a view: who is fastest, on how many models, and by how much.

/** @import {Cell, Change, Context, Table} from "../types.js" */
/** @import {Ranking} from "../core/ranking.js" */
/** @import {Child} from "./dom.js" */
import { columnText } from "../core/axis.js";
import {
  formatCount,
  formatLead,
  formatRow,
  formatShort,
  formatSome,
  formatTest,
  plural,
  SHORT_NAMES,
} from "../core/format.js";
import { mainTables } from "../core/pivot.js";
import {
  bestSettings,
  beyondLeader,
  formatCoverage,
  formatWins,
  hasResult,
  isStated,
  rank,
  winners,
} from "../core/ranking.js";
import { familyOf, isSize } from "../core/sheet.js";
import { caveats } from "./caveats.js";
import { h } from "./dom.js";
import { methodLink } from "./method.js";
import { dialogLink, muted, stateLink } from "./widgets.js";
import { showWinners } from "./winners.js";

/** @typedef {{text: Child[], coverage?: string, leftOut?: string}} Finding */

/** @param {Context} context @param {Table[]} tables
 * @param {{headline?: (kind: string) => Child, compared?: Table[], depth?: number}} [extras] `compared` are all the
 *   tables whose runs the view compares, where those are more. `depth` is named where no control shows it. */
export function verdict(context, tables, { headline, compared = tables, depth } = {}) {
  const mains = mainTables(tables, context.state);
  if (!mains.length) return [];
  const findings = mains.map((table) => find(context, table));
  const parts = findings.map(({ text }, index) => {
    const table = mains[index];
    const hasSizes = tables.some((other) => other !== table && other.kind === table.kind) || table.name === table.kind;
    const test = hasSizes && !isSize(table.axis) ? ` (${rank(table).test})` : "";
    const where = depth === undefined ? "" : ` at depth ${formatCount(depth)}`;
    return finding(`${SHORT_NAMES[table.kind]}${test}${where}`, headline?.(table.kind), h("span", {}, text));
  });
  // Prompts and generation mostly rest on the same models, so that is said once.
  const coverages = [...new Set(findings.map(({ coverage }) => coverage))].flatMap((coverage, index, all) =>
    coverage ? `${all.length > 1 ? `${SHORT_NAMES[mains[index].kind]} ranked` : "Ranked"} ${coverage}` : [],
  );
  const gaps = [...new Set(findings.flatMap(({ leftOut }) => leftOut || []))];
  const hasContest = mains.some((table) => !isSize(table.axis) && rank(table).contests.length);
  return [
    ...parts,
    ...coverages.map(muted),
    ...gaps.map((text) => h("span", {}, text)),
    ...caveats(context, compared),
    ...(hasContest ? [methodLink()] : []),
  ];
}

/** @param {string} subject @param {...(Child | Child[])} text */
export const finding = (subject, ...text) =>
  h("span", { class: "finding" }, h("span", { class: "subject" }, `${subject}: `), ...text);

/** @param {Context} context @param {Table} table @returns {Finding} */
function find(context, table) {
  const { standings, models } = rank(table);
  const measured = standings.filter(({ finished }) => finished);
  if (!measured.length) return { text: ["no result"] };
  // Speeds at different test sizes are different measures, so none of them is the best.
  if (models === 1 && !isSize(table.axis)) return { text: fastest(context, table) };
  if (measured.length > 1 && !isSize(table.axis)) return leader(context, table);

  const speeds = new Float64Array(
    rank(table)
      .lines.flatMap((line) => line.cells.filter(hasResult))
      .map(({ tps }) => tps),
  ).sort();
  const range = [...new Set([speeds[0], speeds[speeds.length - 1]].map(formatShort))].join(" to ");
  const where =
    measured.length > 1 ? `over ${measured.length} test sizes` : `on ${columnText(table.axis, measured[0].column.key)}`;
  return { text: [h("strong", {}, `${range} t/s`), ` ${where}`] };
}

/** One model needs no score: its winners are those of the grid, and in a sweep the best combination.
 * @param {Context} context @param {Table} table */
function fastest({ site }, table) {
  const { lines, test } = rank(table);
  /** @type {Map<Cell, string>} */
  const names = new Map();
  for (const { row, labels, cells } of lines) {
    const rest = [
      ...row.badges.map((badge) => site.badges[badge]),
      ...labels.filter((label) => label !== test && isStated(label)),
    ];
    const combination = lines.length > 1 && rest.length ? ` with ${rest.join(", ")}` : "";
    cells.forEach((cell, place) => {
      if (hasResult(cell)) names.set(cell, columnText(table.axis, table.columns[place].key) + combination);
    });
  }
  const nameOf = (/** @type {Cell} */ cell) => names.get(cell) ?? "";
  const cells = [...names.keys()].sort((a, b) => b.tps - a.tps);
  const speed = `${cells[0].tps.toFixed(2)} t/s`;
  if (cells.length === 1) return [h("strong", {}, speed), ` on ${nameOf(cells[0])}`];

  const best = winners(cells);
  const open = () => showWinners(formatRow(site, cells[0].row, []), formatTest(cells[0].test), best, nameOf);
  const text = formatSome(best.map(nameOf), lines.length > 1 ? 1 : 2);
  const link = dialogLink(`fastest:${table.kind}`, open, h("strong", {}, text));
  if (best.length > 1) return ["tie of ", link, ` up to ${speed}`];
  return [link, ` ${speed}${cells[1].tps > 0 ? `, ${formatLead(cells[0].tps / cells[1].tps)} ahead of the next` : ""}`];
}

/** @param {Context} context @param {Table} table @returns {Finding} */
function leader(context, table) {
  const ranking = rank(table);
  const { leaders, standings, contests } = ranking;
  /** @type {Change} */
  const evidence = { view: "overview", options: { rank: table.kind === "tg" ? "tg" : "", limit: "" } };
  const nameOf = (/** @type {Ranking["standings"][number]} */ { column }) => columnText(table.axis, column.key);
  if (!leaders.length) {
    const most =
      contests.length > 0 &&
      `; where there was a contest, ${nameOf(standings[0])} is ${formatWins(ranking, standings[0])}`;
    return { text: [stateLink(context, evidence, "No ranking"), ", too few models in common", most] };
  }
  const [first, next] = standings;
  const settings = bestSettings(ranking, first);
  const name = nameOf(first) + (settings.length ? ` with ${settings.join(", ")}` : "");
  const overall =
    leaders.length > 1
      ? `ties with ${formatSome(leaders.slice(1).map(nameOf), 1)}`
      : `${first.wins ? "" : "is "}${next.score ? `${formatLead((first.score ?? 0) / next.score)} ` : ""}ahead of ${nameOf(next)}`;
  return {
    text: [
      stateLink(context, evidence, h("strong", {}, name)),
      ` is ${formatWins(ranking, first)}, ${first.wins ? "and" : "but"} overall ${overall} `,
      h("span", { class: "score" }, `(score ${first.score?.toFixed(1)}%)`),
    ],
    coverage: ranking.common < ranking.models || first.failed ? formatCoverage(ranking, first) : "",
    leftOut: leftOut(table),
  };
}

/** @param {Table} table */
function leftOut(table) {
  const { models, columns } = beyondLeader(table);
  const keys = columns.map(({ key }) => key);
  // Backends of one family, such as vulkan_amdvlk and vulkan_radv, go by the family's name, unless the leader shares it.
  const families = new Set(keys.map(familyOf));
  const isFamily =
    table.axis === "backend" &&
    keys.length > 1 &&
    families.size === 1 &&
    !families.has(familyOf(rank(table).leaders[0].column.key));
  const names = isFamily ? [...families] : keys.map((key) => columnText(table.axis, key));
  return models.length ? `Left out: ${plural(models.length, "model")} only ${formatSome(names, 2)} ran` : "";
}
