// How long a request of the reader's own size would take.

/** @import {Cell, Context, Drawing, Export, SiteData} from "../types.js" */
/** @import {Curve, Job, Plan, Stage} from "../core/plans.js" */
import { findDifferences } from "../core/differences.js";
import { chosenSettings, modelFilter, settingFilter } from "../core/filter.js";
import { formatCount, formatReading, formatRow, formatSome, plural, withGpus } from "../core/format.js";
import { doubtOf, withDoubt } from "../core/places.js";
import { curvesOf, plan } from "../core/plans.js";
import { differenceNote, quietLine } from "../ui/caveats.js";
import { doubtMark } from "../ui/cell-text.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { modelName } from "../ui/names.js";
import { machineNames } from "../ui/scopes.js";
import { dialogLink, emptyState, firstItems, listTable, muted } from "../ui/widgets.js";

const FIELDS = [
  { option: "prompt", label: "Prompt tokens", usual: "2000" },
  { option: "reply", label: "Reply tokens", usual: "500" },
  { option: "max-gib", label: "Largest model, GiB", usual: "" },
];
const HEADER = ["Model", "#Total", "#First token", "Best backend", "Reading, then writing", "Rests on, t/s"];
const METHOD =
  "Times are estimated from the measured speeds as the context fills. “At least” marks a request that goes past the " +
  "deepest measurement. The size limit counts weights only, and not the KV cache.";

/** @param {Context} context @returns {Drawing} */
export function drawPlanner(context) {
  const { site, state, depth } = context;
  const texts = FIELDS.map(({ option, usual }) => state.options.get(option) ?? usual);
  const toolbar = FIELDS.map((field, index) => numberField(context, field, texts[index]));
  const problem = problemWith(texts);
  if (problem) return { toolbar, body: [h("p", { class: "empty", role: "alert" }, problem)], exports: () => [] };

  const [prompt, reply, limit] = texts.map((text) => (text ? Number(text) : null));
  const job = { start: depth, prompt: prompt ?? 0, reply: reply ?? 0 };
  const models = shownCurves(context);
  const fitting = models.filter(([{ cell }]) => limit === null || (cell.row.size !== null && cell.row.size <= limit));
  const unsized = models.map(([{ cell }]) => cell).filter(({ row }) => limit !== null && row.size === null);
  const { plans, unmeasured, failing } = plan(fitting, job);
  const compared = plans.flatMap(({ compared }) => [
    compared.flatMap(({ reading }) => reading.cells[0] ?? []),
    compared.flatMap(({ writing }) => writing.cells[0] ?? []),
  ]);
  const advice = models.length ? `No model is known to be within ${limit} GiB. Raise the size limit.` : "";
  return {
    verdict: quietLine(context, [differenceNote(site, findDifferences(compared, "backend"))]),
    toolbar,
    body: [
      ...(fitting.length ? planTable(context, plans) : [emptyState(context, advice)]),
      ...leftOut(context, failing, "as runs failed at a depth that this request reaches"),
      ...leftOut(
        context,
        unmeasured,
        "for lack of a prompt or generation speed of one setup where the request needs it",
      ),
      ...leftOut(context, unsized, "for lack of a known size"),
    ],
    exports: () => [exportPlans(context, plans, job)],
  };
}

/** Says what is wrong with the numbers that the reader gave, if anything. @param {string[]} texts */
function problemWith(texts) {
  const wrong = texts.findIndex((text) => !Number.isFinite(Number(text)) || Number(text) < 0);
  if (wrong >= 0) return `“${FIELDS[wrong].label}” must be a number, 0 or more.`;
  return Number(texts[0]) + Number(texts[1]) > 0 ? "" : "Ask for at least one token of prompt or reply.";
}

/** @param {Context} context @returns {Curve[][]} */
function shownCurves({ scope, state }) {
  const [hasModel, hasSettings] = [modelFilter(state), settingFilter(scope, state)];
  const isShown = (/** @type {Curve} */ { cell }) => hasModel(cell.row) && !state.hide.includes(cell.column.key);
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

/** Returns a name with the machine and the GPUs of a run, where the page does not already say them.
 * @param {Context} context @param {string} name @param {Cell} cell */
function withPlace({ scope }, name, { row, sheet, setup }) {
  if (machineNames(scope).length > 1) return `${name} on ${withGpus(sheet.machine.name, setup.gpus)}`;
  return row.badges.length ? name : withGpus(name, setup.gpus);
}

/** @param {Context} context @param {Plan[]} plans */
function planTable(context, plans) {
  if (!plans.length) return [];
  const [shown, more] = firstItems(context, plans, 50);
  const longest = Math.max(...shown.map(({ total }) => total));
  const rows = shown.map(({ cell, reading, writing, total, beyond }) => [
    modelName(context, cell.row, cell.sheet.machine),
    h("strong", {}, formatTime(total, beyond)),
    formatTime(reading.seconds, reading.beyond),
    withPlace(context, cell.column.contestant, cell),
    h("span", {
      class: "time-bar",
      style: `--first: ${(100 * reading.seconds) / total}%; width: ${(100 * total) / longest}%`,
    }),
    [rateList(context.site, reading), rateList(context.site, writing)],
  ]);
  return [listTable("Estimates", HEADER, rows), ...more, h("p", { class: "lead muted" }, METHOD)];
}

/** @param {number} seconds @param {number} beyond The tokens past the deepest measurement. */
const formatTime = (seconds, beyond) => `${beyond ? "at least " : ""}${seconds.toFixed(2)} s`;

/** @param {SiteData} site @param {Stage} stage */
function rateList(site, { cells }) {
  const rates = cells.flatMap((cell, index) => [
    index > 0 && muted(", "),
    cell.test.name !== cells[index - 1]?.test.name && muted(`${cell.test.name} `),
    doubtMark(doubtOf(cell)),
    dialogLink("", () => showCell(site, cell, []), formatReading(cell.tps), "is-quiet"),
    muted(` at ${formatCount(cell.test.depth)}`),
  ]);
  return h("div", { class: "rates" }, rates, " ");
}

/** @param {Context} context @param {Cell[]} cells One of each model. @param {string} reason */
function leftOut(context, cells, reason) {
  const names = cells.map((cell) => withPlace(context, formatRow(context.site, cell.row, []), cell));
  const text = `No estimate for ${plural(names.length, "model")}, ${reason}: ${formatSome(names, 5)}.`;
  return names.length ? [h("p", { class: "lead warning" }, text)] : [];
}

/** @param {Context} context @param {Plan[]} plans @param {Job} job @returns {Export} */
function exportPlans(context, plans, { start, prompt, reply }) {
  const formatRate = (/** @type {Cell} */ cell) =>
    withDoubt(`${cell.test.name} at ${cell.test.depth}: ${formatReading(cell.tps)} t/s`, doubtOf(cell));
  return {
    title: `Estimated seconds for ${prompt} prompt and ${reply} reply tokens from depth ${start}`,
    header: ["Model", "Best backend", "First token (s)", "Total (s)", "Rates used", "Bound"],
    rows: plans.map(({ cell, reading, writing, total, beyond }) => [
      formatRow(context.site, cell.row),
      withPlace(context, cell.column.contestant, cell),
      Number(reading.seconds.toFixed(2)),
      Number(total.toFixed(2)),
      [...reading.cells, ...writing.cells].map(formatRate).join(", "),
      beyond ? "at least" : "",
    ]),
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
  return h("label", { class: "field" }, label, input);
}
