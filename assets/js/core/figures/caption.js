// What a saved chart says of itself, since it travels without the page.

/** @import {Cell, Fact, SiteData} from "../../types.js" */
/** @import {Figure} from "./look.js" */
import { findDifferences, formatDifferences } from "../differences.js";
import { byName, formatSome, formatTest } from "../format.js";
import { doubtOf } from "../places.js";
import { hasResult } from "../winners.js";

const MOST_NAMED = 3;
const MOST_FILE_LETTERS = 180;

/** Returns the paragraphs under a chart: what needs care, and where and when it was measured.
 * @param {SiteData} site @param {Figure} figure */
export function captionOf(site, { cells, isOneComparison = false }) {
  const results = cells.filter(hasResult);
  const [{ sheet }] = cells;
  const machines = [...new Set(cells.map((cell) => cell.sheet.machine.label))];
  if (machines.length > 1) return [doubtsOf(results), machines.join(" · "), buildsOf(results)].filter(Boolean);
  const withShare = (/** @type {Fact | null} */ fact) => fact && (fact[1] ? `${fact[0]} (${fact[1]})` : fact[0]);
  const hardware = sheet.data.facts.machine.map(withShare);
  const [builds, dates] = [sheet.data.facts.builds, sheet.data.facts.dates].map(withShare);
  const facts = [...hardware, builds, dates];
  const unsaid = (/** @type {string} */ name) => (facts.some((fact) => ` ${fact} `.includes(` ${name} `)) ? "" : name);
  const [machine, experiment, campaign] = placeNames(site, cells[0]).map(unsaid);
  const paragraphs = [
    [differencesIn(results, isOneComparison)],
    [doubtsOf(results)],
    [machine, ...hardware, gpusOf(cells)],
    [experiment && `Experiment ${experiment}`, campaign && `Campaign ${campaign}`, buildsOf(results), dates],
  ];
  return paragraphs.map((parts) => parts.filter(Boolean).join(" · ")).filter(Boolean);
}

/** Returns a name that sets a chart apart from those of other machines and tests, with each word once.
 * @param {SiteData} site @param {Figure} figure */
export function fileNameOf(site, { title, file, cells }) {
  const [cell] = cells;
  const places = cells.some(({ sheet }) => sheet !== cell.sheet) ? ["machines"] : placeNames(site, cell);
  const hardware = cell.sheet.machine.isNamed ? "" : (cell.setup.hardware ?? "");
  const words = [title, file, hardware, ...places].join(" ").match(/[\p{L}\p{N}_.+-]+/gu) ?? [];
  const folded = words.map((word) => word.toLowerCase());
  const isNew = (/** @type {string} */ word, /** @type {number} */ place) =>
    !/\p{L}/u.test(word) || folded.indexOf(folded[place]) === place;
  return `${words.filter(isNew).join("-").replace(/-{2,}/g, "-").slice(0, MOST_FILE_LETTERS)}.png`;
}

/** Returns the machine, and the experiment and campaign where the site has others. Each may be empty.
 * @param {SiteData} site @param {Cell} cell */
function placeNames(site, { sheet: { machine, campaign } }) {
  return [
    machine.isNamed ? machine.label : "",
    site.experiments.length > 1 && machine.hasExperiment ? machine.experiment : "",
    machine.campaigns.length > 1 && campaign !== machine.latest && campaign.isNamed ? campaign.name : "",
  ];
}

/** A chart names only the builds that it shows. @param {Cell[]} results */
function buildsOf(results) {
  const builds = [...new Set(results.flatMap(({ setup }) => setup.buildName ?? []))].sort(byName);
  if (!builds.length) return "";
  const share = results.every(({ setup }) => setup.buildName) ? "" : " (stated for some runs)";
  return `llama.cpp build${builds.length > 1 ? "s" : ""} ${formatSome(builds, MOST_NAMED)}${share}`;
}

/** @param {Cell[]} cells */
function gpusOf(cells) {
  const counts = [...new Set(cells.map(({ setup }) => setup.gpus))];
  if (counts.length === 1) return counts[0];
  const names = counts.map((gpus) => gpus || "1 GPU").sort(byName);
  return `Runs on ${names.join(" or ")}`;
}

/** @param {Cell[]} results @param {boolean} isOneComparison */
function differencesIn(results, isOneComparison) {
  const comparisonOf = (/** @type {Cell} */ { row, test }) =>
    isOneComparison ? "" : `${row.key} ${test.name} ${test.depth}`;
  const differences = findDifferences([...Map.groupBy(results, comparisonOf).values()]);
  return differences.length ? `The runs compared differ in ${formatDifferences(differences)}.` : "";
}

/** The page keeps most of these in tooltips. @param {Cell[]} results */
function doubtsOf(results) {
  const hasModels = new Set(results.map(({ row }) => row.model)).size > 1;
  const doubts = [...Map.groupBy(results.filter(doubtOf), doubtOf)].map(([doubt, cells]) => {
    const names = cells.map(({ row, column, test }) =>
      hasModels ? `${row.model} on ${column.key}` : `${column.key}, ${formatTest(test)}`,
    );
    return `${cells.length === results.length ? "Every run" : formatSome([...new Set(names)], MOST_NAMED)}: ${doubt}`;
  });
  const rest = doubts.length > MOST_NAMED ? [`${doubts.length - MOST_NAMED} more doubts`] : [];
  return doubts.length ? `! ${[...doubts.slice(0, MOST_NAMED), ...rest].join(" · ")}` : "";
}
