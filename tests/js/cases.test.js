// test_cases.py gives Python the same cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownText } from "../../assets/js/core/exports.js";
import { byName, formatSpeed, formatWords } from "../../assets/js/core/format.js";
import cases from "./cases.json" with { type: "json" };

test("speeds as text", () => {
  for (const [tps, sd, text] of cases.speeds) assert.equal(formatSpeed(tps, sd), text);
});

test("settings in words", () => {
  const settings = { flash_attn: ["flash attention"], n_gpu_layers: ["GPU layers"], n_ubatch: ["micro-batch"] };
  for (const [key, value, text] of cases.words)
    assert.equal(formatWords({ settings, switches: ["flash_attn"] }, [key, value]), text);
});

test("text stays text in Markdown", () => {
  for (const [text, escaped] of cases.markdown) assert.equal(markdownText(text), escaped);
});

test("names are ordered by the numbers in them", () => {
  assert.deepEqual(cases.order.toReversed().sort(byName), cases.order);
});
