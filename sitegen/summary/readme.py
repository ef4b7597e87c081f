"""A summary between two markers in a README. Every other byte of the file stays as it is."""

from pathlib import Path

from sitegen.errors import UsageError

START, END = "<!-- sitegen:summary -->", "<!-- /sitegen:summary -->"


def with_summary(path: Path, markdown: str) -> tuple[bytes, bytes]:
    """Return the file as it is, and as it should be."""
    try:
        old = path.read_bytes()
    except OSError as error:
        raise UsageError(
            f"{path}: cannot be read: {error.strerror}. Give --into a file that holds the markers."
        ) from None
    for marker in (START, END):
        lines = [str(n) for n, line in enumerate(old.split(b"\n"), 1) for _ in range(line.count(marker.encode()))]
        if not lines:
            advice = "Save it as UTF-8" if b"\0" in old else f"Put the lines {START} and {END} where the table belongs"
            raise UsageError(f"{path}: {marker} is missing. {advice}.")
        if len(lines) > 1:
            raise UsageError(
                f"{path}:{lines[1]}: {marker} stands on line {lines[0]} already. Keep one pair of markers."
            )
    start, end = old.index(START.encode()) + len(START), old.index(END.encode())
    if end < start:
        line = old.count(b"\n", 0, end) + 1
        raise UsageError(f"{path}:{line}: {END} stands before {START}. Swap them.")
    text = f"\n\n{markdown}\n".replace("\n", "\r\n" if b"\r\n" in old else "\n")
    return old, old[:start] + text.encode() + old[end:]
