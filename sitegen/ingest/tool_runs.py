"""The pieces of other tools' output join runs, and so share the rules for banners, commands, errors and headings."""

from sitegen.ingest.formats.row import CutShortError
from sitegen.ingest.run import Run
from sitegen.ingest.run_builder import RunBuilder
from sitegen.ingest.tools.piece import Piece


def take_piece(builder: RunBuilder, tool: str, piece: Piece) -> None:
    if piece.is_silent:
        return
    if _ends_before(builder.run, tool, piece):
        builder.close()
    run = builder.run
    if run.command and tool not in run.command.program:
        run.command = None  # such as a server's, which may have been started otherwise
    run.tool, run.is_foreign = tool, False
    builder.after_command = False
    builder.in_lookalike = bool(piece.rows)  # figures that are quoted right below are not llama-bench's
    if not piece.length:
        return
    if not run.opened:
        run.opened[tool], run.above = builder.number, builder.outline.above
        builder.claim_mentions()
        builder.outline.pass_table()
    builder.keep(piece.text)
    for row in piece.rows:
        run.rows.append(row._replace(facts=row.facts._replace(model_file=row.facts.model_file or run.model_file)))
        run.errors, run.cut = [], None
    for error in piece.errors:
        if isinstance(error, CutShortError):
            builder.unreadable(error, "")
        else:
            builder.lose(str(error), f"Compare it with what {tool} printed.")
            run.has_unreadable_rows = True
    run.refusals += [(builder.number, refusal) for refusal in piece.refusals]


def _ends_before(run: Run, tool: str, piece: Piece) -> bool:
    """What stands above a tool's first piece is its own, unless it is another run's output or death."""
    if run.has_output:
        return piece.begins_run or run.tool != tool or bool(piece.rows and run.has_died)
    return bool(piece.length) and (run.has_died or bool(run.command and run.command.is_llama_bench))
