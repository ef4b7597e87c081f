import assert from "node:assert/strict";
import { test } from "node:test";
import { matchPairs, outliers, summarize, tagPairs, variantPairs } from "../../assets/js/core/flags.js";
import { table } from "./tables.js";

test("a pair is two backends whose names differ by one tag", () => {
  const backends = ["r", "r-x", "r-x-y", "v-y"].map((key) => ({ key, backend: key, tags: key.split("-").slice(1) }));
  assert.deepEqual(Object.fromEntries(tagPairs(backends)), { x: [["r-x", "r"]], y: [["r-x-y", "r-x"]] });
});

test("a variant is paired with its backend's baseline, else with its first column", () => {
  const columns = ["a:new", "a:stock", "b:", "b:new", "c:new"].map((key) => ({
    key,
    backend: key[0],
    variant: key.slice(2),
  }));
  assert.deepEqual(
    variantPairs(columns, "stock").map(({ pairs }) => pairs),
    [[["a:new", "a:stock"]], [["b:new", "b:"]]],
  );
});

test("ratios are with over without, and one-sided failures are counted apart", () => {
  const rows = table(["off", "on"], ["a", 10, 5], ["b", 10, 30], ["c", 10, "failed"], ["d", null, 10], ["e", 0, 10]);
  const { matches, failedWith, failedWithout } = matchPairs(rows, [["on", "off"]]);
  assert.deepEqual(summarize(matches), { count: 2, median: 1.75, lowest: 0.5, highest: 3 });
  assert.deepEqual([failedWith, failedWithout], [1, 0]);
});

test("no model fills the list of outliers", () => {
  const { matches } = matchPairs(table(["off", "on"], ["a", 1, 9], ["a", 1, 8], ["b", 1, 2], ["c", 1, 1.05]), [
    ["on", "off"],
  ]);
  assert.deepEqual(
    outliers(matches).map(({ ratio }) => ratio),
    [9, 2],
  );
});
