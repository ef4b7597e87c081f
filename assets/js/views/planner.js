// How long a request of the reader's own size would take.

/** @import {Context, Row, SiteData, View} from "../types.js" */
/** @import {Plan} from "../core/estimates.js" */
import { plan } from "../core/estimates.js";
import { shownCells } from "../core/filter.js";
import { formatCount, formatRow, formatShort, formatSome, plural } from "../core/format.js";
import { h } from "../ui/dom.js";
import { emptyState, firstItems, listTable, modelName } from "../ui/widgets.js";

const FIELDS = [
  { option: "prompt", label: "Prompt tokens", usual: 2000 },
  { option: "reply", label: "Reply tokens", usual: 500 },
  { option: "max-gib", label: "Largest model, GiB", usual: Number.POSITIVE_INFINITY },
];

/** @type {View} */
export const planner = {
  label: "Planner",
  isOffered: ({ sheets }) =>
    ["pp", "tg"].every((kind) =>
      sheets.some(({ data, tests }) => data.cells[2].some((test) => tests[test].kind === kind)),
    ),
  draw(context) {
    const { site, scope, state, depth } = context;
    const [prompt, reply, limit] = FIELDS.map(({ option, usual }) => {
      const value = Number(state.options.get(option));
      return value >= 0 && Number.isFinite(value) ? value : usual;
    });
    const cells = prompt + reply ? shownCells(scope, state, [depth]) : [];
    const fitting = cells.filter(({ row }) => (row.size ?? Number.POSITIVE_INFINITY) <= limit);
    const { plans, unplanned } = plan(fitting, prompt, reply);
    const unsized = Number.isFinite(limit) ? cells.filter(({ row }) => row.size === null).map(({ row }) => row) : [];
    const backendOf = (/** @type {Plan} */ { prompt, reply }) => {
      const cell = prompt ?? reply;
      return scope.sheets.length > 1
        ? `${cell?.backend.name} on ${cell?.sheet.machine.name}`
        : (cell?.backend.name ?? "");
    };
    const [shown, more] = firstItems(context, plans, 50);
    const longest = shown.at(-1)?.total || 1;
    const rows = shown.map((each) => [
      modelName(site, each.row),
      [h("strong", {}, `${each.total.toFixed(2)} s`)],
      `${each.firstToken.toFixed(2)} s`,
      backendOf(each),
      h("span", {
        class: "time-bar",
        style: `--first: ${(100 * each.firstToken) / each.total}%; width: ${(100 * each.total) / longest}%`,
      }),
      h("span", { class: "muted" }, formatRates(each)),
    ]);
    const caveat = `These are estimates from the rates measured at depth ${formatCount(depth)}, using the nearest test size. Answer quality and the memory that the KV cache needs are not measured, and the size limit counts weights only.`;
    return {
      toolbar: FIELDS.map((field, index) => numberField(context, field, [prompt, reply, limit][index])),
      body: [
        h("p", { class: "lead muted" }, caveat),
        rows.length
          ? listTable(
              "Estimates",
              ["Model", "#Total", "#First token", "Best backend", "Reading, then writing", "Rates used"],
              rows,
            )
          : emptyState(context, "Ask for some tokens, raise the size limit, or try another context."),
        ...more,
        ...leftOut(site, unplanned, "for lack of a measured rate"),
        ...leftOut(site, unsized, "for lack of a known size"),
      ],
      exports: () => [
        {
          title: `Estimated seconds for ${prompt} prompt and ${reply} reply tokens at depth ${depth}`,
          header: ["Model", "Best backend", "First token (s)", "Total (s)", "Rates used"],
          rows: plans.map((each) => [
            formatRow(site, each.row),
            backendOf(each),
            +each.firstToken.toFixed(2),
            +each.total.toFixed(2),
            formatRates(each),
          ]),
        },
      ],
    };
  },
};

/** @param {SiteData} site @param {Row[]} rows @param {string} reason */
function leftOut(site, rows, reason) {
  const names = [...new Set(rows)].map((row) => formatRow(site, row));
  const text = `No estimate for ${plural(names.length, "model")}, ${reason}: ${formatSome(names, 5)}.`;
  return names.length ? [h("p", { class: "lead warning" }, text)] : [];
}

/** @param {Plan} plan */
const formatRates = ({ prompt, reply }) =>
  [prompt, reply].flatMap((cell) => (cell ? `${cell.test.name} ${formatShort(cell.tps)} t/s` : [])).join(", ");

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
