"""A text into runs, one stage after the other: lines, blocks, runs, and what stands above each run."""

from collections.abc import Sequence
from typing import NamedTuple

from sitegen.ingest.block_reader import read_blocks
from sitegen.ingest.blocks import BadRow, Block, Remark, ToolOutput
from sitegen.ingest.context import with_context
from sitegen.ingest.doubtful_tables import without_doubtful_rows
from sitegen.ingest.formats import json_records
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.run import Cut, Run
from sitegen.ingest.runs import cut_into_runs
from sitegen.ingest.text.notebook import is_notebook, transcript
from sitegen.ingest.text.repair import repaired_lines
from sitegen.ingest.tools.known import find_pieces

_RECENT_REMARKS = 20


class ParsedText(NamedTuple):
    runs: Sequence[Run]  # every stretch of output that may be a run
    remarks: Sequence[Remark]
    has_other_text: bool = False  # It is a note or a transcript, and not just a saved log.


def parse_text(text: str, file: str = "") -> ParsedText:
    try:
        text = transcript(text) if is_notebook(text) else text
    except UnreadableError as error:
        return ParsedText([], [Remark(None, str(error), is_loss=True)])
    try:
        text, records, empty = json_records.lift_records(text)
    except UnreadableError as error:
        return ParsedText([], [Remark(None, f"{error}. Save llama-bench's own output instead.", is_loss=True)])
    lines = repaired_lines(text)
    tool_output = {position: ToolOutput(*found) for position, found in find_pieces(lines).items()}
    read = read_blocks(lines, records, tool_output)
    blocks = without_doubtful_rows(read.blocks)
    runs, has_other_text = cut_into_runs(blocks, file, lines.numbers[-1])
    if text.strip() == "[":
        runs = [run._replace(cut=Cut(1, "the JSON array is never closed")) for run in runs]
    remarks = [Remark(None, f"{empty:,} of the wrapper's records hold no result.", is_loss=False)] if empty else []
    runs = with_context(runs, ends_with_file=read.ends_with_model_file)
    return ParsedText(runs, [*remarks, *_remarks(blocks)], has_other_text)


def _remarks(blocks: Sequence[Block]) -> list[Remark]:
    """Return every loss, but say only once in a while why some other text is not read."""
    remarks: list[Remark] = []
    for block in blocks:
        remark = block.content.remark if isinstance(block.content, BadRow) else block.content
        if not isinstance(remark, Remark):
            continue
        is_new = all(earlier.reason != remark.reason for earlier in remarks[-_RECENT_REMARKS:])
        if remark.is_loss or remark.is_of_table or is_new:
            remarks.append(remark)
    return remarks
