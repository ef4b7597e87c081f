"""What only a whole table shows: that it is an author's summary, or that one of its speeds lost its end."""

from collections.abc import Iterator, Sequence

from sitegen.ingest.block_reader import lost
from sitegen.ingest.blocks import BadRow, Block, Content, Remark, RowGroup, TableStart, ToolOutput, Typed
from sitegen.ingest.formats import lookalikes
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.headings import is_printed_header
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.records import Build


def without_doubtful_rows(blocks: list[Block]) -> list[Block]:
    """Return the blocks with remarks in place of authors' tables, and of speeds that may have been cut."""
    if not any(_is_doubtful(block.content) for block in blocks):
        return blocks
    return [block for section in _tables(blocks) for block in _without_bare_rows(_without_authors_table(section))]


def _is_doubtful(content: Content) -> bool:
    if isinstance(content, TableStart):
        return content.columns is not None and not is_printed_header(content.columns)
    return isinstance(content, RowGroup) and bool(content.bare)


def _tables(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Yield each table with what follows it, up to the next table or the next run's first line."""
    section: list[Block] = []
    for block in blocks:
        content = block.content
        is_start = isinstance(content, Banner) and content.is_start
        if is_start or isinstance(content, (TableStart, Typed, Build, ToolOutput)) or content == "prompt":
            yield section
            section = []
        section.append(block)
    yield section


def _without_authors_table(blocks: list[Block]) -> list[Block]:
    """A header that is not llama-bench's and has no result below it does not show a run that was cut off."""
    if not blocks or not isinstance(blocks[0].content, TableStart) or not _is_doubtful(blocks[0].content):
        return blocks
    header, *below = blocks
    end = next((at for at, block in enumerate(below) if isinstance(block.content, Symptom)), len(below))
    if any(isinstance(block.content, RowGroup) for block in below[:end]):
        return blocks
    kept = [Block(header.line, "authors_table", above=header.above)]
    if any(isinstance(block.content, BadRow) and block.content.is_bare for block in below[:end]):
        kept.append(Block(header.line, Remark(header.line, lookalikes.OWN_TABLE, is_loss=False, is_of_table=True)))
    for block in below[:end]:
        if not isinstance(block.content, BadRow):
            kept += [] if block.content == "separator" else [block]
        elif not block.content.is_bare:
            kept.append(Block(block.line, block.content.remark))
    return kept + below[end:]


def _without_bare_rows(blocks: list[Block]) -> Iterator[Block]:
    """A speed with no ± in a column whose others have one may have been cut."""
    rows = [row for block in blocks if isinstance(block.content, RowGroup) for row in block.content.rows]
    with_spread = {row.facts.variant for row in rows if row.stddev is not None and row.facts.format == "markdown"}
    for block in blocks:
        content = block.content
        if not isinstance(content, RowGroup) or not content.bare:
            yield block
            continue
        dropped = {row for row in content.bare if row.facts.variant in with_spread}
        if kept := tuple(row for row in content.rows if row not in dropped):
            yield block._replace(content=content._replace(rows=kept))
        for line in sorted(row.line for row in dropped):
            yield Block(
                line, lost(line, "its speed has no ±, as the others in its table have", "Was the row cut short?")
            )
