// Sheets as objects, and the scope that the filters choose from.

/** @import {CampaignData, Cell, Column, ColumnData, MachineData, Row, RowData, Scope, Sheet} from "../types.js" */
/** @import {SheetData, Test, TestData} from "../types.js" */
import { byName, byValue } from "./format.js";
import { keep } from "./keep.js";

/** From this many sizes of one kind of test on, the sizes are a sweep and share a table. */
export const FOLD_FROM = 4;
export const SIZE_KEYS = { pp: "n_prompt", tg: "n_gen", mixed: "" };
export const USUAL_TESTS = ["pp512", "tg128"];
export const KINDS = /** @type {const} */ (["pp", "tg", "mixed"]);
export const SPEEDS = /** @type {const} */ (["pp", "tg"]);

/** @param {string} key */
export const isSize = (key) => key === SIZE_KEYS.pp || key === SIZE_KEYS.tg;

/** @param {Pick<RowData, "model" | "badges" | "sweep">} row */
export const rowKey = ({ model, badges, sweep }) =>
  [model, ...badges, ...sweep.map((setting) => setting.join("="))].join("|");

/** @param {RowData} row @returns {Row} */
export const makeRow = (row) => Object.assign(row, { key: rowKey(row) });

/** The model that a link's `model` names, which may be one of its rows. @param {string} key @param {string[]} models */
export const modelNamed = (key, models) =>
  models.includes(key) ? key : models.find((model) => key.startsWith(`${model}|`));

/** @param {TestData} test @returns {Test} */
export const makeTest = (test) => ({
  ...test,
  key: `${test.name} ${test.depth}`,
  kind: test.prompt && test.gen ? "mixed" : test.prompt ? "pp" : "tg",
  size: test.prompt + test.gen,
  columns: new Set(),
});

/** @param {ColumnData} column @param {string[]} inferredVariants The variants that are only the owner's words.
 * @returns {Column} */
export const makeColumn = ({ name, ...rest }, inferredVariants) => ({
  ...rest,
  key: name,
  base: rest.isKnown ? rest.tags.reduce(withoutTag, rest.backend) : "backend not named",
  contestant: inferredVariants.includes(rest.variant) ? rest.backend : name,
});

/** @param {string} name @param {string} tag */
export const withoutTag = (name, tag) => `${name}-`.replace(`-${tag}-`, "-").slice(0, -1);

/** The letters that a backend's name starts with: rocm, vulkan, cuda. @param {string} name */
export const familyOf = (name) => /^[a-z]+/i.exec(name)?.[0].toLowerCase() ?? name;

/** @param {SheetData} data @param {MachineData} machine @param {CampaignData} campaign */
export function makeSheet(data, machine, campaign) {
  const [rows, tests] = [data.rows.map(makeRow), data.tests.map(makeTest)];
  const columns = data.columns.map((column) => makeColumn(column, data.inferredVariants));
  /** @type {Map<number, Cell[]>} */
  const made = new Map();
  /** @type {Sheet} */
  const sheet = { machine, campaign, data, rows, columns, tests, cellsAt };

  /** The first screen shows one depth, so the others wait until they are asked for. @param {number} depth */
  function cellsAt(depth) {
    return keep(made, depth, () => makeCells(sheet, depth));
  }
  return sheet;
}

/** @param {Sheet} sheet @param {number} depth */
function makeCells(sheet, depth) {
  const { data, rows, columns, tests } = sheet;
  /** @type {Cell[]} */
  const cells = [];

  /** @param {number} row @param {number} column @param {number} test @param {number} setup @param {number} index */
  function add(row, column, test, setup, index) {
    /** @type {Cell} */
    const cell = {
      sheet,
      row: rows[row],
      column: columns[column],
      test: tests[test],
      setup: data.setups[setup],
      state: "ok",
      tps: Number.NaN,
      sd: null,
      low: null,
      runs: 1,
      index,
      failure: null,
    };
    cell.test.columns.add(cell.column);
    cells.push(cell);
    return cell;
  }

  let first = 0;
  for (const [cellsDepth, rowOf, columnOf, testOf, setupOf, speeds, spreads] of data.cells) {
    if (cellsDepth === depth) {
      for (let at = 0; at < speeds.length; at += 1) {
        const cell = add(rowOf[at], columnOf[at], testOf[at], setupOf[at], first + at);
        cell.tps = speeds[at];
        cell.sd = spreads[at];
      }
      for (const [index, runs, low, slowest] of data.repeats) {
        if (cells[index - first]) Object.assign(cells[index - first], { runs, low, slowest });
      }
      for (const [index, slower] of data.slower) {
        if (cells[index - first]) cells[index - first].slower = slower;
      }
    }
    first += speeds.length;
  }
  for (const [row, column, test, number] of data.gaps) {
    if (tests[test].depth !== depth) continue;
    const failure = data.failures[number];
    const cell = add(row, column, test, failure.setup, failure.log);
    cell.failure = failure;
    cell.state = failure.kind === "incomplete" ? "incomplete" : "failed";
  }
  return cells;
}

