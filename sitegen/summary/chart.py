"""A table of best speeds as an SVG bar chart that needs no other file, and brings its own background to any page."""

import re
from collections.abc import Iterator
from html import escape

from sitegen.export.wording import reading_speed, test_words
from sitegen.records import Test
from sitegen.summary.bests import Best
from sitegen.summary.tables import KINDS, SummaryRow, Table
from sitegen.summary.text import how, ratio_text

_WIDTH, _MARGIN, _NAMES, _TOP, _ROW, _GUTTER = 900, 20, 290, 74, 42, 16  # pixels
_FIGURE = 72  # the room for a bar's number
_STYLE = (
    "text{font:13px -apple-system,BlinkMacSystemFont,'Segoe UI',Helvetica,Arial,sans-serif;fill:#1f2328}"
    ".paper{fill:#fff;stroke:#d1d9e0}.rule{stroke:#e6eaef}.title{font-size:16px}.title,.bold{font-weight:600}"
    ".note{font-size:11px;fill:#59636e}.pp{fill:#0072b2}.tg{fill:#d55e00}"
    "@media(prefers-color-scheme:dark){text{fill:#f0f6fc}.paper{fill:#0d1117;stroke:#3d444d}.rule{stroke:#262c36}"
    ".note{fill:#9198a1}.pp{fill:#56b4e9}.tg{fill:#f0894a}}"
)
_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")


def to_svg(table: Table) -> str:
    title, height = _safe(table.title), _TOP + _ROW * len(table.rows) + 8
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" role="img"'
        f' width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        f'<rect class="paper" x=".5" y=".5" width="{_WIDTH - 1}" height="{height - 1}" rx="8"/>',
        f'<text class="title" x="{_MARGIN}" y="32">{title}</text>',
    ]
    for index, row in enumerate(table.rows):
        top = _TOP + _ROW * index
        parts.append(f'<path class="rule" d="M{_MARGIN} {top}H{_WIDTH - _MARGIN}"/>')
        parts.append(_text("", _MARGIN, top + (18 if row.machine else 25), row.name, _NAMES // 7))
        if row.machine:
            parts.append(_text("note", _MARGIN, top + 34, row.machine, _NAMES // 6))
    tests = {kind: test for kind in KINDS if (test := table.usual_test(kind))}
    room = (_WIDTH - _NAMES - 2 * _MARGIN) // len(tests)
    for place, (kind, test) in enumerate(tests.items()):
        parts += _panel(table, kind, test, _MARGIN + _NAMES + _GUTTER + place * room, room - _GUTTER)
    return "\n".join([*parts, "</svg>\n"])


def _panel(table: Table, kind: str, usual: Test, left: int, room: int) -> Iterator[str]:
    longest = max(row.bests[kind].result.tps for row in table.rows if kind in row.bests) or 1
    yield _text("bold", left, _TOP - 10, f"{KINDS[kind]} ({test_words(usual)}), t/s", room // 6)
    for index, row in enumerate(table.rows):
        top = _TOP + _ROW * index
        if best := row.bests.get(kind):
            width = max(1, round((room - _FIGURE) * best.result.tps / longest))
            yield f'<rect class="{kind}" x="{left}" y="{top + 7}" width="{width}" height="13" rx="2"/>'
            yield _text("bold", left + width + 6, top + 18, reading_speed(best.result.tps), _FIGURE)
            yield _text("note", left, top + 34, _note(table, row, best, usual), round(room / 6))


def _note(table: Table, row: SummaryRow, best: Best, usual: Test) -> str:
    """With a baseline, the note has the highest ratio among runs that are otherwise alike."""
    alike = [deeper for deeper in row.by_depth[best.kind] if deeper.ratio and not deeper.ratio.differs]
    highest = max(alike, key=lambda deeper: deeper.ratio.value if deeper.ratio else 0, default=best)
    notes = [] if best.result.test == usual else [test_words(best.result.test)]
    if highest.ratio:
        notes.append(f"{ratio_text(highest, names_depth=highest is not best)} over {table.baseline}")
    return " · ".join([*notes, how(best)])


def _text(style: str, x: int, y: int, text: str, most: int) -> str:
    shown = _safe(text) if len(text) <= most else f"{_safe(text[: most - 1])}…<title>{_safe(text)}</title>"
    return f'<text class="{style}" x="{x}" y="{y}">{shown}</text>'


def _safe(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text))
