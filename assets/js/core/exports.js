// The current view as Markdown or CSV. Text from logs stays text in both.

/** @import {Cell, Export, SiteData, Value} from "../types.js" */
import { formatRow, formatSpeed } from "./format.js";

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

/** @param {Cell | undefined} cell */
export function formatCell(cell) {
  if (!cell) return "–";
  if (cell.state === "ok") return formatSpeed(cell.tps, cell.sd);
  return cell.state === "failed" ? `failed: ${cell.failure?.kind}` : "cut off";
}

/** One line for each cell. @param {SiteData} site @param {string} title @param {Cell[]} cells @returns {Export} */
export function listCells(site, title, cells) {
  const hasMachines = site.machines.length > 1;
  const header = ["model", "quant", "size_gib", "backend", "test", "depth", "tps", "stddev", "state"];
  return {
    title,
    header: hasMachines ? ["machine", ...header] : header,
    rows: cells.map(({ sheet, row, backend, test, state, tps, sd }) => [
      ...(hasMachines ? [sheet.machine.name] : []),
      ...[formatRow(site, row), row.quant, row.size, backend.name, test.name, test.depth],
      ...[state === "ok" ? tps : null, sd, state],
    ]),
  };
}
