// One model's columns, each at its best, fastest first.

/** @import {Cell, Context} from "../types.js" */
import { bestOf } from "../core/bests.js";
import { byName, withGpus } from "../core/format.js";
import { h } from "../ui/dom.js";
import { firstItems } from "../ui/widgets.js";
import {
  board,
  bySpeed,
  chosenSort,
  exportHeader,
  exportSpeed,
  gapCell,
  headsOf,
  shownBest,
  speedCell,
} from "./board.js";

/** @param {Context} context @param {Cell[]} cells Of one model. */
export function modelTable(context, cells) {
  const heads = headsOf((kind) => [bestOf(cells, kind)?.cell]);

  /** How names what varies among all of the model's runs, so that the columns can be told apart.
   * @param {Cell[]} runs @param {string} kind */
  function speedIn(runs, kind) {
    const best = bestOf(runs, kind);
    if (!best) return undefined;
    const rivals = cells.filter(({ test, tps }) => test.name === best.cell.test.name && tps >= 0);
    return { ...shownBest(context, { ...best, rivals }), column: "", ties: 0 };
  }
  const lines = [...Map.groupBy(cells, ({ column, setup }) => withGpus(column.key, setup.gpus))].map(
    ([name, runs]) => ({
      name,
      runs,
      speeds: heads.map(({ kind }) => speedIn(runs, kind)),
    }),
  );
  const sort = chosenSort(context, [...heads.map(({ kind }) => kind), "name"]);
  const sorted = heads.findIndex(({ kind }) => kind === sort.key);
  lines.sort((a, b) =>
    sorted < 0
      ? sort.sign * byName(a.name, b.name)
      : bySpeed(heads[sorted], sort.sign)(a.speeds[sorted], b.speeds[sorted]),
  );

  const [shown, more] = firstItems(context, lines, 40);
  const rows = shown.map(({ name, runs, speeds }) => {
    const figures = heads.map((head, place) => {
      const speed = speeds[place];
      return speed
        ? speedCell(head, speed)
        : gapCell(context.site, head, runs.find(({ test }) => test.kind === head.kind) ?? "none");
    });
    return h("tr", { "data-column": name }, h("th", { scope: "row" }, name), figures);
  });
  return {
    body: heads.length ? [board(context, "Backend", heads, sort, rows), ...more] : [],
    isLong: rows.length > 8,
    exported: () => ({
      header: ["Backend", ...exportHeader(heads)],
      rows: lines.map(({ name, speeds }) => [
        name,
        ...heads.flatMap((head, place) => exportSpeed(head, speeds[place])),
      ]),
    }),
  };
}
