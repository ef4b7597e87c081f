// The script of a site that opens on its best speeds.

import { openSite } from "./main.js";
import { drawScoreboard } from "./views/scoreboard.js";
import { drawSummary } from "./views/summary.js";

openSite({ drawScoreboard, drawSummary });
