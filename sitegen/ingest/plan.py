"""What a command states and its table leaves out, for each row and for the test that failed."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from math import prod

from sitegen.identity.settings import HIDDEN, default_settings, has_fork_setting
from sitegen.ingest.formats.headings import setting_names
from sitegen.ingest.formats.row import Facts, Row
from sitegen.ingest.messages.command import Command
from sitegen.ingest.run import Run
from sitegen.records import LLAMA_BENCH, NO_BUILD, Settings, Setup, Test, Value

_Step = tuple[dict[str, Value], Test]
_CPU_BACKENDS = {"CPU", "BLAS", "ZenDNN", "zDNN", "RPC"}


def completed_rows(run: Run) -> Sequence[Row]:
    """Return the rows with the settings and the model files that only the command gives."""
    rows = _with_asked_settings(run) if run.tool == LLAMA_BENCH else _with_given_settings(run)
    if run.variables:
        rows = [_with_settings(row, dict(run.variables)) for row in rows]
    return _with_asked_models(rows, run) if run.command and len(run.command.models) > 1 else rows


def _with_given_settings(run: Run) -> Sequence[Row]:
    """Other tools print only some settings, and sweep none. Their options for the rest are llama-bench's."""
    given = dict(run.command.settings) if run.command else {}
    is_example = not all(_agrees(row.facts, given) for row in run.rows)
    rows = run.rows if is_example else [_with_settings(row, given) for row in run.rows]
    return list(map(_in_turn, rows)) if run.command and run.command.generates_in_turn and not is_example else rows


def _in_turn(row: Row) -> Row:
    """Sequences that generate one after the other are one at once. A row that records otherwise stands."""
    if "is_tg_separate" in dict(row.facts.settings):
        return row
    test = row.facts.test._replace(concurrency=1) if row.facts.test.n_gen else row.facts.test
    return _with_settings(row._replace(facts=row.facts._replace(test=test)), {"is_tg_separate": 1})


def _with_asked_models(rows: Sequence[Row], run: Run) -> Sequence[Row]:
    """Two fine-tunes print the same cells. Only the order of the rows tells them apart."""
    command = run.command
    if not command or not command.planned or any(row.facts.model_file or row.facts.variant for row in rows):
        return rows
    each = len(command.planned) * prod(len(values) or 1 for _, values in command.options)
    is_whole = len(rows) == each * len(command.models) or (run.errors and len(rows) < each * len(command.models))
    if not is_whole or any(row.facts.test != test for row, test in zip(rows, cycle(command.planned))):
        return rows
    cells = {(at // each, (row.facts.model_type, row.facts.size_gib)) for at, row in enumerate(rows)}
    count = len({place for place, _ in cells})
    if len(cells) > count or len({model for _, model in cells}) == count:
        return rows
    paths = (command.models[at // each] for at in range(len(rows)))
    return [row._replace(facts=row.facts._replace(model_file=path)) for row, path in zip(rows, paths, strict=True)]


def with_joined_overrides(run: Run, command: Command) -> Command:
    """llama.cpp runs each `-ot` of a list in turn, and ik_llama.cpp applies them all at once.

    The fork shows by its settings, or by a finished table with one pass of the tests where a sweep would have several.
    """
    options = dict(command.options)
    overrides = options.get("tensor_buft_overrides", ())
    if len(overrides) < 2:
        return command
    options["tensor_buft_overrides"] = (",".join(map(str, overrides)),)
    joined = command._replace(
        options=tuple(options.items()), is_sweep=any(len(values) > 1 for values in options.values())
    )
    settings = (*joined.settings, *(run.rows[0].facts.settings if run.rows else ()))
    row_count = len(command.planned or ()) * prod(map(len, options.values())) * (len(command.models) or 1)
    is_one_pass = run.build != NO_BUILD and not run.errors and 0 < len(run.rows) == row_count
    return joined if is_one_pass or has_fork_setting(Setup(settings, build=run.build)) else command


def _with_asked_settings(run: Run) -> Sequence[Row]:
    command = run.command
    if not command or not run.rows or any(row.facts.format != "markdown" or row.facts.variant for row in run.rows):
        return run.rows
    fixed = dict(_believed(run, command))
    steps = _steps(run, command)
    asked = [settings | fixed for settings, _ in steps[: len(run.rows)]] or [fixed] * len(run.rows)
    if not all(map(_agrees, (row.facts for row in run.rows), asked)):
        return run.rows  # the command is only an example
    defaults = default_settings(Setup(build=run.build))
    layers = {"n_gpu_layers": defaults.get("n_gpu_layers", -1)} if _hides_default_layers(run, command) else {}

    def completed(row: Row, settings: dict[str, Value]) -> Row:
        omitted = defaults if row.facts.omits_defaults else {}
        given = (layers | settings).items()
        return _with_settings(row, {key: value for key, value in given if key in HIDDEN or omitted.get(key) != value})

    return list(map(completed, run.rows, asked))


def _hides_default_layers(run: Run, command: Command) -> bool:
    """A backend with BLAS in its name hides the column of GPU layers, so only a command can show them."""
    backends = set((run.rows[0].facts.backends or "").split(","))
    is_mixed = bool(backends & _CPU_BACKENDS and backends - _CPU_BACKENDS)
    return is_mixed and command.is_whole and "n_gpu_layers" not in dict(command.options)


def _with_settings(row: Row, settings: dict[str, Value]) -> Row:
    return row._replace(facts=row.facts._replace(settings=tuple(sorted((settings | dict(row.facts.settings)).items()))))


def failed_step(run: Run) -> tuple[Settings, int | None]:
    """Return the settings of the test after the last row, as far as they are known, and its depth in a sweep."""
    if not run.command:
        return (), None
    if run.tool != LLAMA_BENCH:
        return run.command.settings, None
    fixed = _believed(run, run.command)
    for swept, test in _steps(run, run.command)[len(run.rows) :]:
        return tuple(sorted((swept | dict(fixed)).items())), test.depth
    return fixed, None


def _believed(run: Run, command: Command) -> Settings:
    """`-fa on` was understood only if the table then has that column."""
    is_understood = not command.has_attention_word or "flash_attn" in setting_names(run.columns or ())
    return tuple((key, value) for key, value in command.settings if is_understood or key != "flash_attn")


def _steps(run: Run, command: Command) -> list[_Step]:
    """Return the steps of a sweep that the rows stand for, and the next, if the rows are just those."""
    steps = list(islice(_in_order(command), len(run.rows) + 1)) if command.is_sweep and command.planned else []
    pairs = zip(run.rows, steps, strict=False)
    fits = len(steps) >= len(run.rows) and all(r.facts.test == test and _agrees(r.facts, s) for r, (s, test) in pairs)
    return steps if fits else []


def _in_order(command: Command) -> Iterator[_Step]:
    swept = {key: values for key, values in command.options if len(values) > 1}
    for _ in command.models or [""]:
        for values in product(*swept.values()):
            yield from ((dict(zip(swept, values, strict=True)), test) for test in command.planned or ())


def _agrees(facts: Facts, asked: dict[str, Value]) -> bool:
    return all(asked.get(key, value) == value for key, value in facts.settings if key != "tensor_buft_overrides")
