"""The command that runs benchmarks."""

import os
import sys

import click

from sitegen.cli.inputs import config_option
from sitegen.cli.printing import say
from sitegen.report import harmless


class _RunCommand(click.Command):
    """Keeps what follows `--` for llama-bench. click drops the `--`, and with it the place where that begins."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        at = args.index("--") if "--" in args else len(args)
        words = [
            f"./{word}" if word[:1] == "-" and word.endswith(".gguf") and os.path.isfile(word) else word
            for word in args[:at]
        ]
        try:
            rest = super().parse_args(ctx, words)
        except click.NoSuchOption as error:
            raise click.UsageError(f"{error.format_message()} Options for llama-bench go after --.", ctx) from None
        ctx.params["options"] = args[at + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- LLAMA-BENCH-OPTIONS...]"]


@click.command(cls=_RunCommand)
@click.argument("models", nargs=-1, metavar="[MODEL]...")
@config_option
@click.option("-o", "--output", metavar="DIR", help="Save the logs here.  [default: logs]")
@click.option("--only", multiple=True, metavar="GLOB", help="Only the jobs of this model, backend or variant.")
@click.option("--retry-failed", is_flag=True, help="Also run the jobs again that failed.")
@click.option("--new-campaign", is_flag=True, help="Run every job again, as after a driver update.")
@click.option("--dry-run", is_flag=True, help="List the commands, and run nothing.")
def run(
    models: tuple[str, ...],
    config: str | None,
    output: str | None,
    options: list[str],
    only: tuple[str, ...],
    retry_failed: bool,
    new_campaign: bool,
    dry_run: bool,
) -> None:
    """Run llama-bench on each model, and save the logs.

    A MODEL is a GGUF file, a folder or a pattern. Jobs that ran earlier are not run again, unless llama.cpp or
    their model has changed.

    \b
    Examples:
      sitegen run ~/models/*.gguf
      sitegen run ~/models -- -d 0,16384 -fa 1
    """
    from sitegen.run.call import Call, Selection
    from sitegen.sources.project import Request, config_above

    config_path = Request(config=config).config_path()
    if config_path is None and (unused := config_above()):
        say(f"{unused} is not used, because it is not in this folder. To use it, add -c {unused}.", "note")
    call = Call(models, config_path, output, options, say)
    selection = Selection(only, retry_failed, new_campaign)
    if not dry_run:
        call.run(selection)
        return
    for command in call.commands(selection):
        click.echo(harmless(command) if sys.stdout.isatty() else command)
