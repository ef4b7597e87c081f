// "Is my speed normal?": the dialog that takes a reader's own output. It stays in the page's memory, and goes nowhere.

/** @import {Child} from "./dom.js" */
import { later, openDialog } from "./dialogs.js";
import { byId, h } from "./dom.js";

const MOST_CHARACTERS = 2_000_000;

/** @param {(text: string) => Promise<Child[]>} comparePasted */
export function wireYours(comparePasted) {
  const field = document.getElementById("yours-text");
  if (!(field instanceof HTMLTextAreaElement)) return; // a site's own template may leave the dialog out

  /** @param {Promise<string> | string} source */
  async function results(source) {
    const text = await source;
    if (text.length > MOST_CHARACTERS) throw new Error("That is over 2 MB. Paste the output of one run.");
    if (field instanceof HTMLTextAreaElement && field.value !== text) field.value = text;
    return text.trim() ? comparePasted(text) : [];
  }

  /** @param {Promise<string> | string} source */
  function compare(source) {
    openDialog("yours");
    byId("yours-results").replaceChildren(h("div", {}, later(results(source))));
  }

  /** @param {File | undefined} file */
  const compareFile = (file) => file && compare(readText(file));

  field.addEventListener("input", () => compare(field.value));
  byId("yours-file").addEventListener("change", ({ target }) =>
    compareFile(/** @type {HTMLInputElement} */ (target).files?.[0]),
  );
  document.addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text") ?? "";
    if (!(target instanceof Element && target.closest("input, textarea")) && /t\/s|avg_ts/.test(text)) compare(text);
  });
  document.addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  document.addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) event.preventDefault();
    compareFile(event.dataTransfer?.files[0]);
  });
}

/** Windows PowerShell saves UTF-16, which a FileReader knows by its mark. @param {File} file @returns {Promise<string>} */
const readText = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file.slice(0, 4 * MOST_CHARACTERS));
  });
