// A reader's own llama-bench output. This is strict: what it cannot be sure of, it refuses by line.

/** @import {TestData, Value} from "../types.js" */

/**
 * @typedef {object} Pasted
 * @property {number} line
 * @property {string | null} file The model file's name.
 * @property {string} type
 * @property {number | null} params
 * @property {number | null} size
 * @property {string} backend
 * @property {TestData} test
 * @property {number} tps
 * @property {number | null} sd
 * @property {Map<string, Value>} settings Every other field, by llama-bench's JSON name.
 * @property {boolean} omitsDefaults
 */

const RATE = /^(\d+(?:\.\d+)?)(?: *(?:±|\+\/-|Â±|┬▒) *(\d+(?:\.\d+)?|-?nan))?$/;
const TEST = /^(?:pp(\d{1,9}))?\+?(?:tg(\d{1,9}))?(?:@(?:d|pp)(\d{1,9}))?$/;
const UNITS = new Map(Object.entries({ GiB: 2 ** 30, MiB: 2 ** 20, B: 1e9, M: 1e6 }));
const WORDS = new Map(Object.entries({ true: 1, false: 0, on: 1, off: 0, auto: -1 }));

/** @param {number} line @param {string} cause */
const refusal = (line, cause) => new Error(`Line ${line}: ${cause}.`);

/** @param {string} text @param {Record<string, string>} headings @returns {Pasted[]} */
export function readPasted(text, headings) {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  /** @type {Pasted[]} */
  const results = [];
  /** @type {string[] | undefined} */
  let header;
  for (let at = 0; at < lines.length; at += 1) {
    const line = lines[at];
    if (/^(\[\s*)?\{\s*("|$)/.test(line)) {
      let end = at;
      while (end < lines.length && !/\} ?\]?,?$/.test(lines[end])) end += 1;
      const source = lines.slice(at, end + 1).join("");
      for (const record of parseRecords(source, at + 1)) results.push(fromRecord(record, at + 1));
      at = end;
    } else if (line.startsWith("|")) {
      const cells = line.split("|").map((cell) => cell.trim());
      if (cells[1].toLowerCase() === "model") header = cells.map((cell) => cell.toLowerCase());
      else if (!/^[-:|\s]+$/.test(line)) results.push(fromRow(cells, header, headings, at + 1));
    } else if (/\b(pp|tg) ?\d.{0,80}±|avg_ts/.test(line)) {
      throw refusal(
        at + 1,
        "this is not a row of llama-bench's table, nor its JSON. Paste the output as it was printed",
      );
    }
  }
  if (results.length) return results;
  throw refusal(lines.findIndex(Boolean) + 1 || 1, "no results start here. Paste llama-bench's table, JSON or JSONL");
}

/** @param {string} source One object, or several on one line. @param {number} line @returns {Record<string, any>[]} */
function parseRecords(source, line) {
  try {
    return JSON.parse(`[${source.replace(/^\[/, "").replace(/\]?,?$/, "")}]`);
  } catch {
    throw refusal(line, "the JSON that starts here is cut short or damaged");
  }
}

/** @param {Record<string, any>} record @param {number} line @returns {Pasted} */
function fromRecord(record, line) {
  const { avg_ts: tps, stddev_ts: sd, n_prompt: prompt, n_gen: gen, n_depth: depth = 0 } = record ?? {};
  const isCount = (/** @type {unknown} */ value) => Number.isInteger(value) && Number(value) >= 0;
  if (!(typeof tps === "number" && tps >= 0) || typeof record.model_type !== "string")
    throw refusal(line, "this record lacks llama-bench's avg_ts or model_type");
  if (![prompt, gen, depth].every(isCount) || !(prompt + gen))
    throw refusal(line, "n_prompt, n_gen and n_depth do not say which test this is");
  const named = parseTest(String(record.test));
  return {
    line,
    file: String(record.model_filename ?? "").replace(/.*[/\\]/, "") || null,
    type: record.model_type,
    params: billions(record.model_n_params),
    size: gib(record.model_size),
    backend: String(record.backends ?? ""),
    test: named?.depth ? named : makeTest(prompt, gen, depth),
    tps,
    sd: typeof sd === "number" ? sd : null,
    settings: new Map(Object.entries(record).map(([key, value]) => [key, settingValue(key, String(value))])),
    omitsDefaults: false,
  };
}

/** @param {string[]} cells @param {string[] | undefined} header @param {Record<string, string>} headings
 * @param {number} line @returns {Pasted} */
function fromRow(cells, header, headings, line) {
  if (!header) throw refusal(line, "this row has no header above it. Paste the table from its “| model |” line");
  if (cells.length !== header.length || cells.at(-1))
    throw refusal(
      line,
      `this row does not have the ${header.length - 2} cells of its header. It may be cut or wrapped`,
    );
  const named = new Map(header.map((name, place) => [name, cells[place]]));
  if (named.size < header.length - 1) throw refusal(line, "its header names a column twice");
  if (
    header.some((name) => name !== "t/s" && /t\/s|depth|^d$/.test(name)) ||
    cells.filter((cell) => cell.includes("±")).length > 1
  )
    throw refusal(line, "its table has a column for another speed or a depth. Paste llama-bench's own table");
  const [test, rate] = [parseTest(named.get("test") ?? ""), RATE.exec(named.get("t/s") ?? "")];
  if (!/\w/.test(named.get("model") ?? "")) throw refusal(line, "the model cell is empty");
  if (!test) throw refusal(line, "the test is not one such as pp512 or tg128");
  if (!rate) throw refusal(line, "the t/s cell is not a rate such as 812.40 ± 3.15");
  const quantity = (/** @type {string} */ name) => {
    const [number, unit] = (named.get(name) ?? "").split(" ");
    return Number(number) * (UNITS.get(unit) ?? Number.NaN);
  };
  const settings = [...named].map(([name, text]) => [Object.hasOwn(headings, name) ? headings[name] : name, text]);
  return {
    line,
    file: null,
    type: named.get("model") ?? "",
    params: billions(quantity("params")),
    size: gib(quantity("size")),
    backend: named.get("backend") ?? "",
    test,
    tps: Number(rate[1]),
    sd: Number(rate[2]) >= 0 ? Number(rate[2]) : null,
    settings: new Map(settings.filter(([, text]) => text).map(([key, text]) => [key, settingValue(key, text)])),
    omitsDefaults: true,
  };
}

/** @param {string} text */
function parseTest(text) {
  const [prompt, gen, depth] = (TEST.exec(text.toLowerCase().replaceAll(" ", "")) ?? []).slice(1).map((n) => +(n ?? 0));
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
