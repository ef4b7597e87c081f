// The rows of the summary. A model with several quants heads them, and in a long list it is folded.

/** @import {Cell, Context, Measurement} from "../types.js" */
/** @import {Ratio} from "./summary-ratios.js" */
/** @import {Entry} from "../core/entries.js" */
/** @import {Child} from "../ui/dom.js" */
/** @import {Head} from "./board.js" */
import { familyKey } from "../core/entries.js";
import { modelCells } from "../core/filter.js";
import { formatMeasured, formatParams, formatRowFacts, formatSize, plural, SHORT_NAMES } from "../core/format.js";
import { scopeOf } from "../core/sheet.js";
import { bestSpeed } from "../core/winners.js";
import { h } from "../ui/dom.js";
import { modelLink } from "../ui/names.js";
import { machineNames } from "../ui/scopes.js";
import { muted, stateLink } from "../ui/widgets.js";
import { bySpeed, gapCell, isOfHead, shownBest, speedCell } from "./board.js";
import { ratioLine } from "./summary-ratios.js";

/**
 * @typedef {object} Layout
 * @property {Head[]} heads
 * @property {string} against The baseline or the machine that ratios are to.
 * @property {Measurement} [measurement]
 * @property {boolean} isFolded Whether a model's quants start folded.
 * @property {(entry: Entry, kind: "pp" | "tg") => Ratio | undefined} ratioOf
 */

const MOST_MACHINES = 6;

/** The models that the reader has folded or unfolded. @type {Set<string>} */
const toggled = new Set();

/** @param {Context} context @param {Layout} layout @param {Entry[]} quants Of one model on one machine. */
export function familyRows(context, layout, quants) {
  const [first] = quants;
  if (quants.length === 1) {
    const name = modelLink(first.row);
    return [entryRow(context, layout, first, [name, facts(context, first, formatRowFacts(first.row))])];
  }
  const isOpen = layout.isFolded === toggled.has(familyKey(first));
  const rows = (isOpen ? quants : []).map((entry) => {
    const { size } = entry.row;
    const name = modelLink(entry.row, quantName(entry, quants));
    const row = entryRow(context, layout, entry, [name, size && h("span", { class: "model-facts" }, formatSize(size))]);
    return Object.assign(row, { className: "is-quant" });
  });
  return [familyRow(context, layout, quants, isOpen), ...rows];
}

/** Returns a model's heading, and under it its machines, fastest first. Their bars are to the model's best.
 * @param {Context} context @param {Layout} layout @param {Entry[]} entries Of one model and number of GPUs. */
export function sharedRows(context, layout, entries) {
  const [{ row, gpus }] = entries;
  const heads = layout.heads.map((head) => {
    const speeds = entries.map((entry) => entry[head.kind]?.cell).filter((cell) => isOfHead(head, cell));
    return { ...head, top: bestSpeed(speeds) };
  });
  for (const head of heads) entries.sort((a, b) => bySpeed(head, 1)(a[head.kind]?.cell, b[head.kind]?.cell));
  const most = Math.max(MOST_MACHINES, Number(context.state.options.get("limit")) || 0);
  const rows = entries.slice(0, most).map((entry) => {
    const { label, hardware } = entry.sheet.machine;
    const line = entryRow(context, { ...layout, heads }, entry, [
      label,
      hardware && h("span", { class: "model-facts" }, hardware),
    ]);
    line.dataset.machine = entry.sheet.machine.name;
    return Object.assign(line, { className: "is-quant" });
  });
  const all = { view: "scoreboard", q: "", options: { model: row.model, limit: "" } };
  const rest = entries.length > most && [" · ", stateLink(context, all, `all ${plural(entries.length, "machine")}`)];
  const about = h("span", { class: "model-facts" }, [gpus, formatRowFacts(row)].filter(Boolean).join(" · "), rest);
  const name = h("th", { scope: "row" }, modelLink(row), about);
  return [
    h(
      "tr",
      { class: "is-open", "data-shared": row.model },
      name,
      heads.map(() => h("td", {})),
    ),
    ...rows,
  ];
}

/** A quant that does not tell two files apart gives way to the whole name. @param {Entry} entry @param {Entry[]} quants */
const quantName = ({ row }, quants) =>
  row.quant && quants.filter((other) => other.row.quant === row.quant).length === 1 ? row.quant : row.model;

