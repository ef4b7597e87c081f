import assert from "node:assert/strict";
import { test } from "node:test";
import { fitOf, MEMORY_NAMES, makeGauge } from "../../assets/js/core/memory.js";

const gauge = makeGauge(MEMORY_NAMES.map((name) => ({ of: (cell) => cell.memory?.[name] ?? null })));

/** A run whose context is so many tokens, with its buffers in GiB. The reserve adds 0.75. */
function run(tokens, device, { host = 0, ...setup } = {}) {
  const memory = device === null ? null : { weights_mib: 0, device_mib: device * 1024, host_mib: host * 1024 };
  return { row: { size: 4 }, test: { depth: tokens, size: 0 }, setup: { gpuCount: 1, meant: {}, ...setup }, memory };
}

function fit(runs, tokens, memory, failures = []) {
  const { answer, basis, usage } = fitOf({ cell: runs[0], pp: runs, tg: [], failures }, gauge, tokens, memory);
  return [answer, basis, usage.total];
}

const measured = [run(1000, 5), run(3000, 9)];

test("memory is linear between the measured contexts", () => {
  assert.deepEqual(fit(measured, 2000, 8), ["fits", "measured", 7.75]);
  assert.deepEqual(fit(measured, 2000, 7.5), ["over", "measured", 7.75]);
});

test("past the largest context it can only be known not to fit", () => {
  assert.deepEqual(fit(measured, 3001, 1000), ["unknown", "at least", 9.75]);
  assert.deepEqual(fit(measured, 3001, 9), ["over", "at least", 9.75]);
});

test("below the smallest context it can only be known to fit", () => {
  assert.deepEqual(fit(measured, 10, 6), ["fits", "at most", 5.75]);
  assert.deepEqual(fit(measured, 10, 5.5), ["unknown", "at most", 5.75]);
});

test("each GPU has its reserve", () => {
  assert.equal(fit([run(1000, 5, { gpuCount: 2 })], 1000, 8)[2], 6.5);
});

test("the host's buffers count only where there is one memory", () => {
  assert.equal(fit([run(1000, 5, { host: 2 })], 1000, 8)[2], 5.75);
  assert.equal(fit([run(1000, 5, { host: 2, sharesMemory: true })], 1000, 8)[2], 7.75);
  assert.equal(fit([run(1000, 0, { host: 2 })], 1000, 8)[2], 2.75);
});

test("a file's size can only show that a model does not fit, and only if all of it is on the GPU", () => {
  assert.deepEqual(fit([run(1000, null)], 1000, 1000), ["unknown", "weights", 4]);
  assert.deepEqual(fit([run(1000, null)], 1000, 3), ["over", "weights", 4]);
  for (const meant of [{ n_gpu_layers: 10 }, { n_cpu_moe: 8 }, { tensor_buft_overrides: "exps=CPU" }]) {
    assert.deepEqual(fit([run(1000, null, { meant })], 1000, 3), ["unknown", "nothing", 0]);
  }
});

test("what a failed run asked for holds from its context on", () => {
  const failures = [{ test: { depth: 5000, size: 0 }, failure: { askedMib: 100 * 1024 } }];
  assert.deepEqual(fit(measured, 5000, 80, failures), ["over", "at least", 100]);
  assert.equal(fit(measured, 4999, 80, failures)[0], "unknown");
});
