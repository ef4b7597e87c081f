"""What the blocks of one run say, taken in their order. `runs.py` decides which blocks those are."""

from collections.abc import Iterable

from sitegen.ingest.blocks import (
    BadRow,
    Block,
    ListedBuild,
    Message,
    Prose,
    RowGroup,
    TableStart,
    TextLine,
    ToolOutput,
    Typed,
)
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.headings import Columns
from sitegen.ingest.formats.row import Row
from sitegen.ingest.messages.command import Command
from sitegen.ingest.messages.devices import DeviceList
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.messages.memory import read_memory
from sitegen.ingest.outline import Above
from sitegen.ingest.run import Cut, Error, Run
from sitegen.ingest.tools.known import TOOLS
from sitegen.ingest.tools.piece import Piece, Refusal
from sitegen.records import LLAMA_BENCH, NO_BUILD, Build

_MOST_GAP = 20  # lines of a debugger's talk between an error and its backtrace
_NOTHING_ABOVE = Above()


class Draft:
    """A run that may go on. Its fields are those of `Run`, which says what they mean."""

    # These are the same for every draft until a block says otherwise.
    line = last_line = 0
    tool = LLAMA_BENCH
    above = _NOTHING_ABOVE
    typed: Typed | None = None
    build = build_above = NO_BUILD
    loaded_files: tuple[str, ...] = ()
    slow_build: str | None = None
    columns: Columns | None = None
    cut: Cut | None = None
    mentions: frozenset[str] = frozenset()
    has_separator = has_unreadable_rows = is_in_array = has_died = False
    follows_prose = follows_prompt = is_finished = is_foreign = False

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks: list[Block] = []
        self.text: list[TextLine] = []
        self.rows: list[Row] = []
        self.errors: list[Error] = []
        self.refusals: list[tuple[int, Refusal]] = []
        self.opened: dict[str, int] = {}
        self.listed = DeviceList()
        self.extended(blocks)

    def extended(self, blocks: Iterable[Block]) -> "Draft":
        for block in blocks:
            self.add(block)
        return self

    @property
    def command(self) -> Command | None:
        return self.typed and self.typed.command

    @property
    def has_output(self) -> bool:
        return bool(self.rows or self.opened)

    @property
    def has_banner(self) -> bool:
        return bool(self.listed.devices) or any(event != "loaded" for event in self.listed.backends.values())

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        match content := block.content:
            case Message():
                self._keep(block)
                if content.model_file and (content.model_file,) != self.loaded_files[-1:]:
                    self.loaded_files += (content.model_file,)
                if content.slow_build and self.slow_build != "debug build":
                    self.slow_build = content.slow_build
            case Banner():
                self._keep(block)
                self.listed.add(content)
                if block.mentions and not self.rows:
                    self.mentions |= block.mentions
            case RowGroup():
                self._add_rows(block, content.rows)
                self.columns = content.columns or self.columns
                self.is_in_array |= content.rows[-1].facts.format == "json"
            case TableStart():
                self._start_output(block, content.format)
                self.columns = content.columns or self.columns
                self.is_in_array |= content.format == "json"
            case Build() | ListedBuild():
                self._add_build(block, content if isinstance(content, Build) else content.build)
            case Symptom():
                self._add_error(block, content)
            case Typed():
                self._add_command(block, content)
            case ToolOutput():
                self._add_tool_output(block, *content)
            case BadRow():
                self._add_bad_row(block, content)
            case Prose():
                self.follows_prose |= not self.has_output and content.text[:1].isalpha()
            case str():
                self._add_mark(block, content)

    def _keep(self, block: Block) -> None:
        """Make a block's text the run's. A block that another run passed on has no line."""
        if not self.line:
            self.line, self.above = block.line, block.above
        self.last_line = block.line
        self.text += block.text

    def _start_output(self, block: Block, form: str) -> None:
        self._keep(block)
        self.opened[form] = block.line
        self.mentions |= block.mentions
        if not self.rows:
            self.above = block.above

    def _add_rows(self, block: Block, rows: Iterable[Row]) -> None:
        """A row shows that the run survived the errors before it."""
        self._keep(block)
        if not self.rows and self.tool == LLAMA_BENCH:
            self.above = block.above
        if self.loaded_files:
            file = self.loaded_files[-1]
            rows = (
                row if row.facts.model_file else row._replace(facts=row.facts._replace(model_file=file)) for row in rows
            )
        self.rows += rows
        self.errors, self.has_died, self.cut = [], False, None

    def _add_build(self, block: Block, build: Build) -> None:
        """A build line ends a table. People also paste it above one, where it ends nothing."""
        self._keep(block)
        self.build = build
        if self.has_output:
            self.is_finished = True
        else:
            self.build_above = build

    def _add_error(self, block: Block, symptom: Symptom) -> None:
        self._keep(block)
        if symptom.model_file or all(error.symptom.rank != symptom.rank for error in self.errors):
            self.errors.append(Error(block.line, symptom))
            self.has_died |= symptom.pattern.is_fatal

    def _add_command(self, block: Block, typed: Typed) -> None:
        if self.typed:
            # A shell or the author repeats it, so it is no mere example.
            self.follows_prose &= typed.is_echo
            return
        self._keep(block)
        self.typed, self.is_foreign = typed, not typed.command.is_llama_bench
        self.tool = next((tool.name for tool in TOOLS if tool.name in typed.command.program), LLAMA_BENCH)

    def _add_tool_output(self, block: Block, tool: str, piece: Piece) -> None:
        if self.command and tool not in self.command.program:
            self.typed = None  # It is a server's, say, which may have been started otherwise.
        self.tool, self.is_foreign = tool, False
        self.refusals += [(block.line, refusal) for refusal in piece.refusals]
        if not piece.length:
            return
        if not self.opened:
            self._start_output(block._replace(text=()), tool)
        if piece.rows:
            self._add_rows(block, piece.rows)
        else:
            self._keep(block)

    def _add_bad_row(self, block: Block, row: BadRow) -> None:
        if row.cut and not self.is_finished:
            self._keep(block)
            self.cut = Cut(block.line, row.cut)
        else:
            self.has_unreadable_rows = True

    def _add_mark(self, block: Block, mark: str) -> None:
        if mark == "separator":
            self._keep(block)
            self.has_separator = True
        elif mark == "array_end" and self.is_in_array:
            self._keep(block)
            self.is_in_array = False
            self.is_finished |= bool(self.rows) and "markdown" not in self.opened
        elif mark == "diagnostic" and self.errors and block.line - self.last_line <= _MOST_GAP:
            self._keep(block)
        elif mark == "prompt":
            self.follows_prompt = True
        elif mark == "other_program" or (mark == "usage" and not self.errors):
            self.is_foreign = not (self.command and self.command.is_llama_bench)

    def finished(self, file: str, end: int) -> Run:
        """Return the run. `end` is the line on which the next one begins, or the last of the text."""
        cut = self.cut
        if self.is_in_array and not cut and (self.rows or self.has_banner or self.typed):
            cut = Cut(self.rows[-1].line if self.rows else end, "the JSON array is never closed")
        return Run(
            file=file,
            line=self.line,
            text=tuple(self.text),
            rows=tuple(self.rows),
            tool=self.tool,
            above=self.above,
            command=self.command,
            exported=self.typed.exported if self.typed else {},
            build=self.build,
            build_above=self.build_above,
            banners=self.listed.backends,
            devices=self.listed.devices,
            loaded_files=self.loaded_files,
            memory=read_memory([line.text for line in self.text if not line.is_redacted]),
            slow_build=self.slow_build,
            opened=self.opened,
            columns=self.columns,
            has_separator=self.has_separator,
            errors=tuple(self.errors),
            refusals=tuple(self.refusals),
            cut=cut,
            has_unreadable_rows=self.has_unreadable_rows,
            follows_prose=self.follows_prose,
            follows_prompt=self.follows_prompt,
            mentions=self.mentions,
            is_finished=self.is_finished,
            is_foreign=self.is_foreign,
            inferred=frozenset(["model"] if self.command and not self.command.text else []),
        )
