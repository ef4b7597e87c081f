// The chart that spans a tool's concurrencies, which every other view shows one at a time.

/** @import {Cell, Choices, Context} from "../types.js" */
/** @import {Share} from "../core/figures/concurrency.js" */
/** @import {Look} from "../core/figures/look.js" */
/** @import {Selection} from "./charts.js" */
import { concurrencyFigure } from "../core/figures/concurrency.js";
import { shownCells } from "../core/filter.js";
import { formatReading, formatRow, formatTest, SHORT_NAMES } from "../core/format.js";
import { doubtOf, withDoubt } from "../core/places.js";
import { ascending, depthAmong, rowKey, scopeOf } from "../core/sheet.js";
import { hasResult } from "../core/winners.js";
import { loadMeasurement } from "../ui/loader.js";
import { loadConcurrencies } from "../ui/parts.js";
import { chosenOption, optionSegments } from "../ui/widgets.js";

/** @param {Context} context @param {Look} look @returns {Promise<Selection>} */
export async function concurrencyChart(context, look) {
  const shares = await loadShares(context);
  const shareOf = (/** @type {Cell} */ cell) => /** @type {Share} */ (shares.get(cell));
  const tests = Map.groupBy(shares.keys(), ({ row, test }) =>
    [rowKey({ ...row, sweep: [] }), test.name, test.depth].join(),
  );
  const varied = [...tests.values()].filter(
    (cells) => new Set(cells.map((cell) => shareOf(cell).concurrency)).size > 1,
  );
  /** @type {Choices} */
  const kinds = /** @type {const} */ (["tg", "pp"])
    .filter((kind) => varied.some(([{ test }]) => test.kind === kind))
    .map((kind) => [kind, SHORT_NAMES[kind]]);
  const ofKind = varied.filter(([{ test }]) => test.kind === chosenOption(context, "kind", kinds));
  const depths = ascending(ofKind.map(([{ test }]) => test.depth));
  const groups = ofKind.filter(([{ test }]) => test.depth === depthAmong(depths, context.state.depth));
  const columns = [
    { name: "concurrency", of: (/** @type {Cell} */ cell) => shareOf(cell).concurrency },
    { name: "per_user_tps", of: (/** @type {Cell} */ cell) => shareOf(cell).each },
  ];
  return {
    groups,
    figure: (cells) => concurrencyFigure({ ...look, measurement: undefined }, cells, shareOf),
    advice: "No model shown was measured at two concurrencies.",
    controls: [optionSegments(context, "kind", "Test", kinds)],
    depths,
    exported: (title) => ({
      title,
      header: ["Model", "Backend", "Test", "At once", "Total t/s", "Per user t/s"],
      rows: groups
        .flat()
        .map((cell) => [
          formatRow(context.site, cell.row),
          cell.column.key,
          formatTest(cell.test),
          shareOf(cell).concurrency,
          withDoubt(formatReading(cell.tps), doubtOf(cell)),
          formatReading(shareOf(cell).each),
        ]),
    }),
    columns,
  };
}

/** Returns the results that the filters leave, at all concurrencies. @param {Context} context */
async function loadShares({ site, scope, state }) {
  /** @type {Map<Cell, Share>} */
  const shares = new Map();
  for (const [part, sheet] of await loadConcurrencies(site, scope.sheets[0])) {
    const [own, { concurrency }] = [scopeOf(sheet), part];
    const timed = await loadMeasurement(part, own, "request_tps");
    for (const cell of shownCells(own, state, own.depths).filter(hasResult)) {
      const each = timed.of(cell);
      shares.set(cell, { concurrency, each: each ?? cell.tps / concurrency, isTimed: each !== null });
    }
  }
  return shares;
}
