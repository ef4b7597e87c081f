// What holds of every verdict, tried on seeded sets of runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BACKENDS } from "../../assets/js/core/axes.js";
import { findingOf, leadIn } from "../../assets/js/core/findings.js";
import { phraseText } from "../../assets/js/core/format.js";
import { sidesIn, verdictsOn } from "../../assets/js/core/verdicts.js";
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

const verdictOf = (runs) => verdictsOn({ axis: BACKENDS, cells: cellsOf(runs) })[0];
const sentenceOf = (runs) => phraseText(verdictOf(runs)?.phrase ?? []);
const CLAIM = /is the best all-round|It leads/;

test("erasing inferred variants changes no verdict between backends", () => {
  const kinds = new Set();
  for (const seed of SEEDS) {
    const runs = randomRuns(seed);
    assert.equal(sentenceOf(runs), sentenceOf(runs.map((each) => ({ ...each, variant: "" }))), `seed ${seed}`);
    kinds.add(/It leads|all-round|is level|range from|vary about|does worst/.exec(sentenceOf(runs))?.[0]);
  }
  assert.equal(kinds.size, 7, "the seeds reach every kind of sentence");
});

test("no leader loses a head-to-head", () => {
  for (const seed of SEEDS) {
    const verdict = verdictOf(randomRuns(seed));
    if (!CLAIM.test(phraseText(verdict?.phrase ?? []))) continue;
    const { contests, finding } = verdict;
    for (const rival of sidesIn(contests))
      assert.ok(leadIn(findingOf(contests, rival, finding.a)) <= 0, `seed ${seed}`);
  }
});

test("a tie is never a win: neither a backend nor its exact copy leads", () => {
  for (const seed of SEEDS) {
    const runs = randomRuns(seed);
    const copied = verdictOf(runs)?.finding.a;
    const copies = runs.filter(({ backend }) => backend === copied).map((each) => ({ ...each, backend: "copy" }));
    const sentence = sentenceOf([...runs, ...copies]);
    assert.ok(!CLAIM.test(sentence) || !new RegExp(`^(${copied}|copy) `).test(sentence), `seed ${seed}`);
  }
});

test("speeds within each other's spread give no ratio", () => {
  for (const seed of SEEDS)
    assert.doesNotMatch(
      sentenceOf(randomRuns(seed).map((each) => ({ ...each, sd: 60 }))),
      /×|leads|best/,
      `seed ${seed}`,
    );
});
