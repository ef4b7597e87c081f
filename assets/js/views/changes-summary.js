// The answer of Changes: for each backend and test, the typical change and how many cells moved.

/** @import {Context, Export, SiteData} from "../types.js" */
/** @import {Moved} from "./changes.js" */
import { medianOf } from "../core/findings.js";
import {
  byName,
  formatCount,
  formatSigned,
  formatSome,
  formatTest,
  plural,
  SHORT_NAMES,
  settingName,
} from "../core/format.js";
import { noteLine } from "../ui/caveats.js";
import { h } from "../ui/dom.js";
import { muted, ratioTone } from "../ui/widgets.js";

/** @typedef {(status: string) => string} Naming */

const MOST_TESTS = 8;
const COUNTED = ["faster", "slower", "unchanged", "newly_failing", "fixed"];

/** @param {Moved[]} changes */
function typical(changes) {
  const ratios = changes.flatMap(({ ratio }) => ratio ?? []);
  return ratios.length ? medianOf(ratios) : null;
}

/** @param {number | null} ratio */
const formatMove = (ratio) => (ratio === null ? "–" : formatSigned(100 * (ratio - 1)));

/** @param {Moved[]} changes @param {Naming} name */
const formatCounts = (changes, name) =>
  COUNTED.flatMap((status) => {
    const count = changes.filter((change) => change.status === status).length;
    return count ? `${formatCount(count)} ${name(status).toLowerCase()}` : [];
  }).join(", ");

/** @param {Moved[]} all */
const inBoth = (all) => all.filter(({ status }) => COUNTED.includes(status));

/** Such cells are listed, but make no pair. @param {Moved[]} all */
export function settingsNote(all) {
  const settings = [...new Set(all.flatMap(({ keys }) => keys))].map((key) => settingName(key));
  const count = all.filter(({ keys }) => keys.length).length;
  return noteLine([count > 0 && `In ${plural(count, "cell")} the runs differ in ${formatSome(settings, 4)}`]);
}

/** With many tests, a column holds all those of a kind. @param {Moved[]} all */
function matrixOf(all) {
  const both = inBoth(all).sort(
    ({ test: a }, { test: b }) => a.depth - b.depth || a.gen - b.gen || a.prompt - b.prompt,
  );
  const isCrowded = new Set(both.map(({ test }) => test)).size > MOST_TESTS;
  const keyOf = (/** @type {Moved} */ { test }) => (isCrowded ? test.kind : formatTest(test));
  const tests = new Map(
    both.map((change) => [keyOf(change), isCrowded ? SHORT_NAMES[change.test.kind] : keyOf(change)]),
  );
  const columns = [...Map.groupBy(both, ({ column }) => column)].sort(([a], [b]) => byName(a, b));
  return { tests, rows: columns.map(([column, changes]) => ({ column, cells: Map.groupBy(changes, keyOf) })) };
}

/** @param {Context} context @param {Moved[]} all @param {Naming} name @param {boolean} isOrdered */
export function changeTable({ href }, all, name, isOrdered) {
  const { tests, rows } = matrixOf(all);
  const body = rows.map(({ column, cells }) => {
    const figures = [...tests].map(([test, label]) => {
      const changes = cells.get(test) ?? [];
      const ratio = typical(changes);
      const move = h(
        "span",
        { class: `ratio ${isOrdered && ratio !== null ? ratioTone(ratio) : ""}` },
        formatMove(ratio),
      );
      const address = href({ options: { backend: column, test, limit: "" } });
      const link = h("a", { href: address }, move, h("small", {}, ` ${formatCounts(changes, name)}`));
      return h("td", { "data-label": label }, changes.length ? link : muted("not in both"));
    });
    return h("tr", { "data-column": column }, h("th", { scope: "row" }, column), figures);
  });
  const head = ["Median change", ...tests.values()].map((text) => h("th", { scope: "col" }, text));
  const table = h("table", { class: "list typical" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return rows.length
    ? [h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Typical changes" }, table)]
    : [];
}

/** @param {Moved[]} all @param {Naming} name @returns {Export} */
export function exportTypical(all, name) {
  const { tests, rows } = matrixOf(all);
  const text = (/** @type {Moved[] | undefined} */ changes) =>
    changes ? `${formatMove(typical(changes))} (${formatCounts(changes, name)})` : "–";
  return {
    title: "Median change",
    header: ["Backend", ...tests.values()],
    rows: rows.map(({ column, cells }) => [column, ...[...tests.keys()].map((test) => text(cells.get(test)))]),
  };
}
