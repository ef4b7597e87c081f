"""A table of best speeds in words, for Markdown, the chart and readers without JavaScript."""

from collections.abc import Iterator, Sequence

from sitegen.dataset.cells import column_of
from sitegen.dataset.sheets import Dataset, counted_sheets
from sitegen.export.text_tables import TextSection, TextTable
from sitegen.export.wording import SETTINGS, column_words, listed, reading_speed, setting_words, test_words, times
from sitegen.identity.settings import default_settings
from sitegen.records import Test
from sitegen.summary.bests import Best, best_speeds
from sitegen.summary.opening import default_baseline
from sitegen.summary.tables import KINDS, BestTable, SummaryRow, scoreboard_tables, summary_table


def setup_words(best: Best) -> list[str]:
    """Return the settings and the build that set a best speed apart from its rivals.

    A default needs no mention, except that of flash attention, which differs between builds.
    """
    defaults = default_settings(best.result.setup)
    chosen = (setting for setting in best.settings if setting[0] == "flash_attn" or setting not in defaults.items())
    return [
        *dict.fromkeys(setting_words(*setting) for setting in chosen),
        *([f"build {best.older_build}"] if best.older_build else []),
    ]


def how_words(best: Best) -> str:
    return ", ".join(filter(None, (column_words(best.result.backend), *setup_words(best))))


def how(best: Best) -> str:
    """Return how a speed was reached, and whatever qualifies it."""
    return "; ".join(filter(None, (how_words(best), best.doubt, f"tied with {best.ties} more" if best.ties else "")))


def ratio_text(best: Best, baseline: str) -> str | None:
    """Return the ratio of this very speed, with what else sets the two runs apart. The baseline's own has none."""
    if not best.ratio or baseline in column_of(best.result.backend):
        return None
    pair, differs = best.ratio
    remarks = ["the runs vary"] if pair.is_unsettled else []
    if differs:
        remarks.append(f"other {listed([SETTINGS.get(key, key) for key in differs])}")
    return ("level" if pair.is_unsettled else times(pair.ratio)) + (f" ({'; '.join(remarks)})" if remarks else "")


def text_table(table: BestTable) -> TextTable:
    usual = {kind: test for kind in KINDS if (test := table.usual_test(kind))}
    header = [table.subject, "Machine"] if any(row.machine for row in table.rows) else [table.subject]
    for kind, test in usual.items():
        header += f"{KINDS[kind]} t/s ({test_words(test)})", "How"
        if table.baseline:
            header.append(f"Against {table.baseline}")
    rows = [list(_cells(row, usual, table.baseline)) for row in table.rows]
    return TextTable(table.title, header, rows)


def _cells(row: SummaryRow, usual: dict[str, Test], baseline: str | None) -> Iterator[str]:
    yield from filter(None, (row.name, row.machine))
    for kind, test in usual.items():
        if best := row.bests.get(kind):
            speed = reading_speed(best.result.tps)
            yield speed if best.result.test == test else f"{speed} ({test_words(best.result.test, test)})"
            yield how(best) or "–"
        else:
            yield from ("–", "–")
        if baseline:
            yield (best and ratio_text(best, baseline)) or "–"


def headline_sections(
    dataset: Dataset, configured: str | None, bests: Sequence[Best], scores: Sequence[Best]
) -> Iterator[TextSection]:
    """Yield the scoreboards and the summaries. `bests` are by model, and `scores` by machine."""
    labels = dataset.labels
    if boards := [text_table(table) for table in scoreboard_tables(scores, labels).values() if len(table.rows) > 1]:
        yield TextSection("Scoreboard", boards)
    if bests:
        baseline = default_baseline(dataset.machines, configured)
        yield TextSection("Summary", [text_table(summary_table(bests, labels, baseline=baseline))])
    for name, machines in dataset.experiments.items() if len(dataset.experiments) > 1 else ():
        baseline = default_baseline(machines, configured)
        if own := best_speeds(counted_sheets(machines), by="model", baseline=baseline):
            table = text_table(summary_table(own, labels, baseline=baseline))
            yield TextSection(f"Summary of {name or 'unlabelled runs'}", [table])
