import assert from "node:assert/strict";
import { test } from "node:test";
import { fitOf } from "../../assets/js/core/fits.js";
import { MEMORY_NAMES, makeGauge } from "../../assets/js/core/memory.js";

const gauge = makeGauge(MEMORY_NAMES.map((name) => ({ of: (cell) => cell.memory?.[name] ?? null })));

/** A run of 4 GiB of weights with so many tokens of context, and its cache in GiB. The reserve adds 0.75. */
function run(tokens, cache, { more = {}, ...setup } = {}) {
  const measured = { weights_mib: 4096, cache_mib: cache * 1024, device_mib: (4 + cache) * 1024, ...more };
  const memory = cache === null ? null : measured;
  return { row: { size: 4 }, test: { depth: tokens, size: 0 }, setup: { gpuCount: 1, meant: {}, ...setup }, memory };
}

function fit(runs, tokens, memory, failures = []) {
  const { answer, basis, usage } = fitOf({ cell: runs[0], pp: runs, tg: [], failures }, gauge, tokens, memory);
  return [answer, basis, Number(usage.total.toFixed(2))];
}

const measured = [run(1024, 1), run(4096, 4)];

test("a full cache grows with the context, which is rounded up", () => {
  assert.deepEqual(fit(measured, 2000, 8), ["fits", "need", 6.75]);
  assert.deepEqual(fit(measured, 2000, 6.5), ["over", "need", 6.75]);
  assert.deepEqual(fit(measured, 10, 6), ["fits", "need", 5]);
});

test("past the deepest measurement it should fit", () => {
  assert.deepEqual(fit(measured, 8192, 13), ["should", "need", 12.75]);
  assert.deepEqual(fit(measured, 8192, 12), ["over", "need", 12.75]);
});

test("a window's cache stops at the window plus a micro-batch, though it had not filled when it was measured", () => {
  const more = { window_mib: 1024, window_tokens: 1024, context_tokens: 1024 };
  assert.equal(fit([run(1024, 2, { more })], 8192, 99)[2], 4.75 + 8 + 1.5);
  assert.equal(fit([run(1024, 2, { more, meant: { n_ubatch: 2048 } })], 8192, 99)[2], 4.75 + 8 + 3);
});

test("a recurrent state is constant", () => {
  assert.equal(fit([run(1024, 2, { more: { state_mib: 1024 } })], 4096, 99)[2], 4.75 + 4 + 1);
});

test("a test that is shorter than its micro-batch understates the compute buffer", () => {
  const more = { compute_mib: 512, device_mib: 4608 };
  assert.equal(fit([run(512, 0, { more, meant: { n_ubatch: 2048 } })], 2048, 99)[2], 6.76);
});

test("without flash attention, one context does not show how the need grows", () => {
  const meant = { flash_attn: 0 };
  assert.deepEqual(fit([run(1024, 1, { meant })], 8192, 99), ["weights", "weights", 4]);
  assert.equal(fit([run(1024, 1, { meant }), run(4096, 4, { meant })], 8192, 99)[0], "should");
});

test("each GPU has its reserve, and a CPU has none", () => {
  assert.equal(fit([run(1024, 1, { gpuCount: 2 })], 1024, 8)[2], 6.5);
  const more = { weights_mib: 0, cache_mib: 0, device_mib: 0, host_mib: 3072, host_cache_mib: 1024 };
  assert.deepEqual(fit([run(1024, 0, { more, isOnCpu: true })], 1024, 8), ["fits", "need", 3]);
});

test("the host's buffers count only where there is one memory", () => {
  const more = { host_mib: 2048 };
  assert.equal(fit([run(1024, 1, { more })], 1024, 8)[2], 5.75);
  assert.equal(fit([run(1024, 1, { more, sharesMemory: true })], 1024, 8)[2], 7.75);
});

test("a file's size says whether the weights fit, if all of them are in one place", () => {
  assert.deepEqual(fit([run(1024, null)], 1024, 12), ["weights", "weights", 4]);
  assert.deepEqual(fit([run(1024, null, { meant: { n_gpu_layers: 100 } })], 1024, 3), ["over", "weights", 4]);
  for (const meant of [{ n_gpu_layers: 10 }, { n_cpu_moe: 8 }, { tensor_buft_overrides: "exps=CPU" }]) {
    assert.deepEqual(fit([run(1024, null, { meant })], 1024, 3), ["unknown", "nothing", 0]);
  }
});

test("with no memory given, a run that finished or ran out of memory is the proof", () => {
  const failures = [{ test: { depth: 8192, size: 0 }, failure: { kind: "oom", askedMib: 100 * 1024 } }];
  assert.equal(fit([run(4096, null)], 4096, null, failures)[0], "fits");
  assert.equal(fit([run(4096, null)], 5000, null, failures)[0], "weights");
  assert.equal(fit([run(4096, 4, { memoryMib: 10240 })], 5000, null, failures)[0], "should");
  assert.deepEqual(fit([run(4096, null)], 8192, null, failures), ["over", "refused", 100]);
});
