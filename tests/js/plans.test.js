import assert from "node:assert/strict";
import { test } from "node:test";
import { evidence, makeCurves, plan } from "../../assets/js/core/plans.js";
import { memoryTraffic } from "../../assets/js/core/traffic.js";

const row = { model: "m", badges: [], dense: true, size: 4 };
const pp = (column, depth, tps, prompt = 512) => ({ row, column, tps, test: { kind: "pp", prompt, gen: 0, depth } });
const tg = (column, depth, tps) => ({ row, column, tps, test: { kind: "tg", prompt: 0, gen: 128, depth } });
const failed = (cell) => ({ ...cell, tps: Number.NaN, failure: {} });
const planned = (cells, prompt, reply, start = 0) => plan(makeCurves([cells]), { start, prompt, reply });

test("a plan takes the nearest test size, and both rates from one backend", () => {
  const cells = [pp("a", 0, 100), pp("a", 0, 50, 4096), tg("a", 0, 10), pp("b", 0, 9000)];
  const [{ firstToken, total }] = planned(cells, 3000, 100).plans;
  assert.deepEqual([firstToken, total], [60, 70]);
});

test("the time for a token is linear between depths, and the reply starts where the prompt ends", () => {
  const cells = [pp("a", 0, 1), tg("a", 0, 1), pp("a", 100, 1 / 3), tg("a", 100, 1 / 3)];
  const [{ firstToken, total, beyond }] = planned(cells, 50, 50).plans;
  assert.deepEqual([firstToken, total, beyond], [75, 200, 0]);
});

test("past the deepest measurement a time is a lower bound, and loses to a known one", () => {
  const cells = [pp("quick", 0, 100), pp("slow", 0, 1), pp("slow", 100, 1)];
  assert.equal(planned(cells, 100, 0).plans[0].curve.cell.column, "slow");
  const [{ total, beyond }] = planned(cells, 150, 0).plans;
  assert.deepEqual([total, beyond], [150, 50]);
});

test("nothing is estimated before the first measurement", () => {
  assert.deepEqual(planned([pp("a", 100, 1)], 50, 0).unmeasured, [row]);
});

test("a column that failed at a depth that the job reaches is never chosen", () => {
  const cells = [pp("a", 0, 100), failed(pp("a", 100, 0))];
  assert.deepEqual(planned(cells, 100, 0).failing, [row]);
  assert.equal(planned(cells, 99, 0).plans[0].beyond, 99);
});

test("a plan rests on the measurements around the depths that it passes", () => {
  const job = { start: 100, prompt: 50, reply: 0 };
  const { plans } = plan(makeCurves([[0, 100, 200, 300].map((depth) => pp("a", depth, 1))]), job);
  assert.deepEqual(
    evidence(plans[0], job)
      .flat()
      .map(({ test }) => test.depth),
    [100, 200],
  );
});

test("memory traffic is in GB/s, and only for generation on a dense model", () => {
  assert.equal(memoryTraffic(tg("a", 0, 10)).toFixed(2), "42.95");
  assert.equal(memoryTraffic(pp("a", 0, 10)), null);
  assert.equal(memoryTraffic({ ...tg("a", 0, 10), row: { dense: false, size: 4 } }), null);
});
