/** @import {Column, Phrase, RowData, Setting, SiteData, Table, Value} from "../types.js" */

export const KIND_NAMES = { pp: "Prompt processing", tg: "Text generation", mixed: "Prompt and generation" };

export const SHORT_NAMES = { pp: "Prompts", tg: "Generation", mixed: "Mixed" };

export const KIND_WORDS = { pp: "prompts", tg: "generation", mixed: "mixed tests" };

export const NOT_RECORDED = "not recorded";
export const NOT_SET = "not set";

// Intl would do these two jobs, but starting it delays the first numbers noticeably.
const sortKey = (/** @type {string} */ name) =>
  name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, "0"));

/** Orders numbers, and names with numbers in them, as people do. @param {string} a @param {string} b */
export const byName = (a, b) =>
  Number(a) - Number(b) || Number(sortKey(a) > sortKey(b)) - Number(sortKey(a) < sortKey(b));

/** @param {string} key @param {Value | null} value */
const isAllLayers = (key, value) => key === "n_gpu_layers" && Number(value) === -1;

/** Orders the values of a setting. @param {string} key @returns {(a: string, b: string) => number} */
export const byValue = (key) => (a, b) => Number(isAllLayers(key, a)) - Number(isAllLayers(key, b)) || byName(a, b);

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} count */
export const formatCount = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "3 of 5 models", or "5 models". @param {number} part @param {number} all @param {string} noun */
export const formatPart = (part, all, noun) => (part < all ? `${formatCount(part)} of ` : "") + plural(all, noun);

/** A printed ± 0.00 mostly means one repetition, so it never appears as a deviation. @param {number | null} sd */
export const formatSpread = (sd) => (sd ? `± ${sd < 0.005 ? "<0.01" : sd.toFixed(2)}` : "");

/** Returns an exact speed, for the grid, details and data exports. @param {number} tps @param {number | null} sd */
export const formatSpeed = (tps, sd) => `${tps.toFixed(2)} ${formatSpread(sd)}`.trim();

/** Returns three or four digits: 42,950, 947, 27.2 or 8.91. @param {number} value */
export function formatReading(value) {
  if (value < 99.95) return value.toFixed(value < 9.995 ? 2 : 1);
  const step = 10 ** Math.max(0, value.toFixed(0).length - 4);
  return formatCount(Math.round(value / step) * step);
}

/** Returns 0.045×, 0.99×, 1.2×, 2.25× or 25.9×. @param {number} ratio */
export const formatTimes = (ratio) =>
  `${ratio >= 9.995 ? formatReading(ratio) : ratio.toFixed(ratio < 0.0995 ? 3 : 2).replace(/0$/, "")}×`;

/** @param {number} ratio */
export const formatRatio = (ratio) => `${ratio.toFixed(ratio >= 10 ? 2 : 3)}×`;

/** @param {number} percent @param {number} digits */
export function formatSigned(percent, digits = 1) {
  const size = Math.abs(percent).toFixed(digits);
  return `${Number(size) === 0 ? "" : percent > 0 ? "+" : "−"}${size}%`;
}

/** @param {number} billions */
export const formatParams = (billions) =>
  billions < 0.9995 ? `${Math.round(billions * 1000) || "<1"}M` : `${billions.toFixed(1)}B`;

/** @param {number} gib */
export const formatSize = (gib) => (gib < 1 ? `${Math.round(gib * 1024) || "<1"} MiB` : `${gib.toFixed(1)} GiB`);

/** What settings are called, and which of them are on or off. The site's data says, since Python owns those words.
 * @type {Pick<SiteData, "settings" | "switches">} */
let words = { settings: {}, switches: [] };

/** @param {typeof words} site */
export function learnWords(site) {
  words = site;
}

/** A cell under no heading has only its column's number. @param {string} key */
export const settingName = (key) =>
  Object.hasOwn(words.settings, key) ? words.settings[key] : key.replace(/^column_\d+$/, "unnamed setting");

/** @param {string} key @param {Value | null} value */
export function formatValue(key, value) {
  const position = words.switches.includes(key) && ["auto", "off", "on"][["-1", "0", "1"].indexOf(String(value))];
  return position || (isAllLayers(key, value) ? "all" : String(value ?? NOT_RECORDED) || NOT_SET);
}

/** A setting in plain words, such as "flash attention on". @param {Setting} setting */
export const formatSetting = ([key, value]) => `${settingName(key)} ${formatValue(key, value)}`;

/** @param {number | null} value */
export const formatMeasured = (value) =>
  value === null ? "–" : String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2)));

/** @param {RowData} row */
export const formatRowFacts = (row) =>
  [row.quant, row.params && formatParams(row.params), row.size && formatSize(row.size)].filter(Boolean).join(" · ");

/** A backend that the logs do not name is left unsaid. @param {Column} column */
export const columnWords = ({ isKnown, key, variant }) => (isKnown ? key : variant);

/** A row's name in plain text. @param {SiteData} site @param {RowData} row @param {string[]} labels */
export function formatRow(site, row, labels = row.sweep.map(formatSetting)) {
  const extras = [...row.badges.map((badge) => site.badges[badge] ?? badge), ...labels];
  return extras.length ? `${row.model} (${extras.join(", ")})` : row.model;
}

/** @param {{name: string, depth: number}} test */
export const formatTest = ({ name, depth }) => (depth ? `${name} at depth ${formatCount(depth)}` : name);

/** @param {Table} table */
export const formatTable = (table) =>
  formatTest({ name: table.name === table.kind ? "several sizes" : table.name, depth: table.depth });

/** Puts commas between items, and "and" before the last. @template T @param {T[]} items */
export const listed = (items) =>
  items.flatMap((item, place) => (place ? [place === items.length - 1 ? " and " : ", ", item] : [item]));

/** @param {string[]} names @param {number} most */
export const formatSome = (names, most) =>
  listed(names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names).join("");

/** Returns a name such as "RTX 4090 (8 GPUs)". @param {string} name @param {string} gpus Empty for one. */
export const withGpus = (name, gpus) => (gpus ? `${name} (${gpus})` : name);

/** @param {Phrase} phrase */
export const phraseText = (phrase) => phrase.map((part) => (typeof part === "string" ? part : part.name)).join("");
