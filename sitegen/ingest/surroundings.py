"""What the lines around the rows say of a run: its command, banner, errors and build, and an author's prose."""

import re

from sitegen.identity.products import hardware_in
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.lines import MAX_LINE, Output
from sitegen.ingest.messages.command import Command, exported_variables, parse_command
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.run_builder import RunBuilder
from sitegen.ingest.text.unwrap import is_underline
from sitegen.ingest.tools.known import TOOLS
from sitegen.privacy.redact import redact
from sitegen.records import LLAMA_BENCH, Build

_OPTION = re.compile(r"\s*+--?[a-zA-Z][\w-]*+(?: \S|$)")
_OTHER_TOOL = re.compile(r"llama[-_ ](?:server|cli)\b|\b[Tt]he server\b|test-backend-ops")
_MOST_PROSE = 300  # characters of a line that may introduce a table
_MOST_BACKENDS = 50
_MOST_EXPORTED = 50  # variables
_MOST_STRAY_LINES = 2  # such as a wrapper script's heading


class Surroundings(RunBuilder):
    """Each method takes one kind of line, and closes the current run if that line belongs to the next."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__()
        self.lines = lines
        self.other_lines = 0
        self.section = 0  # the line of the last fence or heading
        self.exported: dict[str, str] = {}  # runs share it, so it is replaced and never changed

    @property
    def has_other_text(self) -> bool:
        return self.other_lines > _MOST_STRAY_LINES

    def build(self, build: Build, text: str) -> None:
        if self.run.is_finished:
            self.close()
        self.run.build = build
        self.keep(text)
        # People also paste the build line above the table, where it ends nothing.
        if self.run.has_output:
            self.run.is_finished = True
            self.columns = self.csv = None
        else:
            self.run.build_above = build

    def listed_build(self, build: Build) -> None:
        """llama-bench prints no list, so this one speaks of the tables below it."""
        if self.run.has_output or self.run.errors:
            self.close()
        self.build(build, "")

    def banner(self, banner: Banner, text: str) -> None:
        if banner.event == "found":
            self.drop_authors_table()
        run = self.run
        # Some backends describe their devices again for each model, so only an announcement starts a run.
        is_start = banner.event in ("found", "none")
        is_again = run.banners.get(banner.backend, "loaded") != "loaded"
        if run.is_finished or (run.errors and run.has_died) or (is_start and (is_again or run.rows or run.errors)):
            self.close()
            run = self.run
        if self.mentions and not run.rows:
            self.claim_mentions()
        if banner.device and run.rows:
            self.late.append((self.number, banner))
        elif banner.device:
            self.note_device(banner)
        elif (is_start or banner.backend not in run.banners) and len(run.banners) < _MOST_BACKENDS:
            run.banners[banner.backend] = banner.event
        self.in_lookalike = False
        self.keep(text)

    def error(self, symptom: Symptom, text: str) -> None:
        self.drop_authors_table()
        run = self.run
        if run.is_finished or (symptom.model_file and any(earlier.model_file for _, earlier in run.errors[-3:])):
            self.close()
        if all(earlier.rank != symptom.rank or symptom.model_file for _, earlier in self.run.errors):
            self.run.errors.append((self.number, symptom))
        self.opening = None
        self.keep(text)

    def command(self, command: Command) -> None:
        earlier = self.run.command
        if not self.run.is_finished and any(map(is_underline, self.lines[self.number : self.number + 1])):
            self.recorded_command(command)
            return
        if earlier == command and not self.run.has_output and not self.run.errors:
            self.run.follows_prose = False  # a shell or the author repeats it, so it is no mere example
            return
        self.close()
        self.in_lookalike = False
        if command.models:
            self.outline.forget_model()
        if not self.after_command:
            self.run.command, self.run.exported = command, self.exported
            self.run.is_foreign = not command.is_llama_bench
            self.run.tool = next((tool.name for tool in TOOLS if tool.name in command.program), LLAMA_BENCH)
            self.keep(command.text)
        elif earlier and command.models and earlier.models == command.models:
            # Of several commands in a row, nothing shows which output is whose. The model is the same in any case.
            self.run.command = Command("", True, command.models, is_proof=False)
            self.run.carried |= {"model"}

    def continues_command(self, text: str) -> bool:
        """A command may go on in the next line with no mark, where it was wrapped for a page."""
        command = self.run.command
        longer = command and _OPTION.match(text) and len(command.text) < MAX_LINE and f"{command.text} {text.strip()}"
        if longer and (parsed := parse_command(longer)):
            self.run.command, self.run.is_foreign = parsed, not parsed.is_llama_bench
            self.run.text[-1] = self.run.text[-1][0], redact(parsed.text)
        return bool(longer)

    def recorded_command(self, command: Command) -> None:
        """PowerShell repeats a command below the first line that it wrote to stderr. That starts no run."""
        if not self.run.command:
            self.run.command, self.run.is_foreign = command, not command.is_llama_bench
            self.keep(command.text)

    def note_exports(self, text: str) -> None:
        if "_" in text and (variables := exported_variables(text)) and len(self.exported) < _MOST_EXPORTED:
            self.exported = self.exported | variables

    def prompt(self, text: str) -> None:
        self.note_exports(text)
        if "VISIBLE_DEVICES" in text:
            self.mentions = frozenset(["other devices"])
        if self.run.has_output or self.run.errors or (self.run.has_banner and not self.run.command):
            self.close()
        self.run.follows_prompt = True

    def output(self, output: Output, text: str) -> None:
        is_next_load = output.model_file and self.run.tool != LLAMA_BENCH  # other tools load one model
        if self.run.is_finished or ((output.slow_build or is_next_load) and (self.run.has_output or self.run.has_died)):
            self.close()
        self.keep(text)
        self.run.model_file = output.model_file or self.run.model_file
        if output.slow_build and self.run.slow_build != "debug build":
            self.run.slow_build = output.slow_build

    def other_program(self) -> None:
        self.other_lines += 1 + _MOST_STRAY_LINES
        run = self.run
        if (
            run.rows
            and run.rows[-1].line < self.section
            and not any(symptom.is_llama_bench for _, symptom in run.errors)
        ):
            run.errors = [error for error in run.errors if error[0] < self.section]  # the later ones are this program's
            run.text = [pair for pair in run.text if pair[0] < self.section]
        if self.run.has_output:
            self.close()
        self.run.is_foreign = self.run.command is None or not self.run.command.is_llama_bench

    def lookalike(self, reason: str) -> None:
        if not self.in_lookalike:
            self.pass_over(reason)
        self.in_array = self.in_array and bool(self.run.rows)
        self.other_program()
        self.in_lookalike = True

    def prose(self, text: str) -> None:
        """Note what an author's words say about the runs around them."""
        run = self.run
        self.outline.read(text)
        if not run.errors:
            self.other_lines += 1 + _MOST_STRAY_LINES if text.startswith("```") else 1
        run.follows_prose |= not run.has_output and text[:1].isalpha()
        if text.startswith(("```", "## ", "### ")):
            self.section = self.number
        if len(text) < _MOST_PROSE and text.count(",") < 4 and (product := hardware_in(text)):
            self.mentions = frozenset([product])
        if run.rows and not run.errors and _OTHER_TOOL.search(text):
            self.close()  # an error below is that tool's
        elif run.command and not run.has_output and text.startswith(("^C", "If you ", "Make sure ")):
            self.close()  # it was stopped, or is an instruction
