// The line above the grid: who wins, and on how much evidence.

/** @import {Cell, Change, Context, Table} from "../types.js" */
/** @import {Child} from "./dom.js" */
import { columnText } from "../core/axis.js";
import { formatRow, formatShort, formatSome, formatTable, plural, SHORT_NAMES } from "../core/format.js";
import { mainTables } from "../core/pivot.js";
import { beyondLeader, formatCoverage, hasResult, rank, winners } from "../core/ranking.js";
import { familyOf, isSize } from "../core/sheet.js";
import { caveats } from "./caveats.js";
import { h } from "./dom.js";
import { dialogLink, stateLink } from "./widgets.js";
import { showWinners } from "./winners.js";

/** @typedef {{text: Child[], coverage?: string, leftOut?: string}} Finding */

/** @param {Context} context */
export function verdict(context) {
  const mains = mainTables(context.tables, context.state);
  if (!mains.length) return [];
  const findings = mains.map((table) => find(context, table));
  // Prompts and generation mostly rest on the same models, so that is said once.
  const isShared =
    findings.length > 1 && Boolean(findings[0].coverage) && findings[0].coverage === findings[1].coverage;
  const parts = findings.map(({ text, coverage }, index) =>
    h("span", {}, `${SHORT_NAMES[mains[index].kind]}: `, text, coverage && !isShared && muted(` ${coverage}`)),
  );
  if (isShared) parts.push(muted(`Both scores ${findings[0].coverage}`));
  const gaps = [...new Set(findings.flatMap(({ leftOut }) => leftOut || []))];
  return [...parts, ...gaps.map((text) => h("span", {}, text)), ...caveats(context)];
}

/** @param {string} text */
const muted = (text) => h("span", { class: "muted" }, text);

/** @param {Context} context @param {Table} table @returns {Finding} */
function find(context, table) {
  const { standings, models } = rank(table);
  const measured = standings.filter(({ finished }) => finished);
  if (!measured.length) return { text: ["no result"] };
  // Speeds at different test sizes are different measures, so none of them is the best.
  const hasSizes = table.name === table.kind;
  if (models === 1 && !hasSizes) return { text: fastest(context, table) };
  if (measured.length > 1 && !isSize(table.axis)) return leader(context, table);

  const speeds = new Float64Array(
    table.lines.flatMap((line) => line.cells.filter(hasResult)).map(({ tps }) => tps),
  ).sort();
  const range = [...new Set([speeds[0], speeds[speeds.length - 1]].map(formatShort))].join(" to ");
  const where =
    measured.length > 1 ? `over ${measured.length} test sizes` : `on ${columnText(table.axis, measured[0].column.key)}`;
  return { text: [h("strong", {}, `${range} t/s`), ` ${where}`] };
}

/** One model needs no score: its winners are those of the grid, and in a sweep the best combination.
 * @param {Context} context @param {Table} table */
function fastest({ site }, table) {
  /** @type {Map<Cell, string>} */
  const names = new Map();
  for (const { row, labels, cells } of table.lines) {
    const rest = table.lines.length > 1 ? [...row.badges.map((badge) => site.badges[badge]), ...labels] : [];
    cells.forEach((cell, place) => {
      if (hasResult(cell)) names.set(cell, [columnText(table.axis, table.columns[place].key), ...rest].join(" with "));
    });
  }
  const nameOf = (/** @type {Cell} */ cell) => names.get(cell) ?? "";
  const cells = [...names.keys()].sort((a, b) => b.tps - a.tps);
  const speed = `${cells[0].tps.toFixed(2)} t/s`;
  if (cells.length === 1) return [h("strong", {}, speed), ` on ${nameOf(cells[0])}`];

  const best = winners(cells);
  const open = () => showWinners(formatRow(site, cells[0].row, []), formatTable(table), best, nameOf);
  const text = formatSome(best.map(nameOf), table.lines.length > 1 ? 1 : 2);
  const link = dialogLink(`fastest:${table.kind}`, open, h("strong", {}, text));
  if (best.length > 1) return ["tie of ", link, muted(` up to ${speed}`)];
  const lead = cells[1].tps > 0 ? `, ${Math.round(100 * (cells[0].tps / cells[1].tps - 1))}% ahead of the next` : "";
  return [link, muted(` ${speed}${lead}`)];
}

/** @param {Context} context @param {Table} table @returns {Finding} */
function leader(context, table) {
  const ranking = rank(table);
  const { leaders, standings } = ranking;
  /** @type {Change} */
  const evidence = { view: "overview", options: { rank: table.kind === "tg" ? "tg" : "" } };
  if (standings.filter(({ score }) => score !== null).length < 2) {
    return { text: [stateLink(context, evidence, "no ranking"), ", too few models in common"] };
  }
  const keys = leaders.map(({ column }) => column.key);
  const link = stateLink(context, evidence, h("strong", {}, columnText(table.axis, formatSome(keys, 2))));
  return {
    text: [leaders.length > 1 && "tie of ", link, muted(` ${leaders[0].score?.toFixed(1)}%`)],
    coverage: formatCoverage(ranking, leaders[0]),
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
  const names = columnText(table.axis, formatSome(isFamily ? [...families] : keys, 2));
  return models.length ? `Left out: ${plural(models.length, "model")} only ${names} ran` : "";
}
