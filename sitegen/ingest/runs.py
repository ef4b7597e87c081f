"""Blocks into runs: where one run ends and the next begins."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sitegen.ingest.blocks import Block, ListedBuild, Message, Prose, RowGroup, TableStart, ToolOutput, Typed
from sitegen.ingest.draft import Draft
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.messages.command import Command
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.run import Run
from sitegen.records import LLAMA_BENCH, Build

_OTHER_TOOL = re.compile(r"llama[-_ ](?:server|cli)\b|\b[Tt]he server\b|test-backend-ops")
_MOST_STRAY_LINES = 2  # such as a wrapper script's heading


class Runs(NamedTuple):
    runs: list[Run]
    has_other_text: bool  # The text is a note or a transcript, and not just a saved log.


def cut_into_runs(blocks: Sequence[Block], file: str, last_line: int) -> Runs:
    """Return every stretch of blocks that may be a run."""
    runs, draft, other_lines = [], Draft(), 0
    waiting: Draft | None = None  # a command that stands above a `--version`, and whose output is still to come
    for block in blocks:
        if isinstance(block.content, (Prose, str)):
            other_lines += _other_lines(draft, block)
        if not _ends_before(draft, block):
            draft.add(block)
            continue
        ended, draft = _parted(draft, block)
        if _is_query(draft) and ended.command and not (ended.has_output or ended.errors or _is_query(ended)):
            waiting = ended
            continue
        runs.append(ended.finished(file, block.line))
        if waiting and not _is_query(draft):
            if draft.command or draft.follows_prompt:
                runs.append(waiting.finished(file, block.line))
            else:
                draft = waiting.extended(draft.blocks)
            waiting = None
    runs += [rest.finished(file, last_line) for rest in (waiting, draft) if rest]
    return Runs([run for run in runs if run.line], other_lines > _MOST_STRAY_LINES)


def _other_lines(run: Draft, block: Block) -> int:
    """Count a line that the benchmark did not print. A code fence or another program decides it at once."""
    content = block.content
    if isinstance(content, Prose) and not run.errors:
        return 1 + _MOST_STRAY_LINES if content.text.startswith("```") else 1
    return 1 + _MOST_STRAY_LINES if _is_other_program(run, block) else 0


def _is_other_program(run: Draft, block: Block) -> bool:
    """After an error, the help is llama-bench's answer to a wrong option."""
    return block.content == "other_program" or (block.content == "usage" and not run.errors)


def _is_query(run: Draft) -> bool:
    return bool(run.typed and run.typed.command.is_query)


def _ends_before(run: Draft, block: Block) -> bool:
    """Say whether a block belongs to the next run."""
    match content := block.content:
        case Message():
            loads_again = content.model_file and run.tool != LLAMA_BENCH  # Other tools load one model.
            return run.is_finished or bool((content.slow_build or loads_again) and (run.has_output or run.has_died))
        case Banner():
            is_again = run.listed.backends.get(content.backend, "loaded") != "loaded"
            return run.is_finished or run.has_died or (content.is_start and bool(is_again or run.rows or run.errors))
        case RowGroup():
            has_new_heading = bool(run.rows) and run.above != block.above and not run.is_in_array
            return run.is_finished or run.has_died or run.tool != LLAMA_BENCH or has_new_heading
        case TableStart():
            return _ends_before_table(run, content.format)
        case "authors_table":
            return _ends_before_table(run, "markdown")
        case Build():
            return run.is_finished
        case ListedBuild():  # llama-bench prints no list, so this one speaks of the tables below it.
            return run.has_output or bool(run.errors)
        case Symptom():
            blames_another_model = content.model_file and any(error.symptom.model_file for error in run.errors[-3:])
            return run.is_finished or bool(blames_another_model)
        case Typed():
            is_repeated = run.command == content.command and not run.has_output and not run.errors
            return run.is_finished or not (content.is_echo or is_repeated)
        case ToolOutput():
            return _ends_before_tool(run, content)
        case Prose():
            return _ends_before_prose(run, content)
        case "prompt":
            return run.has_output or bool(run.errors) or (run.has_banner and not run.command)
    return run.has_output and _is_other_program(run, block)


