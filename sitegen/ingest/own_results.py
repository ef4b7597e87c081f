"""An owner's own records into results, by the fields that the configuration names. Nothing is guessed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from statistics import fmean, stdev
from typing import NamedTuple

from sitegen.identity.files import file_stem
from sitegen.ingest.formats.row import UnreadableError, make_settings, parse_count, parse_number, parse_rate
from sitegen.ingest.naming.labels import Labels, Naming, label_file
from sitegen.ingest.naming.model_names import name_from_path
from sitegen.ingest.naming.quants import quant_in_name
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
    Settings,
    Setup,
    Skipped,
    Test,
)

_MOST_REPORTED = 200  # records of one file
_LONGEST_TEXT = 300  # characters
_NOT_TEXT = re.compile("[\0-\x1f\ud800-\udfff]")
_EPOCH = re.compile(r"\d{10}(?:\.\d++)?")
_WHOLE_DATE = re.compile(r"\d{8}|\d{4}\W\w++\W++\d|\w\W++\w++\W++\d{4}")


class _CellKey(NamedTuple):
    machine: str | None
    model: str | None
    backend: str | None
    variant: str | None
    settings: Settings
    test: Test


class _Sample(NamedTuple):
    line: int
    tps: float
    time: str | None
    measurements: dict[str, float]


def read_own_file(file: str, text: str, naming: Naming, field_map: FieldMap) -> Findings:
    """Return a result for each cell. A file that lacks a named path or field raises MismatchError."""
    is_csv = file.lower().endswith((".csv", ".tsv"))
    names = [name for name in field_map.fields.values() if isinstance(name, str)]
    records = list(csv_records(text, names) if is_csv else json_records(text, field_map.records))
    if not records and is_csv:
        return Findings(skipped=[Skipped(naming.source, file, None, "a header with no records under it.")])
    if not records:
        raise MismatchError(f"records at {field_map.records!r}" if field_map.records else "records", json_fields(text))
    spellings = _spellings(names, records, naming.rules)
    cells: dict[_CellKey, list[_Sample]] = defaultdict(list)
    lost, untimed = [], []
    for record in records:
        reader = _Reader(record, field_map, spellings)
        try:
            for key, sample in list(reader.samples(naming.rules)):
                cells[key].append(sample)
            if (written := reader.mapped("time")) and not reader.time():
                message = f"the time {written[:40]!r} is ambiguous or no date, so it is left out. Write 2026-05-15."
                untimed.append(Notice(message, naming.source, file, record.line))
        except UnreadableError as error:
            reason = f"{record.place or 'this record'} cannot be read: {error}; skipped. Mend it, or remove it."
            lost.append(Skipped(naming.source, file, record.line, reason))
    if len(lost) > _MOST_REPORTED:
        more = f"{len(lost) - _MOST_REPORTED:,} more records from here on cannot be read. Check the whole file."
        lost[_MOST_REPORTED:] = [lost[_MOST_REPORTED]._replace(reason=more)]
    labels = label_file(file, naming)
    origin = Origin(naming.source, file, 1, labels.machine, labels.campaign, labels.experiment, tool=field_map.tool)
    form = "csv" if is_csv else "json" if file.lower().endswith(".json") else "jsonl"
    results = [_result(key, samples, origin, labels, form) for key, samples in cells.items()]
    return Findings.join([Findings(results=results, warnings=untimed[:1]), *map(Findings.lost, lost)])


def _spellings(required: Sequence[str], records: Sequence[OwnRecord], rules: Rules) -> dict[str, str]:
    """Return the file's spelling of each field that the configuration names, which may differ in letter case."""
    present = list(dict.fromkeys(name for record in records for name in record.fields))
    folded = {name.casefold(): name for name in present}
    wanted = (*required, *(rules.settings or ()), *rules.measurements)
    spellings = {name: name if name in present else folded.get(name.casefold(), "") for name in wanted}
    if present and (missing := [name for name in required if not spellings[name]]):
        raise MismatchError(f"field {missing[0]!r}", present)
    return spellings


class _Reader:
    """The values of one record."""

    def __init__(self, record: OwnRecord, field_map: FieldMap, spellings: Mapping[str, str]) -> None:
        self.record, self.names, self.spellings = record, field_map.fields, spellings

    def samples(self, rules: Rules) -> Iterator[tuple[_CellKey, _Sample]]:
        if self.record.problem:
            raise UnreadableError(self.record.problem)
        speeds = {key: text for key in ("prompt_tps", "gen_tps") if (text := self.mapped(key))}
        if not speeds:
            raise UnreadableError("it has no speed")
        model = self.mapped("model")
        if "model" in self.names and not model:
            raise UnreadableError(f"it has no {self.names['model']}")
        settings = make_settings({name: self.text(name) for name in rules.settings or ()})
        labels = self.mapped("machine"), model, self.mapped("backend"), self.mapped("variant")
        measurements = {name: self.number(name) for name in rules.measurements if self.text(name)}
        for key, text in speeds.items():
            tps, _ = parse_rate(text, None, decimal_comma=self.record.has_decimal_comma)
            sizes = (self.count("n_prompt", 1), 0) if key == "prompt_tps" else (0, self.count("n_gen", 1))
            test = Test(*sizes, self.count("depth", 0), self.count("concurrency", 1))
            yield _CellKey(*labels, settings, test), _Sample(self.record.line, tps, self.time(), measurements)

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
        return parse_number(self.text(name), decimal_comma=self.record.has_decimal_comma)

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
        if _EPOCH.fullmatch(text):
            readings = {datetime.fromtimestamp(float(text), UTC)}
        else:
            orders = (False,) if text[:4].isdigit() else (False, True)
            readings = {pd.to_datetime(text, format="mixed", dayfirst=order).to_pydatetime(False) for order in orders}
        (time,) = readings
        return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if time.tzinfo else time.isoformat(timespec="seconds")
    except (ValueError, OverflowError):
        return None


def _result(key: _CellKey, samples: list[_Sample], origin: Origin, labels: Labels, form: str) -> Result:
    """A record's own fields go before what its path and its source say. With no model at all, the file is named."""
    from_file = name_from_path(key.model) if key.model and key.model.lower().endswith(".gguf") else None
    stated = from_file or key.model or labels.model
    name = stated or file_stem(origin.file)
    speeds = [sample.tps for sample in samples]
    measured = defaultdict(list)
    for sample in samples:
        for measurement, value in sample.measurements.items():
            measured[measurement].append(value)
    return Result(
        origin=origin._replace(machine=key.machine or origin.machine),
        line=samples[0].line,
        model=Model(name, quant_in_name(name), labels.tags.badges, is_given=bool(stated)),
        backend=Backend(key.backend or labels.backend, (), True, key.variant or labels.variant),
        setup=Setup(key.settings),
        test=key.test,
        tps=fmean(speeds),
        stddev=stdev(speeds) if len(speeds) > 1 else None,
        repetitions=len(speeds),
        time=min(filter(None, (sample.time for sample in samples)), default=None),
        format=form,
        inferred=() if stated else ("model",),
        measurements=tuple((measurement, fmean(values)) for measurement, values in measured.items()),
    )
