// A reader's own results among the site's.

/** @import {CatalogueData, SiteData} from "../types.js" */
/** @import {Pasted} from "../core/paste-rows.js" */
import { formatParams, formatSize, plural } from "../core/format.js";
import { matchingModels, namesakeOf, nearestModels, pageOf } from "../core/matching.js";
import { errorAfter, readPasted } from "../core/paste.js";
import { ascending } from "../core/sheet.js";
import { competes } from "../core/winners.js";
import { later } from "./dialogs.js";
import { h } from "./dom.js";
import { loadCounted } from "./scopes.js";
import { submitSection } from "./submit.js";
import { muted } from "./widgets.js";
import { testCard } from "./yours-card.js";

const [MOST_MODELS, MOST_TESTS, MOST_REFUSED, LONGEST_QUOTE] = [10, 24, 3, 200];

/** @param {SiteData} site @param {CatalogueData} catalogue @param {string} text */
export async function comparePasted(site, catalogue, text) {
  const { results, refused } = readPasted(text, catalogue.headings);
  if (!results.length && !refused.length)
    throw new Error(
      "There is no llama-bench result in this text. Paste its table, JSON, JSONL or CSV as it was printed.",
    );
  const refusals = refused
    .slice(0, MOST_REFUSED)
    .map(({ line, text, cause }) =>
      h(
        "div",
        { class: "callout incomplete" },
        `Line ${line} was not read: ${cause}. `,
        h("p", {}, h("code", {}, text.slice(0, LONGEST_QUOTE))),
      ),
    );
  const rest =
    refused.length > MOST_REFUSED &&
    h("p", { class: "warning" }, `Not read: ${plural(refused.length - MOST_REFUSED, "more line")}.`);
  const error = errorAfter(text, results);
  const failure =
    error &&
    h(
      "div",
      { class: "callout failed" },
      "Your run did not finish. Only the tests before this line are compared: ",
      h("p", {}, h("code", {}, error.slice(0, LONGEST_QUOTE))),
    );
  const models = [
    ...Map.groupBy(results, ({ file, type, params, size }) => JSON.stringify([file, type, params, size])).values(),
  ];
  const sections = await Promise.all(
    models.slice(0, MOST_MODELS).map((ofModel) => modelSection(site, catalogue, ofModel)),
  );
  return [
    ...refusals,
    rest,
    failure,
    ...sections,
    leftOver(models.length - MOST_MODELS, "model"),
    submitSection(site, catalogue, text, results),
  ];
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
  const link = (/** @type {string} */ name) => h("a", { href: pageOf(catalogue, name) }, name);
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
  const text = `No model on this site matches yours.${whyNot(results[0], catalogue)}${offers.length ? " The nearest by size and architecture:" : ""}`;
  return h("section", {}, title, h("p", { class: "callout" }, text), h("ul", { class: "offers" }, offers), place);
}

/** Says how a model of the same name differs. @param {Pasted} yours @param {CatalogueData} catalogue */
function whyNot(yours, { models }) {
  const namesake = namesakeOf(yours, models);
  if (!namesake) return "";
  const [name, type, params, size] = namesake;
  const facts = [
    [type, yours.type],
    [params && `${params} billion parameters`, yours.params && `${yours.params} billion`],
    [size && `${size} GiB`, yours.size && `${yours.size} GiB`],
  ];
  const isOther = [type !== yours.type, params !== yours.params, size !== yours.size];
  const differing = facts.filter(([theirs, mine], at) => theirs && mine && isOther[at]);
  return ` ${name} has the same name, but is another file: ${differing.map(([theirs, mine]) => `${theirs} against your ${mine}`).join(", ")}.`;
}

/** @param {SiteData} site @param {CatalogueData} catalogue @param {CatalogueData["models"]} listed @param {Pasted[]} results */
async function tests(site, catalogue, listed, results) {
  const names = new Set(listed.map(([name]) => name));
  const machines = ascending(listed.flatMap(([, , , , numbers]) => numbers)).map((number) => site.machines[number]);
  const sheets = await loadCounted(site, machines);
  const cells = sheets
    .flatMap((sheet) => ascending(sheet.tests.map(({ depth }) => depth)).flatMap(sheet.cellsAt))
    .filter((cell) => names.has(cell.row.model) && competes(cell))
    .sort((a, b) => b.tps - a.tps);
  const cards = results.slice(0, MOST_TESTS).map((yours) => testCard(site, catalogue, yours, cells));
  return [h("div", { class: "cards" }, cards), leftOver(results.length - MOST_TESTS, "result")];
}
