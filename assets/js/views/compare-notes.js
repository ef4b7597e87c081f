// What a reader should know beside A against B: which side is older, and what failed on one side only.

/** @import {Cell} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Finding} from "../core/findings.js" */
import { plural } from "../core/format.js";
import { ascending } from "../core/sheet.js";
import { newestFirst } from "../core/verdicts.js";
import { hasResult } from "../core/winners.js";

/** Says which side is older, by its campaign or by its builds. @param {Axis} axis @param {Finding[]} findings */
export function ageNote(axis, findings) {
  const [{ a, b }] = findings;
  const pairs = findings.flatMap((finding) => finding.pairs);
  if (axis.noun === "build" || axis.noun === "campaign") {
    const [, older] = newestFirst(axis, [
      new Map([
        [a, pairs[0].a],
        [b, pairs[0].b],
      ]),
    ]);
    return older ? `${axis.label(older)} is the older` : "Nothing shows which of the two is older";
  }
  const [ours, theirs] = /** @type {const} */ (["a", "b"]).map((key) => ({
    side: key === "a" ? a : b,
    builds: ascending(pairs.map((pair) => pair[key].cell.setup.buildNumber ?? 0)),
  }));
  const [older, newer] = ours.builds[0] < theirs.builds[0] ? [ours, theirs] : [theirs, ours];
  const span = (/** @type {number[]} */ builds) => [...new Set([builds[0], builds.at(-1)])].join(" to ");
  const isClear = older.builds[0] > 0 && Math.max(...older.builds) < newer.builds[0];
  return (
    isClear && `${axis.label(older.side)} ran the older build (${span(older.builds)} against ${span(newer.builds)})`
  );
}

/** Counts the tests that one side failed, where the other has a result. @param {Axis} axis @param {Cell[]} cells
 * @param {string} a @param {string} b */
export function failureNotes(axis, cells, a, b) {
  const failed = cells.filter((cell) => !hasResult(cell));
  const rows = new Set(failed.map(({ row }) => row.model));
  const placeOf = (/** @type {Cell} */ cell) =>
    [cell.row.model, cell.test.key, ...axis.shared.map((factOf) => factOf(cell))].join("|");
  const results = cells.filter((cell) => rows.has(cell.row.model) && hasResult(cell));
  const placesOn = (/** @type {Cell[]} */ some, /** @type {string} */ side) =>
    new Set(some.filter((cell) => axis.sideOf(cell) === side).map(placeOf));
  const sides = [a, b].map((name) => ({ name, finished: placesOn(results, name) }));
  return [sides, sides.toReversed()].map(([own, other]) => {
    const missed = [...placesOn(failed, own.name)].filter(
      (place) => other.finished.has(place) && !own.finished.has(place),
    );
    return (
      missed.length > 0 && `Not counted: ${plural(missed.length, "test")} that only ${axis.label(other.name)} finished`
    );
  });
}
