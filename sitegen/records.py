"""The immutable records that pass between stages.

A result is made of small parts that thousands of results share, so later stages can work once per distinct part.
`sitegen.dataset.frame` flattens them into the published fields.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

Value = int | float | str
Settings = tuple[tuple[str, Value], ...]  # sorted by key
Measurements = tuple[tuple[str, int | float], ...]
Added = tuple[tuple[str, str, bool], ...]  # a field that llama-bench does not print, its text, and whether it is quoted
RunKey = tuple[str, str, int]  # source, file, first line

SCHEMA_VERSION = 1
LLAMA_BENCH = "llama-bench"
DEFAULT_THRESHOLD = 5.0  # percent that a speed must move to count as changed
FAILURE_KINDS = {
    "oom": "Out of memory",
    "load": "Model did not load",
    "context": "Context not created",
    "device-lost": "Device lost",
    "hang": "Hang, fault or timeout",
    "unsupported-gpu": "Unsupported GPU",
    "usage": "Option rejected",
    "assert": "Assertion failed",
    "request": "Request failed",
    "crash": "Crash",
    "incomplete": "Cut off",
}
FORMATS = ("json", "jsonl", "csv", "sql", "markdown")  # the one that prints most stands first
UNRECORDED = "Hardware not recorded"  # how the name of a machine starts if no file names its hardware
UNLABELLED = "Unlabelled"  # in a menu or a link, the machine, experiment or campaign of runs that have none
NO_DEVICE = "found no device, so this ran on the CPU"  # in the warning of a run whose GPU backend fell back
IMPOSSIBLE = "this speed is not possible"  # in the warning of a result that its machine's memory could not give
BADGES = {"dual": "Dual GPU", "triple": "Triple GPU", "quad": "Quad GPU", "rpc": "RPC"}


class FieldMap(NamedTuple):
    """How the owner's own JSON, JSONL, CSV or Markdown tables are read."""

    tool: str
    records: str  # the dotted path to their list, or empty for the file itself
    fields: Mapping[str, str | int]  # the owner's name for each of ours, or a constant

    @property
    def names(self) -> list[str]:
        """Return the owner's names, which a file or a table must have."""
        return [name for name in self.fields.values() if isinstance(name, str)]


class Rules(NamedTuple):
    """What the owner says about one source, beyond its labels."""

    renames: Mapping[str, Mapping[str, str]] = {}  # by label
    settings: Sequence[str] | None = None  # once these are given, no other added field is one
    measurements: Sequence[str] = ()
    stored_in: str | None = None  # the exported dataset that it comes from, whose labels stay as they are
    is_part: bool = False  # only a part of its project is read, so a name that matches nothing is no mistake
    field_map: FieldMap | None = None


class Source(NamedTuple):
    name: str
    machine: str | None = None
    campaign: str | None = None
    rules: Rules = Rules()


class Job(NamedTuple):
    """What `sitegen run` recorded about a run, as far as it bears on other runs."""

    identity: str  # equal for attempts at the same job
    started: str
    launcher: str  # a digest of the words that start llama-bench, and of the values that are hidden
    conditions: tuple[tuple[str, str], ...]  # the environment, and the options that no output records
    place: tuple[str, ...]  # equal for jobs on one computer. It is never published
    system: str | None  # None where llama-bench may have run on another one
    campaign: int  # counted within its folder
    model_version: int  # counts the files that its model had within the campaign


class Origin(NamedTuple):
    """The run that a record belongs to."""

    source: str
    file: str
    run_line: int
    machine: str | None
    campaign: str | None
    experiment: str | None = None
    job: Job | None = None
    heading: str | None = None  # the nearest one above the run in its file, as written
    hardware: str | None = None  # what a `Hardware:` or `GPU:` line above the run, or its file's title, calls it
    title: str | None = None  # of its file, where that names some hardware
    gpus: int | None = None  # how many were used, where a tag such as `single` states it
    tool: str = LLAMA_BENCH
    is_hardware_unknown: bool = False  # Its machine is named for a folder or a file, since nothing names its hardware.
    is_submitted: bool = False  # Its file is in the folder to which readers add theirs.
    is_run_campaign: bool = False  # `sitegen run` began its campaign, and the owner did not state it

    @property
    def run(self) -> RunKey:
        return self.source, self.file, self.run_line

    @property
    def file_key(self) -> tuple[str, str]:
        return self.source, self.file

    @property
    def labels(self) -> tuple[str | None, str | None, str | None]:
        return self.experiment, self.machine, self.campaign

    @property
    def folder(self) -> str:
        return self.file.rpartition("/")[0]


