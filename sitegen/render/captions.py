"""What a picture of best speeds says of where they come from. Builds and dates are those of the runs that it shows."""

from collections import defaultdict
from collections.abc import Sequence

from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.export.wording import listed
from sitegen.records import UNRECORDED, Result
from sitegen.render.header import Fact, describe_builds, describe_dates, describe_machine
from sitegen.report import plural
from sitegen.sources.project import Project
from sitegen.summary.chart import Caption
from sitegen.summary.tables import BestTable

_MOST_DESCRIBED = 4  # machines


def caption_of(project: Project, dataset: Dataset, table: BestTable, *, is_small: bool = False) -> Caption:
    """A few machines get a line each. Of more, each has its hardware beside its bars, and they share one line.

    A small picture has room to describe one machine, and is headed by the site's title, which this then leaves out.
    """
    sheets, results = _shown(table)
    hardware: dict[str | None, str] = {}
    if len(sheets) <= (1 if is_small else _MOST_DESCRIBED):
        facts = [_machine_line(project, name and dataset.labels[name], sheets[name], results[name]) for name in sheets]
    else:
        every_result = [result for of_machine in results.values() for result in of_machine]
        facts = [_line(describe_builds(every_result, every_result), describe_dates(project, every_result))]
        hardware = {name: dataset.names[name].hardware for name in sheets}
    title = _title(table, [dataset.labels[name] for name in sheets])
    address = project.config.url and project.config.url.partition("://")[2].rstrip("/")
    source = _line(None if is_small else project.config.title, _experiment(sheets), address)
    return Caption(title, [line for line in (*facts, source) if line], hardware)


def _title(table: BestTable, machines: Sequence[str]) -> str:
    """A picture travels without its site, so its title names the hardware."""
    if table.subject == "Machine":
        return f"{table.title}: best speed on each machine"
    if machines[0].startswith(UNRECORDED) and len(machines) == 1:
        return f"{table.title} (hardware not recorded)"
    is_few = len(machines) <= _MOST_DESCRIBED
    return f"{table.title} on {listed(machines, _MOST_DESCRIBED) if is_few else plural(len(machines), 'machine')}"


def _shown(table: BestTable) -> tuple[dict[str | None, list[Sheet]], dict[str | None, list[Result]]]:
    """Return the sheets and the results that the table rests on, by machine."""
    sheets: dict[str | None, dict[int, Sheet]] = defaultdict(dict)
    results: dict[str | None, list[Result]] = defaultdict(list)
    for row in table.rows:
        for best in row.bests.values():
            sheets[best.line.machine][id(best.placed.sheet)] = best.placed.sheet
            results[best.line.machine] += (best.result, best.ratio.pair.b.result) if best.ratio else (best.result,)
    return {name: list(found.values()) for name, found in sheets.items()}, results


def _machine_line(project: Project, name: str | None, sheets: Sequence[Sheet], results: Sequence[Result]) -> str:
    """Return a machine's name and facts. Where the name is that of its hardware, it is said once."""
    facts = [fact for fact in describe_machine(project, sheets) if str(fact) not in (name or "")]
    is_repeated = any(fact.text == name for fact in facts)
    runs = describe_builds(results, results), describe_dates(project, results)
    return _line(None if is_repeated else name, *facts, *runs)


def _experiment(sheets: dict[str | None, list[Sheet]]) -> str | None:
    names = {sheet.experiment for of_machine in sheets.values() for sheet in of_machine}
    return f"Experiment {name}" if len(names) == 1 and (name := names.pop()) else None


def _line(*facts: Fact | str | None) -> str:
    return " · ".join(map(str, filter(None, facts)))
