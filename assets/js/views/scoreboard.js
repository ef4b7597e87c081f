// One model on every machine of the site.

/** @import {Choices, Context, Drawing, RowData, ScoreboardData, SiteData} from "../types.js" */
/** @import {Computer, Score} from "../core/scoreboard.js" */
/** @import {Head, Shown} from "./board.js" */
import { machineAxis } from "../core/axes.js";
import { textFilter } from "../core/filter.js";
import { byName, formatPart, formatRowFacts, plural, withGpus } from "../core/format.js";
import { cardSignature } from "../core/hardware.js";
import { computersAt, rankedSpeeds, scoreCell } from "../core/scoreboard.js";
import { ascending, depthAmong, modelNamed, USUAL_TESTS } from "../core/sheet.js";
import { verdictsOn } from "../core/verdicts.js";
import { noteLine } from "../ui/caveats.js";
import { showCell } from "../ui/details.js";
import { showDetails } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { load } from "../ui/loader.js";
import { modelLink } from "../ui/names.js";
import { loadSheet } from "../ui/scopes.js";
import { answerSentences } from "../ui/verdict.js";
import { firstItems, menuField, muted, optionMenu, stateLink } from "../ui/widgets.js";
import {
  board,
  bySpeed,
  chosenSort,
  exportHeader,
  exportSpeed,
  gapCell,
  headsOf,
  isOfHead,
  speedCell,
} from "./board.js";
import { formatOwnRatio, ratioLine, ratioToMachine } from "./summary-ratios.js";

const CAVEAT = "Each machine is at its own best, so backends, builds and settings may differ";

/** @param {Context} context @returns {Promise<Drawing>} */
export async function drawScoreboard(context) {
  const { site, state } = context;
  /** @type {ScoreboardData} */
  const data = await load(site.scoreboard ?? "");
  const names = data.models.map(([{ model }]) => model);
  const hasWords = cardFilter(site, state.q);
  const isFound = site.machines.map(({ words }) => hasWords(words));
  // Until the reader picks a model, it is the first that a machine of their search ran.
  const [row, listed] =
    data.models[names.indexOf(modelNamed(state.options.get("model") ?? "", names) ?? "")] ??
    data.models.find(([, all]) => all.some(({ machine }) => isFound[machine])) ??
    data.models[0];
  const isOneColumn = listed.every(({ column }) => column === listed[0].column);
  const scores = isOneColumn ? listed.map((score) => ({ ...score, column: "" })) : listed;
  const depths = ascending(scores.map(({ test }) => test.depth));
  const depth = depthAmong(depths, state.depth);
  const computers = computersAt(site, scores, depth === depths[0] ? null : depth);
  const heads = headsOf((kind) => computers.map((computer) => computer[kind]));
  const sort = chosenSort(context, [...heads.map(({ kind }) => kind).reverse(), "name"]);
  const places = sortAndPlace(computers, heads, sort);

  const found = computers.filter(({ machine, gpus }) => hasWords(`${machine.words} ${gpus}`));
  const [shown, more] = firstItems(context, found, 500);
  const known = new Map(
    computers.filter(({ machine }) => machine.isKnown).map(({ machine }) => [machine.name, machine.label]),
  );
  const against = optionMenu(context, "against", "Against", known.size > 1 ? [["", "None"], ...known] : []);
  const references = new Map(
    computers.filter(({ machine }) => machine.name === against.chosen).map((computer) => [computer.gpus, computer]),
  );
  const rows = shown.map((computer) =>
    computerRow(context, heads, row, computer, places.get(computer.name), references.get(computer.gpus)),
  );
  const countMachines = (/** @type {number[]} */ numbers) =>
    new Set(numbers.map((number) => site.machines[number].name)).size;
  /** @type {Choices} */
  const models = data.models.map(([{ model }, all]) => [
    model,
    `${model} (${plural(countMachines(all.map(({ machine }) => machine)), "machine")})`,
  ]);
  const atAllDepths = depth === depths[0] ? depths.flatMap((one) => computersAt(site, scores, one)) : [];
  const sentences = headline(context, row, comparedScores(heads, computers, atAllDepths), heads, depth);
  const title = h(
    "h2",
    { class: "board-title" },
    modelLink(row),
    muted(` ${[formatRowFacts(row), isOneColumn && listed[0].column].filter(Boolean).join(" · ")}`),
  );
  const exported = found.map((computer) => [
    places.get(computer.name) ?? null,
    row.model,
    computer.name,
    ...heads.flatMap((head) => [
      ...exportSpeed(head, shownScore(site, row.model, computer[head.kind])),
      ...(against.chosen ? [formatOwnRatio(ratioOf(row, computer, references.get(computer.gpus), head.kind))] : []),
    ]),
  ]);
  const ratioHeading = against.chosen ? [`Against ${known.get(against.chosen)}`] : [];
  const header = ["Rank", "Model", "Machine", ...heads.flatMap((head) => [...exportHeader([head]), ...ratioHeading])];
  return {
    depths,
    stats: formatPart(
      new Set(found.map(({ machine }) => machine.name)).size,
      countMachines([...site.machines.keys()]),
      "machine",
    ),
    controls: [
      menuField(context, { ...optionMenu(context, "model", "Model", models), chosen: row.model }),
      menuField(context, against),
    ],
    verdict: [title, ...sentences, ...noteLine([computers.length > 1 && CAVEAT])],
    body: rows.length
      ? [board(context, "Machine", heads, sort, rows, { against: known.get(against.chosen) }), ...more]
      : [otherModels(context, data)],
    exports: () => [{ title: row.model, header, rows: exported }],
  };
}

/** A card is found however its name is spaced, and with or without its maker. @param {SiteData} site
 * @param {string} query */