class Model(NamedTuple):
    name: str | None
    quant: str | None = None
    badges: tuple[str, ...] = ()
    type: str | None = None
    params_b: float | None = None
    size_gib: float | None = None
    is_given: bool = False  # the owner gave the name: by configuration, pattern or file name
    file: str | None = None  # the name of its file, without the folder, where the run says it
    trained_context: int | None = None


class Backend(NamedTuple):
    name: str | None
    tags: tuple[str, ...] = ()
    is_given: bool = False
    variant: str | None = None


class Test(NamedTuple):
    n_prompt: int
    n_gen: int
    depth: int = 0
    concurrency: int = 1  # sequences or requests at once. A speed is their total

    @property
    def name(self) -> str:
        if self.n_prompt and self.n_gen:
            return f"pp{self.n_prompt}+tg{self.n_gen}"
        return f"pp{self.n_prompt}" if self.n_prompt else f"tg{self.n_gen}"

    @property
    def label(self) -> str:
        return f"{self.name} @ d{self.depth}" if self.depth else self.name

    @property
    def kind(self) -> str:
        return "mixed" if self.n_prompt and self.n_gen else "pp" if self.n_prompt else "tg"

    @property
    def is_usual(self) -> bool:
        """Say whether it has the size that llama-bench runs by default."""
        return (self.n_prompt, self.n_gen) in ((512, 0), (0, 128))

    @property
    def is_tiny(self) -> bool:
        """A test of a few tokens says little."""
        return self.n_prompt + self.n_gen < 32

    @property
    def nearness(self) -> tuple[bool, float, int]:
        """Sorts from the test whose size is nearest to llama-bench's own."""
        size, usual = self.n_prompt + self.n_gen, 512 if self.n_prompt else 128
        return self.is_tiny, max(size / usual, usual / size), size

    @property
    def order(self) -> tuple[int, ...]:
        """Sorts by concurrency and depth, then prompt, generation and mixed tests, each by size."""
        is_mixed = bool(self.n_prompt and self.n_gen)
        return self.concurrency, self.depth, is_mixed, not self.n_prompt, self.n_prompt, self.n_gen


class Device(NamedTuple):
    name: str
    arch: str | None = None
    driver: str | None = None
    memory_mib: int | None = None
    integrated: bool | None = None

    @property
    def arch_label(self) -> str | None:
        return self.arch and self.arch.replace("cc ", "compute capability ")


class Build(NamedTuple):
    commit: str | None = None
    number: int | None = None

    @property
    def label(self) -> str | None:
        if self.commit is None:
            return None if self.number is None else f"({self.number})"
        return self.commit if self.number is None else f"{self.commit} ({self.number})"

    @property
    def known_label(self) -> str | None:
        """A build without Git history reports `unknown (0)`, which tells a reader nothing."""
        return None if self == ("unknown", 0) else self.label

    @property
    def short(self) -> "Build":
        """For comparing: clones of one commit abbreviate its hash to different lengths."""
        return Build(self.commit and self.commit[:7], self.number) if len(self.commit or "") > 7 else self


NO_BUILD = Build()


