"""What a command works on: its configuration, and the places where its sources are on this computer."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sitegen.config import CONFIG_NAME, Config, SourceConfig, load_config
from sitegen.errors import UsageError
from sitegen.ingest.naming.labels import PATTERN_FIELDS, Naming
from sitegen.ingest.stored.dataset import may_be_dataset
from sitegen.records import Rules
from sitegen.resources import SITE_MARKER
from sitegen.sources.collect import STDIN, Location, free_name
from sitegen.sources.discover import printable
from sitegen.sources.exclusion import Exclusion
from sitegen.sources.files import HEAD_BYTES
from sitegen.sources.git_source import fetch_source


@dataclass(frozen=True)
class Request:
    """The PATHs, `-c` and `--source` of a call."""

    paths: Sequence[str | os.PathLike[str]] = ()
    config: str | os.PathLike[str] | None = None
    overrides: Mapping[str, str] = field(default_factory=dict)

    def config_path(self) -> Path | None:
        """Return the configuration that `-c` or a PATH names."""
        if self.config is not None:
            return Path(self.config) / CONFIG_NAME if Path(self.config).is_dir() else Path(self.config)
        return next((found for path in self.paths or ["."] if (found := _config_at(path))), None)

    def project_config(self) -> Path | None:
        """Return the configuration that is named, or else that of the first PATH that lies in a project."""
        above = (config_above(Path(path)) for path in self.paths or ["."] if os.fspath(path) != STDIN)
        return self.config_path() or next(filter(None, above), None)


@dataclass
class Project:
    config: Config
    config_path: Path | None
    places: list[Location] = field(default_factory=list)
    is_configured: bool = False  # whether the sources and their order are the configuration's
    captured: dict[str, str] = field(default_factory=dict)  # by source


class _Wanted(NamedTuple):
    source: SourceConfig
    config_path: Path | None  # whose renames and excludes apply
    base: Path  # what the source's path is relative to
    files: list[Path]  # named one by one, in place of that path
    folder: str = ""  # where `base` lies inside a configured source, of which it is a part


def open_project(request: Request) -> Project:
    """Load the configuration, and find or fetch every source."""
    load = cache(_load)
    config_path = request.project_config()
    project = Project(load(config_path), config_path)
    listed = project.config.source
    wanted = _wanted_sources(request, load)
    in_order = [entry for source in listed for entry in wanted if entry.source is source]
    project.is_configured = len(in_order) == len(wanted)
    wanted = in_order if project.is_configured else wanted
    names = _unique_names([(entry.source.name, _default_name(entry)) for entry in wanted])
    if unknown := sorted(request.overrides.keys() - set(names)):
        raise UsageError(f"--source {unknown[0]}: no source has that name. The sources are: {', '.join(names)}.")
    is_part = request.config_path() is None and (not project.is_configured or len(wanted) < len(listed))
    for name, (source, its_config, base, files, folder) in zip(names, wanted, strict=True):
        config, override = load(its_config), request.overrides.get(name)
        labels = {field: label for field in PATTERN_FIELDS if (label := getattr(source, field))}
        rules = Rules(
            vars(config.rename), source.settings, source.measurements, is_part=is_part, field_map=source.field_map
        )
        naming = Naming(name, labels, source.pattern, rules, folder)
        paths = files if files and not override else [_dataset_of(_locate(name, source, base, override))]
        exclusion = Exclusion.of(config, its_config.parent, base if files else paths[0]) if its_config else Exclusion()
        is_listed = any(source is other for other in config.source)
        project.places.append(Location(naming, tuple(paths), exclusion, is_listed))
        if source.captured:
            project.captured[name] = source.captured
    return project


def _load(config_path: Path | None) -> Config:
    return load_config(config_path) if config_path else Config()


def _wanted_sources(request: Request, load: Callable[[Path | None], Config]) -> list[_Wanted]:
    main = request.project_config()
    if not request.paths and (chosen := request.config_path()):
        return _with_files_together(_configured(load(chosen), chosen))
    wanted: list[_Wanted] = []
    for given in {os.path.realpath(path): path for path in request.paths or ["."]}.values():
        path, inside = Path(given), _config_at(given)
        if os.fspath(given) == STDIN:
            wanted.append(_Wanted(SourceConfig(name="stdin"), main, path, [path]))
        elif not os.path.exists(path):
            raise UsageError(
                f"{path}: no such file or folder. A PATH is a log, a folder of logs, or - for standard input."
            )
        elif inside and not (main and request.config is not None and inside.samefile(main)):
            wanted += _configured(load(inside), inside)
        elif request.config is None and (above := config_above(path)):
            wanted += _parts_of_project(path, load(above), above)
        else:
            wanted.append(_unlabelled(path, main))
    return _with_files_together(wanted)


def _configured(config: Config, config_path: Path) -> list[_Wanted]:
    return [_Wanted(source, config_path, config_path.parent, []) for source in config.source or [SourceConfig()]]


def _unlabelled(path: Path, config_path: Path | None) -> _Wanted:
    if path.is_dir():
        return _Wanted(SourceConfig(), config_path, path.resolve(), [])
    folder = path.parent.resolve()
    return _Wanted(SourceConfig(), config_path, folder, [folder / path.name])


def _parts_of_project(path: Path, config: Config, config_path: Path) -> list[_Wanted]:
    """Return the sources that a PATH holds, and itself with the labels of the source that it lies in."""
    plain = _unlabelled(path, config_path)
    target = plain.files[0] if plain.files else plain.base
    sources = config.local_sources(config_path.parent)
    held = [
        _Wanted(source, config_path, config_path.parent, []) for source, root in sources if root.is_relative_to(target)
    ]
    around = [(source, root) for source, root in sources if target.is_relative_to(root)]
    if not around or _is_dataset(path):
        return held or [plain]
    source, root = max(around, key=lambda pair: len(pair[1].parts))
    if root == target:
        return held
    folder = "".join(f"{printable(name)}/" for name in plain.base.relative_to(root).parts)
    part = plain._replace(source=source.model_copy(update={"name": None, "path": "."}), folder=folder)
    return [part, *held]


def _with_files_together(wanted: list[_Wanted]) -> list[_Wanted]:
    """Make one source of the files of one folder, so that the two streams of a run find each other."""
    merged: dict[tuple[str, Path, bool], _Wanted] = {}
    for entry in wanted:
        first = merged.setdefault((repr(entry.source), entry.base.resolve(), bool(entry.files)), entry)
        if first is not entry:
            first.files.extend(entry.files)
    return list(merged.values())


def _is_dataset(path: Path) -> bool:
    """Say whether this is an exported dataset or a built site, which no folder's source reads."""
    file = _dataset_of(path)
    if not file.is_file() or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return may_be_dataset(stream.read(HEAD_BYTES))


