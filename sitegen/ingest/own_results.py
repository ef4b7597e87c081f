"""An owner's own records into results, by the fields that the configuration names. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from sitegen.identity.files import file_stem
from sitegen.ingest.formats.row import UnreadableError, make_settings, parse_count
from sitegen.ingest.naming.labels import Labels, Naming, label_file
from sitegen.ingest.naming.model_names import name_from_path
from sitegen.ingest.naming.quants import quant_in_name
from sitegen.ingest.own_numbers import TypedSpeed, decimal_marks, read_number, split_speed
from sitegen.ingest.own_records import MismatchError, OwnRecord, csv_records, json_fields, json_records, setting_fields
from sitegen.ingest.own_tables import HandTable
from sitegen.ingest.tools.known import KNOWN_TOOLS
from sitegen.privacy.redact import redact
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
_APPROXIMATE = "its table gives it as approximate"
_TOTAL = re.compile(
    r"(?:(?:grand )?totals?|sum|average|avg\.?|(?:geo)?mean|median|overall|speed-?up|ratio):?(?: \(.*\))?",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile("[\0-\x1f\ud800-\udfff]")
_EPOCH = re.compile(r"(\d{10})(?:\d{3}|\.\d++)?")  # in seconds or milliseconds
_IN_FILE_NAME = re.compile(r"(\d{4}-?\d\d-?\d\d)[T_ -](\d\d)[-_]?(\d\d)[-_]?(\d\d)")
_WHOLE_DATE = re.compile(r"\d{8}|\d{4}\W\w++\W++\d|\w\W++\w++\W++\d{4}")


def read_own_file(file: str, text: str, naming: Naming, field_map: FieldMap) -> Findings:
    """Return a result for each speed of each record, a failed request's 0 too. `combine_samples` makes cells of them.

    A file that lacks a named path or field raises MismatchError.
    """
    is_csv = file.lower().endswith((".csv", ".tsv"))
    records = list(csv_records(text, field_map.names) if is_csv else json_records(text, field_map.records))
    if not records and is_csv:
        return Findings(skipped=[Skipped(naming.source, file, None, "a header with no records under it.")])
    if not records:
        raise MismatchError(f"records at {field_map.records!r}" if field_map.records else "records", json_fields(text))
    labels = label_file(file, naming)
    origin = Origin(naming.source, file, 1, labels.machine, labels.campaign, labels.experiment, tool=field_map.tool)
    form = "csv" if is_csv else "json" if file.lower().endswith(".json") else "jsonl"
    return _read_records(records, origin, labels, form, naming.rules, field_map)


def read_own_table(file: str, table: HandTable, naming: Naming, field_map: FieldMap) -> Findings:
    """Return a result for each speed of each row. Typed figures never join the output of a tool, even of the same."""
    labels = label_file(file, naming)
    origin = Origin(
        source=naming.source,
        file=file,
        run_line=table.line,
        machine=labels.machine,
        campaign=labels.campaign,
        experiment=labels.experiment,
        heading=table.above.heading,
        hardware=table.above.hardware,
        title=table.above.title,
        tool=f"{field_map.tool} (typed by hand)" if field_map.tool.lower() in KNOWN_TOOLS else field_map.tool,
    )
    groups = [str(field_map.fields[key]) for key in ("model", "machine") if key in field_map.fields]
    return _read_records(table.filled_down(groups), origin, labels, "markdown", naming.rules, field_map)


def _read_records(
    records: Sequence[OwnRecord], origin: Origin, labels: Labels, form: str, rules: Rules, field_map: FieldMap
) -> Findings:
    spellings = _spellings(field_map.names, records, rules)
    layout = _Layout(labels, form, rules, field_map.fields, spellings, _marks(records, spellings, form))
    found: list[Result] = []
    totals, lost, untimed = [], [], []
    for record, run in zip(records, _runs(records, spellings, origin), strict=True):
        reader = _Reader(record, layout, run)
        if reader.is_total():
            totals.append(Skipped(*origin.file_key, record.line, "a total or an average, which is no model."))
            continue
        results, problems = reader.read()
        found += results
        lost += [Skipped(*origin.file_key, record.line, problem) for problem in problems]
        if results and (written := reader.mapped("time")) and not reader.time():
            message = f"the time {written[:40]!r} is ambiguous or no date, so it is left out. Write 2026-05-15."
            untimed.append(Notice(message, *origin.file_key, record.line))
    if len(lost) > _MOST_REPORTED:
        more = f"{len(lost) - _MOST_REPORTED:,} more records from here on cannot be read. Check the whole file."
        lost[_MOST_REPORTED:] = [lost[_MOST_REPORTED]._replace(reason=more)]
    return Findings.join([Findings(results=found, skipped=totals, warnings=untimed[:1]), *map(Findings.lost, lost)])


def _runs(records: Sequence[OwnRecord], spellings: Mapping[str, str], first: Origin) -> Iterator[Origin]:
    """Yield each record's run. Records that differ in a setting are not samples of one, even if it is not published."""
    unread = setting_fields({name for record in records for name in record.fields}.difference(spellings.values()))
    runs: dict[tuple[str, ...], Origin] = {}
    for record in records:
        values = tuple(str(record.fields.get(name)) for name in unread)
        if values not in runs:
            runs[values] = first._replace(run_line=first.run_line + len(runs))
        yield runs[values]


