// What qualifies the verdict: runs that failed, were cut off or could not be read, and settings that differ.

/** @import {Context, Table} from "../types.js" */
import { findDifferences, formatDifference } from "../core/differences.js";
import { shownCells, shownFailures } from "../core/filter.js";
import { formatCount, formatRow, formatTest, plural } from "../core/format.js";
import { hasResult } from "../core/ranking.js";
import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { dialogLink, listTable, muted, stateLink } from "./widgets.js";

/** @param {Context} context @param {Table[]} tables Those whose runs the view compares. */
export function caveats(context, tables) {
  const found = [failedRuns(context), cutOffCells(context), unreadInput(context)].flatMap((note) => note ?? []);
  return [...(found.length ? found : [muted("No failed runs")]), ...fairness(tables)];
}

/** A warning that opens a table. @param {string} key @param {string} text @param {string} title @param {string} lead
 * @param {string[]} header @param {() => string[][]} rows */
function warning(key, text, title, lead, header, rows) {
  const open = () => showDetails(title, h("p", {}, lead), listTable(title, header, rows()));
  return h("span", {}, dialogLink(key, open, text, "warning"));
}

/** @param {Context} context */
function failedRuns(context) {
  const found = shownFailures(context.scope, context.state);
  if (!found.length) return null;
  const here = found.filter(([{ depth }]) => depth === context.depth).length;
  const unplaced = found.filter(([{ model, column }]) => model === null || column === null).length;
  const notes = [
    here < found.length && context.scope.depths.length > 1 && `${formatCount(here)} at this depth`,
    unplaced && `${formatCount(unplaced)} not in the grid`,
  ].filter(Boolean);
  const link = stateLink(
    context,
    { view: "failures", ...(context.scope.sheets.length > 1 && { columns: "machine" }) },
    `${plural(found.length, "run")} failed`,
  );
  return h("span", {}, link, notes.length > 0 && h("span", { class: "muted" }, ` (${notes.join(", ")})`));
}

/** These logs show no error, so they are not among the failed runs. @param {Context} context */
function cutOffCells({ site, scope, state, depth }) {
  if (!scope.sheets.some(({ data }) => data.gaps.some((gap) => gap[4] < 0))) return null;
  const cells = shownCells(scope, state, [depth]).filter((cell) => cell.state === "incomplete" && !cell.failure);
  if (!cells.length) return null;
  return warning(
    "cut-off",
    `${plural(cells.length, "cell")} cut off`,
    "Cells that were cut off",
    "The logs of these runs stop before the test and show no error.",
    ["Model", "Backend", "Test"],
    () => cells.map(({ row, column, test }) => [formatRow(site, row), column.key, formatTest(test)]),
  );
}

/** @param {Context} context */
export function unreadInput({ scope: { sheets } }) {
  const unread = sheets.flatMap(({ data }) => data.unread);
  if (!unread.length) return null;
  return warning(
    "unread",
    "Some input was not read",
    "Input that was not read",
    "These lines and files may hold results that are missing from this page. results.json lists them all.",
    ["Where", "Why"],
    () => unread,
  );
}

/** @param {Table[]} tables */
export function fairness(tables) {
  const differences = findDifferences(tables);
  if (!differences.length) {
    const hasContest = tables.some(({ lines }) => lines.some(({ cells }) => cells.filter(hasResult).length > 1));
    return hasContest ? [muted("Recorded settings match")] : [];
  }
  const note = warning(
    "differences",
    `Runs differ: ${formatDifference(differences[0])}${differences.length > 1 ? ` +${differences.length - 1}` : ""}`,
    "Where the compared runs differ",
    "These differ between the cells of a row, so a gap in speed may come from them. A log lists the devices it could see, which need not be those it used.",
    ["What", "Value", "Where"],
    () =>
      differences.flatMap(({ key, values }) =>
        [...values].map(([value, columns]) => [key, value, [...columns].join(", ")]),
      ),
  );
  return [note];
}
