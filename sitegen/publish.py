"""Push a site to a branch with Git's plumbing, which leaves the working tree, the index and local branches alone."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sitegen.errors import SitegenError, UsageError
from sitegen.git import GitError, git, try_git, without_credentials
from sitegen.github import pages_url
from sitegen.output import Render, write_site
from sitegen.report import some
from sitegen.resources import SITE_MARKER

_HOSTING_FILES = frozenset({"CNAME", ".nojekyll"})
_SITE_FILE = re.compile(r".*\.(?:html|css|js|json|csv|gz|map|svg|png|jpe?g|gif|webp|ico|woff2?|xml)|robots\.txt")
_SOURCE_FILE = re.compile(r"(?:.*/)?(?:package\.json|(?:src|_layouts|_posts)/.*)")
_NO_IDENTITY = ("-c", "user.name=sitegen", "-c", "user.email=sitegen@localhost")


class _TreeEntry(NamedTuple):
    mode: str
    blob: str


_Tree = dict[str, _TreeEntry]  # by path


@dataclass(frozen=True)
class Publication:
    changes: list[tuple[str, str]]  # "add", "change" or "remove", and a path
    is_first: bool
    url: str | None


class Branch:
    """A branch of a remote, checked before anything is built."""

    def __init__(self, folders: list[Path], remote: str, name: str, *, replace: bool) -> None:
        """Fetch the branch, into the repository of the first of `folders` that lies in one.

        `replace` allows it to hold a site that sitegen did not make.
        """
        self.repository, self.remote, self.name = _find_repository(folders), remote, name
        remotes = self._git("remote").split()
        if remote not in remotes:
            advice = f"Its remotes are: {', '.join(remotes)}" if remotes else f"Add one: git remote add {remote} URL"
            raise UsageError(f"the repository has no remote named {remote!r}. {advice}")
        if name.startswith("-") or self._try("check-ref-format", f"refs/heads/{name}") is None:
            raise UsageError(f"{name!r} is not a valid branch name. Give --branch another.")
        self.address = without_credentials(self._try("config", f"remote.{remote}.url") or remote)
        self.tip, is_default = self._fetch()
        self.tree = self._list(self.tip)
        local = self._try("rev-parse", "--verify", "--quiet", f"refs/heads/{name}")
        is_checked_out = self._try("symbolic-ref", "--quiet", "HEAD") == f"refs/heads/{name}"
        source = _source_files(self.tree if self.tip else self._list(local), is_default=is_default)
        if source or is_checked_out:
            holds = f"holds source, not a site ({', '.join(source[:3])})" if source else "is checked out"
            raise SitegenError(f"the branch {name} {holds}, so it is left alone. Give --branch another name.")
        if (foreign := _foreign_files(self.tree)) and not replace:
            raise SitegenError(
                f"the branch {name} holds a site that sitegen did not make ({some(foreign, 3)}), so it is left alone. "
                "Give --branch another name, or add --replace to replace that site."
            )

    def publish(self, render: Render, message: str, *, dry_run: bool) -> Publication:
        with tempfile.TemporaryDirectory() as scratch:
            tree = self._kept() | self._store(write_site(render, Path(scratch, "site")), write=not dry_run)
            changes = [
                ("remove" if path not in tree else "change" if path in self.tree else "add", path)
                for path in sorted(tree.keys() | self.tree.keys())
                if tree.get(path) != self.tree.get(path)
            ]
            if changes and not dry_run:
                self._push(self._commit(tree, message, Path(scratch, "index")))
        domain = self._git("cat-file", "blob", tree["CNAME"].blob).split() if "CNAME" in tree else []
        url = f"https://{domain[0]}/" if domain else pages_url(self.address)
        return Publication(changes, self.tip is None, url)

    def _fetch(self) -> tuple[str | None, bool]:
        """Return the branch's commit, and whether it is the remote's default branch."""
        ref = f"refs/heads/{self.name}"
        try:
            listing = self._git("ls-remote", "--symref", "--", self.remote, ref, "HEAD").splitlines()
            if not any(line.endswith(f"\t{ref}") for line in listing):
                return None, False
            self._git("fetch", "--quiet", "--no-tags", "--", self.remote, ref)
        except GitError as error:
            raise SitegenError(f"cannot reach {self.remote}. Check its address and your access.\n{error}") from None
        return self._git("rev-parse", "FETCH_HEAD"), f"ref: {ref}\tHEAD" in listing

    def _list(self, commit: str | None) -> _Tree:
        if not commit:
            return {}
        tree = {}
        for line in self._git("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]:
            facts, path = line.split("\t", 1)
            mode, _, blob = facts.split()
            tree[path] = _TreeEntry(mode, blob)
        return tree

    def _kept(self) -> _Tree:
        """Return the files that stay: CNAME, and whatever else was added to a site that sitegen made."""
        if SITE_MARKER not in self.tree:
            return {path: entry for path, entry in self.tree.items() if path == "CNAME"}
        ours = set(self._git("cat-file", "blob", self.tree[SITE_MARKER].blob).splitlines())
        return {path: entry for path, entry in self.tree.items() if path not in ours}

    def _store(self, site: Path, *, write: bool) -> _Tree:
        paths = [path for path in site.rglob("*") if path.is_file()]
        listing = b"".join(os.fsencode(path) + b"\n" for path in paths)
        options = ["-w"] if write else []
        hashes = git(self.repository, "hash-object", *options, "--no-filters", "--stdin-paths", stdin=listing)
        pairs = zip(paths, hashes.split(), strict=True)
        return {path.relative_to(site).as_posix(): _TreeEntry("100644", blob) for path, blob in pairs}

    def _commit(self, tree: _Tree, message: str, index: Path) -> str:
        env = {"GIT_INDEX_FILE": str(index)}
        entries = "".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in tree.items())
        git(self.repository, "update-index", "-z", "--index-info", env=env, stdin=entries.encode())
        root = git(self.repository, "write-tree", env=env)
        identity = () if self._try("var", "GIT_COMMITTER_IDENT") else _NO_IDENTITY
        parent = ("-p", self.tip) if self.tip else ()
        return git(self.repository, *identity, "commit-tree", root, *parent, stdin=message.encode())

    def _push(self, commit: str) -> None:
        try:
            self._git("push", "--quiet", "--no-follow-tags", "--", self.remote, f"{commit}:refs/heads/{self.name}")
        except GitError as error:
            advice = "If somebody pushed meanwhile, publish again. Otherwise check your access and the branch's rules."
            raise SitegenError(f"{self.remote} rejected the push, so nothing changed. {advice}\n{error}") from None

    def _git(self, *arguments: str) -> str:
        return git(self.repository, *arguments)

    def _try(self, *arguments: str) -> str | None:
        return try_git(self.repository, *arguments)


def _find_repository(folders: list[Path]) -> Path:
    git(folders[0], "--version")
    for folder in folders:
        if top := try_git(folder, "rev-parse", "--show-toplevel"):
            return Path(top)
    raise UsageError(
        "this is not a Git repository. Run `git init` and `git remote add origin URL`, then publish again."
    )


def _foreign_files(tree: _Tree) -> list[str]:
    """Return the files that publishing would remove or overwrite, though sitegen did not write them."""
    return [] if SITE_MARKER in tree else sorted(tree.keys() - _HOSTING_FILES)


def _source_files(tree: _Tree, *, is_default: bool) -> list[str]:
    """Return the files that show a branch to be more than a site."""
    paths = _foreign_files(tree)
    if is_default or "index.html" not in tree:
        return paths
    return [path for path in paths if not _SITE_FILE.fullmatch(path) or _SOURCE_FILE.fullmatch(path)]
