"""A table of best speeds as an SVG bar chart that needs no other file, and brings its own background to any page."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from sitegen.export.wording import reading_speed, test_words
from sitegen.records import Test
from sitegen.summary.bests import Best
from sitegen.summary.tables import KINDS, BestTable, SummaryRow
from sitegen.summary.text import how, ratio_text
from sitegen.summary.wrapping import text_width, wrap

WIDTH = 900  # pixels, as all lengths here
_MARGIN, _GUTTER, _PADDING, _BAR, _FIGURE = 24, 20, 6, 13, 58  # the last is the room for a bar's number
_NARROWEST_NAMES, _WIDEST_NAMES = 120, 290
_MOST_PADDING = 28
_ROOM = WIDTH - 2 * _MARGIN
_FONT_SIZES = {"title": 20, "lead": 14, "name": 13, "bold": 13, "note": 11, "ratio": 11}
_LINE_SPACING = 1.35
_STYLE = (
    "text{font:13px Inter,-apple-system,BlinkMacSystemFont,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1f2328}"
    + "".join(f".{style}{{font-size:{size}px}}" for style, size in _FONT_SIZES.items())
    + ".paper{fill:#fff;stroke:#d1d9e0}.rule{stroke:#e6eaef}.title,.bold{font-weight:600}"
    ".note{fill:#59636e}.pp{fill:#0072b2}.tg{fill:#d55e00}"
    "@media(prefers-color-scheme:dark){text{fill:#f0f6fc}.paper{fill:#0d1117;stroke:#3d444d}.rule{stroke:#262c36}"
    ".note{fill:#9198a1}.pp{fill:#56b4e9}.tg{fill:#f0894a}}"
)
_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")


class Caption(NamedTuple):
    """What a picture says besides its table, so that it can be read far from its site."""

    title: str
    facts: Sequence[str]  # a paragraph each, under the bars
    hardware: Mapping[str | None, str]  # by machine, for those that neither their name nor the facts describe
    heading: str = ""  # above the names


class _Block(NamedTuple):
    """Some SVG elements, and where they end."""

    elements: list[str]
    bottom: int


class _Panel(NamedTuple):
    """The column of bars for one kind of test."""

    kind: str
    test: Test
    left: int
    room: int
    highest_tps: float


def to_svg(table: BestTable, caption: Caption) -> str:
    chart = _chart(table, caption, _PADDING)
    height = chart.bottom
    paper = f'<rect class="paper" x=".5" y=".5" width="{WIDTH - 1}" height="{height - 1}" rx="8"/>'
    return _document(caption.title, height, [paper, *chart.elements])


def to_card(table: BestTable, caption: Caption, height: int) -> str | None:
    """Return the chart at a given height and with no paper, or None where its rows do not fit."""
    spare = height - _chart(table, caption, _PADDING).bottom
    if spare < 0:
        return None
    more_padding = min(spare // (2 * len(table.rows)), _MOST_PADDING - _PADDING)
    chart = _chart(table, caption, _PADDING + more_padding, spare - 2 * len(table.rows) * more_padding)
    return _document(caption.title, height, chart.elements)


def _document(title: str, height: int, elements: list[str]) -> str:
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" role="img"'
        f' width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">'
    )
    return "\n".join([opening, f"<title>{_safe(title)}</title><style>{_STYLE}</style>", *elements, "</svg>\n"])


def _chart(table: BestTable, caption: Caption, padding: int, gap: int = 0) -> _Block:
    """Lay the parts out from top to bottom, with `padding` above and below each row and a `gap` above the facts."""
    panels = _panels(table, caption)
    blocks = [_text(caption.title, "title", _MARGIN, _MARGIN - 6, _ROOM)]
    for sentence in table.sentences:
        blocks.append(_text(sentence, "lead", _MARGIN, blocks[-1].bottom + 2, _ROOM))
    blocks.append(_headings(caption, panels, blocks[-1].bottom + 12))
    top = blocks[-1].bottom + _PADDING
    for row in table.rows:
        name = _name(row, caption, top + padding, panels[0].left - _GUTTER - _MARGIN)
        filled = [panel for panel in panels if panel.kind in row.bests]
        bars = [_bar(row.bests[panel.kind], table.baseline, panel, top + padding) for panel in filled]
        blocks += _rule(top), _joined([name, *bars])
        top = blocks[-1].bottom + padding
    blocks.append(_rule(top))
    bottom = top + gap + 8
    for fact in caption.facts:
        blocks.append(_text(fact, "note", _MARGIN, bottom + 2, _ROOM))
        bottom = blocks[-1].bottom
    return _joined(blocks)._replace(bottom=bottom + 14)


def _panels(table: BestTable, caption: Caption) -> list[_Panel]:
    """The bars share the room that the names leave."""
    widths = [text_width(_numbered(row), _FONT_SIZES["name"]) for row in table.rows]
    widths += [text_width(_under_name(row, caption), _FONT_SIZES["note"]) for row in table.rows]
    names = min(_WIDEST_NAMES, max(_NARROWEST_NAMES, int(max(widths)) + 1))
    tests = {kind: test for kind in KINDS if (test := table.usual_test(kind))}
    step = (_ROOM - names) // len(tests)
    panels = []
    for place, (kind, test) in enumerate(tests.items()):
        highest_tps = max(row.bests[kind].result.tps for row in table.rows if kind in row.bests)
        panels.append(_Panel(kind, test, _MARGIN + names + _GUTTER + place * step, step - _GUTTER, highest_tps))
    return panels


def _headings(caption: Caption, panels: list[_Panel], top: int) -> _Block:
    headings = [_text(caption.heading, "note", _MARGIN, top + 2, panels[0].left - _MARGIN)]
    for panel in panels:
        text = f"{KINDS[panel.kind]} ({test_words(panel.test)}), t/s"
        headings.append(_text(text, "bold", panel.left, top, panel.room))
    return _joined(headings)


def _name(row: SummaryRow, caption: Caption, top: int, room: int) -> _Block:
    name = _text(_numbered(row), "name", _MARGIN, top, room)
    return _joined([name, _text(_under_name(row, caption), "note", _MARGIN, name.bottom, room)])


def _numbered(row: SummaryRow) -> str:
    return f"{row.rank}. {row.name}" if row.rank else row.name


def _under_name(row: SummaryRow, caption: Caption) -> str:
    machine = next(iter(row.bests.values())).line.machine
    return " · ".join(filter(None, (row.machine, caption.hardware.get(machine))))


def _bar(best: Best, baseline: str | None, panel: _Panel, top: int) -> _Block:
    width = max(1, round((panel.room - _FIGURE) * best.result.tps / (panel.highest_tps or 1)))
    bar = f'<rect class="{panel.kind}" x="{panel.left}" y="{top + 2}" width="{width}" height="{_BAR}" rx="2"/>'
    figure = _text(reading_speed(best.result.tps), "bold", panel.left + width + 6, top, _ROOM)
    notes = [] if best.result.test == panel.test else [test_words(best.result.test, panel.test)]
    notes.append(how(best))
    note = _text(" · ".join(notes), "note", panel.left, figure.bottom, panel.room)
    ratio = baseline and ratio_text(best, baseline)
    against = _text(f"Against {baseline}: {ratio}" if ratio else "", "ratio", panel.left, note.bottom, panel.room)
    return _joined([_Block([bar], top), figure, note, against])


def _rule(top: int) -> _Block:
    return _Block([f'<path class="rule" d="M{_MARGIN} {top + 0.5}h{_ROOM}"/>'], top)


def _text(text: str, style: str, left: int, top: int, room: int) -> _Block:
    size = _FONT_SIZES[style]
    line_height = round(size * _LINE_SPACING)
    lines = wrap(text, size, room)
    elements = [
        f'<text class="{style}" x="{left}" y="{top + size + number * line_height}">{_safe(line)}</text>'
        for number, line in enumerate(lines)
    ]
    return _Block(elements, top + len(lines) * line_height)


def _joined(blocks: list[_Block]) -> _Block:
    return _Block([element for block in blocks for element in block.elements], max(block.bottom for block in blocks))


def _safe(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))
