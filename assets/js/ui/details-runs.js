// The part of a result's details that loads on demand: what was measured and inferred, its repeats, and its log.

/** @import {Cell, SiteData} from "../types.js" */
/** @import {Child} from "./dom.js" */
import { formatMeasured, formatSpeed, plural } from "../core/format.js";
import { h } from "./dom.js";
import { loadItem, loadLog } from "./loader.js";
import { logText } from "./log-text.js";
import { listTable, pairList } from "./widgets.js";

/** @typedef {[number, number | null, number | null, string | null, number | null, number, string[]?, Record<string, number>?, string?]} Repeat
 * Speed, deviation, repetitions, time, line, log, inferred fields, measurements, and the tool's own label. */

/** @param {SiteData} site @param {Cell} cell */
export async function runsAndLog(site, cell) {
  const { row, column, sheet, index } = cell;
  const item = await loadItem(site, "details", sheet.data.details[Math.floor(index / site.detailsPerItem)]);
  /** @type {Repeat[]} */
  const repeats = item[index % site.detailsPerItem]
    .toReversed()
    .sort((/** @type {Repeat} */ a, /** @type {Repeat} */ b) => b[0] - a[0]);
  const shown = repeats.find(([speed]) => speed === cell.tps) ?? repeats[0];
  const [tps, sd, repetitions, time, line, log, inferred = [], measurements = {}, label] = shown;
  const isRounded = tps !== Number(tps.toFixed(2));
  const facts = [
    isRounded && `${tps} ± ${sd ?? "unknown"} t/s`,
    repetitions && plural(repetitions, "repetition"),
    time,
  ];
  const measured = Object.entries(measurements).map(([name, value]) =>
    h("code", {}, `${name} ${formatMeasured(value)}`),
  );
  const { name: machine, experiment } = sheet.machine;
  const labels = { model: row.model, backend: column.backend, variant: column.variant, machine, experiment };
  return [
    pairList([
      ["Tool's label", label && h("code", {}, label)],
      ["Measured", facts.filter(Boolean).join(" · ")],
      ["Also measured", measured.length > 0 && h("div", { class: "settings" }, measured)],
      inferredPair(inferred, labels),
    ]),
    repeats.length > 1 && (await repeatList(site, cell, repeats)),
    await logText(site, log, line),
  ];
}

/** @param {string[]} inferred @param {Record<string, string | null>} labels @returns {[string, Child]} */
export function inferredPair(inferred, labels) {
  const named = inferred.map((field) => (labels[field] ? `${field} “${labels[field]}”` : field.replace("_", " ")));
  const text = h(
    "span",
    {},
    named.join(", "),
    h("span", { class: "muted" }, ". Taken from names and nearby files, and not stated for this run."),
  );
  return ["Inferred", named.length > 0 && text];
}

/** @param {SiteData} site @param {Cell} cell @param {Repeat[]} repeats Fastest first. */
async function repeatList(site, cell, repeats) {
  const files = await Promise.all(repeats.map((repeat) => loadLog(site, repeat[5])));
  const rows = repeats.map(([tps, sd, , time, line], index) => [
    `${files[index][0]}${line ? `:${line}` : ""}`,
    time ?? "–",
    formatSpeed(tps, sd),
  ]);
  const warning = "These disagree by more than 10%. Something that the logs do not record may set them apart.";
  return [
    h("h3", {}, `${plural(repeats.length, cell.low === null ? "repeat" : "run")}; the fastest is shown`),
    cell.low !== null && h("p", { class: "callout incomplete" }, warning),
    listTable("Repeats", ["File", "Time", "#t/s"], rows),
  ];
}
