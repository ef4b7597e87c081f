// What no first screen needs. The build links it into a script of its own.

import { comparePasted } from "../ui/yours-results.js";
import { drawChanges } from "./changes.js";
import { drawCharts } from "./charts.js";
import { drawCompare } from "./compare.js";
import { locateComparison } from "./compare-axes.js";
import { drawFailures } from "./failures.js";
import { drawModel, locateModel } from "./model.js";
import { drawOverview } from "./overview.js";
import { drawPlanner } from "./planner.js";

export const later = {
  comparePasted,
  drawChanges,
  drawCharts,
  drawFailures,
  drawCompare,
  locateComparison,
  drawModel,
  drawOverview,
  drawPlanner,
  locateModel,
};
