"""In a text with several tables, one that lacks a model, a device or a build takes the nearest one above it.

What a table gets in this way is marked as inferred.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, takewhile

from sitegen.identity.products import hardware_in
from sitegen.ingest.formats.row import Facts
from sitegen.ingest.messages.command import Command
from sitegen.ingest.run import Run
from sitegen.privacy.redact import is_secret_name
from sitegen.records import LLAMA_BENCH, NO_BUILD, Build

_MOST_VARIABLES = 50


def with_context(runs: list[Run], *, ends_with_file: bool) -> list[Run]:
    """Return the runs of one text, completed. `ends_with_file` says that its last words name a model's file."""
    if len(runs) > 1:
        for step in (_without_quoted_errors, _without_what_stands_below, _with_builds, _with_models, _with_devices):
            runs = list(step(runs))
        runs = _with_variables(runs)
    return _with_named_files(runs, ends_with_file)


def _inferring(run: Run, *fields: str) -> Run:
    return run._replace(inferred=run.inferred.union(fields))


def _without_quoted_errors(runs: list[Run]) -> list[Run]:
    """Leave out the errors that an author quotes above their log. The log gets the quote's command."""
    kept: list[Run] = []
    for run in runs:
        if kept and _is_quote_of(kept[-1], run):
            quote = kept.pop()
            if quote.command and not run.command:
                run = _inferring(run._replace(command=quote.command, follows_prose=True), "model")
        kept.append(run)
    return kept


def _is_quote_of(quote: Run, run: Run) -> bool:
    """Say whether a stretch below some prose holds nothing but errors, and the next run has them too."""
    if not quote.errors or quote.has_output or quote.has_banner or not quote.follows_prose:
        return False
    if quote.command and run.command and quote.command != run.command:
        return False
    logged = {(symptom.rank, symptom.model_file) for _, symptom in run.errors}
    is_logged = all((symptom.rank, symptom.model_file) in logged for _, symptom in quote.errors)
    return is_logged and (run.has_output or run.has_banner)


def _without_what_stands_below(runs: list[Run]) -> list[Run]:
    """A text that opens with a bare table and ends with a lone banner or command puts them below their tables.

    The nearest one above is then another table's, so none is used.
    """
    first, last = runs[0], runs[-1]
    if not first.rows or last.has_output or last.errors or last.is_foreign or last.follows_prompt:
        return runs
    if last.has_banner and not (first.has_banner or last.command):
        return [run._replace(devices={}) for run in runs]
    if last.command and not (first.command or last.has_banner):
        return [run._replace(command=None) for run in runs]
    return runs


def _with_builds(runs: list[Run]) -> Iterator[Run]:
    """A build line below a table is that table's alone, unless the text puts all of them above their tables."""
    own = [run for run in runs if run.tool == LLAMA_BENCH]
    are_all_above = (
        bool(own) and own[-1].build == NO_BUILD and not any(run.command or run.has_banner for run in own[1:])
    )
    nearest, first_table = NO_BUILD, None
    for run in runs:
        if run.tool != LLAMA_BENCH:
            yield run
            continue
        below = NO_BUILD if run.build == run.build_above else run.build
        if run.build_above != NO_BUILD:
            nearest, first_table = run.build_above, None
        if run.rows and nearest != NO_BUILD and (below == NO_BUILD or are_all_above):
            first_table = first_table or run
            run = _with_build(run, nearest, first_table)
        if below != NO_BUILD:
            nearest, first_table = below if are_all_above and nearest != NO_BUILD else NO_BUILD, None
        yield run


def _with_build(run: Run, build: Build, first_table: Run) -> Run:
    """`first_table` is the one right below the build's line."""
    if run.build_above != NO_BUILD:
        return run._replace(build=build)
    if not _may_share_build(run, first_table):
        return run
    fields = (f"build_{part}" for part, value in build._asdict().items() if value is not None)
    return _inferring(run._replace(build=build), *fields)


def _may_share_build(run: Run, other: Run) -> bool:
    """One binary has one list of backends. A table that was cut off must not look finished."""
    facts = run.rows[0].facts
    if facts.format != "markdown" or run.errors or run.cut or facts.backends != other.rows[0].facts.backends:
        return False
    return not run.devices or not other.devices or run.devices == other.devices


def _with_models(runs: list[Run]) -> Iterator[Run]:
    """Of a command only the model is taken, and only by tables of that model: the options may have been varied."""
    nearest: Run | None = None
    for run in runs:
        if run.command or run.follows_prompt:
            nearest = run
        elif nearest and nearest.command and run.rows and _is_same_model(run, nearest):
            run = _inferring(run._replace(command=Command("", True, nearest.command.models)), "model")
        yield run


