// Added to pages by `sitegen serve` only. It reloads the page after a build, and shows a build's error.

const KEY = `sitegen-scroll:${location.pathname}`;
const version = document.currentScript?.dataset.version ?? "";
const scrollers = () => [document.scrollingElement, ...document.querySelectorAll("#tables, .scroll")];

const banner = document.createElement("pre");
banner.id = "preview-error";
banner.role = "alert";
banner.style.cssText =
  "position:fixed;inset:auto 12px 12px;z-index:99;max-height:50vh;margin:0;padding:14px 18px;overflow:auto;" +
  "border-radius:8px;background:#8c1d18;color:#fff;font-size:13px;white-space:pre-wrap;box-shadow:0 8px 32px #0006";

/** The filters are in the URL and survive a reload by themselves. Scroll positions need help. */
function restoreScroll() {
  /** @type {[number, number][]} */
  const saved = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
  sessionStorage.removeItem(KEY);
  scrollers().forEach((element, index) => {
    if (saved[index]) element?.scrollTo(...saved[index]);
  });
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
  sessionStorage.setItem(KEY, JSON.stringify(scrollers().map((element) => [element?.scrollLeft, element?.scrollTop])));
  location.reload();
}

const isDrawing = document.getElementById("tables")?.childElementCount === 0;
if (isDrawing) addEventListener("drawn", restoreScroll, { once: true });
else restoreScroll();
follow();
