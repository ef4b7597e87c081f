import assert from "node:assert/strict";
import { test } from "node:test";
import { BACKENDS, tagAxis } from "../../assets/js/core/axes.js";
import { fieldOf } from "../../assets/js/core/contests.js";
import { phraseText } from "../../assets/js/core/format.js";
import { rank } from "../../assets/js/core/ranking.js";
import { advice } from "../../assets/js/core/sentences.js";
import { verdictsOn } from "../../assets/js/core/verdicts.js";
import { rowWinners } from "../../assets/js/core/winners.js";
import { run, table } from "./tables.js";

function winning(...values) {
  const row = table([...values.keys()], ["m", ...values]);
  return rowWinners(row, row.lines[0]).map(({ tps }) => tps);
}

/** Each row is a model's name followed by its speeds on the backends a, b and c. */
const runsOf = (...rows) =>
  rows.flatMap(([model, ...values]) =>
    values.flatMap((value, place) => (value === null ? [] : run(model, "abc"[place], value))),
  );

const standings = (cells) => rank(fieldOf(cells, BACKENDS, "tg")).standings;
const scores = (...rows) => standings(runsOf(...rows)).map(({ name, score }) => `${name} ${score?.toFixed(1)}`);
const sentence = (cells, axis = BACKENDS) => phraseText(verdictsOn({ axis, cells })[0]?.phrase ?? []);
const verdict = (...rows) => sentence(runsOf(...rows));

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
  const found = standings([...runs, run("x", "b", 25), run("y", "a", 10), run("y", "b", 10)]);
  assert.deepEqual(
    found.map(({ name, score, wins, finished }) => [name, score.toFixed(1), wins, finished]),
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

test("with nothing to compare there is no sentence", () => {
  assert.equal(verdict(["x", 1, null], ["y", null, 1]), "");
});

test("a lone pair names its model and both speeds", () => {
  assert.equal(verdict(["x", 10, 80], ["y", 10, null]), "b generates 8.0× as fast as a (80.0 against 10.0 t/s on x).");
});

test("a rival that ran too few models for a score still leads if it is ahead", () => {
  assert.equal(
    verdict(["x", 10, 80, 5], ["y", 10, null, 5], ["z", 10, null, 5]),
    "b generates 8.0× as fast as a (80.0 against 10.0 t/s on x). It leads the 3 backends compared.",
  );
});

test("the best score is not called the best while a rival is ahead head to head", () => {
  assert.equal(
    verdict(["x", 100, 110, 50], ["y", 100, 110, 50], ["z", 100, 20, 50]),
    "No clear winner for generation. b generates from 0.2× to 1.1× as fast as a (median 1.1× of 3 pairs).",
  );
  assert.equal(
    verdict(["x", 100, 110, 50], ["y", 100, 90, 50], ["z", 100, 20, 50]),
    "a is the best all-round backend for generation, typically within 4% of the fastest.",
  );
});

test("a tie is an answer, and says by how little", () => {
  assert.equal(
    verdict(["x", 100, 98.5], ["y", 50, 50.2]),
    "a is level with b for generation, so that choice hardly matters (within 2% on 2 models).",
  );
});

test("the luckier of two repeats gives no ratio", () => {
  assert.equal(
    verdict(["x", [675, 1, 302], 320]),
    "No clear winner for generation between a and b: the runs of a range from 302 to 675 t/s.",
  );
  assert.match(verdict(["x", [675, 1, 302], 320], ["y", 20, 10]), /^a generates 2.0× .* In 1 more pair the runs vary/);
});

test("a side that lacks the usual test, or that has a warning, is in no sentence", () => {
  const usual = run("x", "a", 182);
  assert.equal(sentence([usual, run("x", "a", 9, { size: 64 }), run("x", "b", 25, { size: 64 })]), "");
  assert.equal(sentence([usual, run("x", "b", 25, { warnings: ["It ran on the CPU."] })]), "");
});

test("a tag is set against the same backend without it, with the same settings, at every depth", () => {
  const cells = [
    ...[
      run("x", "r-t", 100),
      run("x", "r", 100),
      run("x", "v-t", 5),
      run("x", "r-t", 1, { size: 8 }),
      run("x", "r", 9, { size: 8 }),
    ],
    ...[run("x", "r-t", 36, { depth: 4096 }), run("x", "r", 50, { depth: 4096 })],
    ...[run("y", "r-t", 99, { meant: { n_batch: 1 } }), run("y", "r", 1, { meant: { n_batch: 2 } })],
  ];
  const axis = tagAxis("t");
  assert.equal(
    sentence(cells, axis),
    "t generates from 0.72× to 1.0× as fast as runs without it (median 0.86× of 2 pairs). It does worst on x, tg128 at depth 4,096.",
  );
  assert.equal(
    phraseText(advice(axis, [verdictsOn({ axis, cells })[0].finding])),
    "For speed, leave t off: t is clearly over 5% faster in none of 2 pairs, and over 5% slower in 1.",
  );
});
