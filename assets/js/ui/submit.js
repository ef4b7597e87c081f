// "Add my result": the file that would be added, and the link that opens it in GitHub's editor.

/** @import {CatalogueData, SiteData} from "../types.js" */
/** @import {Pasted} from "../core/paste-rows.js" */
import { hardwareOf } from "../core/hardware.js";
import { submissionName, submissionText } from "../core/submission.js";
import { h } from "./dom.js";
import { copy } from "./share.js";

const LONGEST_ADDRESS = 6000; // GitHub refuses one of about 8,000 characters

/** @param {SiteData} site @param {CatalogueData} catalogue @param {string} pasted @param {Pasted[]} results */
export function submitSection(site, catalogue, pasted, results) {
  if (!site.submissions || !results.length) return null;
  const { editor, folder } = site.submissions;
  const section = h("section", { id: "submit" }, h("h3", {}, "Add my result"));
  if (!results.every(({ omitsDefaults }) => omitsDefaults)) {
    section.append(
      h("p", {}, "Only llama-bench's table can be added here. To add your result, run it without -o and paste that."),
    );
    return section;
  }
  const logged = results.every(({ devices }) => devices.length) ? hardwareOf(site, catalogue, results[0]).name : "";
  const number = 100_000 + Math.floor(Math.random() * 900_000);
  const file = h("div", {});

  /** @param {string} typed */
  function show(typed) {
    // A name is read as one only if it has a capital or a digit first, and a digit or a second word.
    const hardware = typed.trim().replace(/^./, (first) => first.toUpperCase());
    const isNamed = Boolean(logged) || /^[A-Z\d].*[\d ]/.test(hardware);
    const [text, name] = [submissionText(pasted, hardware), `${folder}/${submissionName(logged || hardware, number)}`];
    const address = `${editor}?filename=${encodeURIComponent(name)}`;
    const filled = `${address}&value=${encodeURIComponent(text)}`;
    const isTooLong = filled.length > LONGEST_ADDRESS;
    const link = { class: "button is-main", href: isTooLong ? address : filled, target: "_blank", rel: "noreferrer" };
    const copyButton = h("button", { type: "button", class: "button" }, "Copy the text");
    copyButton.onclick = () => copy(text, "Text").then(() => copyButton.replaceChildren("Copied"));
    const advice = isTooLong ? "It is too long for a link, so copy it first and paste it there. " : "";
    file.replaceChildren(
      h("p", {}, "This file would be added, as ", h("code", {}, name), ":"),
      h("pre", { tabindex: 0 }, text),
      isNamed
        ? h("p", { class: "actions" }, h("a", link, "Open it on GitHub"), copyButton)
        : h("p", { class: "warning" }, "Name your hardware above, with its model number."),
      h("p", { class: "muted" }, advice, "Nothing is sent until you open it. There you can edit it, and propose it."),
    );
  }

  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => show(target.value);
  const field = h("input", {
    id: "submit-hardware",
    type: "text",
    placeholder: "Apple M3 Pro",
    maxlength: 80,
    oninput,
  });
  if (!logged) section.append(h("p", {}, h("label", {}, "Your output names no hardware. It ran on: ", field)));
  section.append(file);
  show("");
  return section;
}
