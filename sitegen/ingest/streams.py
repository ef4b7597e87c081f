"""Files of one stem, such as `x.jsonl` and `x.stderr.log`, hold the two streams of the same runs."""

from collections.abc import Sequence
from itertools import combinations

from sitegen.identity.runs import Reading, is_same_run, may_be_one_setup
from sitegen.ingest.run import Run
from sitegen.records import NO_BUILD, Setup

_MOST_FILES = 6


def with_facts_of(run: Run, other: Run) -> Run:
    """Return a run with all that it lacks and that another part of its output says about it."""
    return run._replace(
        command=run.command or other.command,
        banners={**other.banners, **run.banners},
        devices=run.devices or other.devices,
        build=other.build if run.build == NO_BUILD else run.build,
        slow_build=run.slow_build or other.slow_build,
        memory=run.memory or other.memory,
        columns=run.columns or other.columns,
    )


def as_one_run(parts: Sequence[Run]) -> Run:
    """Return parts that are known to be one run, with their text, rows and errors in this order."""
    run = parts[0]
    for part in parts[1:]:
        run = with_facts_of(run, part)
    return run._replace(
        text=tuple(line for part in parts for line in part.text),
        rows=tuple(row for part in parts for row in part.rows),
        errors=tuple(error for part in parts for error in part.errors),
        opened={form: line for part in parts for form, line in part.opened.items()},
        is_finished=any(part.is_finished for part in parts),
    )


def as_notes(runs: Sequence[Run]) -> Sequence[Run]:
    """A file with no output and no error may describe a run in parts: here its command, there its banner."""
    commands = {run.command for run in runs if run.command}
    if len(runs) < 2 or len(commands) != 1 or any(run.has_output or run.errors or run.is_foreign for run in runs):
        return runs
    return [as_one_run(runs)]


def joined_streams(files: Sequence[Sequence[Run]]) -> list[Sequence[Run]]:
    """Return each file's runs with what the other files know of them. Only one half of a run reports its failure."""
    joined = list(files)
    stderr_first = sorted((at for at, runs in enumerate(files) if runs), key=lambda at: files[at][0].has_output)
    for first, second in combinations(stderr_first[-_MOST_FILES:], 2):
        if len(joined[first]) == len(joined[second]):
            pairs = [_joined(*pair) for pair in zip(joined[first], joined[second], strict=True)]
            joined[first], joined[second] = [one for one, _ in pairs], [other for _, other in pairs]
        else:
            joined[first], joined[second] = _with_one_banner(joined[first], joined[second])
            joined[second], joined[first] = _with_one_banner(joined[second], joined[first])
    return joined


def _are_one(one: Run, other: Run) -> bool:
    if not one.rows or not other.rows:
        return not one.opened.keys() & other.opened.keys() and may_be_one_setup(_setup(one), _setup(other))
    return one.rows[0].facts.format != other.rows[0].facts.format and is_same_run(_first_row(one), _first_row(other))


def _first_row(run: Run) -> Reading:
    row = run.rows[0]
    return Reading(_setup(run), row.facts.test, row.tps, row.stddev, row.time)


def _setup(run: Run) -> Setup:
    devices = tuple(run.devices.values())
    if not run.rows:
        return Setup(devices=devices, build=run.build)
    facts = run.rows[0].facts
    return Setup(facts.settings, devices or facts.devices or (), facts.cpu, max(facts.build, run.build, key=any))


def _joined(one: Run, other: Run) -> tuple[Run, Run]:
    if not _are_one(one, other):
        return one, other
    one, other = _with_other_half(one, other), _with_other_half(other, one)
    if _shows_of_ending(one) >= _shows_of_ending(other):
        return _reporting(one, other), _silent(other, one)
    return _silent(one, other), _reporting(other, one)


def _with_other_half(run: Run, half: Run) -> Run:
    # In a stream of their own, no later row shows that the run survived its errors.
    has_survived = half.rows and not half.cut and not run.has_died
    return with_facts_of(run, half)._replace(
        errors=() if has_survived else run.errors,
        loaded_files=run.loaded_files or half.loaded_files,
        rows_elsewhere=half.rows or run.rows_elsewhere,
        other_files=(*run.other_files, (half.file, half.line)),
    )


def _shows_of_ending(run: Run) -> tuple[bool, ...]:
    """Return a key that is greater for the half which shows better how the run ended."""
    return bool(run.errors), bool(run.cut), bool(run.rows), bool(run.opened)


def _reporting(run: Run, silent: Run) -> Run:
    has_nothing_to_say = silent.is_reported_elsewhere and not run.has_output and not run.errors
    return run._replace(is_reported_elsewhere=run.is_reported_elsewhere or has_nothing_to_say)


def _silent(run: Run, reporting: Run) -> Run:
    """The other half's errors may name the model of its rows."""
    return run._replace(is_reported_elsewhere=True, errors=run.errors or reporting.errors)


def _with_one_banner(stderr: Sequence[Run], stdout: Sequence[Run]) -> tuple[Sequence[Run], Sequence[Run]]:
    """Appended runs cannot be paired up, but a banner that never changes holds for all of them."""
    if any(run.has_output for run in stderr) or not any(run.rows for run in stdout):
        return stderr, stdout
    first = stderr[0]._replace(memory=None, build=NO_BUILD)

    def with_banner(run: Run) -> Run:
        if not may_be_one_setup(_setup(run), _setup(stderr[0])):
            return run
        return with_facts_of(run, first)._replace(other_files=(*run.other_files, (first.file, first.line)))

    is_constant = all(run.devices == first.devices for run in stderr)
    explained = [run._replace(is_reported_elsewhere=not run.has_died) for run in stderr]
    return explained, list(map(with_banner, stdout)) if is_constant else stdout
