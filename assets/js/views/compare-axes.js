// What can be compared on a site, and which comparison a link means.

/** @import {Context, SiteData, State} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Finding} from "../core/findings.js" */
import {
  BACKENDS,
  BUILDS,
  CAMPAIGNS,
  machineAxis,
  NONE,
  settingAxes,
  settingAxis,
  tagAxis,
  VARIANTS,
} from "../core/axes.js";
import { capitalized, settingName } from "../core/format.js";
import { h } from "../ui/dom.js";

/** Returns the axes that have more than one side. @param {Context} context @returns {Axis[]} */
export function offeredAxes({ site, scope: { sheets, columns } }) {
  const setups = sheets.flatMap(({ data }) => data.setups);
  const hasCampaigns = sheets.some(({ machine }) => machine.campaigns.length > 1);
  const hasSeveral = (/** @type {(string | null)[]} */ names) => new Set(names.filter(Boolean)).size > 1;
  return [
    hasSeveral(site.machines.map(({ name, isKnown }) => (isKnown ? name : null))) && machineAxis(site),
    hasSeveral(columns.map(({ backend }) => backend)) && BACKENDS,
    columns.some(({ variant }) => variant) && VARIANTS,
    ...[...new Set(columns.flatMap(({ tags }) => tags))].sort().map(tagAxis),
    ...settingAxes(setups),
    (hasCampaigns || hasSeveral(setups.map(({ buildName }) => buildName))) && BUILDS,
    hasCampaigns && CAMPAIGNS,
  ].filter((axis) => axis !== false);
}

/** @param {Axis} axis */
export function axisTitle({ noun, by }) {
  if (noun === "tag") return by;
  return noun === "setting" && settingName(by) === by
    ? by
    : capitalized(noun === "setting" ? settingName(by) : `${noun}s`);
}

/** A reader can set a tag, a setting or a stated variant. An inferred one only says where a run was saved.
 * @param {Axis} axis @param {Finding} finding */
export const takesAdvice = ({ noun }, { a, pairs }) =>
  ["tag", "setting"].includes(noun) || (noun === "variant" && !pairs[0].a.cell.sheet.data.inferredVariants.includes(a));

/** @param {SiteData} site @param {Axis} axis */
export function legendLink({ legendTags }, { noun, by }) {
  const legend = noun === "tag" ? legendTags.indexOf(by) : -1;
  return (
    legend >= 0 && h("button", { type: "button", class: "link", "data-dialog": `legend-${legend}` }, `What is ${by}?`)
  );
}

/** Returns the comparison that the link asks for. `backend` and `over` name two columns, and a tag may be named as a
 * variant. @param {Context} context @param {Axis[]} axes */
export function askedComparison({ scope, state: { options } }, axes) {
  const [by, a, b] = ["by", "a", "b"].map((key) => options.get(key) ?? "");
  const [ours, theirs] = [a || options.get("backend"), b || options.get("over")].map((name) =>
    scope.columns.find(({ key }) => key === name),
  );
  if ((ours || theirs) && ["", "backend"].includes(by)) {
    if (ours && ours.backend === theirs?.backend)
      return { axis: VARIANTS, a: ours.variant || NONE, b: theirs.variant || NONE };
    /** @type {Axis} */
    const axis = ours?.variant || theirs?.variant ? { ...BACKENDS, sideOf: ({ column }) => column.key } : BACKENDS;
    return { axis, a: ours?.key ?? a, b: theirs?.key ?? b };
  }
  const tag = by === "variant" && axes.find((axis) => axis.noun === "tag" && axis.by === a);
  return { axis: tag || axes.find((axis) => axis.by === settingAxis(by).by), a, b };
}

/** Machines cannot be compared while one is chosen. @param {SiteData} _ @param {State} state */
export const locateComparison = async (_, state) =>
  state.options.get("by") === "machine" ? { ...state, machine: "", campaign: "" } : state;
