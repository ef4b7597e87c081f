"""Whether llama-bench was started. Silence is no failure, and an error is no silence."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sitegen.identity.files import base_name, file_stem
from sitegen.ingest.blocks import TextLine
from sitegen.ingest.messages.causes import CONTEXT_ERROR, LOAD_ERROR
from sitegen.ingest.messages.diagnose import INCOMPLETE_HINT
from sitegen.ingest.naming.labels import Labels
from sitegen.ingest.parse import ParsedText
from sitegen.ingest.run import Ending, Run
from sitegen.privacy.redact import redact
from sitegen.records import LLAMA_BENCH, Failure, Findings, Skipped, distinct

_ERROR_WORD = re.compile(
    r"(?<!no )(?:error|exception)\b(?!s)|\b(?:fatal|failed|denied|not found|no such file)\b", re.IGNORECASE
)
_OTHER_PROGRAM = re.compile(r"(?<![a-z])(?:server|cli|perplexity|ppl)(?![a-z])[^/]*$", re.IGNORECASE)
_ANOTHER_TOOL = "not llama-bench"
_MOST_ERROR_LINES = 3
_UNKNOWN_ERROR_HINT = "The log holds this error and no output of llama-bench. Check the command that starts it."


class LogFile(NamedTuple):
    name: str
    text: str
    labels: Labels
    parsed: ParsedText
    runs: Sequence[Run] = ()  # those that count as a benchmark's


class Suspect(NamedTuple):
    """A banner and a fatal error, read both ways. Only the source's other files can show which way is right."""

    as_failure: Findings
    as_skipped: Skipped


Outcome = Findings | Suspect  # of what a source holds


def nothing_in(*, is_empty: bool) -> str:
    """Return why a file with no run in it is skipped."""
    return "the file is empty." if is_empty else "no llama-bench output in it."


def proven_runs(name: str, parsed: ParsedText) -> list[Run]:
    """Return the runs in which llama-bench itself shows. A bare header in a Markdown document is an illustration."""
    runs = [run for run in parsed.runs if run.is_proven]
    if parsed.has_other_text and name.lower().endswith((".md", ".markdown")):
        return [run for run in runs if run.rows or run.errors or run.has_banner or run.command or run.cut]
    return runs


def unproven_runs(file: LogFile) -> list[Run]:
    """Return the banners and errors that any of llama.cpp's programs could have printed."""
    if len(file.runs) == len(file.parsed.runs):
        return []
    taken = {run.line for run in file.runs}
    others = [run for run in file.parsed.runs if run.line not in taken and not run.is_foreign]
    if file.runs:
        return [run for run in others if run.errors and run.has_banner]
    return [run for run in others if run.errors or run.has_banner]


def is_shown_by_file(run: Run, file: LogFile) -> bool:
    """Return whether a stated name, or the other runs of a plain log, show that an unproven run was llama-bench's."""
    is_plain = not file.parsed.has_other_text
    if file.labels.names_run:
        return is_plain or bool(run.errors and run.has_banner)
    return bool(file.runs) and is_plain and not run.follows_prompt


def is_suspect(run: Run, file: LogFile) -> bool:
    """Return whether the file holds only a banner and a fatal error, or a failed start. `resolve_suspects` decides."""
    if file.runs or file.parsed.has_other_text or _OTHER_PROGRAM.search(file.name):
        return False
    return (run.has_banner and run.has_died) or tool_placeholder(run) == _ANOTHER_TOOL


def tool_placeholder(run: Run) -> str:
    """Return the tool of a failed run that does not show it, until `resolve_suspects` has seen the files beside it.

    That is `_ANOTHER_TOOL` where its words are not llama-bench's, and else empty.
    """
    is_another = any(error.pattern.text in (LOAD_ERROR, CONTEXT_ERROR) for _, error in run.errors)
    return _ANOTHER_TOOL if is_another else ""


def with_unstarted_run(files: Sequence[LogFile]) -> Sequence[LogFile]:
    """Give one failure to the files of a stated name that are empty, or hold only an error of an unknown kind."""
    logs = [file for file in files if file.labels.names_run and file_stem(file.name) != file.name]
    failed = [
        Run(file.name, ending.line, (TextLine(ending.line, ending.message),), ending=ending)
        for file in logs
        if (ending := _only_error(file))
    ]
    if logs and not any(file.text.strip() for file in files):
        failed = [Run(logs[0].name, 1, ending=Ending(1, "incomplete", "the log is empty", INCOMPLETE_HINT))]
    return [file._replace(runs=failed[:1]) if failed and file.name == failed[0].file else file for file in files]


def _only_error(file: LogFile) -> Ending | None:
    if file.parsed.remarks or file.text.lstrip().startswith(("{", "[\n")):
        return None
    lines = [(number, line.strip()) for number, line in enumerate(file.text.split("\n"), 1) if line.strip()]
    if lines and lines[0][1].startswith("Traceback "):
        lines = lines[-1:]
    if len(lines) > _MOST_ERROR_LINES:
        return None
    for number, line in lines:
        if _ERROR_WORD.search(line):
            return Ending(number, "crash", redact(line[:2000])[:500], _UNKNOWN_ERROR_HINT)
    return None


def resolve_suspects(parts: Sequence[Outcome], known_logs: Collection[str] = ()) -> Findings:
    """Return one source's findings, with each suspect as a failure if it lies beside result logs, else as skipped.

    Where each run has a folder to itself, logs of one name lie beside each other too. `known_logs` are files
    that hold results on the other side of a comparison.
    """
    findings = Findings.join(part for part in parts if isinstance(part, Findings))
    suspects = [part for part in parts if isinstance(part, Suspect)]
    if not suspects and all(failure.origin.tool not in ("", _ANOTHER_TOOL) for failure in findings.failures):
        return findings
    result_logs = {result.origin.file for result in findings.results}
    names = {base_name(file) for file in (*result_logs, *known_logs)}
    tools = defaultdict(set)  # by folder
    for origin in distinct(findings.results, "origin"):
        tools[origin.folder].add(origin.tool)
    resolved = [findings]
    for suspect in suspects:
        folder, _, name = suspect.as_skipped.file.rpartition("/")
        if any(failure.origin.tool == _ANOTHER_TOOL for failure in suspect.as_failure.failures):
            is_failure = bool(tools[folder] - {LLAMA_BENCH})
        else:
            is_failure = bool(tools[folder]) or name in names
        resolved.append(suspect.as_failure if is_failure else Findings(skipped=[suspect.as_skipped]))
    findings = Findings.join(resolved)
    return findings._replace(failures=[_with_tool(one, tools[one.origin.folder]) for one in findings.failures])


def _with_tool(failure: Failure, beside: set[str]) -> Failure:
    """A failure that shows no tool is llama-bench's, unless its words or the results beside it are another's."""
    if failure.origin.tool not in ("", _ANOTHER_TOOL):
        return failure
    others = beside - {LLAMA_BENCH}
    if others and (LLAMA_BENCH not in beside or failure.origin.tool == _ANOTHER_TOOL):
        return failure._replace(origin=failure.origin._replace(tool=min(others)), depth=None, planned=None)
    return failure._replace(origin=failure.origin._replace(tool=LLAMA_BENCH))


def compacted(parts: Sequence[Outcome]) -> list[Outcome]:
    """Return the same parts with all their findings joined into one."""
    findings = Findings.join(part for part in parts if isinstance(part, Findings))
    return [findings, *(part for part in parts if isinstance(part, Suspect))]
