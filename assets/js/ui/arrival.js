// Links that lead on from the explorer: to a model's own page, or to the log of one speed.

/** @import {CatalogueData, Context, SiteData, State} from "../types.js" */
import { pageOf } from "../core/matching.js";
import { modelNamed } from "../core/sheet.js";
import { showCell } from "./details.js";
import { load } from "./loader.js";

/** Returns the page that `view=model` means. With no model it is the first. @param {SiteData} site
 * @param {State} state */
export async function modelPage(site, { options }) {
  /** @type {CatalogueData} */
  const catalogue = await load(site.catalogue);
  const names = catalogue.models.map(([name]) => name);
  const asked = options.get("model");
  return pageOf(catalogue, asked ? modelNamed(asked, names) : names[0]) ?? "models/index.html";
}

/** Opens the details that `result` names by their column, test, depth and speed. @param {Context} context
 * @param {string} result */
export function openResult({ site, scope, state }, result) {
  const depth = Number(result.split("|").at(-2));
  const cells = scope.sheets
    .flatMap((sheet) => sheet.cellsAt(depth))
    .filter(({ row }) => row.model === state.options.get("model"));
  const cell = cells.find(
    ({ column, test, tps }) =>
      result.startsWith(`${column.key}|${test.name}|`) && tps === Number(result.split("|").at(-1)),
  );
  if (cell)
    showCell(
      site,
      cell,
      cells.filter(({ row, test }) => row === cell.row && test === cell.test),
    );
}
