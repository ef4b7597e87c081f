"""The commands that repeat a run's settings in current llama.cpp, for llama-bench and for llama-server."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sitegen.dataset.gpus import gpu_label, ran_on_cpu
from sitegen.export.explanations import Explained, Explanation, explanations_of
from sitegen.export.wording import listed, setting_words
from sitegen.identity.builds import build_name
from sitegen.identity.hardware import main_devices, shares_memory
from sitegen.identity.settings import OPTIONS, current_defaults, is_fork, meant_settings
from sitegen.privacy.redact import redact
from sitegen.records import LLAMA_BENCH, Backend, Model, Record, Result, Setup, Test, Value

SERVED_TOKENS = 4096  # the context of a command for which no reader has named one

_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]+")
_PLAIN_VALUE = re.compile(r"[\w.,:+-]{1,60}")
_JOB_OPTIONS = {"numa": "--numa", "prio": "--prio", "delay": "--delay"}
_FLASH_ATTENTION: dict[Value, str] = {1: "on", 0: "off", -1: "auto"}
# llama-server takes no value for these. Each is the word for the state that is not the default.
_SERVER_SWITCHES = {
    "no_kv_offload": "--no-kv-offload",
    "no_op_offload": "--no-op-offload",
    "no_host": "--no-host",
    "embeddings": "--embeddings",
    "repack": "--no-repack",
}
_SERVER_LISTS = {"tensor_split": "/", "devices": "/", "tensor_buft_overrides": ";"}  # it wants commas for these
_NOT_FOR_SERVER = frozenset({"delay", "no_warmup"})
# While llama-bench fits a model it discards these, whatever it prints. Given one of them, the server does not fit.
_CHOSEN_BY_FITTING = ("n_gpu_layers", "tensor_split", "n_cpu_moe", "tensor_buft_overrides")
_WORD = re.compile(r"[^\W_]+")


class Command(NamedTuple):
    text: str
    notes: list[str]  # what it is for, and what it cannot express


class Recipe(NamedTuple):
    """What repeats a run, whatever its model and test. All but the notes is quoted for a shell."""

    start: str  # the variables and the launcher that stand before the program
    bench: str  # the options
    server: str | None  # None for ik_llama.cpp, whose server has other options
    notes: tuple[str, ...]


def recipe_for(record: Record, explained: Explained) -> Recipe | None:
    """Only llama-bench records enough for one."""
    job = record.origin.job
    if record.origin.tool != LLAMA_BENCH:
        return None
    conditions = job.conditions if job else ()
    stated = tuple(explanations_of(record.backend, explained))
    return _recipe(record.setup, record.backend, conditions, gpu_label(record), ran_on_cpu(record), stated)


def bench_command(result: Result, explained: Explained) -> Command | None:
    recipe = recipe_for(result, explained)
    test = shlex.join(map(str, _test_words(result.test, fork=is_fork(result.setup))))
    return recipe and _command(result, recipe, "llama-bench", f"{test} {recipe.bench}")


def server_command(result: Result, explained: Explained, tokens: int) -> Command | None:
    recipe = recipe_for(result, explained)
    return (
        _command(result, recipe, "llama-server", f"-c {tokens} {recipe.server}") if recipe and recipe.server else None
    )


def model_file(model: Model) -> str:
    """Where no log names the file, the model's name stands in if it could be a file's."""
    name = model.name or ""
    return model.file or f"{name if re.fullmatch(r'[A-Za-z0-9_][^ ]*', name) else 'MODEL'}.gguf"


def _command(result: Result, recipe: Recipe, program: str, options: str) -> Command:
    file = model_file(result.model)
    missing = [] if result.model.file else ["The log does not name the model's file, so put yours in."]
    return Command(f"{recipe.start}{program} -m {shlex.quote(file)} {options}".strip(), [*recipe.notes, *missing])


def _test_words(test: Test, *, fork: bool) -> list[object]:
    """ik_llama.cpp has no depth option. It times generation after a prompt with `-gp`."""
    if fork and test.depth:
        return ["-p", 0, "-n", 0, "-gp", f"{test.depth},{test.n_gen}"]
    return ["-p", test.n_prompt, "-n", test.n_gen, *(("-d", test.depth) if test.depth else ())]


@lru_cache(maxsize=4096)
def _recipe(
    setup: Setup,
    backend: Backend,
    conditions: tuple[tuple[str, str], ...],
    gpus: str,
    is_on_cpu: bool,
    stated: tuple[Explanation, ...],
) -> Recipe:
    """`conditions` are the environment and the options that the record of a job holds."""
    fork = is_fork(setup)
    settings = _chosen(setup, fork=fork) | {name: value for name, value in conditions if value}
    has_no_gpu = is_on_cpu and settings.get("n_gpu_layers") != 0
    if has_no_gpu:
        settings.pop("n_gpu_layers", None)
    variables = {name: str(value) for name, value in settings.items() if _VARIABLE.fullmatch(name)}
    public = {name: value for entry in stated for name, value in entry.env}
    public |= {name: value for name, value in variables.items() if _is_public(name, value)}
    known = {key: settings[key] for key in (*OPTIONS, *_JOB_OPTIONS, "no_warmup") if key in settings}
    unsaid = [setting_words(key, value) for key, value in settings.items() if key not in known and key not in variables]
    unsaid += [*(name for name in variables if name not in public), *filter(None, [gpus])]
    server = list(_server_words(known, has_no_gpu=has_no_gpu))
    if is_on_cpu or shares_memory(setup):  # The server would keep up to 8 GiB of old prompts in the same memory.
        server += ["-cram", "0"]
    return Recipe(
        start=_start(next((entry.launcher for entry in reversed(stated) if entry.launcher), ()), public),
        bench=shlex.join(word for key, value in known.items() for word in _bench_words(key, value, fork=fork)),
        server=None if fork else shlex.join(server),
        notes=tuple(_notes(setup, backend, unsaid, _unexplained_labels(backend, stated, known | public))),
    )


def _start(launcher: Sequence[str], variables: Mapping[str, str]) -> str:
    """A container or ssh passes no variables on, so `env` sets them at its far end."""
    assignments = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    words = [*map(shlex.quote, launcher), *(["env"] if launcher and assignments else []), *assignments]
    return "".join(f"{word} " for word in words)


def _unexplained_labels(backend: Backend, stated: Sequence[Explanation], given: Mapping[str, Value]) -> list[str]:
    """Return the tags and the variant, unless the owner explains them, or they only restate what the command has."""
    names = {entry.name for entry in stated}
    said = " ".join(f"{setting_words(key, value)} {OPTIONS.get(key, ('',))[0]}" for key, value in given.items())
    words = set(_WORD.findall(said.lower()))
    labels = (*(() if backend.name in names else backend.tags), backend.variant)
    return [label for label in labels if label and label not in names and set(_WORD.findall(label.lower())) - words]


def _notes(setup: Setup, backend: Backend, unsaid: Sequence[str], labels: Sequence[str]) -> Iterator[str]:
    program = "ik_llama.cpp" if is_fork(setup) else "llama.cpp"
    build = build_name(setup)
    yield f"For current {program}{f' with {backend.name}' if backend.name else ''}."
    if build:
        yield f"The run's build was {build}."
    if unsaid:
        yield f"The run also had {listed(unsaid, 8)}, which the command cannot set."
    if labels:
        quoted = listed([f"“{label}”" for label in labels])
        yield f"It is labelled {quoted}. Add any patch or variable that this stands for."


def _is_public(name: str, value: str) -> bool:
    """A path or an address belongs to the owner's computer, so only its variable is named."""
    return _PLAIN_VALUE.fullmatch(value) is not None and redact(f"{name}={value}") == f"{name}={value}"


