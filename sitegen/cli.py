"""The command line. This is the only code that prints or exits.

Commands import their work when they run, so that `--help` and `--version` stay instant.
"""

import gc
import io
import math
import os
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sitegen.errors import SitegenError, UsageError
from sitegen.records import DEFAULT_THRESHOLD
from sitegen.report import describe_files, describe_warnings, harmless, plural, summarize

if TYPE_CHECKING:
    from sitegen.dataset.sheets import Dataset
    from sitegen.sources.project import Project, Request

_config_option = click.option("-c", "--config", metavar="CONFIG", help="Use this sitegen.toml.")
_strict_option = click.option("--strict", is_flag=True, help="Exit with status 1 if there is any warning.")


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Data is UTF-8 whatever the locale. Messages follow the locale, and survive what it cannot show.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        try:
            return super().main(*args, **kwargs)
        except SitegenError as error:
            _say(str(error), "error")
            sys.exit(error.exit_status)
        except OSError as error:
            _say(f"{error.filename}: {error.strerror}." if error.filename else str(error), "error")
            sys.exit(1)
        except MemoryError:
            pass  # said below, once the memory that the traceback holds is free
        _say("memory ran out. Read fewer logs at a time, or give this process more memory.", "error")
        sys.exit(1)


def _say(message: str, level: str = "") -> None:
    label = click.style(f"{level}: ", fg="red" if level == "error" else "yellow") if level else ""
    click.echo(label + harmless(message), err=True)


def _takes_paths(command: Callable[..., None]) -> Callable[..., None]:
    """Add PATHs, -c and --source to a command, and hand them over as one request."""

    @click.argument("paths", nargs=-1, metavar="[PATH]...")
    @_config_option
    @click.option("--source", "sources", multiple=True, metavar="NAME=PATH", help="Read one named source from PATH.")
    @wraps(command)
    def with_request(paths: tuple[str, ...], config: str | None, sources: tuple[str, ...], **options: Any) -> None:
        from sitegen.config import CONFIG_NAME
        from sitegen.sources.project import Request, config_above, covers

        pairs = [source.partition("=") for source in sources]
        if not all(name and path for name, _, path in pairs):
            raise UsageError("--source takes NAME=PATH, such as --source december=logs.")
        request = Request(paths, config, {name: os.path.expanduser(path) for name, _, path in pairs})
        if request.config_path() is None and (unused := config_above()):
            if command.__name__ == "publish" and not paths and covers(unused, Path(), in_part=True):
                _say(f"{unused} is used, since this folder is among its sources.", "note")
                request = replace(request, config=unused)
            else:
                place, why = (
                    ("./", "PATHs were given") if unused == Path(CONFIG_NAME) else ("", "it is not in this folder")
                )
                _say(f"{place}{unused} is not used, because {why}. To use it, add -c {unused}.", "note")
        command(request, **options)

    return with_request


def _read(request: "Request", other: "Dataset | None" = None) -> tuple["Project", "Dataset"]:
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
    dataset = read_dataset(project, progress=progress, other=other)
    # Nor is it worth freeing them one by one at exit: a frozen cycle is never collected.
    keeper: list[object] = [dataset]
    keeper.append(keeper)
    gc.freeze()
    if is_showing:
        click.echo("\r".ljust(51) + "\r", nl=False, err=True)
    return project, dataset


def _read_usable(
    request: "Request", *, strict: bool = False, other: "Dataset | None" = None
) -> tuple["Project", "Dataset"]:
    from sitegen.pipeline import require_usable

    project, dataset = _read(request, other)
    for warning in describe_warnings(dataset.records, most=10):
        _say(warning, "warning")
    require_usable(dataset, strict=strict)
    return project, dataset