class Setup(NamedTuple):
    """Everything about a run that can change its speed, other than model, backend and test."""

    settings: Settings = ()
    devices: tuple[Device, ...] = ()
    cpu: str | None = None
    build: Build = NO_BUILD
    warnings: tuple[str, ...] = ()
    # A table leaves out the settings that are at their default. These are its columns whose value is not known, or
    # None where no table shows which were left out.
    unread_columns: tuple[str, ...] | None = None
    found_no_gpu: bool = False  # Its GPU backend found no device, so it ran on the CPU.
    fork: str = ""  # "ik" or "maybe", where some run of its build shows signs of ik_llama.cpp

    @property
    def is_impossible(self) -> bool:
        """Say whether its result is too fast to be true. A stored dataset keeps that among the warnings."""
        return any(warning.startswith(IMPOSSIBLE) for warning in self.warnings)


class Result(NamedTuple):
    origin: Origin
    line: int | None
    model: Model
    backend: Backend
    setup: Setup
    test: Test
    tps: float
    stddev: float | None
    repetitions: int | None
    time: str | None
    format: str | None
    inferred: tuple[str, ...] = ()  # the published names of the fields that nothing states, sorted
    measurements: Measurements = ()
    added: Added = ()  # until the dataset knows what each one is
    tool_label: str | None = None  # what another tool than llama-bench calls its test


class Failure(NamedTuple):
    origin: Origin
    line: int | None
    model: Model
    backend: Backend
    setup: Setup
    depth: int | None
    kind: str
    message: str
    hint: str
    planned: tuple[Test, ...] | None  # what a pasted command asked for
    inferred: tuple[str, ...] = ()
    measurements: Measurements = ()
    concurrency: int = 1


Record = Result | Failure


def distinct(records: Iterable[Record], part: str) -> set[Any]:
    """Return the values of one part. Records in a row mostly share it, and a tuple is hashed anew each time."""
    return set(map(itemgetter(0), groupby(map(attrgetter(part), records))))


def with_parts(records: Sequence[Record], part: str, changed: Mapping[Any, Any]) -> Sequence[Record]:
    """Return the records with each old value of one part replaced by its new one."""
    if not changed:
        return records
    replacements = (changed.get(getattr(record, part)) for record in records)
    return [
        record._replace(**{part: new}) if new else record for record, new in zip(records, replacements, strict=True)
    ]


@cache
def marked(inferred: tuple[str, ...], label: str, is_inferred: bool) -> tuple[str, ...]:
    """Return a record's list of inferred fields with this label, or without it."""
    return tuple(sorted({*inferred, label} if is_inferred else {*inferred} - {label}))


class Skipped(NamedTuple):
    source: str
    file: str
    line: int | None
    reason: str
    lost: bool = False  # it may hold results


class Notice(NamedTuple):
    """A warning for the publisher. `--strict` makes it fatal."""

    message: str
    source: str | None = None
    file: str | None = None
    line: int | None = None
    is_about_fields: bool = False  # The file lacks a field that the configuration names.


class Log(NamedTuple):
    """The text of a run that may be published."""

    run: RunKey
    text: str
    other_pieces: tuple[RunKey, ...] = ()  # the same run in other files


class Findings(NamedTuple):
    """What reading some input gave. Stages return new findings, and never change those that they are given."""

    sources: Sequence[Source] = ()
    results: Sequence[Result] = ()
    failures: Sequence[Failure] = ()
    skipped: Sequence[Skipped] = ()
    warnings: Sequence[Notice] = ()
    logs: Sequence[Log] = ()
    foreign_folders: Sequence[str] = ()  # other repositories and what Git ignores. Their names are never published

    @property
    def results_and_failures(self) -> list[Record]:
        return [*self.results, *self.failures]

    @staticmethod
    def join(parts: Iterable["Findings"]) -> "Findings":
        listed = list(parts)
        if len(listed) == 1:
            return listed[0]
        return Findings._make(tuple(chain.from_iterable(field)) for field in zip(Findings(), *listed, strict=True))

    @staticmethod
    def lost(skipped: Skipped) -> "Findings":
        """Input that may hold numbers but could not be read: it is both skipped and a warning."""
        return Findings(
            skipped=[skipped._replace(lost=True)],
            warnings=[Notice(skipped.reason, skipped.source, skipped.file, skipped.line)],
        )
