/** @import {Column, Context} from "../types.js" */
/** @import {Look} from "../core/figures/look.js" */
import { shownColumns } from "../core/filter.js";
import { h, svg } from "../ui/dom.js";
import { asChoice, menuField } from "../ui/widgets.js";

/** @type {Record<string, string>} */
const DASH_ARRAYS = { solid: "none", dash: "6 3", dot: "2 2", dashdot: "6 2 2 2" };

/** The key to the lines, which also picks them. @param {Context} context @param {Look} look
 * @param {Column[]} columns @param {boolean} hasGaps */
export function legend(context, look, columns, hasGaps) {
  const { scope, state, update } = context;
  const names = columns.map(({ key }) => key);
  const keys = columns.map((column) => {
    const { color, dash } = look.style(column);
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
      "aria-label": `Remove ${column.key} from the chart`,
      "data-key": `plot:${column.key}`,
      onclick: () => update({ plot: names.filter((name) => name !== column.key) }),
    };
    return h(
      "button",
      attributes,
      svg("svg", { width: 22, height: 8, "aria-hidden": "true" }, stroke),
      column.key,
      names.length > 1 && h("span", { class: "muted" }, "✕"),
    );
  });
  const others = shownColumns(scope, state).filter((column) => !columns.includes(column));
  const change = (/** @type {string} */ name) => ({ plot: [...names, name] });
  return h(
    "div",
    { class: "chart-legend" },
    keys,
    others.length > 0 &&
      menuField(context, {
        id: "option-plot",
        label: "Add",
        choices: [["", "backend…"], ...others.map(({ key }) => asChoice(key))],
        chosen: "",
        usual: "",
        change,
      }),
    hasGaps && h("span", { class: "muted" }, "A cross at zero marks a run that failed or was cut off."),
  );
}
