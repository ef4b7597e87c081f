"""Speeds that a machine's memory could not give, such as one whose decimal point has slipped."""

from collections.abc import Sequence
from functools import cache

from sitegen.config import Config
from sitegen.dataset.gpus import gpu_count
from sitegen.identity.models import is_known_dense
from sitegen.records import IMPOSSIBLE, LLAMA_BENCH, Notice, Record, Result

# A server may speculate, and so write several tokens for one pass over the weights. These tools cannot.
_ONE_TOKEN_A_PASS = (LLAMA_BENCH, "batched-bench", "sweep-bench")
# A token reads only one row of the table of embeddings, which is up to a fifth of a small model's file.
_LEAST_SHARE_READ = 0.8


def mark_impossible(records: Sequence[Record], config: Config) -> tuple[list[Record], list[Notice]]:
    """Return the records with a warning on each such result, and the same warnings for the publisher."""
    marked, notices = list(records), []
    if not config.memory_bandwidth_gbs and not any(machine.memory_bandwidth_gbs for machine in config.machine):
        return marked, []
    bandwidth_of = cache(lambda machine: config.of_machine(machine).memory_bandwidth_gbs)
    for place, result in enumerate(records):
        if not isinstance(result, Result) or not (bandwidth := bandwidth_of(result.origin.machine)):
            continue
        needed, peak = _traffic_gbs(result), bandwidth * gpu_count(result)
        if _LEAST_SHARE_READ * needed > peak:
            warning = f"{IMPOSSIBLE}: it needs {needed:,.0f} GB/s of a memory that gives {peak:,g}"
            if not result.setup.is_impossible:
                marked[place] = result._replace(setup=result.setup._replace(warnings=(warning, *result.setup.warnings)))
            advice = "It is no best speed. Check the figure, and memory_bandwidth_gbs."
            notices.append(Notice(f"{warning}. {advice}", *result.origin.file_key, result.line))
    return marked, notices


def _traffic_gbs(result: Result) -> float:
    """Return 0 unless every token reads all the weights from this machine's memory."""
    test, model = result.test, result.model
    is_plain = test.kind == "tg" and test.concurrency == 1 and result.origin.tool in _ONE_TOKEN_A_PASS
    is_remote = "rpc" in model.badges or "RPC" in (result.backend.name or "")
    if not is_plain or is_remote or not model.size_gib or not is_known_dense(model):
        return 0
    return model.size_gib * 2**30 * result.tps / 1e9
