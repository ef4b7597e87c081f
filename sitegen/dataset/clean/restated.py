"""Speeds that an author restates in a table of their own, under any name and without llama-bench's other columns."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence

from sitegen.identity.models import is_nameless
from sitegen.records import Model, Result, distinct, marked


def without_restated(results: Sequence[Result], stored: Collection[str]) -> Sequence[Result]:
    """Return the results without the rows that have a full result's test, mean and deviation.

    One slow test can agree by chance, so a column must agree in two rows, or in its only one. The table and the log are
    then of one model, and share its name and its sizes.
    """
    if all(model.size_gib for model in distinct(results, "model")):
        return results
    full = {_figures(result): result for result in results if result.model.size_gib}
    columns: dict[Hashable, list[Result]] = defaultdict(list)
    for result in results:
        if not result.model.size_gib and result.format == "markdown" and result.origin.source not in stored:
            columns[result.origin, result.backend.variant].append(result)
    copies: dict[Result, Result] = {}
    for column in columns.values():
        found = {row: full[_figures(row)] for row in column if row.stddev and _figures(row) in full}
        if len(found) >= min(2, len(column)):
            copies |= found
    models = _shared_models({(row.model, original.model) for row, original in copies.items()})
    runs = {result.origin for pair in copies.items() for result in pair}
    return [
        _with_model(r, models[r.model]) if r.origin in runs and r.model in models else r
        for r in results
        if r not in copies
    ]


def _figures(result: Result) -> Hashable:
    return result.origin.tool, result.test, round(result.tps, 2), round(result.stddev or 0, 2)


def _shared_models(pairs: set[tuple[Model, Model]]) -> dict[Model, Model]:
    """Return the one model that each pair of a table's and a log's is, unless either is also in another pair."""
    uses = Counter(model for pair in pairs for model in pair)
    shared: dict[Model, Model] = {}
    for written, logged in pairs:
        if uses[written] == uses[logged] == 1:
            takes_name = is_nameless(logged) and not is_nameless(written) and written.file
            model = (
                logged._replace(name=written.name, quant=written.quant or logged.quant, file=written.file)
                if takes_name
                else logged
            )
            shared |= {written: model, logged: model}
    return shared


def _with_model(result: Result, model: Model) -> Result:
    if model.name == result.model.name:
        return result._replace(model=model)
    return result._replace(model=model, inferred=marked(result.inferred, "model", True))
