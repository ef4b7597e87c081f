// The dialog behind a cell: exact figures, settings, devices, build, and the log's own text.

/** @import {Cell, Context, Failure, Line, Setup, Sheet, SiteData, Table} from "../types.js" */
import {
  columnWords,
  formatRow,
  formatRowFacts,
  formatSetting,
  formatSpeed,
  formatTable,
  formatTest,
  formatValue,
  NOT_RECORDED,
} from "../core/format.js";
import { stateOf } from "../core/places.js";
import { ascending } from "../core/sheet.js";
import { memoryTraffic } from "../core/traffic.js";
import { inferredPair, runsAndLog } from "./details-runs.js";
import { later, showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { historyPlot } from "./history.js";
import { logText, showMark } from "./log-text.js";
import { pairList } from "./widgets.js";

const MOST_DEFAULTS = 10; // more would bury the settings that somebody chose

/** @param {SiteData} site @param {Cell} cell @param {(Cell | undefined)[]} rivals The other cells of its row. */
export function showCell(site, cell, rivals) {
  const { sheet, row, test } = cell;
  const place = [
    columnWords(cell.column),
    formatTest(test),
    site.measuredWith,
    formatRowFacts(row),
    ...placeNames(site, sheet, cell.setup),
  ];
  const summary = cell.failure ? gapSummary(site, cell.failure) : resultSummary(site, cell);
  showDetails(
    formatRow(site, row),
    h("p", { class: "muted" }, place.filter(Boolean).join(" · ")),
    summary,
    explanations(cell.column),
    setupList(cell.setup, rivals),
    cell.failure && inferredList(cell.failure, sheet),
    later(
      cell.state === "ok" ? runsAndLog(site, cell) : logText(site, cell.index, cell.failure?.line ?? null),
      showMark,
    ),
    (sheet.machine.campaigns.length > 2 || Boolean(sheet.machine.latest)) && later(historyPlot(site, cell)),
  );
}

/** Returns what the owner says that the backend and the variant stand for. @param {Cell["column"]} column */
function explanations({ backend, variant }) {
  const texts = [...document.querySelectorAll("[data-explains]")];
  return pairList(
    [backend, variant].map((name) => {
      const text = texts.find((node) => node.getAttribute("data-explains") === name);
      return [name, text && h("span", {}, [...text.cloneNode(true).childNodes])];
    }),
  );
}

/** Opens the details of one place in a table. @param {Context} context @param {Table} table @param {Line} line
 * @param {number} place */
export function showPlace({ site, scope }, table, line, place) {
  const cell = line.cells[place];
  if (cell) return showCell(site, cell, line.cells);
  const where = h("p", { class: "muted" }, `${table.columns[place].key} · ${formatTable(table)}`);
  const text = h("p", { class: "callout" }, whyEmpty(scope.sheets[0], table, line, place));
  showDetails(formatRow(site, line.row, line.labels), where, text);
}

/** A log that exists is never called "not run". @param {Sheet} sheet @param {Table} table @param {Line} line
 * @param {number} place */
function whyEmpty(sheet, { axis, columns }, line, place) {
  if (stateOf(line, columns, place) === "hidden")
    return "Hidden: this was run, with a backend or a setting that the filters leave out.";
  const cells = ascending(sheet.tests.map(({ depth }) => depth)).flatMap(sheet.cellsAt);
  const hasLog =
    axis === "backend" && cells.some(({ row, column }) => row === line.row && column.key === columns[place].key);
  return hasLog
    ? "This model ran on this backend, but its log has no such test."
    : "The logs shown here have no result for this.";
}

/** @param {SiteData} site @param {Failure} failure @param {Sheet} sheet */
export function showFailure(site, failure, sheet) {
  const setup = sheet.data.setups[failure.setup];
  const place = [failure.column, failure.depth !== null && `depth ${failure.depth}`, ...placeNames(site, sheet, setup)];
  showDetails(
    failure.model ?? failure.file,
    h("p", { class: "muted" }, place.filter(Boolean).join(" · ")),
    gapSummary(site, failure),
    setupList(setup, []),
    inferredList(failure, sheet),
    later(logText(site, failure.log, failure.line), showMark),
  );
}

/** @param {Failure} failure @param {Sheet} sheet */
const inferredList = ({ inferred, model }, { machine }) =>
  pairList([inferredPair(inferred, { model, machine: machine.name, experiment: machine.experiment })]);

/** @param {SiteData} site @param {Sheet} sheet @param {Setup} setup */
const placeNames = (site, { machine }, { gpus, campaign }) => [
  site.experiments.length > 1 && machine.experiment,
  site.machines.some(({ name }) => name !== machine.name) && machine.label,
  gpus,
  machine.campaigns.length > 1 && campaign,
];

/** @param {SiteData} site @param {Cell} cell */
function resultSummary({ concurrency }, cell) {
  const traffic = concurrency === 1 ? memoryTraffic(cell) : null; // several sequences share one read of the weights
  const peak = cell.sheet.machine.bandwidth;
  // With two cards, or a remote one, no single peak applies.
  const share =
    traffic && peak && !cell.setup.gpus ? `, ${Math.round((100 * traffic) / peak)}% of the ${peak} GB/s peak` : "";
  const noSpread =
    cell.sd === null
      ? "The log gives no deviation, so how much this varies is unknown."
      : "The log prints ± 0.00. That often means a single repetition, so how much this varies is unknown.";
  return [
    h("p", { class: "figure" }, formatSpeed(cell.tps, cell.sd), h("span", {}, " tokens per second")),
    !cell.sd && h("p", { class: "muted" }, noSpread),
    cell.slower && h("p", { class: "callout incomplete" }, `This is not current: ${cell.slower}.`),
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

/** @param {SiteData} site @param {Failure} failure */
function gapSummary(site, failure) {
  return h(
    "div",
    { class: `callout ${failure.kind === "incomplete" ? "incomplete" : "failed"}` },
    h("strong", {}, site.kinds[failure.kind]),
    h("p", {}, h("code", {}, failure.message)),
    h("p", {}, failure.need && `${failure.need} `, failure.hint),
    failure.fixedIn !== null && h("p", {}, h("strong", {}, `Since fixed: it ran in ${failure.fixedIn}.`)),
  );
}

/** @param {Setup} setup @param {(Cell | undefined)[]} rivals */
function setupList(setup, rivals) {
  const others = rivals.flatMap((cell) => (cell?.state === "ok" ? cell.setup.settings : []));
  const settings = setup.settings.map(([key, value, isDefault]) => {
    const differing = new Set(
      others.filter((other) => other[0] === key && other[1] !== value).map((other) => formatValue(key, other[1])),
    );
    const text = `${formatSetting([key, value])}${isDefault ? " (default)" : ""}`;
    return differing.size
      ? h("code", { class: "differs", title: key }, `${text}; others in this row: ${[...differing].join(", ")}`)
      : h("code", { title: key }, text);
  });
  const unknown = setup.unknown.filter((key) => !setup.settings.some(([name]) => name === key));
  const usual = settings.filter((code, at) => {
    const [key, , isDefault] = setup.settings[at];
    return !code.className && (isDefault || setup.usual.includes(key));
  });
  const folded = usual.length > MOST_DEFAULTS ? usual : [];
  const shown = [
    ...settings.filter((code) => !folded.includes(code)),
    ...unknown.map((key) => h("code", {}, formatSetting([key, null]))),
  ];
  const list = (/** @type {HTMLElement[]} */ codes) => h("div", { class: "settings" }, codes);
  const rest =
    folded.length > 0 && h("details", {}, h("summary", {}, `${folded.length} at their defaults`), list(folded));
  return pairList([
    ["Settings", settings.length || unknown.length ? h("div", {}, list(shown), rest) : NOT_RECORDED],
    ["Devices visible", setup.devices.length > 0 && setup.devices.map((device) => h("div", {}, device))],
    ["CPU", setup.cpu],
    ["Build", setup.build ?? "not in the log"],
  ]);
}
