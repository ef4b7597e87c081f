/** @import {Backend, Context} from "../types.js" */
/** @import {Look} from "../core/figures/look.js" */
import { shownBackends } from "../core/filter.js";
import { h, svg } from "../ui/dom.js";
import { asChoice, select } from "../ui/widgets.js";

/** @type {Record<string, string>} */
const DASH_ARRAYS = { solid: "none", dash: "6 3", dot: "2 2", dashdot: "6 2 2 2" };

/** The key to the lines, which also picks them. @param {Context} context @param {Look} look
 * @param {Backend[]} backends @param {boolean} hasGaps */
export function legend({ scope, state, update }, look, backends, hasGaps) {
  const names = backends.map(({ name }) => name);
  const keys = backends.map((backend) => {
    const { color, dash } = look.style(backend);
    const stroke = svg("path", {
      d: "M0 4H22",
      stroke: color,
      "stroke-width": 3,
      "stroke-dasharray": DASH_ARRAYS[dash],
    });
    const attributes = {
      type: "button",
      class: "button",
      disabled: names.length === 1,
      "aria-label": `Remove ${backend.name} from the chart`,
      "data-key": `plot:${backend.name}`,
      onclick: () => update({ plot: names.filter((name) => name !== backend.name) }),
    };
    return h(
      "button",
      attributes,
      svg("svg", { width: 22, height: 8, "aria-hidden": "true" }, stroke),
      backend.name,
      names.length > 1 && h("span", { class: "muted" }, "✕"),
    );
  });
  const others = shownBackends(scope, state).filter((backend) => !backends.includes(backend));
  const add = (/** @type {string} */ name) => update({ plot: [...names, name] });
  return h(
    "div",
    { class: "chart-legend" },
    keys,
    others.length > 0 &&
      select("option-plot", "Add", [["", "backend…"], ...others.map(({ name }) => asChoice(name))], "", add),
    hasGaps && h("span", { class: "muted" }, "A cross at zero marks a run that failed or was cut off."),
  );
}
