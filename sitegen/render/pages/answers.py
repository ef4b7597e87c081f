"""The sentences that a page opens with."""

from collections.abc import Sequence

from sitegen.dataset.sheets import Dataset
from sitegen.export.wording import VERBS, column_words, reading_speed, test_words
from sitegen.records import LLAMA_BENCH, UNRECORDED
from sitegen.summary.bests import Best


def fastest_bests(rows: Sequence[Sequence[Best | None]]) -> list[Best]:
    """Return the highest generation speed of some rows, and the highest prompt speed."""
    columns = ([best for best in bests if best] for bests in zip(*rows, strict=True))
    return [max(bests, key=lambda best: best.result.tps) for bests in columns if bests]


def answer_sentence(subject: str, best: Best, place: str, remarks: Sequence[str | None] = ()) -> str:
    """Return words such as `heron generates up to 113 t/s on the RTX 3090 (Q4_0, vulkan).`"""
    result = best.result
    is_usual = result.test.is_usual and not result.test.depth
    tool = None if result.origin.tool == LLAMA_BENCH else f"measured with {result.origin.tool}"
    at_once = f"total of {result.test.concurrency} at once" if result.test.concurrency > 1 else None
    test = None if is_usual else test_words(result.test)
    details = ", ".join(filter(None, (*remarks, best.line.gpus, column_words(result.backend), test, at_once, tool)))
    details = "; ".join(filter(None, (details, best.doubt)))
    verb = "generates" if best.kind == "tg" else f"{VERBS['pp']} at"
    return f"{subject} {verb} up to {reading_speed(result.tps)} t/s{place}{details and f' ({details})'}."


def machine_words(dataset: Dataset, best: Best) -> str:
    """Return words such as ` on the RTX 3090`. They are empty where the logs do not say."""
    label = dataset.labels[best.line.machine]
    if label.startswith(UNRECORDED):
        return ""
    return (
        f" on {label}" if label == best.line.machine and "machine" not in best.result.inferred else f" on the {label}"
    )
