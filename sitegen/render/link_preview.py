"""What a link to the site shows in a chat or a forum: a sentence and a picture of its headline."""

from typing import NamedTuple

from sitegen.dataset.parts import tool_words
from sitegen.dataset.sheets import Dataset
from sitegen.errors import NothingFoundError
from sitegen.records import LLAMA_BENCH
from sitegen.render.captions import caption_of
from sitegen.sources.project import Project
from sitegen.summary.chart import WIDTH, to_card
from sitegen.summary.finding import comparable_rows, finding
from sitegen.summary.opening import opening_view
from sitegen.summary.png import to_png
from sitegen.summary.request import Choice, choose_table
from sitegen.summary.tables import BestTable

_WIDTH, _HEIGHT = 1200, 630  # the size that Open Graph's readers ask for
_MOST_ROWS = 6


class LinkPreview(NamedTuple):
    finding: str
    png: bytes | None  # None where not even one row fits


def link_preview(project: Project, dataset: Dataset, title: str) -> LinkPreview | None:
    """Return a preview of the scoreboard if the site opens on that, else of the summary. It needs some speed."""
    config = project.config
    by = "machine" if (config.default_view or opening_view(dataset)) == "scoreboard" else "model"
    try:
        table = choose_table(dataset, Choice(by=by), config.baseline)
    except NothingFoundError:
        return None
    sentence, result = finding(table), next(iter(table.rows[0].bests.values())).result
    if result.origin.tool != LLAMA_BENCH:
        sentence += f" Measured with {tool_words(result.origin.tool, result.test.concurrency)}."
    for count in range(_MOST_ROWS, 0, -1):
        few = _few_rows(table, count)
        caption = caption_of(project, few, is_small=True)
        heading = "" if few is table else f"{len(few.rows)} of {len(table.rows):,} shown"
        caption = caption._replace(title=title, lead=sentence, heading=heading)
        if card := to_card(few, caption, WIDTH * _HEIGHT // _WIDTH):
            return LinkPreview(sentence, to_png(card, _WIDTH))
    return LinkPreview(sentence, None)


def _few_rows(table: BestTable, count: int) -> BestTable:
    """Return all rows if there is room, else some at even steps from the fastest to the slowest."""
    if len(table.rows) <= count:
        return table
    rows = comparable_rows(table)[1] or table.rows
    places = {round(step * (len(rows) - 1) / max(1, count - 1)) for step in range(count)}
    return table._replace(rows=[rows[place] for place in sorted(places)])
