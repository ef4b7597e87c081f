"""Files of one stem, such as `x.jsonl` and `x.stderr.log`, are the two streams of the same runs."""

from itertools import combinations

from sitegen.identity.runs import Reading, is_same_run, may_be_one_setup
from sitegen.ingest.run import Run
from sitegen.records import NO_BUILD, Setup


def join_pieces(files: list[list[Run]]) -> None:
    """Let the two halves of each run share what they know, and leave one of them to report a failure."""
    for first, second in combinations(sorted(filter(None, files), key=lambda runs: runs[0].has_output)[-6:], 2):
        if len(first) == len(second):
            for one, other in zip(first, second, strict=True):
                if _are_one(one, other):
                    _join(one, other)
        else:
            _lend_banner(first, second)
            _lend_banner(second, first)


def as_notes(runs: list[Run]) -> list[Run]:
    """A file with no output and no error may describe a run in parts: here its command, there its banner."""
    commands = {run.command for run in runs if run.command}
    if len(runs) < 2 or len(commands) != 1 or any(run.has_output or run.errors or run.is_foreign for run in runs):
        return runs
    first, *rest = runs
    for run in rest:
        first.text += run.text
        first.command, first.banners = first.command or run.command, run.banners | first.banners
        first.devices = first.devices or run.devices
    return [first]


def _are_one(one: Run, other: Run) -> bool:
    if not one.rows or not other.rows:
        return not one.opened.keys() & other.opened.keys() and may_be_one_setup(_setup(one), _setup(other))
    (first, *_), (second, *_) = one.rows, other.rows
    readings = [
        Reading(_setup(run), r.facts.test, r.tps, r.stddev, r.time) for run, r in ((one, first), (other, second))
    ]
    return first.facts.format != second.facts.format and is_same_run(*readings)


def _setup(run: Run) -> Setup:
    devices = tuple(run.devices.values())
    if not run.rows:
        return Setup(devices=devices, build=run.build)
    facts = run.rows[0].facts
    return Setup(facts.settings, devices or facts.devices or (), facts.cpu, max(facts.build, run.build, key=any))


def _join(one: Run, other: Run) -> None:
    for run, piece in ((one, other), (other, one)):
        _share(run, piece)
        run.rows_elsewhere = piece.rows or run.rows_elsewhere
        run.columns, run.memory = run.columns or piece.columns, run.memory or piece.memory
        if piece.rows and not piece.cut and not run.has_died:
            run.errors = []  # in a stream of their own, no later row shows that the run survived them
        run.build = piece.build if run.build == NO_BUILD else run.build
    reporter = max(one, other, key=lambda run: (bool(run.errors), bool(run.cut), bool(run.rows), bool(run.opened)))
    silent = other if reporter is one else one
    reporter.is_explained |= silent.is_explained and not reporter.has_output and not reporter.errors
    silent.is_explained = True
    silent.errors = silent.errors or reporter.errors  # they may name the model of its rows


def _lend_banner(stderr: list[Run], stdout: list[Run]) -> None:
    """Appended runs cannot be paired up, but a banner that never changes holds for all of them."""
    if any(run.rows or run.opened for run in stderr) or not any(run.rows for run in stdout):
        return
    for run in stderr:
        run.is_explained = not run.has_died
    if all(run.devices == stderr[0].devices for run in stderr):
        for run in stdout:
            if may_be_one_setup(_setup(run), _setup(stderr[0])):
                _share(run, stderr[0])


def _share(run: Run, piece: Run) -> None:
    run.other_pieces.append((piece.file, piece.line))
    run.banners = run.banners or piece.banners
    run.devices = run.devices or piece.devices
    run.command = run.command or piece.command
    run.slow_build = run.slow_build or piece.slow_build
