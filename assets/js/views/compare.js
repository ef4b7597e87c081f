// A against B: the finding, whether to use A, and the pairs behind it.

/** @import {Cell, Choices, Context, Drawing, Kind, Menu} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Finding} from "../core/findings.js" */
/** @import {Question} from "../core/verdicts.js" */
import { NONE } from "../core/axes.js";
import { contestsOf, fieldOf } from "../core/contests.js";
import { deepener } from "../core/deeper.js";
import { findingOf } from "../core/findings.js";
import { byName, KIND_NAMES, plural } from "../core/format.js";
import { placesOf } from "../core/headline.js";
import { advice, findingSentence, sideNoun } from "../core/sentences.js";
import { depthAmong, KINDS } from "../core/sheet.js";
import { sidesIn, verdictsIn } from "../core/verdicts.js";
import { baselineMenu, chosenBaseline } from "../ui/baseline.js";
import { noteLine } from "../ui/caveats.js";
import { h } from "../ui/dom.js";
import { showPairs } from "../ui/pairs.js";
import { loadCampaigns } from "../ui/scopes.js";
import {
  comparedCells,
  evidenceWords,
  otherDifferences,
  pairedCells,
  phraseNodes,
  placeWords,
  sentence,
} from "../ui/verdict.js";
import { asChoice, dialogLink, menuField, muted, optionMenu, stateLink } from "../ui/widgets.js";
import { askedComparison, axisTitle, legendLink, offeredAxes, takesAdvice } from "./compare-axes.js";
import { exportPairs, FIGURE_HEADER, figureRows } from "./compare-exports.js";
import { drawFindingList } from "./compare-list.js";
import { ageNote, failureNotes } from "./compare-notes.js";
import { byModel, gainPlot, modelTable, testTable } from "./compare-tables.js";
import { rivalTable } from "./rivals.js";

const AFRESH = { a: "", b: "", backend: "", over: "", limit: "" };

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawCompare(context) {
  const axes = offeredAxes(context);
  const { axis, a, b } = askedComparison(context, axes);
  const drawing = axis ? await drawAxis(context, axis, a, b) : await drawFindingList(context, axes);
  /** @type {Menu} */
  const menu = {
    id: "option-by",
    label: "Compare",
    choices: [["", "Everything"], ...axes.map((each) => /** @type {[string, string]} */ ([each.by, axisTitle(each)]))],
    chosen: axis?.by ?? "",
    usual: "",
    change: (by) => ({ options: { ...AFRESH, by } }),
  };
  return {
    ...drawing,
    startsOnAllDepths: true,
    spansMachines: axis?.noun === "machine",
    menus: [baselineMenu(context), ...narrowingMenus(context)],
    controls: [menuField(context, menu), ...(drawing.controls ?? [])],
  };
}

/** A link may narrow the view to one model or test. Each then has a chip that removes it. @param {Context} context */
function narrowingMenus(context) {
  return Object.entries({ model: "Model", pp: "Prompt test", tg: "Generation test" }).map(([option, label]) => {
    const chosen = context.state.options.get(option);
    return optionMenu(context, option, label, [["", "All"], ...(chosen ? [asChoice(chosen)] : [])]);
  });
}

/** Builds and campaigns are compared over all campaigns, those that were replaced too. @param {Context} context
 * @param {Axis} axis @returns {Promise<Context>} */
async function widened(context, { noun }) {
  if (noun !== "build" && noun !== "campaign") return context;
  const scope = await loadCampaigns(context.site, [...new Set(context.scope.sheets.map(({ machine }) => machine))]);
  return {
    ...context,
    scope,
    depth: context.depth === context.scope.depths[0] ? scope.depths[0] : depthAmong(scope.depths, context.depth),
  };
}

/** Returns the first place in which the sides asked for meet, else the first in which any do. @param {Context} context
 * @param {Axis} axis @param {string[]} asked */
function findField(context, axis, asked) {
  const holdsAll = (/** @type {Cell[]} */ cells) =>
    asked.every((side) => cells.some((cell) => axis.sideOf(cell) === side));
  const places = placesOf(comparedCells(context), axis);
  for (const cells of new Set([...places.filter(holdsAll), ...places])) {
    const fields = KINDS.map((kind) => ({
      kind,
      contests: fieldOf(cells, axis, kind, context.state.options.get(kind)),
    }));
    if (fields.some(({ contests }) => contests.length) || (!axis.own && contestsOf(cells, axis).length))
      return { cells, fields: fields.filter(({ contests }) => contests.length) };
  }
  return null;
}

