"""One invocation of llama-bench or of another tool, as far as its text shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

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


@dataclass(slots=True)
class Run:
    file: str = ""
    line: int = 0
    text: list[tuple[int, str]] = field(default_factory=list)  # by line: redacted, and only what belongs to the run
    rows: list[Row] = field(default_factory=list)
    tool: str = LLAMA_BENCH  # empty where only the files beside it can show which one failed
    above: Above = field(default_factory=Above)
    command: Command | None = None
    build: Build = NO_BUILD
    build_above: Build = NO_BUILD  # a build line that stands before the table
    banners: dict[str, str] = field(default_factory=dict)  # backend: "found", "none" or "loaded"
    devices: dict[tuple[str, int], Device] = field(default_factory=dict)  # by backend and index
    model_file: str | None = None  # the file that -v output last loaded
    memory: Memory | None = None
    named_file: str | None = None  # the model's file, as a line of the author's above the table gives it
    slow_build: str | None = None
    opened: dict[str, int] = field(default_factory=dict)  # format: the line where its output began
    columns: tuple[str, ...] | None = None  # of its table
    has_separator: bool = False  # below that table's header
    errors: list[tuple[int, Symptom]] = field(default_factory=list)
    cut: tuple[int, str] | None = None  # where and how the output stops early
    has_unreadable_rows: bool = False
    follows_prose: bool = False  # so a command above it may be only an example
    follows_prompt: bool = False  # some other command was typed
    mentions: frozenset[str] = frozenset()  # the hardware that the prose above it names
    exported: Mapping[str, str] = field(default_factory=dict)  # the GPU-related variables that earlier lines set
    variables: Settings = ()  # those of its environment that set it apart from a like command
    carried: frozenset[str] = frozenset()  # the published fields that come from elsewhere in its file
    is_finished: bool = False
    is_foreign: bool = False  # another program's output
    rows_elsewhere: list[Row] = field(default_factory=list)  # this run's rows in a file of the same stem
    other_pieces: list[tuple[str, int]] = field(default_factory=list)  # the file and line of its other pieces
    is_explained: bool = False  # that file reports this run's failure, if there is one
    ending: Ending | None = None  # what the record of its job states
    refusals: list[tuple[int, Refusal]] = field(default_factory=list)  # by line: the tests that a server failed

    @property
    def environment(self) -> dict[str, str]:
        """Return the GPU-related variables in front of its command, and those that were exported above it."""
        pairs = (word.partition("=") for word in gpu_variables(self.command.text if self.command else ""))
        return {**self.exported, **{name: value.strip("\"';") for name, _, value in pairs}}

    @property
    def has_died(self) -> bool:
        return any(symptom.pattern.is_fatal for _, symptom in self.errors)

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
        if (self.command and self.command.is_proof) or self.opened:
            return bool(self.errors or self.has_banner or self.cut)
        return self.cut is not None or any(symptom.is_llama_bench for _, symptom in self.errors)

    @property
    def has_output(self) -> bool:
        return bool(self.rows or self.opened)
