"""An owner's own records into results, by the fields that the configuration names. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from sitegen.identity.files import file_stem
from sitegen.ingest.formats.row import UnreadableError, make_settings, parse_count
from sitegen.ingest.naming.labels import Labels, Naming, label_file
from sitegen.ingest.naming.model_names import name_from_path
from sitegen.ingest.naming.quants import quant_in_name
from sitegen.ingest.own_numbers import decimal_marks, read_number
from sitegen.ingest.own_records import MismatchError, OwnRecord, csv_records, json_fields, json_records
from sitegen.records import (
    Backend,
    FieldMap,
    Findings,
    Model,
    Notice,
    Origin,
    Result,
    Rules,
    Setup,
    Skipped,
    Test,
)

_MOST_REPORTED = 200  # records of one file
_LONGEST_TEXT = 300  # characters
_NOT_TEXT = re.compile("[\0-\x1f\ud800-\udfff]")
_EPOCH = re.compile(r"(\d{10})(?:\d{3}|\.\d++)?")  # in seconds or milliseconds
_IN_FILE_NAME = re.compile(r"(\d{4}-?\d\d-?\d\d)[T_ -](\d\d)[-_]?(\d\d)[-_]?(\d\d)")
_WHOLE_DATE = re.compile(r"\d{8}|\d{4}\W\w++\W++\d|\w\W++\w++\W++\d{4}")


def read_own_file(file: str, text: str, naming: Naming, field_map: FieldMap) -> Findings:
    """Return a result for each speed of each record, a failed request's 0 too. `combine_samples` makes cells of them.

    A file that lacks a named path or field raises MismatchError.
    """
    is_csv = file.lower().endswith((".csv", ".tsv"))
    names = [name for name in field_map.fields.values() if isinstance(name, str)]
    records = list(csv_records(text, names) if is_csv else json_records(text, field_map.records))
    if not records and is_csv:
        return Findings(skipped=[Skipped(naming.source, file, None, "a header with no records under it.")])
    if not records:
        raise MismatchError(f"records at {field_map.records!r}" if field_map.records else "records", json_fields(text))
    spellings = _spellings(names, records, naming.rules)
    labels = label_file(file, naming)
    origin = Origin(naming.source, file, 1, labels.machine, labels.campaign, labels.experiment, tool=field_map.tool)
    form = "csv" if is_csv else "json" if file.lower().endswith(".json") else "jsonl"
    layout = _Layout(origin, labels, form, naming.rules, field_map.fields, spellings, _marks(records, spellings))
    found: list[Result] = []
    lost, untimed = [], []
    for record in records:
        reader = _Reader(record, layout)
        try:
            found += list(reader.samples())
            if (written := reader.mapped("time")) and not reader.time():
                message = f"the time {written[:40]!r} is ambiguous or no date, so it is left out. Write 2026-05-15."
                untimed.append(Notice(message, naming.source, file, record.line))
        except UnreadableError as error:
            reason = f"{record.place or 'this record'} cannot be read: {error}; skipped. Mend it, or remove it."
            lost.append(Skipped(naming.source, file, record.line, reason))
    if len(lost) > _MOST_REPORTED:
        more = f"{len(lost) - _MOST_REPORTED:,} more records from here on cannot be read. Check the whole file."
        lost[_MOST_REPORTED:] = [lost[_MOST_REPORTED]._replace(reason=more)]
    return Findings.join([Findings(results=found, warnings=untimed[:1]), *map(Findings.lost, lost)])


def _marks(records: Sequence[OwnRecord], spellings: Mapping[str, str]) -> dict[str, set[str]]:
    columns = {name: [record.fields.get(spelling) for record in records] for name, spelling in spellings.items()}
    return decimal_marks(
        {name: [cell.strip() for cell in cells if isinstance(cell, str)] for name, cells in columns.items()}
    )


def _spellings(required: Sequence[str], records: Sequence[OwnRecord], rules: Rules) -> dict[str, str]:
    """Return the file's spelling of each field that the configuration names, which may differ in letter case."""
    present = list(dict.fromkeys(name for record in records for name in record.fields))
    folded = {name.casefold(): name for name in present}
    wanted = (*required, *(rules.settings or ()), *rules.measurements)
    spellings = {name: name if name in present else folded.get(name.casefold(), "") for name in wanted}
    if present and (missing := [name for name in required if not spellings[name]]):
        raise MismatchError(f"field {missing[0]!r}", present)
    return spellings


class _Layout(NamedTuple):
    """What the records of one file have in common."""

    origin: Origin
    labels: Labels
    format: str
    rules: Rules
    names: Mapping[str, str | int]  # the owner's name for each of our fields, or a constant
    spellings: Mapping[str, str]  # of those names in this file
    decimal_marks: Mapping[str, set[str]]  # by the owner's name for a field


