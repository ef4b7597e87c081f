// Whether a setup fits: in the reader's memory, or else on the machine that ran it. docs/methods.md gives the rule.

/** @import {Cell} from "../types.js" */
/** @import {Gauge, Usage} from "./memory.js" */
/** @import {Curve} from "./plans.js" */
import { ALL_LAYERS_FROM } from "./bests.js";
import { canExtrapolate, MIB_PER_GIB, padded, reserveOf, usageAt } from "./memory.js";

/**
 * @typedef {object} Fit
 * @property {keyof typeof ANSWERS} answer
 * @property {"need" | "weights" | "refused" | "nothing"} basis What the usage is: the need of the request, the weights
 *   alone, or what a run asked for when it ran out of memory.
 * @property {Usage} usage
 * @property {number} tokens The longest context that ran, or the one that ran out of memory.
 */

/** From the surest yes to no. */
export const ANSWERS = {
  fits: "Fits",
  should: "Should fit",
  weights: "Weights fit",
  unknown: "Not known",
  over: "Does not fit",
};
const NOTHING = { weights: 0, cache: 0, compute: 0, total: 0, beside: 0 };

/** @param {Cell} cell */
const contextOf = ({ test }) => test.depth + test.size;

/** @param {Curve} curve @param {Gauge} gauge @param {number} tokens @param {number | null} memory The reader's, in GiB.
 * @returns {Fit} */
export function fitOf(curve, gauge, tokens, memory) {
  const runs = [...curve.pp, ...curve.tg];
  const allocations = runs.flatMap((cell) => gauge(cell) ?? []).sort((a, b) => a.tokens - b.tokens);
  const longest = Math.max(0, ...runs.map(contextOf));
  const isMeasured = allocations.some((allocation) => allocation.tokens >= padded(tokens));
  const usage = allocations.length ? usageAt(allocations, tokens) : null;
  const need = usage && (isMeasured || canExtrapolate(allocations)) ? usage : null;
  /** @type {Omit<Fit, "answer">} */
  const known = { ...(need ? { basis: "need", usage: need } : weightsOf(curve.cell, usage)), tokens: longest };
  const refusal = refusalWithin(curve, tokens);

  if (memory === null) {
    if (longest >= tokens) return { ...known, answer: "fits" };
    if (refusal) return refusal;
    const hasRoom = need && need.total <= (curve.cell.setup.memoryMib ?? 0) / MIB_PER_GIB;
    return {
      ...known,
      answer: hasRoom ? "should" : runs.length && (usage || isWhole(curve.cell)) ? "weights" : "unknown",
    };
  }
  const weights = weightsOf(curve.cell, usage);
  if (weights.usage.total > memory) return { ...weights, tokens: longest, answer: "over" };
  if (usage && usage.total > memory) return { basis: "need", usage, tokens: longest, answer: "over" };
  if (refusal && refusal.usage.total > memory) return refusal;
  if (need) return { ...known, answer: isMeasured ? "fits" : "should" };
  if (known.basis !== "weights") return { ...known, answer: "unknown" };
  return { ...known, answer: known.usage.total + reserveOf(curve.cell) > memory ? "over" : "weights" };
}

/** Says whether the whole model is known to be in one kind of memory. @param {Cell} cell */
function isWhole({ setup: { meant, isOnCpu } }) {
  const layers = Number(meant.n_gpu_layers ?? -1);
  const isSplit = meant.n_cpu_moe || (meant.tensor_buft_overrides ?? "none") !== "none";
  const isFitted = meant.fit_target || meant.fit_min_ctx;
  return isOnCpu || ((layers < 0 || layers >= ALL_LAYERS_FROM) && !isSplit && !isFitted);
}

/** With no measurement, the file's size is all there is. It says nothing where only part of the model is on the GPU.
 * @param {Cell} cell @param {Usage | null} measured @returns {Pick<Fit, "basis" | "usage">} */
function weightsOf(cell, measured) {
  const weights = measured?.weights || (isWhole(cell) && cell.row.size);
  return weights
    ? { basis: "weights", usage: { ...NOTHING, weights, total: weights } }
    : { basis: "nothing", usage: NOTHING };
}

/** Returns the run that asked for most when it ran out of memory, within a context. @param {Curve} curve
 * @param {number} tokens @returns {Fit | undefined} */
function refusalWithin({ failures }, tokens) {
  const asked = (/** @type {Cell} */ { failure }) => (failure?.askedMib ?? 0) / MIB_PER_GIB;
  const [cell] = failures
    .filter(({ test, failure }) => test.depth <= tokens && failure?.kind === "oom")
    .sort((a, b) => asked(b) - asked(a));
  return (
    cell && { answer: "over", basis: "refused", usage: { ...NOTHING, total: asked(cell) }, tokens: cell.test.depth }
  );
}
