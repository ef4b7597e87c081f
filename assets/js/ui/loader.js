// Data and scripts that load on demand. Script elements do it, because a page opened from a file cannot fetch.

/** @import {SiteData} from "../types.js" */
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

/** @param {SiteData} site @param {number} number @returns {Promise<[string, string | null]>} File name and text. */
export async function loadLog(site, number) {
  const [first, path] = site.logs.findLast(([start]) => start <= number) ?? site.logs[0];
  return (await load(path))[number - first];
}
