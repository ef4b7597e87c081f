// Every view. The build links those that the first screen does not need into a script of their own.

import { comparePasted } from "../ui/yours-results.js";
import { drawChanges } from "./changes.js";
import { drawCharts } from "./charts.js";
import { drawCompare } from "./compare.js";
import { locateComparison } from "./compare-axes.js";
import { drawFailures } from "./failures.js";
import { drawGrid } from "./grid.js";
import { drawOverview } from "./overview.js";
import { drawPlanner } from "./planner.js";
import { drawScoreboard } from "./scoreboard.js";
import { drawSummary } from "./summary.js";

export const later = {
  comparePasted,
  drawChanges,
  drawCharts,
  drawFailures,
  drawCompare,
  locateComparison,
  drawGrid,
  drawScoreboard,
  drawSummary,
  drawOverview,
  drawPlanner,
};
