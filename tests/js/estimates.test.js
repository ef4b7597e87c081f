import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryTraffic, plan } from "../../assets/js/core/estimates.js";

const row = { dense: true, size: 4 };
const pp = (backend, prompt, tps) => ({ row, backend, tps, test: { kind: "pp", prompt, gen: 0 } });
const tg = (backend, gen, tps) => ({ row, backend, tps, test: { kind: "tg", prompt: 0, gen } });

test("a plan takes the nearest test size, and both rates from one backend", () => {
  const cells = [pp("a", 512, 100), pp("a", 4096, 50), tg("a", 128, 10), pp("b", 512, 9000), tg("b", 128, Number.NaN)];
  const [{ firstToken, total }] = plan(cells, 3000, 100).plans;
  assert.deepEqual([firstToken, total], [60, 70]);
});

test("a rate is needed only for tokens that are asked for", () => {
  assert.deepEqual(plan([pp("a", 512, 100)], 100, 1).unplanned, [row]);
  assert.equal(plan([pp("a", 512, 100)], 100, 0).plans[0].total, 1);
});

test("memory traffic is in GB/s, and only for generation on a dense model", () => {
  assert.equal(memoryTraffic(tg("a", 128, 10)).toFixed(2), "42.95");
  assert.equal(memoryTraffic(pp("a", 512, 10)), null);
  assert.equal(memoryTraffic({ ...tg("a", 128, 10), row: { dense: false, size: 4 } }), null);
});
