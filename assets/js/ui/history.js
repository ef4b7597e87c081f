// One cell's speed over a machine's campaigns, as a small plot.

/** @import {Cell, Setting, SiteData} from "../types.js" */
import { settingOf, spelled } from "../core/filter.js";
import { formatSpeed } from "../core/format.js";
import { h, svg } from "./dom.js";
import { loadItem } from "./loader.js";
import { scalesOf, smallPlot, tickLabel, trendLine } from "./small-plot.js";

/** Returns the campaigns in which a cell has a result, with its speed and deviation. @param {SiteData} site @param {Cell} cell */
async function loadHistory(site, cell) {
  const { sheet, row, column, test } = cell;
  const number = sheet.machine.history.find(([model]) => model === row.model)?.[1];
  /** @type {[string[], Setting[], string, string, number, [number, number, number | null][]][]} */
  const series = number === undefined ? [] : await loadItem(site, "history", number);
  const hasValue = (/** @type {Setting} */ [key, value]) =>
    spelled(value) === (key === "hardware" && !row.sweep.length ? cell.setup.hardware : settingOf(cell, key));
  const alike = series.filter(
    ([badges, , label, name, depth]) =>
      badges.join() === row.badges.join() && label === column.key && name === test.name && depth === test.depth,
  );
  return alike.find(([, sweep]) => sweep.every(hasValue))?.[5] ?? [];
}

/** @param {SiteData} site @param {Cell} cell */
export async function historyPlot(site, cell) {
  const { sheet } = cell;
  const { campaigns, isOrdered } = sheet.machine;
  const points = await loadHistory(site, cell);
  if (points.length < 2) {
    const only = sheet.campaign === sheet.machine.latest && campaigns[points[0]?.[0]];
    return only
      ? [h("h3", {}, "History"), h("p", { class: "muted" }, `Measured in one campaign only: ${only.name}.`)]
      : [];
  }

  const top = Math.max(...points.map(([, tps, sd]) => tps + (sd ?? 0)));
  const last = campaigns.length - 1;
  const { x, y } = scalesOf(0, last, top);
  const texts = points.map(([campaign, tps, sd]) => `${campaigns[campaign].name}: ${formatSpeed(tps, sd)}`);
  const speeds = new Map(points.map(([campaign, tps]) => [campaign, [x(campaign), y(tps)]]));
  const marks = points.flatMap(([campaign, tps, sd], index) => {
    const spread = [tps - (sd ?? 0), tps + (sd ?? 0)].map((end) => [x(campaign), y(end)]);
    const dot = { cx: x(campaign), cy: y(tps), r: campaigns[campaign] === sheet.campaign ? 5 : 3 };
    return [trendLine(spread), svg("circle", dot, svg("title", {}, texts[index]))];
  });
  const line = trendLine(isOrdered ? campaigns.map((_, campaign) => speeds.get(campaign) ?? null) : []);
  const ends = [tickLabel(x(0), campaigns[0].name, "start"), tickLabel(x(last), campaigns[last].name, "end")];
  const heading = h("h3", {}, isOrdered ? "History" : "History, in no known order");
  return [heading, smallPlot(texts, top, [line, ...marks, ...ends], { kind: "history" })];
}
