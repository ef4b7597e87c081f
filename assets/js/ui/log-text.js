// A log's own text, with its line numbers, and the lines of the result marked.

/** @import {SiteData} from "../types.js" */
import { plural } from "../core/format.js";
import { h } from "./dom.js";
import { loadLog } from "./loader.js";

const AROUND = 150;

/** @param {SiteData} site @param {number} number @param {number | null} line */
export async function logText(site, number, line) {
  if (number < 0) return [];
  const [file, first, text, link, ...otherPieces] = await loadLog(site, number);
  const others = await Promise.all(otherPieces.map((other) => loadLog(site, other)));
  return [
    h("h3", {}, "Log ", h("span", { class: "muted" }, line ? `${file}, line ${line}` : file)),
    link &&
      h(
        "p",
        {},
        h(
          "a",
          { href: `${link}${line ? `?plain=1#L${line}` : ""}`, rel: "noreferrer" },
          "See this file on GitHub, and who added it",
        ),
      ),
    text === null
      ? h(
          "p",
          { class: "muted" },
          "This comes from an exported dataset or the owner's own records, whose text is not published.",
        )
      : excerpt(text, first, line),
    ...others.map(([name, start, piece]) =>
      h("details", {}, h("summary", {}, name), excerpt(piece ?? "", start, null)),
    ),
  ];
}

/** Text that is not published is blank, so that the numbers are those of the file.
 * @param {string} text @param {number} first @param {number | null} line @returns {HTMLElement} */
function excerpt(text, first, line, around = AROUND) {
  const lines = text.split("\n");
  const from = line ? line - first : -1;
  // A JSON record goes on to the brace that closes it.
  const indent = /^(\s*)\[?\s*\{\s*$/.exec(lines[from] ?? "")?.[1];
  const to = indent === undefined ? from : lines.findIndex((next, at) => at > from && next.startsWith(`${indent}}`));
  const filled = [...lines.keys()].filter((at) => lines[at].trim());
  const middle = Math.max(0, filled.indexOf(from));
  const shown = filled.slice(Math.max(0, middle - around), middle + around);
  const rows = shown.map((at) => {
    const attributes = { "data-number": first + at, class: at === from && lines[at].length > 300 && "is-long" };
    return h(at === from || (at > from && at <= to) ? "mark" : "span", attributes, `${lines[at]}\n`);
  });
  const onclick = () => block.replaceWith(excerpt(text, first, line, Number.POSITIVE_INFINITY));
  const rest = filled.length - shown.length;
  const more =
    rest > 0 &&
    h("p", {}, h("button", { type: "button", class: "link", onclick }, `Show ${plural(rest, "more line")}`));
  /** @type {HTMLElement} */
  const block = h("div", {}, h("pre", { tabindex: 0, class: "log" }, h("span", {}, rows)), more);
  return block;
}

/** Scroll a log so that the speed is in view. It stands at the end of its row, or near that of its record.
 * @param {HTMLElement} element */
export function showMark(element) {
  const marks = [...element.querySelectorAll("mark")];
  const mark = marks.find((marked) => marked.textContent?.includes("avg_ts")) ?? marks[0];
  const log = mark?.closest("pre");
  if (!log) return;
  log.scrollTop = mark.offsetTop + mark.offsetHeight - 0.7 * log.clientHeight;
  if (mark.textContent?.trimEnd().endsWith("|")) {
    const range = new Range();
    range.selectNodeContents(mark);
    log.scrollLeft = range.getBoundingClientRect().right - log.getBoundingClientRect().right + 12;
  }
}