def _deliver(chunks: Iterable[str], output: str, project: "Project", dataset: "Dataset", what: str) -> None:
    from sitegen.output import write_file
    from sitegen.pipeline import is_input

    if output == "-":
        sys.stdout.writelines(chunks)
    elif is_input(project, dataset, Path(output)):
        raise UsageError(f"{output} is one of the inputs, so it is left alone. Give -o another file.")
    else:
        write_file("".join(chunks).encode(), Path(output))
        _say(f"Wrote {what} to {output}")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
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


@main.command()
@_takes_paths
@click.option("-o", "--output", default="site", metavar="DIR", show_default=True, help="Write the site here.")
@_strict_option
def build(request: "Request", output: str, strict: bool) -> None:
    """Build the site.

    \b
    Example:
      sitegen build logs -o public
    """
    from sitegen.output import check_output, write_site
    from sitegen.pipeline import refuse_own_output
    from sitegen.render.site import render_site

    check_output(Path(output))
    project, dataset = _read_usable(request, strict=strict)
    refuse_own_output(project, Path(output))
    _say(f"Read {summarize(dataset.records)}.")
    write_site(partial(render_site, project, dataset), Path(output))
    _say(f"Built {Path(output, 'index.html')}")


@main.command()
@_takes_paths
@_strict_option
def check(request: "Request", strict: bool) -> None:
    """Say what each file holds, what failed, what was skipped, and how the files were grouped.

    \b
    Example:
      sitegen check logs --strict
    """
    from sitegen.account import describe_grouping
    from sitegen.exposure import describe_exposure
    from sitegen.pipeline import require_usable

    project, dataset = _read(request)
    for line in describe_files(dataset.records):
        click.echo(harmless(line))
    for warning in describe_warnings(dataset.records):
        _say(warning, "warning")
    for line in describe_exposure(dataset):
        click.echo(harmless(line))
    account = describe_grouping(project, dataset)
    summary = f"{summarize(dataset.records)}."
    click.echo(harmless("\n".join(["", summary, "", *account] if dataset.guesses else ["", *account, summary])))
    require_usable(dataset, strict=strict)


@main.command()
@_takes_paths
@click.option("--format", "form", type=click.Choice(["json", "csv", "md"]), help="Default: by FILE's ending, or json.")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here instead of to standard output.")
def export(request: "Request", form: str | None, output: str) -> None:
    """Print the normalized results.

    \b
    Example:
      sitegen export logs --format csv -o results.csv
    """
    from sitegen.export.writers import csv_chunks, json_chunks, markdown_chunks

    project, dataset = _read_usable(request)
    form = form or Path(output).suffix[1:].lower()
    chunks = (
        markdown_chunks(dataset) if form == "md" else (csv_chunks if form == "csv" else json_chunks)(dataset.records)
    )
    _deliver(chunks, output, project, dataset, summarize(dataset.records))


@main.command()
@_takes_paths
@click.option(
    "--by", type=click.Choice(["model", "machine"]), default="model", help="What the lines are.  [default: model]"
)
@click.option("--experiment", metavar="NAME", help="Default: the one with the most cells; with --by machine, all.")
@click.option("--model", metavar="NAME", help="Default: all; with --by machine, the one that most machines ran.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Default: the lowest measured.")
@click.option("--baseline", metavar="NAME", help="The variant or backend that ratios are to.")
@click.option("--format", "form", type=click.Choice(["md", "json", "svg"]), help="Default: by FILE's ending, or md.")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here instead of to standard output.")
@click.option("--into", metavar="FILE", help="Rewrite what stands between the markers in this Markdown file.")
@click.option("--check", is_flag=True, help="With --into: write nothing, and exit with status 1 if it is out of date.")
def summary(request: "Request", form: str | None, output: str, into: str | None, check: bool, **choice: Any) -> None:
    """Print the best speed of each model, or of each machine.

    \b
    Examples:
      sitegen summary logs
      sitegen summary logs --by machine -o scoreboard.svg
      sitegen summary logs --into README.md    between <!-- sitegen:summary -->
                                               and <!-- /sitegen:summary -->
    """
    from sitegen.output import write_file
    from sitegen.summary.chart import to_svg
    from sitegen.summary.readme import with_summary
    from sitegen.summary.request import Choice, choose_table, to_json, to_markdown

    if check and not into:
        raise UsageError("--check needs --into FILE, the file to check.")
    if into and (output != "-" or form not in (None, "md")):
        raise UsageError("--into writes Markdown into its own FILE, so it goes with neither -o nor another --format.")
    project, dataset = _read_usable(request)
    table = choose_table(dataset, Choice(**choice), project.config.baseline)
    text = {"json": to_json, "svg": to_svg}.get(form or Path(output).suffix[1:].lower(), to_markdown)(table)
    if not into:
        _deliver([text], output, project, dataset, "the summary")
        return
    old, new = with_summary(Path(into), text)
    if old == new:
        _say(f"{into} is up to date.")
    elif check:
        raise SitegenError(f"the summary in {into} is out of date. Run the same command without --check.")
    else:
        write_file(new, Path(into))
        _say(f"Wrote the summary into {into}")


