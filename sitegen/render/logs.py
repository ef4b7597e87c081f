"""Log text for the page. A run is stored once, however many campaigns its results lie in."""

from collections.abc import Iterable

from sitegen.records import Log, RunKey
from sitegen.render.bundles import Bundle, Numbering


def store_logs(numbers: Numbering[RunKey], logs: Iterable[Log], bundle: Bundle) -> None:
    """Store each run that has a number: its file, first line and text, and the numbers of its other pieces."""
    by_run = {log.run: log for log in logs}
    for run in [run for run, log in by_run.items() if log.other_pieces and run in numbers]:
        for piece in by_run[run].other_pieces:
            numbers.setdefault(piece, len(numbers))
    for run in numbers:
        _, text, other_pieces = by_run.get(run) or (run, None, ())  # an imported dataset has none
        pieces = [numbers[piece] for piece in other_pieces if piece in numbers] if other_pieces else ()
        # As bytes, since the encoder would leave a second copy inside every text that is not ASCII.
        bundle.add((run[1], run[2], text and text.encode(), *pieces), len(run[1]) + len(text or ""))