/** @param {Context} context @param {Entry} entry @param {string} text */
function facts({ scope }, { sheet, gpus }, text) {
  const machine = [machineNames(scope).length > 1 && sheet.machine.label, gpus].filter(Boolean).join(", ");
  return h("span", { class: "model-facts" }, machine && h("span", { class: "machine" }, `${machine} · `), text);
}

/** Returns the fastest in the heading's test. Where no quant ran that, it is the fastest in the test that most did.
 * @param {Layout["heads"][number]} head @param {Entry[]} quants */
function fastestQuant(head, quants) {
  const cellOf = (/** @type {Entry} */ entry) => entry[head.kind]?.cell;
  const byTest = Map.groupBy(
    quants.filter(cellOf),
    (entry) => `${cellOf(entry)?.test.name} ${cellOf(entry)?.test.depth}`,
  );
  const fastestOfEach = [...byTest.values()]
    .sort((a, b) => b.length - a.length)
    .map((alike) => alike.sort((a, b) => (cellOf(b)?.tps ?? 0) - (cellOf(a)?.tps ?? 0))[0]);
  return fastestOfEach.sort((a, b) => bySpeed(head, 1)(cellOf(a), cellOf(b)))[0] ?? quants[0];
}

/** Folded, it shows the fastest of its quants. @param {Context} context @param {Layout} layout @param {Entry[]} quants
 * @param {boolean} isOpen */
function familyRow(context, { heads }, quants, isOpen) {
  const [first] = quants;
  const key = familyKey(first);
  function onclick() {
    if (!toggled.delete(key)) toggled.add(key);
    context.update({});
  }
  const attributes = { type: "button", class: "family", "aria-expanded": String(isOpen), "data-key": `family:${key}` };
  const known = quants.filter(({ row }) => row.quant).length;
  const count = plural(known, "quant") + (known < quants.length ? ` and ${quants.length - known} more` : "");
  const text = [
    known ? count : plural(quants.length, "name"),
    first.row.params && formatParams(first.row.params),
  ].filter(Boolean);
  const name = h(
    "th",
    { scope: "row" },
    h("button", { ...attributes, onclick }, first.row.family),
    facts(context, first, text.join(" · ")),
  );
  const speeds = heads.map((head) => {
    const fastest = fastestQuant(head, quants);
    const best = fastest[head.kind];
    if (isOpen || !best) return h("td", {});
    return speedCell(head, {
      ...shownBest(context, best),
      column: "",
      words: [`best with ${quantName(fastest, quants)}`],
      ties: 0,
    });
  });
  return h("tr", { class: isOpen && "is-open", "data-family": first.row.family }, name, speeds);
}

/** @param {Context} context @param {Layout} layout @param {Entry} entry @param {Child[]} name */
function entryRow(context, { heads, measurement, ratioOf }, entry, name) {
  const speeds = heads.map((head) => {
    const best = entry[head.kind];
    if (!best) return gapCell(context.site, head, gapOf(context, entry, head.kind));
    return speedCell(head, shownBest(context, best), [
      ...(ratioLine(context.site, ratioOf(entry, head.kind)) ?? []),
      head.kind === "tg" && byOtherTool(context, entry),
    ]);
  });
  const values = heads.map(({ kind }) => {
    const best = entry[kind];
    return (
      best && measurement && h("div", {}, muted(`${SHORT_NAMES[kind]} `), formatMeasured(measurement.of(best.cell)))
    );
  });
  const measured = measurement && h("td", { "data-measure": measurement.name }, values);
  return h("tr", { "data-model": entry.row.model }, h("th", { scope: "row" }, name), speeds, measured);
}

/** Another tool may measure what llama-bench cannot, such as speculation. @param {Context} context @param {Entry} entry */
function byOtherTool({ site }, { row, sheet, gpus }) {
  const found = site.otherTools.find(
    (other) => other.model === row.model && other.machine === sheet.machine.name && other.gpus === gpus,
  );
  return found && h("a", { class: "how is-other-tool", href: `${row.page}#other-tools` }, found.words);
}

/** Says why an entry has no speed of one kind. @param {Context} context @param {Entry} entry @param {string} kind */
function gapOf({ state, depth }, { row, sheet, gpus, cells }, kind) {
  const isAlike = (/** @type {Cell} */ cell) =>
    cell.test.kind === kind && cell.row.model === row.model && cell.setup.gpus === gpus;
  return cells.find(isAlike) ?? (modelCells(scopeOf(sheet), state, [depth]).some(isAlike) ? "hidden" : "none");
}
