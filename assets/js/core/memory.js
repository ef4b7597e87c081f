// Whether a setup fits in the reader's memory, from what its runs allocated. docs/methods.md gives the rule.

/** @import {Cell, Measurement} from "../types.js" */
/** @import {Curve} from "./plans.js" */

/**
 * @typedef {object} Usage In GiB.
 * @property {number} tokens The context that it is for.
 * @property {number} weights
 * @property {number} cache
 * @property {number} compute
 * @property {number} total With the reserve, and with the host's buffers where there is one memory for both.
 * @property {number} beside The host's buffers, where they are in another memory.
 *
 * @typedef {(cell: Cell) => Usage | null} Gauge
 *
 * @typedef {object} Fit
 * @property {"fits" | "unknown" | "over"} answer
 * @property {"measured" | "at most" | "at least" | "weights" | "nothing"} basis What the usage is known to be.
 * @property {Usage} usage
 */

export const MEMORY_NAMES = ["weights_mib", "cache_mib", "compute_mib", "device_mib", "host_mib"];
/** What the driver takes on each GPU, beyond the buffers that llama.cpp reports. */
export const RESERVE_MIB = 768;
const MIB_PER_GIB = 1024;
const NOTHING = { tokens: 0, weights: 0, cache: 0, compute: 0, total: 0, beside: 0 };

/** @param {Measurement[]} measurements In the order of `MEMORY_NAMES`. @returns {Gauge} */
export const makeGauge = (measurements) => (cell) => {
  if (measurements[3].of(cell) === null) return null;
  const [weights, cache, compute, device, host] = measurements.map(({ of }) => (of(cell) ?? 0) / MIB_PER_GIB);
  const isShared = device === 0 || cell.setup.sharesMemory;
  const reserve = (cell.setup.gpuCount * RESERVE_MIB) / MIB_PER_GIB;
  const total = device + reserve + (isShared ? host : 0);
  return { tokens: cell.test.depth + cell.test.size, weights, cache, compute, total, beside: isShared ? 0 : host };
};

/** Returns what a curve's runs used, from the smallest context up. @param {Curve} curve @param {Gauge} gauge */
const usagesOf = ({ pp, tg }, gauge) =>
  [...pp, ...tg].flatMap((cell) => gauge(cell) ?? []).sort((a, b) => a.tokens - b.tokens);

/** @param {Curve} curve @param {Gauge} gauge @param {number} tokens @param {number | null} memory The reader's, in GiB.
 * @returns {Fit} */
export function fitOf(curve, gauge, tokens, memory) {
  const usages = usagesOf(curve, gauge);
  const known = usages.length ? usageAt(usages, tokens) : weightsOf(curve.cell);
  if (memory === null) return { ...known, answer: "unknown" };
  const { basis, usage } = known;
  if (usage.weights > memory)
    return { answer: "over", basis: "weights", usage: { ...usage, cache: 0, compute: 0, total: usage.weights } };
  if (usage.total > memory && (basis === "measured" || basis === "at least")) return { ...known, answer: "over" };
  if (usage.total <= memory && (basis === "measured" || basis === "at most")) return { ...known, answer: "fits" };
  const refused = refusedUsage(curve, tokens);
  return refused.total > memory
    ? { answer: "over", basis: "at least", usage: refused }
    : { ...known, answer: "unknown" };
}

/** Memory is linear between the measured contexts, and only bounded outside them. @param {Usage[]} usages
 * @param {number} tokens @returns {Omit<Fit, "answer">} */
function usageAt(usages, tokens) {
  const above = usages.findIndex((usage) => usage.tokens >= tokens);
  if (above < 0) return { basis: "at least", usage: usages[usages.length - 1] };
  const [low, high] = [usages[above - 1], usages[above]];
  if (!low) return { basis: high.tokens === tokens ? "measured" : "at most", usage: high };
  const share = (tokens - low.tokens) / (high.tokens - low.tokens);
  const between = (/** @type {keyof Usage} */ part) => low[part] + share * (high[part] - low[part]);
  const parts = /** @type {(keyof Usage)[]} */ (Object.keys(NOTHING));
  return {
    basis: "measured",
    usage: { ...NOTHING, ...Object.fromEntries(parts.map((part) => [part, between(part)])) },
  };
}

/** With no measurement, the file's size is all there is. It says nothing where part of the model stays on the CPU.
 * @param {Cell} cell @returns {Omit<Fit, "answer">} */
function weightsOf({ row: { size }, setup: { meant } }) {
  const {
    n_gpu_layers: layers = -1,
    n_cpu_moe: experts,
    tensor_buft_overrides: overrides = "none",
    fit_target: fit,
  } = meant;
  const isWhole = layers === -1 && !experts && overrides === "none" && !fit;
  return size && isWhole
    ? { basis: "weights", usage: { ...NOTHING, weights: size, total: size } }
    : { basis: "nothing", usage: NOTHING };
}

/** Returns the most that a failed run asked for, within a context. @param {Curve} curve @param {number} tokens */
function refusedUsage({ failures }, tokens) {
  const asked = failures
    .filter(({ test }) => test.depth + test.size <= tokens)
    .map(({ test, failure }) => ({ ...NOTHING, tokens: test.depth, total: (failure?.askedMib ?? 0) / MIB_PER_GIB }));
  return asked.sort((a, b) => b.total - a.total)[0] ?? NOTHING;
}
