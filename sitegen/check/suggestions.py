"""The lines of `sitegen.toml` that would change the site most, each with how. They work as they are printed."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sitegen.check.own_files import suggest_sources
from sitegen.check.toml_text import Suggestion, toml, toml_list
from sitegen.config import BLANK, CONFIG_NAME, Config
from sitegen.dataset.cells import crowded_cells, is_range, natural
from sitegen.dataset.machine_names import hardware_names
from sitegen.dataset.sheets import Dataset
from sitegen.findings.contests import grouped
from sitegen.identity.files import base_name
from sitegen.identity.hardware import UNNAMED_CPU
from sitegen.records import distinct
from sitegen.report import plural, some
from sitegen.sources.project import Project
from sitegen.summary.opening import default_baseline

_MOST_SHOWN = 5
_MOST_SOURCES = 2
_MOST_NAMES = 3  # in one suggestion
_MOST_EXCLUDED = 12


def suggested_lines(project: Project, dataset: Dataset, *, is_verbose: bool) -> list[str]:
    """TOML wants plain keys above all tables, so within each of those two kinds the most useful is first."""
    path, config = _config_path(project), project.config
    sources = suggest_sources(project, dataset, path.parent.resolve())
    if sources and dataset.machines and not config.source:
        present = list(_present_sources(project, path.parent))
        sources = [source._replace(lines=[*present, *source.lines]) for source in sources]
    found = sources if is_verbose else sources[:_MOST_SOURCES]
    if dataset.machines:
        found += [*_machines(dataset, config), *_title(config), *_variants(dataset), *_exclude(dataset, config)]
        found += [*_baseline(dataset, config), *_backends(dataset, config)]
    shown = found if is_verbose else found[:_MOST_SHOWN]
    if not shown:
        return []
    place = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    lines = ["", f"# Worth adding to {place}. Where a line has a blank, fill it in and take away its #."]
    for suggestion in sorted(shown, key=lambda suggestion: suggestion.is_table):
        lines += _printed(suggestion, has_config=project.config_path is not None)
    return [*lines, "", f"# --verbose has {len(found) - len(shown)} more."] if len(found) > len(shown) else lines


def _printed(suggestion: Suggestion, *, has_config: bool) -> list[str]:
    """What only the owner can judge is commented out. So is a key that would fall into the last table of their file."""
    is_misplaced = has_config and not suggestion.is_table
    mark = "# " if suggestion.has_blank or suggestion.needs_judgement or is_misplaced else ""
    place = " Put it at the top of the file." if is_misplaced else ""
    return ["", f"# {suggestion.effect}{place}", *(mark + line for line in suggestion.lines)]


def _config_path(project: Project) -> Path:
    """Return the configuration that these PATHs would find."""
    paths = [path for place in project.places for path in place.paths]
    return project.config_path or (paths[0] if len(paths) == 1 and paths[0].is_dir() else Path()) / CONFIG_NAME


def _present_sources(project: Project, base: Path) -> Iterator[str]:
    """The first `[[source]]` replaces the PATHs, so those are listed too. Listing one twice does no harm."""
    for place in project.places:
        for path in place.paths:
            yield "[[source]]"
            yield f"path = {toml(Path(os.path.relpath(path, base.resolve())).as_posix())}  # your logs, as now"


def _machines(dataset: Dataset, config: Config) -> Iterator[Suggestion]:
    """Both kinds of rename share a table, which TOML allows only once."""
    unknown = Counter(
        sheet.machine
        for sheet in dataset.sheets
        if sheet.machine and (sheet.is_hardware_unknown or dataset.labels[sheet.machine] == UNNAMED_CPU)
    )
    alike = grouped((sheet for sheet in dataset.sheets if sheet.lookalikes is not None), lambda sheet: sheet.lookalikes)
    twins = [sorted({sheet.machine or "" for sheet in sheets}, key=natural) for sheets in alike.values()]
    effects, renames = [], {name: BLANK for name, _ in unknown.most_common(_MOST_NAMES)}
    if unknown:
        effects.append(f"The hardware of {plural(len(unknown), 'machine')} is not recorded. This gives it a name.")
    if len(twins) == 1:  # Among many, as in a survey of servers, equal hardware is no sign of one computer.
        first, *others = twins[0]
        effects.append(f"{some(twins[0], _MOST_NAMES)} show the same hardware. If they are one computer, merge them.")
        renames |= dict.fromkeys(others[:_MOST_NAMES], first)
    if renames:
        yield Suggestion(" ".join(effects), _renames("machine", renames), needs_judgement=True)
    if list(dataset.names) == [None] and not config.hardware and not hardware_names(dataset.records.results):
        yield Suggestion("No log names the hardware. This puts it under the title.", [f"hardware = {toml(BLANK)}"])


def _renames(label: str, renames: dict[str, str]) -> list[str]:
    return [f"[rename.{label}]", *(f"{toml(old)} = {toml(new)}" for old, new in renames.items())]


def _title(config: Config) -> Iterator[Suggestion]:
    if missing := [key for key in ("title", "url") if not getattr(config, key)]:
        effects = {
            "title": "A title heads the site.",
            "url": "With its address, the site gets link previews and a sitemap.",
        }
        yield Suggestion(" ".join(map(effects.__getitem__, missing)), [f"{key} = {toml(BLANK)}" for key in missing])


def _variants(dataset: Dataset) -> Iterator[Suggestion]:
    """Offer the words of the files whose runs now show as a range, and the names that may be one."""
    ranges = [cell for sheet in dataset.sheets for cell in crowded_cells(sheet.rows) if is_range(cell)]
    files = {result.origin.file_key for cell in ranges for result in cell}
    offered = dataset.doubts.suggestions
    used = distinct(dataset.records.results, "backend.variant")
    words = Counter(word for file in sorted(files) for word in offered.get(file, ()) if word not in used)
    effects, renames = [], {}
    if len(words) > 1:
        effects.append(
            f"Runs that differ show as a range in {plural(len(ranges), 'cell')}. "
            "If these words of file names say what was changed, a name makes each a column that can be compared."
        )
        renames = {word: BLANK for word, _ in words.most_common(_MOST_NAMES)}
    plain = {name: name.partition(" (")[0] for name in sorted(used - {None}) if name.endswith(")")}
    if noted := {name: short for name, short in plain.items() if short in used and short != name}:
        effects.append("Some variants differ only by a note in brackets, and are compared apart. This merges them.")
    if effects:
        yield Suggestion(" ".join(effects), _renames("variant", renames | noted), needs_judgement=True)


def _exclude(dataset: Dataset, config: Config) -> Iterator[Suggestion]:
    """Offer the files that gave nothing but warnings. A bare name would match in every folder."""
    useful = distinct(dataset.records.results, "origin.file")
    useful |= {base_name(file) for file in useful}
    files = sorted({skipped.file for skipped in dataset.records.skipped if skipped.lost} - useful)
    if files:
        patterns = [*config.exclude, *(re.sub(r"[{}*]", "?", file) for file in files[:_MOST_EXCLUDED])]
        effect = "The site says that some input was not read. If these files hold no results, this passes over them."
        yield Suggestion(effect, [f"exclude = {toml_list(patterns)}"], needs_judgement=True)


def _baseline(dataset: Dataset, config: Config) -> Iterator[Suggestion]:
    """Nothing in the logs shows which variant came first. Across experiments, one baseline would mislead."""
    variants: Sequence[str] = sorted(distinct(dataset.records.results, "backend.variant") - {None}, key=natural)
    if len(dataset.experiments) == 1 and len(variants) > 1 and not default_baseline(dataset.machines, config.baseline):
        effect = f"This puts a ratio beside the speeds, to the variant that you started from: {some(variants, 6)}."
        yield Suggestion(effect, [f"baseline = {toml(BLANK)}"])


def _backends(dataset: Dataset, config: Config) -> Iterator[Suggestion]:
    """llama.cpp's own names need no words. Those that the owner gave may."""
    given = {backend.name for backend in distinct(dataset.records.results, "backend") if backend.is_given}
    names = sorted((name for name in given if name and not name.isalpha()), key=natural)
    if names and not config.backend:
        effect = (
            f"Readers see names such as {some(names, 3)}. This explains one. Its launcher and env go into commands."
        )
        yield Suggestion(effect, ["[[backend]]", f"name = {toml(names[0])}", f"text = {toml(BLANK)}"])
