// Which of a site's models a pasted result is of, and what its settings mean.

/** @import {CatalogueData, SettingRules, Value} from "../types.js" */
/** @import {Pasted} from "./paste-rows.js" */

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
  const named = alike.filter((listed) => hasFileName(pasted, listed));
  return named.length ? named : alike;
}

/** @param {Pasted} pasted @param {Listed} listed */
const hasFileName = ({ file }, [name]) =>
  name.toLowerCase() === file?.replace(/(-\d{5}-of-\d{5})?\.gguf$/i, "").toLowerCase();

/** Returns a model that has the pasted file's name, or else its model cell. @param {Pasted} pasted
 * @param {Listed[]} models */
export const namesakeOf = (pasted, models) =>
  models.find((listed) => hasFileName(pasted, listed)) ?? models.find(([, type]) => type === pasted.type);

/** By size and parameters, with another architecture counting as twice the size. @param {Pasted} pasted
 * @param {Listed[]} models */
export function nearestModels(pasted, models) {
  const apart = (/** @type {number | null} */ a, /** @type {number | null} */ b) =>
    a && b ? Math.abs(Math.log2(a / b)) : 2;
  const distance = (/** @type {Listed} */ [, type, params, size]) =>
    apart(pasted.params, params) + apart(pasted.size, size) + Number(architecture(type) !== architecture(pasted.type));
  return [...new Set(models.toSorted((a, b) => distance(a) - distance(b)).map(([name]) => name))].slice(0, 3);
}

/** Returns all that is known of a pasted run's settings, as `meant_settings` does in Python.
 * @param {SettingRules} rules @param {Pasted} pasted @returns {Record<string, Value>} */
export function meantSettings({ firstBuild, always, byBuild, ofFork, synonyms }, { settings, build, omitsDefaults }) {
  const number = build !== null && build >= firstBuild && !ofFork.some((key) => settings.has(key)) ? build : -1;
  const ofBuild = Object.entries(byBuild).map(([key, eras]) => [key, eras.findLast(([first]) => first <= number)?.[1]]);
  const known = new Map(
    [...(omitsDefaults ? [...Object.entries(always), ...ofBuild] : []), ...settings].map(([key, value]) => [
      key,
      value,
    ]),
  );
  const meanings = [...known].map(
    ([key, value]) => synonyms.find(([name, spelling]) => name === key && spelling === value)?.slice(2) ?? [key, value],
  );
  return Object.fromEntries(meanings.filter(([, value]) => value !== null && value !== undefined));
}

/** @param {CatalogueData} catalogue @param {string | undefined} model */
export const pageOf = ({ models }, model) => models.find(([name]) => name === model)?.[5];
