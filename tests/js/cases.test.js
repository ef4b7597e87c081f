// test_cases.py gives Python the same cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownText } from "../../assets/js/core/exports.js";
import { medianOf } from "../../assets/js/core/findings.js";
import {
  byName,
  formatReading,
  formatSetting,
  formatSigned,
  formatSpeed,
  learnWords,
} from "../../assets/js/core/format.js";
import { hasSameWeights } from "../../assets/js/core/matching.js";
import cases from "./cases.json" with { type: "json" };

test("speeds as text", () => {
  for (const [tps, sd, text] of cases.speeds) assert.equal(formatSpeed(tps, sd), text);
});

test("numbers for reading", () => {
  for (const [tps, text] of cases.readings) assert.equal(formatReading(tps), text);
});

test("the typical change is the median", () => {
  for (const [before, after, text] of cases.typical) {
    const median = medianOf(before.map((tps, at) => after[at] / tps));
    assert.equal(formatSigned(100 * (median - 1)), text);
  }
});

test("the same weights", () => {
  for (const [[type, params, size], listed, isSame] of cases.weights)
    assert.equal(hasSameWeights({ type, params, size }, ["listed", ...listed]), isSame, String(listed));
});

test("settings in words", () => {
  const settings = { flash_attn: "flash attention", n_gpu_layers: "GPU layers", n_ubatch: "micro-batch" };
  learnWords({ settings, switches: ["flash_attn"] });
  for (const [key, value, text] of cases.words) assert.equal(formatSetting([key, value]), text);
});

test("text stays text in Markdown", () => {
  for (const [text, escaped] of cases.markdown) assert.equal(markdownText(text), escaped);
});

test("names are ordered by the numbers in them", () => {
  assert.deepEqual(cases.order.toReversed().sort(byName), cases.order);
});
