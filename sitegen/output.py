"""Every write: made beside its place under a lock and then swapped in, so that it is whole or absent."""

import errno
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from sitegen.errors import SitegenError, UsageError
from sitegen.resources import SITE_MARKER

Put = Callable[[str, bytes], None]  # takes a path with forward slashes, and its content
Render = Callable[[Put], None]  # hands over each file as it is made, so that a large site is never in memory whole

_NOT_CONTENT = re.compile(rf"lost\+found|\.{re.escape(SITE_MARKER)}-\w+")


def check_output(output: Path) -> None:
    folder = _real(output)
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{output} is a file. Give -o a folder.")
    is_empty = not folder.is_dir() or all(map(_NOT_CONTENT.fullmatch, os.listdir(folder)))
    if not is_empty and not (folder / SITE_MARKER).is_file():
        raise UsageError(
            f"{output} is not empty and sitegen did not make it, so it is left alone. "
            f"To put the site beside what it holds, give -o a new folder inside it, such as {output / 'benchmarks'}."
        )
    if Path.cwd().resolve().is_relative_to(folder):
        raise UsageError(f"{output} holds the current folder, which cannot be replaced. Choose another -o.")


def write_site(render: Render, output: Path) -> Path:
    """Replace the site in `output`. Files that somebody else put there, such as CNAME, are kept."""
    try:
        check_output(output)
        folder = _real(output)
        is_fixed = folder.is_dir() and (os.path.ismount(folder) or not os.access(folder.parent, os.W_OK))
        with _workspace(folder / SITE_MARKER if is_fixed else folder) as scratch:
            check_output(output)
            names = _fill(scratch / "new", render)
            if is_fixed or not _swap(scratch / "new", folder, scratch / "old"):
                _move_in(scratch / "new", folder, names)
    except OSError as error:
        raise SitegenError(f"cannot write {output}: {error.strerror or error}. The last site is unchanged.") from None
    return output


def write_file(content: bytes, output: Path) -> None:
    try:
        if output.exists() and not output.is_file():  # such as /dev/stdout; a folder fails here
            output.write_bytes(content)
            return
        target = _real(output)
        with _workspace(target) as scratch:
            (scratch / "new").write_bytes(content)
            if target.exists():
                shutil.copymode(target, scratch / "new")
            (scratch / "new").replace(target)
    except OSError as error:
        raise UsageError(f"cannot write {output}: {error.strerror}. Give -o another file.") from None


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder of logs. The lock ends with its process, however that ends."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give -o a folder.")
    if (folder / SITE_MARKER).is_file():
        raise UsageError(f"{folder} is a built site. Give -o a folder for the logs.")
    is_new = not _real(folder).exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = folder / ".sitegen-run-lock"
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise SitegenError(
            f"another `sitegen run` is writing to {folder}, and two would spoil each other's numbers. Wait for it."
        ) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()
                if is_new:
                    folder.rmdir()  # unless it holds something


def add_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Add files to the folder of a `sole_writer`. All are on the disk before any appears, and they appear in order."""
    scratch = folder / ".sitegen-run-new"
    try:
        scratch.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with (scratch / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for name in files:
            (scratch / name).rename(folder / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _real(output: Path) -> Path:
    try:
        output.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise UsageError(f"{output} leads into a loop of symbolic links. Give -o another path.") from None
    return Path(os.path.realpath(output))


@contextmanager
def _workspace(target: Path) -> Iterator[Path]:
    """Yield a folder beside `target` for its new and old content. A second writer waits here for the first."""
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{target.name[:60]}-"
    lock = target.with_name(f"{prefix}lock")
    with FileLock(lock):
        try:
            _tidy(target, prefix)
            yield Path(tempfile.mkdtemp(prefix=prefix, dir=target.parent))
        finally:
            _tidy(target, prefix)
            with suppress(OSError):
                lock.unlink()


def _tidy(target: Path, prefix: str) -> None:
    """Remove the workspaces of `target`, those of killed writers too. One killed in mid-swap holds the only copy."""
    for name in os.listdir(target.parent):
        scratch = target.with_name(name)
        if (
            re.fullmatch(rf"{re.escape(prefix)}\w{{8}}", name)
            and scratch.is_dir()
            and set(os.listdir(scratch)) <= {"new", "old"}
        ):
            if (scratch / "old").exists() and not target.exists():
                (scratch / "old").rename(target)
            shutil.rmtree(scratch, ignore_errors=True)


def _fill(folder: Path, render: Render) -> set[str]:
    names = set()

    def put(name: str, content: bytes) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        names.add(name)

    render(put)
    _mark(folder, names)
    return names


def _mark(folder: Path, names: set[str]) -> None:
    (folder / SITE_MARKER).write_bytes("".join(f"{name}\n" for name in sorted(names)).encode())


def _marked(folder: Path) -> set[str]:
    marker = folder / SITE_MARKER
    return set(marker.read_text("utf-8", "replace").splitlines()) if marker.is_file() else set()


def _swap(new: Path, folder: Path, backup: Path) -> bool:
    """Put `new` in the place of `folder`. Return False if that cannot be moved, as a mount point cannot."""
    if folder.exists():
        _carry_over(folder, new)
        shutil.copymode(folder, new)
        try:
            folder.rename(backup)
        except OSError as error:
            if error.errno in (errno.EBUSY, errno.EXDEV):
                return False
            raise
    new.rename(folder)
    return True


def _carry_over(old: Path, new: Path) -> None:
    ours = _marked(old)
    for parent, folders, files in os.walk(old):
        place = Path(parent).relative_to(old)
        if not folders and not files:
            (new / place).mkdir(parents=True, exist_ok=True)
        for name in files + [name for name in folders if Path(parent, name).is_symlink()]:
            if (place / name).as_posix() not in ours and not os.path.lexists(new / place / name):
                (new / place).mkdir(parents=True, exist_ok=True)
                shutil.copy2(old / place / name, new / place / name, follow_symlinks=False)


def _move_in(new: Path, folder: Path, names: set[str]) -> None:
    """Replace the site file by file, with the pages after what they load, so that it works at every moment."""
    ours = _marked(folder)
    _mark(folder, ours | names)
    for name in sorted(names, key=lambda name: (name.endswith(".html"), name)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(new / name, folder / name)
    stale = ours - names
    for path in [Path(parent, name) for parent, _, files in os.walk(folder) for name in files]:
        if path.relative_to(folder).as_posix() in stale:
            path.unlink()
    _mark(folder, names)
