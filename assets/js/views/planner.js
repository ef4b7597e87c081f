// Which models fit in the reader's memory, how long the reader's request takes on them, and what to type.

/** @import {Cell, Context, Drawing, Export} from "../types.js" */
/** @import {Answer, Curve, Job} from "../core/plans.js" */
/** @import {Scale} from "./plan-rows.js" */
import { findDifferences } from "../core/differences.js";
import { chosenSettings, modelFilter, settingFilter } from "../core/filter.js";
import { ANSWERS, fitOf } from "../core/fits.js";
import { formatCount, formatReading, formatRow, formatSome, plural } from "../core/format.js";
import { RESERVE_MIB } from "../core/memory.js";
import { doubtOf, withDoubt } from "../core/places.js";
import { answerFor, curvesOf } from "../core/plans.js";
import { differenceNote, quietLine } from "../ui/caveats.js";
import { h } from "../ui/dom.js";
import { loadGauge } from "../ui/gauge.js";
import { machineNames } from "../ui/scopes.js";
import { emptyState, firstItems, listTable, muted } from "../ui/widgets.js";
import { askedPlan } from "./plan-fields.js";
import { hedge, MEMORY_PARTS, memoryTexts, PLAN_HEADER, planRow, withPlace } from "./plan-rows.js";

const TIMES =
  "Times are estimated from the measured speeds as the context fills. “About” marks a request that goes past the deepest measurement, and “at least” one where the logs do not show how it slows down.";
const MEMORY = `Memory is worked out from what the runs allocated, plus ${RESERVE_MIB} MiB on each GPU for its driver, as CUDA needed on one card.`;
const ONLY_WEIGHTS =
  "Only the weights are known here, and the cache needs more. The owner can add the rest by running llama-bench with -v, as sitegen run does.";
const NO_MEMORY = "Memory is read only from llama-bench, so it is not known for this tool.";

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawPlanner(context) {
  const { site, scope } = context;
  const { toolbar, job, memory, limit, problem } = askedPlan(context);
  const frame = { toolbar, depths: [] }; // A request has its own sizes, so Plan offers no depth.
  if (problem) return { ...frame, body: [h("p", { class: "empty", role: "alert" }, problem)], exports: () => [] };

  const tokens = job.prompt + job.reply;
  const gauge = await loadGauge(site, scope);
  const models = shownCurves(context);
  const allowed = models.filter(([{ cell }]) => limit === null || (cell.row.size !== null && cell.row.size <= limit));
  const advice = models.length ? `No model is known to be within ${limit} GiB. Raise the size limit.` : "";
  if (!allowed.length) return { ...frame, body: [emptyState(context, advice)], exports: () => [] };

  const found = allowed.map((curves) => answerFor(curves, job, (curve) => fitOf(curve, gauge, tokens, memory)));
  const isListed = (/** @type {Answer} */ { estimate, fit }) =>
    Boolean(estimate) || fit.answer === "over" || (memory !== null && fit.basis === "need");
  const answered = found.filter((answer) => answer !== undefined);
  const answers = inOrder(answered.filter(isListed), memory !== null);
  const failing = allowed.filter((_, place) => !found[place]).map(([{ cell }]) => cell);
  const unmeasured = answered.filter((answer) => !isListed(answer)).map(({ cell }) => cell);
  const unsized = models.map(([{ cell }]) => cell).filter(({ row }) => limit !== null && row.size === null);
  const compared = answers.flatMap(({ compared }) => [
    compared.flatMap(({ reading }) => reading.cells.at(-1) ?? []),
    compared.flatMap(({ writing }) => writing.cells.at(-1) ?? []),
  ]);
  const isMeasured = scope.measurements.includes("device_mib");
  return {
    ...frame,
    verdict: [
      h("p", { class: "advice" }, placeSentence(context, memory)),
      ...quietLine(context, [differenceNote(findDifferences(compared))]),
    ],
    body: [
      ...planTables(context, answers, tokens, memory),
      ...leftOut(context, failing, "as runs that this request needs failed"),
      ...leftOut(
        context,
        unmeasured,
        "for lack of a prompt or generation speed of one setup where the request needs it",
      ),
      ...leftOut(context, unsized, "for lack of a known size"),
      ...(isMeasured ? [memoryKey()] : []),
      h(
        "p",
        { class: "lead muted" },
        TIMES,
        " ",
        isMeasured ? MEMORY : site.tool === "llama-bench" ? ONLY_WEIGHTS : NO_MEMORY,
      ),
    ],
    exports: () => [exportPlans(context, answers, job, memory)],
  };
}

/** Says which machine the answers are for. @param {Context} context @param {number | null} memory */
function placeSentence({ scope }, memory) {
  const [{ machine }] = scope.sheets;
  const only = machine.isRecorded ? machine.label : "the machine that ran these logs";
  const place = machineNames(scope).length > 1 ? "the machine named in each line" : only;
  return memory === null
    ? `What fits, and the times, are for ${place}. Enter your memory to see what fits in it.`
    : `What fits is for your ${memory} GiB. The times are for ${place}, so yours may differ.`;
}

/** What is surest to fit comes first. Of that, it is the largest in the reader's memory, and else the quickest.
 * A time that is only a lower bound follows the others. @param {Answer[]} answers @param {boolean} hasMemory */
