// Speeds against a baseline, at every depth, so that nobody has to hunt for the one where a patch tells.

/** @import {Context, SiteData} from "../types.js" */
/** @import {Best} from "../core/summary.js" */
import { formatCount, settingName } from "../core/format.js";
import { showCell } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { ratioTone } from "../ui/widgets.js";

/** @param {number} ratio */
export const times = (ratio) => `${ratio.toFixed(2)}×`;

/** @param {SiteData} site @param {string[]} differs */
const formatOthers = (site, differs) => `other ${differs.map((key) => settingName(site, key)).join(" and ")}`;

/** @param {SiteData} site @param {Best[]} bests */
export const formatRatios = (site, bests) =>
  bests
    .flatMap(({ cell, ratio }) =>
      ratio
        ? `${times(ratio.value)} at depth ${formatCount(cell.test.depth)}${ratio.differs.length ? ` (${formatOthers(site, ratio.differs)})` : ""}`
        : [],
    )
    .join("; ");

/** @param {Context} context @param {Best[]} bests By depth. @param {string} baseline */
export function ratioSteps({ site, scope }, bests, baseline) {
  if (!bests.length)
    return baseline !== "" && h("div", { class: "ratios muted" }, `No run of ${baseline} to compare with`);
  const steps = bests.flatMap(({ cell, rivals, ratio }) => {
    if (!ratio) return [];
    const { value, differs } = ratio;
    const title = `${cell.column.key} ${cell.tps.toFixed(2)} t/s against ${ratio.baseline.tps.toFixed(2)}, ${differs.length ? formatOthers(site, differs) : "same settings"}`;
    const tone = differs.length ? "incomplete" : ratioTone(value);
    return h(
      "button",
      {
        type: "button",
        class: `ratio ${tone}`,
        title,
        "data-depth": cell.test.depth,
        onclick: () => showCell(site, cell, rivals),
      },
      scope.depths.length > 1 && h("small", {}, `${formatCount(cell.test.depth)} `),
      times(value) + (differs.length ? "*" : ""),
      " ",
    );
  });
  const others = [...new Set(bests.flatMap(({ ratio }) => ratio?.differs ?? []))];
  const note = others.length > 0 && h("small", { class: "warning" }, `* ${formatOthers(site, others)}`);
  return h(
    "div",
    { class: "ratios" },
    h("span", { class: "muted detail" }, `Against ${baseline}${scope.depths.length > 1 ? " at depth" : ""} `),
    steps,
    note,
  );
}
