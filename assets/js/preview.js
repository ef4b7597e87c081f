// Added to pages by `sitegen serve` only. It reloads the page after a build, and shows a build's error.

const KEY = `sitegen-scroll:${location.pathname}`;
const TYPING_PAUSE_MS = 1000;
const version = document.currentScript?.dataset.version ?? "";
const scrollers = () => [document.scrollingElement, ...document.querySelectorAll("#tables, .scroll")];

const banner = document.createElement("pre");
banner.id = "preview-error";
banner.role = "alert";
banner.style.cssText =
  "position:fixed;inset:auto 12px 12px;z-index:99;max-height:50vh;margin:0;padding:14px 18px;overflow:auto;" +
  "border-radius:8px;background:#8c1d18;color:#fff;font-size:13px;white-space:pre-wrap;box-shadow:0 8px 32px #0006";

/** The filters are in the URL and survive a reload by themselves. Scroll positions and focus need help. */
function restorePlace() {
  /** @type {[number, number][]} */
  const saved = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  sessionStorage.removeItem(KEY);
  scrollers().forEach((element, index) => {
    if (saved[index]) element?.scrollTo(...saved[index]);
  });
  /** @type {ReturnType<typeof focusOf>} */
  const focus = JSON.parse(sessionStorage.getItem(`${KEY}:focus`) ?? "null");
  sessionStorage.removeItem(`${KEY}:focus`);
  const element = focus && document.querySelector(focus[0]);
  if (element instanceof HTMLElement) element.focus({ preventScroll: true });
  if (element instanceof HTMLInputElement && focus?.[1]) element.setSelectionRange(focus[1], focus[1]);
}

/** @param {Element | null} element @returns {[string, number | null] | null} A selector, and the caret. */
function focusOf(element) {
  const key = element?.getAttribute("data-key");
  const selector = element?.id ? `#${CSS.escape(element.id)}` : key && `[data-key="${CSS.escape(key)}"]`;
  return selector ? [selector, element instanceof HTMLInputElement ? element.selectionStart : null] : null;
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
  sessionStorage.setItem(`${KEY}:focus`, JSON.stringify(focusOf(document.activeElement)));
  sessionStorage.setItem(KEY, JSON.stringify(scrollers().map((element) => [element?.scrollLeft, element?.scrollTop])));
  location.reload();
}

const isDrawing = document.getElementById("tables")?.childElementCount === 0;
if (isDrawing) addEventListener("drawn", restorePlace, { once: true });
else restorePlace();
follow();