def _ends_before_table(run: Draft, form: str) -> bool:
    """One run may print two formats, one to each stream."""
    has_format = form in run.opened or (run.rows and run.rows[-1].facts.format == form)
    return bool(run.is_finished or run.is_foreign or has_format or (run.rows and run.errors) or run.tool != LLAMA_BENCH)


def _ends_before_tool(run: Draft, output: ToolOutput) -> bool:
    """What stands above a tool's first line is its own, unless it is another run's output or death."""
    piece = output.piece
    if run.has_output:
        return piece.begins_run or run.tool != output.tool or bool(piece.rows and run.has_died)
    is_llama_bench = bool(run.command and run.command.is_llama_bench)
    return bool(piece.length) and (run.has_died or is_llama_bench or _is_query(run))


def _ends_before_prose(run: Draft, prose: Prose) -> bool:
    if run.rows:  # An error below such words is the other tool's.
        return not run.errors and _OTHER_TOOL.search(prose.text) is not None
    was_not_run = prose.text.startswith(("^C", "If you ", "Make sure "))  # It was stopped, or is an instruction.
    return bool(run.command) and not run.has_output and (was_not_run or (_is_query(run) and prose.starts_section))


def _parted(run: Draft, block: Block) -> tuple[Draft, Draft]:
    """Return the run that ends and the next, which begins with this block or a little before it."""
    content = block.content
    if isinstance(content, RowGroup) and run.has_died and not run.is_finished and run.tool == LLAMA_BENCH:
        return _after_death(run, block)
    if isinstance(content, TableStart) and (start := _devices_after_rows(run)):
        return Draft(run.blocks[:start]), Draft([*run.blocks[start:], block])
    if isinstance(content, Typed) and content.follows_command:
        return run, _after_several_commands(run, content)
    if _is_other_program(run, block):
        return _without_other_programs_errors(run), Draft([block])
    return run, Draft([block])


def _after_death(run: Draft, rows: Block) -> tuple[Draft, Draft]:
    """Rows after a fatal error are the next run's. It has the same devices, and any header that follows the error."""
    last_error = max(at for at, block in enumerate(run.blocks) if isinstance(block.content, Symptom))
    headers = (at for at, block in enumerate(run.blocks) if at > last_error and isinstance(block.content, TableStart))
    start = next(headers, len(run.blocks))
    banners = [Block(0, block.content) for block in run.blocks if isinstance(block.content, Banner)]
    return Draft(run.blocks[:start]), Draft([*dict.fromkeys(banners), *run.blocks[start:], rows])


def _devices_after_rows(run: Draft) -> int | None:
    """Return where device lines begin that follow the last row. They head the next table."""
    start = None
    for at in reversed(range(len(run.blocks) if run.rows else 0)):
        content = run.blocks[at].content
        if isinstance(content, (RowGroup, Build, Symptom, ToolOutput)):
            break
        if isinstance(content, Banner) and content.device:
            start = at
    return start


def _after_several_commands(run: Draft, typed: Typed) -> Draft:
    """Of several commands in a row, nothing shows which output is whose. A model that they all name still holds."""
    models = typed.command.models
    if not (run.command and models and run.command.models == models):
        return Draft()
    return Draft([Block(0, Typed(Command("", True, models, is_proof=False), {}))])


def _without_other_programs_errors(run: Draft) -> Draft:
    """Errors in a later section than the last row are those of the program that now shows itself."""
    if not run.rows or any(error.symptom.is_llama_bench for error in run.errors):
        return run
    sections = [block.line for block in run.blocks if isinstance(block.content, Prose) and block.content.starts_section]
    if not sections or sections[-1] < run.rows[-1].line:
        return run
    return Draft(block for block in run.blocks if block.line < sections[-1] or isinstance(block.content, Build))
