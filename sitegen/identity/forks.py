"""Which builds are ik_llama.cpp's. Its table is upstream's, with other defaults. One run's sign counts for all."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sitegen.identity.settings import has_fork_setting
from sitegen.records import Build, Origin, Record, Result, Setup, distinct, with_parts

_NUMBERS = range(3300, 6000)  # the fork's builds, with room to grow
_FLASH_ATTENTION_ON = 3928  # from here on, it is the fork's default
_FIRST_DEPTH = 5212  # upstream has no depth before this
_QUANT = re.compile(r" (?:IQ\d_(?:K|KS|KSS|KL|KT|BN)|Q6_0|Q8_KV|I2_S|\w+_R(?:4|8|16))(?!\w)")


def mark_forks(records: Sequence[Record]) -> Sequence[Record]:
    setups: set[Setup] = {setup for setup in distinct(records, "setup") if (setup.build.number or 0) in _NUMBERS}
    if not setups:
        return records
    signs: dict[Build, set[str]] = defaultdict(set)
    attention: dict[tuple[Build, Origin], set[object]] = defaultdict(set)
    for record in records:
        if isinstance(record, Result) and record.setup in setups:
            build, settings = record.setup.build.short, dict(record.setup.settings)
            is_early_depth = record.test.depth and (build.number or 0) < _FIRST_DEPTH
            if has_fork_setting(record.setup) or is_early_depth or _QUANT.search(record.model.type or ""):
                signs[build].add("ik")
            if settings.get("n_gpu_layers") == 999:  # its default, which upstream's users pass too
                signs[build].add("maybe")
            if record.setup.unread_columns == () and (build.number or 0) >= _FLASH_ATTENTION_ON:
                attention[build, record.origin].add(settings.get("flash_attn"))
    # A column with one value is printed only if that is not the default.
    for (build, _), values in attention.items():
        signs[build] |= {"ik"} if values == {0} else {"upstream"} if values == {1} else set()
    marked = {setup: setup._replace(fork=fork) for setup in setups if (fork := _verdict(signs[setup.build.short]))}
    return with_parts(records, "setup", marked)


def _verdict(signs: set[str]) -> str:
    if "upstream" in signs:
        return "maybe" if "ik" in signs else ""
    return min(signs, default="")
