"""What the owner says that the name of a backend or a variant stands for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sitegen.config import Config
from sitegen.privacy.redact import is_secret_name
from sitegen.records import Backend


class Explanation(NamedTuple):
    name: str
    launcher: tuple[str, ...]
    env: tuple[tuple[str, str], ...]


Explained = Mapping[str, Explanation]  # by name


def explained_backends(config: Config) -> Explained:
    """A secret is never published, even where the owner lists it."""
    return {
        entry.name: Explanation(
            entry.name,
            tuple(entry.launcher),
            tuple((name, "…" if is_secret_name(name) else value) for name, value in entry.env.items()),
        )
        for entry in config.backend
    }


def explanations_of(backend: Backend, explained: Explained) -> Iterator[Explanation]:
    """Yield that of the backend, and then that of its variant."""
    for name in (backend.name, backend.variant):
        if name and name in explained:
            yield explained[name]
