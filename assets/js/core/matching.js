// Which of a site's models a pasted result is of, and how its settings differ from one of the site's runs.

/** @import {CatalogueData, Setup, SiteData, Value} from "../types.js" */
/** @import {Pasted} from "./paste.js" */

/** @typedef {CatalogueData["models"][number]} Listed */

const LAST_DIGIT = 0.011;

/** @param {string | null} type */
const architecture = (type) => (type ?? "").split(" ")[0].toLowerCase();

/** Builds differ in the size label, and in how fully they spell a file type. @param {string} one @param {string} other */
function isSameType(one, other) {
  const [a, b] = [one, other].map((type) => `${type.replace(/^.{1,80}? (?=[A-Z]{0,3}(?:Q\d|F\d|FP\d))/, "")}_`);
  return (a.startsWith(b) || b.startsWith(a)) && architecture(one) === architecture(other);
}

/** As `has_same_weights` in `sitegen/identity/models.py`. @param {Pasted} pasted @param {Listed} listed */
export function hasSameWeights(pasted, [, type, params, size]) {
  const pairs = [
    [pasted.params ?? 0, params ?? 0],
    [pasted.size ?? 0, size ?? 0],
  ].filter(([a, b]) => a && b);
  const isAlike = pasted.type === type || (pairs.length === 2 && isSameType(pasted.type, type ?? ""));
  return isAlike && pairs.every(([a, b]) => Math.abs(a - b) <= LAST_DIGIT * Math.min(a, b, 1));
}

/** The models of the same type and size. Among several, a file's name picks its own.
 * @param {Pasted} pasted @param {Listed[]} models */
export function matchingModels(pasted, models) {
  const alike = models.filter((listed) => hasSameWeights(pasted, listed));
  const stem = pasted.file?.replace(/(-\d{5}-of-\d{5})?\.gguf$/i, "").toLowerCase();
  const named = alike.filter(([name]) => name.toLowerCase() === stem);
  return named.length ? named : alike;
}

/** By size and parameters, with another architecture counting as twice the size. @param {Pasted} pasted
 * @param {Listed[]} models */
export function nearestModels(pasted, models) {
  const apart = (/** @type {number | null} */ a, /** @type {number | null} */ b) =>
    a && b ? Math.abs(Math.log2(a / b)) : 2;
  const distance = (/** @type {Listed} */ [, type, params, size]) =>
    apart(pasted.params, params) + apart(pasted.size, size) + Number(architecture(type) !== architecture(pasted.type));
  return [...new Set(models.toSorted((a, b) => distance(a) - distance(b)).map(([name]) => name))].slice(0, 3);
}

/** Each setting that differs, with the pasted value and the run's. Null is a value that was not printed.
 * @param {SiteData} site @param {CatalogueData} catalogue @param {Pasted} pasted @param {Setup} setup
 * @returns {[string, Value | null, Value | null][]} */
export function settingsApart(site, { defaults }, pasted, setup) {
  const theirs = new Map(setup.settings.map(([key, value]) => [key, value]));
  const always = new Map(Object.entries(defaults));
  const isChosen = (/** @type {string} */ key, /** @type {Value} */ value) =>
    always.get(key)?.includes(value) === false;
  return Object.keys(site.settings).flatMap((key) => {
    const [mine = null, other = null] = [pasted.settings.get(key), theirs.get(key)];
    const differs =
      mine === null
        ? other !== null && pasted.omitsDefaults && isChosen(key, other)
        : other === null
          ? isChosen(key, mine)
          : mine !== other;
    return differs ? [/** @type {[string, Value | null, Value | null]} */ ([key, mine, other])] : [];
  });
}
