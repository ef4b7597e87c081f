// One pasted result among the site's results of the same model and test.

/** @import {CatalogueData, Cell, SiteData} from "../types.js" */
/** @import {Pasted} from "../core/paste-rows.js" */
import { differingSettings } from "../core/differences.js";
import {
  formatReading,
  formatSome,
  formatTest,
  formatTimes,
  KIND_NAMES,
  settingName,
  valueWords,
  withGpus,
} from "../core/format.js";
import { meantSettings, sameHardware } from "../core/matching.js";
import { makeTest } from "../core/sheet.js";
import { showCell } from "./details.js";
import { h } from "./dom.js";
import { dialogLink, muted } from "./widgets.js";

const [LEADERS, WHOLE_UP_TO] = [4, 12];

/** It is measured against the same card and number of GPUs where the site has them, else against the best.
 * @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted} yours @param {Cell[]} cells Fastest first. */
export function testCard(site, catalogue, yours, cells) {
  const { kind, name, depth } = makeTest(yours.test);
  const title = h("h4", {}, KIND_NAMES[kind], muted(` ${formatTest(yours.test)}`));
  const rivals = cells.filter(({ test }) => test.name === name && test.depth === depth);
  if (!rivals.length) {
    const others = [...new Set(cells.filter(({ test }) => test.kind === kind).map(({ test }) => formatTest(test)))];
    const offer = others.length ? ` It has ${formatSome(others, 4)}.` : "";
    const text = `This site has no such test of this model, and other tests do not compare.${offer}`;
    return h("div", { class: "card" }, title, figure(formatReading(yours.tps), "t/s, yours"), h("p", {}, text));
  }
  const alike = rivals.find(sameHardware(site, yours));
  const reference = alike ?? rivals[0];
  const subject = alike ? `the best here on ${hardwareOf(site, alike)}` : "the best here";
  return h(
    "div",
    { class: "card", "data-test": name },
    title,
    reference.tps > 0 && figure(formatTimes(yours.tps / reference.tps), subject),
    ladder(site, yours, rivals, reference),
    differences(site, catalogue, yours, reference),
  );
}

/** @param {string} value @param {string} words */
const figure = (value, words) => h("p", { class: "figure" }, value, h("span", {}, ` ${words}`));

/** @param {SiteData} site @param {Cell} cell */
function hardwareOf(site, { setup, sheet: { machine } }) {
  const hasMachines = site.machines.some(({ name }) => name !== machine.name);
  return withGpus(setup.hardware ?? (hasMachines ? machine.name : "hardware that its log does not name"), setup.gpus);
}

/** A long list keeps its leaders, the reference and those next to the reader. @param {SiteData} site
 * @param {Pasted} yours @param {Cell[]} rivals @param {Cell} reference */
function ladder(site, yours, rivals, reference) {
  const hasMachines = site.machines.some(({ name }) => name !== reference.sheet.machine.name);
  const hasModels = rivals.some(({ row }) => row.model !== reference.row.model);
  const nameOf = (/** @type {Cell} */ { sheet, column, row, setup }) =>
    [hasModels && row.model, hasMachines && sheet.machine.name, setup.gpus, column.contestant]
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

/** @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted} yours @param {Cell} reference */
function differences(site, { rules }, yours, reference) {
  const theirs = reference.setup;
  const items = differingSettings({ meant: meantSettings(rules, yours) }, theirs).map(([key, mine]) => {
    const values = `yours ${valueWords(site, [key, mine])}, that run's ${valueWords(site, [key, theirs.meant[key]])}`;
    return h("li", { title: key }, `${settingName(site, key)}: ${values}`);
  });
  const lead = items.length ? "Settings that differ:" : "No setting that is known of both differs.";
  const text = h("p", {}, `That run was on ${hardwareOf(site, reference)}. ${lead}`);
  return h("div", { class: "apart" }, text, items.length > 0 && h("ul", {}, items));
}
