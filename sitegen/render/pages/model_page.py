"""What the page of one model shows, with all its quants and on every machine."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sitegen.dataset.cells import natural
from sitegen.dataset.parts import tool_words
from sitegen.export.commands import SERVED_TOKENS, Command, bench_command, server_command
from sitegen.export.explanations import Explained
from sitegen.export.wording import column_words, listed, need_words, params_words, size_words, test_words, with_gpus
from sitegen.findings.best_setups import best_setups
from sitegen.findings.contests import grouped
from sitegen.records import FAILURE_KINDS, UNRECORDED, Failure, Model
from sitegen.render.addresses import machine_page, page_name
from sitegen.render.pages.answers import answer_sentence, fastest_bests, machine_words
from sitegen.render.pages.boards import BestSpeed, Column, Row, best_columns, best_row, columns_of
from sitegen.render.pages.catalogue import Catalogue
from sitegen.render.pages.plots import depth_plots
from sitegen.render.pages.speeds import Speed, explorer_link, log_link, shown_speed
from sitegen.report import plural
from sitegen.summary.bests import Best, ModelOnMachine
from sitegen.summary.text import how_words

_MOST_LINES = 120  # of a model on a machine. The scoreboard has the rest
_MOST_FAILURES = 12  # of one cause


class Group(NamedTuple):
    """One quant with its machines. Where the site has one machine, all quants are one group with no name."""

    name: str
    facts: str
    rows: list[Row]


class SetupTable(NamedTuple):
    name: str
    columns: list[Column]
    rows: list[tuple[str, str, list[Speed | None]]]  # the backend, its settings and its speeds


def model_values(catalogue: Catalogue, page: str, model: Model, explained: Explained) -> dict[str, Any]:
    """Return what `model.html` is filled with."""
    dataset, name = catalogue.dataset, page_name(model)
    every_line = sorted(catalogue.lines_of_page.get(page, []), key=lambda line: _fastest_first(catalogue, line))
    lines = every_line[:_MOST_LINES]
    quants = _quant_names([catalogue.model_of(line) for line in every_line], name)
    machines = list(dict.fromkeys(dataset.labels[line.machine] for line in every_line))
    names = {line: _line_name(catalogue, line, quants, has_machines=len(machines) > 1) for line in lines}
    tops = fastest_bests([catalogue.shallowest[line] for line in every_line])
    sentences = [
        answer_sentence("It" if place else name, best, machine_words(dataset, best), [best.result.model.quant])
        for place, best in enumerate(tops)
    ]
    columns = best_columns([catalogue.shallowest[line] for line in lines])
    known = [label for label in machines if not label.startswith(UNRECORDED)]
    failures = catalogue.failures_of_page.get(page, [])
    counts = [plural(len(some), noun) for some, noun in ((quants, "quant"), (machines, "machine")) if len(some) > 1]
    return {
        "name": name,
        "heading": f"{name} benchmarks" + (f" on {listed(known, 2)}" if known else ""),
        "facts": list(filter(None, (params_words(model.params_b), *counts))),
        "sentences": sentences or [_without_speeds(name, failures)],
        "tops": [(best.kind, test_words(best.result.test), _top(best, names.get(best.line, ""))) for best in tops],
        "columns": [column for column in columns if column],
        "groups": _groups(catalogue, lines, quants, columns),
        "lines_left_out": len(every_line) - len(lines),
        "plots": depth_plots({names[line]: catalogue.by_line[line] for line in lines}),
        "sweeps": [sweep for line in lines if (sweep := _sweep(catalogue, line, names[line], explained))],
        "setups": [table for line in lines if (table := _setup_table(catalogue, line, names[line]))],
        "memory": [row for line in lines for row in _memory_rows(catalogue, line, names[line])],
        "other_tools": _other_tools(catalogue, catalogue.others.get(page, []), quants, name),
        "failures": _causes(catalogue, failures),
        "commands": _commands(tops, explained),
        "backend_names": _backend_names(catalogue, lines) if explained else set(),
        "bests": [best for line in lines for best in catalogue.by_line[line]],
        "explore": {view: explorer_link(view=view, q=name) for view in ("grid", "compare", "planner", "failures")}
        | {"scoreboard": explorer_link(view="scoreboard", model=lines[0].model if lines else None)},
    }


def _without_speeds(name: str, failures: Sequence[Failure]) -> str:
    if failures:
        return f"{name} has no prompt or generation speed here, and some of its runs failed."
    return f"{name} has no current prompt or generation speed here. The plain tables have all its results."


def _fastest_first(catalogue: Catalogue, line: ModelOnMachine) -> tuple[object, ...]:
    return [-best.result.tps if best else 0 for best in catalogue.shallowest[line]], natural(line.model)


def _quant_names(models: Sequence[Model], name: str) -> dict[str, str]:
    """Return what each file is called on its page: its quant, or its whole name where that tells too little."""
    quants = {model.name or "": model.quant for model in models}
    uses = list(quants.values())
    return {model: quant if quant and uses.count(quant) == 1 else model or name for model, quant in quants.items()}


def _line_name(catalogue: Catalogue, line: ModelOnMachine, quants: dict[str, str], *, has_machines: bool) -> str:
    machine = catalogue.dataset.labels[line.machine]
    if not has_machines:
        return with_gpus(quants[line.model], line.gpus)
    return with_gpus(f"{quants[line.model]} on {machine}" if len(quants) > 1 else machine, line.gpus)


def _top(best: Best, name: str) -> BestSpeed:
    speed = shown_speed(best.placed, best.result.test, doubt=best.doubt)
    return BestSpeed(speed, " · ".join(filter(None, (name, how_words(best)))))


def _groups(
    catalogue: Catalogue, lines: Sequence[ModelOnMachine], quants: dict[str, str], columns: Sequence[Column | None]
) -> list[Group]:
    """Quants stand from the smallest up."""
    names = catalogue.dataset.names
    by_quant = grouped(lines, lambda line: line.model).values()
    in_order = sorted(by_quant, key=lambda alike: (catalogue.model_of(alike[0]).size_gib or 0, natural(alike[0].model)))

    def row(line: ModelOnMachine, name: str, href: str | None, facts: str) -> Row:
        speeds = best_row(catalogue.shallowest[line], columns, catalogue.submitted)
        return Row(with_gpus(name, line.gpus), href, facts, speeds, catalogue.faster_elsewhere.get(line, ""))

    def facts_of(line: ModelOnMachine) -> str:
        return size_words(catalogue.model_of(line).size_gib)

    if len(names) == 1:
        rows = [row(line, quants[line.model], None, facts_of(line)) for alike in in_order for line in alike]
        return [Group("", "", rows)] if rows else []
    return [
        Group(
            quants[alike[0].model],
            facts_of(alike[0]),
            [
                row(line, names[line.machine].label, machine_page(line.machine), names[line.machine].hardware)
                for line in alike
            ],
        )
        for alike in in_order
    ]


def _sweep(catalogue: Catalogue, line: ModelOnMachine, name: str, explained: Explained) -> dict[str, Any] | None:
    """Return the best settings of a line on which some backend ran with several."""
    backends = [setup.backend for setup in catalogue.tried[line]]
    best = len(set(backends)) < len(backends) and best_setups(catalogue.cells_of_line[line])
    if not best:
        return None
    return {
        "name": name,
        "picks": [(pick.chosen.result.test.kind, pick.sentence, log_link(pick.chosen)) for pick in best.picks],
        "purpose": best.served_words,
        "command": server_command(best.served.result, explained, SERVED_TOKENS),
    }


def _setup_table(catalogue: Catalogue, line: ModelOnMachine, name: str) -> SetupTable | None:
    tried = catalogue.tried[line]
    if len(tried) < 2:
        return None
    columns = columns_of([setup.cells for setup in tried])
    places = [(place, column) for place, column in enumerate(columns) if column]
    rows = [
        (
            backend,
            settings,
            [(placed := cells[at]) and shown_speed(placed, column.test, column.top) for at, column in places],
        )
        for backend, settings, cells in tried
    ]
    return SetupTable(name, [column for _, column in places], rows)


def _memory_rows(
    catalogue: Catalogue, line: ModelOnMachine, name: str
) -> list[tuple[str, str, list[tuple[str, str, str]]]]:
    """Return each setup's buffers in its shallowest and its deepest test. A prompt test needs the larger ones."""
    rows = []
    for backend, settings, (tg, pp, deep_tg, deep_pp) in catalogue.tried[line]:
        sizes = []
        for placed in filter(None, (pp or tg, deep_pp or deep_tg)):
            measured = dict(placed.result.measurements)
            if "device_mib" in measured:
                mib, where = (
                    (measured["device_mib"], "")
                    if measured["device_mib"]
                    else (measured["host_mib"], " of system memory")
                )
                sizes.append((size_words(mib / 1024) + where, test_words(placed.result.test), log_link(placed)))
        if sizes:
            rows.append((name, ", ".join(filter(None, (backend, settings))), sizes))
    return rows


