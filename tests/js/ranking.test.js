import assert from "node:assert/strict";
import { test } from "node:test";
import { phraseText } from "../../assets/js/core/format.js";
import { rankCells } from "../../assets/js/core/ranking.js";
import { verdictOn } from "../../assets/js/core/verdict.js";
import { rowWinners } from "../../assets/js/core/winners.js";
import { run, table } from "./tables.js";

function winning(...values) {
  const row = table([...values.keys()], ["m", ...values]);
  return rowWinners(row, row.lines[0]).map(({ tps }) => tps);
}

/** Each row is a model's name followed by its speeds on the backends a, b and c. */
function field(...rows) {
  const runs = rows.flatMap(([model, ...values]) =>
    values.flatMap((value, place) => (value === null ? [] : run(model, "abc"[place], value))),
  );
  return rankCells(runs, "tg", "backend");
}

const scores = (...rows) => field(...rows).ranking.standings.map(({ name, score }) => `${name} ${score?.toFixed(1)}`);
const leaders = (...rows) => field(...rows).ranking.leaders.map(({ name }) => name);
const verdict = (...rows) => phraseText(verdictOn(field(...rows), false));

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

test("a row has no winner while a range overlaps a rival", () => {
  assert.deepEqual(winning([86, 0.1, 8], 45), []);
  assert.deepEqual(winning([86, 0.1, 50], 45), [86]);
});

test("scores are geometric means over the models that every ranked contestant finished", () => {
  assert.deepEqual(scores(["x", 100, 25], ["y", 10, 10], ["z", "failed", 5]), ["a 100.0", "b 50.0"]);
});

test("a contestant is taken at its best, its model counts once, and a tie is no win", () => {
  const runs = [1, 100, "failed"].map((value, batch) => run("x", "a", value, { meant: { n_batch: batch } }));
  const { ranking } = rankCells([...runs, run("x", "b", 25), run("y", "a", 10), run("y", "b", 10)], "tg", "backend");
  assert.deepEqual(
    ranking.standings.map(({ name, score, wins, finished }) => [name, score.toFixed(1), wins, finished]),
    [
      ["a", "100.0", 1, 2],
      ["b", "50.0", 0, 2],
    ],
  );
});

test("a contestant that finished under half of the models is unranked and removes none", () => {
  const rows = [
    ["x", 10, 80, 5],
    ["y", 10, null, 5],
    ["z", 10, null, 5],
  ];
  assert.deepEqual(scores(...rows), ["a 50.0", "c 25.0", "b undefined"]);
});

test("scores within one point tie", () => {
  assert.deepEqual(leaders(["x", 100, 99.1, 98.9], ["y", 100, 99.1, 98.9]), ["a", "b"]);
});

test("a better score that rests only on noise is a tie", () => {
  assert.deepEqual(leaders(["x", [100, 9], 95], ["y", [100, 9], 95]), ["a", "b"]);
});

test("with nothing to compare there is no sentence", () => {
  assert.equal(verdict(["x", 1, null], ["y", null, 1]), "");
});

test("a lone contest is not passed off as all models", () => {
  assert.equal(
    verdict(["x", 10, 80], ["y", 10, null], ["z", 10, null]),
    "b is fastest for generation on x at 80.0 t/s, 8.0× as fast as a.",
  );
});

test("with no model common to all, only one that won everything is called fastest", () => {
  assert.equal(verdict(["x", 50, 45, null], ["y", 25, null, 20]), "a is fastest for generation on both models.");
  assert.match(verdict(["x", 50, 55, null], ["y", 25, null, 20]), /^No backend can be ranked for generation/);
});
