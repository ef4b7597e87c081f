// The line above the grid: who wins, how many runs failed, and whether the comparison is fair.

/** @import {Context, Table} from "../types.js" */
import { findDifferences, formatDifference } from "../core/differences.js";
import { shownFailures } from "../core/filter.js";
import { formatCount, formatShort, formatSome, plural } from "../core/format.js";
import { mainTable } from "../core/pivot.js";
import { beyondLeader, formatCoverage, hasResult, rank } from "../core/ranking.js";
import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { listTable, stateLink } from "./widgets.js";

const LABELS = { pp: "Prompts", tg: "Generation", mixed: "Prompt and generation" };

/** @param {Context} context */
export function verdict(context) {
  const { tables, state } = context;
  if (!tables.length) return [];
  const mains = /** @type {const} */ (["pp", "tg"]).flatMap((kind) => mainTable(tables, kind, state) ?? []);
  const parts = (mains.length ? mains : [tables[0]]).map((table) => leader(context, table));
  // Prompts and generation mostly leave out the same models, so that is said once.
  const gaps = new Set(mains.map(leftOut).filter(Boolean));
  return [...parts, ...[...gaps].map((text) => h("span", {}, text)), failures(context), fairness(context)];
}

/** @param {Context} context @param {Table} table */
function leader(context, table) {
  const ranking = rank(table);
  const { leaders, standings } = ranking;
  const label = `${LABELS[table.kind]}: `;
  const measured = standings.filter(({ finished }) => finished);
  if (measured.length < 2) {
    const speeds = table.lines.flatMap((line) => line.cells.filter(hasResult)).map((cell) => cell.tps);
    if (!speeds.length) return h("span", {}, label, "no result");
    const [low, high] = [speeds.reduce((a, b) => Math.min(a, b)), speeds.reduce((a, b) => Math.max(a, b))];
    const range = [...new Set([low, high].map(formatShort))].join(" to ");
    return h("span", {}, label, h("strong", {}, `${range} t/s`), ` on ${columnText(table, measured[0].column.key)}`);
  }
  /** @type {import("../types.js").Change} */
  const evidence = { view: "overview", options: { rank: table.kind === "tg" ? "tg" : "" } };
  const ranked = standings.filter(({ score }) => score !== null);
  if (ranked.length < 2)
    return h("span", {}, label, stateLink(context, evidence, "no ranking"), ", too few models in common");
  const names = columnText(
    table,
    formatSome(
      leaders.map(({ column }) => column.key),
      2,
    ),
  );
  const link = stateLink(context, evidence, h("strong", {}, names));
  link.title = leaders.map(({ column, score }) => `${column.key} ${score?.toFixed(1)}%`).join(", ");
  const score = ` ${leaders[0].score?.toFixed(1)}% ${formatCoverage(ranking, leaders[0])}`;
  return h("span", {}, label, leaders.length > 1 && "tie of ", link, h("span", { class: "muted" }, score));
}

/** @param {Table} table @param {string} names */
const columnText = ({ axis }, names) => (axis === "backend" || axis === "machine" ? names : `${axis} ${names}`);

/** @param {Table} table */
function leftOut(table) {
  const { models, columns } = beyondLeader(table);
  // Backends of one family, such as vulkan_amdvlk and vulkan_radv, go by the family's name.
  const families = new Set(columns.map(({ key }) => key.split(/[-_]/)[0]));
  const isFamily = table.axis === "backend" && columns.length > 1 && families.size === 1;
  const names = columnText(table, formatSome(isFamily ? [...families] : columns.map(({ key }) => key), 2));
  return models.length ? `Left out: ${plural(models.length, "model")} only ${names} ran` : "";
}

/** @param {Context} context */
function failures(context) {
  const found = shownFailures(context.scope, context.state);
  if (!found.length) return h("span", { class: "muted" }, "No failed runs");
  const here = found.filter(([{ depth }]) => depth === context.depth).length;
  const link = stateLink(context, { view: "failures" }, `${plural(found.length, "run")} failed`);
  const isSpread = here < found.length && context.scope.depths.length > 1;
  return h("span", {}, link, isSpread && h("span", { class: "muted" }, ` (${formatCount(here)}  here)`));
}

/** @param {Context} context */
function fairness({ tables }) {
  const differences = findDifferences(tables);
  if (!differences.length) {
    return tables.some(({ columns }) => columns.length > 1) && h("span", { class: "muted" }, "Recorded settings match");
  }
  const rows = differences.flatMap(({ key, values }) =>
    [...values].map(([value, columns]) => [key, value, [...columns].join(", ")]),
  );
  const onclick = () =>
    showDetails(
      "Where the compared runs differ",
      h(
        "p",
        {},
        "These differ between the cells of a row, so a gap in speed may come from them. A log lists the devices it could see, which need not be those it used.",
      ),
      listTable("Differences", ["What", "Value", "Where"], rows),
    );
  const text = `Runs differ: ${formatDifference(differences[0])}${differences.length > 1 ? ` +${differences.length - 1}` : ""}`;
  return h(
    "span",
    {},
    h("button", { type: "button", class: "link warning", "data-key": "differences", onclick }, text),
  );
}
