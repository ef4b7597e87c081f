// The llama-bench command that repeats a result, as far as its log states it.

/** @import {Cell, SiteData} from "../types.js" */
import { formatWords } from "./format.js";

/** @param {string} word */
const quoted = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The command, and what the run had that no option of llama-bench sets. @param {SiteData} site @param {Cell} cell */
export function commandFor(site, { row, test, setup, column }) {
  const chosen = setup.settings.filter(
    ([key, value, isDefault]) => !isDefault && value !== "" && !setup.usual.includes(key),
  );
  const flagOf = (/** @type {string} */ key) => Object.hasOwn(site.settings, key) && site.settings[key][1];
  const options = chosen.flatMap(([key, value]) => {
    const flag = flagOf(key);
    return flag ? [flag, key === "flash_attn" && value === -1 ? "auto" : String(value)] : [];
  });
  const sizes = test.kind === "mixed" ? `-p 0 -n 0 -pg ${test.prompt},${test.gen}` : `-p ${test.prompt} -n ${test.gen}`;
  const words = [
    "llama-bench",
    "-m",
    row.file ?? `${/^\w[^ ]*$/.test(row.model) ? row.model : "MODEL"}.gguf`,
    ...sizes.split(" "),
  ];
  return {
    text: [...words, ...(test.depth ? ["-d", `${test.depth}`] : []), ...options].map(quoted).join(" "),
    besides: [
      column.key,
      ...row.badges.map((badge) => site.badges[badge] ?? badge),
      ...chosen.filter(([key]) => !flagOf(key)).map(([key, value]) => formatWords(site, [key, value])),
    ],
  };
}
