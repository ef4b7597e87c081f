// The table of the summary, the scoreboard and a model's page: a name, and both speeds with bars and how.

/** @import {Cell, Context, Setting, SiteData} from "../types.js" */
/** @import {Best} from "../core/summary.js" */
/** @import {Child} from "../ui/dom.js" */
import { formatRow, formatSetting, formatTest, formatWords, KIND_NAMES } from "../core/format.js";
import { winners } from "../core/ranking.js";
import { doubtMark, gapTexts, spreadText } from "../ui/cell-text.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { dialogLink } from "../ui/widgets.js";
import { showWinners } from "../ui/winners.js";

/**
 * @typedef {object} Speed
 * @property {string} test
 * @property {number} tps
 * @property {number | null} sd
 * @property {string} column Empty where the row is the column.
 * @property {string[]} words The rest of how it was reached.
 * @property {Child} ties
 * @property {() => void} open
 * @property {Child} [mark]
 *
 * @typedef {{kind: "pp" | "tg", test: string, top: number}} Head The commonest test of a kind, and its best speed.
 */

/** @param {"pp" | "tg"} kind @param {({test: string, tps: number} | undefined)[]} all @returns {Head[]} */
export function headOf(kind, all) {
  const groups = [
    ...Map.groupBy(
      all.flatMap((speed) => speed ?? []),
      ({ test }) => test,
    ),
  ];
  const size = (/** @type {string} */ test) => Number(test.slice(2));
  const [first] = groups.sort((a, b) => b[1].length - a[1].length || size(a[0]) - size(b[0]));
  return first ? [{ kind, test: first[0], top: first[1].reduce((top, { tps }) => Math.max(top, tps), 0) }] : [];
}

/** @param {SiteData} site @param {string[]} badges @param {Setting[]} settings */
export const howWords = (site, badges, settings) => [
  ...badges.map((badge) => site.badges[badge] ?? badge),
  ...settings.map((setting) => formatWords(site, setting)),
];

/** @param {Pick<Speed, "column" | "words">} speed @param {number} ties */
export const formatHow = ({ column, words }, ties) =>
  [column, ...words].filter(Boolean).join(", ") + (ties ? `; tied with ${ties} more` : "");

/** @param {SiteData} site @param {Best} best @returns {Speed} */
export function speedOf(site, { cell, rivals, settings, ties }) {
  const { row, test, tps, sd, column } = cell;
  const nameOf = (/** @type {Cell} */ own) => [own.column.key, ...own.row.sweep.map(formatSetting)].join(", ");
  const showTies = () => showWinners(formatRow(site, row, []), formatTest(test), winners(rivals), nameOf);
  return {
    ...{ test: test.name, tps, sd, column: column.key, mark: doubtMark(cell) },
    words: howWords(site, row.badges, settings),
    ties: ties > 0 && dialogLink("", showTies, `tied with ${ties} more`, "is-quiet"),
    open: () =>
      showCell(
        site,
        cell,
        rivals.filter((rival) => rival.row === row),
      ),
  };
}

/** @param {Head} head @param {Speed} speed @param {Child} [more] */
export function speedCell(head, { test, tps, sd, column, words, ties, open, mark }, more) {
  // A speed in another test is another measure, so it gets no bar.
  const isAlike = test === head.test;
  const figure = h(
    "button",
    { type: "button", class: "speed", "aria-haspopup": "dialog", onclick: open },
    mark,
    h("strong", {}, tps.toFixed(2)),
    h("small", {}, ` ${spreadText({ sd })} `),
    isAlike
      ? h("span", { class: "bar", style: `--share: ${(tps / (head.top || 1)).toFixed(4)}` })
      : h("em", {}, `${test} `),
  );
  const rest =
    (words.length > 0 || ties) &&
    h("span", { class: "muted" }, words.join(", "), words.length > 0 && ties && "; ", ties);
  const how = h("div", { class: "how" }, column && h("span", {}, `${column} `), rest);
  return h("td", { "data-test": test, "data-kind": head.kind, class: "has-speed" }, figure, how, more);
}

/** @param {SiteData} site @param {Head} head @param {Cell | "none" | "hidden"} gap */
export function gapCell(site, { kind, test }, gap) {
  const [text, note] = gapTexts(site, gap);
  const content =
    typeof gap === "string"
      ? h("span", { class: "muted" }, note)
      : h(
          "button",
          { type: "button", class: `sample ${gap.state}`, onclick: () => showCell(site, gap, []) },
          text,
          note && `:${note}`,
        );
  return h("td", { "data-test": test, "data-kind": kind, class: "is-gap" }, content);
}

/** What orders the rows, and whether slowest comes first. @param {Context} context @param {string[]} keys
 * The first is the default. */
export function chosenSort({ state: { options } }, keys) {
  const key = keys.find((own) => own === options.get("sort")) ?? keys[0];
  return { key, sign: options.get("sort-dir") === "reverse" ? -1 : 1 };
}

/** Speeds in another test than the head's go last. @param {Head} head @param {number} sign
 * @returns {(a?: {test: string, tps: number}, b?: {test: string, tps: number}) => number} */
export const bySpeed = (head, sign) => (a, b) => {
  const [first, second] = [a, b].map((speed) => (speed?.test === head.test ? speed.tps : Number.NaN));
  return sign * (second - first) || Number(Number.isNaN(first)) - Number(Number.isNaN(second));
};

/** @param {Context} context @param {string} subject @param {Head[]} heads @param {ReturnType<typeof chosenSort>} sort
 * @param {Node[]} rows @param {{extra?: string, unit?: string}} [more] `extra` heads one more column. */
export function board({ update }, subject, heads, sort, rows, { extra, unit = "t/s" } = {}) {
  /** @param {string} key @param {...Child} label */
  function heading(key, ...label) {
    const isSorted = key === sort.key;
    const options = { sort: key, "sort-dir": isSorted && sort.sign > 0 ? "reverse" : "" };
    const order = sort.sign > 0 === (key === "name") ? "ascending" : "descending";
    const button = h(
      "button",
      { type: "button", "data-key": `sort:${key}`, onclick: () => update({ options }) },
      ...label,
    );
    return h("th", { scope: "col", "aria-sort": isSorted && order }, button);
  }
  const speeds = heads.map(({ kind, test }) =>
    heading(kind, KIND_NAMES[kind], h("span", { class: "muted" }, ` ${test}, ${unit}`)),
  );
  const head = h("tr", {}, heading("name", subject), speeds, extra && h("th", { scope: "col" }, extra));
  const attributes = { class: extra ? "board has-extra" : "board", style: `--speeds: ${heads.length}` };
  return h(
    "table",
    { ...attributes, "aria-label": `Best speeds by ${subject.toLowerCase()}` },
    h("thead", {}, head),
    h("tbody", {}, rows),
  );
}
