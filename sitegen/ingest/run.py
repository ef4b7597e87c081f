"""One invocation of llama-bench or of another tool, as far as its text shows it."""

from collections.abc import Mapping
from typing import NamedTuple

from sitegen.ingest.blocks import TextLine
from sitegen.ingest.formats.row import Row
from sitegen.ingest.messages.command import Command, gpu_variables
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.messages.memory import Memory
from sitegen.ingest.outline import Above
from sitegen.ingest.tools.piece import Refusal
from sitegen.records import LLAMA_BENCH, NO_BUILD, Build, Device, Settings


class Ending(NamedTuple):
    """How a run failed."""

    line: int
    kind: str
    message: str
    hint: str


class Error(NamedTuple):
    line: int
    symptom: Symptom


class Cut(NamedTuple):
    """Where and how the output stops early."""

    line: int
    reason: str


class Run(NamedTuple):
    file: str
    line: int
    text: tuple[TextLine, ...] = ()  # only what belongs to the run
    tool: str = LLAMA_BENCH  # It is empty where only the files beside it can show which one failed.

    # What it was asked, and what it printed about itself.
    command: Command | None = None
    exported: Mapping[str, str] = {}  # the GPU-related variables that earlier lines set
    banners: Mapping[str, str] = {}  # what each backend announced: "found", "none" or "loaded"
    devices: Mapping[tuple[str, int], Device] = {}  # by backend and index
    build: Build = NO_BUILD
    build_above: Build = NO_BUILD  # that of a build line which stands before the table
    slow_build: str | None = None
    loaded_files: tuple[str, ...] = ()  # the models that verbose output loads, in their order
    memory: Memory | None = None

    # Its results.
    rows: tuple[Row, ...] = ()
    opened: Mapping[str, int] = {}  # the line on which the output of each format began
    columns: tuple[str, ...] | None = None  # of its Markdown table
    has_separator: bool = False  # below that table's header
    has_unreadable_rows: bool = False

    # How it ended.
    is_finished: bool = False
    errors: tuple[Error, ...] = ()
    refusals: tuple[tuple[int, Refusal], ...] = ()  # the tests that a server failed, each with its line
    cut: Cut | None = None
    ending: Ending | None = None  # what the record of its job states

    # The text around it.
    above: Above = Above()
    mentions: frozenset[str] = frozenset()  # the hardware that the prose above it names
    follows_prose: bool = False  # A command above it may then be only an example.
    follows_prompt: bool = False  # Some other command was typed.
    is_foreign: bool = False  # It is another program's output.

    # What `context.py` takes from that text.
    named_file: str | None = None  # the model's file, as a line of the author's gives it
    variables: Settings = ()  # those of its environment that set it apart from a like command
    inferred: frozenset[str] = frozenset()  # the published fields that come from elsewhere in its file

    # What `streams.py` takes from the file of its other stream.
    other_files: tuple[tuple[str, int], ...] = ()  # each with the line on which the run begins there
    rows_elsewhere: tuple[Row, ...] = ()
    is_reported_elsewhere: bool = False  # That file reports its failure, if it has one.

    @property
    def environment(self) -> dict[str, str]:
        """Return the GPU-related variables in front of its command, and those that were exported above it."""
        pairs = (word.partition("=") for word in gpu_variables(self.command.text if self.command else ""))
        return {**self.exported, **{name: value.strip("\"';") for name, _, value in pairs}}

    @property
    def has_died(self) -> bool:
        return any(error.symptom.pattern.is_fatal for error in self.errors)

    @property
    def has_banner(self) -> bool:
        return bool(self.devices) or "found" in self.banners.values() or "none" in self.banners.values()

    @property
    def is_proven(self) -> bool:
        """Return whether its benchmark itself shows. Every llama.cpp tool prints a banner, and any program an error."""
        if self.rows or self.has_separator or self.opened.keys() - {"json", "markdown"}:
            return True
        if self.errors and self.tool not in (LLAMA_BENCH, ""):
            return True
        if self.is_foreign:
            return False
        if (self.command and self.command.is_proof and not self.follows_prompt) or self.opened:
            return bool(self.errors or self.has_banner or self.cut)
        return self.cut is not None or any(symptom.is_llama_bench for _, symptom in self.errors)

    @property
    def has_output(self) -> bool:
        return bool(self.rows or self.opened)
