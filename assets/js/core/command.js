// The commands that repeat a run, as far as its log states it. `sitegen/export/commands.py` chooses their options.

/** @import {Cell, Commands, SiteData} from "../types.js" */

const CONTEXT_STEP = 256;

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** @param {Cell} cell @param {Commands} commands @param {string} program @param {(string | number)[]} options */
function commandLine({ row }, { environment }, program, options) {
  const file = row.file ?? `${/^\w[^ ]*$/.test(row.model) ? row.model : "MODEL"}.gguf`;
  const variables = environment.map(([name, value]) => `${name}=${quoted(value)}`);
  return [...variables, program, ...["-m", file, ...options].map((word) => quoted(String(word)))].join(" ");
}

/** @param {Cell} cell @param {Commands} commands */
export const benchCommand = (cell, commands) =>
  commandLine(cell, commands, "llama-bench", [...testOptions(cell.test, commands.isFork), ...commands.bench]);

/** ik_llama.cpp has no depth option. It times generation after a prompt with `-gp`. @param {Cell["test"]} test
 * @param {boolean} isFork */
function testOptions({ kind, prompt, gen, depth }, isFork) {
  if (isFork && depth) return ["-p", 0, "-n", 0, "-gp", `${depth},${gen}`];
  const sizes = kind === "mixed" ? ["-p", 0, "-n", 0, "-pg", `${prompt},${gen}`] : ["-p", prompt, "-n", gen];
  return depth ? [...sizes, "-d", depth] : sizes;
}

/** Returns the command that serves a run's setup, with room for so many tokens. @param {Cell} cell
 * @param {Commands} commands @param {number} tokens */
export function serverCommand(cell, commands, tokens) {
  const context = CONTEXT_STEP * Math.ceil(tokens / CONTEXT_STEP);
  return commands.server && commandLine(cell, commands, "llama-server", ["-c", context, ...commands.server]);
}

/** Returns the owner's labels of a run, which may stand for more than its log shows.
 * @param {SiteData} site @param {Cell} cell */
export const labelsOf = (site, { row, column, setup }) => [
  ...column.tags,
  ...(column.variant ? [column.variant] : []),
  ...(setup.gpus ? [] : row.badges.map((badge) => site.badges[badge] ?? badge)),
];

/** Returns what the run had that no option sets. @param {Cell} cell */
export const unsaidOf = ({ setup }) => [...(setup.commands?.unsaid ?? []), ...(setup.gpus ? [setup.gpus] : [])];
