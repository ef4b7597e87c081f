// The quiet line that qualifies a view: its coverage, runs that failed or were not read, and settings that differ.

/** @import {Context, SiteData} from "../types.js" */
/** @import {Difference} from "../core/differences.js" */
/** @import {Child} from "./dom.js" */
import { formatDifferences } from "../core/differences.js";
import { shownFailures } from "../core/filter.js";
import { formatCount, formatSome, formatValue, plural, settingName } from "../core/format.js";
import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { dialogLink, listTable, stateLink } from "./widgets.js";

/** @param {Context} context @param {Child[]} notes Those of the view itself. */
export const quietLine = (context, notes) => noteLine([...notes, failedRuns(context), unreadInput(context)]);

/** @param {Child[]} notes */
export function noteLine(notes) {
  const shown = notes.filter(Boolean).map((note) => h("span", {}, note, " "));
  return shown.length ? [h("p", { class: "caveats" }, shown)] : [];
}

/** Returns a note that opens a table. @param {string} key @param {string} text @param {string} title
 * @param {string} lead @param {string[]} header @param {() => string[][]} rows */
const tableNote = (key, text, title, lead, header, rows) =>
  dialogLink(key, () => showDetails(title, h("p", {}, lead), listTable(title, header, rows())), text);

/** @param {Context} context */
function failedRuns(context) {
  const { site, scope, state, depth } = context;
  const found = shownFailures(scope, state);
  if (!found.length) return null;
  const here = found.filter(([failure]) => failure.depth === depth).length;
  const unplaced = found.filter(([{ model, column }]) => model === null || column === null).length;
  const details = [
    depth > 0 && here < found.length && `${formatCount(here)} at this depth`,
    state.view === "grid" && unplaced > 0 && `${formatCount(unplaced)} not in the grid`,
  ].filter(Boolean);
  // Failures covers every experiment, so the link names the one sheet whose failures are counted here.
  const [{ machine, campaign }] = scope.sheets;
  const place = scope.sheets.length === 1 && {
    ...(site.machines.length > 1 && { machine: machine.name }),
    ...(site.experiments.length > 1 && { experiment: machine.experiment }),
    ...(machine.latest && { campaign: campaign.name }),
  };
  const text = `${plural(found.length, "run")} failed${details.length ? ` (${details.join(", ")})` : ""}`;
  return stateLink(context, { view: "failures", ...place }, text);
}

/** @param {Context} context */
export function unreadInput({ scope: { sheets } }) {
  const unread = new Map(sheets.flatMap(({ data }) => data.unread));
  if (!unread.size) return null;
  return tableNote(
    "unread",
    "Some input was not read",
    "Input that was not read",
    "These lines and files may hold results that are missing from this page. results.json lists them all.",
    ["Where", "Why"],
    () => [...unread],
  );
}

/** @param {Difference[]} differences */
export function differenceNote(differences) {
  if (!differences.length) return null;
  const rows = () =>
    differences.flatMap(({ key, values }) =>
      [...values].map(([value, columns]) => [settingName(key), formatValue(key, value), formatSome([...columns], 20)]),
    );
  return tableNote(
    "differences",
    `The runs compared differ in ${formatDifferences(differences)}`,
    "Where the compared runs differ",
    "A gap in speed may come from these. A log lists the devices that it could see, which need not be those it used.",
    ["What", "Value", "Where"],
    rows,
  );
}
