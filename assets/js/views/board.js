// The table of the summary, the scoreboard and a model's page: a name, and both speeds with bars and how.

/** @import {Cell, Context, Setting, SiteData} from "../types.js" */
/** @import {Best} from "../core/bests.js" */
/** @import {Child} from "../ui/dom.js" */
import { layerLimit, olderBuild, tiedRuns, varyingSettings } from "../core/bests.js";
import { columnWords, formatReading, formatRow, formatSetting, formatTest, KIND_NAMES } from "../core/format.js";
import { doubtOf, withDoubt } from "../core/places.js";
import { SPEEDS } from "../core/sheet.js";
import { doubtMark, gapTexts } from "../ui/cell-text.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { dialogLink } from "../ui/widgets.js";
import { showWinners } from "../ui/winners.js";

/**
 * @typedef {{test: {name: string, depth: number}, tps: number}} Timed
 * @typedef {{kind: "pp" | "tg", test: Timed["test"], top: number}} Head The commonest test of a kind, and its best speed.
 *
 * @typedef {object} How
 * @property {string} column Empty where it goes without saying.
 * @property {string[]} words The rest of how it was reached.
 * @property {number} ties
 * @property {string | null} doubt
 * @property {() => void} open
 * @property {() => void} [openTies]
 * @typedef {Timed & How} Shown A speed as the board shows it.
 */

/** @param {Head} head @param {Timed | undefined} speed */
export const isOfHead = ({ test }, speed) => speed?.test.name === test.name && speed.test.depth === test.depth;

/** @param {(kind: "pp" | "tg") => (Timed | undefined)[]} speedsOf @returns {Head[]} */
export const headsOf = (speedsOf) =>
  SPEEDS.flatMap((kind) => {
    const speeds = speedsOf(kind).filter((speed) => speed !== undefined);
    const groups = [...Map.groupBy(speeds, ({ test }) => `${test.name} ${test.depth}`).values()];
    const size = (/** @type {Timed[]} */ [{ test }]) => test.depth + Number(test.name.slice(2));
    const [commonest] = groups.sort((a, b) => b.length - a.length || size(a) - size(b));
    if (!commonest) return [];
    return { kind, test: commonest[0].test, top: commonest.reduce((top, { tps }) => Math.max(top, tps), 0) };
  });

/** @param {Setting[]} settings @param {string | number | null} build An older one.
 * @param {string | null} [slower] How much slower the newest run is. */
const howWords = (settings, build, slower) => [
  ...new Set(settings.map((setting) => formatSetting(setting))),
  ...(build ? [`build ${build}`] : []),
  ...(slower ? [slower] : []),
];

/** @param {Context} context @param {Best} best @returns {Shown} */
export function shownBest({ site, scope }, best) {
  const { cell, rivals } = best;
  const { row, test, tps, column, setup } = cell;
  const tied = tiedRuns(best);
  const nameOf = (/** @type {Cell} */ run) => [run.column.key, ...run.row.sweep.map(formatSetting)].join(", ");
  // A default needs no mention, but that of flash attention differs between builds.
  const isUsual = (/** @type {Setting} */ [key]) =>
    key !== "flash_attn" &&
    (setup.usual.includes(key) || setup.settings.some(([name, , implied]) => name === key && implied));
  const varying = varyingSettings(cell, rivals).filter((setting) => !isUsual(setting));
  const settings = [...new Map([...varying, ...layerLimit(cell)])];
  const sameRow = rivals.filter((rival) => rival.row === row);
  return {
    test,
    tps,
    column: scope.columns.length < 2 ? "" : columnWords(column),
    words: howWords(settings, olderBuild(cell, scope.sheets), cell.slower),
    ties: tied.length - 1,
    doubt: doubtOf(cell),
    open: () => showCell(site, cell, sameRow),
    openTies: () => showWinners(formatRow(site, row, []), formatTest(test), tied, nameOf),
  };
}

