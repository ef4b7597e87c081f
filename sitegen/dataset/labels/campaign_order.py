"""Which of a machine's campaigns is the newer one."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from sitegen.dataset.cells import natural
from sitegen.dataset.labels.path_words import Date, date_in, days_of
from sitegen.dataset.sheets import SourceOrder
from sitegen.identity.settings import upstream_number
from sitegen.records import NO_BUILD, Record, Result, distinct

_Key = TypeVar("_Key", bound=Hashable)
_Campaigns = Mapping[str | None, Sequence[Record]]


def order_campaigns(campaigns: _Campaigns, sources: SourceOrder) -> tuple[list[str | None], bool]:
    """Return one machine's campaigns, oldest first, and whether that order is known."""
    if len(campaigns) == 1:
        return list(campaigns), True
    stated = _order_by(campaigns, sources.first) if sources.labelled.issuperset(campaigns) else None
    if order := stated or _order_by_date(campaigns) or order_by_evidence(campaigns, sources):
        return order, True
    # The runs with no date may be the oldest or the newest, but the others still have their order.
    dates = {name: _date(name, records) or Date(0, 0, 0, "") for name, records in campaigns.items()}
    return sorted(campaigns, key=lambda name: (dates[name], sources.last(campaigns[name]), name or "")), False


def order_by_evidence(groups: Mapping[_Key, Sequence[Record]], sources: SourceOrder) -> list[_Key] | None:
    """Order by configured sources, else by the times in the logs, else by build numbers that can be trusted."""
    by_source = _order_by(groups, sources.last) if sources.is_configured else None
    return by_source or _order_by(groups, _latest_time) or _order_by(groups, _highest_number)


def _order_by(
    groups: Mapping[_Key, Sequence[Record]], evidence: Callable[[Sequence[Record]], Any]
) -> list[_Key] | None:
    values = {key: evidence(records) for key, records in groups.items()}
    if None in values.values() or len(set(values.values())) < len(groups):
        return None
    return sorted(groups, key=values.__getitem__)


def _order_by_date(campaigns: _Campaigns) -> list[str | None] | None:
    dates = {name: date for name, records in campaigns.items() if (date := _date(name, records))}
    read = days_of(dates) or {}
    # Only a name that holds the date can break a tie, as `2026-01-05-b` does.
    days = {name: (*day, natural(name) if name and date_in(name) else "") for name, day in read.items()}
    if len(set(days.values())) < len(campaigns):
        return None
    if all(date.year for date in dates.values()):
        return sorted(campaigns, key=days.__getitem__)
    if any(date.year for date in dates.values()):
        return None
    # With no year, they start after their longest pause: November, December, January.
    months = sorted({date.month for date in dates.values()})
    pauses = {month: (month - months[index - 1]) % 12 for index, month in enumerate(months)}
    start = max(months, key=pauses.__getitem__)
    by_month = sorted(campaigns, key=lambda name: ((dates[name].month - start) % 12, days[name]))
    return _order_by(campaigns, _latest_time) or by_month


def _date(name: str | None, records: Sequence[Record]) -> Date | None:
    """Return the date in a campaign's name. One that was renamed still has the date that all its files share."""
    if not name or date_in(name):
        return date_in(name or "")
    dates = (date_in(origin.file) or date_in(origin.source) for origin in distinct(records, "origin"))
    first = next(dates)
    return first if first and all(date == first for date in dates) else None


def _latest_time(records: Sequence[Record]) -> str | None:
    return max((record.time for record in records if isinstance(record, Result) and record.time), default=None)


def _highest_number(records: Sequence[Record]) -> int | None:
    setups = {record.setup for record in records}
    numbers = [upstream_number(setup) for setup in setups if setup.build != NO_BUILD]
    return max(filter(None, numbers)) if numbers and all(numbers) else None