def _marks(records: Sequence[OwnRecord], spellings: Mapping[str, str], form: str) -> dict[str, set[str]]:
    columns = {name: [record.fields.get(spelling) for record in records] for name, spelling in spellings.items()}
    return decimal_marks(
        {name: [cell.strip() for cell in cells if isinstance(cell, str)] for name, cells in columns.items()},
        is_typed=form == "markdown",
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

    labels: Labels
    format: str
    rules: Rules
    names: Mapping[str, str | int]  # the owner's name for each of our fields, or a constant
    spellings: Mapping[str, str]  # of those names in this file
    decimal_marks: Mapping[str, set[str]]  # by the owner's name for a field


class _Reader:
    """The values of one record."""

    def __init__(self, record: OwnRecord, layout: _Layout, origin: Origin) -> None:
        self.record, self.layout, self.origin = record, layout, origin
        self.names, self.spellings = layout.names, layout.spellings

    def is_total(self) -> bool:
        """Say whether the row sums up the others. It says so in place of its model, or in its first cell."""
        names = (self.spellings.get(str(self.names.get(key)), "") for key in ("model", "machine"))
        cells = [*map(self.record.fields.get, names), *islice(self.record.fields.values(), 1)]
        is_table = self.layout.format in ("markdown", "csv")
        return is_table and any(_TOTAL.fullmatch(str(cell).strip()) for cell in cells)

    def read(self) -> tuple[list[Result], list[str]]:
        """Return a result for each of its speeds, and what could not be read. One bad speed does not cost the other."""
        results, problems = [], []
        for key in ("prompt_tps", "gen_tps"):
            try:
                if self.record.problem:
                    raise UnreadableError(self.record.problem)
                if speed := split_speed(self.mapped(key) or ""):
                    results.append(self.result(key, speed))
            except UnreadableError as error:
                problems.append(redact(str(error)))
        place = self.record.place or "this record"
        subject = f"a speed of {place}" if results else place
        reasons = dict.fromkeys(problems or ([] if results else ["it has no speed"]))
        return results, [f"{subject} cannot be read: {reason}; skipped. Mend it, or remove it." for reason in reasons]

    def result(self, key: str, speed: TypedSpeed) -> Result:
        """A record's own fields go before what its path and its source say."""
        origin, labels, rules = self.origin, self.layout.labels, self.layout.rules
        column = str(self.names[key])
        tps, model = self.number(column, speed.mean), self.model()
        if not 0 <= tps < 1e12 or (not tps and self.layout.format == "markdown"):
            raise UnreadableError(f"{tps:g} is not a possible speed")
        settings = make_settings({name: self.text(name) for name in rules.settings or ()})
        measured = {name: split_speed(self.text(name)) for name in rules.measurements}
        return Result(
            origin=origin._replace(machine=self.label("machine") or origin.machine),
            line=self.record.line,
            model=model,
            backend=Backend(self.label("backend") or labels.backend, (), True, self.label("variant") or labels.variant),
            setup=Setup(settings, warnings=(_APPROXIMATE,) if speed.is_approximate else ()),
            test=self.test(is_prompt=key == "prompt_tps", has_failed=not tps),
            tps=tps,
            stddev=self.number(column, speed.deviation) if speed.deviation else None,
            repetitions=None if self.layout.format == "markdown" else 1,
            time=self.time(),
            format=self.layout.format,
            inferred=() if model.is_given else ("model",),
            measurements=tuple((name, self.number(name, cell.mean)) for name, cell in measured.items() if cell),
            tool_label=redact(self.text(column)) if speed.remark else None,
        )

    def model(self) -> Model:
        """With no model at all, the heading above the table stands in, or the file's name."""
        written, labels, origin = self.mapped("model"), self.layout.labels, self.origin
        if "model" in self.names and not written:
            raise UnreadableError(f"it has no {self.names['model']}")
        from_file = name_from_path(written) if written and written.lower().endswith(".gguf") else None
        stated = from_file or written or labels.model
        name, quant = stated or origin.heading or file_stem(origin.file), self.label("quant")
        if quant and quant.casefold() not in name.casefold():
            name = f"{name} {quant}"
        return Model(name, quant_in_name(name) or quant, labels.tags.badges, is_given=bool(stated))

    def label(self, key: str) -> str | None:
        """In a column of speeds, a label is the remark after the number, as in `150.9 (SYCL)`."""
        text = self.mapped(key)
        speed = split_speed(text or "")
        if speed and self.names[key] in (self.names.get("gen_tps"), self.names.get("prompt_tps")):
            return speed.remark or None
        return text if speed else None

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

    def number(self, name: str, text: str) -> float:
        """Read a number of the field of this name. One in JSON has no thousands marks."""
        is_text = isinstance(self.record.fields.get(self.spellings[name]), str)
        return read_number(text, self.layout.decimal_marks[name] if is_text else set())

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
