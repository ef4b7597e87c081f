// One model's answer in Plan: its times, its setup, its memory, and the way to its commands.

/** @import {Cell, Context, SiteData} from "../types.js" */
/** @import {Fit} from "../core/fits.js" */
/** @import {Answer, Estimate, Stage} from "../core/plans.js" */
import { formatCount, formatReading, formatRow, withGpus } from "../core/format.js";
import { reserveOf } from "../core/memory.js";
import { doubtOf } from "../core/places.js";
import { doubtMark } from "../ui/cell-text.js";
import { serverBlock } from "../ui/commands.js";
import { showCell } from "../ui/details.js";
import { showDetails } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { modelName } from "../ui/names.js";
import { machineNames } from "../ui/scopes.js";
import { dialogLink, muted } from "../ui/widgets.js";

/** @typedef {{tokens: number, memory: number | null, widest: number}} Scale The bars end at `widest` GiB. */

export const PLAN_HEADER = ["Model", "#Total", "#First token", "Setup", "Memory", "To run it"];
export const MEMORY_PARTS = /** @type {const} */ (["weights", "cache", "compute"]);

/** @param {number} gib */
const formatGib = (gib) => `${gib.toFixed(gib < 1 ? 2 : 1)} GiB`;

const MINUTES_FROM = 120; // seconds

/** @param {{beyond: number, isBound: boolean}} time */
export const hedge = ({ beyond, isBound }) => (isBound ? "at least" : beyond ? "about" : "");

/** @param {number} seconds @param {{beyond: number, isBound: boolean}} time */
function formatTime(seconds, time) {
  const figure = seconds < MINUTES_FROM ? `${formatReading(seconds)} s` : `${(seconds / 60).toFixed(1)} min`;
  return `${hedge(time)} ${figure}`.trim();
}

/** @param {Cell} cell */
const cacheType = ({ setup }) => String(setup.meant.type_k ?? "f16");

/** Returns a name with the machine and the GPUs of a run, where the page does not already say them.
 * @param {Context} context @param {string} name @param {Cell} cell */
export function withPlace({ scope }, name, { row, sheet, setup }) {
  if (machineNames(scope).length > 1) return `${name} on ${withGpus(sheet.machine.label, setup.gpus)}`;
  return row.badges.length ? name : withGpus(name, setup.gpus);
}

/** @param {Pick<Answer, "cell" | "fit">} answer @param {number | null} memory */
function formatNeed({ cell, fit: { answer, basis, usage, tokens } }, memory) {
  const isClose = memory !== null && Math.abs(usage.total - memory) < 0.1;
  const total = isClose ? `${usage.total.toFixed(2)} GiB` : formatGib(usage.total);
  if (basis === "refused") {
    const asked = usage.total ? `, asking for ${total}` : "";
    return `It ran out of memory at depth ${formatCount(tokens)}${asked}`;
  }
  const ran = memory === null && tokens > 0 && `longest run ${formatCount(tokens)} tokens`;
  const need = `${answer === "fits" ? "" : "About "}${total}`;
  if (basis === "need") return answer === "over" ? `Needs ${total}` : [need, ran].filter(Boolean).join("; ");
  if (basis === "nothing") return ["Not measured", ran].filter(Boolean).join("; ");
  if (answer === "over" && usage.total > (memory ?? 0)) return `The weights alone are ${total}`;
  if (answer === "over")
    return `The weights are ${total}, and llama.cpp itself takes about ${formatGib(reserveOf(cell))}`;
  const room = (memory ?? 0) - usage.total - reserveOf(cell);
  return `Weights ${total}${ran ? `; ${ran}` : `, ${formatGib(room)} left for the context`}`;
}

/** Says how much memory a model needs, and what a smaller cache does about it. @param {Answer} answer
 * @param {number} tokens @param {number | null} memory @returns {string[]} The first is the need, and the others are notes. */
