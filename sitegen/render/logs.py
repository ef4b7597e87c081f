"""Log text for the page. A run is stored once, however many campaigns its results lie in."""

from collections.abc import Iterable

from sitegen.records import Log, RunKey
from sitegen.render.bundles import Bundle, Numbering
from sitegen.sources.submissions import Repository


def store_logs(numbers: Numbering[RunKey], logs: Iterable[Log], bundle: Bundle, repository: Repository | None) -> None:
    """Store each run that has a number: its file, first line, text and address, and the numbers of its other pieces."""
    by_run = {log.run: log for log in logs}
    for log in [log for log in by_run.values() if log.other_pieces and log.run in numbers]:
        for piece in log.other_pieces:
            numbers.setdefault(piece, len(numbers))
    for run in numbers:
        source, file, first_line = run
        link = repository and repository.file_link(source, file)
        stored = by_run.get(run)
        if stored is None:  # an imported dataset has no text
            bundle.add((file, first_line, None, link), len(file))
            continue
        pieces = [numbers[piece] for piece in stored.other_pieces if piece in numbers]
        # As bytes, since the encoder would leave a second copy inside every text that is not ASCII.
        bundle.add((file, first_line, stored.text.encode(), link, *pieces), len(file) + len(stored.text))
