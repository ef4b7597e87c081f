"""Which model file each row of a run, and its failure, is about."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sitegen.ingest.formats.row import Facts, Row
from sitegen.ingest.naming.labels import clean_model_name
from sitegen.ingest.naming.quants import quant_in_cell, quant_in_name
from sitegen.ingest.run import Run
from sitegen.privacy.paths import is_home

ModelCells = tuple[str | None, float | None, float | None]

# Names that converters and model stores give to every model.
_ANONYMOUS = re.compile(r"sha256[-:][0-9a-f]+|[0-9a-f]{32,}|model|ggml-model(?:[-_.]\w+)?", re.IGNORECASE)
_LOAD_SETTINGS = ("n_gpu_layers", "n_cpu_moe", "split_mode", "tensor_split", "use_mmap", "load_mode", "devices")


def model_cells(facts: Facts) -> ModelCells:
    return facts.model_type, facts.params_b, facts.size_gib


@lru_cache(maxsize=4096)
def name_from_path(path: str) -> str | None:
    """Return the model's name in a file path or in a `-hf` repository, with or without `:quant`."""
    last = file_name(path)
    name, _, tag = (last, "", "") if last.lower().endswith(".gguf") else last.partition(":")
    name = clean_model_name(name)
    if not name or _ANONYMOUS.fullmatch(name):
        return None
    return f"{name}-{tag}" if quant_in_name(tag) else f"{name}:{tag}" if tag else name


def file_name(path: str) -> str:
    """Return all that is kept of a model's path. A path that ends at a home folder has none."""
    name = re.split(r"[/\\]", path.partition("?")[0].rstrip("/\\") if "://" in path else path.rstrip("/\\"))[-1]
    return "" if is_home(path) else name


def files_of_rows(run: Run, rows: Sequence[Row]) -> dict[ModelCells, str]:
    """Return the model files of rows that name none themselves, where the rest of the run leaves no doubt."""
    models = list(dict.fromkeys(model_cells(row.facts) for row in rows))
    known = {(model_cells(row.facts), row.facts.model_file) for row in rows if row.facts.model_file}
    if known:
        return dict(known) if len(known) == len(dict(known)) else {}
    if run.named_file and len(models) == 1 and not _contradicts(run.named_file, models[0]):
        return {models[0]: run.named_file}
    asked = run.loaded_files or (run.command.models if run.command else ())
    # llama-bench takes the models in order, so a run that died has printed the first few.
    if asked and (len(asked) == len(models) or (len(asked) > len(models) and run.errors)):
        files = dict(zip(models, asked, strict=False))
        is_example = run.follows_prose and any(_contradicts(path, model) for model, path in files.items())
        return {} if is_example else files
    return {} if asked or len(models) != 1 else _file_in_error(run, rows, models[0])


def _file_in_error(run: Run, rows: Sequence[Row], model: ModelCells) -> dict[ModelCells, str]:
    blamed = next((symptom for _, symptom in run.errors if symptom.model_file), None)
    if blamed is None or blamed.model_file is None:
        return {}
    # A model is loaded again only when a load setting is swept. Otherwise the one that failed to load is the next.
    load_settings = {tuple(pair for pair in row.facts.settings if pair[0] in _LOAD_SETTINGS) for row in rows}
    if (blamed.while_loading and len(load_settings) < 2) or _contradicts(blamed.model_file, model):
        return {}
    return {model: blamed.model_file}


def file_of_failure(run: Run, rows: Sequence[Row]) -> str | None:
    """Return the model file that an error or the command blames. None leaves the failure with the last row's model."""
    blamed = next((symptom.model_file for _, symptom in run.errors if symptom.model_file), None)
    asked = run.command.models if run.command else ()
    if run.named_file and not rows:
        return blamed or run.named_file
    if len(asked) == 1:
        return asked[0] if not rows else None
    return blamed or (_next_model(run, rows) if rows else next(iter(run.loaded_files[-1:] or asked), None))


def _next_model(run: Run, rows: Sequence[Row]) -> str | None:
    """Return the model that the command names after the last one printed, if that one finished its tests."""
    command = run.command
    if not command or not command.planned or command.is_sweep:
        return None
    finished, pending = divmod(len(run.rows), len(command.planned))
    is_between = not pending and finished == len({(row.facts.model_file, model_cells(row.facts)) for row in run.rows})
    return command.models[finished] if is_between and finished < len(command.models) else None


def _contradicts(path: str, model: ModelCells) -> bool:
    cell, params_b, _ = model
    name = name_from_path(path) or ""
    in_name, in_cell = quant_in_name(name, cell), quant_in_cell(cell or "")
    if in_name and in_cell and in_name[:2] != in_cell[:2]:
        return True
    size = re.search(r"(?<![\w.])(\d{1,4}(?:\.\d+)?)([BM])(?![a-z])", name.replace("_", "-"), re.IGNORECASE)
    if not size or not params_b:
        return False
    return not 0.7 < float(size[1]) / (1000 if size[2] in "Mm" else 1) / params_b < 1.4
