import assert from "node:assert/strict";
import { test } from "node:test";
import { textFilter } from "../../assets/js/core/filter.js";
import { changeState, formatState, openingState, parseState } from "../../assets/js/core/state.js";

test("a fragment starts with view, depth and search", () => {
  assert.equal(formatState(parseState("#q=qwen&depth=16384", "grid")), "#view=grid&depth=16384&q=qwen");
});

test("any text survives the round trip", () => {
  const odd = "a&b=c #%+,é";
  const change = { q: odd, min: 0.135, hide: [odd, "b"], options: { [`width.${odd}`]: "90" } };
  const state = changeState(parseState("", "grid"), change);
  assert.deepEqual(parseState(formatState(state), "flags"), state);
});

test("a link that names no view opens the first screen, and only an empty one takes the site's start", () => {
  const site = { defaultView: "summary", start: "depth=4096" };
  const states = ["", "#q=a", "#view=grid"].map((fragment) => openingState(fragment, site));
  assert.deepEqual(
    states.map(({ view, depth }) => `${view} ${depth}`),
    ["summary 4096", "summary null", "grid null"],
  );
});

test("a number is found only from its first digit", () => {
  const names = ["oss-20b", "oss-120b", "q-1.20b", "a(20b"];
  assert.deepEqual(names.filter(textFilter("20B")), ["oss-20b", "a(20b"]);
  assert.deepEqual(names.filter(textFilter("a(")), ["a(20b"]);
});
