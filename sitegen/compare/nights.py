"""Logs pile up in a folder for each night. These are the runs that a later night has left behind."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from string import digits

from sitegen.dataset.cells import natural, row_of
from sitegen.dataset.labels.path_words import Day, date_in, days_of, words_of
from sitegen.dataset.sheets import Dataset
from sitegen.identity.files import base_name
from sitegen.identity.runs import chosen_setup
from sitegen.records import Record, Result, distinct

_FOLDER_NUMBER = re.compile(r"\d+(?=/|$)")


def of_earlier_nights(old: Dataset, new: Dataset, added: Collection[Record]) -> set[Record]:
    """`added` are the records of NEW that OLD does not hold."""
    records = new.records.results_and_failures
    files = {origin.file for origin in distinct(records, "origin")}
    tools = {base_name(origin.file): origin.tool for origin in distinct(old.records.results, "origin")}
    # A log that gave nothing, as when the program is missing, still shows that its night has come.
    fruitless = {skipped.file for skipped in new.records.skipped if base_name(skipped.file) in tools}
    fruitless -= files | {skipped.file for skipped in old.records.skipped}
    days = _days(files | fruitless)
    started = {(record.origin.tool, record.origin.file) for record in added}
    started |= {(tools[base_name(file)], file) for file in fruitless}
    newest = dict(sorted((tool, days[file]) for tool, file in started if file in days))
    dated = (record for record in records if record.origin.file in days and record.origin.tool in newest)
    rewritten = _before_fruitless_logs(files, fruitless, days)
    return {
        *(record for record in dated if record not in added and days[record.origin.file] < newest[record.origin.tool]),
        *(record for record in records if record.origin.file in rewritten),
        *_in_earlier_numbered_folders(old, added),
    }


def _days(files: Iterable[str]) -> Mapping[str, Day]:
    """Return the day of each file whose folder has a date with a year."""
    dates = {file: date_in(file.rpartition("/")[0]) for file in files}
    return days_of({file: date for file, date in dates.items() if date and date.year}) or {}


def _before_fruitless_logs(files: set[str], fruitless: set[str], days: Mapping[str, Day]) -> set[str]:
    """Return the logs that a later night wrote again, with nothing in them."""

    def age(file: str) -> tuple[Day, str]:
        return days.get(file, (0, 0, 0)), natural(file)

    latest = {_unnumbered(file): file for file in sorted(fruitless, key=age)}
    if not latest:
        return set()
    return {file for file in files if age(file) < age(latest.get(_unnumbered(file), file))}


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
