"""Write a site beside its folder and swap it in, so that a failed build leaves the last one whole."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from sitegen.errors import SitegenError, UsageError
from sitegen.resources import SITE_MARKER

Put = Callable[[str, bytes], None]  # takes a path with forward slashes, and its content
Render = Callable[[Put], None]  # hands over each file as it is made, so that a large site is never in memory whole


def check_output(output: Path) -> None:
    folder = output.resolve()
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{output} is a file. Give -o a folder.")
    if folder.is_dir() and any(folder.iterdir()) and not (folder / SITE_MARKER).is_file():
        raise UsageError(f"{output} is not empty and sitegen did not make it, so it is left alone. Choose another -o.")
    if Path.cwd().resolve().is_relative_to(folder):
        raise UsageError(f"{output} holds the current folder, which cannot be replaced. Choose another -o.")


def write_site(render: Render, output: Path) -> Path:
    """Replace the site in `output`. Files that somebody else put there, such as CNAME, are kept."""
    try:
        check_output(output)
        folder = output.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=f".{folder.name}-", dir=folder.parent))
        try:
            _fill(scratch / "new", render)
            _carry_over(folder, scratch / "new")
            _swap(scratch / "new", folder, scratch / "old")
        finally:
            if folder.exists() or not (scratch / "old").exists():
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise SitegenError(f"cannot write {output}: {error.strerror or error}. The last site is unchanged.") from None
    return output


def _fill(folder: Path, render: Render) -> None:
    names = set()

    def put(name: str, content: bytes) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        names.add(name)

    render(put)
    (folder / SITE_MARKER).write_bytes("".join(f"{name}\n" for name in sorted(names)).encode())


def _carry_over(old: Path, new: Path) -> None:
    if not (old / SITE_MARKER).is_file():
        return
    ours = set((old / SITE_MARKER).read_text("utf-8", "replace").splitlines())
    for parent, folders, files in os.walk(old):
        place = Path(parent).relative_to(old)
        if not folders and not files:
            (new / place).mkdir(parents=True, exist_ok=True)
        for name in files + [name for name in folders if Path(parent, name).is_symlink()]:
            if (place / name).as_posix() not in ours and not os.path.lexists(new / place / name):
                (new / place).mkdir(parents=True, exist_ok=True)
                shutil.copy2(old / place / name, new / place / name, follow_symlinks=False)


def _swap(new: Path, folder: Path, backup: Path) -> None:
    try:
        if folder.exists():
            folder.rename(backup)
        new.rename(folder)
    finally:
        if backup.exists() and not folder.exists():
            backup.rename(folder)


def write_file(content: bytes, output: Path) -> None:
    """Write beside the file and then replace it, so that it is whole or as it was."""
    try:
        if output.exists() and not output.is_file():  # such as /dev/stdout; a folder fails here
            output.write_bytes(content)
            return
        target = Path(os.path.realpath(output))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{target.name[:100]}-", dir=target.parent) as scratch:
            new = Path(scratch, "new")
            new.write_bytes(content)
            if target.exists():
                shutil.copymode(target, new)
            new.replace(target)
    except OSError as error:
        raise UsageError(f"cannot write {output}: {error.strerror}. Give -o another file.") from None