def config_above(path: Path = Path()) -> Path | None:
    """Return the nearest configuration above a path, or else that of the current folder if it reads the path."""
    found = _nearest_config(Path(os.path.abspath(path))) or _nearest_config(Path(os.path.realpath(path)))
    if found:
        return found
    here = _nearest_config(Path.cwd())
    return here if here and covers(here, path) else None


def _nearest_config(path: Path) -> Path | None:
    return next(filter(None, map(_config_at, [path, *path.parents])), None)


def _config_at(path: str | os.PathLike[str]) -> Path | None:
    found = Path(path) if Path(path).name == CONFIG_NAME else Path(path) / CONFIG_NAME
    return found if os.path.isfile(found) else None


def covers(config_path: Path, folder: Path, *, in_part: bool = False) -> bool:
    """Return whether the configuration's sources read this folder."""
    roots = [root for _, root in load_config(config_path).local_sources(config_path.parent)]
    folder = Path(os.path.realpath(folder))
    return any(folder.is_relative_to(root) or (in_part and root.is_relative_to(folder)) for root in roots)


def _dataset_of(path: Path) -> Path:
    """A built site stands for the dataset in it."""
    if not (path / SITE_MARKER).is_file():
        return path
    return path / "results.json" if (path / "results.json").is_file() else path / "results.json.gz"


def site_of(path: Path) -> Path | None:
    """Return the built site whose dataset this file is."""
    return path.parent if _dataset_of(path.parent) == path else None


def _default_name(entry: _Wanted) -> str:
    source, _, base, files, _ = entry
    if source.git:
        return Path(source.path).name or Path(source.git).stem
    folder = base if files else (base / source.path).resolve()
    folder = folder.parent if folder.is_file() else folder
    return "home" if folder == Path.home() else printable(folder.name) or "logs"


def _unique_names(pairs: list[tuple[str | None, str]]) -> list[str]:
    reserved = {given for given, _ in pairs}
    names: list[str] = []
    for given, default in pairs:
        names.append(given if given and given not in names else free_name(given or default, {*names, *reserved}))
    return names


def _locate(name: str, source: SourceConfig, base: Path, override: str | None) -> Path:
    if override is not None:
        if not os.path.exists(override):
            raise UsageError(f"--source {name}={override}: no such file or folder.")
        return Path(override).resolve()
    if source.git:
        is_address = re.match(r"[^/\\:]{2,}:", source.git)  # https://… or host:path, but not C:\…
        return fetch_source(
            name, source.git if is_address else str((base / source.git).resolve()), source.rev, source.path
        )
    path = base / os.path.expanduser(source.path)
    if not os.path.exists(path):
        raise UsageError(f"source {name!r}: no such file or folder: {path}. Its path is relative to the configuration.")
    return path.resolve()
