// One model on every machine of the site.

/** @import {Context, Drawing, RowData, ScoreboardData, SiteData} from "../types.js" */
/** @import {Contender, Score} from "../core/scoreboard.js" */
/** @import {Head, Speed} from "./board.js" */
import { textFilter } from "../core/filter.js";
import {
  byName,
  formatCount,
  formatLead,
  formatPart,
  formatRowFacts,
  formatSpeed,
  KIND_NAMES,
  plural,
  SHORT_NAMES,
} from "../core/format.js";
import { winners } from "../core/ranking.js";
import { contenderName, contendersAt } from "../core/scoreboard.js";
import { modelNamed, rowKey, SPEEDS } from "../core/sheet.js";
import { showCell } from "../ui/details.js";
import { showDetails } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { load } from "../ui/loader.js";
import { methodLink } from "../ui/method.js";
import { modelHref, modelLink } from "../ui/names.js";
import { loadSheet } from "../ui/scopes.js";
import { finding } from "../ui/verdict.js";
import { firstItems, muted, optionSelect, stateLink } from "../ui/widgets.js";
import { board, bySpeed, chosenSort, formatHow, gapCell, headOf, howWords, speedCell } from "./board.js";

const CAVEAT = "Each machine is at its own best, so backends, builds and settings may differ";

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawScoreboard(context) {
  const { site, state } = context;
  /** @type {ScoreboardData} */
  const data = await load(site.scoreboard ?? "");
  const asked = modelNamed(
    state.options.get("model") ?? "",
    data.models.map(([row]) => row.model),
  );
  const [row, , scores] = data.models.find(([own]) => own.model === asked) ?? data.models[0];
  const { depths, depth, contenders } = contendersAt(site, data, scores, state.depth);
  const heads = SPEEDS.flatMap((kind) =>
    headOf(
      kind,
      contenders.map((contender) => contender[kind]),
    ),
  );
  const sort = chosenSort(context, [...heads.map(({ kind }) => kind).reverse(), "name"]);
  const ranks = rankMachines(contenders, heads, sort);

  const hasWords = textFilter(state.q);
  const found = contenders.filter((contender) => hasWords(contenderName(contender)));
  const [shown, more] = firstItems(context, found, 500);
  const rows = shown.map((contender) => machineRow(context, heads, row, depth, contender, ranks.get(contender)));
  /** @type {[string, string][]} */
  const models = data.models.map(([own, count]) => [own.model, `${own.model} (${plural(count, "machine")})`]);
  const title = h(
    "h2",
    { class: "board-title" },
    modelLink(context, row.model, contenders[0].machine),
    muted(` ${formatRowFacts(row)}`),
  );
  return {
    depths,
    facts: [plural(new Set(site.machines.map(({ name }) => name)).size, "machine"), plural(models.length, "model")],
    stats: formatPart(found.length, contenders.length, "machine"),
    controls: [optionSelect(context, "model", "Model", models, row.model)],
    verdict: [
      title,
      ...heads.map((head) => leader(head, contenders)),
      ...(contenders.length > 1 ? [muted(CAVEAT), methodLink()] : []),
    ],
    body: [
      ...(rows.length ? [board(context, "Machine", heads, sort, rows), ...more] : []),
      ...otherModels(context, data, found),
    ],
    exports: () => [
      {
        title: `${row.model}${depth ? `, at depth ${formatCount(depth)}` : ""}`,
        header: ["Machine", ...heads.flatMap(({ kind, test }) => [`${KIND_NAMES[kind]} t/s (${test})`, "How"])],
        rows: found.map((contender) => [
          contenderName(contender),
          ...heads.flatMap((head) => exportScore(site, head, contender)),
        ]),
      },
    ],
  };
}

/** Sort them, and return each one's place from the fastest down. @param {Contender[]} contenders @param {Head[]} heads
 * @param {ReturnType<typeof chosenSort>} sort */
function rankMachines(contenders, heads, { key, sign }) {
  const head = heads.find(({ kind }) => kind === key) ?? heads[heads.length - 1];
  const sortBy = (/** @type {Head} */ own, direction = 1) =>
    contenders.sort((a, b) => bySpeed(own, direction)(a[own.kind], b[own.kind]));
  for (const own of [...heads, head]) sortBy(own);
  const ranks = new Map(contenders.flatMap((own, at) => (own[head.kind]?.test === head.test ? [[own, at + 1]] : [])));
  if (key === "name") contenders.sort((a, b) => sign * byName(a.name, b.name));
  else sortBy(head, sign);
  return ranks;
}

