"""The commands that print what the logs hold."""

import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sitegen.cli.inputs import config_option, read, read_usable, strict_option, takes_paths
from sitegen.cli.output_files import EXPORT_FORMATS, SUMMARY_FORMATS, choose_format
from sitegen.cli.printing import deliver, say
from sitegen.errors import SitegenError, UsageError
from sitegen.records import DEFAULT_THRESHOLD
from sitegen.report import describe_warnings, harmless, summarize

if TYPE_CHECKING:
    from sitegen.sources.project import Request

_MOST_PNG_ROWS = 200


@click.command()
@takes_paths
@strict_option
@click.option("--verbose", is_flag=True, help="List every file, warning, finding and suggestion.")
def check(request: "Request", strict: bool, verbose: bool) -> None:
    """Say what was read, what the site would say, and which lines of sitegen.toml would improve it.

    \b
    Example:
      sitegen check logs --strict
    """
    from sitegen.check.account import describe_grouping
    from sitegen.check.exposure import describe_exposure
    from sitegen.check.files import describe_files
    from sitegen.check.headlines import describe_headlines
    from sitegen.check.problems import describe_failures, describe_skipped, grouped_warnings
    from sitegen.pipeline import require_usable

    def show(lines: Iterable[str]) -> None:
        for line in lines:
            click.echo(harmless(line))

    project, dataset = read(request)
    records, paths = dataset.records, [path for place in project.places for path in place.paths]
    verbose = verbose or (len(paths) == 1 and not paths[0].is_dir())
    if verbose:
        show([*describe_files(records), "", f"{summarize(records)}."])
    else:
        show([f"{summarize(records)}.", *describe_failures(records), *describe_skipped(records)])
    for warning in describe_warnings(records) if verbose else grouped_warnings(records):
        say(warning, "warning")
    show(describe_exposure(dataset))
    if records.results:
        show(describe_headlines(dataset, project.config, is_verbose=verbose))
    show(["", *describe_grouping(project, dataset, is_verbose=verbose)])
    require_usable(dataset, strict=strict)


@click.command()
@takes_paths
@click.option("--format", "form", type=click.Choice(EXPORT_FORMATS), help="Default: by FILE's ending, or json.")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here instead of to standard output.")
def export(request: "Request", form: str | None, output: str) -> None:
    """Print the normalized results.

    \b
    Example:
      sitegen export logs --format csv -o results.csv
    """
    from sitegen.export.writers import csv_chunks, json_chunks, markdown_chunks

    form = choose_format(output, form, EXPORT_FORMATS)
    project, dataset = read_usable(request, keeps_stored=True)
    chunks = (
        markdown_chunks(dataset) if form == "md" else (csv_chunks if form == "csv" else json_chunks)(dataset.records)
    )
    deliver(chunks, output, project, summarize(dataset.records))


