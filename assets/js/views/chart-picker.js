/** @import {Column, Context} from "../types.js" */
import { READABLE_COLUMNS } from "../core/figures/lines.js";
import { h } from "../ui/dom.js";
import { asChoice, menuField, muted } from "../ui/widgets.js";

/** Returns the row that picks the backends of the charts. Where all are drawn and they are few, there is none.
 * @param {Context} context @param {Column[]} columns Those with something to draw. @param {Column[]} plotted */
export function backendPicker(context, columns, plotted) {
  if (plotted.length === columns.length && columns.length <= READABLE_COLUMNS) return [];
  const names = plotted.map(({ key }) => key);
  const chips = names.map((name) => {
    const attributes = {
      type: "button",
      class: "chip",
      disabled: names.length === 1,
      "aria-label": `Remove ${name} from the chart`,
      "data-key": `plot:${name}`,
      onclick: () => context.update({ plot: names.filter((other) => other !== name) }),
    };
    return h("button", attributes, name);
  });
  const others = columns.filter((column) => !plotted.includes(column)).map(({ key }) => asChoice(key));
  const menu = menuField(context, {
    id: "option-plot",
    label: "Add",
    choices: [["", "backend…"], ...others],
    chosen: "",
    usual: "",
    change: (name) => ({ plot: [...names, name] }),
  });
  return [h("div", { class: "chart-legend" }, muted(`${names.length} of ${columns.length} drawn`), chips, menu)];
}
