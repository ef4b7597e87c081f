// One cell's speed over a machine's campaigns, as a small plot that needs no chart library.

/** @import {Cell, Setting, SiteData} from "../types.js" */
import { settingOf, spelled } from "../core/filter.js";
import { formatReading, formatSpeed } from "../core/format.js";
import { h, svg } from "./dom.js";
import { loadItem } from "./loader.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [640, 150, 52, 10, 126];

/** The campaigns in which a cell has a result, with its speed and deviation. @param {SiteData} site @param {Cell} cell */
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
export async function historyPlot(site, cell, title = "History") {
  const { sheet } = cell;
  const { campaigns, isOrdered } = sheet.machine;
  const points = await loadHistory(site, cell);
  if (points.length < 2) {
    const only = sheet.campaign === sheet.machine.latest && campaigns[points[0]?.[0]];
    return only ? [h("h3", {}, title), h("p", { class: "muted" }, `Measured in one campaign only: ${only.name}.`)] : [];
  }

  const top = Math.max(...points.map(([, tps, sd]) => tps + (sd ?? 0))) || 1;
  const x = (/** @type {number} */ campaign) => LEFT + 8 + (campaign * (WIDTH - LEFT - 16)) / (campaigns.length - 1);
  const y = (/** @type {number} */ tps) => BOTTOM - (Math.max(tps, 0) / top) * (BOTTOM - TOP);
  const texts = points.map(([campaign, tps, sd]) => `${campaigns[campaign].name}: ${formatSpeed(tps, sd)}`);
  // The line breaks at a campaign with no result, and is left out where the order is unknown.
  const steps = points.map(([campaign, tps], index) => {
    const isJoined = isOrdered && points[index - 1]?.[0] === campaign - 1;
    return `${isJoined ? "L" : "M"}${x(campaign)} ${y(tps)}`;
  });
  const plot = svg(
    "svg",
    { class: "small-plot history", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": texts.join("; ") },
    ...[0, top / 2, top].flatMap((level) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(level)}H${WIDTH}` }),
      svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, level ? formatReading(level) : "0"),
    ]),
    svg("path", { class: "trend", d: steps.join("") }),
    ...points.flatMap(([campaign, tps, sd], index) => [
      svg("path", { class: "trend", d: `M${x(campaign)} ${y(tps - (sd ?? 0))}V${y(tps + (sd ?? 0))}` }),
      svg(
        "circle",
        { cx: x(campaign), cy: y(tps), r: campaigns[campaign] === sheet.campaign ? 5 : 3 },
        svg("title", {}, texts[index]),
      ),
    ]),
    svg("text", { x: LEFT, y: HEIGHT - 4 }, campaigns[0].name),
    svg("text", { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }, campaigns[campaigns.length - 1].name),
  );
  return [h("h3", {}, isOrdered ? title : `${title}, in no known order`), plot];
}
