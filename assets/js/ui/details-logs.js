// The parts of the details that load on demand: a cell's repeats, and the log's own text.

/** @import {Cell, SiteData} from "../types.js" */
import { formatSpeed, plural } from "../core/format.js";
import { h } from "./dom.js";
import { load, loadLog } from "./loader.js";
import { listTable } from "./widgets.js";

/** @typedef {[number, number | null, number | null, string | null, number | null, number]} Repeat
 * Speed, deviation, repetitions, time, line and log. */

/** @param {SiteData} site @param {Cell} cell */
export async function repeatsAndLog(site, cell) {
  const path = cell.sheet.data.details[Math.floor(cell.index / site.detailsPerFile)];
  /** @type {Repeat[]} */
  const repeats = (await load(path))[cell.index % site.detailsPerFile].toReversed();
  const [tps, sd, repetitions, time, line, log] = repeats[0];
  const isRounded = tps !== Number(tps.toFixed(2));
  const facts = [
    isRounded && `${tps} ± ${sd ?? "unknown"} t/s`,
    repetitions && plural(repetitions, "repetition"),
    time,
  ];
  const known = facts.filter(Boolean).join(" · ");
  return [
    known && h("dl", { class: "pairs" }, h("dt", {}, "Measured"), h("dd", {}, known)),
    repeats.length > 1 && (await repeatList(site, cell, repeats)),
    await logText(site, log, line),
  ];
}

/** @param {SiteData} site @param {Cell} cell @param {Repeat[]} repeats Latest first. */
async function repeatList(site, cell, repeats) {
  const files = await Promise.all(repeats.map((repeat) => loadLog(site, repeat[5])));
  const rows = repeats.map(([tps, sd, , time, line], index) => [
    `${files[index][0]}${line ? `:${line}` : ""}`,
    time ?? "–",
    formatSpeed(tps, sd),
  ]);
  const warning =
    "These disagree by more than 10%. Markdown output can hide a swept setting, so they may not be the same test.";
  return [
    h("h3", {}, `${plural(repeats.length, "repeat")}; the latest is shown`),
    cell.repeats?.disagree && h("p", { class: "callout incomplete" }, warning),
    listTable("Repeats", ["File", "Time", "#t/s"], rows),
  ];
}

/** @param {SiteData} site @param {number} number @param {number | null} line */
export async function logText(site, number, line) {
  if (number < 0) return [];
  const [file, text] = await loadLog(site, number);
  return [
    h("h3", {}, "Log ", h("span", { class: "muted" }, line ? `${file}, line ${line}` : file)),
    text === null
      ? h("p", { class: "muted" }, "This comes from an exported dataset, which holds no log text.")
      : h("pre", { tabindex: 0 }, text),
  ];
}
