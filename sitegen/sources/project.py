"""What a command works on: its configuration, and the places where its sources are on this computer."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sitegen.config import CONFIG_NAME, Config, SourceConfig, load_config
from sitegen.errors import UsageError
from sitegen.ingest.naming.labels import PATTERN_FIELDS, Naming
from sitegen.records import Notice, Rules
from sitegen.resources import SITE_MARKER
from sitegen.sources.collect import STDIN, Place, free_name
from sitegen.sources.discover import printable
from sitegen.sources.git_source import fetch_source


@dataclass(frozen=True)
class Request:
    """The PATHs, `-c` and `--source` of a call."""

    paths: Sequence[str | os.PathLike[str]] = ()
    config: str | os.PathLike[str] | None = None
    overrides: Mapping[str, str] = field(default_factory=dict)

    def config_path(self) -> Path | None:
        if self.config is not None:
            return Path(self.config) / CONFIG_NAME if Path(self.config).is_dir() else Path(self.config)
        return next((found for path in self.paths or ["."] if (found := _config_at(path))), None)


@dataclass
class Project:
    config: Config
    config_path: Path | None
    places: list[Place] = field(default_factory=list)
    is_configured: bool = False  # whether the sources and their order are the configuration's
    captured: dict[str, str] = field(default_factory=dict)  # by source
    warnings: list[Notice] = field(default_factory=list)


class _Wanted(NamedTuple):
    source: SourceConfig
    config: Config  # whose renames and excludes apply
    base: Path  # what the source's path is relative to
    files: list[Path]  # named one by one, in place of that path


def open_project(request: Request) -> Project:
    """Load the configuration, and find or fetch every source."""
    config_path = request.config_path()
    project = Project(load_config(config_path) if config_path else Config(), config_path)
    wanted = _wanted_sources(request, project.config, config_path)
    project.is_configured = all(any(entry.source is listed for listed in project.config.source) for entry in wanted)
    names = _unique_names([(source.name, _default_name(source, base, files)) for source, _, base, files in wanted])
    if unknown := sorted(request.overrides.keys() - set(names)):
        raise UsageError(f"--source {unknown[0]}: no source has that name. The sources are: {', '.join(names)}.")
    for name, (source, config, base, files) in zip(names, wanted, strict=True):
        labels = {field: label for field in PATTERN_FIELDS if (label := getattr(source, field))}
        naming = Naming(name, labels, source.pattern, Rules(vars(config.rename), source.settings, source.measurements))
        override = request.overrides.get(name)
        paths = files if files and not override else [_dataset_of(_locate(name, source, base, override, project))]
        is_listed = any(source is listed for listed in config.source)
        project.places.append(Place(naming, tuple(paths), config.exclude, is_listed))
        if source.captured:
            project.captured[name] = source.captured
    return project


def _wanted_sources(request: Request, config: Config, config_path: Path | None) -> list[_Wanted]:
    wanted = [] if request.paths else _configured(config, config_path.parent if config_path else Path())
    for path in {os.path.realpath(path): path for path in request.paths}.values():
        its_config = _config_at(path)
        is_main = its_config and config_path and its_config.samefile(config_path)
        if its_config and not (is_main and request.config is not None):
            wanted += _configured(config if is_main else load_config(its_config), its_config.parent)
        else:
            _add_path(wanted, path, config)
    return wanted


def config_above() -> Path | None:
    """Return the nearest configuration in the current folder, or above it in its repository."""
    folders = [Path.cwd(), *Path.cwd().parents]
    top = next((at for at, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    return next(filter(None, (_config_at(Path(*[".."] * steps)) for steps in range(top + 1))), None)


def covers(config_path: Path, folder: Path, *, in_part: bool = False) -> bool:
    """Return whether the configuration's sources read this folder."""
    local = [source.path for source in load_config(config_path).source or [SourceConfig()] if not source.git]
    sources, folder = [(config_path.parent / os.path.expanduser(path)).resolve() for path in local], folder.resolve()
    return any(folder.is_relative_to(source) or (in_part and source.is_relative_to(folder)) for source in sources)


def _dataset_of(path: Path) -> Path:
    """A built site stands for the dataset in it."""
    if not (path / SITE_MARKER).is_file():
        return path
    return path / "results.json" if (path / "results.json").is_file() else path / "results.json.gz"


def site_of(path: Path) -> Path | None:
    """Return the built site whose dataset this file is."""
    return path.parent if _dataset_of(path.parent) == path else None


def _config_at(path: str | os.PathLike[str]) -> Path | None:
    found = Path(path) if Path(path).name == CONFIG_NAME else Path(path) / CONFIG_NAME
    return found if os.path.isfile(found) else None


def _configured(config: Config, folder: Path) -> list[_Wanted]:
    return [_Wanted(source, config, folder, []) for source in config.source or [SourceConfig()]]


def _add_path(wanted: list[_Wanted], given: str | os.PathLike[str], config: Config) -> None:
    """Files of one folder make one source, so that the two streams of a run find each other."""
    path = Path(given)
    if os.fspath(given) == STDIN:
        wanted.append(_Wanted(SourceConfig(name="stdin"), config, path, [path]))
    elif not os.path.exists(path):
        raise UsageError(f"{path}: no such file or folder. A PATH is a log, a folder of logs, or - for standard input.")
    elif path.is_dir():
        wanted.append(_Wanted(SourceConfig(), config, path.resolve(), []))
    else:
        file = path.parent.resolve() / path.name
        folder_files = next((files for _, _, base, files in wanted if base == file.parent and files), None)
        if folder_files is None:
            wanted.append(_Wanted(SourceConfig(), config, file.parent, [file]))
        elif file not in folder_files:
            folder_files.append(file)


def _default_name(source: SourceConfig, base: Path, files: list[Path]) -> str:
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


def _locate(name: str, source: SourceConfig, base: Path, override: str | None, project: Project) -> Path:
    if override is not None:
        if not os.path.exists(override):
            raise UsageError(f"--source {name}={override}: no such file or folder.")
        return Path(override).resolve()
    if source.git:
        is_address = re.match(r"[^/\\:]{2,}:", source.git)  # https://… or host:path, but not C:\…
        path, warning = fetch_source(
            name, source.git if is_address else str((base / source.git).resolve()), source.rev, source.path
        )
        project.warnings += [warning] if warning else []
        return path
    path = base / os.path.expanduser(source.path)
    if not os.path.exists(path):
        raise UsageError(f"source {name!r}: no such file or folder: {path}. Its path is relative to the configuration.")
    return path.resolve()
