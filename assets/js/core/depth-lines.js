// Speed against depth as lines, and what changes along them besides the depth.

import { differingSettings } from "./differences.js";
/** @import {Cell} from "../types.js" */
import { formatCount, formatSetting, formatSome } from "./format.js";
import { ascending } from "./sheet.js";
import { hasResult } from "./winners.js";

/** @param {Cell[]} cells Of one model and kind, with one row for each column. */
export function depthLines(cells) {
  // Where a column has several test sizes at a depth, the one that was measured most stands for it.
  const uses = Map.groupBy(cells, ({ test }) => test.name);
  const count = (/** @type {Cell} */ cell) => uses.get(cell.test.name)?.length ?? 0;
  const lines = [...Map.groupBy(cells, ({ column }) => column).values()].map((own) => {
    const chosen = new Map(own.sort((a, b) => count(a) - count(b)).map((cell) => [cell.test.depth, cell]));
    return [...chosen.values()].sort((a, b) => a.test.depth - b.test.depth);
  });
  const kept = lines.flat();
  const gaps = kept.filter((cell) => !hasResult(cell));
  const missing = gaps.length ? [`No result: ${namesOf(gaps)}`] : [];
  const depths = ascending(kept.map(({ test }) => test.depth));
  return { lines, depths, gaps, notes: [sizeNote(lines), ...settingNotes(lines), ...missing] };
}

/** @param {Cell[]} cells */
export const namesOf = (cells) => formatSome([...new Set(cells.map(({ column }) => column.key))], 4);

/** @param {Cell[][]} lines */
function sizeNote(lines) {
  const kept = lines.flat().sort((a, b) => a.test.depth - b.test.depth);
  const sizes = [...Map.groupBy(kept, ({ test }) => test.name)];
  if (sizes.length < 2) return sizes[0]?.[0] ?? "";
  const isShared = [...Map.groupBy(kept, ({ test }) => test.depth).values()].every((own) =>
    own.every(({ test }) => test === own[0].test),
  );
  if (!isShared)
    return `The lines are of different tests: ${sizes.map(([name, own]) => `${name} on ${namesOf(own)}`).join("; ")}`;
  const steps = sizes.map(([name, own]) => {
    const [first, last] = [own[0].test.depth, own[own.length - 1].test.depth];
    return `${name} ${first === last ? "at" : "from"} ${formatCount(first)}`;
  });
  return `The test size changes with depth: ${steps.join(", ")}`;
}

/** @param {Cell[][]} lines */
function settingNotes(lines) {
  const changes = lines.flatMap((line) => {
    const results = line.filter(hasResult);
    return results.slice(1).flatMap((cell, at) =>
      differingSettings(results[at].setup, cell.setup).map(([key, value]) => {
        const now = cell.setup.settings.find(([name]) => name === key)?.[1];
        return { cell, text: `${formatSetting([key, value])} changes to ${now} at ${formatCount(cell.test.depth)}` };
      }),
    );
  });
  return [...Map.groupBy(changes, ({ text }) => text)].map(([text, own]) =>
    own.length === lines.length ? text : `${text} on ${namesOf(own.map(({ cell }) => cell))}`,
  );
}
