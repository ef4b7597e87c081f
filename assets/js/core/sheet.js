// Sheets as objects, and the scope that the filters choose from.

/** @import {Backend, CampaignData, Cell, MachineData, Row, RowData, Scope, Sheet, SheetData} from "../types.js" */
/** @import {Test, TestData} from "../types.js" */
import { byName } from "./format.js";
import { keep } from "./keep.js";

/** From this many sizes of one kind of test on, the sizes are a sweep and share a table. */
export const FOLD_FROM = 4;
export const SIZE_KEYS = { pp: "n_prompt", tg: "n_gen", mixed: "" };

/** @param {string} key */
export const isSize = (key) => key === SIZE_KEYS.pp || key === SIZE_KEYS.tg;

/** @param {RowData} row @returns {Row} */
export const makeRow = (row) => ({
  ...row,
  key: [row.model, ...row.badges, ...row.sweep.map((setting) => setting.join("="))].join("|"),
});

/** @param {TestData} test @returns {Test} */
export const makeTest = (test) => ({
  ...test,
  kind: test.prompt && test.gen ? "mixed" : test.prompt ? "pp" : "tg",
  backends: new Set(),
});

/** @param {string} name @param {string} tag */
export const withoutTag = (name, tag) => `${name}-`.replace(`-${tag}-`, "-").slice(0, -1);

/** The letters that a backend's name starts with: rocm, vulkan, cuda. @param {string} name */
export const familyOf = (name) => /^[a-z]+/i.exec(name)?.[0].toLowerCase() ?? name;

/** @param {SheetData} data @param {MachineData} machine @param {CampaignData} campaign */
export function makeSheet(data, machine, campaign) {
  const rows = data.rows.map(makeRow);
  const tests = data.tests.map(makeTest);
  const backends = data.backends.map(({ name, tags }) => ({ name, tags, base: tags.reduce(withoutTag, name) }));
  /** @type {Map<number, Cell[]>} */
  const made = new Map();
  /** @type {Sheet} */
  const sheet = { machine, campaign, data, rows, backends, tests, cellsAt };

  /** The first screen shows one depth, so the others wait until they are asked for. @param {number} depth */
  function cellsAt(depth) {
    return keep(made, depth, () => makeCells(sheet, depth));
  }
  return sheet;
}

/** @param {Sheet} sheet @param {number} depth */
function makeCells(sheet, depth) {
  const { data, rows, backends, tests } = sheet;
  /** @type {Cell[]} */
  const cells = [];

  /** @param {number} row @param {number} backend @param {number} test @param {number} setup @param {number} index */
  function add(row, backend, test, setup, index) {
    /** @type {Cell} */
    const cell = {
      sheet,
      row: rows[row],
      backend: backends[backend],
      test: tests[test],
      setup: data.setups[setup],
      state: "ok",
      tps: Number.NaN,
      sd: null,
      index,
      failure: null,
      repeats: null,
    };
    cell.test.backends.add(cell.backend.name);
    cells.push(cell);
    return cell;
  }

  const [rowOf, backendOf, testOf, setupOf, speeds, spreads] = data.cells;
  const repeats = new Map(data.repeats.map(([index, count, disagree]) => [index, { count, disagree }]));
  speeds.forEach((tps, index) => {
    if (tests[testOf[index]].depth !== depth) return;
    const cell = add(rowOf[index], backendOf[index], testOf[index], setupOf[index], index);
    cell.tps = tps;
    cell.sd = spreads[index];
    cell.repeats = repeats.get(index) ?? null;
  });
  for (const [row, backend, test, setup, failure, log, kind] of data.gaps) {
    if (tests[test].depth !== depth) continue;
    const cell = add(row, backend, test, setup, log);
    cell.failure = data.failures[failure] ?? null;
    cell.state = kind === "incomplete" ? kind : "failed";
  }
  return cells;
}

/** @param {Sheet[]} sheets @returns {Scope} */
export function makeScope(sheets) {
  const rows = sheets.flatMap((sheet) => sheet.rows);
  const tests = sheets.flatMap((sheet) => sheet.tests);
  const backends = new Map(sheets.flatMap((sheet) => sheet.backends).map((backend) => [backend.name, backend]));
  const depths = ascending(tests.map((test) => test.depth));
  /** @type {Map<string, string[]>} */
  const sweeps = new Map();
  for (const [key, settings] of Map.groupBy(
    rows.flatMap((row) => row.sweep),
    ([key]) => key,
  )) {
    sweeps.set(key, [...new Set(settings.flatMap(([, value]) => (value === null ? [] : String(value))))].sort(byName));
  }
  for (const kind of /** @type {const} */ (["pp", "tg"])) {
    const alike = tests.filter((test) => test.kind === kind);
    const sizes = (/** @type {Test[]} */ some) => ascending(some.map((test) => test.prompt + test.gen));
    if ([...Map.groupBy(alike, (test) => test.depth).values()].some((some) => sizes(some).length >= FOLD_FROM)) {
      sweeps.set(SIZE_KEYS[kind], sizes(alike).map(String));
    }
  }
  return {
    sheets,
    backends: [...backends.values()].sort(byBackend),
    depths,
    quants: [...new Set(rows.flatMap((row) => row.quant ?? []))].sort(byName),
    sizes: ascending(rows.flatMap((row) => row.params ?? [])),
    sweeps,
  };
}

/** @param {Backend} a @param {Backend} b */
const byBackend = (a, b) =>
  (a.base === b.base ? 0 : a.base.toLowerCase() < b.base.toLowerCase() ? -1 : 1) || byName(a.name, b.name);

/** @param {number[]} numbers */
const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
