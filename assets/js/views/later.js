// What no first screen needs. The build links it into a script of its own.

import { comparePasted } from "../ui/yours-results.js";
import { drawChanges } from "./changes.js";
import { drawCharts } from "./charts.js";
import { drawFailures } from "./failures.js";
import { drawFlags } from "./flags.js";
import { drawModel, locateModel } from "./model.js";
import { drawOverview } from "./overview.js";
import { drawPlanner } from "./planner.js";

export const later = {
  comparePasted,
  drawChanges,
  drawCharts,
  drawFailures,
  drawFlags,
  drawModel,
  drawOverview,
  drawPlanner,
  locateModel,
};
