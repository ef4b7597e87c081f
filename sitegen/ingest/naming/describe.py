"""The model, backend and setup of a run's records, from its labels and from what it printed."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sitegen.identity.hardware import each_once, is_remote
from sitegen.ingest.formats.row import Facts
from sitegen.ingest.naming.backend_names import gpu_backends, loaded_backends, name_backend
from sitegen.ingest.naming.labels import Labels
from sitegen.ingest.naming.model_names import file_name, files_of_rows, model_cells, name_from_path
from sitegen.ingest.naming.quants import quant_in_cell, quant_in_name
from sitegen.ingest.run import Run
from sitegen.records import NO_BUILD, NO_DEVICE, Backend, Build, Device, Model, Settings, Setup


class _Context(NamedTuple):
    """What the rows of a run have in common."""

    banners: tuple[tuple[str, str], ...]
    devices: tuple[tuple[tuple[str, int], Device], ...]
    build: Build
    slow_build: str | None
    has_rpc: bool
    is_on_cpu: bool  # The build has no GPU support, or every buffer is the host's.


class Describer:
    __slots__ = ("context", "files", "is_mixed", "labels", "last", "rows")

    def __init__(self, run: Run, labels: Labels) -> None:
        self.labels = labels
        self.last: tuple[object, tuple[Model, Backend, Setup]] | None = None
        has_rpc = bool((run.command and run.command.has_rpc) or (run.memory and run.memory.is_remote))
        is_on_cpu = run.banners == {"CPU": "found"} or bool(run.memory and run.memory.is_on_host and not run.has_banner)
        self.context = _Context(
            tuple(run.banners.items()), tuple(run.devices.items()), run.build, run.slow_build, has_rpc, is_on_cpu
        )
        self.rows = rows = run.rows + run.rows_elsewhere
        models = {(row.facts.model_file, model_cells(row.facts)) for row in rows}
        may_name_files = run.command or run.loaded_files or run.named_file or run.errors or len(models) > 1
        self.files = files_of_rows(run, rows) if may_name_files else {}
        self.is_mixed = bool(labels.model) and len(models) > 1 and len({model for _, model in models}) > 1

    def model_file(self, facts: Facts) -> str | None:
        return facts.model_file or (self.files.get(model_cells(facts)) if self.files else None)

    def row(self, facts: Facts) -> tuple[Model, Backend, Setup]:
        """Most rows differ from the one before only in their test."""
        key = facts[2:]
        if self.last is None or self.last[0] != key:
            self.last = key, self._describe(facts)
        return self.last[1]

    def _describe(self, facts: Facts) -> tuple[Model, Backend, Setup]:
        labels, path = self.labels, self.model_file(facts)
        name = labels.model
        if self.is_mixed:  # one label for several models would stack them in one cell
            name = f"{name} ({(path and name_from_path(path)) or facts.model_type})"
        model = _model(name, path, labels.tags.badges, facts.model_type, facts.params_b, facts.size_gib)
        # Each of several speed columns may be another backend's.
        printed = facts.backends or (None if facts.variant else _only_backend(self.context))
        logged, setup = _setup(
            self.context, printed, facts.settings, facts.devices, facts.cpu, facts.build, facts.omits_defaults
        )
        return model, _backend(logged, labels.backend, labels.tags.extending, labels.variant or facts.variant), setup

    def unmeasured(self, path: str | None, printed: str | None, settings: Settings) -> tuple[Model, Backend, Setup]:
        logged, setup = _setup(self.context, printed, settings)
        model = _model(self.labels.model, path, self.labels.tags.badges, None, None, None)
        return model, _backend(logged, self.labels.backend, self.labels.tags.extending, self.labels.variant), setup


def _only_backend(context: _Context) -> str | None:
    """Return the backend of a run's devices, if they all have the same."""
    if context.is_on_cpu:
        return "CPU"
    backends = {backend for (backend, _), _ in context.devices}
    return backends.pop() if len(backends) == 1 else None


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
    file = file_name(path) if path else ""
    is_described = bool(label and cell and label.endswith(f"({cell})"))
    quant = None if is_described else quant_in_name(label or "", cell) or quant_in_name(file, cell)
    name = label or from_path or cell or file or (f"unnamed model of {size_gib:.2f} GiB" if size_gib else None)
    quant = quant or quant_in_cell(cell or "")
    return Model(name, quant, badges, cell, params_b, size_gib, bool(label), file if file.endswith(".gguf") else None)


@lru_cache(maxsize=1024)
def _backend(logged: str | None, label: str | None, tags: tuple[str, ...], variant: str | None) -> Backend:
    return Backend(label or logged, tags, bool(label), variant)


@lru_cache(maxsize=4096)
def _setup(
    context: _Context,
    printed: str | None,
    settings: Settings,
    listed: tuple[Device, ...] | None = None,
    cpu: str | None = None,
    build: Build = NO_BUILD,
    omits_defaults: bool = False,
) -> tuple[str | None, Setup]:
    """Return the backend's name as the log gives it, and the setup."""
    loaded = loaded_backends(printed or "")
    absent = {backend for backend, event in context.banners if event == "none"}
    if listed == () and not context.devices:
        absent |= loaded & {"Vulkan", "CUDA", "ROCm", "OpenCL", "MUSA", "CANN", "SYCL"}
    devices = _devices(context, loaded, listed)
    name = name_backend(
        loaded,
        absent=absent,
        chosen=str(dict(settings).get("devices", "auto")),
        vulkan=[device for (backend, _), device in context.devices if backend == "Vulkan"] or devices,
        is_remote=context.has_rpc or "+RPC" in (printed or "") or any(map(is_remote, listed or ())),
    )
    build = context.build if build == NO_BUILD else build
    found_no_gpu = bool(absent) and not gpu_backends(loaded) - absent
    warnings = tuple(_warnings(context.slow_build, absent if found_no_gpu else set()))
    unread_columns = () if omits_defaults else None
    setup = Setup(settings, devices, cpu, build, warnings, unread_columns, found_no_gpu)
    return (name if printed else None), setup


def _warnings(slow_build: str | None, absent: set[str]) -> Iterator[str]:
    if slow_build:
        yield f"llama-bench says {slow_build!r}, so these speeds are too low. Use a release build."
    if absent:
        names = " and ".join(sorted(absent))
        yield f"{names} {NO_DEVICE}. If that was not meant, check the driver."


def _devices(context: _Context, loaded: set[str], listed: tuple[Device, ...] | None) -> tuple[Device, ...]:
    """Return the devices of the banners, or else those that the row lists."""
    by_backend = defaultdict(list)
    for (backend, _), device in context.devices:
        by_backend[backend].append(device)
    if by_backend or not listed:
        return each_once([by_backend[name] for name in by_backend if name in loaded] or by_backend.values())
    # Where Vulkan is one of several backends, it lists the others' cards again.
    return _halved(listed) if "Vulkan" in loaded and len(gpu_backends(loaded)) > 1 else listed


def _halved(devices: tuple[Device, ...]) -> tuple[Device, ...]:
    """`gpu_info` does not say where one backend's list ends. That is where the fewest cards remain."""
    return min((each_once([devices[:at], devices[at:]]) for at in range(min(len(devices), 32))), key=len)
