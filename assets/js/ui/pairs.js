// The dialog that lists pairs. Each speed in it opens its run and its log.

/** @import {Cell, SiteData} from "../types.js" */
/** @import {Axis} from "../core/axes.js" */
/** @import {Entrant} from "../core/contests.js" */
/** @import {Figures, Finding, Pair} from "../core/findings.js" */
import { isGain, isLoss } from "../core/findings.js";
import { formatCount, formatRatio, formatReading, formatRow, formatTest, withGpus } from "../core/format.js";
import { showCell } from "./details.js";
import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { dialogLink, listTable, muted, ratioTone } from "./widgets.js";

const MOST_ROWS = 200;

/** @param {Pair} pair */
export const pairTone = (pair) => (isGain(pair) ? "gain" : isLoss(pair) ? "loss" : "");

/** @param {Pair} pair */
export const levelWords = ({ isLevel, isUnsettled }) => (isUnsettled ? "runs vary" : isLevel ? "level" : "");

/** @param {SiteData} site @param {Axis} axis @param {Pick<Finding, "a" | "b">} sides @param {Pair[]} pairs */
export function showPairs(site, axis, { a, b }, pairs) {
  const furthestFirst = pairs.toSorted((one, other) => Math.abs(Math.log(other.ratio)) - Math.abs(Math.log(one.ratio)));
  const columns = new Set(pairs.flatMap((pair) => [pair.a.cell.column.key, pair.b.cell.column.key]));
  /** @param {Entrant} entrant @param {Cell} other @param {string} side */
  function speed({ cell, tps, low }, other, side) {
    const figure = (low === null ? "" : `${formatReading(low)} to `) + formatReading(tps);
    const namesColumn = columns.size > (axis.noun === "variant" ? 2 : 1) && cell.column.key !== side;
    return [
      dialogLink("", () => showCell(site, cell, [other]), figure),
      namesColumn && h("small", { class: "muted" }, ` ${cell.column.key}`),
    ];
  }
  const rows = furthestFirst.slice(0, MOST_ROWS).map((pair) => {
    const { row, test, setup } = pair.a.cell;
    const name = row.badges.length ? formatRow(site, row) : withGpus(formatRow(site, row), setup.gpus);
    return [
      [name, h("small", { class: "muted" }, ` ${formatTest(test)}`)],
      speed(pair.a, pair.b.cell, a),
      speed(pair.b, pair.a.cell, b),
      [
        h("span", { class: `ratio ${pairTone(pair)}` }, formatRatio(pair.ratio)),
        h("small", { class: "muted" }, ` ${levelWords(pair)}`),
      ],
    ];
  });
  const rest =
    pairs.length > MOST_ROWS &&
    `These are the ${MOST_ROWS} of ${formatCount(pairs.length)} that differ most. Share has them all as CSV. `;
  const table = listTable("Pairs", ["Model and test", `#${axis.label(a)}`, `#${axis.label(b)}`, "#Ratio"], rows);
  table.classList.add("pair-list");
  showDetails(
    `${axis.label(a)} against ${axis.label(b)}`,
    h("p", {}, rest, muted("Speeds are in t/s. Each opens its log.")),
    table,
  );
}

/** A median is coloured only where some pair clearly moved that way. @param {Figures} figures */
export const medianTone = ({ median, gains, losses }) => ((median > 1 ? gains : losses) ? ratioTone(median) : "");
