"""What a command works on: its configuration, and the places where its sources are on this computer."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sitegen.config import CONFIG_NAME, Config, SourceConfig, load_config
from sitegen.errors import UsageError
from sitegen.git_source import fetch_source
from sitegen.ingest.collect import Place
from sitegen.ingest.discover import printable
from sitegen.ingest.labels import Naming
from sitegen.records import Notice

STDIN = "-"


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
    captured: dict[str, str] = field(default_factory=dict)  # by source
    warnings: list[Notice] = field(default_factory=list)


def open_project(request: Request) -> Project:
    """Load the configuration, and find or fetch every source."""
    config_path = request.config_path()
    project = Project(load_config(config_path) if config_path else Config(), config_path)
    wanted: list[tuple[SourceConfig, Path, list[Path]]] = []  # a source, what its path is relative to, its files
    if not request.paths:
        wanted = _configured(project.config, config_path.parent if config_path else Path())
    for path in request.paths:
        own = _config_at(path)
        if own and (request.config is None or not (config_path and own.samefile(config_path))):
            wanted += _configured(project.config if own == config_path else load_config(own), own.parent)
        else:
            _add_path(wanted, path)
    names = _unique_names([(source.name, _default_name(source, base, files)) for source, base, files in wanted])
    if unknown := sorted(request.overrides.keys() - set(names)):
        raise UsageError(f"--source {unknown[0]}: no source has that name. The sources are: {', '.join(names)}.")
    for name, (source, base, files) in zip(names, wanted, strict=True):
        naming = Naming(
            name,
            source.machine,
            source.campaign,
            source.model,
            source.backend,
            source.pattern,
            project.config.rename.model,
            project.config.rename.backend,
        )
        paths = files or [_locate(name, source, base, request.overrides.get(name), project)]
        project.places.append(Place(naming, tuple(paths)))
        if source.captured:
            project.captured[name] = source.captured
    return project


def _config_at(path: str | os.PathLike[str]) -> Path | None:
    found = Path(path) if Path(path).name == CONFIG_NAME else Path(path) / CONFIG_NAME
    return found if os.path.isfile(found) else None


def _configured(config: Config, folder: Path) -> list[tuple[SourceConfig, Path, list[Path]]]:
    return [(source, folder, []) for source in config.source or [SourceConfig()]]


def _add_path(wanted: list[tuple[SourceConfig, Path, list[Path]]], given: str | os.PathLike[str]) -> None:
    """Files of one folder make one source, so that the two streams of a run find each other."""
    path = Path(given)
    if os.fspath(given) == STDIN:
        wanted.append((SourceConfig(name="stdin"), path, [path]))
    elif not os.path.exists(path):
        raise UsageError(f"{path}: no such file or folder. A PATH is a log, a folder of logs, or - for standard input.")
    elif path.is_dir():
        if all(base != path.resolve() or files for _, base, files in wanted):
            wanted.append((SourceConfig(), path.resolve(), []))
    else:
        file = path.parent.resolve() / path.name
        siblings = next((files for _, base, files in wanted if base == file.parent and files), None)
        if siblings is None:
            wanted.append((SourceConfig(), file.parent, [file]))
        elif file not in siblings:
            siblings.append(file)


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
        name, number = given or default, 1
        while name in names or (name != given and name in reserved):
            number += 1
            name = f"{given or default}-{number}"
        names.append(name)
    return names


def _locate(name: str, source: SourceConfig, base: Path, override: str | None, project: Project) -> Path:
    if override is not None:
        if not os.path.exists(override):
            raise UsageError(f"--source {name}={override}: no such file or folder.")
        return Path(override).resolve()
    if source.git:
        local = base / source.git
        path, warning = fetch_source(
            name, str(local.resolve()) if os.path.exists(local) else source.git, source.rev, source.path
        )
        project.warnings += [warning] if warning else []
        return path
    path = base / os.path.expanduser(source.path)
    if not os.path.exists(path):
        raise UsageError(f"source {name!r}: no such file or folder: {path}. Its path is relative to the configuration.")
    return path.resolve()
