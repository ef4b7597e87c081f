// How long a request of the reader's own size would take.

/** @import {Context, Drawing, Row, SiteData} from "../types.js" */
/** @import {Curve, Job, Plan} from "../core/plans.js" */
import { chosenSettings, modelFilter, settingFilter } from "../core/filter.js";
import { formatCount, formatReading, formatRow, formatSome, plural } from "../core/format.js";
import { curvesOf, evidence, plan } from "../core/plans.js";
import { quietLine } from "../ui/caveats.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { modelName } from "../ui/names.js";
import { machineNames } from "../ui/scopes.js";
import { dialogLink, emptyState, firstItems, listTable, muted } from "../ui/widgets.js";

const FIELDS = [
  { option: "prompt", label: "Prompt tokens", usual: 2000 },
  { option: "reply", label: "Reply tokens", usual: 500 },
  { option: "max-gib", label: "Largest model, GiB", usual: Number.POSITIVE_INFINITY },
];
const LIMITS =
  "Answer quality and the memory that the KV cache needs are not measured, and the size limit counts weights only.";

/** @param {Context} context @returns {Drawing} */
export function drawPlanner(context) {
  const { site, scope, state, depth } = context;
  const [prompt, reply, limit] = FIELDS.map(({ option, usual }) => {
    const value = Number(state.options.get(option));
    return value >= 0 && Number.isFinite(value) ? value : usual;
  });
  const job = { start: depth, prompt, reply };
  const models = prompt + reply ? shownCurves(context) : [];
  const fitting = models.filter(([{ row }]) => (row.size ?? Number.POSITIVE_INFINITY) <= limit);
  const { plans, unmeasured, failing } = plan(fitting, job);
  const unsized = Number.isFinite(limit) ? models.map(([{ row }]) => row).filter(({ size }) => size === null) : [];
  const isLevel = (/** @type {Curve} */ { pp, tg }) => [...pp, ...tg].every(({ test }) => test.depth === depth);
  const hasOneDepth = plans.every(({ curve }) => isLevel(curve));

  const time = (/** @type {number} */ seconds, /** @type {boolean} */ isKnown) =>
    `${isKnown || hasOneDepth ? "" : "at least "}${seconds.toFixed(2)} s`;
  const backendOf = (/** @type {Plan} */ { curve: { cell } }) =>
    cell.column.key + (machineNames(scope).length > 1 ? ` on ${cell.sheet.machine.name}` : "");
  const [shown, more] = firstItems(context, plans, 50);
  const longest = Math.max(...shown.map(({ total }) => total)) || 1;
  const rows = shown.map((each) => [
    modelName(context, each.curve.row, each.curve.cell.sheet.machine),
    [h("strong", {}, time(each.total, !each.beyond))],
    time(each.firstToken, each.isFirstTokenKnown),
    backendOf(each),
    h("span", {
      class: "time-bar",
      style: `--first: ${(100 * each.firstToken) / each.total}%; width: ${(100 * each.total) / longest}%`,
    }),
    rateList(site, each, job, hasOneDepth),
  ]);
  const method = hasOneDepth
    ? `These are estimates. Only depth ${formatCount(depth)} was measured for them, and speed falls as the context fills, so each time is a lower bound.`
    : `These are estimates for a request that starts at depth ${formatCount(depth)}, following the measured speeds as the context fills. “At least” marks one that goes past the deepest measurement.`;
  return {
    verdict: quietLine(context, []),
    toolbar: FIELDS.map((field, index) => numberField(context, field, [prompt, reply, limit][index])),
    body: [
      h("p", { class: "lead muted" }, `${method} ${LIMITS}`),
      rows.length
        ? listTable(
            "Estimates",
            ["Model", "#Total", "#First token", "Best backend", "Reading, then writing", "Rests on, t/s"],
            rows,
          )
        : emptyState(context, "Ask for some tokens, raise the size limit, or try another context."),
      ...more,
      ...leftOut(site, failing, "as runs failed at a depth that this request reaches"),
      ...leftOut(site, unmeasured, "for lack of a measured rate"),
      ...leftOut(site, unsized, "for lack of a known size"),
    ],
    exports: () => [
      {
        title: `Estimated seconds for ${prompt} prompt and ${reply} reply tokens from depth ${depth}`,
        header: ["Model", "Best backend", "First token (s)", "Total (s)", "Rates used", "Bound"],
        rows: plans.map((each) => [
          formatRow(site, each.curve.row),
          backendOf(each),
          +each.firstToken.toFixed(2),
          +each.total.toFixed(2),
          evidence(each, job)
            .flat()
            .map(({ test, tps }) => `${test.name} at ${test.depth}: ${formatReading(tps)} t/s`)
            .join(", "),
          each.beyond ? "at least" : "",
        ]),
      },
    ],
  };
}

/** @param {Context} context @returns {Curve[][]} */
function shownCurves({ scope, state }) {
  const [hasModel, hasSettings, hidden] = [modelFilter(state), settingFilter(scope, state), new Set(state.hide)];
  const models = scope.sheets.flatMap((sheet) => curvesOf(sheet, scope.depths)).filter(([{ row }]) => hasModel(row));
  const narrow = (/** @type {Curve} */ curve) => ({
    ...curve,
    pp: curve.pp.filter(hasSettings),
    tg: curve.tg.filter(hasSettings),
  });
  const shown = hidden.size
    ? models.map((curves) => curves.filter(({ cell }) => !hidden.has(cell.column.key)))
    : models;
  const chosen = chosenSettings(scope, state).length ? shown.map((curves) => curves.map(narrow)) : shown;
  return chosen.filter((curves) => curves.length);
}

/** @param {SiteData} site @param {Row[]} rows @param {string} reason */
function leftOut(site, rows, reason) {
  const names = rows.map((row) => formatRow(site, row, []));
  const text = `No estimate for ${plural(names.length, "model")}, ${reason}: ${formatSome(names, 5)}.`;
  return names.length ? [h("p", { class: "lead warning" }, text)] : [];
}

/** @param {SiteData} site @param {Plan} plan @param {Job} job @param {boolean} hasOneDepth */
const rateList = (site, plan, job, hasOneDepth) =>
  evidence(plan, job).map((cells) =>
    h(
      "div",
      { class: "rates" },
      cells.flatMap((cell, at) => [
        muted(`${at ? ", " : ""}${cell.test.name === cells[at - 1]?.test.name ? "" : `${cell.test.name} `}`),
        dialogLink("", () => showCell(site, cell, []), formatReading(cell.tps), "is-quiet"),
        !hasOneDepth && muted(` at ${formatCount(cell.test.depth)}`),
      ]),
      " ",
    ),
  );

/** @param {Context} context @param {typeof FIELDS[number]} field @param {number} value */
function numberField({ update }, { option, label }, value) {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    id: `option-${option}`,
    "data-key": option,
    type: "number",
    min: 0,
    step: "any",
    placeholder: option === "max-gib" && "any",
    value: Number.isFinite(value) && value,
    oninput: () => update({ options: { [option]: input.value || (option === "max-gib" ? "" : "0") } }, option),
  });
  return h("label", { class: "field" }, label, input);
}
