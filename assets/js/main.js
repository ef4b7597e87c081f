import { start } from "./app.js";
import { byId } from "./ui/dom.js";
import { changes } from "./views/changes.js";
import { charts } from "./views/charts.js";
import { failures } from "./views/failures.js";
import { flags } from "./views/flags.js";
import { grid } from "./views/grid.js";
import { model } from "./views/model.js";
import { overview } from "./views/overview.js";
import { planner } from "./views/planner.js";
import { scoreboard } from "./views/scoreboard.js";
import { summary } from "./views/summary.js";

// The headlines, every number, and the questions that the numbers answer.
const groups = [
  { summary, scoreboard, model },
  { grid, overview, charts },
  { flags, planner, changes, failures },
];

start(
  JSON.parse(byId("site-data").textContent ?? ""),
  groups.map((views) => new Map(Object.entries(views))),
);
