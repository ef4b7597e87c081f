import assert from "node:assert/strict";
import { test } from "node:test";
import { answerFor, makeCurves } from "../../assets/js/core/plans.js";
import { memoryTraffic } from "../../assets/js/core/traffic.js";

const row = { model: "m", badges: [], dense: true, size: 4 };
const columns = new Map();

/** A column such as "a/one" is backend a with the quoted variant one. */
function cell(key, depth, tps, kind, size) {
  if (!columns.has(key)) columns.set(key, { key, contestant: key.split("/")[0] });
  const setup = { gpus: "", build: null, settings: [], meant: {} };
  const sheet = { machine: { name: "rig" } };
  return { row, column: columns.get(key), sheet, setup, state: "ok", tps, test: { kind, size, depth } };
}
const pp = (column, depth, tps, prompt = 512) => cell(column, depth, tps, "pp", prompt);
const tg = (column, depth, tps) => cell(column, depth, tps, "tg", 128);
const ranWith = (facts, run) => ({ ...run, row: { ...row }, setup: { ...run.setup, ...facts } });
const failed = (cell) => ({ ...cell, state: "failed", tps: Number.NaN, failure: { fixedIn: null } });
const notKnown = () => ({ answer: "unknown" });
const answers = (cells, prompt, reply) =>
  makeCurves([cells]).map((curves) => answerFor(curves, { prompt, reply }, notKnown));
const planned = (...request) => answers(...request).flatMap(({ estimate }) => estimate ?? []);

test("a plan takes the nearest test size, and both rates from one backend", () => {
  const cells = [pp("a", 0, 100), pp("a", 0, 50, 4096), tg("a", 0, 10), pp("b", 0, 9000)];
  const [{ reading, total }] = planned(cells, 3000, 100);
  assert.deepEqual([reading.seconds, total], [60, 70]);
});

test("the time for a token is linear between depths, and the reply starts where the prompt ends", () => {
  const cells = [pp("a", 0, 1), tg("a", 0, 1), pp("a", 100, 1 / 3), tg("a", 100, 1 / 3)];
  const [{ reading, total, beyond }] = planned(cells, 50, 50);
  assert.deepEqual([reading.seconds, total, beyond], [75, 200, 0]);
});

test("a time from one depth is a lower bound, and loses to a known one", () => {
  const cells = [pp("quick", 0, 100), pp("slow", 0, 1), pp("slow", 100, 1)];
  assert.equal(planned(cells, 100, 0)[0].cell.column.key, "slow");
  const [{ total, beyond }] = planned(cells, 150, 0);
  assert.deepEqual([total, beyond], [150, 50]);
});

test("past the deepest measurement the time for a token goes on in a straight line, but not without end", () => {
  const cells = [pp("a", 0, 1), pp("a", 100, 1 / 3)];
  assert.deepEqual([planned(cells, 200, 0)[0].total, planned(cells, 200, 0)[0].isBound], [600, false]);
  assert.equal(planned(cells, 801, 0)[0].isBound, true);
});

test("a job that ran out of time does not rule its setup out", () => {
  const stopped = { ...failed(pp("a", 100, 0)), failure: { fixedIn: null, isOutOfTime: true } };
  assert.equal(planned([pp("a", 0, 100), stopped], 200, 0).length, 1);
});

test("nothing is estimated before the first measurement", () => {
  assert.deepEqual(planned([pp("a", 100, 1)], 50, 0), []);
});

test("a column that failed at a depth that the job reaches is never chosen", () => {
  const cells = [pp("a", 0, 100), failed(pp("a", 100, 0))];
  assert.deepEqual(answers(cells, 100, 0), [undefined]);
  assert.equal(planned(cells, 99, 0)[0].beyond, 99);
});

test("a plan rests on the measurements around the depths that it passes", () => {
  const cells = [0, 100, 200, 300].map((depth) => pp("a", depth, 1));
  assert.deepEqual(
    planned(cells, 150, 0)[0].reading.cells.map(({ test }) => test.depth),
    [0, 100, 200],
  );
});

test("speeds that only a quoted label tells apart make one plan", () => {
  const [{ total }] = planned([pp("a/one", 0, 100), tg("a/two", 0, 10), tg("b", 0, 1000)], 100, 100);
  assert.equal(total, 11);
});

test("speeds of different settings or builds are never joined", () => {
  for (const [one, other] of [
    [{ meant: { flash_attn: 0 } }, { meant: { flash_attn: 1 } }],
    [{ build: "abc" }, { build: "def" }],
  ]) {
    assert.deepEqual(planned([ranWith(one, pp("a", 0, 100)), ranWith(other, tg("a", 0, 10))], 100, 100), []);
  }
});

test("a curve that has both speeds borrows neither", () => {
  const cells = [pp("a/one", 0, 100), tg("a/one", 0, 1), pp("a/two", 0, 1), tg("a/two", 0, 50)];
  assert.equal(planned(cells, 100, 100)[0].total, 101);
});

test("a model has one plan for each number of GPUs", () => {
  const cells = [pp("a", 0, 100), ranWith({}, pp("a", 0, 50)), ranWith({ gpus: "2 GPUs" }, pp("a", 0, 200))];
  assert.deepEqual(
    planned(cells, 100, 0).map(({ total }) => total),
    [1, 0.5],
  );
});

test("memory traffic is in GB/s, and only for generation on a dense model", () => {
  assert.equal(memoryTraffic(tg("a", 0, 10)).toFixed(2), "42.95");
  assert.equal(memoryTraffic(pp("a", 0, 10)), null);
  assert.equal(memoryTraffic({ ...tg("a", 0, 10), row: { dense: false, size: 4 } }), null);
});
