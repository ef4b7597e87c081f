"""Comparing settings. Markdown prints a setting only when it is not the default, and defaults changed over time."""

import sys
from functools import lru_cache

from sitegen.records import Settings, Setup, Value

FIRST_BUILD = 1003  # llama-bench's first; anything lower comes from a shallow clone or a packager

# The options that set each setting, in the order in which llama-bench nests several values, outermost first.
OPTIONS = {
    "fit_target": ("-fitt", "--fit-target"),
    "fit_min_ctx": ("-fitc", "--fit-ctx"),
    "n_gpu_layers": ("-ngl", "--n-gpu-layers"),
    "n_cpu_moe": ("-ncmoe", "--n-cpu-moe"),
    "split_mode": ("-sm", "--split-mode"),
    "load_mode": ("-lm", "--load-mode"),
    "lazy_mode": ("-lzm", "--lazy-mode"),
    "main_gpu": ("-mg", "--main-gpu"),
    "devices": ("-dev", "--device"),
    "tensor_split": ("-ts", "--tensor-split"),
    "tensor_buft_overrides": ("-ot", "--override-tensor"),
    "use_mmap": ("-mmp", "--mmap"),
    "use_direct_io": ("-dio", "--direct-io"),
    "no_host": ("--no-host",),
    "repack": ("-rtr", "--run-time-repack", "--repack"),
    "embeddings": ("-embd", "--embeddings"),
    "no_op_offload": ("-nopo", "--no-op-offload"),
    "n_batch": ("-b", "--batch-size"),
    "n_ubatch": ("-ub", "--ubatch-size"),
    "type_k": ("-ctk", "--cache-type-k"),
    "type_v": ("-ctv", "--cache-type-v"),
    "no_kv_offload": ("-nkvo", "--no-kv-offload"),
    "flash_attn": ("-fa", "--flash-attn"),
    "mla_attn": ("-mla", "--mla-attn"),
    "attn_max_batch": ("-amb", "--attn-max-batch"),
    "fused_moe": ("-fmoe", "--fused-moe"),
    "ser": ("-ser",),
    "grouped_er": ("-ger",),
    "use_thp": ("-thp",),
    "muge": ("-muge",),
    "n_threads": ("-t", "--threads"),
    "cpu_mask": ("-C", "--cpu-mask"),
    "cpu_strict": ("--cpu-strict",),
    "poll": ("--poll",),
}
# A table can lack these columns whatever their values are.
HIDDEN = frozenset({"n_gpu_layers", "n_threads", "n_cpu_moe", "tensor_buft_overrides"})

# Defaults that never changed.
_ALWAYS: dict[str, Value] = {
    "n_ubatch": 512,
    "type_k": "f16",
    "type_v": "f16",
    "f16_kv": 1,
    "cpu_mask": "0x0",
    "cpu_strict": 0,
    "poll": 50,
    "defrag_thold": -1,
    "main_gpu": 0,
    "split_mode": "layer",
    "mul_mat_q": 1,
    "low_vram": 0,
    "no_kv_offload": 0,
    "devices": "auto",
    "tensor_split": "0.00",
    "tensor_buft_overrides": "none",
    "lazy_mode": "auto",
    "embeddings": 0,
    "no_op_offload": 0,
    "no_host": 0,
    "fit_target": 0,
    "fit_min_ctx": 0,
}
# (first build, default from then on). None: an absent column says nothing in those builds.
_Eras = dict[str, tuple[tuple[int, Value | None], ...]]
_BY_BUILD: _Eras = {
    "n_gpu_layers": ((0, 99), (9437, -1)),
    "repack": ((0, None), (11147, 1)),
    "n_batch": ((0, 512), (2413, 2048)),
    "flash_attn": ((0, 0), (9437, -1)),
    "n_cpu_moe": ((0, 0), (6490, None), (8522, 0)),
    "use_mmap": ((0, 1), (7755, 0), (8247, 1), (10105, None)),
    "use_direct_io": ((0, 0), (7718, 1), (7755, 0), (10105, None)),
    "load_mode": ((0, None), (10105, "mmap"), (10364, "auto")),
}
# ik_llama.cpp has its own build numbers, defaults and columns.
_BY_FORK_BUILD: _Eras = {
    "n_gpu_layers": ((0, 99), (3980, 999)),
    "flash_attn": ((0, 0), (3928, 1)),
    "fused_moe": ((0, 0), (3928, 1)),
    "mla_attn": ((0, 0), (3986, 3)),
    "n_batch": ((0, 2048),),
    "use_mmap": ((0, 1),),
    **dict.fromkeys(("repack", "attn_max_batch", "grouped_er", "use_thp", "muge"), ((0, 0),)),
    "ser": ((0, "-1,0"),),
}
_FORK_SETTINGS = frozenset({"mla_attn", "attn_max_batch", "ser", "fused_moe", "grouped_er", "use_thp", "reuse", "muge"})
# Other ways to ask for the same thing. 99 and 999 were the usual ways to say "all layers".
_SYNONYMS: dict[tuple[str, Value], tuple[str, Value]] = {
    ("n_gpu_layers", 99): ("n_gpu_layers", -1),
    ("n_gpu_layers", 999): ("n_gpu_layers", -1),
    ("load_mode", "none"): ("use_mmap", 0),
    ("load_mode", "mmap"): ("use_mmap", 1),
}
# What the page needs to compare a reader's pasted settings as this module would.
SETTING_RULES = {
    "firstBuild": FIRST_BUILD,
    "always": _ALWAYS,
    "byBuild": {key: eras for key, eras in _BY_BUILD.items() if key != "n_gpu_layers"},
    "ofFork": sorted(_FORK_SETTINGS),
    "synonyms": [(*spelling, *meaning) for spelling, meaning in _SYNONYMS.items()],
}
_OTHER_SETTINGS = frozenset(
    {"n_threads", "no_fused_up_gate", "fused_up_gate", "no_ooae", "ooae", "defer_experts"}
    | {"cuda_params", "mqkv", "rcache", "sas", "max_gpu", "fdn"}
)


