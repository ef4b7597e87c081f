"""A table of best speeds in words, for Markdown, the chart and readers without JavaScript."""

from collections.abc import Iterator, Sequence

from sitegen.dataset.cells import column_of
from sitegen.dataset.sheets import Dataset, counted_sheets
from sitegen.export.text_tables import TextSection, TextTable
from sitegen.export.wording import SETTINGS, fixed, reading_speed, setting_words, test_words
from sitegen.records import Test
from sitegen.summary.bests import Best, Ratio, best_speeds
from sitegen.summary.opening import default_baseline
from sitegen.summary.tables import KINDS, BestTable, SummaryRow, scoreboard_tables, summary_table


def how(best: Best) -> str:
    """Return the backend and the settings that reached a speed, and whatever qualifies it."""
    backend = best.result.backend
    name = column_of(backend).label if backend.name else backend.variant
    words = [*filter(None, [name]), *(setting_words(*setting) for setting in best.settings)]
    if best.older_build:
        words.append(f"build {best.older_build}")
    remarks = [", ".join(words), best.doubt, best.ties and f"tied with {best.ties} more"]
    return "; ".join(remark for remark in remarks if remark)


def one_ratio(best: Best, baseline: str) -> str | None:
    """Return the ratio that says most about a best speed: one between runs with the same settings, if there is one.

    Where that is a slower run's, it names the run, as in `1.00× (tuned at 22.8 t/s, same settings)`.
    """
    if alike := best.like_for_like:
        if alike.result.tps == best.result.tps:
            return _times(alike)
        column = column_of(alike.result.backend)
        is_same_backend = column.backend == column_of(best.result.backend).backend
        name = column.variant if is_same_backend and column.variant else column.label
        return f"{_times(alike)} ({name} at {reading_speed(alike.result.tps)} t/s, same settings)"
    is_baseline = baseline in column_of(best.result.backend)
    return ratio_text(best) if best.ratio and not is_baseline else None


def ratio_text(best: Best, *, names_depth: bool = False) -> str:
    """Where the best run has no twin in the baseline, the ratio of one that has is given too."""
    if not best.ratio:
        return "–"
    depth = f" at depth {best.result.test.depth:,}" if names_depth else ""
    if not best.ratio.differs:
        return _times(best.ratio) + depth
    others = " and ".join(SETTINGS.get(key, key) for key in best.ratio.differs)
    alike = f"; {_times(best.like_for_like)} with the same settings" if best.like_for_like else ""
    return f"{_times(best.ratio)}{depth} (other {others}{alike})"


def _times(ratio: Ratio) -> str:
    return f"{fixed(ratio.value)}×"


def text_table(table: BestTable, *, at_every_depth: bool = False) -> TextTable:
    """Return the table in words. A ratio is that of the speed beside it, unless those `at_every_depth` are wanted."""
    usual = {kind: test for kind in KINDS if (test := table.usual_test(kind))}
    header = [table.subject, "Machine"] if any(row.machine for row in table.rows) else [table.subject]
    for kind, test in usual.items():
        header += f"{KINDS[kind]} t/s ({test_words(test)})", "How"
        if table.baseline:
            header.append(f"Against {table.baseline}")
    rows = [list(_cells(row, usual, table.baseline, at_every_depth)) for row in table.rows]
    return TextTable(table.title, header, rows)


def _cells(row: SummaryRow, usual: dict[str, Test], baseline: str | None, at_every_depth: bool) -> Iterator[str]:
    yield from filter(None, (row.name, row.machine))
    for kind, test in usual.items():
        if best := row.bests.get(kind):
            speed = reading_speed(best.result.tps)
            yield speed if best.result.test == test else f"{speed} ({test_words(best.result.test, test)})"
            yield how(best) or "–"
        else:
            yield from ("–", "–")
        if baseline and not at_every_depth:
            yield (best and one_ratio(best, baseline)) or "–"
        elif baseline:
            has_depths = any(best.result.test.depth != test.depth for best in row.by_depth[kind])
            yield "; ".join(ratio_text(best, names_depth=has_depths) for best in row.by_depth[kind]) or "–"


def headline_sections(dataset: Dataset, configured: str | None, scores: Sequence[Best]) -> Iterator[TextSection]:
    """Yield the scoreboards and the summaries. `scores` are the bests by machine, where there are several."""
    if boards := [text_table(table) for table in scoreboard_tables(scores).values() if len(table.rows) > 1]:
        yield TextSection("Scoreboard", boards)
    scopes = {"Summary": dataset.machines}
    if len(dataset.experiments) > 1:
        scopes |= {
            f"Summary of {name or 'unlabelled runs'}": machines for name, machines in dataset.experiments.items()
        }
    for title, machines in scopes.items():
        baseline = default_baseline(machines, configured)
        if bests := best_speeds(counted_sheets(machines), by="model", baseline=baseline):
            yield TextSection(title, [text_table(summary_table(bests, baseline=baseline), at_every_depth=True)])
