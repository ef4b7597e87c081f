"""llama-batched-bench: several sequences at once. Each reads a prompt from an empty context, and then generates."""

from collections.abc import Iterator, Sequence

from sitegen.ingest.formats.row import Row, UnreadableError
from sitegen.ingest.tools.piece import Piece
from sitegen.ingest.tools.steps import Step, read_steps
from sitegen.records import Test


def read_batched(lines: Sequence[str]) -> Iterator[Piece]:
    yield from read_steps(lines, _rows, is_batched=True)
    for number, line in enumerate(lines, 1):
        if "llama_batched_bench: error" in line:
            yield Piece(number, length=0)


def _rows(step: Step) -> Iterator[Row]:
    prompt, reply, sequences = step.count("pp"), step.count("tg"), step.count("pl")
    if not sequences:
        raise UnreadableError("B is 0")
    label = f"PP {prompt}, TG {reply}, B {sequences}"
    readers = 1 if _is_prompt_shared(step, prompt, sequences) else sequences
    writers = 1 if dict(step.facts.settings).get("is_tg_separate") else sequences
    yield from step.rows("speed_pp", Test(prompt, 0, 0, readers), label)
    yield from step.rows("speed_tg", Test(0, reply, prompt, writers), label)


def _is_prompt_shared(step: Step, prompt: int, sequences: int) -> bool:
    """A shared prompt is read once. Where the settings are missing, speed times seconds shows how much was read."""
    stated = dict(step.facts.settings).get("is_pp_shared")
    if stated is not None or not prompt:
        return bool(stated)
    tokens = (step.number("speed_pp") or 0) * (step.number("t_pp") or 0)
    return 0 < tokens < prompt * sequences**0.5
