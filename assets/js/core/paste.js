// A reader's own llama-bench output. What is no result is skipped, and a result that cannot be read is refused by line.

/** @import {Pasted} from "./paste-rows.js" */
import { fromRecord, fromRow, Refusal, TEST } from "./paste-rows.js";

/** @typedef {{line: number, text: string, cause: string}} Refused */

const QUOTING = /^[>\s]+/;
const TABLE_HEADER = /\|\s*(?:model|size|params|backend)\s*\|.*\|/i;
const OTHER_HEADER = /\|(?:.*\|)?\s*test\s*\|.*\|/i;
const TABLE_ROW = new RegExp(`\\|\\s*(?:${TEST}|[\\d.]+ [GM]iB)\\s*\\|`, "i");
const CSV_HEADER = /(?:\w+,)*\bavg_ts\b(?:,\w+)*$/;
const CSV_FIELD = /"((?:[^"]|"")*)"|(?<=^|,)([^,"]*)(?=,|$)/g;
// Other output can stand between the lines of a JSON record, so its fields are picked out one by one.
const JSON_PART = /"(\w+)" ?: *(?:"((?:[^"\\]|\\.)*)"|([-+.\w]+)(?= *(?:[,}]|$)))|[{}]/g;
const FAILURE = /\berror:|\bGGML_ASSERT\b|\(core dumped\)/;
export const BUILD = /^build: \w+ \((\d+)\)/;
/** Each has the device's number, if it prints one, and its description. */
export const DEVICES = [
  /Device (\d+): (.+?, (?:compute capability|gfx\w+))/,
  /ggml_vulkan: (\d+) = ([^|]+\| uma: \d)/,
  /^\|\s*(\d+)\|\s*\[\w+:gpu:\d+\]\|([^|]+)\|/,
  /GPU name: +()(?:MTL\d+ \((.+)\)|(?!MTL\d)(.+))/,
];

/** @param {string} text @param {Record<string, string>} headings The setting under each table heading.
 * @returns {{results: Pasted[], refused: Refused[]}} */
export function readPasted(text, headings) {
  const lines = linesOf(text);
  /** @type {ReturnType<typeof readPasted>} */
  const found = { results: [], refused: [] };
  /** @param {number} at @param {() => Omit<Pasted, "line">} read */
  function attempt(at, read) {
    try {
      found.results.push({ ...read(), line: at + 1 });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      found.refused.push({ line: at + 1, text: lines[at], cause: error.message });
    }
  }
  for (const { at, cells, header, run } of tableRows(lines.map(withPipes)))
    attempt(at, () => ({ ...fromRow(cells, header, headings), ...run }));
  for (const { at, fields } of jsonRecords(lines)) attempt(at, () => fromRecord(fields, fields.has("stddev_ts")));
  for (const { at, fields, isWhole } of csvRecords(lines)) attempt(at, () => fromRecord(fields, isWhole));
  found.results.sort((a, b) => a.line - b.line);
  return found;
}

/** llama-bench ends a table with its build. Returns the error that stands there instead. @param {string} text
 * @param {Pasted[]} results */
export function errorAfter(text, results) {
  const rest = linesOf(text).slice(results.at(-1)?.line ?? text.length);
  const end = rest.find((line) => BUILD.test(line) || FAILURE.test(line));
  return end && !BUILD.test(end) ? end : null;
}

/** A table that was copied from a web page has tabs between its cells. @param {string} line */
const withPipes = (line) => (line.includes("\t") && !line.includes("|") ? `|${line.replaceAll("\t", "|")}|` : line);

/** Returns a table's header, rule or row without what stands around it, or null for another line. @param {string} line */
export function tableLine(line) {
  const piped = withPipes(line);
  const isOfTable = TABLE_ROW.test(piped) || TABLE_HEADER.test(piped) || /^\|[-:| ]+\|$/.test(piped);
  return isOfTable ? piped.slice(piped.indexOf("|"), piped.lastIndexOf("|") + 1) : null;
}

/** @param {string} text */
export const linesOf = (text) => text.split(/\r\n?|\n/).map((line) => line.replace(QUOTING, "").trim());

/** Returns each row with the header and the devices above it, and the build below it. @param {string[]} lines */
function tableRows(lines) {
  const cellsOf = (/** @type {string} */ line) => line.split("|").map((cell) => cell.trim());
  const rows = [];
  /** @type {string[]} */
  let header = [];
  /** @type {{devices: string[], build: number | null}} */
  let run = { devices: [], build: null };
  /** @type {string[]} */
  let devices = [];
  for (const [at, line] of lines.entries()) {
    const banner = DEVICES.map((pattern) => pattern.exec(line)).find(Boolean);
    const [number, name] = (banner ?? []).slice(1).filter((group) => group !== undefined);
    const heading = !TABLE_ROW.test(line) && (TABLE_HEADER.exec(line) ?? OTHER_HEADER.exec(line));
    if (name) devices = [...(Number(number) ? devices : []), name.trim()];
    if (heading) {
      header = cellsOf(heading[0].toLowerCase()).slice(1, -1);
      run = { devices, build: null };
    }
    if (TABLE_ROW.test(line)) rows.push({ at, cells: cellsOf(line).slice(1, -1), header, run });
    run.build ??= Number(BUILD.exec(line)?.[1]) || null;
  }
  return rows;
}

/** Any brace ends a record, since llama-bench nests none. @param {string[]} lines */
function jsonRecords(lines) {
  const records = [{ at: 0, fields: new Map() }];
  for (const [at, line] of lines.entries()) {
    for (const [, key, text, bare] of line.matchAll(JSON_PART)) {
      if (key) records[records.length - 1].fields.set(key, text?.replace(/\\(.)/g, "$1") ?? bare);
      else records.push({ at, fields: new Map() });
    }
  }
  return records.filter(({ fields }) => fields.has("avg_ts") || (fields.has("build_commit") && fields.has("cpu_info")));
}

/** @param {string[]} lines */
function csvRecords(lines) {
  /** @type {string[]} */
  let names = [];
  return lines.flatMap((line, at) => {
    const header = line.includes("avg_ts") && line.includes(",") && CSV_HEADER.exec(line.replaceAll('"', ""));
    if (header) names = header[0].split(",");
    if (header || !names.length || 2 * line.split(",").length < names.length) return [];
    const values = [...line.matchAll(CSV_FIELD)].map(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare);
    const fields = new Map(names.slice(0, values.length).map((name, place) => [name, values[place]]));
    const isRecord = ["build_number", "n_gen", "avg_ts"].some((name) => /^[\d.]+$/.test(fields.get(name) ?? ""));
    return isRecord ? { at, fields, isWhole: values.length >= names.length } : [];
  });
}
