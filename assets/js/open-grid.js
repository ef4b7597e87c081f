// The script of a site that opens on the grid.

import { openSite } from "./main.js";
import { drawGrid } from "./views/grid.js";

openSite({ drawGrid });
