// How much memory a setup needs at any context, from what its runs allocated. docs/methods.md gives the rule.

/** @import {Cell, Measurement} from "../types.js" */

/**
 * @typedef {object} Usage In GiB.
 * @property {number} weights
 * @property {number} cache
 * @property {number} compute
 * @property {number} total With the reserve, and with the host's buffers where there is one memory for both.
 * @property {number} beside The host's buffers, where they are in another memory.
 *
 * @typedef {object} Allocation What one test had, in GiB.
 * @property {Cell} cell
 * @property {number} tokens Its context.
 * @property {number} weights
 * @property {number} cache In the memory that is planned for.
 * @property {number} compute
 * @property {number} rest Other buffers in that memory.
 * @property {number} beside
 * @property {number} cacheBeside
 * @property {number} window The tokens of a sliding window, or 0.
 * @property {number} windowShare The share of the cache that is the window's.
 * @property {number} stateShare The share that is a recurrent state.
 *
 * @typedef {(cell: Cell) => Allocation | null} Gauge
 */

export const MEMORY_NAMES = [
  ...["weights_mib", "cache_mib", "compute_mib", "device_mib", "host_mib", "host_cache_mib", "window_mib", "state_mib"],
  ...["context_tokens", "window_tokens"],
];
/** What the driver takes on each GPU, beyond the buffers that llama.cpp reports. */
export const RESERVE_MIB = 768;
export const MIB_PER_GIB = 1024;
const CONTEXT_STEP = 256;
const MASK_GIB = 4 / 2 ** 30; // for each token of the context and each of the micro-batch

/** llama.cpp rounds a context up. @param {number} tokens */
export const padded = (tokens) => CONTEXT_STEP * Math.ceil(tokens / CONTEXT_STEP);

/** @param {Cell} cell */
export const reserveOf = ({ setup }) => (setup.isOnCpu ? 0 : (setup.gpuCount * RESERVE_MIB) / MIB_PER_GIB);

/** @param {Cell} cell */
const microBatch = ({ setup: { meant } }) => Math.min(Number(meant.n_ubatch ?? 512), Number(meant.n_batch ?? 2048));

/** @param {Measurement[]} measurements In the order of `MEMORY_NAMES`. @returns {Gauge} */
export const makeGauge = (measurements) => (cell) => {
  if (measurements[3].of(cell) === null) return null;
  const values = measurements.map(({ of }) => of(cell) ?? 0);
  const [weights, cache, compute, device, host, hostCache, ofWindow, state] = values.map((mib) => mib / MIB_PER_GIB);
  const [tokens, window] = values.slice(-2);
  const isShared = device === 0 || cell.setup.isOnCpu || cell.setup.sharesMemory;
  const wholeCache = cache + hostCache || 1;
  return {
    cell,
    tokens: tokens || padded(cell.test.depth + cell.test.size),
    weights,
    cache: cache + (isShared ? hostCache : 0),
    compute,
    rest: device - weights - cache - compute + (isShared ? host - hostCache : 0),
    beside: isShared ? 0 : host - hostCache,
    cacheBeside: isShared ? 0 : hostCache,
    window,
    windowShare: ofWindow / wholeCache,
    stateShare: state / wholeCache,
  };
};

/** Returns the need of a context. @param {Allocation[]} allocations From the smallest context up.
 * @param {number} tokens @returns {Usage} */
export function usageAt(allocations, tokens) {
  const context = padded(tokens);
  const base = allocations.findLast((allocation) => allocation.tokens <= context) ?? allocations[0];
  const growth = cacheGrowth(base, context);
  const compute = computeAt(allocations, context, "compute");
  const rest = computeAt(allocations, context, "rest");
  const [weights, cache] = [base.weights, base.cache * growth];
  const reserve = weights + base.compute > 0 ? reserveOf(base.cell) : 0;
  const beside = base.beside + base.cacheBeside * growth;
  return { weights, cache, compute, total: weights + cache + compute + rest + reserve, beside };
}

/** Returns how many times as large the cache is at another context. A full cache grows with the context, a window's
 * stops at the window plus a micro-batch, and a recurrent state is constant.
 * @param {Allocation} allocation @param {number} context */
function cacheGrowth({ cell, tokens, window, windowShare, stateShare }, context) {
  const most = padded(window + microBatch(cell));
  const ofWindow = Math.min(context, most) / Math.min(tokens, most);
  return stateShare + windowShare * ofWindow + ((1 - stateShare - windowShare) * context) / tokens;
}

/** Buffers other than the cache follow a straight line, which rises at least by the attention mask.
 * @param {Allocation[]} allocations @param {number} context @param {"compute" | "rest"} part */
function computeAt(allocations, context, part) {
  const last = allocations[allocations.length - 1];
  const batch = microBatch(last.cell);
  // A test's micro-batch is clipped to its context, so a short test understates them.
  const whole = allocations.filter(({ tokens }) => tokens >= batch);
  const mask = last[part] > 0 ? batch * MASK_GIB : 0;
  if (!whole.length) {
    const scale = part === "compute" ? Math.max(1, Math.min(context, batch) / last.tokens) : 1;
    return last[part] * scale + mask * Math.max(0, context - last.tokens);
  }
  const high = whole.find(({ tokens }) => tokens >= context) ?? last;
  const low = whole.findLast(({ tokens }) => (high.tokens < context ? 2 * tokens <= high.tokens : tokens < context));
  const slope = low ? (high[part] - low[part]) / (high.tokens - low.tokens) : 0;
  return high[part] + (context - high.tokens) * (context > high.tokens ? Math.max(slope, mask) : slope);
}

/** Without flash attention the compute buffer grows steeply, and one context does not show how.
 * @param {Allocation[]} allocations */
export function canExtrapolate(allocations) {
  const last = allocations[allocations.length - 1];
  const hasSlope = allocations.some(({ tokens }) => tokens >= microBatch(last.cell) && 2 * tokens <= last.tokens);
  return hasSlope || last.cell.setup.meant.flash_attn !== 0;
}
