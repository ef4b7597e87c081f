"""The options that repeat a run's settings in current llama.cpp, for llama-bench and for llama-server."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sitegen.export.wording import setting_words
from sitegen.identity.hardware import main_devices
from sitegen.identity.settings import OPTIONS, current_defaults, is_fork, meant_settings
from sitegen.privacy.redact import redact
from sitegen.records import Setup, Value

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
_NOT_FOR_SERVER = frozenset({"delay", "no_warmup", "lazy_mode"})


class Commands(NamedTuple):
    environment: list[tuple[str, str]]
    bench: list[str]
    server: list[str] | None  # None for ik_llama.cpp, whose server has other options
    unsaid: list[str]  # what the run had, and no option sets
    is_fork: bool


def commands_for(setup: Setup, conditions: Iterable[tuple[str, str]] = ()) -> Commands:
    """`conditions` are the environment and the options that the record of a job holds."""
    fork = is_fork(setup)
    settings = _chosen(setup, fork=fork) | {name: value for name, value in conditions if value}
    variables = {name: str(value) for name, value in settings.items() if _VARIABLE.fullmatch(name)}
    environment = [(name, value) for name, value in variables.items() if _is_public(name, value)]
    known = {key: settings[key] for key in (*OPTIONS, *_JOB_OPTIONS, "no_warmup") if key in settings}
    unsaid = [setting_words(key, value) for key, value in settings.items() if key not in known and key not in variables]
    unsaid += [name for name, value in variables.items() if not _is_public(name, value)]
    bench = [word for key, value in known.items() for word in _bench_words(key, value, fork=fork)]
    return Commands(environment, bench, None if fork else list(_server_words(known)), unsaid, fork)


def _is_public(name: str, value: str) -> bool:
    """A path or an address belongs to the owner's computer, so only its variable is named."""
    return _PLAIN_VALUE.fullmatch(value) is not None and redact(f"{name}={value}") == f"{name}={value}"


def _chosen(setup: Setup, *, fork: bool) -> dict[str, Value]:
    """Return the settings of a run that a current build would not have by default."""
    settings, defaults = dict(meant_settings(setup)), current_defaults(fork=fork)
    if not fork:
        settings |= _load_mode(setup, settings.pop("use_mmap", None), settings.pop("use_direct_io", None))
    if settings.get("fit_target"):  # these were then chosen at run time, whatever was printed
        defaults |= {key: settings[key] for key in ("n_gpu_layers", "tensor_split") if key in settings}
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
    return [_JOB_OPTIONS.get(key) or OPTIONS[key][0], str(value)]


def _server_words(settings: dict[str, Value]) -> Iterator[str]:
    """Left to itself, the server may move layers to the CPU, and shares its context among several slots."""
    yield from ("-np", "1")
    if not settings.keys() & {"n_gpu_layers", "fit_target"}:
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
