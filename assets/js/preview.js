// Added to pages by `sitegen serve` only. It reloads the page after a build, and shows a build's error.

/** @typedef {{selector: string, index: number, caret: number | null}} Focus The index is among the selector's matches. */

const KEY = `sitegen-place:${location.pathname}`;
const TYPING_PAUSE_MS = 1000;
/** These attributes say what an element stands for, so they find it again when rows have come or gone. */
const NAMING = /^(id|data-(key|machine|family|model|backend|variant|column|test))$/;
const version = document.currentScript?.dataset.version ?? "";
const scrollers = () => [document.scrollingElement, ...document.querySelectorAll("#tables, .scroll")];

const banner = document.createElement("pre");
banner.id = "preview-error";
banner.role = "alert";
banner.style.cssText =
  "position:fixed;inset:auto 12px 12px;z-index:99;max-height:50vh;margin:0;padding:14px 18px;overflow:auto;" +
  "border-radius:8px;background:#8c1d18;color:#fff;font-size:13px;white-space:pre-wrap;box-shadow:0 8px 32px #0006";

/** The filters are in the URL and survive a reload by themselves. Scroll positions and focus need help. */
function savePlace() {
  const scrolls = scrollers().map((element) => [element?.scrollLeft, element?.scrollTop]);
  const focus = document.activeElement && describeFocus(document.activeElement);
  sessionStorage.setItem(KEY, JSON.stringify({ scrolls, focus }));
}

function restorePlace() {
  /** @type {{scrolls?: [number, number][], focus?: Focus}} */
  const { scrolls = [], focus } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  sessionStorage.removeItem(KEY);
  scrollers().forEach((element, index) => {
    if (scrolls[index]) element?.scrollTo(...scrolls[index]);
  });
  // A long grid makes its rows in answer to the scroll, which takes until the next frame.
  if (focus) requestAnimationFrame(() => restoreFocus(focus));
}

/** @param {Element} element @returns {Focus} */
function describeFocus(element) {
  const selector = selectorOf(element);
  const index = [...document.querySelectorAll(selector)].indexOf(element);
  return { selector, index, caret: element instanceof HTMLInputElement ? element.selectionStart : null };
}

/** Returns the path to an element from the nearest one that has an id. @param {Element} element @returns {string} */
function selectorOf(element) {
  const names = element.getAttributeNames().filter((name) => NAMING.test(name));
  const conditions = names.map((name) => `[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]`);
  const step = element.localName + conditions.join("");
  return element.id || !element.parentElement ? step : `${selectorOf(element.parentElement)} > ${step}`;
}

/** @param {Focus} focus */
function restoreFocus({ selector, index, caret }) {
  const element = document.querySelectorAll(selector)[index];
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement && caret) element.setSelectionRange(caret, caret);
}

let lastKey = Number.NEGATIVE_INFINITY;
addEventListener("input", () => {
  lastKey = performance.now();
});

/** A reload would close a dialog, and lose the keys that are typed meanwhile. */
async function readerIsFree() {
  while (document.querySelector("dialog[open]") || performance.now() - lastKey < TYPING_PAUSE_MS) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

async function follow() {
  let error = "";
  for (;;) {
    try {
      const response = await fetch(`/__preview/state.json?${new URLSearchParams({ version, error })}`);
      const state = await response.json();
      if (state.version !== version) break;
      error = state.error;
      banner.textContent = `The last build failed, so this page is out of date.\n\n${error}`;
      if (error) document.body.append(banner);
      else banner.remove();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 1000)); // the server may come back
    }
  }
  await readerIsFree();
  savePlace();
  location.reload();
}

const isDrawing = document.getElementById("tables")?.childElementCount === 0;
if (isDrawing) addEventListener("drawn", restorePlace, { once: true });
else restorePlace();
follow();
