// Which models fit in the reader's memory, how long the reader's request takes on them, and what to type.

/** @import {Cell, Context, Drawing, Export} from "../types.js" */
/** @import {Answer, Curve, Job} from "../core/plans.js" */
/** @import {Scale} from "./plan-rows.js" */
import { findDifferences } from "../core/differences.js";
import { chosenSettings, modelFilter, settingFilter } from "../core/filter.js";
import { formatCount, formatReading, formatRow, formatSome, plural } from "../core/format.js";
import { fitOf, RESERVE_MIB } from "../core/memory.js";
import { doubtOf, withDoubt } from "../core/places.js";
import { answerFor, curvesOf } from "../core/plans.js";
import { ascending } from "../core/sheet.js";
import { differenceNote, quietLine } from "../ui/caveats.js";
import { h } from "../ui/dom.js";
import { loadGauge } from "../ui/gauge.js";
import { machineNames } from "../ui/scopes.js";
import { emptyState, firstItems, listTable, muted } from "../ui/widgets.js";
import { MEMORY_PARTS, memoryTexts, PLAN_HEADER, planRow, withPlace } from "./plan-rows.js";

const FIELDS = [
  { option: "prompt", label: "Prompt tokens", usual: "2000" },
  { option: "reply", label: "Reply tokens", usual: "500" },
  { option: "memory-gib", label: "Your memory, GiB", usual: "" },
  { option: "max-gib", label: "Largest model, GiB", usual: "" },
];
const ANSWERS = { fits: "Fits", unknown: "Not known", over: "Does not fit" };
const TIMES =
  "Times are estimated from the measured speeds as the context fills. “At least” marks a request that goes past the deepest measurement.";
const MEMORY = `Memory is what the runs allocated, plus ${RESERVE_MIB} MiB on each GPU for its driver, as CUDA needed on one card.`;
const ONLY_WEIGHTS =
  "Only the weights are known here, and the cache needs more. The owner can add the rest by running llama-bench with -v, as sitegen run does.";
const NO_MEMORY = "Memory is read only from llama-bench, so it is not known for this tool.";

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawPlanner(context) {
  const { site, scope, state, depth } = context;
  const texts = FIELDS.map(
    ({ option, usual }) => state.options.get(option) ?? (option === "prompt" ? usualPrompt(context, usual) : usual),
  );
  const toolbar = FIELDS.map((field, index) => numberField(context, field, texts[index]));
  const problem = problemWith(texts);
  if (problem) return { toolbar, body: [h("p", { class: "empty", role: "alert" }, problem)], exports: () => [] };

  const [prompt, reply, memory, limit] = texts.map((text) => (text ? Number(text) : null));
  const job = { start: depth, prompt: prompt ?? 0, reply: reply ?? 0 };
  const tokens = job.start + job.prompt + job.reply;
  const gauge = await loadGauge(site, scope);
  const models = shownCurves(context);
  const allowed = models.filter(([{ cell }]) => limit === null || (cell.row.size !== null && cell.row.size <= limit));
  const advice = models.length ? `No model is known to be within ${limit} GiB. Raise the size limit.` : "";
  if (!allowed.length) return { toolbar, body: [emptyState(context, advice)], exports: () => [] };

  const found = allowed.map((curves) => answerFor(curves, job, (curve) => fitOf(curve, gauge, tokens, memory)));
  const isListed = (/** @type {Answer} */ { estimate, fit }) => Boolean(estimate) || fit.answer !== "unknown";
  const answered = found.filter((answer) => answer !== undefined);
  const answers = inOrder(answered.filter(isListed), memory !== null);
  const failing = allowed.filter((_, place) => !found[place]).map(([{ cell }]) => cell);
  const unmeasured = answered.filter((answer) => !isListed(answer)).map(({ cell }) => cell);
  const unsized = models.map(([{ cell }]) => cell).filter(({ row }) => limit !== null && row.size === null);
  const compared = answers.flatMap(({ compared }) => [
    compared.flatMap(({ reading }) => reading.cells[0] ?? []),
    compared.flatMap(({ writing }) => writing.cells[0] ?? []),
  ]);
  const isMeasured = scope.measurements.includes("device_mib");
  return {
    verdict: quietLine(context, [differenceNote(findDifferences(compared))]),
    toolbar,
    body: [
      ...(isMeasured ? [] : [h("p", { class: "lead muted" }, site.tool === "llama-bench" ? ONLY_WEIGHTS : NO_MEMORY)]),
      ...planTables(context, answers, tokens, memory),
      ...leftOut(context, failing, "as runs that this request needs failed"),
      ...leftOut(
        context,
        unmeasured,
        "for lack of a prompt or generation speed of one setup where the request needs it",
      ),
      ...leftOut(context, unsized, "for lack of a known size"),
      ...(isMeasured ? [memoryKey()] : []),
      h("p", { class: "lead muted" }, TIMES, isMeasured && ` ${MEMORY}`),
    ],
    exports: () => [exportPlans(context, answers, job, memory)],
  };
}

