/** @import {Drawing} from "../types.js" */
import { toCsv, toMarkdown } from "../core/exports.js";
import { currentAddress } from "./address.js";
import { showDetails } from "./dialogs.js";
import { byId, h } from "./dom.js";

/** @param {() => {drawing: Drawing | undefined, view: string}} current */
export function wireSharing(current) {
  const menu = /** @type {HTMLDetailsElement} */ (byId("share"));
  const close = () => {
    menu.open = false;
    menu.querySelector("summary")?.focus();
  };
  /** @param {string} id @param {(drawing: Drawing) => void} action */
  const on = (id, action) =>
    byId(id).addEventListener("click", () => {
      const { drawing } = current();
      close();
      if (drawing) action(drawing);
    });
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Node && !menu.contains(target)) menu.open = false;
  });

  on("copy-link", () => copy(currentAddress(), "Link"));
  on("copy-markdown", (drawing) => {
    const lines = ["verdict", "facts"].map((id) =>
      [...byId(id).children]
        .flatMap((part) => (part.querySelector("[data-key=method]") ? [] : part.textContent))
        .join(" · "),
    );
    // A file's address means nothing to others, and shows the reader's folders.
    const link = location.protocol === "file:" ? "" : currentAddress();
    copy(toMarkdown(drawing.exports(), lines.filter(Boolean), link), "Markdown");
  });
  on("download-csv", async (drawing) => {
    const href = URL.createObjectURL(
      new Blob([toCsv(await (drawing.records ?? drawing.exports)())], { type: "text/csv" }),
    );
    h("a", { href, download: `${current().view}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  });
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
