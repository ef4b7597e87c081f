"""What one line of a log is. Most lines recur from log to log, so short ones are classified once."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from sitegen.ingest.blocks import ListedBuild, Message
from sitegen.ingest.formats import csv_rows, lookalikes, sql_rows, table
from sitegen.ingest.formats.banners import Banner, parse_banner
from sitegen.ingest.formats.headings import Columns
from sitegen.ingest.messages.causes import SCRIPT_REPORT
from sitegen.ingest.messages.command import Command, parse_command
from sitegen.ingest.messages.diagnose import Symptom, find_symptom
from sitegen.ingest.text.decode import is_garbled, without_stamp
from sitegen.privacy.redact import hide_folders, without_folders
from sitegen.records import Build

MAX_LINE = 8192  # characters; JSON is lifted out before this applies
ONE_ROW_A_LINE = "Put each row on a line of its own."

_BUILD = re.compile(
    r"[*`_]{0,2}build\*{0,2}:\*{0,2} `?(?:([\w.+~-]{1,60}) \((\d{1,9})\)|([0-9a-f]{7,40})(?= \(\w+ |[*`_]*$))"
    r"[*`_]{0,2}(?!.* with )",
    re.IGNORECASE,
)
_BUILD_ITEM = re.compile(r"(?:[-*+•]|\d\d?\.) ++\**+(?:llama\.cpp(?: build)?|build)\**+:(.*+)", re.IGNORECASE)
_BUILD_NAMES = (
    re.compile(r"(?P<commit>[0-9a-f]{7,40}) \(b?(?P<number>\d{1,6})\)"),
    re.compile(r"b?(?P<number>\d{1,6}) \((?:commit )?(?P<commit>[0-9a-f]{7,40})\)"),
    re.compile(r"(?P<commit>(?!\d++$)[0-9a-f]{7,40})$"),
    re.compile(r"b(?P<number>\d{3,5})$"),
)
_USAGE = re.compile(r"usage: \S*bench\S* \[options\]")
_LOADED_FILE = re.compile(r"llama_model_loader: loaded meta data .{0,80}? from (.+) \(version")
_SLOW_BUILD = re.compile(r"warning: (asserts enabled|debug build|sanitizer enabled)")
_PROMPT = re.compile(
    r"\$ \S|(?:\(\S+\) )?\[?[\w.-]{1,64}@[\w.-]{1,80}.{0,200}?[$#%] |PS \S.{0,200}>|[A-Z]:\\\S{0,200}>"
)
# What else stands in front of a program's lines: docker compose, syslog, PowerShell, progress dots, a shell's job
# mark, or anything but prose in front of a banner.
_PREFIX = re.compile(
    r"[\w.-]{1,60}+ ++\| ++|[A-Z][a-z]{2} [ \d]\d [\d:]{8} \S++ \S+: ++|\S{0,200}llama-bench(?:\.exe)? : "
    r"|\.{3,}+|\+ ++|\[\d{1,3}\][+-] ++"
    r"""|(?!ggml_).{1,400}?(?<![a-z,] )(?<![`"'(])(?=ggml_(?:vulkan|cuda_init|init_cublas): )"""
)
# Only llama.cpp's and the GPU runtimes' lines are published. Prose, and the output of other commands, never is.
_OUTPUT = re.compile(
    r"(?:ggml|gguf|llama|llm|load|print|alloc|graph|sched|common|init|create|set|register|test)_\w++(?:\(\))? *+:"
    r"|(?:main|load|DEPRECATED|llama-bench|radv\S*|MESA\S*): |(?:CUDA|ROCm|Hip|HIP|SYCL|CANN|MUSA) error"
    r"|roc(?:BLAS|blaslt) (?:error|warning)|terminate called|what\(\):|current device:|GGML_ASSERT"
    r"|HW Exception|Memory access fault|:\d:\w+\.cpp|libc\+\+abi|LLVM ERROR"
    r"|WARNING: (?:radv|lavapipe) |Remote RPC server|\w+ backend failed with error|Native API (?:failed|returns)"
)
# Any program prints lines of these shapes. They can hold a run's error, and are published only once it has one.
_DIAGNOSTIC = re.compile(
    r"[a-z][a-z0-9]*+_\w++(?:\(\))? *+: |(?:error|warning|WARNING): |\S{1,300}\.(?:c|cc|cpp|cu|cuh|h|hpp|m) *+: ?\d"
    r"|[^\s(]++\(\S*\) ?\[0x|#\d+ +(?:0x|_)|(?:hip|cu)\w+\(|(?:\S*/)?(?:ba|z)?sh: |\S+: line \d+: "
    r"|Exception caught at file:|in function \w+ at |\S+: (?:Zeile|ligne|línea|riga|строка|行) ?\d+ ?[:：]"
    r"|\d++ ++(?:[Ss]egmentation|Aborted|[Kk]illed|[Tt]erminated|abort|IOT)|.{0,300} failed \(exit \d+\)$"
    f"|{SCRIPT_REPORT}"
)


class Header(NamedTuple):
    columns: Columns
    text_before: str  # what another stream wrote in front of it


class Insert(NamedTuple):
    """A row of SQL."""

    text_before: str


class Joined(NamedTuple):
    pieces: list[str]


class Lookalike(NamedTuple):
    reason: str


class Unreadable(NamedTuple):
    cause: str
    advice: str


# For some lines it is enough to know their kind. The others come with what they say.
Kind = Literal[
    "blank", "separator", "row", "fragment", "create_table", "usage", "other_program", "diagnostic", "prompt", "other"
]
Meaning = (
    Kind
    | Header
    | csv_rows.CsvHeader
    | Insert
    | Joined
    | Lookalike
    | Unreadable
    | Build
    | ListedBuild
    | Banner
    | Symptom
    | Command
    | Message
)


class LogLine(NamedTuple):
    meaning: Meaning
    text: str = ""


def classify(raw: str) -> LogLine:
    return _classify_short(raw) if len(raw) < 400 else _classify(raw)


def is_chatter(raw: str) -> bool:
    """Return whether a line is a message that says nothing about a run that went well."""
    return classify(raw).meaning in (Message(), "diagnostic")


def _classify(raw: str) -> LogLine:
    if is_garbled(raw):
        advice = "Save each shell's output in a file of its own."
        return LogLine(Unreadable("its text is garbled, probably by mixed encodings", advice))
    if len(raw) > MAX_LINE:
        if any(sign in raw for sign in ("avg_ts", "±", " GiB ", " MiB ")):
            return LogLine(Unreadable(f"the line is longer than {MAX_LINE} characters", ONE_ROW_A_LINE))
        return LogLine("other")
    text = without_stamp(raw.rstrip())
    line = text.strip()
    if not line:
        return LogLine("blank")
    return _result_line(text, line) or _program_line(text, line)


_classify_short = lru_cache(maxsize=1 << 13)(_classify)


def _result_line(text: str, line: str) -> LogLine | None:
    if reason := lookalikes.name_lookalike(line):
        return LogLine(Lookalike(reason))
    if len(pieces := table.split_joined(line)) > 1:
        return LogLine(Joined(pieces))
    if header := table.parse_header(line):
        columns, glued = header
        return LogLine(Header(columns, glued), table.without_glued(text, glued, ""))
    if table.is_separator(line):
        return LogLine("separator", text)
    if (start := sql_rows.find_insert(line)) is not None:
        return LogLine(Insert(line[:start]), line[start:])
    if sql_rows.is_table_start(line):
        return LogLine("create_table")
    if csv_header := csv_rows.parse_header(text):
        return LogLine(csv_header, text)
    return LogLine("row", line) if table.looks_like_row(line) else None


def _program_line(text: str, line: str) -> LogLine:
    if line[0] == line[-1] == "`" and line.count("`") == 2 and parse_banner(line[1:-1].strip()):
        text = line = line[1:-1].strip()
    if build := _listed_build(line):
        return LogLine(ListedBuild(build))
    if prefix := _PREFIX.match(line):
        text = line = line[prefix.end() :]
        if parse_banner(line) and parse_command(prefix[0]):
            return LogLine(Joined([prefix[0], line]))
    if match := _BUILD.match(line):
        return LogLine(Build(match[1] or match[3], int(match[2]) if match[2] else None), match[0])
    if banner := parse_banner(line):
        return LogLine(banner, text)
    if message := _message(text, line):
        return message
    if command := parse_command(line):
        return LogLine(command, command.text)
    if _PROMPT.match(line):
        return LogLine("prompt", line)
    return LogLine("fragment" if line.startswith("|") else "other", text)


def _listed_build(line: str) -> Build | None:
    item = _BUILD_ITEM.match(line)
    if not item:
        return None
    words = re.sub("[*`]", "", item[1]).strip()
    for pattern in _BUILD_NAMES:
        if match := pattern.match(words):
            parts = match.groupdict()
            return Build(parts.get("commit"), int(parts["number"]) if "number" in parts else None)
    return None


def _message(text: str, line: str) -> LogLine | None:
    is_output, is_diagnostic = _OUTPUT.match(line), _DIAGNOSTIC.match(line)
    if symptom := find_symptom(line, anywhere=bool(is_output or is_diagnostic)):
        return LogLine(symptom, hide_folders(text, [symptom.model_file or ""]))
    if _USAGE.match(line):
        return LogLine("usage")
    if lookalikes.is_other_program(line):
        return LogLine("other_program")
    if match := _LOADED_FILE.match(line):
        return LogLine(Message(model_file=match[1]), text.replace(match[1], without_folders(match[1])))
    if match := _SLOW_BUILD.match(line):
        return LogLine(Message(slow_build=match[1]), text)
    if is_output:
        return LogLine(Message(), text)
    return LogLine("diagnostic", text) if is_diagnostic else None
