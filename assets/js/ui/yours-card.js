// One pasted result among the site's results of the same model and test.

import { isSound } from "../core/contests.js";
/** @import {CatalogueData, Cell, Setup, SiteData} from "../types.js" */
/** @import {Hardware} from "../core/hardware.js" */
/** @import {Pasted} from "../core/paste-rows.js" */
import { differingSettings } from "../core/differences.js";
import {
  formatReading,
  formatSome,
  formatTest,
  formatTimes,
  formatValue,
  KIND_NAMES,
  settingName,
  withGpus,
} from "../core/format.js";
import { hardwareOf, onSameBackend, onSameHardware } from "../core/hardware.js";
import { meantSettings } from "../core/matching.js";
import { makeTest } from "../core/sheet.js";
import { showCell } from "./details.js";
import { h } from "./dom.js";
import { dialogLink, muted } from "./widgets.js";

const [LEADERS, WHOLE_UP_TO] = [4, 12];
const NORMAL_WITHIN = 0.1;

/** It is judged only against the same hardware and backend. Without those, it is set beside the nearest.
 * @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted} yours @param {Cell[]} cells Fastest first. */
export function testCard(site, catalogue, yours, cells) {
  const { kind, name, depth } = makeTest(yours.test);
  const title = h("h4", {}, KIND_NAMES[kind], muted(` ${formatTest(yours.test)}`));
  const rivals = cells.filter(({ test }) => test.name === name && test.depth === depth);
  if (!rivals.length) {
    const words = (/** @type {Cell} */ { test }) => formatTest(test) + (depth && !test.depth ? " at depth 0" : "");
    const others = [...new Set(cells.filter(({ test }) => test.kind === kind).map(words))];
    const offer = others.length ? ` It has ${formatSome(others, 4)}.` : "";
    const text = `This site has no such test of this model, and other tests do not compare.${offer}`;
    return h("div", { class: "card" }, title, figure(formatReading(yours.tps), "t/s, yours"), h("p", {}, text));
  }
  const hardware = hardwareOf(site, catalogue, yours);
  const sameCard = onSameHardware(hardware, rivals.filter(isSound));
  const sameBackend = onSameBackend(yours, hardware, sameCard);
  const meant = meantSettings(catalogue.rules, yours);
  const sameSettings = sameBackend.filter(({ setup }) => !differingSettings({ meant }, setup).length);
  const alike = [sameSettings, sameBackend, sameCard].find((runs) => runs.length) ?? rivals;
  const [reference] = alike;
  const [fastest = reference] = sameBackend;
  const isOutdone = fastest.tps > (1 + NORMAL_WITHIN) * reference.tps;
  const where = [
    sameCard.length && hardwareName(site, reference),
    sameBackend.length && reference.column.backend,
  ].filter(Boolean);
  const among =
    (where.length ? ` on ${where.join(" with ")}` : "") + (fastest === reference ? "" : " and your settings");
  return h(
    "div",
    { class: "card", "data-test": name },
    title,
    h(
      "p",
      { class: "answer" },
      sameBackend.length ? judge(yours, alike, hardware) : whyUnjudged(yours, hardware, sameCard),
      isOutdone && ` With other settings, it reached ${formatReading(fastest.tps)} t/s.`,
    ),
    reference.tps > 0 && figure(formatTimes(yours.tps / reference.tps), `the best here${among}`),
    ladder(site, yours, rivals, fastest),
    differences(site, meant, isOutdone ? fastest : reference),
  );
}

/** @param {Pasted} yours @param {Cell[]} alike The runs on the same hardware and backend, fastest first.
 * @param {Hardware} hardware */
function judge({ tps }, alike, { isCpu }) {
  const same = `the same ${isCpu ? "CPU" : "card"} and backend`;
  const [best, slowest] = [alike[0].tps, Math.min(...alike.map((cell) => cell.slowest ?? cell.tps))];
  const answer = (/** @type {string} */ word, /** @type {string} */ rest) => [h("strong", {}, `${word}. `), rest];
  if (tps > (1 + NORMAL_WITHIN) * best) return answer("Faster", `It is over 10% above what ${same} reached here.`);
  if (tps >= (1 - NORMAL_WITHIN) * best) return answer("Normal", `It is within 10% of what ${same} reached here.`);
  if (tps < (1 - NORMAL_WITHIN) * slowest) return answer("Slower", `It is over 10% below what ${same} reached here.`);
  return answer(
    "Within the range",
    `Runs here on ${same} gave ${formatReading(slowest)} to ${formatReading(best)} t/s.`,
  );
}

