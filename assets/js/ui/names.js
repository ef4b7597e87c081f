// Models and columns as the page names them. A model's name is always the link to its page.

/** @import {Column, Context, MachineData, RowData, SiteData} from "../types.js" */
import { formatRowFacts, formatSetting } from "../core/format.js";
import { changeState, formatState, parseState } from "../core/state.js";
import { h } from "./dom.js";

/** A tag has the colour of the legend that explains it. @param {SiteData} site @param {string} tag */
export function tagPill(site, tag, label = tag) {
  const legend = site.legendTags.indexOf(tag);
  return h("span", { class: legend < 0 ? "tag" : `tag tone-${legend % 4}` }, label);
}

/** Where there is a variant, that is what sets the column apart, so it stands in the backend's place.
 * @param {SiteData} site @param {Column} column */
export const columnName = (site, { base, tags, backend, variant }) =>
  variant
    ? [h("span", { class: "axis" }, `${backend} `), h("span", { class: "base" }, variant)]
    : [
        h("span", { class: "base" }, base),
        h(
          "span",
          { class: "tags" },
          tags.flatMap((tag) => [" ", tagPill(site, tag)]),
        ),
      ];

/** Returns the address of a model's page, with none of the filters. @param {Pick<Context, "site" | "state">} context
 * @param {string} model @param {MachineData} [machine] */
export function modelHref({ site, state }, model, machine) {
  const hasMachines = site.machines.some(({ name }) => name !== site.machines[0].name);
  const isNarrowed = state.view !== "scoreboard" && state.columns !== "machine";
  const place = isNarrowed ? { experiment: state.experiment, campaign: state.campaign } : {};
  const change = {
    ...place,
    machine: (hasMachines && machine?.name) || "",
    depth: state.depth || null,
    options: { model, tool: state.options.get("tool") ?? "", concurrency: state.options.get("concurrency") ?? "" },
  };
  return formatState(changeState(parseState("", "model"), change));
}

/** @param {Context} context @param {string} model @param {MachineData} [machine] */
export const modelLink = (context, model, machine = context.scope.sheets[0].machine, text = model) =>
  h("a", { class: "model-name", title: model, href: modelHref(context, model, machine) }, text);

/** @param {SiteData} site @param {RowData} row @param {string[]} labels */
export const modelFacts = (site, row, labels) =>
  h(
    "span",
    { class: "model-facts" },
    labels.map((label) => h("strong", { title: label }, `${label} `)),
    h("span", {}, `${formatRowFacts(row)} `),
    row.badges.map((badge) => tagPill(site, badge, site.badges[badge])),
  );

/** @param {Context} context @param {RowData} row @param {MachineData} [machine] */
export const modelName = (context, row, machine, labels = row.sweep.map(formatSetting)) => [
  modelLink(context, row.model, machine),
  modelFacts(context.site, row, labels),
];