def _chosen(setup: Setup, *, fork: bool) -> dict[str, Value]:
    """Return the settings of a run that a current build would not have by default."""
    settings, defaults = dict(meant_settings(setup)), current_defaults(fork=fork)
    if not fork:
        settings |= _load_mode(setup, settings.pop("use_mmap", None), settings.pop("use_direct_io", None))
    if settings.get("fit_target") or settings.get("fit_min_ctx"):
        defaults |= {key: settings[key] for key in _CHOSEN_BY_FITTING if key in settings}
    return {key: value for key, value in settings.items() if value not in ("", defaults.get(key))}


def _load_mode(setup: Setup, mmap: Value | None, direct_io: Value | None) -> dict[str, Value]:
    """`-lm` replaced `-mmp` and `-dio`. Its default maps the file, except on an integrated GPU."""
    if direct_io:
        return {"load_mode": "dio"}
    if mmap == 0:
        return {"load_mode": "none"}
    is_integrated = any(device.integrated for device in main_devices(setup.devices))
    return {"load_mode": "mmap"} if mmap and is_integrated else {}


def _bench_words(key: str, value: Value, *, fork: bool) -> list[str]:
    if key == "no_warmup":
        return ["--no-warmup"]
    if key == "repack" and not fork:
        return ["--repack", str(value)]
    if key == "n_cpu_moe" and fork:
        return ["--n-cpu-moe", str(value)]
    return [_JOB_OPTIONS.get(key) or OPTIONS[key][0], str(value)]


def _server_words(settings: dict[str, Value], *, has_no_gpu: bool) -> Iterator[str]:
    """Left to itself, the server may move layers to the CPU, and shares its context among several slots."""
    yield from ("-np", "1")
    if not has_no_gpu and not settings.keys() & {"n_gpu_layers", "fit_target", "fit_min_ctx"}:
        yield from ("-ngl", "999")
    for key, value in settings.items():
        if key in _SERVER_SWITCHES:
            yield _SERVER_SWITCHES[key]
        elif key == "flash_attn":
            yield from ("-fa", _FLASH_ATTENTION.get(value, "auto"))
        elif key in _SERVER_LISTS:
            yield from (OPTIONS[key][0], str(value).replace(_SERVER_LISTS[key], ","))
        elif key not in _NOT_FOR_SERVER:
            yield from _bench_words(key, value, fork=False)
