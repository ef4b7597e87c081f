import assert from "node:assert/strict";
import { test } from "node:test";
import { rank, winners } from "../../assets/js/core/ranking.js";
import { cell, table } from "./tables.js";

const winning = (...values) => winners(values.map(cell)).map(({ tps }) => tps);
const scores = (ranking) => ranking.standings.map(({ column, score }) => `${column.key} ${score?.toFixed(1)}`);

test("the margin is 0.25 t/s, or 5% of a slow best, or the combined spread", () => {
  assert.deepEqual(winning(100, 99.75, 99.74), [100, 99.75]);
  assert.deepEqual(winning(1, 0.95, 0.94), [1, 0.95]);
  assert.deepEqual(winning([100, 3], [95, 4]), [100, 95]);
});

test("a slower cell never wins while a faster one loses", () => {
  assert.deepEqual(winning([100, 0.1], [98, 0.1], [90, 50]), [100]);
});

test("gaps never win, and nor does a result with no rival", () => {
  assert.deepEqual(winning("failed", null), []);
  assert.deepEqual(winning(100, "failed", null), []);
});

test("scores are geometric means over the rows that every ranked column finished", () => {
  const ranking = rank(table(["a", "b"], ["x", 100, 25], ["y", 10, 10], ["z", "failed", 5]));
  assert.deepEqual(scores(ranking), ["a 100.0", "b 50.0"]);
  assert.deepEqual([ranking.common, ranking.models, ranking.standings[0].failed], [2, 3, 1]);
});

test("a sweep is judged at its best, and its model counts once", () => {
  const ranking = rank(table(["a", "b"], ["x", 1, 25], ["x", 100, 20], ["x", "failed", 20], ["y", 10, 10]));
  assert.deepEqual(scores(ranking), ["a 100.0", "b 50.0"]);
  assert.deepEqual(
    ranking.standings.map(({ wins, tied }) => [wins, tied]),
    [
      [2, 1],
      [1, 1],
    ],
  );
});

test("a column with results in under half of the rows is unranked and removes no row", () => {
  const ranking = rank(table(["a", "b", "c"], ["x", 10, 80, 5], ["y", 10, null, 5], ["z", 10, null, 5]));
  assert.deepEqual(scores(ranking), ["a 50.0", "c 25.0", "b undefined"]);
});

test("a leader needs two ranked columns", () => {
  assert.deepEqual(rank(table(["a", "b"], ["x", 10, 80], ["y", 10, null], ["z", 10, null])).leaders, []);
});

test("scores within one point tie, and no common row gives no leader", () => {
  assert.equal(rank(table(["a", "b", "c"], ["x", 100, 99.1, 98.9])).leaders.length, 2);
  assert.deepEqual(rank(table(["a", "b"], ["x", 1, null], ["y", null, 1])).leaders, []);
});
