// One pasted row or record into a result. What cannot be read with certainty is refused.

/** @import {TestData, Value} from "../types.js" */

/**
 * @typedef {object} Pasted
 * @property {number} line
 * @property {string | null} file The model file's name.
 * @property {string} type
 * @property {number | null} params
 * @property {number | null} size
 * @property {string} backend
 * @property {string[]} devices Each as its banner describes it.
 * @property {string} cpu
 * @property {number | null} build
 * @property {TestData} test
 * @property {number} tps
 * @property {number | null} sd
 * @property {Map<string, Value>} settings Every other field, by llama-bench's JSON name.
 * @property {boolean} omitsDefaults
 */

export const TEST = "(?:pp ?\\d{1,9}(?:\\+tg ?\\d{1,9})?|tg ?\\d{1,9})(?: ?@ ?(?:d|pp)\\d{1,9})?";
const TYPESET_DASH = / [‐‑‒–—−] /g; // what a blog makes of the hyphen in `Q4_K - Medium`
const RATE = /^(\d+(?:\.\d+)?) *(?:±|\+\/-|Â±|┬▒) *(\d+(?:\.\d+)?|-?nan)$/;
const TEST_PARTS = /^(?:pp(\d{1,9}))?\+?(?:tg(\d{1,9}))?(?:@(?:d|pp)(\d{1,9}))?$/;
const UNITS = new Map(Object.entries({ GiB: 2 ** 30, MiB: 2 ** 20, B: 1e9, M: 1e6 }));
const WORDS = new Map(Object.entries({ true: 1, false: 0, on: 1, off: 0, auto: -1 }));

export class Refusal extends Error {}

/** @param {Map<string, string>} fields Of a JSON or CSV record. @param {boolean} isWhole
 * @returns {Omit<Pasted, "line">} */
export function fromRecord(fields, isWhole) {
  const text = (/** @type {string} */ key) => fields.get(key) ?? "";
  const number = (/** @type {string} */ key) => Number(text(key) || Number.NaN);
  if (!isWhole) throw new Refusal("the record stops before its speed and deviation");
  if (!(number("avg_ts") >= 0)) throw new Refusal("its avg_ts is not a speed");
  if (!text("model_type")) throw new Refusal("the record has no model_type");
  const [prompt, gen, depth] = ["n_prompt", "n_gen", "n_depth"].map((key) => (fields.has(key) ? number(key) : 0));
  if (![prompt, gen, depth].every((count) => Number.isInteger(count) && count >= 0) || !(prompt + gen))
    throw new Refusal("n_prompt, n_gen and n_depth do not say which test this is");
  const named = parseTest(text("test"));
  return {
    file: text("model_filename").replace(/.*[/\\]/, "") || null,
    type: text("model_type"),
    params: billions(number("model_n_params")),
    size: gib(number("model_size")),
    backend: text("backends"),
    devices: text("gpu_info")
      .split(/, (?![^()]{0,80}\))/)
      .filter(Boolean),
    cpu: text("cpu_info"),
    build: number("build_number") || null,
    test: named?.depth ? named : makeTest(prompt, gen, depth),
    tps: number("avg_ts"),
    sd: number("stddev_ts") >= 0 ? number("stddev_ts") : null,
    settings: new Map([...fields].map(([key, value]) => [key, settingValue(key, value)])),
    omitsDefaults: false,
  };
}

/** @param {string[]} cells @param {string[]} header @param {Record<string, string>} headings
 * @returns {Omit<Pasted, "line">} */
export function fromRow(cells, header, headings) {
  const named = nameCells(cells, header);
  const text = (/** @type {string} */ name) => named.get(name) ?? "";
  const [test, rate] = [parseTest(text("test")), RATE.exec(text("t/s"))];
  if (!named.has("model")) throw new Refusal("its table has no model column, so nothing says which model this is");
  if (!/\w/.test(text("model"))) throw new Refusal("the model cell is empty");
  if (!test) throw new Refusal("the test is not one such as pp512 or tg128");
  if (!rate) throw new Refusal("the t/s cell is not a rate such as 812.40 ± 3.15");
  const quantity = (/** @type {string} */ name) => {
    const [number, unit] = text(name).split(" ");
    return Number(number) * (UNITS.get(unit) ?? Number.NaN);
  };
  const settings = [...named].map(([name, value]) => [Object.hasOwn(headings, name) ? headings[name] : name, value]);
  return {
    file: null,
    type: text("model").replace(TYPESET_DASH, " - "),
    params: billions(quantity("params")),
    size: gib(quantity("size")),
    backend: text("backend"),
    devices: [],
    cpu: "",
    build: null,
    test,
    tps: Number(rate[1]),
    sd: Number(rate[2]) >= 0 ? Number(rate[2]) : null,
    settings: new Map(settings.filter(([, value]) => value).map(([key, value]) => [key, settingValue(key, value)])),
    omitsDefaults: true,
  };
}

/** @param {string[]} cells @param {string[]} header */
function nameCells(cells, header) {
  if (!header.length) throw new Refusal("this row has no header above it. Paste the table from its “| model |” line");
  if (header.at(-1) !== "t/s" || header.slice(0, -1).some((name) => /t\/s|depth|^d$/.test(name)))
    throw new Refusal("its table has other columns than llama-bench prints");
  // A pattern under `ot` may hold pipes of its own.
  const [pattern, extra] = [header.indexOf("ot"), cells.length - header.length];
  const joined =
    pattern >= 0 && extra > 0
      ? cells.toSpliced(pattern, extra + 1, cells.slice(pattern, pattern + extra + 1).join("|"))
      : cells;
  if (joined.length !== header.length)
    throw new Refusal(
      `this row has ${cells.length} whole cells and its header has ${header.length}. It may be cut or wrapped`,
    );
  const named = new Map(header.map((name, place) => [name, joined[place]]));
  if (named.size < header.length) throw new Refusal("its header names a column twice");
  return named;
}

/** @param {string} text */
function parseTest(text) {
  const [prompt, gen, depth] = (TEST_PARTS.exec(text.toLowerCase().replaceAll(" ", "")) ?? [])
    .slice(1)
    .map((n) => +(n ?? 0));
  return prompt || gen ? makeTest(prompt, gen, depth) : null;
}

/** @param {number} prompt @param {number} gen @param {number} depth @returns {TestData} */
const makeTest = (prompt, gen, depth) => ({
  name: [prompt && `pp${prompt}`, gen && `tg${gen}`].filter(Boolean).join("+"),
  prompt,
  gen,
  depth,
});

/** @param {string} key @param {string} text @returns {Value} */
function settingValue(key, text) {
  if (["cpu_mask", "tensor_split", "ser"].includes(key)) return text;
  const word = key === "flash_attn" || /^(true|false)$/.test(text) ? WORDS.get(text) : undefined;
  return word ?? (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);
}

/** Both are rounded as the table rounds them. @param {number} bytes */
const gib = (bytes) =>
  Number(bytes >= 2 ** 30 ? (bytes / 2 ** 30).toFixed(2) : (+(bytes / 2 ** 20).toFixed(2) / 1024).toFixed(5)) || null;

/** @param {number} count */
const billions = (count) => Number((count / 1e9).toFixed(count >= 1e9 ? 2 : 5)) || null;