@main.command()
@click.argument("old")
@click.argument("new")
@_config_option
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1e6),
    default=DEFAULT_THRESHOLD,
    metavar="PERCENT",
    help=f"The smallest move that counts as a change.  [default: {DEFAULT_THRESHOLD:g}]",
)
@click.option("--format", "form", type=click.Choice(["md", "json"]), default="md", show_default=True)
@click.option("--fail-on-regression", is_flag=True, help="Exit with status 1 for a slower or newly failing cell.")
def compare(old: str, new: str, config: str | None, threshold: float, form: str, fail_on_regression: bool) -> None:
    """Say what got faster, slower or broken between two PATHs.

    \b
    Example:
      sitegen compare baseline/results.json logs --fail-on-regression
    """
    from sitegen.compare.report import compare_datasets, to_json, to_markdown
    from sitegen.sources.project import Request

    if math.isnan(threshold):
        raise UsageError("--threshold must be a number.")
    _, before = _read_usable(Request([old], config))
    _, after = _read_usable(Request([new], config), other=before)
    comparison = compare_datasets(before, after, threshold)
    sys.stdout.write(to_json(comparison) if form == "json" else to_markdown(comparison))
    counts = comparison.summary
    if fail_on_regression and counts["removed"]:
        _say(f"{plural(counts['removed'], 'cell')} of OLD found no match in NEW, and so went unchecked.", "warning")
    if fail_on_regression and comparison.has_regression:
        raise SitegenError(f"regression: {counts['slower']} slower, {counts['newly_failing']} newly failing.")


@main.command()
@_takes_paths
@click.option("--host", default="127.0.0.1", metavar="H", show_default=True, help="Listen on this address.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="0 picks a free one.  [default: 8000]"
)
@click.option("--open", "open_browser", is_flag=True, help="Open the preview in a browser.")
def serve(request: "Request", host: str, port: int, open_browser: bool) -> None:
    """Preview the site, and update it as logs arrive.

    \b
    Example:
      sitegen serve logs --open
    """
    from sitegen.preview.serve import serve

    gc.set_threshold(200_000)  # as in `_read`, but a process that lives on has to collect now and then
    serve(request, host, port, _say, open_browser=open_browser)


