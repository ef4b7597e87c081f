// The file that a reader adds to the repository: only the command, the banner, the table and the build of their output.

import { BUILD, DEVICES, linesOf, tableLine } from "./paste.js";

const BACKTICK = "\x60"; // The linker takes a written one for the start of a template.
const FENCE = BACKTICK.repeat(3);
const COMMAND = /\bllama[- ]bench(?:\.exe)?["']? +(-.*)/;
const WORD = /"[^"]*"|'[^']*'|(?:\\ |\S)+/g;
const END_OF_COMMAND = /^(?:\d?>|[|;&#])/;
const HIDDEN_OPTION = /^--?(?:rpc|hft|hf-token)$/;
const LIST_OPTION = /^--?(?:ts|tensor-split|dev|device|ot|override-tensor|hf|hfr|hf-repo)$/;
const FOLDERS = /[^,"']*[/\\](?! )/g;
const DEVICE_COUNT = /ggml_(?:cuda_init|vulkan): found \d+ \w+ devices.*/i;
const ADDRESS = /\b[\w-]+(?:\.[\w-]+)*:\d{2,5}\b/g;

/** Returns the file's text. @param {string} pasted @param {string} hardware What the reader says it ran on. */
export function submissionText(pasted, hardware) {
  const kept = linesOf(pasted).flatMap((line) => keptPart(line) ?? []);
  const stated = hardware.trim() ? [`Hardware: ${hardware.trim()}`, ""] : [];
  return [...stated, FENCE, ...kept.map((line) => line.replaceAll(BACKTICK, "")), FENCE, ""].join("\n");
}

/** @param {string} line */
function keptPart(line) {
  const command = COMMAND.exec(line);
  if (command) return `$ llama-bench ${publicOptions(command[1])}`;
  if (DEVICES.some((pattern) => pattern.test(line))) return line.replace(/^.*?(?=ggml_|Device \d|\|)/, "");
  const build = BUILD.exec(line);
  return (build && `\n${build[0]}`) ?? DEVICE_COUNT.exec(line)?.[0] ?? tableLine(line)?.replace(ADDRESS, "<address>");
}

/** Returns the options with each path cut to its file's name, and without hosts and tokens. @param {string} text */
function publicOptions(text) {
  const all = [...(text.match(WORD) ?? [])];
  const end = all.findIndex((word) => END_OF_COMMAND.test(word));
  return all
    .slice(0, end < 0 ? undefined : end)
    .filter((word, place, words) => !HIDDEN_OPTION.test(word) && !HIDDEN_OPTION.test(words[place - 1] ?? ""))
    .map((word, place, words) => (LIST_OPTION.test(words[place - 1] ?? "") ? word : word.replace(FOLDERS, "")))
    .join(" ");
}

/** Returns a name that no other submission is likely to have. @param {string} hardware @param {number} number */
export function submissionName(hardware, number) {
  const words = hardware.toLowerCase().match(/[a-z0-9]+/g) ?? ["result"];
  return `${words.join("-").slice(0, 60)}-${number}.md`;
}
