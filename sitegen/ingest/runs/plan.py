"""What a command states and its table leaves out, for each row and for the test that failed."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice, product
from math import prod

from sitegen.identity.settings import HIDDEN, default_settings
from sitegen.ingest.formats.headings import setting_names
from sitegen.ingest.formats.row import Facts, Row
from sitegen.ingest.runs.command import Command
from sitegen.ingest.runs.run import Run
from sitegen.ingest.text.redact import is_secret_name
from sitegen.records import Settings, Setup, Test, Value

_Step = tuple[dict[str, Value], Test]
_CPU_BACKENDS = {"CPU", "BLAS", "ZenDNN", "zDNN", "RPC"}
_MOST_VARIABLES = 50


def note_variables(runs: list[Run]) -> None:
    """Where the commands of one text differ only in their environment, give each run the variables that differ."""
    by_command = defaultdict(list)
    for run in runs:
        if run.command and run.command.text and run.rows:
            by_command[run.command._replace(text="")].append(run)
    for alike in by_command.values():
        environments = [run.environment for run in alike]
        seen = sorted(set[str]().union(*environments))[:_MOST_VARIABLES]
        names = [name for name in seen if len({values.get(name) for values in environments}) > 1]
        for run, values in zip(alike, environments, strict=True):
            run.variables = tuple((name, values.get(name, "")) for name in names if not is_secret_name(name))


def completed_rows(run: Run) -> list[Row]:
    rows = _with_asked_settings(run)
    if run.variables:
        facts = (row.facts._replace(settings=tuple(sorted(row.facts.settings + run.variables))) for row in rows)
        rows = [row._replace(facts=own) for row, own in zip(rows, facts, strict=True)]
    return _with_asked_models(rows, run) if run.command and len(run.command.models) > 1 else rows


def _with_asked_models(rows: list[Row], run: Run) -> list[Row]:
    """Two fine-tunes print the same cells. Only the order of the rows tells them apart."""
    command = run.command
    if not command or not command.planned or any(row.facts.model_file or row.facts.variant for row in rows):
        return rows
    each = len(command.planned) * prod(len(values) or 1 for _, values in command.options)
    is_whole = len(rows) == each * len(command.models) or (run.errors and len(rows) < each * len(command.models))
    if not is_whole or any(row.facts.test != test for row, test in zip(rows, cycle(command.planned))):
        return rows
    cells = {(at // each, row.facts.model_type, row.facts.size_gib) for at, row in enumerate(rows)}
    count = len({own[0] for own in cells})
    if len(cells) > count or len({own[1:] for own in cells}) == count:
        return rows
    return [
        row._replace(facts=row.facts._replace(model_file=command.models[at // each])) for at, row in enumerate(rows)
    ]


def _with_asked_settings(run: Run) -> list[Row]:
    command = run.command
    if not command or not run.rows or any(row.facts.format != "markdown" or row.facts.variant for row in run.rows):
        return run.rows
    fixed = dict(_believed(run, command))
    steps = _steps(run, command)
    asked = [settings | fixed for settings, _ in steps[: len(run.rows)]] or [fixed] * len(run.rows)
    if not all(_agrees(row.facts, own) for row, own in zip(run.rows, asked, strict=True)):
        return run.rows  # the command is only an example
    defaults = default_settings(Setup(build=run.build))
    # A backend with BLAS in its name hides the column of GPU layers, so only a command can show them.
    backends = set((run.rows[0].facts.backends or "").split(","))
    if command.is_whole and backends & _CPU_BACKENDS and backends - _CPU_BACKENDS:
        layers = {} if "n_gpu_layers" in dict(command.options) else {"n_gpu_layers": defaults.get("n_gpu_layers", -1)}
        asked = [layers | own for own in asked]

    def completed(facts: Facts, own: dict[str, Value]) -> Facts:
        news = {k: v for k, v in own.items() if k in HIDDEN or not facts.omits_defaults or defaults.get(k) != v}
        return facts._replace(settings=tuple(sorted((news | dict(facts.settings)).items())))

    return [row._replace(facts=completed(row.facts, own)) for row, own in zip(run.rows, asked, strict=True)]


def failed_step(run: Run) -> tuple[Settings, int | None]:
    """The settings of the test after the last row, as far as they are known, and its depth in a sweep."""
    if not run.command:
        return (), None
    fixed = _believed(run, run.command)
    for swept, test in _steps(run, run.command)[len(run.rows) :]:
        return tuple(sorted((swept | dict(fixed)).items())), test.depth
    return fixed, None


def _believed(run: Run, command: Command) -> Settings:
    """`-fa on` was understood only if the table then has that column."""
    is_understood = not command.has_attention_word or "flash_attn" in setting_names(run.columns or ())
    return tuple((key, value) for key, value in command.settings if is_understood or key != "flash_attn")


def _steps(run: Run, command: Command) -> list[_Step]:
    """The steps of a sweep that the rows stand for, and the next. None unless the rows are just those."""
    steps = list(islice(_in_order(command), len(run.rows) + 1)) if command.is_sweep else []
    pairs = zip(run.rows, steps, strict=False)
    fits = len(steps) >= len(run.rows) and all(r.facts.test == test and _agrees(r.facts, s) for r, (s, test) in pairs)
    return steps if fits else []


def _in_order(command: Command) -> Iterator[_Step]:
    swept = {key: values for key, values in command.options if len(values) > 1}
    for _ in command.models or [""] if command.planned else ():
        for values in product(*swept.values()):
            yield from ((dict(zip(swept, values, strict=True)), test) for test in command.planned or ())


def _agrees(facts: Facts, asked: dict[str, Value]) -> bool:
    return all(asked.get(key, value) == value for key, value in facts.settings if key != "tensor_buft_overrides")
