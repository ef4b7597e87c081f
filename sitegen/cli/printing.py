"""Where a command's words go: messages to standard error, and data to standard output or a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitegen.errors import UsageError
from sitegen.report import harmless

if TYPE_CHECKING:
    from sitegen.sources.project import Project


def say(message: str, level: str = "") -> None:
    label = click.style(f"{level}: ", fg="red" if level == "error" else "yellow") if level else ""
    click.echo(label + harmless(message), err=True)


def deliver(content: Iterable[str] | bytes, output: str, project: "Project", what: str) -> None:
    from sitegen.output import write_file

    if output == "-":
        if isinstance(content, bytes):
            sys.stdout.buffer.write(content)
        else:
            sys.stdout.writelines(content)
    elif any(Path(os.path.realpath(output)) in place.paths for place in project.places):
        raise UsageError(f"{output} is one of the inputs, so it is left alone. Give -o another file.")
    else:
        write_file(content if isinstance(content, bytes) else "".join(content).encode(), Path(output))
        say(f"Wrote {what} to {output}")
