// The current view as Markdown or CSV. Text from logs stays text in both.

/** @import {Cell, Column, Export, Line, Row, Scope, Sheet, SiteData, Table} from "../types.js" */
/** @import {TestData, Value} from "../types.js" */
/** @import {PlaceState} from "./places.js" */
import { columnText, isSetting } from "./columns.js";
import { formatRow, formatSpeed } from "./format.js";
import { causeOf, doubtOf, GAP_NAMES, stateOf, withDoubt } from "./places.js";
import { isSize } from "./sheet.js";
import { hasResult, rowWinners } from "./winners.js";

/** @param {Value | null} value */
export function markdownText(value) {
  return String(value ?? "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[\\`*[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)|(?<=www)\./g, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/@(?=\w)/g, "@&#8203;");
}

/** @param {Export[]} exports @param {string[]} notes @param {string} link */
export function toMarkdown(exports, notes, link) {
  const line = (/** @type {(Value | null)[]} */ cells) => `| ${cells.map(markdownText).join(" | ")} |`;
  const tables = exports.map(({ title, header, rows }) =>
    [`**${markdownText(title)}**`, "", line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"),
  );
  return `${[...tables, ...notes.map(markdownText), ...(link ? [`<${link}>`] : [])].join("\n\n")}\n`;
}

/** @param {Value | null} value */
function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One table, since the exports of a view share their header. @param {Export[]} exports */
export function toCsv(exports) {
  const rows = [exports[0]?.header ?? [], ...exports.flatMap((table) => table.rows)];
  return rows.map((row) => `${row.map(csvField).join(",")}\n`).join("");
}

/** A file has no header above it, so on a site with other tools each row names its own. @param {SiteData} site
 * @param {Export} table @returns {Export} */
export function withTool({ measuredWith, tool, concurrency }, table) {
  const added = Object.entries(measuredWith ? { tool, concurrency } : {}).filter(
    ([key]) => !table.header.includes(key),
  );
  const [names, values] = [added.map(([name]) => name), added.map(([, value]) => value)];
  return { ...table, header: [...table.header, ...names], rows: table.rows.map((row) => [...row, ...values]) };
}

/** @param {SiteData} site @param {Line} line @param {Column[]} columns @param {number} place */
export function formatPlace(site, line, columns, place) {
  const [cell, state] = [line.cells[place], stateOf(line, columns, place)];
  if (state === "ok") return cell ? withDoubt(formatSpeed(cell.tps, cell.sd), doubtOf(cell)) : "";
  return state === "failed" ? `failed: ${site.kinds[causeOf(cell) ?? ""]}` : GAP_NAMES[state];
}

/**
 * @typedef {object} Place One line of a CSV file. A place with no cell has a state and its position alone.
 * @property {Sheet} sheet
 * @property {Row} row
 * @property {Pick<Column, "backend" | "variant"> | undefined} column
 * @property {TestData} test
 * @property {PlaceState} state
 * @property {Cell} [cell]
 * @property {string[]} [labels]
 * @property {boolean} [isWinner]
 */

/** @param {Cell} cell @returns {Place} */
export const placeOf = (cell) => ({ ...cell, cell });

/** Every place of a table, the empty ones too. @param {Scope} scope @param {Table} table @returns {Place[]} */
export function placesOf({ sheets }, table) {
  const { axis, columns, lines, depth, kind } = table;
  return lines.flatMap((line) => {
    const [won, any] = [rowWinners(table, line), line.cells.find(Boolean)];
    return line.cells.map((cell, place) => {
      const { key } = columns[place];
      const labels = isSetting(axis) && !isSize(axis) ? [...line.labels, columnText(axis, key)] : line.labels;
      if (cell) return { ...placeOf(cell), labels, isWinner: won.length ? won.includes(cell) : undefined };
      return {
        sheet: sheets.find(({ machine }) => machine.name === key) ?? sheets[0],
        row: line.row,
        column: axis === "backend" ? columns[place] : axis === "machine" ? undefined : any?.column,
        test: isSize(axis) ? { ...line.test, name: kind + key, depth } : line.test,
        state: stateOf(line, columns, place),
        labels,
      };
    });
  });
}

/** @param {SiteData} site @param {string} title @param {Place[]} places @param {{name: string, of: (cell: Cell) => Value | null}[]} measurements
 * @returns {Export} */
export function listPlaces(site, title, places, measurements) {
  const hasMachines = site.machines.length > 1;
  const hasExperiments = site.machines.some(({ hasExperiment }) => hasExperiment);
  const modelOf = (/** @type {Place} */ { row, labels, test, cell }) =>
    formatRow(
      site,
      row,
      labels?.filter((label) => label !== test.name && label !== cell?.column.key),
    );
  /** @type {[string, (place: Place) => Value | null | undefined][]} */
  const fields = [
    ["model", modelOf],
    ["quant", ({ row }) => row.quant],
    ["size_gib", ({ row }) => row.size],
    ["backend", ({ column }) => column?.backend],
    ["test", ({ test }) => test.name],
    ["depth", ({ test }) => test.depth],
    ["tps", ({ cell }) => (hasResult(cell) ? cell.tps : null)],
    ["stddev", ({ cell }) => cell?.sd || null],
    ["state", ({ state }) => (state === "none" ? GAP_NAMES.none : state)],
    ["winner", ({ isWinner }) => isWinner?.toString()],
    ["cause", ({ cell }) => site.kinds[causeOf(cell) ?? ""]],
    ["campaign", ({ cell }) => cell?.setup.campaign],
    ["experiment", ({ sheet }) => (hasExperiments ? sheet.machine.experiment : null)],
    ["variant", ({ column }) => column?.variant],
    ["gpus", ({ cell }) => cell?.setup.gpus],
    ["doubt", ({ cell }) => cell && doubtOf(cell)],
  ];
  if (hasMachines) fields.unshift(["machine", ({ sheet }) => sheet.machine.name]);
  for (const { name, of } of measurements) fields.push([name, ({ cell }) => cell && of(cell)]);
  return {
    title,
    header: fields.map(([name]) => name),
    rows: places.map((place) => fields.map(([, valueIn]) => valueIn(place) ?? null)),
  };
}
