"""Read every source of a project."""

import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from sitegen.errors import UsageError
from sitegen.identity.files import file_stem, is_piece
from sitegen.ingest.evidence import Outcome, compacted, resolve_suspects
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.naming.labels import Naming
from sitegen.ingest.own_records import is_own_file
from sitegen.ingest.own_samples import combine_samples
from sitegen.ingest.stored.dataset import may_be_dataset, read_dataset
from sitegen.ingest.tools.known import KNOWN_TOOLS
from sitegen.parallel import can_fork, in_background
from sitegen.records import Failure, Findings, Log, Notice, Result, RunKey, Skipped, Source
from sitegen.sources.discover import File, printable, scan
from sitegen.sources.exclusion import Exclusion
from sitegen.sources.files import HEAD_BYTES, read_group, read_stream, unread_file

STDIN = "-"

_EXCLUDED = "`exclude` in the configuration names it. To read it, give another configuration with -c."
_PARALLEL_FROM = 2000  # files
_BATCH = 250
_MOST_PIECES = 20
_PROGRESS_SECONDS = 0.1  # between two reports

Progress = Callable[[int, int], None]  # files read, files in all
_Record = TypeVar("_Record", Result, Failure)
_Stamp = tuple[tuple[str, int, int, int], ...]


class Location(NamedTuple):
    """One source on this computer: a folder, some files of one folder, or `-`."""

    naming: Naming
    paths: tuple[Path, ...]
    exclusion: Exclusion
    is_configured: bool = False  # a [[source]] names it


# What unchanged files gave last time. The preview keeps one, so that it reads only what changed.
ReadCache = dict[str, tuple[Naming, _Stamp, list[Outcome]]]


def collect(
    places: Sequence[Location],
    *,
    ignore: Collection[str] = (),
    cache: ReadCache | None = None,
    progress: Progress | None = None,
    known_logs: Collection[str] = (),
) -> Findings:
    """Return what all the places hold. `known_logs` are the files with results on the other side of a comparison."""
    previous = {key: cache.pop(key) for key in list(cache)} if cache else {}
    # Where one source lies inside another, its files belong to the inner one.
    ignore = {*ignore, *(str(path) for place in places for path in place.paths)}
    parts: list[Findings] = []
    for place in places:
        naming = place.naming
        files, found = _list_files(place, ignore)
        if files or not any(isinstance(part, Findings) and part.sources for part in found):
            labels = naming.labels
            found.append(
                Findings(sources=[Source(naming.source, labels.get("machine"), labels.get("campaign"), naming.rules)])
            )
        if cache is None:
            found += _read_fresh(_group(files), naming, progress)
        else:
            found += [part for group in _group(files) for part in _read_cached(group, naming, previous, cache)]
        findings = resolve_suspects(found, known_logs)
        if naming.rules.field_map:
            findings = combine_samples(_with_word_on_idle_fields(naming.source, findings))
        elif place.is_configured and not findings.results and not findings.failures:
            message = f"source {naming.source!r} gives no result. Check its path, and what `exclude` leaves out."
            findings = findings._replace(warnings=[*findings.warnings, Notice(message)])
        parts.append(_with_unique_sources(findings, {source.name for part in parts for source in part.sources}))
    return Findings.join(parts)


def _with_word_on_idle_fields(source: str, findings: Findings) -> Findings:
    """One file that lacks a field is a warning. Where all do, the configuration is wrong."""
    if any(result.origin.tool not in KNOWN_TOOLS or is_own_file(result.origin.file) for result in findings.results):
        return findings
    if misfit := next((warning for warning in findings.warnings if warning.is_about_fields), None):
        raise UsageError(f"source {source!r}: {misfit.file}: {misfit.message}")
    message = f"source {source!r}: no file or table gives a result by its [source.fields]. Check their spelling."
    return findings._replace(warnings=[*findings.warnings, Notice(message)])


def _group(files: list[File]) -> list[list[File]]:
    """Group the files that may be one run: those of one stem, or all of a small folder that holds a run's pieces."""
    stems: dict[str, list[File]] = defaultdict(list)
    for file in files:
        stems[file_stem(file.name)].append(file)
    folders = {stem.rpartition("/")[0] for stem in stems if is_piece(stem)}
    if not folders:
        return list(stems.values())
    sizes = Counter(stem.rpartition("/")[0] for stem in stems)
    groups: dict[str, list[File]] = defaultdict(list)
    for stem, stem_files in stems.items():
        folder = stem.rpartition("/")[0]
        groups[f"{folder}/" if folder in folders and sizes[folder] <= _MOST_PIECES else stem] += stem_files
    return list(groups.values())


