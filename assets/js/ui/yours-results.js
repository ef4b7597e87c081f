// A reader's own results among the site's.

/** @import {CatalogueData, Cell, SiteData, Value} from "../types.js" */
/** @import {Pasted} from "../core/paste.js" */
import {
  formatParams,
  formatReading,
  formatSize,
  formatSome,
  formatTest,
  KIND_NAMES,
  plural,
  settingName,
  valueWords,
} from "../core/format.js";
import { matchingModels, nearestModels, settingsApart } from "../core/matching.js";
import { readPasted } from "../core/paste.js";
import { ascending, makeTest } from "../core/sheet.js";
import { parseState } from "../core/state.js";
import { hasResult } from "../core/winners.js";
import { showCell } from "./details.js";
import { later } from "./dialogs.js";
import { h } from "./dom.js";
import { modelHref } from "./names.js";
import { loadCounted } from "./scopes.js";
import { dialogLink, muted } from "./widgets.js";

const [MOST_MODELS, MOST_TESTS, LEADERS, WHOLE_UP_TO] = [10, 24, 4, 12];

/** @param {SiteData} site @param {CatalogueData} catalogue @param {string} text */
export async function comparePasted(site, catalogue, text) {
  const results = readPasted(text, catalogue.headings);
  const models = [
    ...Map.groupBy(results, ({ file, type, params, size }) => JSON.stringify([file, type, params, size])).values(),
  ];
  const sections = await Promise.all(
    models.slice(0, MOST_MODELS).map((ofModel) => modelSection(site, catalogue, ofModel)),
  );
  return [...sections, leftOver(models.length - MOST_MODELS, "model")];
}

/** @param {number} count @param {string} noun */
const leftOver = (count, noun) =>
  count > 0 && h("p", { class: "warning" }, `Not shown: ${plural(count, `more ${noun}`)}. Paste them by themselves.`);

/** @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted[]} results Of one model. */
async function modelSection(site, catalogue, results) {
  const [{ file, type, params, size }] = results;
  const facts = [file && type, params && formatParams(params), size && formatSize(size)].filter(Boolean).join(" · ");
  const title = h("h3", {}, file ?? type, muted(` ${facts}`));
  const matching = matchingModels(results[0], catalogue.models);
  const link = (/** @type {string} */ name) =>
    h("a", { href: modelHref({ site, state: parseState("", "") }, name) }, name);
  if (matching.length) {
    const names = [...new Set(matching.map(([name]) => name))].flatMap((name, at) => [at > 0 && ", ", link(name)]);
    return h(
      "section",
      {},
      title,
      h("p", {}, "It has the type and size of ", names, "."),
      await tests(site, catalogue, matching, results),
    );
  }
  const place = h("div", {});
  const offers = nearestModels(results[0], catalogue.models).map((name) => {
    const warning = h("p", { class: "callout incomplete" }, `${name} is another model, so this is only a rough guide.`);
    const listed = catalogue.models.filter(([model]) => model === name);
    const onclick = () => place.replaceChildren(warning, later(tests(site, catalogue, listed, results)));
    return h(
      "li",
      {},
      link(name),
      " ",
      h("button", { type: "button", class: "button", "aria-label": `Compare with ${name}`, onclick }, "Compare"),
    );
  });
  const text = `No model on this site matches yours.${offers.length ? " The nearest by size and architecture:" : ""}`;
  return h("section", {}, title, h("p", { class: "callout" }, text), h("ul", { class: "offers" }, offers), place);
}

/** @param {SiteData} site @param {CatalogueData} catalogue @param {CatalogueData["models"]} listed @param {Pasted[]} results */
async function tests(site, catalogue, listed, results) {
  const names = new Set(listed.map(([name]) => name));
  const machines = ascending(listed.flatMap(([, , , , numbers]) => numbers)).map((number) => site.machines[number]);
  const sheets = await loadCounted(site, machines);
  const cells = sheets
    .flatMap((sheet) => ascending(sheet.tests.map(({ depth }) => depth)).flatMap(sheet.cellsAt))
    .filter((cell) => names.has(cell.row.model) && hasResult(cell))
    .sort((a, b) => b.tps - a.tps);
  const cards = results.slice(0, MOST_TESTS).map((yours) => testCard(site, catalogue, yours, cells));
  return [h("div", { class: "cards" }, cards), leftOver(results.length - MOST_TESTS, "result")];
}