function cardFilter(site, query) {
  const [hasWords, card] = [textFilter(query), cardSignature(site, query)];
  return (/** @type {string} */ name) =>
    hasWords(name) || (card !== "" && !/\d ?GB/i.test(query) && textFilter(card)(cardSignature(site, name)));
}

/** Returns the speeds in the headings' tests, and those further in. @param {Head[]} heads @param {Computer[]} shown
 * @param {Computer[]} atAllDepths Empty where the reader chose a depth. */
const comparedScores = (heads, shown, atAllDepths) =>
  heads.flatMap((head) => [
    ...shown.flatMap(({ [head.kind]: score }) => (score && isOfHead(head, score) ? score : [])),
    ...atAllDepths.flatMap(({ [head.kind]: score }) => (score && score.test.depth > head.test.depth ? score : [])),
  ]);

/** @param {Context} context @param {RowData} row @param {Score[]} scores @param {Head[]} heads @param {number} depth */
function headline(context, row, scores, heads, depth) {
  const question = { axis: machineAxis(context.site), cells: scores.map((score) => scoreCell(row, score)) };
  const tests = Object.fromEntries(
    heads.map(({ kind, test }) => [kind, USUAL_TESTS.includes(test.name) ? "" : test.name]),
  );
  const filters = {
    q: "",
    quant: "",
    min: null,
    max: null,
    hide: [],
    experiment: "",
    columns: "",
    campaign: "",
    depth,
  };
  const answer = { ...question, verdicts: verdictsOn(question) };
  return answerSentences(context, answer, "", { ...filters, options: { ...tests, model: row.model } });
}

/** @param {RowData} row @param {Computer} computer @param {Computer | undefined} reference @param {"pp" | "tg"} kind */
function ratioOf(row, computer, reference, kind) {
  const [ours, theirs] = [computer[kind], reference?.[kind]];
  return ours && theirs && ratioToMachine([scoreCell(row, ours)], [scoreCell(row, theirs)]);
}

/** Sorts them, and returns each one's place from the fastest down. Unknown hardware has none, and goes last.
 * @param {Computer[]} computers @param {Head[]} heads @param {ReturnType<typeof chosenSort>} sort */
function sortAndPlace(computers, heads, { key, sign }) {
  const head = heads.find(({ kind }) => kind === key) ?? heads[heads.length - 1];
  for (const by of [...heads, head]) computers.sort((a, b) => bySpeed(by, sign)(a[by.kind], b[by.kind]));
  if (key === "name") computers.sort((a, b) => sign * byName(a.name, b.name));
  computers.sort((a, b) => Number(b.machine.isKnown) - Number(a.machine.isKnown));
  return new Map(rankedSpeeds(computers, head).map(({ name }, place) => [name, place + 1]));
}

/** @param {Context} context @param {Head[]} heads @param {RowData} row @param {Computer} computer
 * @param {number} [place] @param {Computer} [reference] The one that ratios are to. */
function computerRow(context, heads, row, computer, place, reference) {
  const [{ gpus, machine }, { model }] = [computer, row];
  const speeds = heads.map((head) => {
    const speed = shownScore(context.site, model, computer[head.kind]);
    const ratio = ratioOf(row, computer, reference, head.kind);
    const sides = { by: "machine", a: machine.name, b: reference?.machine.name ?? "", model };
    const href = context.href({ view: "compare", q: "", options: sides });
    return speed ? speedCell(head, speed, ratioLine(context.site, ratio, href)) : gapCell(context.site, head, "none");
  });
  const link = h("a", { href: machine.page, class: "model-name" }, machine.label);
  const heading = h(
    "th",
    { scope: "row", class: "is-ranked", "data-rank": place ?? "–" },
    link,
    gpus && h("span", { class: "tag" }, gpus),
    machine.hardware && h("span", { class: "model-facts" }, machine.hardware),
  );
  return h("tr", { "data-machine": withGpus(machine.name, gpus) }, heading, speeds);
}

/** @param {SiteData} site @param {string} model @param {Score | undefined} score @returns {Shown | undefined} */
function shownScore(site, model, score) {
  if (!score) return undefined;
  const showError = (/** @type {Error} */ error) =>
    showDetails(model, h("p", { class: "callout failed" }, error.message));
  const open = () => openScore(site, model, score).catch(showError);
  return { ...score, open };
}

/** @param {SiteData} site @param {string} model @param {Score} score */
async function openScore(site, model, { machine, campaign, gpus, test, tps }) {
  const sheet = await loadSheet(site, machine, campaign);
  const runs = sheet
    .cellsAt(test.depth)
    .filter((run) => run.row.model === model && run.test.name === test.name && run.setup.gpus === gpus);
  const cell = runs.find((run) => run.tps === tps);
  if (cell)
    showCell(
      site,
      cell,
      runs.filter(({ row }) => row === cell.row),
    );
}

/** The reader's card may have run other models than this one. @param {Context} context @param {ScoreboardData} data */
function otherModels(context, data) {
  const { site, state, update } = context;
  const hasWords = cardFilter(site, state.q);
  const models = data.models.filter(([, scores]) =>
    scores.some(({ machine }) => hasWords(site.machines[machine].words)),
  );
  const links = models
    .slice(0, 8)
    .map(([{ model }]) => h("li", {}, stateLink(context, { depth: null, options: { model } }, model)));
  const advice = links.length ? "It has results for these:" : "Try fewer words, such as the card's number alone.";
  const title = links.length ? "That machine has no result for this model" : "No machine has that in its name";
  const clear = h(
    "button",
    { type: "button", class: "button", "data-key": "empty", onclick: () => update({ q: "" }) },
    "Show every machine",
  );
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, title),
    h("p", {}, advice),
    links.length > 0 && h("ul", {}, links),
    clear,
  );
}
