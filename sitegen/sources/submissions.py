"""Where a project's files lie in its repository, and which of them readers submitted."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from sitegen.git import default_branch, try_git
from sitegen.records import Findings, distinct
from sitegen.sources.project import Project


def submissions_folder(project: Project) -> Path | None:
    config, path = project.config, project.config_path
    return (path.parent / config.submissions).resolve() if path and config.submissions else None


def file_finder(project: Project) -> Callable[[str, str], Path | None]:
    """Return a function that gives the path of a source's file."""
    folders = {
        place.naming.source: path if path.is_dir() else path.parent for place in project.places for path in place.paths
    }
    return lambda source, file: folders[source] / file if source in folders else None


def mark_submitted(findings: Findings, project: Project) -> Findings:
    """Return the findings with `is_submitted` set on the records of the files in that folder."""
    folder = submissions_folder(project)
    if not folder:
        return findings
    path_of = file_finder(project)
    origins = {
        origin: origin._replace(is_submitted=bool((path := path_of(*origin.file_key)) and path.is_relative_to(folder)))
        for origin in distinct(findings.results_and_failures, "origin")
    }
    return findings._replace(
        results=[result._replace(origin=origins[result.origin]) for result in findings.results],
        failures=[failure._replace(origin=origins[failure.origin]) for failure in findings.failures],
    )


class Repository:
    """The addresses on GitHub of a project that names its `repository`."""

    def __init__(self, project: Project, config_path: Path) -> None:
        self.project, self.folder = project, config_path.parent.resolve()
        self.top = Path(try_git(self.folder, "rev-parse", "--show-toplevel") or self.folder).resolve()
        self.path_of = file_finder(project)
        self.file_link = cache(self._file_link)

    def _file_link(self, source: str, file: str) -> str | None:
        """A file outside the repository, such as one of a fetched source, has none."""
        path = self.path_of(source, file)
        if not path or not path.is_relative_to(self.top) or not path.is_file():
            return None
        return f"{self.project.config.repository}/blob/HEAD/{quote(path.relative_to(self.top).as_posix())}"

    def new_file_place(self) -> dict[str, str] | None:
        """Return the address of GitHub's editor for a new file, and the folder of submissions as it is known there."""
        folder = submissions_folder(self.project)
        if not folder or not folder.is_relative_to(self.top):
            return None
        editor = f"{self.project.config.repository}/new/{quote(default_branch(self.folder))}"
        return {"editor": editor, "folder": folder.relative_to(self.top).as_posix()}


def repository_of(project: Project) -> Repository | None:
    return Repository(project, project.config_path) if project.config.repository and project.config_path else None
