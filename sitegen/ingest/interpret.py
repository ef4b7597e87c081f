"""A run becomes records: its results, at most one failure, its warnings and its publishable text."""

from functools import lru_cache
from typing import NamedTuple

from sitegen.ingest.backend_names import gpu_backends, loaded_backends, name_backend
from sitegen.ingest.diagnose import INCOMPLETE_HINT, make_hint
from sitegen.ingest.formats.row import Facts, Row
from sitegen.ingest.labels import Labels, Naming
from sitegen.ingest.model_names import file_of_failure, files_of_rows, identity, name_from_path
from sitegen.ingest.quants import quant_in_cell, quant_in_name
from sitegen.ingest.run import Run
from sitegen.records import (
    NO_BUILD,
    Backend,
    Build,
    Device,
    Failure,
    Findings,
    Model,
    Notice,
    Origin,
    Result,
    Settings,
    Setup,
    Test,
)

_MOST_CHATTER = 400  # lines of a run's text, beyond one for each row


class _Context(NamedTuple):
    """What the rows of a run have in common."""

    banners: tuple[tuple[str, str], ...]
    devices: tuple[tuple[tuple[str, int], Device], ...]
    build: Build
    slow_build: str | None
    has_rpc: bool


def interpret(run: Run, file: str, labels: Labels, naming: Naming, findings: Findings) -> None:
    origin = Origin(naming.source, file, run.line, labels.machine, labels.campaign)
    has_rpc = bool(run.command and run.command.has_rpc)
    context = _Context(tuple(run.banners.items()), tuple(run.devices.items()), run.build, run.slow_build, has_rpc)
    rows = run.rows + run.companion_rows
    files = files_of_rows(run, rows) if run.command or run.errors or any(row.facts.model_file for row in rows) else {}
    is_mixed = bool(labels.model) and len({identity(row.facts) for row in rows}) > 1
    repetitions = run.command.repetitions if run.command else None

    def describe(facts: Facts) -> tuple[Model, Backend, Setup]:
        path = facts.model_file or (files.get(identity(facts)) if files else None)
        name = labels.model
        if is_mixed:  # one label for several models would stack them in one cell
            name = f"{name} ({(path and name_from_path(path)) or facts.model_type})"
        model = _model(name, path, labels.tags.badges, *identity(facts))
        logged, setup = _setup(context, facts.backends, facts.settings, facts.devices, facts.cpu, facts.build)
        return _renamed(model, naming), _backend(logged, labels, naming), setup

    warnings: dict[str, None] = {}
    for row in run.rows:
        model, backend, setup = describe(row.facts)
        measured = row.facts.test, row.tps, row.stddev, row.repetitions or repetitions, row.time, row.facts.format
        findings.results.append(Result(origin, row.line, model, backend, setup, *measured))
        if setup.warnings:
            warnings.update(dict.fromkeys(setup.warnings))
    if warnings and not (run.is_explained and run.companion_rows):  # one of two streams says it
        findings.warnings += [Notice(warning, naming.source, file, run.line) for warning in warnings]
    findings.logs[origin.run] = _publishable(run)

    ending = _ending(run, rows)
    if ending is None:
        return
    line, kind, message, hint = ending
    path = file_of_failure(run, rows)
    if rows:
        model, backend, setup = describe(rows[-1].facts)
    else:
        model = _renamed(_model(labels.model, path, labels.tags.badges, None, None, None), naming)
        logged, setup = _setup(context, _failed_backend(run), run.command.settings if run.command else ())
        backend = _backend(logged, labels, naming)
    if (
        path
        and rows
        and not labels.model
        and path != (rows[-1].facts.model_file or files.get(identity(rows[-1].facts)))
    ):
        model = _renamed(_model(None, path, labels.tags.badges, None, None, None), naming)
    settings = dict(labels.tags.settings) | dict(run.command.settings if run.command else ())
    planned = run.command.planned if run.command else None
    if planned and any(row.facts.test not in planned for row in rows):
        planned = None
    setup = setup._replace(settings=tuple(sorted(settings.items())))
    depth = _failed_depth(labels, planned, rows)
    findings.failures.append(Failure(origin, line, model, backend, setup, depth, kind, message, hint, planned))


def _ending(run: Run, rows: list[Row]) -> tuple[int, str, str, str] | None:
    """The line, kind, message and hint of a run that did not end well."""
    if run.is_explained or (run.has_unreadable_rows and not run.errors and not run.cut):
        return None
    if run.errors and (run.has_died or not run.is_finished or not rows):
        line, symptom = min(run.errors, key=lambda error: error[1].rank)
        return line, symptom.pattern.kind, symptom.message, make_hint(symptom, run.devices.values())
    if run.cut:
        return run.cut[0], "incomplete", run.cut[1], INCOMPLETE_HINT
    if rows:
        return None
    if run.opened:
        return max(run.opened.values()), "incomplete", "the table has no rows", INCOMPLETE_HINT
    return run.line, "incomplete", "no results follow the device banner", INCOMPLETE_HINT


