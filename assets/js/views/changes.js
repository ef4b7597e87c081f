// A campaign against the one before it. The build classifies the cells; this view filters and lists them.

/** @import {CampaignData, Context, Drawing, Row, RowData, Test, TestData} from "../types.js" */
import { CAMPAIGNS } from "../core/axes.js";
import { modelFilter, settingFilter, shownCells } from "../core/filter.js";
import {
  formatCount,
  formatReading,
  formatRow,
  formatSigned,
  formatSpeed,
  formatTest,
  plural,
  settingName,
} from "../core/format.js";
import { distinctColumns, makeColumn, makeRow, makeTest } from "../core/sheet.js";
import { verdictsOn } from "../core/verdicts.js";
import { h } from "../ui/dom.js";
import { loadItem } from "../ui/loader.js";
import { modelName } from "../ui/names.js";
import { loadSheet, scopeWith } from "../ui/scopes.js";
import { answerSentences } from "../ui/verdict.js";
import { chosenOption, emptyState, firstItems, listTable, muted, segmentButtons, stateLink } from "../ui/widgets.js";
import { changeTable, exportTypical, settingsNote } from "./changes-summary.js";

/**
 * @typedef {[number, number | null] | string | null} Side A speed and its deviation, a failure's kind, or nothing.
 * @typedef {[number, string, number, string, string | null, Side, Side, string[][]]} ChangeData
 *   Row, column, test, status, caveat, old, new, and the settings that differ.
 * @typedef {{threshold: number, rows: RowData[], tests: TestData[], changes: ChangeData[]}} ChangesData
 *
 * @typedef {object} Moved
 * @property {Row} row
 * @property {string} column
 * @property {Test} test
 * @property {string} status
 * @property {number | null} ratio New over old.
 * @property {Side} old
 * @property {Side} now
 * @property {string[]} keys The settings that differ.
 * @property {string} notes
 */

