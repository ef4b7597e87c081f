/** @import {Scope, SiteData} from "../types.js" */
import { MEMORY_NAMES, makeGauge } from "../core/memory.js";
import { loadMeasurement } from "./loader.js";

/** @param {SiteData} site @param {Scope} scope */
export const loadGauge = async (site, scope) =>
  makeGauge(await Promise.all(MEMORY_NAMES.map((name) => loadMeasurement(site, scope, name))));