/** @param {Head} head @param {Shown} speed @param {Child[] | null} [more] */
export function speedCell(head, speed, more) {
  const { test, tps, column, words, ties, doubt, open, openTies } = speed;
  const attributes = { type: "button", class: "speed", "aria-haspopup": "dialog", onclick: open };
  const figure = h("button", attributes, doubtMark(doubt), h("strong", {}, formatReading(tps)));
  // A speed in another test is another measure, so it gets no bar.
  const bar = isOfHead(head, speed)
    ? h("span", { class: "bar", style: `--share: ${(tps / (head.top || 1)).toFixed(4)}` })
    : h("em", {}, `${formatTest(test)} `);
  const tie = `tied with ${ties} more`;
  const details = [words.join(", "), ties > 0 && (openTies ? dialogLink("", openTies, tie, "is-quiet") : tie)];
  const parts = [column && h("span", { class: "column" }, column), ...details].filter(Boolean);
  const how =
    parts.length > 0 &&
    h(
      "div",
      { class: "how" },
      parts.flatMap((part, place) => [place > 0 && " · ", part]),
    );
  return h("td", { "data-test": test.name, "data-kind": head.kind, class: "has-speed" }, figure, " ", bar, how, more);
}

/** @param {SiteData} site @param {Head} head @param {Cell | "none" | "hidden"} gap */
export function gapCell(site, { kind, test }, gap) {
  const [text, note] = gapTexts(site, gap);
  const attributes = { "data-test": test.name, "data-kind": kind, class: "is-gap" };
  if (typeof gap === "string") return h("td", attributes, h("span", { class: "muted" }, note));
  const onclick = () => showCell(site, gap, []);
  return h(
    "td",
    attributes,
    h("button", { type: "button", class: `sample ${gap.state}`, onclick }, text, note && `:${note}`),
  );
}

/** @param {Head[]} heads */
export const exportHeader = (heads) =>
  heads.flatMap(({ kind, test }) => [`${KIND_NAMES[kind]} t/s (${formatTest(test)})`, "How"]);

/** Returns the two fields under each head of `exportHeader`. @param {Head} head @param {Shown | undefined} speed */
export function exportSpeed(head, speed) {
  if (!speed) return [null, null];
  const figure = formatReading(speed.tps) + (isOfHead(head, speed) ? "" : ` (${formatTest(speed.test)})`);
  const how = [speed.column, ...speed.words].filter(Boolean).join(", ");
  return [withDoubt(figure, speed.doubt), how + (speed.ties ? `; tied with ${speed.ties} more` : "")];
}

/** Returns what orders the rows, and whether slowest comes first. @param {Context} context @param {string[]} keys
 * The first is the default. */
export function chosenSort({ state: { options } }, keys) {
  const key = keys.find((name) => name === options.get("sort")) ?? keys[0];
  return { key, sign: options.get("sort-dir") === "reverse" ? -1 : 1 };
}

/** Speeds in another test than the head's go last. @param {Head} head @param {number} sign
 * @returns {(a?: Timed, b?: Timed) => number} */
export const bySpeed = (head, sign) => (a, b) => {
  const [first, second] = [a, b].map((speed) => (speed && isOfHead(head, speed) ? speed.tps : Number.NaN));
  return sign * (second - first) || Number(Number.isNaN(first)) - Number(Number.isNaN(second));
};

/** @param {Context} context @param {string} subject @param {Head[]} heads @param {ReturnType<typeof chosenSort>} sort
 * @param {Node[]} rows @param {{extra?: string, against?: string}} more The heading of one more column, and what
 * ratios are to. */
export function board({ update }, subject, heads, sort, rows, { extra, against } = {}) {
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
    heading(
      kind,
      KIND_NAMES[kind],
      h("span", { class: "muted" }, ` ${formatTest(test)}, t/s${against ? ` and ratio to ${against}` : ""}`),
    ),
  );
  const head = h("tr", {}, heading("name", subject), speeds, extra && h("th", { scope: "col" }, extra));
  const attributes = { class: extra ? "board has-extra" : "board", style: `--speeds: ${heads.length}` };
  const label = `Best speeds by ${subject.toLowerCase()}`;
  return h("table", { ...attributes, "aria-label": label }, h("thead", {}, head), h("tbody", {}, rows));
}
