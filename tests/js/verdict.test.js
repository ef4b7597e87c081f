// What holds of every verdict, tried on seeded sets of runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { phraseText } from "../../assets/js/core/format.js";
import { rankCells } from "../../assets/js/core/ranking.js";
import { verdictOn } from "../../assets/js/core/verdict.js";
import { run } from "./tables.js";

const SEEDS = Array.from({ length: 1500 }, (_, seed) => seed + 1);

/** Returns a function that gives whole numbers below its argument, the same ones for the same seed. */
function seeded(seed) {
  let state = seed * 7919;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

/** Speeds lie close together, far apart or level, so that wins, ties and ranges all occur. */
function randomRuns(seed) {
  const below = seeded(seed);
  const pick = (choices) => choices[below(choices.length)];
  const [models, backends, step] = [1 + below(5), 2 + below(3), pick([0.1, 1, 8])];
  return Array.from({ length: 2 + below(40) }, (_, number) => ({
    model: `m${below(models)}`,
    backend: `b${below(backends)}`,
    variant: pick(["", "one", "two"]),
    batch: pick([512, 512, 512, 2048]),
    size: pick([128, 128, 32, 64]),
    tps: 40 + step * below(8) + number / 1000,
    sd: pick([null, 0.1, 2]),
  }));
}

/** Folds runs into cells as a site's data does: the fastest stands for its cell, with a range if they disagree. */
function cellsOf(runs) {
  const places = Map.groupBy(runs, ({ model, backend, variant, batch, size }) =>
    [model, backend, variant, batch, size].join(),
  );
  return [...places.values()].map((repeats) => {
    const rising = repeats.toSorted((a, b) => a.tps - b.tps);
    const { model, backend, variant, batch, size, tps, sd } = rising.at(-1);
    const low = tps > 1.1 * rising[0].tps ? rising[0].tps : null;
    const cell = run(model, backend, [tps, sd, low], { variant, size, meant: { n_batch: batch } });
    return { ...cell, runs: repeats.length, slowest: rising[0].tps };
  });
}

const fieldOf = (runs) => rankCells(cellsOf(runs), "tg", "backend");
const sentenceOf = (runs) => phraseText(verdictOn(fieldOf(runs), false));

test("erasing quoted variants changes no verdict between backends", () => {
  const openings = new Set();
  for (const seed of SEEDS) {
    const runs = randomRuns(seed);
    const erased = runs.map((each) => ({ ...each, variant: "" }));
    assert.equal(sentenceOf(runs), sentenceOf(erased), `seed ${seed}`);
    assert.deepEqual(fieldOf(runs).ranking.standings, fieldOf(erased).ranking.standings, `seed ${seed}`);
    openings.add(/is fastest|leads for|all-round|are level|range from|vary too much/.exec(sentenceOf(runs))?.[0]);
  }
  assert.equal(openings.size, 7, "the seeds reach every kind of sentence, and none");
});

test("a tie is never a win: a backend and its exact copy win nothing, and neither leads alone", () => {
  for (const seed of SEEDS) {
    const runs = randomRuns(seed);
    const copied = fieldOf(runs).ranking.standings[0]?.name;
    const copies = runs.filter(({ backend }) => backend === copied).map((each) => ({ ...each, backend: "copy" }));
    const { standings, leaders } = fieldOf([...runs, ...copies]).ranking;
    const isTwin = ({ name }) => name === copied || name === "copy";
    for (const twin of standings.filter(isTwin)) assert.equal(twin.wins, 0, `seed ${seed}`);
    assert.notEqual(leaders.filter(isTwin).length, 1, `seed ${seed}`);
    const claim = new RegExp(`(^|\\. |, )(${copied}|copy) (is fastest|is the best|leads|wins)`);
    assert.doesNotMatch(sentenceOf([...runs, ...copies]), claim, `seed ${seed}`);
  }
});

test("speeds within each other's spread give no winner", () => {
  for (const seed of SEEDS) {
    const runs = randomRuns(seed).map((each) => ({ ...each, sd: 60 }));
    assert.match(sentenceOf(runs), /^(No |$)/, `seed ${seed}`);
    assert.doesNotMatch(sentenceOf(runs), /wins|leads/, `seed ${seed}`);
  }
});
