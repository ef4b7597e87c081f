// Commands to copy, with what they cannot express said beside them.

/** @import {Cell, SiteData} from "../types.js" */
import { benchCommand, serverCommand, unsaidOf } from "../core/command.js";
import { formatCount, formatTest, listed } from "../core/format.js";
import { h } from "./dom.js";
import { copy } from "./share.js";
import { muted } from "./widgets.js";

/** @param {SiteData} site @param {Cell} cell */
export const benchBlock = (site, cell) =>
  commandBlock(site, cell, `Measure ${formatTest(cell.test)}`, benchCommand(cell));

/** @param {SiteData} site @param {Cell} cell @param {number} tokens */
export function serverBlock(site, cell, tokens) {
  const command = serverCommand(cell, tokens);
  return command ? commandBlock(site, cell, `Serve ${formatCount(tokens)} tokens`, command) : null;
}

/** @param {SiteData} site @param {Cell} cell @param {string} purpose @param {string} command */
function commandBlock(site, cell, purpose, command) {
  const { row, column, setup } = cell;
  const program = setup.commands.isFork ? "ik_llama.cpp" : "llama.cpp";
  const facts = `for current ${program} with ${column.backend}${setup.build ? `; the run's build was ${setup.build}` : ""}`;
  const parts = command.split(/ (?=-)/).flatMap((part, at) => [at > 0 && " ", h("span", {}, part)]);
  const attributes = { type: "button", class: "button", "aria-label": `Copy the command to ${purpose.toLowerCase()}` };
  const button = h("button", { ...attributes, onclick: () => copy(command, "Command") }, "Copy");
  const unsaid = unsaidOf(site, cell);
  return h(
    "div",
    { class: "command-block" },
    h("p", {}, h("strong", {}, purpose), muted(` ${facts}`)),
    h("div", { class: "command" }, h("code", {}, parts), button),
    unsaid.length > 0 &&
      h(
        "p",
        { class: "warning" },
        `The command cannot set ${listed(unsaid).join("")}, which the run had. Without that, your speed may differ.`,
      ),
    !row.file && h("p", { class: "muted" }, "The log does not name the model's file, so put yours in."),
  );
}