function inOrder(answers, hasMemory) {
  const place = (/** @type {Answer} */ { fit }) => Object.keys(ANSWERS).indexOf(fit.answer);
  const size = (/** @type {Answer} */ { cell, fit }) => (cell.row.size ?? 0) * (fit.answer === "over" ? 1 : -1);
  const isBound = (/** @type {Answer} */ { estimate }) => Number(estimate?.isBound ?? true);
  const key = (/** @type {Answer} */ answer) => (hasMemory ? size(answer) : (answer.estimate?.total ?? 0));
  return answers.sort((a, b) => place(a) - place(b) || isBound(a) - isBound(b) || key(a) - key(b));
}

/** @param {Context} context @returns {Curve[][]} */
function shownCurves({ scope, state }) {
  const [hasModel, hasSettings] = [modelFilter(scope, state), settingFilter(scope, state)];
  const isShown = (/** @type {Curve} */ { cell }) =>
    hasModel(cell.row, cell.sheet.machine) && !state.hide.includes(cell.column.key);
  const narrow = (/** @type {Curve} */ curve) => ({
    ...curve,
    pp: curve.pp.filter(hasSettings),
    tg: curve.tg.filter(hasSettings),
    failures: curve.failures.filter(hasSettings),
  });
  const shown = curvesOf(scope).map((curves) => curves.filter(isShown));
  const hasRuns = (/** @type {Curve} */ { pp, tg, failures }) => pp.length + tg.length + failures.length > 0;
  const isNarrowed = chosenSettings(scope, state).length > 0;
  const chosen = isNarrowed ? shown.map((curves) => curves.map(narrow).filter(hasRuns)) : shown;
  return chosen.filter((curves) => curves.length);
}

/** Returns a table for each answer. @param {Context} context
 * @param {Answer[]} answers @param {number} tokens @param {number | null} memory */
function planTables(context, answers, tokens, memory) {
  const [shown, more] = firstItems(context, answers, 50);
  /** @type {Scale} */
  const scale = {
    tokens,
    memory,
    widest: memory
      ? 1.25 * memory
      : Math.max(...shown.map(({ fit }) => (fit.basis === "refused" ? 0 : fit.usage.total))),
  };
  const tables = [...Map.groupBy(shown, ({ fit }) => fit.answer)].flatMap(([answer, alike]) => {
    const count = answers.filter(({ fit }) => fit.answer === answer).length;
    const facts = muted(
      ` ${plural(count, lineNoun(context))}, with ${formatCount(tokens)} tokens${memory === null ? "" : ` in ${memory} GiB`}`,
    );
    const order = count > 1 && answer !== "over" && muted(memory === null ? " · quickest first" : " · largest first");
    const title = h("h2", { class: "board-title" }, ANSWERS[answer], facts, order);
    const table = listTable(
      ANSWERS[answer],
      PLAN_HEADER,
      alike.map((one) => planRow(context, one, scale)),
    );
    table.dataset.answer = answer;
    return [title, table];
  });
  return [...tables, ...more];
}

/** A model has a line for each machine. @param {Context} context */
const lineNoun = ({ scope }) => (machineNames(scope).length > 1 ? "setup" : "model");

function memoryKey() {
  const parts = MEMORY_PARTS.map((part) => h("span", {}, h("i", { class: part }), part));
  return h(
    "p",
    { class: "lead memory-key" },
    parts,
    h("span", {}, h("i", { class: "rest" }), "reserve and other buffers"),
  );
}

/** @param {Context} context @param {Cell[]} cells One of each model. @param {string} reason */
function leftOut(context, cells, reason) {
  const names = cells.map((cell) => withPlace(context, formatRow(context.site, cell.row, []), cell));
  const text = `No estimate for ${plural(names.length, lineNoun(context))}, ${reason}: ${formatSome(names, 5)}.`;
  return names.length ? [h("p", { class: "lead warning" }, text)] : [];
}

/** @param {Context} context @param {Answer[]} answers @param {Job} job @param {number | null} memory
 * @returns {Export} */
function exportPlans(context, answers, { prompt, reply }, memory) {
  const formatRate = (/** @type {Cell} */ cell) =>
    withDoubt(`${cell.test.name} at ${cell.test.depth}: ${formatReading(cell.tps)} t/s`, doubtOf(cell));
  const seconds = (/** @type {number | undefined} */ value) => (value === undefined ? null : Number(value.toFixed(2)));
  const rows = answers.map((answer) => {
    const { cell, fit, estimate } = answer;
    return [
      formatRow(context.site, cell.row),
      withPlace(context, cell.column.key, cell),
      seconds(estimate?.reading.seconds),
      seconds(estimate?.total),
      estimate ? [...estimate.reading.cells, ...estimate.writing.cells].map(formatRate).join(", ") : null,
      estimate ? hedge(estimate) : "",
      memoryTexts(answer, prompt + reply, memory).join(". "),
      ANSWERS[fit.answer],
    ];
  });
  return {
    title: `Estimated seconds for ${prompt} prompt and ${reply} reply tokens`,
    header: [
      "Model",
      "Best backend",
      "First token (s)",
      "Total (s)",
      "Rates used",
      "Bound",
      "Memory",
      memory === null ? "On its machine" : `In ${memory} GiB`,
    ],
    rows,
  };
}
