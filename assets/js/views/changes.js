// A campaign against the one before it. The build classifies the cells; this view filters and lists them.

/** @import {Context, RowData, TestData, View} from "../types.js" */
import { modelFilter, settingFilter } from "../core/filter.js";
import { formatCount, formatRow, formatSigned, formatSpeed, formatTest, plural } from "../core/format.js";
import { makeRow, makeTest } from "../core/sheet.js";
import { h } from "../ui/dom.js";
import { load } from "../ui/loader.js";
import { chosenOption, emptyState, firstItems, listTable, modelName, optionSegments } from "../ui/widgets.js";

/**
 * @typedef {[number, number | null] | string | null} Side A speed and its deviation, a failure's kind, or nothing.
 * @typedef {[number, string, number, string, number | null, string | null, Side, Side, string[][]]} ChangeData
 *   Row, backend, test, status, percent, caveat, old, new, and the settings that differ.
 * @typedef {{threshold: number, rows: RowData[], tests: TestData[], changes: ChangeData[]}} ChangesData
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

/** @type {View} */
export const changes = {
  label: "Changes",
  isOffered: ({ sheets }) => sheets.length === 1 && sheets[0].campaign.changes !== null,
  coversAllDepths: () => true,
  async draw(context) {
    const { site } = context;
    const { machine, campaign } = context.scope.sheets[0];
    const before = machine.campaigns[machine.campaigns.indexOf(campaign) - 1];
    /** @type {ChangesData} */
    const data = await load(campaign.changes ?? "");
    const all = shownChanges(context, data);
    const name = (/** @type {string} */ status) => STATUSES.get(status)?.[machine.isOrdered ? 0 : 1] ?? status;

    const groups = Map.groupBy(all, ({ status }) => status);
    const size = (/** @type {number | null} */ percent) =>
      percent === null ? 1e9 : Math.abs(Math.log(1 + percent / 100));
    const moved = all.filter(({ status }) => MOVED.includes(status)).sort((a, b) => size(b.percent) - size(a.percent));
    /** @type {[string, string][]} */
    const choices = [...STATUSES.keys()].map((status) => [
      status,
      `${formatCount(groups.get(status)?.length ?? 0)} ${name(status).toLowerCase()}`,
    ]);
    choices.unshift(["", "Biggest moves"]);
    const status = chosenOption(context, "status", choices);
    const listed = status ? (groups.get(status) ?? []) : moved;

    const side = (/** @type {Side} */ value) =>
      Array.isArray(value) ? formatSpeed(...value) : (site.kinds[value ?? ""] ?? "–");
    const [shown, more] = firstItems(context, listed, 50);
    const rows = shown.map(({ row, backend, test, status, percent, old, now, notes }) => {
      const tone = { faster: "gain", fixed: "gain", slower: "loss", newly_failing: "loss" }[status] ?? "";
      const move = h(
        "span",
        { class: `ratio ${machine.isOrdered ? tone : ""}` },
        percent === null ? name(status) : formatSigned(percent),
      );
      return [
        modelName(site, row),
        move,
        backend,
        formatTest(test),
        side(old),
        side(now),
        notes && h("span", { class: "muted" }, notes),
      ];
    });
    const rule = `A cell has changed when it moved by more than ${data.threshold}% and by more than twice its spread.`;
    const order = machine.isOrdered ? "" : " Nothing shows which of the two is newer, so no direction is claimed.";
    const title = `${campaign.name} against ${before.name}`;
    const nothing = h("p", { class: "empty" }, status ? "No cell is in this group." : "No cell moved.");
    return {
      stats: `${plural(all.length, "cell")}, at any context`,
      toolbar: [optionSegments(context, "status", "Which cells", choices)],
      body: [
        h("p", { class: "lead" }, h("strong", {}, `${title}. `), h("span", { class: "muted" }, rule + order)),
        rows.length
          ? listTable(
              "Changes",
              ["Model", "#Change", "Backend", "Test", `#${before.name}`, `#${campaign.name}`, "Notes"],
              rows,
            )
          : all.length
            ? nothing
            : emptyState(context),
        ...more,
      ],
      exports: () => [
        {
          title,
          header: ["Model", "Backend", "Test", "Status", "Change (%)", before.name, campaign.name, "Notes"],
          rows: listed.map((c) => [
            formatRow(site, c.row),
            c.backend,
            formatTest(c.test),
            name(c.status),
            c.percent,
            side(c.old),
            side(c.now),
            c.notes,
          ]),
        },
      ],
    };
  },
};

/** @param {Context} context @param {ChangesData} data */
function shownChanges({ scope, state }, data) {
  const [rows, tests] = [data.rows.map(makeRow), data.tests.map(makeTest)];
  const isShown = rows.map(modelFilter(state));
  const hasSettings = settingFilter(scope, state);
  return data.changes
    .filter(
      ([row, backend, test]) =>
        isShown[row] && !state.hide.includes(backend) && hasSettings({ row: rows[row], test: tests[test] }),
    )
    .map(([row, backend, test, status, percent, caveat, old, now, settings]) => {
      const notes = [caveat, ...settings.map(([key, from, to]) => `${key} ${from} → ${to}`)].filter(Boolean).join("; ");
      return { row: rows[row], backend, test: tests[test], status, percent, old, now, notes };
    });
}
