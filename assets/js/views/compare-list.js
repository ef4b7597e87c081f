// Compare with nothing picked: the findings between machines, and those of each experiment.

/** @import {Cell, Context, Drawing, Export} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Verdict} from "../core/verdicts.js" */
/** @import {Answer} from "../core/headline.js" */
import { BACKENDS, CAMPAIGNS, VARIANTS } from "../core/axes.js";
import { isSound } from "../core/contests.js";
import { findingOf } from "../core/findings.js";
import { placesOf } from "../core/headline.js";
import { advice } from "../core/sentences.js";
import { studiesIn } from "../core/studies.js";
import { verdictsOn } from "../core/verdicts.js";
import { chosenBaseline } from "../ui/baseline.js";
import { noteLine, quietLine } from "../ui/caveats.js";
import { h } from "../ui/dom.js";
import { loadCampaigns } from "../ui/scopes.js";
import {
  answerSentences,
  cellsBehind,
  comparedCells,
  otherDifferences,
  phraseNodes,
  placeWords,
} from "../ui/verdict.js";
import { emptyState, firstItems } from "../ui/widgets.js";
import { axisTitle, legendLink, takesAdvice } from "./compare-axes.js";
import { FIGURE_HEADER, figureRows } from "./compare-exports.js";
import { failureNotes } from "./compare-notes.js";
import { byTest, testTable } from "./compare-tables.js";

const MOST_TESTS = 6;

/** @param {Context} context @param {Axis[]} axes @returns {Promise<Drawing>} */
export async function drawFindingList(context, axes) {
  const cells = comparedCells(context);
  const ofMachines = axes.filter(({ noun }) => noun === "machine").flatMap((axis) => answersTo({ axis, cells }));
  const places = placesOf(cells, VARIANTS).filter(hasChoices);
  const [shown, more] = firstItems(context, places, 12);
  const sections = [{ title: "", answers: ofMachines }];
  if (context.site.experiments.length > 1) sections.push(...acrossExperiments(context, cells));
  for (const here of shown) {
    const title = placeWords(context, { axis: VARIANTS, cells: here });
    sections.push({ title, answers: await answersIn(context, axes, here) });
  }
  const found = sections.filter(({ answers }) => answers.length);
  const body = found.map(({ title, answers }) =>
    h(
      "section",
      { class: "section" },
      title && h("h2", { class: "board-title" }, title),
      answers.map((answer) => card(context, answer, title)),
    ),
  );
  const nothing = "No two results shown differ in just one thing, such as the backend or a setting.";
  return {
    verdict: quietLine(context, []),
    body: body.length || more.length ? [...body, ...more] : [emptyState(context, nothing)],
    exports: () => [exportFindings(found)],
  };
}

/** Says quickly whether a place may have a finding. @param {Cell[]} cells */
function hasChoices(cells) {
  const [{ column, setup, sheet }] = cells;
  return sheet.machine.campaigns.length > 1 || cells.some((cell) => cell.column !== column || cell.setup !== setup);
}

/** @param {Omit<Answer, "verdicts">} question @returns {Answer[]} */
function answersTo(question) {
  const verdicts = verdictsOn(question);
  return verdicts.length ? [{ ...question, verdicts }] : [];
}

/** Backends meet in any experiment of their machine. @param {Context} context @param {Cell[]} cells */
function acrossExperiments(context, cells) {
  const spans = (/** @type {Cell[]} */ here) => here.some(({ sheet }) => sheet.machine !== here[0].sheet.machine);
  return placesOf(cells, BACKENDS)
    .filter(spans)
    .map((here) => ({
      title: [placeWords(context, { axis: BACKENDS, cells: here }), "All experiments"].filter(Boolean).join(": "),
      answers: answersTo({ axis: BACKENDS, cells: here }),
    }));
}

/** The last two campaigns stand for the builds too. @param {Context} context @param {Axis[]} axes
 * @param {Cell[]} cells Of one experiment and machine. */
async function answersIn(context, axes, cells) {
  const { site } = context;
  const { machine } = cells[0].sheet;
  const lastTwo = machine.campaigns.length > 1 && (await loadCampaigns(site, [machine], 2));
  const ofCampaigns = lastTwo
    ? answersTo({ axis: CAMPAIGNS, cells: comparedCells({ ...context, scope: lastTwo }) })
    : [];
  const skipped = ["machine", "campaign", ofCampaigns.length && "build"];
  const baseline =
    chosenBaseline(context) || site.experiments.find(({ name }) => name === machine.experiment)?.baseline;
  const answers = axes
    .filter(({ noun }) => !skipped.includes(noun))
    .flatMap((axis) => {
      const isBaselineHere =
        ["backend", "variant"].includes(axis.noun) && cells.some((cell) => axis.sideOf(cell) === baseline);
      const against = isBaselineHere ? answersTo({ axis, cells, baseline }) : [];
      if (against.length) return against;
      return (axis === VARIANTS ? studiesIn(cells) : [cells]).flatMap((study) => answersTo({ axis, cells: study }));
    });
  return [...answers, ...ofCampaigns];
}

/** @param {Context} context @param {Answer} answer @param {string} place */
function card(context, answer, place) {
  const { axis, cells, verdicts } = answer;
  const [{ finding: first }] = verdicts;
  // A third side may be the best, even where it has no pair.
  const isAdvised =
    takesAdvice(axis, first) && new Set(cells.filter(isSound).map(axis.sideOf).filter(Boolean)).size === 2;
  const likeFirst = (/** @type {Verdict} */ { finding, contests }) =>
    finding.a === first.a && finding.b === first.b ? finding : findingOf(contests, first.a, first.b);
  const findings = isAdvised ? verdicts.flatMap((verdict) => likeFirst(verdict) ?? []) : [];
  const hasTables = axis.noun === "tag" && verdicts.every(({ finding }) => byTest(finding.pairs).length <= MOST_TESTS);
  const sentences = answerSentences(context, answer).map((sentence, at) =>
    h("div", { "data-kind": verdicts[at].kind }, sentence, hasTables && testTable(context, axis, verdicts[at].finding)),
  );
  return h(
    "div",
    { class: "card comparison", "data-by": axis.by },
    h("div", { class: "section-top" }, h(place ? "h3" : "h2", {}, axisTitle(axis)), legendLink(context.site, axis)),
    findings.length > 0 && h("p", { class: "advice" }, phraseNodes(advice(axis, findings))),
    h("div", { class: "sides" }, sentences),
    noteLine(axis.own ? failureNotes(axis, cells, first.a, first.b) : [otherDifferences(axis, cellsBehind(answer))]),
  );
}

/** @param {{title: string, answers: Answer[]}[]} sections @returns {Export} */
function exportFindings(sections) {
  const rows = sections.flatMap(({ title, answers }) =>
    answers.flatMap(({ axis, verdicts }) =>
      verdicts.flatMap(({ finding }) => figureRows(axis, finding).map((row) => [title, axisTitle(axis), ...row])),
    ),
  );
  return { title: "Speed of A over that of B", header: ["Where", "Comparison", ...FIGURE_HEADER], rows };
}