/** @type {WeakMap<Sheet, Scope>} */
const lone = new WeakMap();

/** @param {Sheet} sheet */
export const scopeOf = (sheet) => keep(lone, sheet, () => makeScope([sheet]));

/** @param {Sheet[]} sheets @returns {Scope} */
export function makeScope(sheets) {
  const rows = sheets.flatMap((sheet) => sheet.rows);
  const tests = sheets.flatMap((sheet) => sheet.tests);
  /** @type {Map<string, string[]>} */
  const sweeps = new Map();
  for (const [key, settings] of Map.groupBy(
    rows.flatMap((row) => row.sweep),
    ([key]) => key,
  )) {
    const values = new Set(settings.flatMap(([, value]) => (value === null ? [] : String(value))));
    sweeps.set(key, [...values].sort(byValue(key)));
  }
  for (const kind of SPEEDS) {
    const alike = tests.filter((test) => test.kind === kind);
    const sizes = (/** @type {Test[]} */ some) => ascending(some.map((test) => test.size));
    if ([...Map.groupBy(alike, (test) => test.depth).values()].some((some) => sizes(some).length >= FOLD_FROM)) {
      sweeps.set(SIZE_KEYS[kind], sizes(alike).map(String));
    }
  }
  return {
    sheets,
    columns: distinctColumns(sheets.flatMap((sheet) => sheet.columns)),
    depths: ascending(tests.map((test) => test.depth)),
    quants: [...new Set(rows.flatMap((row) => row.quant ?? []))].sort(byName),
    sizes: ascending(rows.flatMap((row) => row.params ?? [])),
    sweeps,
    measurements: [...new Set(sheets.flatMap(({ data }) => Object.keys(data.measurements)))].sort(byName),
  };
}

/** One of each, in the order of their names. @param {Column[]} columns */
export const distinctColumns = (columns) =>
  [...new Map(columns.map((column) => [column.key, column])).values()].sort(
    (a, b) => (a.base === b.base ? 0 : a.base.toLowerCase() < b.base.toLowerCase() ? -1 : 1) || byName(a.key, b.key),
  );

/** @param {number[]} numbers */
export const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);

/** The depth asked for if it is among these, else the lowest. @param {number[]} depths @param {number | null} asked */
export const depthAmong = (depths, asked) => depths.find((depth) => depth === asked) ?? depths[0] ?? 0;

/** Of several sizes of one kind of test, returns llama-bench's own, else the one run most, then the nearest to llama-bench's.
 * @param {Pick<Cell, "test" | "runs">[]} cells */
export function preferredTest(cells) {
  const usual = cells.find(({ test }) => USUAL_TESTS.includes(test.name));
  if (usual) return usual.test.name;
  const tests = [...Map.groupBy(cells, ({ test }) => test.name).values()].map((alike) => ({
    ...alike[0].test,
    runs: alike.reduce((sum, { runs }) => sum + runs, 0),
  }));
  return tests.sort((a, b) => b.runs - a.runs || byNearness(a, b))[0]?.name;
}

/** A test of a few tokens says little. @param {Test} test */
export const isTiny = ({ size }) => size < 32;

/** Orders tests from the one whose size is nearest to llama-bench's own. @param {Test} a @param {Test} b */
export function byNearness(a, b) {
  const usual = a.kind === "tg" ? 128 : 512;
  const distance = (/** @type {Test} */ { size }) => Math.max(size / usual, usual / size);
  return Number(isTiny(a)) - Number(isTiny(b)) || distance(a) - distance(b) || a.size - b.size;
}