/** Each status with its name, and its name where nobody knows which campaign is newer. */
const STATUSES = new Map([
  ["slower", ["Slower", "Lower here"]],
  ["faster", ["Faster", "Higher here"]],
  ["newly_failing", ["Newly failing", "Fails only here"]],
  ["fixed", ["Fixed", "Fails only there"]],
  ["unchanged", ["Unchanged", "Alike"]],
  ["added", ["Added", "Only here"]],
  ["removed", ["Removed", "Only there"]],
]);
const MOVED = ["newly_failing", "slower", "faster"];

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawChanges(context) {
  const { site, scope, state } = context;
  const { machine, campaign } = scope.sheets[0];
  const [before, after] = machine.campaigns.slice(0, machine.campaigns.indexOf(campaign) + 1 || undefined).slice(-2);
  /** @type {ChangesData} */
  const data = await loadItem(site, "changes", campaign.changes ?? 0);
  const all = shownChanges(context, data);
  const name = (/** @type {string} */ status) => STATUSES.get(status)?.[machine.isOrdered ? 0 : 1] ?? status;

  const groups = Map.groupBy(all, ({ status }) => status);
  /** @type {[string, string][]} */
  const choices = [...STATUSES.keys()].map((status) => [
    status,
    `${formatCount(groups.get(status)?.length ?? 0)} ${name(status).toLowerCase()}`,
  ]);
  choices.unshift(["", "At a glance"]);
  const status = chosenOption(context, "status", choices);
  const [column, test] = [state.options.get("backend"), state.options.get("test")];
  const picked = test
    ? all.filter((change) => change.column === column && [formatTest(change.test), change.test.kind].includes(test))
    : [];
  const moved = all.filter((change) => MOVED.includes(change.status));
  const listed = status
    ? (groups.get(status) ?? [])
    : (picked.length ? picked : moved).sort((a, b) => size(b) - size(a));
  const isGlance = !status && !picked.length;

  const side = (/** @type {Side} */ value) =>
    Array.isArray(value) ? formatSpeed(...value) : (site.kinds[value ?? ""] ?? "no result");
  const reading = (/** @type {Side} */ value) => (Array.isArray(value) ? formatReading(value[0]) : side(value));
  const [shown, more] = firstItems(context, listed, 50);
  const rows = shown.map(({ row, column, test, status, ratio, old, now, notes }) => {
    const tone = { faster: "gain", fixed: "gain", slower: "loss", newly_failing: "loss" }[status] ?? "";
    const text = ratio === null ? name(status) : formatSigned(100 * (ratio - 1));
    const move = h("span", { class: `ratio ${machine.isOrdered ? tone : ""}` }, text);
    return [modelName(site, row), move, column, formatTest(test), reading(old), reading(now), notes && muted(notes)];
  });
  const rule = `A cell has changed when it moved by more than ${data.threshold}% and by more than twice its spread, or fell by over a quarter.`;
  const order = machine.isOrdered ? "" : " Nothing shows which of the two is newer, so no direction is claimed.";
  const title = `${after.name} against ${before.name}`;
  const header = ["Model", "#Change", "Backend", "Test", `#${before.name}`, `#${after.name}`, "Notes"];
  const nothing = h("p", { class: "empty" }, status ? "No cell is in this group." : "No cell moved.");
  const unpicked = { test: "", limit: "" };
  const heading = isGlance
    ? ["Biggest moves"]
    : [`${column}, ${test} `, stateLink(context, { options: unpicked }, "Show all")];
  const buttons = segmentButtons("status", choices, status, (value) =>
    context.update({ options: { ...unpicked, status: value } }),
  );
  const list = {
    title,
    header: ["Model", "Backend", "Test", "Status", "Change (%)", before.name, after.name, "Notes"],
    get rows() {
      return listed.map(({ row, column, test, status, ratio, old, now, notes }) => {
        const percent = ratio === null ? null : Number((100 * (ratio - 1)).toFixed(2));
        return [formatRow(site, row), column, formatTest(test), name(status), percent, side(old), side(now), notes];
      });
    },
  };
  return {
    depths: [],
    columns: distinctColumns([
      ...scope.columns,
      ...machine.columns.filter(({ name }) => after.gone.includes(name)).map((column) => makeColumn(column, [])),
    ]),
    stats: `${plural(all.length, "cell")}, at any depth`,
    verdict: [...(await campaignSentences(context, [before, after])), ...settingsNote(all)],
    toolbar: [
      h("div", { id: "option-status", class: "segments", role: "group", "aria-label": "Which cells" }, buttons),
    ],
    body: [
      h("p", { class: "lead" }, h("strong", {}, `${title}. `), muted(rule + order)),
      ...(isGlance ? changeTable(context, all, name, machine.isOrdered) : []),
      ...(!status && rows.length ? [h("h2", { class: "board-title" }, heading)] : []),
      rows.length ? listTable("Changes", header, rows) : all.length ? nothing : emptyState(context),
      ...more,
    ],
    exports: () => (isGlance ? [exportTypical(all, name), list] : [list]),
    records: async () => [list],
  };
}

/** @param {Context} context @param {CampaignData[]} campaigns The two that are compared. */
async function campaignSentences(context, campaigns) {
  const { site, state } = context;
  const { machine } = context.scope.sheets[0];
  const scope = scopeWith(await Promise.all(campaigns.map((campaign) => loadSheet(site, machine, campaign))));
  const question = { axis: CAMPAIGNS, cells: shownCells(scope, state, scope.depths) };
  return answerSentences(context, { ...question, verdicts: verdictsOn(question) }, "", { depth: null });
}

/** Halving ranks with doubling, and a new failure before both. @param {Moved} change */
const size = ({ ratio }) => (ratio === null ? 1e9 : Math.min(1e8, Math.abs(Math.log(ratio))));

/** @param {Context} context @param {ChangesData} data @returns {Moved[]} */
function shownChanges({ scope, state }, data) {
  const [rows, tests] = [data.rows.map(makeRow), data.tests.map(makeTest)];
  const hasModel = modelFilter(scope, state);
  const isShown = rows.map((row) => hasModel(row, scope.sheets[0].machine));
  const hasSettings = settingFilter(scope, state);
  return data.changes
    .filter(
      ([row, column, test]) =>
        isShown[row] && !state.hide.includes(column) && hasSettings({ row: rows[row], test: tests[test] }),
    )
    .map(([row, column, test, status, caveat, old, now, settings]) => {
      const notes = [caveat, ...settings.map(([key, from, to]) => `${settingName(key)} ${from} → ${to}`)]
        .filter(Boolean)
        .join("; ");
      const ratio = Array.isArray(old) && Array.isArray(now) && old[0] > 0 ? now[0] / old[0] : null;
      return {
        row: rows[row],
        column,
        test: tests[test],
        status,
        ratio,
        old,
        now,
        notes,
        keys: settings.map(([key]) => key),
      };
    });
}