/** @param {Pasted} yours @param {Hardware} hardware @param {Cell[]} sameCard */
function whyUnjudged({ backend }, { name, isCpu, used }, sameCard) {
  const hint = isCpu
    ? "CPU. To have it judged, paste the output of -o json, which does"
    : "card. Paste the lines above the table too";
  const missing = `This site has no such test on ${withGpus(name, used > 1 ? `${used} GPUs` : "")}.`;
  const reason = sameCard.length
    ? `This site has your hardware, but no backend named like yours${backend && ` (${backend})`}.`
    : missing;
  return [h("strong", {}, "Cannot tell. "), name ? reason : `Your output does not name its ${hint}.`];
}

/** @param {string} value @param {string} words */
const figure = (value, words) => h("p", { class: "figure" }, value, h("span", {}, ` ${words}`));

/** @param {SiteData} site @param {Cell} cell */
function hardwareName(site, { setup, sheet: { machine } }) {
  const hasMachines = site.machines.some(({ name }) => name !== machine.name);
  return withGpus(
    (setup.isOnCpu ? setup.cpu : setup.hardware) ??
      (hasMachines ? machine.label : "hardware that its log does not name"),
    setup.gpus,
  );
}

/** A long list keeps its leaders, the reference and those next to the reader. @param {SiteData} site
 * @param {Pasted} yours @param {Cell[]} rivals @param {Cell} reference */
function ladder(site, yours, rivals, reference) {
  const hasMachines = site.machines.some(({ name }) => name !== reference.sheet.machine.name);
  const hasModels = rivals.some(({ row }) => row.model !== reference.row.model);
  const nameOf = (/** @type {Cell} */ { sheet, column, row, setup }) =>
    [hasModels && row.model, hasMachines && sheet.machine.label, setup.gpus, column.contestant]
      .filter(Boolean)
      .join(" · ");
  const entries = [...Map.groupBy(rivals, nameOf).values()].map(([fastest]) => fastest);
  const place = entries.filter(({ tps }) => tps > yours.tps).length;
  const top = Math.max(rivals[0].tps, yours.tps) || 1;
  const bar = (/** @type {number} */ tps) => h("span", { class: "bar", style: `--share: ${tps / top}` });
  const items = entries.map((cell, at) => {
    const isShown =
      entries.length <= WHOLE_UP_TO || at < LEADERS || Math.abs(at - place + 0.5) < 2 || cell === reference;
    const speed = dialogLink("", () => showCell(site, cell, []), formatReading(cell.tps), "is-quiet");
    return (
      isShown && h("li", { value: at + 1 + Number(at >= place) }, h("span", {}, nameOf(cell)), speed, bar(cell.tps))
    );
  });
  const label = h("strong", {}, `Yours${yours.backend && ` · ${yours.backend}`}`);
  const mine = h(
    "li",
    { class: "is-yours", value: place + 1 },
    label,
    h("strong", {}, formatReading(yours.tps)),
    bar(yours.tps),
  );
  return h("ol", { class: "ladder" }, items.toSpliced(place, 0, mine));
}

/** @param {SiteData} site @param {Setup["meant"]} meant The reader's settings. @param {Cell} reference */
function differences(site, meant, reference) {
  const theirs = reference.setup;
  const items = differingSettings({ meant }, theirs).map(([key, mine]) => {
    const values = `yours ${formatValue(key, mine)}, that run's ${formatValue(key, theirs.meant[key])}`;
    return h("li", { title: key }, `${settingName(key)}: ${values}`);
  });
  const lead = items.length ? "Settings that differ:" : "The logs show no setting that differs.";
  const text = h(
    "p",
    {},
    `The run to compare with was on ${hardwareName(site, reference)}, with ${reference.column.key}. ${lead}`,
  );
  return h("div", { class: "apart" }, text, items.length > 0 && h("ul", {}, items));
}
