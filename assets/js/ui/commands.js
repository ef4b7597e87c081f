// The command to copy, with what it cannot express said beside it.

/** @import {Cell} from "../types.js" */
import { serverCommand } from "../core/command.js";
import { formatCount } from "../core/format.js";
import { h } from "./dom.js";
import { copy } from "./share.js";

/** @param {Cell} cell @param {number} tokens */
export function serverBlock(cell, tokens) {
  const { commands } = cell.setup;
  const command = commands && serverCommand(cell, commands, tokens);
  if (!command) return null;
  const parts = command.split(/ (?=-)/).flatMap((part, at) => [at > 0 && " ", h("span", {}, part)]);
  const attributes = { type: "button", class: "button", "aria-label": "Copy the command" };
  const button = h("button", { ...attributes, onclick: () => copy(command, "Command") }, "Copy");
  const notes = [...commands.notes, !cell.row.file && "The log does not name the model's file, so put yours in."];
  return h(
    "div",
    { class: "command-block" },
    h("p", {}, h("strong", {}, `Serve ${formatCount(tokens)} tokens`)),
    h("div", { class: "command" }, h("code", {}, parts), button),
    h("p", { class: "muted" }, notes.filter(Boolean).join(" ")),
  );
}
