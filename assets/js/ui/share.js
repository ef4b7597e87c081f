/** @import {Drawing, SiteData, State} from "../types.js" */
import { toCsv, toMarkdown, withTool } from "../core/exports.js";
import { currentAddress } from "./address.js";
import { showDetails } from "./dialogs.js";
import { byId, h } from "./dom.js";
import { frameCode } from "./embed.js";
import { closePopup } from "./popups.js";

/** @param {() => {drawing: Drawing | undefined, state: State, site: SiteData}} current */
export function wireSharing(current) {
  /** @param {string} id @param {(drawing: Drawing) => void} action */
  const on = (id, action) =>
    byId(id).addEventListener("click", () => {
      const { drawing } = current();
      closePopup(byId("share"));
      if (drawing) action(drawing);
    });

  on("copy-link", () => copy(currentAddress(), "Link"));
  on("copy-embed", () => copy(frameCode(current().site, current().state), "Embed code"));
  on("copy-markdown", (drawing) => {
    const textsOf = (/** @type {string} */ selector) =>
      [...document.querySelectorAll(selector)].map((part) => part.textContent?.trim() ?? "");
    const caveats = textsOf(".caveats > span:not(:has([data-key=comparisons]))");
    const facts = [...byId("facts").children].map((fact) => {
      const share = fact.getAttribute("data-share");
      return share ? `${fact.textContent} (${share})` : fact.textContent;
    });
    const lines = [...textsOf(".advice, .sentence"), caveats.join(" · "), facts.join(" · ")];
    // A file's address means nothing to others, and shows the reader's folders.
    const link = location.protocol === "file:" ? "" : currentAddress();
    copy(toMarkdown(drawing.exports(), lines.filter(Boolean), link), "Markdown");
  });
  on("download-csv", async (drawing) => {
    const tables = (await (drawing.records ?? drawing.exports)()).map((table) => withTool(current().site, table));
    saveFile(new Blob([toCsv(tables)], { type: "text/csv" }), `${current().state.view}.csv`);
  });
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    const note = h("span", {}, `${what} copied`);
    byId("toast").replaceChildren(note);
    setTimeout(() => note.remove(), 2500);
  } catch {
    showDetails(
      what,
      h("p", {}, "The browser did not allow copying. Copy it from here:"),
      h("pre", { tabindex: 0 }, text),
    );
  }
}