def _other_tools(catalogue: Catalogue, bests: Sequence[Best], quants: dict[str, str], name: str) -> list[Row]:
    """Each tool stands at its lowest and its highest concurrency, with its shallowest speeds."""
    rows = []
    has_machines = len(catalogue.dataset.names) > 1
    for (tool, line), found in grouped(bests, lambda best: (best.result.origin.tool, best.line)).items():
        counts = [best.result.test.concurrency for best in found]
        for count in dict.fromkeys((min(counts), max(counts))):
            at_once = [best for best in found if best.result.test.concurrency == count]
            firsts = (next((best for best in at_once if best.kind == kind), None) for kind in ("tg", "pp"))
            speeds = [
                best and BestSpeed(shown_speed(best.placed, doubt=best.doubt), how_words(best)) for best in firsts
            ]
            machine = catalogue.dataset.labels[line.machine] if has_machines else ""
            facts = (quants.get(line.model, line.model if line.model != name else ""), machine, line.gpus)
            rows.append(Row(tool_words(tool, count), None, " · ".join(filter(None, facts)), speeds))
    return rows


def _causes(catalogue: Catalogue, failures: Sequence[Failure]) -> list[dict[str, Any]]:
    """Runs that failed alike stand together."""
    labels = catalogue.dataset.labels

    def place(failure: Failure) -> str:
        machine = labels[failure.origin.machine] if len(labels) > 1 else None
        depth = None if failure.depth is None else f"depth {failure.depth:,}"
        return ", ".join(filter(None, (failure.model.quant or failure.model.name, machine, depth)))

    causes = []
    for (kind, hint), alike in grouped(failures, lambda failure: (failure.kind, failure.hint)).items():
        places = [
            (
                where,
                listed(sorted({column_words(run.backend) or run.origin.file for run in runs}, key=natural), 6),
                need_words(runs[0]),
            )
            for where, runs in grouped(alike, place).items()
        ]
        causes.append(
            {
                "name": FAILURE_KINDS[kind],
                "count": len(alike),
                "hint": hint,
                "message": alike[0].message,
                "places": places[:_MOST_FAILURES],
                "more": len(places[_MOST_FAILURES:]),
            }
        )
    return sorted(causes, key=lambda cause: -cause["count"])


def _backend_names(catalogue: Catalogue, lines: Sequence[ModelOnMachine]) -> set[str | None]:
    """Return the backends and variants that the page names."""
    backends = {
        placed.result.backend for line in lines for setup in catalogue.tried[line] for placed in setup.cells if placed
    }
    return {name for backend in backends for name in (backend.name, backend.variant)}


def _commands(tops: Sequence[Best], explained: Explained) -> list[tuple[str, Speed, str, Command]]:
    """Return what each command does, the speed that its setup gave, that speed's test, and the command."""
    wanted = (
        [("Serve it with the setup that gave", tops[0], server_command(tops[0].result, explained, SERVED_TOKENS))]
        if tops
        else []
    )
    wanted += [("Repeat the run that gave", best, bench_command(best.result, explained)) for best in tops]
    return [
        (purpose, shown_speed(best.placed, best.result.test), test_words(best.result.test), command)
        for purpose, best, command in wanted
        if command
    ]
