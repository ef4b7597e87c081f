// The sentences above a view, each with the link to its pairs, and the quiet line under them.

/** @import {Cell, Change, Context, Kind, Phrase} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Finding} from "../core/findings.js" */
/** @import {Answer} from "../core/headline.js" */
import { settingAxis } from "../core/axes.js";
import { findDifferences } from "../core/differences.js";
import { shownCells } from "../core/filter.js";
import { headline } from "../core/headline.js";
import { isSize, modelNamed } from "../core/sheet.js";
import { chosenBaseline } from "./baseline.js";
import { differenceNote, quietLine } from "./caveats.js";
import { h } from "./dom.js";

/** The views in which a link's `model` leaves only that model. */
const OF_ONE_MODEL = ["summary", "scoreboard", "compare"];

/** @param {Phrase} phrase */
export const phraseNodes = (phrase) =>
  phrase.map((part) => (typeof part === "string" ? part : h("strong", {}, part.name)));

/** @param {Kind} kind @param {Phrase} phrase @param {Node} link What opens its pairs.
 * @param {string} [place] The machine or experiment that it is true of. */
export const sentence = (kind, phrase, link, place) =>
  h(
    "p",
    { class: "finding", "data-kind": kind },
    h("span", { class: "sentence" }, place && h("span", { class: "place" }, `${place}: `), phraseNodes(phrase)),
    " ",
    link,
  );

/** @param {Finding} finding */
export const evidenceWords = ({ pairs }) => (pairs.length > 1 ? "See the pairs" : "See the pair");

/** Returns the cells that findings are made from. A patch often tells only at depth, so they are of all depths until
 * the reader picks one. @param {Context} context */
export function comparedCells({ scope, state, depth }) {
  const cells = shownCells(scope, state, depth === scope.depths[0] ? scope.depths : [depth]);
  const asked = OF_ONE_MODEL.includes(state.view) && state.options.get("model");
  const only =
    asked &&
    modelNamed(
      asked,
      scope.sheets.flatMap(({ rows }) => rows.map(({ model }) => model)),
    );
  return only ? cells.filter(({ row }) => row.model === only) : cells;
}

/** Returns the change that opens A against B on the very runs that are shown now. @param {Context} context
 * @param {Pick<Answer, "axis" | "cells">} question @param {Pick<Finding, "a" | "b">} sides @returns {Change} */
export function comparisonChange({ site, scope, state }, { axis, cells }, { a, b }) {
  const { machine, campaign } = cells[0].sheet;
  const isOneSheet = scope.sheets.length === 1;
  const isOneExperiment =
    Boolean(axis.own) || cells.every(({ sheet }) => sheet.machine.experiment === machine.experiment);
  const hasMachines = axis.noun !== "machine" && site.machines.some(({ name }) => name !== machine.name);
  const followsModel = OF_ONE_MODEL.includes(state.view);
  return {
    view: "compare",
    machine: hasMachines ? machine.name : "",
    experiment: isOneExperiment && site.experiments.length > 1 ? machine.experiment : "",
    campaign: isOneSheet && machine.campaigns.length > 1 && axis.noun !== "campaign" ? campaign.name : "",
    options: { by: axis.by, a, b, backend: "", over: "", limit: "", ...(!followsModel && { model: "" }) },
  };
}

/** Returns the machine and the experiment that an answer is true of, where the view shows others too.
 * @param {Context} context @param {Pick<Answer, "axis" | "cells">} question */
export function placeWords({ scope: { sheets } }, { axis, cells }) {
  const { machine } = cells[0].sheet;
  const hasOther = (/** @type {"name" | "experiment"} */ key) =>
    sheets.some((sheet) => sheet.machine[key] !== machine[key]);
  return [
    axis.noun !== "machine" && hasOther("name") && machine.label,
    axis.own && hasOther("experiment") && machine.experiment,
  ]
    .filter(Boolean)
    .join(", ");
}

/** @param {Context} context @param {Answer} answer @param {string} [place] @param {Change} [more] For the links. */
export const answerSentences = (context, answer, place, more = {}) =>
  answer.verdicts.map(({ kind, phrase, finding }) => {
    const change = comparisonChange(context, answer, finding);
    const href = context.href({ ...change, ...more, options: { ...change.options, ...more.options } });
    return sentence(kind, phrase, h("a", { class: "evidence", href }, evidenceWords(finding)), place);
  });

/** Returns what else differs between the runs that are compared. @param {Axis} axis
 * @param {Cell[][]} compared */
export function otherDifferences(axis, compared) {
  const nameOf = (/** @type {Cell} */ cell) => axis.label(axis.sideOf(cell) ?? "");
  return differenceNote(findDifferences(compared, [...(axis.own ?? []), axis.noun], nameOf));
}

/** Returns the runs of each pair. @param {Finding} finding */
export const pairedCells = ({ pairs }) => pairs.map(({ a, b }) => [a.cell, b.cell]);

/** Where each side is at its best, the sentence follows from the whole field. @param {Answer} answer */
export const cellsBehind = ({ axis, baseline, verdicts }) =>
  verdicts.flatMap(({ finding, contests }) =>
    axis.own || baseline
      ? pairedCells(finding)
      : contests.map((contest) => [...contest.values()].map(({ cell }) => cell)),
  );

/** Returns what a view leads with. @param {Context} context @param {Axis} [axis] The one to lead with. */
export function headlineNodes(context, axis) {
  const { site, state } = context;
  const testOf = (/** @type {Kind} */ kind) => state.options.get(kind);
  const wishes = { axis, baseline: chosenBaseline(context), isPicked: state.options.has("baseline"), testOf };
  const answers = headline(site, comparedCells(context), wishes);
  const [first] = answers;
  const all = { view: "compare", options: { by: "", a: "", b: "", limit: "" } };
  const notes = [
    first && h("a", { href: context.href(all), "data-key": "comparisons" }, "All comparisons"),
    first && otherDifferences(first.axis, answers.flatMap(cellsBehind)),
  ];
  return [
    ...answers.flatMap((answer) => answerSentences(context, answer, placeWords(context, answer))),
    ...quietLine(context, notes),
  ];
}

/** Returns what a grid leads with. Where the reader made a setting's values its columns, that is the setting.
 * @param {Context} context */
export function gridVerdict(context) {
  const { scope, state } = context;
  const isSetting = scope.sweeps.has(state.columns) && !isSize(state.columns);
  return headlineNodes(context, isSetting ? settingAxis(state.columns) : undefined);
}