export function memoryTexts({ cell, fit, tooLarge }, tokens, memory) {
  const isSmaller = !/^b?f(16|32)$/.test(cacheType(cell));
  const larger = tooLarge.find((other) => cacheType(other.cell) !== cacheType(cell));
  const notes = [];
  if (fit.answer !== "over" && isSmaller && larger) {
    const why = larger.fit.basis === "need" ? `needs ${formatGib(larger.fit.usage.total)}` : "does not fit";
    notes.push(`Only with the ${cacheType(cell)} cache: ${cacheType(larger.cell)} ${why}`);
  }
  if (fit.answer === "over" && fit.basis !== "weights")
    notes.push(isSmaller ? `That is with the smaller ${cacheType(cell)} cache` : "No smaller cache type was measured");
  if (fit.usage.beside >= 1) notes.push(`Also ${formatGib(fit.usage.beside)} of system memory`);
  if (cell.row.trainedContext && tokens > cell.row.trainedContext)
    notes.push(`The model was trained for only ${formatCount(cell.row.trainedContext)} tokens`);
  return [formatNeed({ cell, fit }, memory), ...notes];
}

/** @param {Fit} fit @param {Scale} scale */
function memoryBar({ basis, usage }, { memory, widest }) {
  const width = (/** @type {number} */ gib) => `width: ${(100 * gib) / widest}%`;
  const rest = usage.total - usage.weights - usage.cache - usage.compute;
  const parts = MEMORY_PARTS.map((part) =>
    h("span", { class: part, style: width(usage[part]), title: `${part} ${formatGib(usage[part])}` }),
  );
  const limit = memory !== null && h("i", { style: `left: ${(100 * memory) / widest}%` });
  return (
    (basis === "need" || basis === "weights") &&
    h("span", { class: "memory-bar" }, parts, h("span", { class: "rest", style: width(rest) }), limit)
  );
}

/** Returns the total time and the time to the first token. A model that does not fit has neither.
 * @param {Answer} answer */
const timeTexts = ({ fit, estimate }) =>
  estimate && fit.answer !== "over"
    ? [formatTime(estimate.total, estimate), formatTime(estimate.reading.seconds, estimate.reading)]
    : ["", ""];

/** @param {Context} context @param {Answer} answer @param {Scale} scale */
export function planRow(context, answer, scale) {
  const { cell, fit, estimate } = answer;
  const [total, first] = timeTexts(answer);
  const [need, ...notes] = memoryTexts(answer, scale.tokens, scale.memory);
  const warnings = notes.map((note) => h("small", { class: "warning" }, `${note} `));
  const open = () => estimate && showCommands(context.site, estimate, scale.tokens);
  return [
    modelName(context.site, cell.row),
    total && h("strong", {}, total),
    first,
    fit.answer === "over" && fit.basis === "weights" ? "" : withPlace(context, cell.column.key, cell),
    h("div", { class: "need" }, memoryBar(fit, scale), h("span", {}, `${need} `, warnings)),
    estimate &&
      fit.answer !== "over" &&
      dialogLink(`commands:${cell.row.key}`, open, cell.setup.commands ? "Command" : "Speeds"),
  ];
}

/** The deepest run that an estimate rests on gives the settings. @param {SiteData} site @param {Estimate} estimate
 * @param {number} tokens */
function showCommands(site, { cell, reading, writing }, tokens) {
  const deepest = [reading, writing].flatMap(({ cells }) => cells.slice(-1));
  showDetails(
    formatRow(site, cell.row),
    serverBlock(deepest[0], tokens),
    h("h3", {}, "The estimate rests on these speeds"),
    [reading, writing].map((stage) => rateList(site, stage)),
  );
}

/** @param {SiteData} site @param {Stage} stage */
function rateList(site, { cells }) {
  const rates = cells.flatMap((cell, index) => [
    index > 0 && muted(", "),
    cell.test.name !== cells[index - 1]?.test.name && muted(`${cell.test.name} `),
    doubtMark(doubtOf(cell)),
    dialogLink("", () => showCell(site, cell, []), formatReading(cell.tps), "is-quiet"),
    muted(` t/s at depth ${formatCount(cell.test.depth)}`),
  ]);
  return h("p", { class: "rates" }, rates, " ");
}
