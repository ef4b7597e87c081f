// One model's columns, each at its best, fastest first.

/** @import {Cell, Context} from "../types.js" */
import { byName, formatSpeed, KIND_NAMES } from "../core/format.js";
import { hasResult } from "../core/ranking.js";
import { SPEEDS } from "../core/sheet.js";
import { bestOf, fastestOf, varyingSettings } from "../core/summary.js";
import { h } from "../ui/dom.js";
import { firstItems } from "../ui/widgets.js";
import { board, bySpeed, chosenSort, gapCell, headOf, howWords, speedCell, speedOf } from "./board.js";

/** @param {Context} context @param {Cell[]} cells Of one model and depth. */
export function modelTable(context, cells) {
  const { site } = context;
  const heads = SPEEDS.flatMap((kind) => headOf(kind, [fastestOf(cells, kind)]));
  const hasBadges = cells.some(({ row }) => row.badges.join() !== cells[0].row.badges.join());

  /** How names what varies among all of the model's runs, so that the columns can be told apart.
   * @param {Cell[]} own @param {string} kind */
  function speedIn(own, kind) {
    const best = bestOf(own, kind, "");
    if (!best) return undefined;
    const rivals = cells.filter((cell) => cell.test === best.cell.test && hasResult(cell));
    const words = howWords(site, hasBadges ? best.cell.row.badges : [], varyingSettings(best.cell, rivals));
    return { ...speedOf(site, { ...best, rivals, ties: 0 }), column: "", words };
  }
  const entries = [...Map.groupBy(cells, ({ column }) => column.key)].map(([key, own]) => ({
    key,
    own,
    speeds: heads.map(({ kind }) => speedIn(own, kind)),
  }));
  const sort = chosenSort(context, [...heads.map(({ kind }) => kind), "name"]);
  const at = heads.findIndex(({ kind }) => kind === sort.key);
  entries.sort((a, b) =>
    at < 0 ? sort.sign * byName(a.key, b.key) : bySpeed(heads[at], sort.sign)(a.speeds[at], b.speeds[at]),
  );

  const [shown, more] = firstItems(context, entries, 40);
  const rows = shown.map(({ key, own, speeds }) => {
    const figures = heads.map((head, place) => {
      const speed = speeds[place];
      return speed
        ? speedCell(head, speed)
        : gapCell(site, head, own.find(({ test }) => test.kind === head.kind) ?? "none");
    });
    return h("tr", { "data-column": key }, h("th", { scope: "row" }, key), figures);
  });
  return {
    body: heads.length ? [board(context, "Backend", heads, sort, rows), ...more] : [],
    isLong: rows.length > 8,
    exported: () => ({
      header: ["Backend", ...heads.flatMap(({ kind }) => [`${KIND_NAMES[kind]} t/s`, "Test", "How"])],
      rows: entries.map(({ key, speeds }) => [
        key,
        ...speeds.flatMap((own) =>
          own ? [formatSpeed(own.tps, own.sd), own.test, own.words.join(", ")] : [null, null, null],
        ),
      ]),
    }),
  };
}