def _failed_depth(labels: Labels, planned: tuple[Test, ...] | None, rows: list[Row]) -> int | None:
    if labels.tags.depth is not None:
        return labels.tags.depth
    if not planned:
        return None if rows else 0
    done = {row.facts.test for row in rows}
    pending = [test.depth for test in planned if test not in done]
    if pending:
        return pending[0]
    return planned[0].depth if planned[0].depth == planned[-1].depth else None


def _failed_backend(run: Run) -> str | None:
    """The backend that an error names, else those of the banner. ROCm builds also say "CUDA error"."""
    announced = run.banners.keys() | {backend for backend, _ in run.devices}
    if "ROCm" in announced and "CUDA" not in run.banners:
        announced.discard("CUDA")
    named = next((symptom.backend for _, symptom in run.errors if symptom.backend), None)
    if named == "CUDA" and "ROCm" in announced:
        return "ROCm"
    return named or ",".join(sorted(announced)) or None


@lru_cache(maxsize=4096)
def _model(
    label: str | None,
    path: str | None,
    badges: tuple[str, ...],
    cell: str | None,
    params_b: float | None,
    size_gib: float | None,
) -> Model:
    from_path = name_from_path(path) if path else None
    file_name = (path or "").replace("\\", "/").rpartition("/")[2]
    is_described = bool(label and cell and label.endswith(f"({cell})"))
    quant = None if is_described else quant_in_name(label or "") or quant_in_name(file_name)
    name = label or from_path or cell or file_name or None
    return Model(name, quant or quant_in_cell(cell or ""), badges, cell, params_b, size_gib)


def _renamed(model: Model, naming: Naming) -> Model:
    renames = naming.model_renames
    return model._replace(name=renames[model.name]) if model.name is not None and model.name in renames else model


def _backend(logged: str | None, labels: Labels, naming: Naming) -> Backend:
    name = labels.backend or logged
    if name is not None and name in naming.backend_renames:
        name = naming.backend_renames[name]
        return Backend(name, tuple(tag for tag in labels.tags.extending if f"-{tag}" in name))
    return _shared_backend(name, labels.tags.extending)


_shared_backend = lru_cache(maxsize=1024)(Backend)


@lru_cache(maxsize=4096)
def _setup(
    context: _Context,
    printed: str | None,
    settings: Settings,
    listed: tuple[Device, ...] | None = None,
    cpu: str | None = None,
    build: Build = NO_BUILD,
) -> tuple[str | None, Setup]:
    """Return the backend's name as the log gives it, and the setup."""
    loaded = loaded_backends(printed or "")
    absent = {backend for backend, event in context.banners if event == "none"}
    if listed == () and not context.devices:
        absent |= loaded & {"Vulkan", "CUDA", "ROCm"}
    seen = [device for (backend, _), device in context.devices if backend in loaded]
    devices = tuple(seen or [device for _, device in context.devices] or listed or ())
    name = name_backend(
        loaded,
        absent=absent,
        chosen=str(dict(settings).get("devices", "auto")),
        vulkan=[device for (backend, _), device in context.devices if backend == "Vulkan"] or devices,
        is_remote=context.has_rpc or "+RPC" in (printed or "") or any("<address>" in d.name for d in listed or ()),
    )
    warnings = []
    if context.slow_build:
        warnings.append(f"llama-bench says {context.slow_build!r}, so these speeds are too low. Use a release build.")
    if absent and not gpu_backends(loaded) - absent:
        names = " and ".join(sorted(absent))
        warnings.append(f"{names} found no device, so this ran on the CPU. If that was not meant, check the driver.")
    setup = Setup(settings, devices, cpu, context.build if build == NO_BUILD else build, tuple(warnings))
    return (name if printed else None), setup


def _publishable(run: Run) -> str:
    text = run.text
    extra = len(text) - len(run.rows) - _MOST_CHATTER
    if extra > 0:
        # Verbose output: drop chatter from the middle, where it says least.
        chatter = [index for index, line in enumerate(text) if line[0] not in '|{"I']
        dropped = chatter[_MOST_CHATTER // 2 : -_MOST_CHATTER // 2]
        notes = dict.fromkeys(dropped, "") | dict.fromkeys(dropped[:1], f"[{len(dropped)} lines left out]")
        text = [kept for index, line in enumerate(text) if (kept := notes.get(index, line))]
    return "\n".join(text)
