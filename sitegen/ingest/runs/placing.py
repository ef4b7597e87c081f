"""Which table a banner, a command or a build line belongs to, where it is not the one that llama-bench would mean."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from sitegen.ingest.runs.command import Command
from sitegen.ingest.runs.run import Run
from sitegen.records import NO_BUILD


def move_banners_up(runs: list[Run]) -> None:
    """Where the first table has no banner and the last banner no table, stderr was put below stdout."""
    start = None
    for index, run in enumerate(runs):
        if not run.has_banner or run.command or run.follows_prompt or run.is_foreign or run.errors:
            is_bare = run.rows and not run.has_banner and run.rows[0].facts.devices is None
            start = index if is_bare else None
        elif start is not None and not run.has_output and not run.mentions:
            for above, below in pairwise(runs[start : index + 1]):
                above.banners, above.devices = dict(below.banners), dict(below.devices)
                above.carried |= {"devices"}
                if below.has_output:
                    _give_head(below, above)
            run.is_foreign, start = True, None


def move_commands_up(runs: list[Run]) -> None:
    """The same for a note that gives each command below its table."""
    first, *others = runs
    is_below = first.rows and not first.command and all(run.command and run.command.is_llama_bench for run in others)
    last = others[-1]
    is_below = is_below and all(run.rows for run in runs[:-1])
    if is_below and not (last.has_output or last.has_banner or last.errors):
        for above, below in pairwise(runs):
            above.command = below.command and Command("", True, below.command.models)
            above.carried, above.follows_prose = above.carried | {"model"}, True
            below.text = below.text[1:]


def pair_commands(runs: list[Run]) -> None:
    """As many commands in a row as there are tables below them."""
    for index, first in enumerate(runs):
        if first.listed and first.rows and all(command.is_llama_bench for command in first.listed):
            others = takewhile(lambda run: not run.command and not run.listed, _after(runs, index))
            tables = [first, *(run for run in others if run.has_output)]
            for run, command in zip(tables, first.listed, strict=True) if len(tables) == len(first.listed) else ():
                run.command, run.follows_prose, run.carried = command, True, run.carried | {"model"}


def pair_banners(runs: list[Run]) -> None:
    """Several banners in a row, of which the last is no nearer to the first table than the others."""
    alone = list(takewhile(lambda run: run.has_banner and not (run.has_output or run.errors or run.command), runs))
    tables = [run for run in runs if run.has_output]
    if not alone or not tables or runs[len(alone)] is not tables[0] or tables[0].command:
        return
    if tables[0].has_banner and len(tables) == len(alone) + 1 and not any(run.has_banner for run in tables[1:]):
        for run, devices in zip(tables, [own.devices for own in (*alone, tables[0])], strict=True):
            run.devices, run.carried = devices, run.carried | {"devices"}
        _give_head(tables[0], alone[-1])


def move_builds_down(runs: list[Run]) -> None:
    """Where each table has its build line above it, the line that seemed to end one table heads the next."""
    for index, first in enumerate(runs):
        if first.build_above == NO_BUILD or not first.rows:
            continue
        tables = [first, *takewhile(_only_continues, _after(runs, index))]
        if tables[-1].build != NO_BUILD or not any(run.is_finished for run in tables):
            continue
        build, is_next = first.build_above, True
        for run in tables:
            run.carried |= set() if is_next else {"build_commit", "build_number"}
            run.build, build, is_next = build, run.build if run.is_finished else build, run.is_finished


def _only_continues(run: Run) -> bool:
    has_own_start = (run.has_banner and "devices" not in run.carried) or (run.command and run.command.text)
    return bool(run.rows) and not has_own_start and run.build_above == NO_BUILD


def _after(runs: list[Run], index: int) -> Iterator[Run]:
    return map(runs.__getitem__, range(index + 1, len(runs)))


def _give_head(below: Run, above: Run) -> None:
    below.line = min(below.opened.values(), default=below.line)
    above.text += [pair for pair in below.text if pair[0] < below.line]
    below.text = [pair for pair in below.text if pair[0] >= below.line]
