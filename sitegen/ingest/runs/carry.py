"""What a text says once and means for several tables: a command, a build or a device. All of it is inferred."""

from sitegen.identity.products import hardware_in
from sitegen.ingest.runs.command import Command
from sitegen.ingest.runs.contrasts import name_sides, note_variables
from sitegen.ingest.runs.placing import move_banners_up, move_builds_down, move_commands_up, pair_banners, pair_commands
from sitegen.ingest.runs.run import Run
from sitegen.records import NO_BUILD, Build


def carry_over(runs: list[Run], *, is_note: bool) -> None:
    """`is_note` says that a person put the text together, so a table with no build line was not cut off."""
    move_banners_up(runs)
    if is_note or any(run.command and run.command.is_quoted for run in runs):
        move_commands_up(runs)
    pair_commands(runs)
    if is_note:
        pair_banners(runs)
    _carry_commands(runs)
    _carry_devices(runs)
    move_builds_down(runs)
    _carry_builds(runs, is_note)
    name_sides(runs)
    note_variables(runs)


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


def _visible(run: Run) -> dict[str, str]:
    return {name: value for name, value in run.environment.items() if "VISIBLE_DEVICES" in name}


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