class _Reader:
    """The values of one record."""

    def __init__(self, record: OwnRecord, layout: _Layout) -> None:
        self.record, self.layout, self.names, self.spellings = record, layout, layout.names, layout.spellings

    def samples(self) -> Iterator[Result]:
        """Yield a result for each of its speeds. A record's own fields go before what its path and its source say."""
        if self.record.problem:
            raise UnreadableError(self.record.problem)
        speeds = {key: self.number(str(self.names[key])) for key in ("prompt_tps", "gen_tps") if self.mapped(key)}
        if not speeds:
            raise UnreadableError("it has no speed")
        origin, labels, rules = self.layout.origin, self.layout.labels, self.layout.rules
        model = self.model()
        for key, tps in speeds.items():
            if not 0 <= tps < 1e12:
                raise UnreadableError(f"{tps:g} is not a possible speed")
            yield Result(
                origin=origin._replace(machine=self.mapped("machine") or origin.machine),
                line=self.record.line,
                model=model,
                backend=Backend(
                    self.mapped("backend") or labels.backend, (), True, self.mapped("variant") or labels.variant
                ),
                setup=Setup(make_settings({name: self.text(name) for name in rules.settings or ()})),
                test=self.test(is_prompt=key == "prompt_tps", has_failed=not tps),
                tps=tps,
                stddev=None,
                repetitions=1,
                time=self.time(),
                format=self.layout.format,
                inferred=() if model.is_given else ("model",),
                measurements=tuple((name, self.number(name)) for name in rules.measurements if self.text(name)),
            )

    def model(self) -> Model:
        """With no model at all, the file's name stands in."""
        written, labels = self.mapped("model"), self.layout.labels
        if "model" in self.names and not written:
            raise UnreadableError(f"it has no {self.names['model']}")
        from_file = name_from_path(written) if written and written.lower().endswith(".gguf") else None
        stated = from_file or written or labels.model
        name = stated or file_stem(self.layout.origin.file)
        return Model(name, quant_in_name(name), labels.tags.badges, is_given=bool(stated))

    def test(self, *, is_prompt: bool, has_failed: bool) -> Test:
        """A request that failed may have counted no tokens."""
        size = 0 if has_failed else self.count("n_prompt" if is_prompt else "n_gen", 1)
        sizes = (size, 0) if is_prompt else (0, size)
        return Test(*sizes, self.count("depth", 0), self.count("concurrency", 1))

    def text(self, name: str) -> str:
        value = self.record.fields.get(self.spellings[name]) if self.spellings[name] else None
        text = "" if value is None else unicodedata.normalize("NFC", str(value).strip())
        if isinstance(value, (list, dict)) or len(text) > _LONGEST_TEXT or _NOT_TEXT.search(text):
            raise UnreadableError(f"its {name} is not one short value")
        return text

    def mapped(self, key: str) -> str | None:
        name = self.names.get(key)
        return (self.text(name) or None) if isinstance(name, str) else None

    def number(self, name: str) -> float:
        """A number in JSON has no thousands marks."""
        is_text = isinstance(self.record.fields.get(self.spellings[name]), str)
        return read_number(self.text(name), self.layout.decimal_marks[name] if is_text else set())

    def count(self, key: str, least: int) -> int:
        """A count that the configuration leaves out is the least that it can be."""
        name = self.names.get(key, least)
        count = name if isinstance(name, int) else parse_count(self.text(name), name)
        if count < least:
            raise UnreadableError(f"its {name} is 0")
        return count

    def time(self) -> str | None:
        """A time that cannot be read is left out, since it costs no speed. `read_own_file` warns of it."""
        return _parse_time(self.mapped("time") or "")


@lru_cache(maxsize=1024)
def _parse_time(text: str) -> str | None:
    """A time with no zone stays as it is written. One such as 05/06/2026 is ambiguous."""
    import pandas as pd

    if not _WHOLE_DATE.search(text):
        return None
    try:
        if epoch := _EPOCH.fullmatch(text):
            readings = {datetime.fromtimestamp(int(epoch[1]), UTC)}
        elif stamp := _IN_FILE_NAME.fullmatch(text):
            readings = {datetime.fromisoformat(stamp.expand(r"\1T\2:\3:\4"))}
        else:
            orders = (False,) if text[:4].isdigit() else (False, True)
            readings = {pd.to_datetime(text, format="mixed", dayfirst=order).to_pydatetime(False) for order in orders}
        (time,) = readings
        return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if time.tzinfo else time.isoformat(timespec="seconds")
    except (ValueError, OverflowError):
        return None