@click.command()
@takes_paths
@click.option(
    "--by", type=click.Choice(["model", "machine"]), default="model", help="What the lines are.  [default: model]"
)
@click.option("--tool", metavar="NAME", help="Default: llama-bench, else the one with the most results.")
@click.option("--experiment", metavar="NAME", help="Default: all.")
@click.option("--model", metavar="NAME", help="Default: all; with --by machine, the one that most machines ran.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Default: the lowest at which each was measured.")
@click.option("--baseline", metavar="NAME", help="The variant or backend that ratios are to.")
@click.option("--format", "form", type=click.Choice(SUMMARY_FORMATS), help="Default: by FILE's ending, or md.")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here instead of to standard output.")
@click.option("--into", metavar="FILE", help="Rewrite what stands between the markers in this Markdown file.")
@click.option("--check", is_flag=True, help="With --into: write nothing, and exit with status 1 if it is out of date.")
def summary(request: "Request", form: str | None, output: str, into: str | None, check: bool, **choice: Any) -> None:
    """Print the best speed of each model, or of each machine.

    \b
    Examples:
      sitegen summary logs
      sitegen summary logs --by machine -o scoreboard.png
      sitegen summary logs --into README.md    between <!-- sitegen:summary -->
                                               and <!-- /sitegen:summary -->
    """
    from sitegen.output import write_file
    from sitegen.render.captions import caption_of
    from sitegen.summary.chart import to_svg
    from sitegen.summary.readme import with_summary
    from sitegen.summary.request import Choice, choose_table, to_json, to_markdown

    if check and not into:
        raise UsageError("--check needs --into FILE, the file to check.")
    if into and (output != "-" or form not in (None, "md")):
        raise UsageError("--into writes Markdown into its own FILE, so it goes with neither -o nor another --format.")
    form = choose_format(output, form, SUMMARY_FORMATS)
    project, dataset = read_usable(request)
    table = choose_table(dataset, Choice(**choice), project.config)
    if form in ("svg", "png"):
        svg = to_svg(table, caption_of(project, dataset, table))
        deliver([svg] if form == "svg" else _as_png(svg, len(table.rows)), output, project, "the summary")
        return
    text = to_markdown(table) if form == "md" else to_json(table)
    if not into:
        deliver([text], output, project, "the summary")
        return
    old, new = with_summary(Path(into), text)
    if old == new:
        say(f"{into} is up to date.")
    elif check:
        raise SitegenError(f"the summary in {into} is out of date. Run the same command without --check.")
    else:
        write_file(new, Path(into))
        say(f"Wrote the summary into {into}")


def _as_png(svg: str, row_count: int) -> bytes:
    """Return the chart at twice its size, which keeps it sharp on a phone."""
    from sitegen.summary.chart import WIDTH
    from sitegen.summary.png import to_png

    if row_count > _MOST_PNG_ROWS:
        raise UsageError(
            f"{row_count:,} lines are too many for a PNG, which takes {_MOST_PNG_ROWS}. "
            "Choose some with --model or --experiment, or write an SVG."
        )
    return to_png(svg, 2 * WIDTH)


@click.command()
@click.argument("old")
@click.argument("new")
@config_option
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1e6),
    default=DEFAULT_THRESHOLD,
    metavar="PERCENT",
    help=f"The smallest move that counts as a change.  [default: {DEFAULT_THRESHOLD:g}]",
)
@click.option("--format", "form", type=click.Choice(["md", "json"]), default="md", show_default=True)
@click.option("--fail-on-regression", is_flag=True, help="Exit with status 1 for a slower, failing or missing cell.")
@click.option("--allow-missing", is_flag=True, help="With --fail-on-regression: pass cells that NEW did not run.")
def compare(
    old: str, new: str, config: str | None, threshold: float, form: str, fail_on_regression: bool, allow_missing: bool
) -> None:
    """Say what got faster, slower or broken between two PATHs.

    \b
    Example:
      sitegen compare baseline/results.json logs --fail-on-regression
    """
    from sitegen.compare.gate import find_faults
    from sitegen.compare.report import compare_datasets, to_json, to_markdown
    from sitegen.compare.submitted import review_submissions
    from sitegen.sources.project import Request

    if math.isnan(threshold):
        raise UsageError("--threshold must be a number.")
    old_project, before = read_usable(Request([old], config))
    new_project, after = read_usable(Request([new], config), other=before)
    review = review_submissions(old_project, before, new_project, after)
    faults = [f"{fault}." for fault in review.faults] if review else []
    if review and form == "md":
        sys.stdout.write(review.markdown)
    # Another person's result on the same card is no change, so a review stands alone.
    if not review or form == "json" or fail_on_regression:
        comparison = compare_datasets(before, after, threshold)
        sys.stdout.write(to_json(comparison) if form == "json" else to_markdown(comparison))
        if fail_on_regression and (found := list(find_faults(before, after, comparison, allow_missing=allow_missing))):
            faults.append(f"regression: {', '.join(found)}.")
    if faults:
        raise SitegenError("\n".join(faults))
