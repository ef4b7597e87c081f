// Models and columns as the page names them. A model's name is always the link to its page.

/** @import {Column, RowData, SiteData} from "../types.js" */
import { formatRowFacts, formatSetting } from "../core/format.js";
import { h } from "./dom.js";

/** A tag has the colour of the legend that explains it. @param {SiteData} site @param {string} tag */
export function tagPill(site, tag, label = tag) {
  const legend = site.legendTags.indexOf(tag);
  return h("span", { class: legend < 0 ? "tag" : `tag tone-${legend % 4}` }, label);
}

/** Where there is a variant, that is what sets the column apart, so it stands in the backend's place.
 * @param {SiteData} site @param {Column} column */
export const columnName = (site, { base, tags, backend, variant, isKnown }) =>
  variant
    ? [isKnown && h("span", { class: "axis" }, `${backend} `), h("span", { class: "base" }, variant)]
    : [
        h("span", { class: "base" }, base),
        h(
          "span",
          { class: "tags" },
          tags.flatMap((tag) => [" ", tagPill(site, tag)]),
        ),
      ];

/** @param {Pick<RowData, "model" | "page">} row */
export const modelLink = ({ model, page }, text = model) =>
  h("a", { class: "model-name", title: model, href: page }, text);

/** @param {SiteData} site @param {RowData} row @param {string[]} labels */
export const modelFacts = (site, row, labels) =>
  h(
    "span",
    { class: "model-facts" },
    labels.map((label) => h("strong", { title: label }, `${label} `)),
    h("span", {}, `${formatRowFacts(row)} `),
    row.badges.map((badge) => tagPill(site, badge, site.badges[badge])),
  );

/** @param {SiteData} site @param {RowData} row */
export const modelName = (site, row) => [modelLink(row), modelFacts(site, row, row.sweep.map(formatSetting))];
