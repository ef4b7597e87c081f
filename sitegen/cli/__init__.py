"""The command line. This is the only code that prints or exits.

Commands import their work when they run, so that `--help` and `--version` stay instant.
"""

import io
import sys
from typing import Any

import click

from sitegen.cli.printing import say
from sitegen.cli.reports import check, compare, export, summary
from sitegen.cli.running import run
from sitegen.cli.sites import build, init, publish, serve
from sitegen.errors import SitegenError


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Data is UTF-8 whatever the locale. Messages follow the locale, and survive what it cannot show.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        try:
            return super().main(*args, **kwargs)
        except SitegenError as error:
            say(str(error), "error")
            sys.exit(error.exit_status)
        except OSError as error:
            say(f"{error.filename}: {error.strerror}." if error.filename else str(error), "error")
            sys.exit(1)
        except MemoryError:
            pass  # said below, once the memory that the traceback holds is free
        say("memory ran out. Read fewer logs at a time, or give this process more memory.", "error")
        sys.exit(1)


@click.group(
    cls=_Commands,
    commands=[build, check, compare, export, init, publish, run, serve, summary],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="llama-bench-sitegen", prog_name="sitegen")
def main() -> None:
    """Turn llama-bench logs into a static benchmark explorer.

    A PATH is a log, a folder of logs, a folder that holds sitegen.toml, an exported results.json, or - for standard
    input. The default is the current folder.

    \b
    Examples:
      sitegen run ~/models          benchmark every model into ./logs
      sitegen serve logs --open     preview while you benchmark
      sitegen build logs            write the site to ./site
      sitegen publish logs          put it on GitHub Pages
    """
