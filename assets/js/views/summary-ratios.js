// Speeds against a baseline, at every depth, so that nobody has to hunt for the one where a patch tells.

/** @import {Context, SiteData} from "../types.js" */
/** @import {Ratio} from "../core/baseline.js" */
/** @import {Entry} from "../core/entries.js" */
import { isBaseline, likeForLike, ratioTo } from "../core/baseline.js";
import { bestOf } from "../core/bests.js";
import { shownCells } from "../core/filter.js";
import { formatCount, formatReading, formatSome, formatTimes, settingName } from "../core/format.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { ratioTone } from "../ui/widgets.js";

/** Each depth has the ratio of the fastest run whose baseline has the same settings. Where the best run has no such
 * twin, its ratio follows. @param {Context} context @param {string} baseline
 * @returns {(entry: Entry, kind: string) => Ratio[]} */
export function ratiosByDepth({ scope, state }, baseline) {
  const byModel = Map.groupBy(baseline ? shownCells(scope, state, scope.depths) : [], ({ row }) => row.model);
  return ({ row, sheet, gpus }, kind) => {
    const cells = (byModel.get(row.model) ?? []).filter(
      (cell) => cell.sheet.machine.name === sheet.machine.name && cell.setup.gpus === gpus,
    );
    const depths = [...Map.groupBy(cells, ({ test }) => test.depth)].sort(([a], [b]) => a - b);
    return depths.flatMap(([, atDepth]) => {
      const best = bestOf(atDepth, kind);
      if (!best) return [];
      const unlike = isBaseline(best.cell.column, baseline) ? undefined : ratioTo(baseline, best.cell, best.rivals);
      return [...likeForLike(baseline, best.rivals).slice(0, 1), ...(unlike?.differs.length ? [unlike] : [])];
    });
  };
}

/** @param {SiteData} site @param {string[]} differs */
function formatOthers(site, differs) {
  const names = differs.map((key) => settingName(site, key));
  return differs.length ? `other ${formatSome(names, 3)}` : "same settings";
}

/** @param {SiteData} site @param {Ratio[]} ratios */
export const formatRatios = (site, ratios) =>
  ratios
    .map(
      ({ cell, value, differs }) =>
        `${formatTimes(value)} at depth ${formatCount(cell.test.depth)} (${formatOthers(site, differs)})`,
    )
    .join("; ");

/** @param {Context} context @param {Ratio[]} ratios By depth. @param {string} baseline */
export function ratioSteps({ site, scope }, ratios, baseline) {
  if (!ratios.length) return null;
  const hasDepths = scope.depths.length > 1;
  const steps = ratios.map(({ cell, baseline: run, value, differs }) => {
    const attributes = {
      type: "button",
      class: `ratio ${differs.length ? "incomplete" : ratioTone(value)}`,
      title: `${cell.column.key} ${formatReading(cell.tps)} t/s against ${formatReading(run.tps)}, ${formatOthers(site, differs)}`,
      "data-depth": cell.test.depth,
      onclick: () => showCell(site, cell, [run]),
    };
    const depth = hasDepths && h("small", {}, `${formatCount(cell.test.depth)} `);
    return h("button", attributes, depth, formatTimes(value), differs.length > 0 && "*", " ");
  });
  const others = [...new Set(ratios.flatMap(({ differs }) => differs))];
  const note = others.length > 0 && h("small", { class: "warning" }, `* ${formatOthers(site, others)}`);
  return h(
    "div",
    { class: "ratios" },
    h("span", { class: "muted" }, `Against ${baseline}${hasDepths ? " at depth" : ""} `),
    steps,
    note,
  );
}
