// The address bar, and the Back and Forward buttons. Nothing that is drawn depends on them.

import { byId } from "./dom.js";

// Safari throws at the hundredth write in ten seconds. Past these counts, writes are spaced out.
const [PERIOD_MS, PAUSE_MS, MOST_STEPS, MOST_CORRECTIONS] = [10_000, 400, 60, 10];

/** @type {number[]} */
let written = [];
/** @type {{fragment: string, isStep: boolean} | undefined} */
let waiting;
let timer = 0;

/** The page numbers its history entries, to tell Back from Forward. */
let entry = history.state?.entry ?? 0;
let newestEntry = entry;
let address = location.href;
/** @type {Map<number, number[]>} */
const scrolls = new Map();

/** @param {string} fragment @param {boolean} isStep Whether Back should return to the state before it. */
export function writeAddress(fragment, isStep) {
  const now = performance.now();
  if (isStep && !waiting) saveScroll();
  waiting = { fragment, isStep: isStep || Boolean(waiting?.isStep) };
  written = written.filter((time) => now - time < PERIOD_MS);
  const pause = PAUSE_MS - (now - (written.at(-1) ?? -PAUSE_MS));
  clearTimeout(timer);
  if (pause <= 0 || written.length < (isStep ? MOST_STEPS : MOST_CORRECTIONS)) flush();
  else timer = setTimeout(flush, pause);
}

function flush() {
  if (waiting && waiting.fragment !== location.hash) write(waiting.isStep, waiting.fragment);
  waiting = undefined;
}

/** @param {boolean} isStep @param {string} target */
function write(isStep, target) {
  const isNew = isStep && window === window.top; // the history of a frame is that of the page around it
  written.push(performance.now());
  try {
    if (isNew) history.pushState({ entry: entry + 1 }, "", target);
    else history.replaceState({ entry }, "", target);
  } catch {
    return; // the page goes on without it, and the next write brings the address up to date
  }
  if (isNew) [entry, newestEntry] = [entry + 1, entry + 1];
  address = location.href;
}

export function currentAddress() {
  flush();
  return location.href;
}

/** Back closes a dialog, so it must not leave the page. This adds an entry only where that loses no Forward. */
export function keepBackOnPage() {
  flush();
  if (newestEntry === 0) write(true, location.href);
}

function saveScroll() {
  scrolls.set(entry, [byId("tables").scrollLeft, byId("tables").scrollTop, scrollY]);
}

/** Back from another page of the site may load this one anew. @param {Event} event */
function keepScrollWhileAway({ target }) {
  if (!(target instanceof Element && target.closest("a[href$='.html']"))) return;
  flush();
  saveScroll();
  history.replaceState({ entry, scroll: scrolls.get(entry) }, "");
}

function restoreScroll() {
  const [left, top, page] = scrolls.get(entry) ?? [];
  if (page === undefined) return;
  byId("tables").scrollTo(left, top);
  scrollTo(0, page);
}

/** @param {() => boolean} closeDialog Says whether there was one to close.
 * @param {() => Promise<void>} follow Draws the state of the address. */
export function wireHistory(closeDialog, follow) {
  if (history.state?.scroll) {
    scrolls.set(entry, history.state.scroll);
    addEventListener("drawn", () => requestAnimationFrame(restoreScroll), { once: true });
  }
  write(false, location.href);
  document.addEventListener("click", keepScrollWhileAway);
  addEventListener("popstate", async () => {
    // An address that the reader typed has no number yet.
    const arrived = history.state?.entry ?? entry + 1;
    if (arrived === entry) return;
    if (arrived < entry && closeDialog()) return history.go(entry - arrived);
    const isIdle = arrived < entry && location.href === address;
    saveScroll();
    [entry, address, waiting] = [arrived, location.href, undefined];
    if (!history.state) {
      newestEntry = entry;
      scrolls.delete(entry);
      write(false, address);
    }
    newestEntry = Math.max(newestEntry, entry);
    if (isIdle) return history.back();
    await follow();
    requestAnimationFrame(restoreScroll);
  });
}
