// Commands to copy, with what they cannot express said beside them.

/** @import {Cell, SiteData} from "../types.js" */
import { benchCommand, labelsOf, serverCommand, unsaidOf } from "../core/command.js";
import { formatCount, formatTest, listed } from "../core/format.js";
import { h } from "./dom.js";
import { copy } from "./share.js";
import { muted } from "./widgets.js";

/** @param {SiteData} site @param {Cell} cell */
export function benchBlock(site, cell) {
  const { commands } = cell.setup;
  return commands && commandBlock(site, cell, `Measure ${formatTest(cell.test)}`, benchCommand(cell, commands));
}

/** @param {SiteData} site @param {Cell} cell @param {number} tokens */
export function serverBlock(site, cell, tokens) {
  const command = cell.setup.commands && serverCommand(cell, cell.setup.commands, tokens);
  return command ? commandBlock(site, cell, `Serve ${formatCount(tokens)} tokens`, command) : null;
}

/** @param {SiteData} site @param {Cell} cell @param {string} purpose @param {string} command */
function commandBlock(site, cell, purpose, command) {
  const { column, setup } = cell;
  const program = setup.commands?.isFork ? "ik_llama.cpp" : "llama.cpp";
  const facts = `for current ${program} with ${column.backend}${setup.build ? `; the run's build was ${setup.build}` : ""}`;
  const parts = command.split(/ (?=-)/).flatMap((part, at) => [at > 0 && " ", h("span", {}, part)]);
  const attributes = { type: "button", class: "button", "aria-label": `Copy the command to ${purpose.toLowerCase()}` };
  const button = h("button", { ...attributes, onclick: () => copy(command, "Command") }, "Copy");
  return h(
    "div",
    { class: "command-block" },
    h("p", {}, h("strong", {}, purpose), muted(` ${facts}`)),
    h("div", { class: "command" }, h("code", {}, parts), button),
    notes(site, cell),
  );
}

/** @param {SiteData} site @param {Cell} cell */
function notes(site, cell) {
  const unsaid = listed(unsaidOf(cell)).join("");
  const labels = listed(labelsOf(site, cell).map((label) => `“${label}”`)).join("");
  return [
    unsaid && h("p", { class: "warning" }, `The run also had ${unsaid}, which the command cannot set.`),
    labels && h("p", { class: "warning" }, `It is labelled ${labels}. Add any patch or variable that this stands for.`),
    !cell.row.file && h("p", { class: "muted" }, "The log does not name the model's file, so put yours in."),
  ];
}
