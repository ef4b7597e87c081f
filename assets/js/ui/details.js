// The dialog behind a cell: exact figures, settings, devices, build, and the log's own text.

/** @import {Cell, Failure, Line, Setup, Sheet, SiteData, Table} from "../types.js" */
/** @import {Child} from "./dom.js" */
import { memoryTraffic } from "../core/estimates.js";
import { formatRow, formatRowFacts, formatSpeed, formatTable, formatTest, hasSpread, plural } from "../core/format.js";
import { later, showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { historyPlot } from "./history.js";
import { load, loadLog } from "./loader.js";
import { listTable } from "./widgets.js";

/** @typedef {[number, number | null, number | null, string | null, number | null, number]} Repeat
 * Speed, deviation, repetitions, time, line and log. */

/** @param {SiteData} site @param {Cell} cell @param {(Cell | undefined)[]} rivals The other cells of its row. */
function showCell(site, cell, rivals) {
  const { sheet, row, test } = cell;
  const place = [cell.backend.name, formatTest(test), formatRowFacts(row), ...sheetNames(site, sheet)];
  const summary = cell.state === "ok" ? resultSummary(cell) : gapSummary(site, cell.failure);
  showDetails(
    formatRow(site, row),
    h("p", { class: "muted" }, place.filter(Boolean).join(" · ")),
    summary,
    sheet.machine.history.length > 0 && later(historyPlot(cell)),
    setupList(cell.setup, rivals),
    later(cell.state === "ok" ? repeatsAndLog(site, cell) : logText(site, cell.index, cell.failure?.line ?? null)),
  );
}

/** Open the details of one place in a table. @param {SiteData} site @param {Table} table @param {Line} line
 * @param {number} place */
export function showPlace(site, table, line, place) {
  const cell = line.cells[place];
  if (cell) showCell(site, cell, line.cells);
  else {
    const where = h("p", { class: "muted" }, `${table.columns[place].key} · ${formatTable(table)}`);
    const text = h("p", { class: "callout" }, "Not run: there is no log for this combination.");
    showDetails(formatRow(site, line.row, line.labels), where, text);
  }
}

/** @param {SiteData} site @param {Failure} failure @param {Sheet} sheet */
export function showFailure(site, failure, sheet) {
  const place = [failure.backend, failure.depth !== null && `depth ${failure.depth}`, ...sheetNames(site, sheet)];
  showDetails(
    failure.model ?? "Unknown model",
    h("p", { class: "muted" }, place.filter(Boolean).join(" · ")),
    gapSummary(site, failure),
    setupList(sheet.data.setups[failure.setup], []),
    later(logText(site, failure.log, failure.line)),
  );
}

/** @param {SiteData} site @param {Sheet} sheet */
const sheetNames = (site, { machine, campaign }) => [
  site.machines.length > 1 && machine.name,
  machine.campaigns.length > 1 && campaign.name,
];

/** @param {Cell} cell */
function resultSummary(cell) {
  const traffic = memoryTraffic(cell);
  const peak = cell.sheet.machine.bandwidth;
  // With two cards, or a remote one, no single peak applies.
  const share =
    traffic && peak && !cell.row.badges.length
      ? `, ${Math.round((100 * traffic) / peak)}% of the ${peak} GB/s peak`
      : "";
  const noSpread =
    cell.sd === null
      ? "The log gives no deviation, so how much this varies is unknown."
      : "The log prints ± 0.00. That often means a single repetition, so how much this varies is unknown.";
  return [
    h("p", { class: "figure" }, formatSpeed(cell.tps, cell.sd), h("span", {}, " tokens per second")),
    !hasSpread(cell.sd) && h("p", { class: "muted" }, noSpread),
    ...cell.setup.warnings.map((warning) => h("p", { class: "callout incomplete" }, warning)),
    traffic !== null &&
      h(
        "p",
        {},
        h("strong", {}, `Memory traffic: about ${traffic.toFixed(1)} GB/s${share}. `),
        "This model is dense, so each token reads all its weights (size × t/s). Backends that reach the same figure are held back by memory, not by compute.",
      ),
  ];
}

/** @param {SiteData} site @param {Failure | null} failure */
function gapSummary(site, failure) {
  if (!failure) {
    const text =
      "The log stops before this test and has no build line, unlike those beside it. The run was stopped, or its end was trimmed.";
    return h("div", { class: "callout incomplete" }, h("strong", {}, "Cut off"), h("p", {}, text));
  }
  return h(
    "div",
    { class: `callout ${failure.kind === "incomplete" ? "incomplete" : "failed"}` },
    h("strong", {}, site.kinds[failure.kind]),
    h("p", {}, h("code", {}, failure.message)),
    h("p", {}, failure.hint),
  );
}

/** @param {Setup} setup @param {(Cell | undefined)[]} rivals */
function setupList(setup, rivals) {
  const others = rivals.flatMap((cell) => (cell?.state === "ok" ? cell.setup.settings : []));
  const settings = setup.settings.map(([key, value, isDefault]) => {
    const differing = new Set(
      others.filter((other) => other[0] === key && other[1] !== value).map((other) => other[1]),
    );
    const text = `${key} ${value}${isDefault ? " (default)" : ""}`;
    return differing.size
      ? h("code", { class: "differs" }, `${text}; others in this row: ${[...differing].join(", ")}`)
      : h("code", {}, text);
  });
  /** @type {[string, Child[]][]} */
  const pairs = [
    ["Settings", settings.length ? [h("div", { class: "settings" }, settings)] : []],
    ["Devices visible", setup.devices.map((device) => h("div", {}, device))],
    ["CPU", setup.cpu ? [setup.cpu] : []],
    ["Build", [setup.build ?? "not in the log"]],
  ];
  const items = pairs.flatMap(([name, value]) => (value.length ? [h("dt", {}, name), h("dd", {}, value)] : []));
  return h("dl", { class: "pairs" }, items);
}

/** @param {SiteData} site @param {Cell} cell */
async function repeatsAndLog(site, cell) {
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
async function logText(site, number, line) {
  const [file, text] = await loadLog(site, number);
  return [
    h("h3", {}, "Log ", h("span", { class: "muted" }, line ? `${file}, line ${line}` : file)),
    text === null
      ? h("p", { class: "muted" }, "This comes from an exported dataset, which holds no log text.")
      : h("pre", { tabindex: 0 }, text),
  ];
}
