// The evidence behind a verdict, one click away: scores, coverage and method, or the pairs of runs.

/** @import {SiteData} from "../types.js" */
/** @import {Ratio} from "../core/baseline.js" */
/** @import {Field} from "../core/ranking.js" */
import { formatReading, formatRow, formatSome, formatTest, formatTimes, KIND_NAMES, plural } from "../core/format.js";
import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { dialogLink, listTable, muted, pairList } from "./widgets.js";

export const SCORES = "Scores and method";
const MOST_ROWS = 200;

/** @type {[string, string][]} */
const METHOD = [
  [
    "Wins",
    "Each contestant is taken at its best for each model. It wins a model only if it leads the next by more than their combined spread. A tie is never a win.",
  ],
  [
    "Score",
    "Its typical share of the best speed: the geometric mean, over the models that every ranked contestant finished. 100% on one model and 25% on another is 50%. One that finished under half of the models compared has no score. Scores within one point are a tie.",
  ],
  ["Filters", "All of this is worked out from what the filters leave, at the chosen context. Nothing is averaged."],
];

/** @param {Field["ranking"]} ranking */
const shareScored = ({ scored, all }) => scored.length / all.length || 1;

/** Returns the link to the scores. Its text gives the coverage, where that is not whole.
 * @param {(Field & {place?: string})[]} fields */
export function scoresLink(fields) {
  const { scored, all } = fields
    .map(({ ranking }) => ranking)
    .reduce((a, b) => (shareScored(b) < shareScored(a) ? b : a));
  const isAlike = fields.every(
    ({ ranking }) => ranking.scored.length === scored.length && ranking.all.length === all.length,
  );
  const coverage = `Ranked on ${isAlike ? "" : "as few as "}${scored.length} of ${plural(all.length, "model")}`;
  const open = () => showDetails(SCORES, fields.flatMap(scoreTable), h("h3", {}, "Method"), pairList(METHOD));
  return dialogLink("method", open, scored.length && scored.length < all.length ? coverage : SCORES);
}

/** @param {Field & {place?: string}} field */
function scoreTable({ kind, axis, place, ranking: { standings, all, contested, scored } }) {
  const rows = standings.map(({ name, score, wins, finished }) => [
    name,
    score === null ? "not ranked" : `${score.toFixed(1)}%`,
    `${wins} of ${contested.length}`,
    `${finished} of ${contested.length}`,
  ]);
  const counted = new Set(scored);
  const leftOut = all.filter((contest) => !counted.has(contest)).slice(0, MOST_ROWS);
  const ranBy = leftOut.map(({ model, entrants }) => {
    const names = entrants.map(({ name }) => name);
    return [model, formatSome(names, 4)];
  });
  const title = KIND_NAMES[kind] + (place ? `, ${place}` : "");
  const tests = formatSome([...new Set(contested.map(({ test }) => test))], 4);
  return [
    h("h3", {}, title, muted(` ${tests}, scored on ${scored.length} of ${plural(all.length, "model")}`)),
    listTable(title, [axis[0].toUpperCase() + axis.slice(1), "#Score", "#Models won", "#Models finished"], rows),
    leftOut.length > 0 && listTable(`${title}, not scored`, ["Not in the scores", "Has results from"], ranBy),
  ];
}

/** @param {SiteData} site @param {Ratio[]} ratios */
export function pairsLink(site, ratios) {
  function open() {
    const rows = ratios
      .toSorted((a, b) => b.value - a.value)
      .map(({ cell, baseline, value }) => [
        formatRow(site, cell.row),
        formatTest(cell.test),
        formatReading(cell.tps),
        formatReading(baseline.tps),
        formatTimes(value),
      ]);
    const header = ["Model", "Test", `#${ratios[0].cell.column.key}`, `#${ratios[0].baseline.column.key}`, "#Ratio"];
    const rule = "The two runs of each pair have the same recorded settings. Within 5%, or their spread, is unchanged.";
    showDetails("Pairs of runs", h("p", {}, rule), listTable("Pairs of runs", header, rows));
  }
  return dialogLink("pairs", open, `From ${plural(ratios.length, "pair")} of runs`);
}
