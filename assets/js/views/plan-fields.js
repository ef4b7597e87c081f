// What the reader asks Plan: the size of a request, and their memory.

/** @import {Context} from "../types.js" */
import { ascending } from "../core/sheet.js";
import { h } from "../ui/dom.js";
import { segmentButtons } from "../ui/widgets.js";

const FIELDS = [
  { option: "prompt", label: "Prompt tokens", usual: "2000" },
  { option: "reply", label: "Reply tokens", usual: "500" },
  { option: "memory-gib", label: "Your memory, GiB", usual: "" },
  { option: "max-gib", label: "Largest model, GiB", usual: "" },
];
/** A prompt and a reply. @type {import("../types.js").Choices} */
const PRESETS = [
  ["2000 500", "A chat"],
  ["15000 1000", "A document"],
  ["60000 1000", "A code base"],
];

/** Returns the controls, and what they hold or what is wrong with that. @param {Context} context */
export function askedPlan(context) {
  const texts = FIELDS.map(
    ({ option, usual }) =>
      context.state.options.get(option) ?? (option === "prompt" ? usualPrompt(context, usual) : usual),
  );
  const numbers = texts.map((text, place) => (text.trim() ? (place < 2 ? readTokens : readGib)(text.trim()) : null));
  const [prompt, reply, memory, limit] = numbers;
  const choose = (/** @type {string} */ preset) => {
    const [prompt, reply] = preset.split(" ");
    context.update({ options: { prompt, reply } });
  };
  const presets = segmentButtons("preset", PRESETS, `${prompt} ${reply}`, choose);
  const toolbar = [
    h("div", { class: "segments", role: "group", "aria-label": "Usual requests" }, presets),
    ...FIELDS.map((field, place) => numberField(context, field, texts[place])),
  ];
  return { toolbar, job: { prompt: prompt ?? 0, reply: reply ?? 0 }, memory, limit, problem: problemWith(numbers) };
}

/** Reads `2000`, `30,000` or `64k`, which is 65,536. @param {string} text */
export function readTokens(text) {
  const thousands = /^(\d+(?:[.,]\d{1,2})?) ?k$/i.exec(text);
  if (thousands) return Math.round(1024 * Number(thousands[1].replace(",", ".")));
  return Number(/^\d{1,3}([,. ]\d{3})+$/.test(text) ? text.replace(/\D/g, "") : text);
}

/** Reads `12`, `7,5` or `24 GB`, as memory is sold. @param {string} text */
const readGib = (text) => Number(text.replace(/(\d) ?g(i?b)?$/i, "$1").replace(/,(\d\d?)$/, ".$1"));

/** @param {(number | null)[]} numbers */
function problemWith(numbers) {
  const wrong = numbers.findIndex((number) => number !== null && !(Number.isFinite(number) && number >= 0));
  if (wrong >= 0) return `“${FIELDS[wrong].label}” must be a number, 0 or more.`;
  return (numbers[0] ?? 0) + (numbers[1] ?? 0) > 0 ? "" : "Ask for at least one token of prompt or reply.";
}

/** Other tools time generation only after their own prompt, so a shorter one would have no estimate.
 * @param {Context} context @param {string} usual */
function usualPrompt({ site, scope }, usual) {
  const replies = scope.sheets.flatMap(({ tests }) => tests.filter(({ kind }) => kind === "tg"));
  const [shallowest = 0] = site.tool === "llama-bench" ? [] : ascending(replies.map((test) => test.depth));
  return String(Math.max(Number(usual), shallowest));
}

/** An emptied count of tokens is 0, and an emptied limit is none. @param {Context} context
 * @param {typeof FIELDS[number]} field @param {string} value */
function numberField({ update }, { option, label, usual }, value) {
  /** @type {HTMLInputElement} */
  const input = h("input", {
    id: `option-${option}`,
    "data-key": option,
    type: "text",
    inputmode: !usual && "decimal",
    autocomplete: "off",
    placeholder: !usual && "optional",
    value,
    oninput() {
      // The toolbar is not drawn anew while a field is typed in.
      if (usual) document.querySelector("#toolbar [aria-pressed=true]")?.setAttribute("aria-pressed", "false");
      update({ options: { [option]: input.value || (usual ? "0" : "") } }, option);
    },
  });
  // The size limit is for links that have one. The reader's memory says more.
  return h("label", { class: "field", hidden: option === "max-gib" && !value }, label, input);
}
