"""Comparing settings. Markdown prints a setting only when it is not the default, and defaults changed over time."""

from functools import lru_cache

from sitegen.records import Setup, Value

FIRST_BUILD = 1003  # llama-bench's first; anything lower comes from a shallow clone or a packager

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
_BY_BUILD: dict[str, tuple[tuple[int, Value | None], ...]] = {
    "n_batch": ((0, 512), (2413, 2048)),
    "flash_attn": ((0, 0), (9437, -1)),
    "n_cpu_moe": ((0, 0), (6490, None), (8522, 0)),
    "use_mmap": ((0, 1), (7755, 0), (8247, 1), (10105, None)),
    "use_direct_io": ((0, 0), (7718, 1), (7755, 0), (10105, None)),
    "load_mode": ((0, None), (10105, "mmap"), (10364, "auto")),
}
ALL_DEFAULTS = {key: [value] for key, value in _ALWAYS.items()} | {
    key: [value for _, value in eras if value is not None] for key, eras in _BY_BUILD.items()
}
# Columns of ik_llama.cpp, whose build numbers and defaults are its own.
_FORK_SETTINGS = frozenset({"mla_attn", "attn_max_batch", "ser", "fused_moe", "grouped_er", "use_thp", "reuse"})
_OTHER_SETTINGS = frozenset(
    {"n_gpu_layers", "n_threads", "repack", "no_fused_up_gate", "fused_up_gate", "no_ooae", "ooae", "defer_experts"}
    | {"cuda_params", "mqkv", "muge", "rcache", "sas", "max_gpu", "fdn"}
)


def is_own_setting(key: str) -> bool:
    """Whether llama-bench prints this field. A cell under no header is taken for one of its settings."""
    return key in _ALWAYS or key in _BY_BUILD or key in _FORK_SETTINGS | _OTHER_SETTINGS or key.startswith("column_")


def upstream_number(setup: Setup) -> int | None:
    """The build number, if it can be taken for upstream's."""
    number = setup.build.number
    is_fork = any(key in _FORK_SETTINGS or (key == "repack" and (number or 0) < 10000) for key, _ in setup.settings)
    return number if number and number >= FIRST_BUILD and not is_fork else None


def default_settings(setup: Setup) -> dict[str, Value]:
    """The documented defaults of the build."""
    defaults = dict(_ALWAYS)
    if number := upstream_number(setup):
        for key, eras in _BY_BUILD.items():
            value = next(value for first, value in reversed(eras) if number >= first)
            if value is not None:
                defaults[key] = value
    return defaults


@lru_cache(maxsize=4096)
def effective_settings(setup: Setup) -> dict[str, Value]:
    """What was printed, over the defaults that a table shows by leaving them out. What is in neither is unknown."""
    if setup.unread_columns is None:
        return dict(setup.settings)
    return {k: v for k, v in default_settings(setup).items() if k not in setup.unread_columns} | dict(setup.settings)


def differing_settings(one: Setup, other: Setup) -> list[tuple[str, str, str]]:
    """Each setting that is known on both sides and differs, with both values as a reader should see them."""
    first, second = effective_settings(one), effective_settings(other)
    keys = sorted(key for key in first.keys() & second.keys() if first[key] != second[key])
    return [(key, _shown(one, key), _shown(other, key)) for key in keys]


def _shown(setup: Setup, key: str) -> str:
    return f"{effective_settings(setup)[key]}{'' if key in dict(setup.settings) else ' (default)'}"
