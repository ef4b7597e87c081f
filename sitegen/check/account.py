"""How the files were grouped and on what evidence, as lines that can be pasted into `sitegen.toml` as they are."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitegen.config import CONFIG_NAME
from sitegen.dataset.labels.relabel import label_of
from sitegen.dataset.sheets import Dataset, Guess
from sitegen.records import EMPTY_WRAPPERS, Record
from sitegen.report import plural
from sitegen.sources.project import Project

_MOST_NAMES = 8
_HEADINGS = {
    "experiment": "Experiments, one for each folder that holds a contest",
    "machine": "Machines",
    "variant": "Variants, from the words in which the paths of otherwise equal runs differ",
    "campaign": "Campaigns, where one test was run again",
    "model": "Models that go by several names",
    "backend": "Backends",
}


def describe_grouping(project: Project, dataset: Dataset) -> list[str]:
    records: list[Record] = [*dataset.records.results, *dataset.records.failures]
    lines = [f"# {line}" for line in _facts(dataset, records)]
    if not dataset.guesses:
        return lines
    config, base = _config_place(project)
    lines += [
        f"# What follows was inferred. Paste a part into {' '.join(str(config).splitlines())} to state it,",
        "# and edit the right-hand side to change it. Two names that are given the same one are merged.",
    ]
    for label, heading in _HEADINGS.items():
        lines += _renames(label, heading, project, dataset.guesses, records)
    return lines + list(_added_fields(project, dataset.guesses, base))


def _facts(dataset: Dataset, records: list[Record]) -> Iterator[str]:
    if not records:
        return
    counts = [len({label_of(record, label) for record in records}) for label in ("experiment", "machine", "campaign")]
    variants = len({record.backend.variant for record in records} - {None})
    parts = [
        *map(plural, counts, ("experiment", "machine", "campaign")),
        *[plural(variants, "variant")] * bool(variants),
    ]
    yield f"Grouped as {', '.join(parts)}."
    if counts[1] == 1 and records[0].origin.machine is None:
        files = {record.origin.file_key: bool(record.setup.devices or record.setup.cpu) for record in records}
        stated = f"{sum(files.values()):,} of {plural(len(files), 'file')}"
        yield f"No run shows a second machine. The hardware is stated in {stated}."
    if dataset.copies:
        yield f"Counted once: {plural(dataset.copies, 'result')} that stood in a second place too."
    reasons = [skipped.reason for skipped in dataset.records.skipped if skipped.reason.endswith(EMPTY_WRAPPERS)]
    if reasons:
        yield f"{sum(int(reason.split()[0].replace(',', '')) for reason in reasons):,} {EMPTY_WRAPPERS}"


def _config_place(project: Project) -> tuple[Path, Path]:
    """The configuration that these PATHs would find, and the folder that its paths start from."""
    paths = [path for place in project.places for path in place.paths]
    config = project.config_path or (paths[0] if len(paths) == 1 and paths[0].is_dir() else Path()) / CONFIG_NAME
    return config, config.parent.resolve()


def _renames(label: str, heading: str, project: Project, guesses: Sequence[Guess], records: list[Record]) -> list[str]:
    counts = Counter(label_of(record, label) for record in records if label in record.inferred)
    own = {guess.was or guess.name: guess for guess in guesses if guess.label == label and guess.name in counts}
    if not own:
        return []
    reason = next((f", since {guess.evidence}" for guess in guesses if guess.label == label and not guess.name), "")
    is_there = getattr(project.config.rename, label)
    lines = ["", f"# {heading}{reason}.", f"# Under your [rename.{label}]:" if is_there else f"[rename.{label}]"]
    if label == "backend" and (len(counts) > 1 or any(record.backend.name in own for record in records)):
        advice = "A rename would reach other runs too, so state it with the backend key of a [[source]]"
        return [
            "",
            *(f"# Backend {name}: {next(iter(own.values())).evidence}. {advice}." for name in sorted(map(str, counts))),
        ]
    ranked = sorted(own.items(), key=lambda pair: (-counts[pair[1].name], pair[0]))
    lines += [
        f"{_quoted(was)} = {_quoted(g.name)}  # {' '.join(g.evidence.split())}" for was, g in ranked[:_MOST_NAMES]
    ]
    if len(ranked) > _MOST_NAMES:
        lines.append(f"# And {len(ranked) - _MOST_NAMES:,} more, which `sitegen export` lists.")
    if label == "variant" and any("/" in guess.evidence for guess in own.values()):
        lines.append('# If the folders are computers, give the [[source]] a pattern such as "{machine}/**" instead.')
    return lines


def _added_fields(project: Project, guesses: Sequence[Guess], base: Path) -> Iterator[str]:
    fields: dict[str | None, dict[str, list[Guess]]] = defaultdict(lambda: defaultdict(list))
    for guess in guesses:
        if guess.label.startswith("field "):
            fields[guess.was][guess.label.removeprefix("field ")].append(guess)
    # One [[source]] would replace the others, so all are listed.
    for naming, paths, *_ in project.places if fields else ():
        own = fields[naming.source]
        if not own and project.config.source:
            continue
        yield ""
        if own:
            yield f"# Fields that were added to the runs of {_quoted(naming.source)}."
        yield from (f"# {_quoted(guess.name)} is the variant: {guess.evidence}." for guess in own["variant"])
        reasons = defaultdict(list)
        for guess in own["left out"]:
            reasons[guess.evidence].append(_quoted(guess.name))
        yield from (f"# Left out of comparisons ({why}): {', '.join(names)}." for why, names in reasons.items())
        if project.config.source:
            yield "# In its [[source]]:"
        else:
            place = paths[0] if len(paths) == 1 else paths[0].parent
            yield f"[[source]]\npath = {_quoted(Path(os.path.relpath(place, base)).as_posix())}"
        for kind, stated in (("setting", naming.rules.settings), ("measurement", naming.rules.measurements)):
            if own[kind] or (kind == "setting" and own["left out"]):
                yield f"{kind}s = [{', '.join(map(_quoted, [*stated, *(guess.name for guess in own[kind])]))}]"


def _quoted(text: str) -> str:
    """A JSON string is a TOML string."""
    return json.dumps(text, ensure_ascii=not text.isprintable())