/** Other tools time generation only after their own prompt, so a shorter one would have no estimate.
 * @param {Context} context @param {string} usual */
function usualPrompt({ site, scope, depth }, usual) {
  const replies = scope.sheets.flatMap(({ tests }) => tests.filter(({ kind }) => kind === "tg"));
  const [shallowest = 0] = site.tool === "llama-bench" ? [] : ascending(replies.map((test) => test.depth));
  return String(Math.max(Number(usual), shallowest - depth));
}

/** With the reader's memory, what fits comes first, and of that the largest. Else the quickest comes first.
 * @param {Answer[]} answers @param {boolean} hasMemory */
function inOrder(answers, hasMemory) {
  const place = (/** @type {Answer} */ { fit }) => Object.keys(ANSWERS).indexOf(fit.answer);
  const size = (/** @type {Answer} */ { cell, fit }) => (cell.row.size ?? 0) * (fit.answer === "over" ? 1 : -1);
  const isBound = (/** @type {Answer} */ { estimate }) => Math.sign(estimate?.beyond ?? 0);
  if (hasMemory) return answers.sort((a, b) => place(a) - place(b) || size(a) - size(b));
  return answers.sort((a, b) => isBound(a) - isBound(b) || (a.estimate?.total ?? 0) - (b.estimate?.total ?? 0));
}

/** Says what is wrong with the numbers that the reader gave, if anything. @param {string[]} texts */
function problemWith(texts) {
  const wrong = texts.findIndex((text) => !Number.isFinite(Number(text)) || Number(text) < 0);
  if (wrong >= 0) return `“${FIELDS[wrong].label}” must be a number, 0 or more.`;
  return Number(texts[0]) + Number(texts[1]) > 0 ? "" : "Ask for at least one token of prompt or reply.";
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
  const chosen = chosenSettings(scope, state).length ? shown.map((curves) => curves.map(narrow)) : shown;
  return chosen.filter((curves) => curves.length);
}

/** Returns a table for each answer, or one for all where the reader gave no memory. @param {Context} context
 * @param {Answer[]} answers @param {number} tokens @param {number | null} memory */
function planTables(context, answers, tokens, memory) {
  const [shown, more] = firstItems(context, answers, 50);
  /** @type {Scale} */
  const scale = {
    tokens,
    memory,
    widest: memory ? 1.25 * memory : Math.max(...shown.map(({ fit }) => fit.usage.total)),
  };
  const tables = [...Map.groupBy(shown, ({ fit }) => fit.answer)].flatMap(([answer, alike]) => {
    const count = answers.filter(({ fit }) => fit.answer === answer).length;
    const facts = muted(` ${plural(count, lineNoun(context))}, with ${formatCount(tokens)} tokens in ${memory} GiB`);
    const title = h("h2", { class: "board-title" }, ANSWERS[answer], facts);
    const table = listTable(
      memory === null ? "Estimates" : ANSWERS[answer],
      PLAN_HEADER,
      alike.map((one) => planRow(context, one, scale)),
    );
    table.dataset.answer = answer;
    return memory === null ? [table] : [title, table];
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
function exportPlans(context, answers, { start, prompt, reply }, memory) {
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
      estimate?.beyond ? "at least" : "",
      memoryTexts(answer, start + prompt + reply).join(". "),
      memory === null ? null : ANSWERS[fit.answer],
    ];
  });
  return {
    title: `Estimated seconds for ${prompt} prompt and ${reply} reply tokens from depth ${start}`,
    header: [
      "Model",
      "Best backend",
      "First token (s)",
      "Total (s)",
      "Rates used",
      "Bound",
      "Memory",
      `In ${memory ?? "your"} GiB`,
    ],
    rows,
  };
}

/** An emptied count of tokens is 0, and an emptied limit is none. @param {Context} context
 * @param {typeof FIELDS[number]} field @param {string} value */
function numberField({ update }, { option, label, usual }, value) {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    id: `option-${option}`,
    "data-key": option,
    type: "number",
    min: 0,
    step: "any",
    placeholder: !usual && "any",
    value,
    oninput: () => update({ options: { [option]: input.value || (usual ? "0" : "") } }, option),
  });
  // The size limit is for links that have one. The reader's memory says more.
  return h("label", { class: "field", hidden: option === "max-gib" && !value }, label, input);
}