class _RunCommand(click.Command):
    """click drops the `--`, and with it the place where llama-bench's options begin."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        own = [
            f"./{word}" if word[:1] == "-" and word.endswith(".gguf") and os.path.isfile(word) else word
            for word in args[:at]
        ]
        try:
            rest = super().parse_args(ctx, own)
        except click.NoSuchOption as error:
            raise click.UsageError(f"{error.format_message()} Options for llama-bench go after --.", ctx) from None
        ctx.params["options"] = args[at + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- LLAMA-BENCH-OPTIONS...]"]


@main.command(cls=_RunCommand)
@click.argument("models", nargs=-1, metavar="[MODEL]...")
@_config_option
@click.option("-o", "--output", metavar="DIR", help="Save the logs here.  [default: logs]")
@click.option("--only", multiple=True, metavar="GLOB", help="Only the jobs of this model, backend or variant.")
@click.option("--retry-failed", is_flag=True, help="Also run the jobs again that failed.")
@click.option("--dry-run", is_flag=True, help="List the commands, and run nothing.")
def run(
    models: tuple[str, ...],
    config: str | None,
    output: str | None,
    options: list[str],
    only: tuple[str, ...],
    retry_failed: bool,
    dry_run: bool,
) -> None:
    """Run llama-bench on each model, and save the logs.

    A MODEL is a GGUF file, a folder or a pattern. Jobs that ran earlier are not run again.

    \b
    Examples:
      sitegen run ~/models/*.gguf
      sitegen run ~/models -- -d 0,16384 -fa 1
    """
    from sitegen.run.call import Call
    from sitegen.sources.project import Request, config_above

    config_path = Request(config=config).config_path()
    if config_path is None and (unused := config_above()):
        _say(f"{unused} is not used, because it is not in this folder. To use it, add -c {unused}.", "note")
    call = Call(models, config_path, output, options, _say)
    if not dry_run:
        call.run(only, retry_failed=retry_failed)
        return
    for command in call.commands(only, retry_failed=retry_failed):
        click.echo(harmless(command) if sys.stdout.isatty() else command)


@main.command()
@click.argument("folder", default=".", metavar="[DIR]")
@click.option(
    "--install-from", metavar="SOURCE", help="Where the workflow gets sitegen. Default: where this copy came from."
)
def init(folder: str, install_from: str | None) -> None:
    """Start a project: sitegen.toml, a logs folder and a GitHub Pages workflow.

    \b
    Example:
      sitegen init my-benchmarks
    """
    from sitegen.scaffold.init import init_project

    for line in init_project(Path(folder), install_from):
        _say(line)


@main.command()
@_takes_paths
@click.option("--remote", default="origin", metavar="R", show_default=True, help="Push to this remote.")
@click.option("--branch", default="gh-pages", metavar="B", show_default=True, help="Push to this branch.")
@click.option("--dry-run", is_flag=True, help="List what would change, and push nothing.")
def publish(request: "Request", remote: str, branch: str, dry_run: bool) -> None:
    """Build the site and push it to a GitHub Pages branch.

    \b
    Example:
      sitegen publish logs --dry-run
    """
    from sitegen.publish import Branch
    from sitegen.render.site import render_site

    named = [Path(path) for path in (*request.paths, request.config) if path and os.path.exists(path)]
    target = Branch([Path(), *(path if path.is_dir() else path.parent for path in named)], remote, branch)
    place = f"{branch} of {target.address}"
    project, dataset = _read_usable(request)
    summary = summarize(dataset.records)
    _say(f"Read {summary}.")
    done = target.publish(
        partial(render_site, project, dataset), f"Publish benchmarks\n\n{summary}.\n", dry_run=dry_run
    )
    files = plural(len(done.changes), "file")
    if not done.changes:
        _say(f"Nothing changed: {place} is up to date.")
    elif dry_run:
        click.echo("\n".join(f"{action:<6} {harmless(path)}" for action, path in done.changes))
        _say(f"Dry run: {files} would change on {place}.")
    else:
        _say(f"Pushed {files} to {place}.")
        if done.is_first:
            _say(f"Once, on GitHub, choose Settings > Pages > Deploy from a branch: {branch}.")
    if done.foreign:
        verb = "would remove" if dry_run else "removed"
        _say(
            f"{verb} files that sitegen did not write: {', '.join(done.foreign)}. The branch's history keeps them.",
            "warning",
        )
    url = project.config.url or done.url
    _say(
        f"Site: {url}" if url else f"{remote} is not on GitHub, so the site's URL is unknown. Set url in sitegen.toml."
    )