def _list_files(place: Location, ignore: Collection[str]) -> tuple[list[File], list[Outcome]]:
    """Return the logs that are left to read, and what standard input and exported datasets held."""
    files: list[File] = []
    found: list[Outcome] = []
    naming = place.naming
    for path in place.paths:
        name = "stdin" if str(path) == STDIN else printable(path.name)
        if not place.is_configured and place.exclusion.covers(path):
            found.append(Findings(skipped=[Skipped(naming.source, name, None, _EXCLUDED)]))
            continue
        if str(path) != STDIN and path.is_dir():
            scanned = scan(path, place.exclusion, ignore)
            files += scanned.files
            found.append(Findings(foreign_folders=scanned.foreign))
            continue
        try:
            if parts := _read_directly(path, name, naming):
                found += parts
            else:
                files.append(File(name, str(path), is_named=True))
        except (OSError, UnreadableError) as error:
            found.append(unread_file(naming, name, error))
    return sorted(files), found


def _read_directly(path: Path, name: str, naming: Naming) -> list[Outcome]:
    """Return what an exported dataset holds, or a stream that can be read only once. Other files give nothing."""
    if str(path) != STDIN and path.is_file():
        with path.open("rb") as file:
            saved = read_dataset(file, name, naming) if may_be_dataset(file.read(HEAD_BYTES)) else None
        return [saved] if saved else []
    with nullcontext(sys.stdin.buffer) if str(path) == STDIN else path.open("rb") as stream:
        return read_stream(stream, name, naming)


def _read_fresh(groups: list[list[File]], naming: Naming, progress: Progress | None) -> Iterator[Outcome]:
    def read_batches(share: Iterable[list[File]]) -> Iterator[Outcome]:
        remaining = iter(share)
        while batch := [read_group(group, naming) for group in islice(remaining, _BATCH)]:
            yield from compacted(list(chain.from_iterable(batch)))

    # A second process gets a little under half, since it also has to pack what it finds.
    is_shared = len(groups) >= _PARALLEL_FROM and can_fork()
    middle = len(groups) * 53 // 100 if is_shared else len(groups)
    with in_background(lambda: read_batches(groups[middle:]), is_large=is_shared) as second_share:
        yield from read_batches(_with_progress(groups[:middle], len(groups), progress))
        yield from second_share()


def _with_progress(share: list[list[File]], total: int, progress: Progress | None) -> Iterator[list[File]]:
    """Yield one process's share of the groups, and report how far that is through all of them."""
    due = 0.0
    for index, group in enumerate(share):
        if progress and time.monotonic() >= due:
            progress(total * index // len(share), total)
            due = time.monotonic() + _PROGRESS_SECONDS
        yield group


def _read_cached(group: list[File], naming: Naming, previous: ReadCache, cache: ReadCache) -> list[Outcome]:
    key, stamp = f"{naming.source}\0{group[0].path}", _stamp(group)
    entry = previous.get(key)
    if entry is None or entry[1] != stamp or entry[0] != naming:
        entry = naming, stamp, read_group(group, naming)
    cache[key] = entry
    return entry[2]


def _stamp(group: list[File]) -> _Stamp:
    try:
        stats = [os.stat(file.path) for file in group]
    except OSError:
        return ()
    return tuple((file.name, s.st_mtime_ns, s.st_ctime_ns, s.st_size) for file, s in zip(group, stats, strict=True))


def free_name(name: str, taken: Collection[str | None]) -> str:
    return next(free for free in chain([name], (f"{name}-{number}" for number in count(2))) if free not in taken)


def _with_unique_sources(found: Findings, taken: set[str]) -> Findings:
    """An exported dataset brings the names of its sources, which other sources may have too."""
    found = found._replace(sources=list({source.name: source for source in found.sources}.values()))
    names = taken | {source.name for source in found.sources}
    renames = {source.name: free_name(source.name, names) for source in found.sources if source.name in taken}
    if not renames:
        return found

    def renamed(record: _Record) -> _Record:
        origin = record.origin
        return record._replace(origin=origin._replace(source=renames.get(origin.source, origin.source)))

    def moved(run: RunKey) -> RunKey:
        return renames.get(run[0], run[0]), run[1], run[2]

    return found._replace(
        sources=[source._replace(name=renames.get(source.name, source.name)) for source in found.sources],
        results=[renamed(result) for result in found.results],
        failures=[renamed(failure) for failure in found.failures],
        skipped=[skipped._replace(source=renames.get(skipped.source, skipped.source)) for skipped in found.skipped],
        logs=[Log(moved(run), text, tuple(map(moved, others))) for run, text, others in found.logs],
    )
