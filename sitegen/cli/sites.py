"""The commands that make a site."""

import dataclasses
import gc
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitegen.cli.inputs import read_usable, strict_option, takes_paths
from sitegen.cli.printing import say
from sitegen.report import harmless, plural, summarize

if TYPE_CHECKING:
    from sitegen.sources.project import Request


@click.command()
@takes_paths
@click.option("-o", "--output", default="site", metavar="DIR", show_default=True, help="Write the site here.")
@strict_option
def build(request: "Request", output: str, strict: bool) -> None:
    """Build the site.

    \b
    Example:
      sitegen build logs -o public
    """
    from sitegen.output import check_output, write_site
    from sitegen.pipeline import refuse_output_as_input
    from sitegen.render.site import render_site

    check_output(Path(output))
    project, dataset = read_usable(request, strict=strict)
    refuse_output_as_input(project, Path(output))
    say(f"Read {summarize(dataset.records)}.")
    write_site(partial(render_site, project, dataset), Path(output))
    say(f"Built {Path(output, 'index.html')}")


@click.command()
@takes_paths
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

    gc.set_threshold(200_000)  # as in `read`, but a process that lives on has to collect now and then
    serve(request, host, port, say, open_browser=open_browser)


@click.command()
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
        say(line)


@click.command()
@takes_paths
@click.option("--remote", default="origin", metavar="R", show_default=True, help="Push to this remote.")
@click.option("--branch", default="gh-pages", metavar="B", show_default=True, help="Push to this branch.")
@click.option("--replace", is_flag=True, help="Replace a site on the branch that sitegen did not make.")
@click.option("--dry-run", is_flag=True, help="List what would change, and push nothing.")
def publish(request: "Request", remote: str, branch: str, replace: bool, dry_run: bool) -> None:
    """Build the site and push it to a GitHub Pages branch.

    \b
    Example:
      sitegen publish logs --dry-run
    """
    from sitegen.publish import Branch
    from sitegen.render.site import render_site
    from sitegen.sources.project import covers

    above = None if request.paths else request.project_config()
    if above and covers(above, Path(), in_part=True):
        request = dataclasses.replace(request, config=above)  # the whole site, not just this folder's part of it
    named = [Path(path) for path in (*request.paths, request.config) if path and os.path.exists(path)]
    folders = [Path(), *(path if path.is_dir() else path.parent for path in named)]
    target = Branch(folders, remote, branch, replace=replace)
    place = f"{branch} of {target.address}"
    project, dataset = read_usable(request)
    summary = summarize(dataset.records)
    say(f"Read {summary}.")
    done = target.publish(
        partial(render_site, project, dataset), f"Publish benchmarks\n\n{summary}.\n", dry_run=dry_run
    )
    files = plural(len(done.changes), "file")
    if not done.changes:
        say(f"Nothing changed: {place} is up to date.")
    elif dry_run:
        click.echo("\n".join(f"{action:<6} {harmless(path)}" for action, path in done.changes))
        say(f"Dry run: {files} would change on {place}.")
    else:
        say(f"Pushed {files} to {place}.")
        if done.is_first:
            say(f"Once, on GitHub, choose Settings > Pages > Deploy from a branch: {branch}.")
    url = project.config.url or done.url
    say(f"Site: {url}" if url else f"{remote} is not on GitHub, so the site's URL is unknown. Set url in sitegen.toml.")
