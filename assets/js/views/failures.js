// Every failed run, grouped by cause.

/** @import {Context, Drawing, Failure, Sheet} from "../types.js" */
import { shownFailures } from "../core/filter.js";
import { byName, formatCount, plural } from "../core/format.js";
import { noteLine, unreadInput } from "../ui/caveats.js";
import { showFailure } from "../ui/details.js";
import { h } from "../ui/dom.js";
import { modelLink } from "../ui/names.js";
import { machineNames } from "../ui/scopes.js";
import { emptyState, firstItems } from "../ui/widgets.js";

/** Addresses and clock readings differ between runs that failed alike. */
const VARYING = /0x[\da-f]+|\d+ us\b/g;

/** @param {Context} context @returns {Drawing} */
export function drawFailures(context) {
  const found = shownFailures(context.scope, context.state);
  const causes = byCause(found);
  const fixed = found.filter(isFixed).length;
  const rows = () =>
    causes
      .flat()
      .map(([{ kind, model, column, depth, message, hint, file, fixedIn }]) => [
        context.site.kinds[kind],
        model,
        column,
        depth,
        message,
        hint,
        file,
        fixedIn,
      ]);
  return {
    stats: `${plural(found.length, "failed run")}${fixed ? ` (${fixed} since fixed)` : ""}, at any depth`,
    depths: [],
    verdict: noteLine([unreadInput(context)]),
    body: found.length
      ? causes.map((runs) => causeCard(context, runs))
      : [emptyState(context, "No run failed among these models and backends.")],
    exports: () => [
      {
        title: "Failed runs",
        header: ["Kind", "Model", "Backend", "Depth", "Message", "Hint", "File", "Fixed in"],
        rows: rows(),
      },
    ],
  };
}

/** @param {[Failure, Sheet]} run */
const isFixed = ([{ fixedIn }]) => fixedIn !== null;

/** The commonest first, and those that were since fixed last. @param {[Failure, Sheet][]} runs */
const byCause = (runs) =>
  [...Map.groupBy(runs, (run) => `${isFixed(run)} ${run[0].kind} ${run[0].hint}`).values()].sort(
    (a, b) => Number(isFixed(a[0])) - Number(isFixed(b[0])) || b.length - a.length,
  );

/** Runs that failed alike stand together, with a button for each one's log.
 * @param {Context} context @param {[Failure, Sheet][]} runs */
function causeCard(context, runs) {
  const { site, scope } = context;
  const [[{ kind, hint }]] = runs;
  const alike = Map.groupBy(runs, ([{ model, depth, message, fixedIn }, sheet]) =>
    JSON.stringify([sheet.machine.name, model, depth, fixedIn, message.replace(VARYING, "")]),
  );
  const [groups, more] = firstItems(context, [...alike.values()], 12);
  const items = groups.map((group) => {
    const [[{ model, depth, message, need, fixedIn, page }, sheet]] = group;
    const place = [
      depth !== null && `depth ${formatCount(depth)}`,
      machineNames(scope).length > 1 && sheet.machine.label,
      fixedIn !== null && `ran in ${fixedIn}`,
    ];
    // A backend names a log only where no other log of the group has it.
    const byColumn = Map.groupBy(group, ([{ column }]) => column);
    const buttons = group
      .sort(([a], [b]) => byName(a.column ?? a.file, b.column ?? b.file))
      .map(([failure, home]) => {
        const isTelling = model !== null && failure.column !== null && byColumn.get(failure.column)?.length === 1;
        const name = isTelling
          ? failure.column
          : failure.file.replace(/.*\//, "") + (failure.line ? `:${failure.line}` : "");
        const onclick = () => showFailure(site, failure, home);
        return h("button", { type: "button", class: "button", title: failure.file, onclick }, name);
      });
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h("strong", {}, model ? modelLink({ model, page }) : "Model not named"),
        h("span", { class: "muted" }, ` ${place.filter(Boolean).join(" · ")}`),
      ),
      need && h("p", {}, need),
      h("code", {}, message),
      h("div", { class: "logs" }, h("span", { class: "muted" }, buttons.length > 1 ? "Logs" : "Log"), buttons),
    );
  });
  const count = h(
    "span",
    { class: `sample ${kind === "incomplete" ? "incomplete" : "failed"}` },
    plural(runs.length, "run"),
  );
  return h(
    "section",
    { class: "cause card", "data-kind": kind },
    h("div", {}, h("h2", {}, isFixed(runs[0]) && "Since fixed: ", site.kinds[kind], " ", count), h("p", {}, hint)),
    h("div", {}, h("ul", {}, items), more),
  );
}
