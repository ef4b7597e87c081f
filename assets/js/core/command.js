// The command that serves a run's setup. `sitegen/export/commands.py` chooses its options, and words its notes.

/** @import {Cell, Commands} from "../types.js" */
import { padded } from "./memory.js";

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Returns it with room for so many tokens. @param {Cell} cell @param {Commands} commands @param {number} tokens */
export function serverCommand({ row }, { server, options }, tokens) {
  const file = row.file ?? `${/^\w[^ ]*$/.test(row.model) ? row.model : "MODEL"}.gguf`;
  return `${server} -m ${quoted(file)} -c ${padded(tokens)} ${options}`;
}
