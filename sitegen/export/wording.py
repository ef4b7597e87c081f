"""Numbers and settings as people read them. `assets/js/core/format.js` says the same on the page."""

import math

from sitegen.dataset.cells import ALL_LAYERS, RowKey, setting_text
from sitegen.records import Value

# What a setting is called, and the option that sets it.
SETTINGS: dict[str, tuple[str, str]] = {
    "flash_attn": ("flash attention", "-fa"),
    "n_batch": ("batch", "-b"),
    "n_ubatch": ("micro-batch", "-ub"),
    "type_k": ("K cache", "-ctk"),
    "type_v": ("V cache", "-ctv"),
    "n_gpu_layers": ("GPU layers", "-ngl"),
    "n_cpu_moe": ("expert layers on the CPU", "-ncmoe"),
    "n_threads": ("threads", "-t"),
    "cpu_mask": ("CPU mask", "-C"),
    "cpu_strict": ("strict CPU placement", "--cpu-strict"),
    "poll": ("polling", "--poll"),
    "split_mode": ("split mode", "-sm"),
    "main_gpu": ("main GPU", "-mg"),
    "tensor_split": ("tensor split", "-ts"),
    "devices": ("devices", "-dev"),
    "tensor_buft_overrides": ("tensor overrides", "-ot"),
    "no_kv_offload": ("cache on the CPU", "-nkvo"),
    "no_op_offload": ("no op offload", "-nopo"),
    "no_host": ("no host buffer", "--no-host"),
    "use_mmap": ("mmap", "-mmp"),
    "use_direct_io": ("direct I/O", "-dio"),
    "load_mode": ("load mode", "-lm"),
    "lazy_mode": ("lazy mode", "-lzm"),
    "embeddings": ("embeddings", "-embd"),
    "fit_target": ("fit target", "-fitt"),
    "fit_min_ctx": ("fit context", "-fitc"),
    "mla_attn": ("MLA mode", "-mla"),
    "attn_max_batch": ("attention batch", "-amb"),
    "fused_moe": ("fused MoE", "-fmoe"),
}
SWITCHES = (
    *("flash_attn", "cpu_strict", "no_kv_offload", "no_op_offload", "no_host", "use_mmap", "use_direct_io"),
    *("embeddings", "fused_moe", "repack"),
)
_POSITIONS: dict[Value, str] = {1: "on", 0: "off", -1: "auto"}


def fixed(value: float, digits: int = 2) -> str:
    """An exact half rounds away from zero, as it does in a browser."""
    is_half = value * 2 ** (digits + 1) % 2 == 1
    return f"{math.nextafter(value, 2 * value) if is_half else value:.{digits}f}"


def format_speed(tps: float, stddev: float | None) -> str:
    """A deviation of zero mostly means one repetition, so it is not shown as one."""
    return f"{fixed(tps)} ± {fixed(stddev)}" if stddev and stddev >= 0.005 else fixed(tps)


def setting_words(key: str, value: Value) -> str:
    text = _POSITIONS.get(value) if key in SWITCHES else "all" if (key, value) == ALL_LAYERS else None
    return f"{SETTINGS.get(key, (key,))[0]} {text or setting_text(value)}"


def row_label(row: RowKey) -> str:
    return f"{row.model} ({detail})" if (detail := row.detail) else row.model
