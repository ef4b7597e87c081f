// One cell's speed over a machine's campaigns, as a small plot that needs no chart library.

/** @import {Cell} from "../types.js" */
import { formatShort, formatSpeed } from "../core/format.js";
import { h, svg } from "./dom.js";
import { load } from "./loader.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [640, 150, 52, 10, 126];

/** @param {Cell} cell */
export async function historyPlot({ sheet, row, backend, test }) {
  const { campaigns, history, isOrdered } = sheet.machine;
  const path = history.find(([model]) => model === row.model)?.[1];
  const key = JSON.stringify([[row.model, row.badges, row.sweep], backend.name, test.name, test.depth]);
  /** @type {any[][]} */
  const series = path ? await load(path) : [];
  /** @type {[number, number, number | null][]} */
  const points = series.find((entry) => JSON.stringify(entry.slice(0, 4)) === key)?.[4] ?? [];
  if (!points.length) return [];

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
    { class: "history", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": texts.join("; ") },
    ...[0, top / 2, top].flatMap((level) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(level)}H${WIDTH}` }),
      svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, level ? formatShort(level) : "0"),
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
  return [h("h3", {}, isOrdered ? "History" : "By campaign, in no known order"), plot];
}
