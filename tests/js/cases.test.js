// test_cases.py gives Python the same cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownText } from "../../assets/js/core/exports.js";
import { byName, formatSpeed } from "../../assets/js/core/format.js";
import cases from "./cases.json" with { type: "json" };

test("speeds as text", () => {
  for (const [tps, sd, text] of cases.speeds) assert.equal(formatSpeed(tps, sd), text);
});

test("text stays text in Markdown", () => {
  for (const [text, escaped] of cases.markdown) assert.equal(markdownText(text), escaped);
});

test("names are ordered by the numbers in them", () => {
  assert.deepEqual(cases.order.toReversed().sort(byName), cases.order);
});