/** @param {Context} context @param {Head[]} heads @param {RowData} row @param {number} depth
 * @param {Contender} contender @param {number} [rank] */
function machineRow(context, heads, row, depth, contender, rank) {
  const { site } = context;
  const { name, gpus, machine } = contender;
  const speeds = heads.map((head) => {
    const score = contender[head.kind];
    return score ? speedCell(head, speedOf(site, row, depth, score, gpus)) : gapCell(site, head, "none");
  });
  const link = h("a", { href: modelHref(context, row.model, machine), class: "model-name" }, name);
  const heading = h(
    "th",
    { scope: "row", class: "is-ranked", "data-rank": rank ?? "–" },
    link,
    gpus && h("span", { class: "tag" }, gpus),
  );
  return h("tr", { "data-machine": contenderName(contender) }, heading, speeds);
}

/** @param {SiteData} site @param {RowData} row @param {number} depth @param {Score} score @param {string} gpus
 * @returns {Speed} */
function speedOf(site, { model }, depth, score, gpus) {
  const { machine, column, badges, sweep, test, ties } = score;
  async function open() {
    const key = rowKey({ model, badges, sweep });
    const rivals = (await loadSheet(site, machine))
      .cellsAt(depth)
      .filter((own) => own.row.key === key && own.test.name === test);
    const cell = rivals.find((own) => own.column.key === column);
    if (cell) showCell(site, cell, rivals);
  }
  return {
    ...score,
    words: howWords(site, gpus ? [] : badges, score.settings),
    ties: ties > 0 && `tied with ${ties} more`,
    open: () => open().catch((error) => showDetails(model, h("p", { class: "callout failed" }, error.message))),
  };
}

/** @param {Head} head @param {Contender[]} contenders */
function leader({ kind, test }, contenders) {
  const results = contenders
    .flatMap((own) =>
      own[kind]?.test === test ? { ...own[kind], name: contenderName(own), state: /** @type {const} */ ("ok") } : [],
    )
    .sort((a, b) => b.tps - a.tps);
  const [first, next] = results;
  const speed = `${first.tps.toFixed(2)} t/s`;
  if (!next)
    return finding(SHORT_NAMES[kind], h("strong", {}, speed), ` on ${first.name}, the only machine that ran ${test}`);
  const tied = winners(results).length - 1;
  const margin =
    tied || !next.tps
      ? `tied with ${tied > 1 ? `${tied} more` : next.name}`
      : `${formatLead(first.tps / next.tps)} ahead of ${next.name}`;
  return finding(
    SHORT_NAMES[kind],
    h("strong", {}, first.name),
    ` is the fastest of ${results.length} at ${speed}, ${margin}`,
  );
}

/** The reader's card may have run other models than this one. @param {Context} context @param {ScoreboardData} data
 * @param {Contender[]} found */
function otherModels(context, data, found) {
  const { site, state } = context;
  if (found.length) return [];
  const hasWords = textFilter(state.q);
  const models = data.models.filter(([, , scores]) => scores.some(([number]) => hasWords(site.machines[number].name)));
  const links = models
    .slice(0, 8)
    .map(([{ model }]) => h("li", {}, stateLink(context, { depth: null, options: { model } }, model)));
  const advice = links.length ? "It has results for these:" : "Try fewer words, such as the card's number alone.";
  const title = links.length ? "That machine did not run this model here" : "No machine has that in its name";
  const clear = h(
    "button",
    { type: "button", class: "button", "data-key": "empty", onclick: () => context.update({ q: "" }) },
    "Show every machine",
  );
  return [
    h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, advice), links.length > 0 && h("ul", {}, links), clear),
  ];
}

/** @param {SiteData} site @param {Head} head @param {Contender} contender */
function exportScore(site, { kind, test }, contender) {
  const score = contender[kind];
  if (!score) return [null, null];
  const how = formatHow(
    { ...score, words: howWords(site, contender.gpus ? [] : score.badges, score.settings) },
    score.ties,
  );
  return [formatSpeed(score.tps, score.sd) + (score.test === test ? "" : ` (${score.test})`), how];
}