/** @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted} yours @param {Cell[]} cells Fastest first. */
function testCard(site, catalogue, yours, cells) {
  const { kind, name, depth } = makeTest(yours.test);
  const title = h("h4", {}, KIND_NAMES[kind], muted(` ${formatTest(yours.test)}`));
  const rivals = cells.filter(({ test }) => test.name === name && test.depth === depth);
  if (!rivals.length) {
    const others = [...new Set(cells.filter(({ test }) => test.kind === kind).map(({ test }) => formatTest(test)))];
    const text = `This site has no such test of this model, and other tests do not compare.${others.length ? ` It has ${formatSome(others, 4)}.` : ""}`;
    return h(
      "div",
      { class: "card" },
      title,
      h("p", { class: "figure" }, formatReading(yours.tps), h("span", {}, " t/s, yours")),
      h("p", {}, text),
    );
  }
  const [best] = rivals;
  const hasMachines = site.machines.some((machine) => machine.name !== best.sheet.machine.name);
  const hasModels = rivals.some(({ row }) => row.model !== best.row.model);
  const nameOf = (/** @type {Cell} */ { sheet, column, row, setup }) =>
    [hasModels && row.model, hasMachines && sheet.machine.name, setup.gpus, column.contestant]
      .filter(Boolean)
      .join(" · ");
  const entries = [...Map.groupBy(rivals, nameOf).values()].map(([fastest]) => fastest);
  const place = entries.filter(({ tps }) => tps > yours.tps).length;
  const top = Math.max(best.tps, yours.tps) || 1;
  const bar = (/** @type {number} */ tps) => h("span", { class: "bar", style: `--share: ${tps / top}` });
  const items = entries.map((cell, at) => {
    const isNear = entries.length <= WHOLE_UP_TO || at < LEADERS || Math.abs(at - place + 0.5) < 2;
    const figure = dialogLink("", () => showCell(site, cell, []), formatReading(cell.tps), "is-quiet");
    return (
      isNear && h("li", { value: at + 1 + Number(at >= place) }, h("span", {}, nameOf(cell)), figure, bar(cell.tps))
    );
  });
  const label = h("strong", {}, `Yours${yours.backend && ` · ${yours.backend}`}`);
  items.splice(
    place,
    0,
    h("li", { class: "is-yours", value: place + 1 }, label, h("strong", {}, formatReading(yours.tps)), bar(yours.tps)),
  );
  return h(
    "div",
    { class: "card", "data-test": name },
    title,
    best.tps > 0 &&
      h(
        "p",
        { class: "figure" },
        `${(yours.tps / best.tps).toFixed(2)}×`,
        h("span", {}, ` the best here, and number ${place + 1} of ${entries.length + 1}`),
      ),
    h("ol", { class: "ladder" }, items),
    differences(site, catalogue, yours, best),
  );
}

/** @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted} yours @param {Cell} best */
function differences(site, catalogue, yours, best) {
  const words = (/** @type {string} */ key, /** @type {Value | null} */ value, /** @type {string} */ absent) =>
    value === null ? absent : valueWords(site, [key, value]);
  const items = settingsApart(site, catalogue, yours, best.setup).map(([key, mine, theirs]) =>
    h(
      "li",
      {},
      h("span", { title: key }, settingName(site, key)),
      ` (${site.settings[key][1]}): yours ${words(key, mine, "at its default")}, the best ${words(key, theirs, "not stated")}`,
    ),
  );
  const where = [
    best.setup.hardware ?? (site.machines.length > 1 ? best.sheet.machine.name : "hardware that its log does not name"),
    best.setup.gpus,
  ].filter(Boolean);
  return h(
    "div",
    { class: "apart" },
    h(
      "p",
      {},
      `The best ran on ${where.join(", ")}. `,
      items.length ? "Settings that differ:" : "No setting that both state differs.",
    ),
    items.length > 0 && h("ul", {}, items),
  );
}
