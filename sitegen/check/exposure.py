"""The names that the owner chose and that look private. A site shows those as they are."""

import re

from sitegen.dataset.sheets import Dataset
from sitegen.privacy.names import local_names, name_hider
from sitegen.records import distinct

_MOST = 12
_MAIL_ADDRESS = re.compile(r"\w@[\w-]+\.[A-Za-z]{2,}\.")  # in a file's name, so before its ending
_CHOSEN = ("source", "file", "experiment", "machine", "campaign")


def describe_exposure(dataset: Dataset) -> list[str]:
    """Return the lines that `check` prints about names with a mail address, or this user's or computer's name."""
    records = dataset.records.results_and_failures
    names = {skipped.file for skipped in dataset.records.skipped if skipped.lost}
    for part in ("model.name", "backend.name", "backend.variant", *(f"origin.{label}" for label in _CHOSEN)):
        names |= distinct(records, part) - {None}
    hide = name_hider(local_names())
    found = [f"  {name}" for name in sorted(names) if _MAIL_ADDRESS.search(name) or hide(name) != name]
    if not found:
        return []
    heading = "The site would show these names of yours, which look private. Rename or exclude them if they are:"
    return ["", heading, *found[:_MOST], *(["  and more"] if len(found) > _MOST else [])]
