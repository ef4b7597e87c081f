// The sentences above a view, and the quiet line under them.

/** @import {Cell, Context, Kind, Phrase, Table} from "../types.js" */
/** @import {Field} from "../core/ranking.js" */
/** @import {Child} from "./dom.js" */
import { verdictAgainst } from "../core/baseline.js";
import { findDifferences } from "../core/differences.js";
import { rankTables } from "../core/ranking.js";
import { SPEEDS } from "../core/sheet.js";
import { verdictOn } from "../core/verdict.js";
import { chosenBaseline } from "./baseline.js";
import { differenceNote, quietLine } from "./caveats.js";
import { h } from "./dom.js";
import { pairsLink, scoresLink } from "./scores.js";

/** @typedef {{findings: HTMLElement[], notes: Child[]}} Verdict Its notes belong in the quiet line. */

/** @param {Kind} kind @param {Phrase} phrase @param {string} [place] The machine or experiment that it is true of. */
export const finding = (kind, phrase, place) =>
  h(
    "p",
    { class: "finding", "data-kind": kind },
    place && h("span", { class: "place" }, place, h("span", { class: "visually-hidden" }, ": ")),
    phrase.map((part) => (typeof part === "string" ? part : h("strong", {}, part.name))),
  );

/** @param {Context} context @param {(Field & {place?: string})[]} fields @param {boolean} namesDepth
 * @returns {Verdict} */
export function rankedVerdict({ site }, fields, namesDepth) {
  const contested = fields.filter(({ ranking }) => ranking.contested.length);
  if (!contested.length) return { findings: [], notes: [] };
  const compared = contested.flatMap(({ ranking }) =>
    ranking.contested.map(({ entrants }) => entrants.flatMap(({ cell }) => cell ?? [])),
  );
  return {
    findings: contested.map((field) => finding(field.kind, verdictOn(field, namesDepth), field.place)),
    notes: [scoresLink(contested), differenceNote(site, findDifferences(compared, contested[0].axis))],
  };
}

/** @param {Context} context @param {string} baseline @param {Cell[]} cells Of one machine. @param {string} [place]
 * @returns {Verdict} */
export function baselineVerdict({ site }, baseline, cells, place) {
  const found = baseline ? verdictAgainst(baseline, cells) : [];
  const ratios = found.flatMap((ofKind) => ofKind.ratios);
  return {
    findings: found.map(({ kind, phrase }) => finding(kind, phrase, place)),
    notes: [ratios.length > 0 && pairsLink(site, ratios)],
  };
}

/** @param {Context} context @param {Verdict[]} verdicts @param {Child[]} [more] Other notes. */
export function verdictNodes(context, verdicts, more = []) {
  const findings = verdicts.flatMap((verdict) => verdict.findings);
  // Where the sentences stand one above the other, a place is named once.
  const places = findings.map((element) => element.querySelector(".place"));
  for (const [at, place] of places.entries())
    place?.classList.toggle("is-repeated", place.textContent === places[at - 1]?.textContent);
  return [...findings, ...quietLine(context, [...verdicts.flatMap(({ notes }) => notes), ...more])];
}

/** Returns the verdict on the tables of one depth. A baseline's pairs come before any ranking.
 * @param {Context} context @param {Table[]} tables */
export function tableVerdict(context, tables, testOf = (/** @type {Kind} */ kind) => context.state.options.get(kind)) {
  const fields = SPEEDS.map((kind) => rankTables(tables, kind, testOf(kind)));
  const baseline = fields.every(({ axis }) => axis === "backend") ? chosenBaseline(context) : "";
  const paired = baselineVerdict(context, baseline, baseline ? fields.flatMap(({ cells }) => cells) : []);
  return verdictNodes(context, [paired.findings.length ? paired : rankedVerdict(context, fields, false)]);
}
