"""ik_llama.cpp's llama-sweep-bench: one micro-batch and one reply at each depth."""

from collections.abc import Iterator, Sequence

from sitegen.ingest.formats.row import Row
from sitegen.ingest.tools.piece import Piece
from sitegen.ingest.tools.steps import Step, read_steps
from sitegen.records import Test

_MEMORY = ("rss_hwm_mib", "vram_delta_mib")


def read_sweep(lines: Sequence[str]) -> Iterator[Piece]:
    return read_steps(lines, _rows, is_batched=False)


def _rows(step: Step) -> Iterator[Row]:
    prompt, reply, depth = step.count("pp"), step.count("tg"), step.count("n_kv")
    label = f"PP {prompt}, TG {reply}, N_KV {depth}"
    memory = tuple((name, mib) for name in _MEMORY if (mib := step.number(name)) is not None)
    yield from step.rows("speed_pp", Test(prompt, 0, depth), label, memory)
    yield from step.rows("speed_tg", Test(0, reply, depth), label, memory)
