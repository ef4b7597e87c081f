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
    """Return the records with `fork` set in the setups of each build that shows signs of the fork."""
    setups: set[Setup] = {setup for setup in distinct(records, "setup") if (setup.build.number or 0) in _NUMBERS}
    if not setups:
        return records
    signs = _signs_by_build([record for record in records if isinstance(record, Result) and record.setup in setups])
    marked = {setup: setup._replace(fork=fork) for setup in setups if (fork := _verdict(signs[setup.build.short]))}
    return with_parts(records, "setup", marked)


def _signs_by_build(results: Sequence[Result]) -> dict[Build, set[str]]:
    """Return what the results of each build point to: "ik", "maybe" or "upstream"."""
    signs: dict[Build, set[str]] = defaultdict(set)
    flash_attention: dict[tuple[Build, Origin], set[object]] = defaultdict(set)
    for result in results:
        build, settings = result.setup.build.short, dict(result.setup.settings)
        if _needs_fork(result):
            signs[build].add("ik")
        if settings.get("n_gpu_layers") == 999:  # its default, which upstream's users pass too
            signs[build].add("maybe")
        if result.setup.unread_columns == () and (build.number or 0) >= _FLASH_ATTENTION_ON:
            flash_attention[build, result.origin].add(settings.get("flash_attn"))
    # A column with one value is printed only if that is not the default.
    for (build, _), values in flash_attention.items():
        if values == {0}:
            signs[build].add("ik")
        elif values == {1}:
            signs[build].add("upstream")
    return signs


def _needs_fork(result: Result) -> bool:
    """Return whether the result has a setting, a depth or a quant that upstream's build of that number lacks."""
    is_early_depth = result.test.depth > 0 and (result.setup.build.number or 0) < _FIRST_DEPTH
    return has_fork_setting(result.setup) or is_early_depth or bool(_QUANT.search(result.model.type or ""))


def _verdict(signs: set[str]) -> str:
    if "upstream" in signs:
        return "maybe" if "ik" in signs else ""
    if "ik" in signs:
        return "ik"
    return "maybe" if signs else ""