def _is_same_model(run: Run, above: Run) -> bool:
    """Other tools print no model, so only the heading can show that it is the same."""
    is_near = run.tool == LLAMA_BENCH or run.above.heading == above.above.heading
    return run.tool == above.tool and is_near and _models(run) == _models(above)


def _models(run: Run) -> list[tuple[str | None, float | None]]:
    return list(dict.fromkeys((row.facts.model_type, row.facts.size_gib) for row in run.rows))


def _with_devices(runs: list[Run]) -> Iterator[Run]:
    """A banner holds for the tables of its backend, until the text names other hardware."""
    nearest: Run | None = None
    for run in runs:
        if run.has_banner:
            nearest = run
        elif nearest and run.mentions and not run.mentions & {hardware_in(d.name) for d in nearest.devices.values()}:
            nearest = None
        elif nearest and run.rows and run.rows[0].facts.devices is None and not _chooses_other_devices(run, nearest):
            printed = (run.rows[0].facts.backends or "").replace("MTL", "Metal")
            if devices := {key: device for key, device in nearest.devices.items() if key[0] in printed or not printed}:
                run = _inferring(run._replace(devices=devices), "devices")
        yield run


def _chooses_other_devices(run: Run, above: Run) -> bool:
    differing = run.environment.items() ^ above.environment.items()
    return bool(run.command and run.command.text) and any("VISIBLE_DEVICES" in name for name, _ in differing)


def _with_variables(runs: list[Run]) -> list[Run]:
    """Where commands differ only in their environment, give each run the variables that differ."""
    by_command = defaultdict(list)
    for at, run in enumerate(runs):
        if run.command and run.command.text and run.rows:
            by_command[run.command._replace(text="")].append(at)
    completed = list(runs)
    for alike in by_command.values():
        environments = {at: runs[at].environment for at in alike}
        seen = sorted(set[str]().union(*environments.values()))[:_MOST_VARIABLES]
        names = [name for name in seen if len({values.get(name, "") for values in environments.values()}) > 1]
        for at, values in environments.items():
            variables = tuple((name, values.get(name, "")) for name in names if not is_secret_name(name))
            completed[at] = runs[at]._replace(variables=variables)
    return completed


def _with_named_files(runs: list[Run], ends_with_file: bool) -> list[Run]:
    """A line that holds only a model's file names the next table, and later tables that show the same model.

    A text that opens with an unnamed table and ends with such a line puts the names below their tables.
    """
    if not any(run.above.model_file for run in runs):
        return runs
    tables = [run for run in runs if run.has_output]
    if ends_with_file and tables and not (tables[0].above.model_file or tables[0].command):
        return runs
    named: dict[int, Run] = {}
    for file, below in groupby(tables, key=lambda run: run.above.model_file):
        named |= _named_for(file, list(below)) if file else {}
    return [named.get(id(run), run) for run in runs]


def _named_for(file: str, tables: list[Run]) -> dict[int, Run]:
    """Return the tables below one such line that it names, by the `id` of each as it was."""
    by_tool = defaultdict(list)
    for run in tables:
        by_tool[run.tool].append(run)
    # A repository holds several quants, so it says less than llama-bench's own description.
    described = [] if file.endswith(".gguf") else by_tool.pop(LLAMA_BENCH, [])
    models = {(row.facts.model_type, row.facts.size_gib): row.facts for run in described for row in run.rows}
    named = {}
    for run in (run for of_tool in by_tool.values() for run in _unnamed_like_first(of_tool)):
        with_name = _described_as(run, *models.values()) if len(models) == 1 else run._replace(named_file=file)
        named[id(run)] = _inferring(with_name, "model")
    return named


def _unnamed_like_first(runs: list[Run]) -> list[Run]:
    """Return the first run and those that show its model, up to the next typed command, unless they name a file."""
    first, *later = runs
    alike = [run for run in takewhile(lambda run: not run.follows_prompt, later) if _models(run) == _models(first)]
    return [run for run in (first, *alike) if not any(row.facts.model_file for row in run.rows)]


def _described_as(run: Run, model: Facts) -> Run:
    cells = {key: getattr(model, key) for key in ("model_type", "params_b", "size_gib", "model_file")}
    return run._replace(rows=tuple(row._replace(facts=row.facts._replace(**cells)) for row in run.rows))
