"""What a text says once and means for several tables: a command, a build or a device. All of it is inferred."""

from sitegen.identity.products import product_in
from sitegen.ingest.runs.command import Command
from sitegen.ingest.runs.run import Run
from sitegen.records import NO_BUILD, Build


def carry_over(runs: list[Run], *, is_note: bool) -> None:
    """`is_note` says that a person put the text together, so a table with no build line was not cut off."""
    _carry_commands(runs)
    _carry_devices(runs)
    _move_builds_down(runs)
    _carry_builds(runs, is_note)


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
    """From the nearest banner above. One that stands alone below a table is that table's, if there is no other."""
    banners = [run for run in runs if run.has_banner]
    is_alone = len(banners) == 1 and not (banners[0].has_output or banners[0].command or banners[0].errors)
    source = banners[0] if is_alone and not banners[0].is_foreign and not banners[0].mentions else None
    for run in runs:
        if run.has_banner:
            source = run
        elif source and run.mentions and not run.mentions & {product_in(d.name) for d in source.devices.values()}:
            source = None
        elif source and run.rows and run.rows[0].facts.devices is None:
            printed = (run.rows[0].facts.backends or "").replace("MTL", "Metal")
            run.devices = {key: device for key, device in source.devices.items() if key[0] in printed or not printed}
            run.carried |= {"devices"} if run.devices else set()


def _move_builds_down(runs: list[Run]) -> None:
    """Where each table has its build line above it, the line that seemed to end one table heads the next."""
    start = None
    for index, run in enumerate(runs):
        if run.build_above != NO_BUILD and run.is_finished:
            start = index
        elif not run.rows or (run.has_banner and "devices" not in run.carried) or (run.command and run.command.text):
            start = None
        elif start is not None and run.build == NO_BUILD:
            builds = [runs[start].build_above, *(earlier.build for earlier in runs[start:index])]
            for shifted, build in zip(runs[start : index + 1], builds, strict=True):
                shifted.build = build
            start = None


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