def is_llama_bench_setting(key: str) -> bool:
    """Return whether llama-bench prints this field. A cell under no header is taken for one of its settings."""
    return key in _ALWAYS or key in _BY_BUILD or key in _FORK_SETTINGS | _OTHER_SETTINGS or key.startswith("column_")


def has_fork_setting(setup: Setup) -> bool:
    return any(
        key in _FORK_SETTINGS or (key == "repack" and 0 < (setup.build.number or 0) < 10000) or value == "graph"
        for key, value in setup.settings
        if is_llama_bench_setting(key)
    )


def is_fork(setup: Setup) -> bool:
    return setup.fork == "ik" or has_fork_setting(setup)


def current_defaults(*, fork: bool) -> dict[str, Value]:
    """Return the defaults of the newest build that is known, as `meant_settings` spells them."""
    defaults = _ALWAYS | _defaults(_BY_FORK_BUILD if fork else _BY_BUILD, sys.maxsize)
    return dict(_SYNONYMS.get(setting, setting) for setting in defaults.items())


def upstream_number(setup: Setup) -> int | None:
    """Return the build number, if it can be taken for upstream's."""
    number = setup.build.number
    return number if number and number >= FIRST_BUILD and not (setup.fork or has_fork_setting(setup)) else None


def default_settings(setup: Setup) -> dict[str, Value]:
    """Return the documented defaults of the build. Where it may be the fork's, those on which the two agree."""
    number = setup.build.number if (setup.build.number or 0) >= FIRST_BUILD else None
    upstream, fork = _defaults(_BY_BUILD, number), _defaults(_BY_FORK_BUILD, number)
    if setup.fork == "maybe":
        return _ALWAYS | {key: value for key, value in upstream.items() if fork.get(key) == value}
    return _ALWAYS | (fork if is_fork(setup) else upstream)


def _defaults(table: _Eras, number: int | None) -> dict[str, Value]:
    known = {key: eras for key, eras in table.items() if number or len(eras) == 1}
    values = {key: next(v for first, v in reversed(eras) if (number or 0) >= first) for key, eras in known.items()}
    return {key: value for key, value in values.items() if value is not None}


@lru_cache(maxsize=4096)
def effective_settings(setup: Setup) -> dict[str, Value]:
    """Return what was printed, over the defaults that a table shows by leaving them out. The rest is unknown."""
    if setup.unread_columns is None:
        return dict(setup.settings)
    unknown = {*setup.unread_columns, "n_gpu_layers"}
    defaults = {key: value for key, value in default_settings(setup).items() if key not in unknown}
    return defaults | dict(setup.settings)


def chosen_settings(setup: Setup) -> Settings:
    """Return the settings that are not the build's default or, where that is unknown, any build's."""
    defaults = {key: [value for _, value in eras] for key, eras in _BY_BUILD.items()}
    defaults |= {key: [value] for key, value in default_settings(setup).items()}
    return tuple((key, value) for key, value in setup.settings if value not in defaults.get(key, ()))


@lru_cache(maxsize=4096)
def meant_settings(setup: Setup) -> dict[str, Value]:
    """Return the effective settings with one spelling for each meaning, which is how two runs are compared."""
    return dict(_SYNONYMS.get(setting, setting) for setting in effective_settings(setup).items())


@lru_cache(maxsize=4096)
def recorded_settings(setup: Setup) -> tuple[str, ...]:
    """Return the names of the settings that the log printed, as `meant_settings` spells them."""
    return tuple(_SYNONYMS.get(setting, setting)[0] for setting in setup.settings)


@lru_cache(maxsize=4096)
def table_columns(setup: Setup) -> frozenset[str] | None:
    """Return the settings that a table shows only because they were set. It is None where all are printed."""
    return None if setup.unread_columns is None else frozenset(recorded_settings(setup)) - HIDDEN


@lru_cache(maxsize=1024)
def varying_settings(setups: frozenset[Setup]) -> list[str]:
    """Return the settings that some of these printed, and in which they differ."""
    known = [effective_settings(setup) for setup in setups]
    printed = {key for setup in setups for key, _ in setup.settings}
    meant = [meant_settings(setup) for setup in setups]  # `-ngl 99` and `-ngl -1` are one value there

    def count(key: str, among: list[dict[str, Value]]) -> int:
        return len({settings[key] for settings in among if key in settings})

    return sorted(key for key in printed if count(key, known) > 1 and count(key, meant) != 1)


def differing_settings(one: Setup, other: Setup) -> list[tuple[str, str, str]]:
    """Return each setting that is known on both sides and differs, with both values as a reader should see them."""
    first, second = meant_settings(one), meant_settings(other)
    keys = sorted(key for key in first.keys() & second.keys() if first[key] != second[key])
    return [(key, _shown(one, key), _shown(other, key)) for key in keys]


def _shown(setup: Setup, key: str) -> str:
    is_printed = key in recorded_settings(setup)
    value = effective_settings(setup).get(key, meant_settings(setup)[key])
    return f"{value}{'' if is_printed else ' (default)'}"
