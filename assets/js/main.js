import { start } from "./app.js";
import { byId } from "./ui/dom.js";
import { changes } from "./views/changes.js";
import { charts } from "./views/charts.js";
import { failures } from "./views/failures.js";
import { flags } from "./views/flags.js";
import { grid } from "./views/grid.js";
import { overview } from "./views/overview.js";
import { planner } from "./views/planner.js";

const views = { grid, overview, charts, flags, planner, changes, failures };

start(JSON.parse(byId("site-data").textContent ?? ""), new Map(Object.entries(views)));