/** @param {Context} outer @param {Axis} axis @param {string} askedA @param {string} askedB @returns {Promise<Drawing>} */
async function drawAxis(outer, axis, askedA, askedB) {
  const context = await widened(outer, axis);
  const found = findField(context, axis, [askedA, askedB].filter(Boolean));
  if (!found) return { body: [noPair(context, axis)], exports: () => [] };
  const { cells, fields } = found;
  const question = { axis, cells };
  const sides = [...new Set(cells.map(axis.sideOf))].filter((side) => side !== null).sort(byName);
  const [a, b] = chosenSides(
    context,
    question,
    fields,
    [askedA, askedB].map((side) => sideNamed(sides, side)),
  );

  const said = fields.flatMap(({ kind, contests }) => withKind(kind, findingOf(contests, a, b)));
  const inAllTests = axis.own ? said : inEveryTest(question, a, b);
  const findings = inAllTests.map(({ finding }) => finding);
  const withDeeper = deepener(axis, cells);
  const sentences = said.map(({ kind, finding }) => {
    const open = () => showPairs(context.site, axis, finding, finding.pairs);
    return sentence(
      kind,
      findingSentence(axis, withDeeper(finding)),
      dialogLink(`pairs:${kind}`, open, evidenceWords(finding), "evidence"),
    );
  });
  const notes = findings.length
    ? [
        ageNote(axis, findings),
        otherDifferences(axis, findings.flatMap(pairedCells)),
        ...failureNotes(axis, cells, a, b),
      ]
    : [];
  const title = [
    `${axis.label(a)} against ${axis.label(b)}`,
    muted(` ${placeWords(context, question)} `),
    legendLink(context.site, axis),
  ];
  const hasRivals = sidesIn(fields.flatMap(({ contests }) => contests)).length > 2;
  const rivals =
    hasRivals &&
    h(
      "section",
      { class: "card" },
      h("h3", {}, `Each ${sideNoun(axis)} against ${axis.label(a)}`),
      rivalTable(context, question, fields, a, 30),
    );
  const cards = inAllTests.map(({ kind, finding }) => kindCard(context, axis, kind, finding));
  return {
    controls: axis.noun === "tag" ? [] : sideMenus(context, axis, sides, a, b),
    stats: plural(
      findings.reduce((sum, { pairs }) => sum + pairs.length, 0),
      "pair",
    ),
    verdict: [
      h("h2", { class: "board-title" }, title),
      ...(findings.length && takesAdvice(axis, findings[0])
        ? [h("p", { class: "advice" }, phraseNodes(advice(axis, findings)))]
        : []),
      ...sentences,
      ...noteLine(notes),
    ],
    body: [h("div", { class: "cards pair-cards" }, cards.length ? cards : noPair(context, axis), rivals)],
    exports: () => [
      {
        title: "Speed of A over that of B",
        header: FIGURE_HEADER,
        rows: findings.flatMap((finding) => figureRows(axis, finding)),
      },
    ],
    records: async () => [exportPairs(axis, findings)],
  };
}

/** A link may name a build by its number or by its commit alone. @param {string[]} sides @param {string} asked */
const sideNamed = (sides, asked) =>
  sides.find((side) => side === asked) ?? sides.find((side) => asked && side.split(/[ ()]/).includes(asked)) ?? "";

/** @param {Kind} kind @param {Finding | null} finding */
const withKind = (kind, finding) => (finding ? [{ kind, finding }] : []);

/** A sentence on backends or machines is of one test, and the tables are of all. @param {Question} question
 * @param {string} a @param {string} b */
function inEveryTest({ axis, cells }, a, b) {
  const theirs = cells.filter((cell) => [a, b].includes(axis.sideOf(cell) ?? ""));
  return KINDS.flatMap((kind) =>
    withKind(
      kind,
      findingOf(
        contestsOf(
          theirs.filter(({ test }) => test.kind === kind),
          axis,
        ),
        a,
        b,
      ),
    ),
  );
}

/** A side that the link leaves open is the one that the first screen would name. @param {Context} context
 * @param {Question} question @param {Parameters<typeof verdictsIn>[1]} fields @param {string[]} asked */
function chosenSides(context, question, fields, [a, b]) {
  if (question.axis.noun === "tag") return [question.axis.by, NONE];
  if (a && b) return [a, b];
  const baseline = a || b || chosenBaseline(context);
  const first = fields.slice(0, 1);
  const verdict = (baseline && verdictsIn({ ...question, baseline }, fields)[0]) || verdictsIn(question, first)[0];
  const usual = verdict ? [verdict.finding.a, verdict.finding.b] : sidesIn(contestsOf(question.cells, question.axis));
  const other = usual.find((side) => side !== baseline) ?? "";
  if (a) return [a, other];
  return b || usual.includes(baseline) ? [other, baseline] : usual;
}

/** @param {Context} context @param {Axis} axis @param {string[]} sides @param {string} a @param {string} b */
function sideMenus(context, axis, sides, a, b) {
  /** @type {Choices} */
  const choices = sides.map((side) => [side, axis.label(side)]);
  const change = (/** @type {string} */ first, /** @type {string} */ second) => ({
    options: { ...AFRESH, by: axis.by, a: first, b: second },
  });
  /** @type {Menu[]} */
  const menus = [
    { id: "option-a", label: "A", choices, chosen: a, usual: a, change: (side) => change(side, side === b ? a : b) },
    { id: "option-b", label: "B", choices, chosen: b, usual: b, change: (side) => change(side === a ? b : a, side) },
  ];
  return menus.map((menu) => menuField(context, menu));
}

/** @param {Context} context @param {Axis} axis @param {Kind} kind @param {Finding} finding */
function kindCard(context, axis, kind, finding) {
  const models = byModel(finding.pairs);
  return h(
    "section",
    { class: "card", "data-kind": kind },
    h("h3", {}, KIND_NAMES[kind], muted(` speed of ${axis.label(finding.a)} over that of ${axis.label(finding.b)}`)),
    (models.length > 1 || finding.pairs.length > 1) && testTable(context, axis, finding),
    gainPlot(models),
    modelTable(context, axis, finding, models),
  );
}

/** @param {Context} context @param {Axis} axis */
function noPair(context, axis) {
  const also = axis.own ? ", and agree in all else that their logs record" : ", with the same number of GPUs";
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, "There is no pair to compare"),
    h("p", {}, `A pair is two results of one model and test that differ in the ${axis.noun}${also}.`),
    stateLink(context, { options: { ...AFRESH, by: "" } }, "See what can be compared"),
  );
}
