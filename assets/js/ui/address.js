// The address bar and the Back button. Nothing that is drawn depends on either.

// Safari throws at the hundredth write in ten seconds. Past these counts, writes are spaced out.
const [PERIOD_MS, PAUSE_MS, MOST_STEPS, MOST_CORRECTIONS] = [10_000, 400, 60, 10];

/** @type {number[]} */
let written = [];
/** @type {{fragment: string, isStep: boolean} | undefined} */
let waiting;
let timer = 0;
/** The address of the entry that a dialog added, while that entry is the current one. */
let spare = history.state?.isSpare ? location.href : "";

/** @param {string} fragment @param {boolean} isStep Whether Back should return to the state before it. */
export function writeAddress(fragment, isStep) {
  const now = performance.now();
  waiting = { fragment, isStep: isStep || Boolean(waiting?.isStep) };
  written = written.filter((time) => now - time < PERIOD_MS);
  const pause = PAUSE_MS - (now - (written.at(-1) ?? -PAUSE_MS));
  clearTimeout(timer);
  if (pause <= 0 || written.length < (isStep ? MOST_STEPS : MOST_CORRECTIONS)) flush();
  else timer = setTimeout(flush, pause);
}

function flush() {
  if (waiting && waiting.fragment !== location.hash) {
    write(waiting.isStep && !spare, null, waiting.fragment);
    spare = "";
  }
  waiting = undefined;
}

/** @param {boolean} isNew @param {object | null} state @param {string} address */
function write(isNew, state, address) {
  written.push(performance.now());
  try {
    history[isNew ? "pushState" : "replaceState"](state, "", address);
  } catch {
    // The page goes on without it, and the next write brings the address up to date.
  }
}

export function currentAddress() {
  flush();
  return location.href;
}

/** Give Back something to undo while a dialog is open. If it is closed another way, the next step takes the entry. */
export function addDialogEntry() {
  const address = currentAddress();
  if (!spare) write(true, { isSpare: true }, address);
  spare = history.state?.isSpare ? address : "";
}

/** @param {() => boolean} closeDialog Says whether there was one to close. */
export function wireBack(closeDialog) {
  addEventListener("popstate", () => {
    const isIdle = !closeDialog() && spare === location.href;
    [spare, waiting] = [history.state?.isSpare ? location.href : "", undefined];
    if (isIdle) history.back();
  });
}
