"""Numbers and settings as people read them. `assets/js/core/format.js` says the same on the page."""

import math
from collections.abc import Sequence

from sitegen.dataset.cells import ALL_LAYERS, Cell, RowKey, column_of, fastest, is_range, setting_text
from sitegen.identity.settings import upstream_number
from sitegen.records import BADGES, Backend, Failure, Result, Test, Value

SETTINGS = {
    "flash_attn": "flash attention",
    "n_batch": "batch",
    "n_ubatch": "micro-batch",
    "type_k": "K cache",
    "type_v": "V cache",
    "cache": "KV cache",
    "n_gpu_layers": "GPU layers",
    "n_cpu_moe": "expert layers on the CPU",
    "n_threads": "threads",
    "cpu_mask": "CPU mask",
    "cpu_strict": "strict CPU placement",
    "poll": "polling",
    "split_mode": "split mode",
    "main_gpu": "main GPU",
    "tensor_split": "tensor split",
    "devices": "devices",
    "tensor_buft_overrides": "tensor overrides",
    "no_kv_offload": "cache on the CPU",
    "no_op_offload": "no op offload",
    "no_host": "no host buffer",
    "use_mmap": "mmap",
    "use_direct_io": "direct I/O",
    "load_mode": "load mode",
    "lazy_mode": "lazy mode",
    "repack": "repacking",
    "embeddings": "embeddings",
    "fit_target": "fit target",
    "fit_min_ctx": "fit context",
    "mla_attn": "MLA mode",
    "attn_max_batch": "attention batch",
    "fused_moe": "fused MoE",
}
SWITCHES = (
    *("flash_attn", "cpu_strict", "no_kv_offload", "no_op_offload", "no_host", "use_mmap", "use_direct_io"),
    *("embeddings", "fused_moe", "repack"),
)
KIND_WORDS = {"pp": "prompts", "tg": "generation"}
VERBS = {"pp": "reads prompts", "tg": "generates"}
_POSITIONS: dict[Value | None, str] = {1: "on", 0: "off", -1: "auto"}


def fixed(value: float, digits: int = 2) -> str:
    """An exact half rounds away from zero, as it does in a browser."""
    is_half = value * 2 ** (digits + 1) % 2 == 1
    return f"{math.nextafter(value, 2 * value) if is_half else value:.{digits}f}"


def format_speed(tps: float, stddev: float | None) -> str:
    """A deviation of zero mostly means one repetition, so it is not shown as one."""
    if stddev and stddev >= 0.005 and tps * 8 % 1 and stddev * 8 % 1:  # no exact half, as in nearly all
        return f"{tps:.2f} ± {stddev:.2f}"
    if not stddev:
        return fixed(tps)
    return f"{fixed(tps)} ± {fixed(stddev) if stddev >= 0.005 else '<0.01'}"


def reading_speed(tps: float) -> str:
    """Return three or four digits: `42,950`, `947`, `27.2`, `8.91`."""
    if tps >= 99.95:
        step = 10 ** max(0, len(fixed(tps, 0)) - 4)
        return f"{int(fixed(tps / step, 0)) * step:,}"
    return fixed(tps, 1 if tps >= 9.995 else 2)


def size_words(gib: float | None) -> str:
    """Return `3.6 GiB` or `136 MiB`, or nothing for a size that is not known."""
    if not gib:
        return ""
    return f"{fixed(gib, 1)} GiB" if gib >= 1 else f"{fixed(gib * 1024, 0)} MiB"


def params_words(billions: float | None) -> str:
    if not billions:
        return ""
    return f"{fixed(billions, 1)}B parameters" if billions >= 0.9995 else f"{fixed(billions * 1000, 0)}M parameters"


def times(ratio: float) -> str:
    """Return `0.045×`, `0.99×`, `1.2×`, `2.25×` or `25.9×`."""
    return f"{reading_speed(ratio) if ratio >= 9.995 else fixed(ratio, 3 if ratio < 0.0995 else 2).removesuffix('0')}×"


def listed(names: Sequence[str], most: int = 3) -> str:
    """Return words such as `a, b and c`, or `a, b, c and 2 more`."""
    *first, last = [*names[:most], f"{len(names) - most} more"] if len(names) > most else names
    return f"{', '.join(first)} and {last}" if first else last


def with_gpus(name: str, gpus: str) -> str:
    """Return a name such as `RTX 4090 (8 GPUs)`. `gpus` is empty for one."""
    return f"{name} ({gpus})" if gpus else name


def slower_words(newest: Result, best: Result) -> str:
    build = upstream_number(newest.setup)
    is_other_build = build and build != upstream_number(best.setup)
    return f"its newest run gives {reading_speed(newest.tps)}" + (f", with build {build}" if is_other_build else "")


def doubt_words(cell: Cell, slower: Result | None = None) -> str | None:
    """Say why the figure of a cell needs care, if it does. `slower` is a newer run that fell far short of it."""
    doubt = next(iter(fastest(cell).setup.warnings), None)
    if len(cell) > 1 and is_range(cell):
        slowest = min(result.tps for result in cell)
        doubt = f"its runs range from {reading_speed(slowest)} to {reading_speed(fastest(cell).tps)}"
    return "; ".join(filter(None, (slower and slower_words(slower, fastest(cell)), doubt))) or None


def need_words(failure: Failure) -> str | None:
    """Say what a run asked for when it ran out of memory, where its log states that."""
    asked = dict(failure.measurements)
    for part, name in (("weights", "the weights"), ("cache", "the cache"), ("compute", "compute buffers")):
        if mib := asked.get(f"needed_{part}_mib"):
            return f"It needed {mib:,.0f} MiB for {name}."
    return None


def test_words(test: Test, usual: Test | None = None) -> str:
    """The title above a speed gives the concurrency of the `usual` test, so only another one is named."""
    words = f"{test.name} at depth {test.depth:,}" if test.depth else test.name
    return f"{words}, total of {test.concurrency} at once" if usual and usual.concurrency != test.concurrency else words


def setting_words(key: str, value: Value | None) -> str:
    text = _POSITIONS.get(value) if key in SWITCHES else "all" if (key, value) == ALL_LAYERS else None
    return f"{'unnamed setting' if key.startswith('column_') else SETTINGS.get(key, key)} {text or setting_text(value)}"


def column_words(backend: Backend) -> str:
    """Return a backend with its variant. It is empty where the logs name neither."""
    return column_of(backend).label if backend.name else backend.variant or ""


def row_label(row: RowKey) -> str:
    """Return a model with what tells this row from its others."""
    words = [*(BADGES.get(badge, badge) for badge in row.badges), *(setting_words(*setting) for setting in row.sweep)]
    return f"{row.model} ({', '.join(words)})" if words else row.model
