"""The options that choose a command's input, and reading that input with a sign of progress."""

import gc
import os
import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from sitegen.cli.printing import say
from sitegen.errors import UsageError
from sitegen.report import describe_foreign_folders, describe_warnings

if TYPE_CHECKING:
    from sitegen.dataset.sheets import Dataset
    from sitegen.sources.project import Project, Request

config_option = click.option("-c", "--config", metavar="CONFIG", help="Use this sitegen.toml.")
strict_option = click.option("--strict", is_flag=True, help="Exit with status 1 if there is any warning.")


def takes_paths(command: Callable[..., None]) -> Callable[..., None]:
    """Add PATHs, -c and --source to a command, and hand them over as one request."""

    @click.argument("paths", nargs=-1, metavar="[PATH]...")
    @config_option
    @click.option("--source", "sources", multiple=True, metavar="NAME=PATH", help="Read one named source from PATH.")
    @wraps(command)
    def with_request(paths: tuple[str, ...], config: str | None, sources: tuple[str, ...], **options: Any) -> None:
        from sitegen.sources.project import Request

        pairs = [source.partition("=") for source in sources]
        if not all(name and path for name, _, path in pairs):
            raise UsageError("--source takes NAME=PATH, such as --source december=logs.")
        request = Request(paths, config, {name: os.path.expanduser(path) for name, _, path in pairs})
        command(request, **options)

    return with_request


def read(
    request: "Request", other: "Dataset | None" = None, *, keeps_stored: bool = False
) -> tuple["Project", "Dataset"]:
    from sitegen.pipeline import read_dataset
    from sitegen.sources.project import open_project

    gc.disable()  # Records hold no cycles and live until exit, so collecting would only cost time.
    started, is_showing = time.monotonic(), False

    def progress(done: int, total: int) -> None:
        nonlocal is_showing
        is_showing = sys.stderr.isatty() and time.monotonic() - started > 0.7
        if is_showing:
            click.echo(f"\rReading logs: {done:,} of {total:,}".ljust(50), nl=False, err=True)

    project = open_project(request)
    dataset = read_dataset(project, progress=progress, other=other, keeps_stored=keeps_stored)
    # Nor is it worth freeing them one by one at exit: a frozen cycle is never collected.
    keeper: list[object] = [dataset]
    keeper.append(keeper)
    gc.freeze()
    if is_showing:
        click.echo("\r".ljust(51) + "\r", nl=False, err=True)
    for line in describe_foreign_folders(dataset.records):
        say(line)
    return project, dataset


def read_usable(
    request: "Request", *, strict: bool = False, other: "Dataset | None" = None, keeps_stored: bool = False
) -> tuple["Project", "Dataset"]:
    from sitegen.pipeline import require_usable

    project, dataset = read(request, other, keeps_stored=keeps_stored)
    for warning in describe_warnings(dataset.records, most=10):
        say(warning, "warning")
    require_usable(dataset, strict=strict)
    return project, dataset
