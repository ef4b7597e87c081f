"""What a text says once and means for several tables: a command, a build, a device or a side. All of it is inferred."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from sitegen.identity.products import hardware_in
from sitegen.ingest.runs.command import Command, gpu_variables
from sitegen.ingest.runs.run import Run
from sitegen.ingest.text.redact import is_secret_name
from sitegen.records import NO_BUILD, Build


def carry_over(runs: list[Run], *, is_note: bool) -> None:
    """`is_note` says that a person put the text together, so a table with no build line was not cut off."""
    _move_banners_up(runs)
    if is_note or any(run.command and run.command.is_quoted for run in runs):
        _move_commands_up(runs)
    _pair_commands(runs)
    if is_note:
        _pair_banners(runs)
    _carry_commands(runs)
    _carry_devices(runs)
    _move_builds_down(runs)
    _carry_builds(runs, is_note)
    _name_sides(runs)
    _note_variables(runs)


def _move_banners_up(runs: list[Run]) -> None:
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


def _move_commands_up(runs: list[Run]) -> None:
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


def _pair_commands(runs: list[Run]) -> None:
    """As many commands in a row as there are tables below them."""
    for index, first in enumerate(runs):
        if first.listed and first.rows and all(command.is_llama_bench for command in first.listed):
            others = takewhile(lambda run: not run.command and not run.listed, _after(runs, index))
            tables = [first, *(run for run in others if run.has_output)]
            for run, command in zip(tables, first.listed, strict=True) if len(tables) == len(first.listed) else ():
                run.command, run.follows_prose, run.carried = command, True, run.carried | {"model"}


def _pair_banners(runs: list[Run]) -> None:
    """Several banners in a row, of which the last is no nearer to the first table than the others."""
    alone = list(takewhile(lambda run: run.has_banner and not (run.has_output or run.errors or run.command), runs))
    tables = [run for run in runs if run.has_output]
    if not alone or not tables or runs[len(alone)] is not tables[0] or tables[0].command:
        return
    if tables[0].has_banner and len(tables) == len(alone) + 1 and not any(run.has_banner for run in tables[1:]):
        for run, devices in zip(tables, [own.devices for own in (*alone, tables[0])], strict=True):
            run.devices, run.carried = devices, run.carried | {"devices"}
        _give_head(tables[0], alone[-1])


def _after(runs: list[Run], index: int) -> Iterator[Run]:
    return map(runs.__getitem__, range(index + 1, len(runs)))


def _give_head(below: Run, above: Run) -> None:
    below.line = min(below.opened.values(), default=below.line)
    above.text += [pair for pair in below.text if pair[0] < below.line]
    below.text = [pair for pair in below.text if pair[0] >= below.line]


def _name_sides(runs: list[Run]) -> None:
    """Tables under `Before:` and `After:` are variants, unless their builds tell them apart."""
    for above, run in pairwise(runs):
        run.side = run.side or (None if run.follows_prose else above.side)
    tables = [run for run in runs if run.rows and run.side]
    if len({(run.side or "").lower() for run in tables}) > 1 and len({run.build for run in tables}) == 1:
        spellings: dict[str, str | None] = {}
        for run in tables:
            side = spellings.setdefault((run.side or "").lower(), run.side)
            if not any(row.facts.variant for row in run.rows):
                run.variant, run.carried = side, run.carried | {"variant"}


def _note_variables(runs: list[Run]) -> None:
    """Commands that differ only in their environment are a sweep over it."""
    alike = defaultdict(list)
    for run in runs:
        if run.command and run.command.text and run.rows:
            alike[run.command._replace(text="")].append(run)
    for own in alike.values():
        given = [_variables(run) for run in own]
        names = [
            name
            for name in {name for values in given for name in values}
            if len({values.get(name) for values in given}) > 1
        ]
        for run, values in zip(own, given, strict=True):
            run.variables = tuple((name, values.get(name, "")) for name in names if not is_secret_name(name))


def _variables(run: Run) -> dict[str, str]:
    pairs = (word.partition("=") for word in gpu_variables(run.command.text if run.command else ""))
    return {name: value.strip("\"';") for name, _, value in pairs}


def _visible(run: Run) -> dict[str, str]:
    return {name: value for name, value in _variables(run).items() if "VISIBLE_DEVICES" in name}


def _carry_commands(runs: list[Run]) -> None:
    """Only the model's name carries over, and only to tables of that model: the options may have been varied."""
    source: Run | None = None
    for run in runs:
        if run.command or run.follows_prompt:
            source = run
        elif source and source.command and run.rows and _models(run) == _models(source):
            run.command = Command("", True, source.command.models)
            run.carried |= {"model"}


def _models(run: Run) -> list[object]:
    return list(dict.fromkeys((row.facts.model_type, row.facts.size_gib) for row in run.rows))


def _carry_devices(runs: list[Run]) -> None:
    """From the nearest banner above, or from a text's only banner where that stands alone."""
    banners = [run for run in runs if run.has_banner]
    is_alone = len(banners) == 1 and not (banners[0].has_output or banners[0].command or banners[0].errors)
    source = banners[0] if is_alone and not banners[0].is_foreign and not banners[0].mentions else None
    for run in runs:
        if run.has_banner:
            source = run
        elif source and run.mentions and not run.mentions & {hardware_in(d.name) for d in source.devices.values()}:
            source = None
        elif source and run.rows and run.rows[0].facts.devices is None:
            if run.command and run.command.text and _visible(run) != _visible(source):
                continue
            printed = (run.rows[0].facts.backends or "").replace("MTL", "Metal")
            run.devices = {key: device for key, device in source.devices.items() if key[0] in printed or not printed}
            run.carried |= {"devices"} if run.devices else set()


def _move_builds_down(runs: list[Run]) -> None:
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


def _carry_builds(runs: list[Run], is_note: bool) -> None:
    """A build above several tables is theirs. So is a note's only build, where it stands below them all."""
    stated, tables = [run for run in runs if run.build != NO_BUILD], [run for run in runs if run.rows]
    is_below = is_note and len(stated) == 1 and tables and stated[0].line >= tables[-1].line
    build: Build = stated[0].build if is_below and _has_one_machine(tables) else NO_BUILD
    since: Run | None = None
    for run in runs:
        if run.build != NO_BUILD:
            build, since = run.build if run.build == run.build_above else NO_BUILD, run
        elif run.rows and build != NO_BUILD and run.rows[0].facts.format == "markdown":
            since = since if since and since.rows else run
            if not _has_one_machine([since, run]):
                build = NO_BUILD
            elif not run.errors and not run.cut:
                run.build = build
                run.carried |= {"build_commit", "build_number"} if build.number is not None else {"build_commit"}


def _has_one_machine(tables: list[Run]) -> bool:
    """One binary has one list of backends."""
    devices = {tuple(run.devices.values()) for run in tables if run.devices}
    return len(devices) < 2 and len({run.rows[0].facts.backends for run in tables}) < 2
