"""What a link to the site shows in a chat or a forum: a sentence and a picture of its headline."""

from collections.abc import Sequence
from typing import NamedTuple

from sitegen.dataset.parts import tool_words
from sitegen.dataset.sheets import Dataset
from sitegen.errors import NothingFoundError
from sitegen.records import LLAMA_BENCH
from sitegen.render.captions import caption_of
from sitegen.sources.project import Project
from sitegen.summary.bests import Best
from sitegen.summary.chart import WIDTH, to_card
from sitegen.summary.lead import top_speed_sentence
from sitegen.summary.png import to_png
from sitegen.summary.request import opening_table
from sitegen.summary.tables import BestTable, SummaryRow, summary_table

_WIDTH, _HEIGHT = 1200, 630  # the size that Open Graph's readers ask for
_MOST_ROWS = 6


class LinkPreview(NamedTuple):
    finding: str
    png: bytes | None  # None where not even one row fits


def link_preview(project: Project, dataset: Dataset, title: str) -> LinkPreview | None:
    """Return a preview of the scoreboard if the site opens on that, else of the summary. It needs some speed."""
    try:
        table = opening_table(dataset, project.config)
    except NothingFoundError:
        return None
    sentences, result = (
        list(table.sentences[:2]) or [top_speed_sentence(table)],
        next(iter(table.rows[0].bests.values())).result,
    )
    if result.origin.tool != LLAMA_BENCH:
        sentences[-1] += f" Measured with {tool_words(result.origin.tool, result.test.concurrency)}."
    return LinkPreview(" ".join(sentences), _picture(project, dataset, table._replace(sentences=sentences), title))


def page_picture(project: Project, dataset: Dataset, bests: Sequence[Best], title: str, sentence: str) -> bytes | None:
    """Return the picture for the page of a model or a machine."""
    return _picture(project, dataset, summary_table(bests, dataset.labels)._replace(sentences=[sentence]), title)


def _picture(project: Project, dataset: Dataset, table: BestTable, title: str) -> bytes | None:
    for count in range(min(_MOST_ROWS, len(table.rows)), 0, -1):
        few = _first_rows(table, count)
        heading = "" if count == len(table.rows) else f"The {count} fastest of {len(table.rows):,}"
        caption = caption_of(project, dataset, few, is_small=True)._replace(title=title, heading=heading)
        if card := to_card(few, caption, WIDTH * _HEIGHT // _WIDTH):
            return to_png(card, _WIDTH)
    return None


def _first_rows(table: BestTable, count: int) -> BestTable:
    """Return all rows if there is room, else the fastest in the usual test of generation, or of prompts."""
    if len(table.rows) <= count or table.subject == "Machine":
        return table._replace(rows=table.rows[:count])
    test = table.usual_test("tg") or table.usual_test("pp")

    def speed(row: SummaryRow) -> float:
        return max((best.result.tps for best in row.bests.values() if best.result.test == test), default=0)

    return table._replace(rows=sorted(table.rows, key=speed, reverse=True)[:count])
