// Painting cells that nobody sees is most of what a redraw costs. They are all laid out, so the browser's find has them.

const [MARGIN_PX, WAIT_MS] = [60, 600];
let timer = 0;

/** Paint only what is in view of a scroller's blocks for now. @param {HTMLElement} scroller
 * @returns {() => void} Paints the rest, as a pause in the reader's changes also does. */
export function paintInView(scroller) {
  const blocks = /** @type {HTMLElement[]} */ ([...scroller.children]);
  const frame = scroller.getBoundingClientRect();
  const clips = blocks.map((block) => {
    const box = block.getBoundingClientRect();
    const cuts = [frame.top - box.top, box.right - frame.right, box.bottom - frame.bottom, frame.left - box.left];
    return `inset(${cuts.map((cut) => `${cut - MARGIN_PX}px`).join(" ")})`;
  });
  const paint = (/** @type {string[]} */ parts) => {
    for (const [at, block] of blocks.entries()) block.style.clipPath = parts[at] ?? "";
  };
  paint(clips);
  clearTimeout(timer);
  timer = setTimeout(paint, WAIT_MS, []);
  return () => paint([]);
}
