"""Logs pile up in a folder for each night. These are the runs that a later night has left behind."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from string import digits

from sitegen.dataset.cells import natural, row_of
from sitegen.dataset.labels.path_words import Day, date_in, days_of, words_of
from sitegen.dataset.sheets import Dataset
from sitegen.identity.runs import chosen_setup
from sitegen.records import Record, Result, distinct

_FOLDER_NUMBER = re.compile(r"\d+(?=/|$)")


def of_earlier_nights(old: Dataset, new: Dataset, added: Collection[Record]) -> set[Record]:
    """`added` are the records of NEW that OLD does not hold."""
    records: list[Record] = [*new.records.results, *new.records.failures]
    tools = {file_name(origin.file): origin.tool for origin in distinct(old.records.results, "origin")}
    # A log that gave nothing, as when the program is missing, still shows that its night has come.
    fruitless = {skipped.file for skipped in new.records.skipped if file_name(skipped.file) in tools}
    fruitless -= {origin.file for origin in distinct(records, "origin")}
    fruitless -= {skipped.file for skipped in old.records.skipped}
    days = _days({*(origin.file for origin in distinct(records, "origin")), *fruitless})
    started = {(record.origin.tool, record.origin.file) for record in added}
    started |= {(tools[file_name(file)], file) for file in fruitless}
    newest = dict(sorted((tool, days[file]) for tool, file in started if file in days))
    dated = (record for record in records if record.origin.file in days and record.origin.tool in newest)
    return {
        *(record for record in dated if record not in added and days[record.origin.file] < newest[record.origin.tool]),
        *_before_fruitless_logs(records, fruitless, days),
        *_in_earlier_numbered_folders(old, added),
    }


def _days(files: Iterable[str]) -> Mapping[str, Day]:
    """Return the day of each file whose folder has a date with a year."""
    dates = {file: date_in(file.rpartition("/")[0]) for file in files}
    return days_of({file: date for file, date in dates.items() if date and date.year}) or {}


def _before_fruitless_logs(records: list[Record], fruitless: set[str], days: Mapping[str, Day]) -> list[Record]:
    """Return the records of the logs that a later night wrote again, with nothing in them."""

    def age(file: str) -> tuple[Day, str]:
        return days.get(file, (0, 0, 0)), natural(file)

    latest = {_unnumbered(file): file for file in sorted(fruitless, key=age)}
    if not latest:
        return []
    files = {origin.file for origin in distinct(records, "origin")}
    earlier = {file for file in files if age(file) < age(latest.get(_unnumbered(file), file))}
    return [record for record in records if record.origin.file in earlier]


def _in_earlier_numbered_folders(old: Dataset, added: Collection[Record]) -> Iterable[Record]:
    """Yield the new runs of a folder such as `night9`, where `night10` ran some of their tests again."""
    known = {origin.folder for origin in distinct(old.records.results, "origin")}
    series = {_FOLDER_NUMBER.sub("#", folder, count=1) for folder in known}
    nights: dict[Hashable, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for record in added:
        folder = record.origin.folder
        if folder not in known and not date_in(folder) and (name := _FOLDER_NUMBER.sub("#", folder, count=1)) in series:
            nights[record.origin.tool, record.origin.machine, name][folder].append(record)
    for folders in nights.values():
        *earlier, newest = (folders[folder] for folder in sorted(folders, key=natural))
        repeated = _tests(newest)
        yield from (record for night in earlier if repeated & _tests(night) for record in night)


def _tests(records: list[Record]) -> set[Hashable]:
    results = (record for record in records if isinstance(record, Result))
    return {(row_of(result), result.backend.name, result.test, chosen_setup(result.setup)) for result in results}


def _unnumbered(file: str) -> Hashable:
    """Return what the logs of different nights share: their name, and their folder without its date or number."""
    folder, _, name = file.rpartition("/")
    return tuple(word.key.rstrip(digits) for word in words_of(folder)), name


def file_name(file: str) -> str:
    return file.rpartition("/")[2]
