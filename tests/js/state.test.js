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

test("a link that names no view opens the grid if it only filters, and else the first screen", () => {
  const site = { defaultView: "summary", linkView: "grid", start: "depth=4096" };
  const views = ["", "#q=a", "#depth=1&experiment=x", "#top"].map((fragment) => openingState(fragment, site).view);
  assert.deepEqual(views, ["summary", "grid", "summary", "summary"]);
  assert.equal(openingState("", site).depth, 4096);
});

test("a number is found only from its first digit", () => {
  const names = ["oss-20b", "oss-120b", "q-1.20b", "a(20b"];
  assert.deepEqual(names.filter(textFilter("20B")), ["oss-20b", "a(20b"]);
  assert.deepEqual(names.filter(textFilter("a(")), ["a(20b"]);
});
