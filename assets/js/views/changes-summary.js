// The answer of Changes: for each backend and test, the typical change and how many cells moved.

/** @import {Context, Export} from "../types.js" */
/** @import {Moved} from "./changes.js" */
import { summarize } from "../core/flags.js";
import { byName, formatCount, formatSigned, formatTest, plural, SHORT_NAMES } from "../core/format.js";
import { SPEEDS } from "../core/sheet.js";
import { h } from "../ui/dom.js";
import { finding } from "../ui/verdict.js";
import { muted, ratioTone } from "../ui/widgets.js";

/** @typedef {(status: string) => string} Naming */

const COUNTED = ["faster", "slower", "unchanged", "newly_failing", "fixed"];

/** @param {Moved[]} changes */
function typical(changes) {
  const pairs = changes.flatMap(({ ratio }) => (ratio === null ? [] : { ratio }));
  return pairs.length ? summarize(pairs).median : null;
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

/** @param {Moved[]} all @param {Naming} name */
export function changeFindings(all, name) {
  const findings = SPEEDS.flatMap((kind) => {
    const own = inBoth(all).filter(({ test }) => test.kind === kind);
    const ratio = typical(own);
    const figure = ratio !== null && ["typically ", h("strong", {}, formatMove(ratio)), "; "];
    return own.length
      ? finding(SHORT_NAMES[kind], figure, `of ${plural(own.length, "cell")}, ${formatCounts(own, name)}`)
      : [];
  });
  const keys = [...new Set(all.flatMap(({ keys }) => keys))];
  const count = formatCount(all.filter((change) => change.keys.length).length);
  return [
    ...findings,
    ...(keys.length
      ? [h("span", { class: "warning" }, `Runs differ in ${count} of these cells: ${keys.join(", ")}`)]
      : []),
  ];
}

/** @param {Moved[]} all */
function matrixOf(all) {
  const both = inBoth(all);
  const tests = [...new Set(both.map(({ test }) => test))].sort(
    (a, b) => a.depth - b.depth || a.gen - b.gen || a.prompt - b.prompt,
  );
  const columns = [...Map.groupBy(both, ({ column }) => column)].sort(([a], [b]) => byName(a, b));
  return { tests, rows: columns.map(([column, own]) => ({ column, cells: Map.groupBy(own, ({ test }) => test) })) };
}

/** @param {Context} context @param {Moved[]} all @param {Naming} name @param {boolean} isOrdered */
export function changeTable({ href }, all, name, isOrdered) {
  const { tests, rows } = matrixOf(all);
  const body = rows.map(({ column, cells }) => {
    const figures = tests.map((test) => {
      const own = cells.get(test) ?? [];
      const ratio = typical(own);
      const move = h(
        "span",
        { class: `ratio ${isOrdered && ratio !== null ? ratioTone(ratio) : ""}` },
        formatMove(ratio),
      );
      const link = h(
        "a",
        { href: href({ options: { backend: column, test: formatTest(test), limit: "" } }) },
        move,
        h("small", {}, ` ${formatCounts(own, name)}`),
      );
      return h("td", { "data-label": formatTest(test) }, own.length ? link : muted("not in both"));
    });
    return h("tr", { "data-column": column }, h("th", { scope: "row" }, column), figures);
  });
  const head = ["Median change", ...tests.map(formatTest)].map((text) => h("th", { scope: "col" }, text));
  const table = h("table", { class: "list typical" }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return rows.length
    ? [h("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Typical changes" }, table)]
    : [];
}

/** @param {Moved[]} all @param {Naming} name @returns {Export} */
export function exportTypical(all, name) {
  const { tests, rows } = matrixOf(all);
  const text = (/** @type {Moved[] | undefined} */ own) =>
    own ? `${formatMove(typical(own))} (${formatCounts(own, name)})` : "–";
  return {
    title: "Median change",
    header: ["Backend", ...tests.map(formatTest)],
    rows: rows.map(({ column, cells }) => [column, ...tests.map((test) => text(cells.get(test)))]),
  };
}
