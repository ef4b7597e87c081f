import assert from "node:assert/strict";
import { test } from "node:test";
import { changeState, formatState, parseState } from "../../assets/js/core/state.js";

test("a fragment starts with view, depth and search", () => {
  assert.equal(formatState(parseState("#q=qwen&depth=16384", "grid")), "#view=grid&depth=16384&q=qwen");
});

test("any text survives the round trip", () => {
  const odd = "a&b=c #%+,é";
  const change = { q: odd, min: 0.135, hide: [odd, "b"], options: { [`width.${odd}`]: "90" } };
  const state = changeState(parseState("", "grid"), change);
  assert.deepEqual(parseState(formatState(state), "flags"), state);
});
