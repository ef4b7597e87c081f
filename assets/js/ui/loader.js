// Data and scripts that load on demand. Script elements do it, because a page opened from a file cannot fetch.

/** @import {Cell, ItemKind, Measurement, Scope, SiteData} from "../types.js" */
import { keep } from "../core/keep.js";

/** @type {Map<string, Promise<any>>} */
const loading = new Map();
/** @type {WeakMap<object, unknown>} */
const delivered = new WeakMap();

Object.assign(window, {
  sitegenData: (/** @type {unknown} */ data) => delivered.set(document.currentScript ?? {}, data),
});

/** @param {string} path @returns {Promise<any>} What the script handed to `sitegenData`. */
export const load = (path) => keep(loading, path, () => runScript(path));

/** @param {string} path */
function runScript(path) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path });
    script.onload = () => resolve(delivered.get(script));
    script.onerror = () => {
      loading.delete(path);
      reject(new Error("Part of the site did not load. It may have just been updated: reload the page."));
    };
    document.head.append(script);
  });
}

/** @param {SiteData} site @param {ItemKind} kind @param {number} number @returns {Promise<any>} */
export async function loadItem({ files }, kind, number) {
  const [first, path] = files[kind].findLast(([start]) => start <= number) ?? files[kind][0];
  return (await load(path))[number - first];
}

/** @param {SiteData} site @param {number} number
 * @returns {Promise<[string, number, string | null, ...number[]]>} File, first line, text, and the run's other pieces. */
export const loadLog = (site, number) => loadItem(site, "logs", number);

/** @param {SiteData} site @param {Scope} scope @param {string} name @returns {Promise<Measurement>} */
export async function loadMeasurement(site, { sheets }, name) {
  const measured = sheets.filter(({ data }) => Object.hasOwn(data.measurements, name));
  const lists = await Promise.all(measured.map(({ data }) => loadItem(site, "measurements", data.measurements[name])));
  const values = new Map(measured.map((sheet, place) => [sheet, lists[place]]));
  return {
    name,
    of: (/** @type {Cell} */ cell) => (cell.state === "ok" ? (values.get(cell.sheet)?.[cell.index] ?? null) : null),
  };
}

/** @param {SiteData} site @param {Scope} scope */
export const loadMeasurements = (site, scope) =>
  Promise.all(scope.measurements.map((name) => loadMeasurement(site, scope, name)));
