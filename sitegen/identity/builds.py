"""What a build of llama.cpp is called."""

from functools import lru_cache

from sitegen.identity.settings import upstream_number
from sitegen.records import Setup


@lru_cache(maxsize=4096)
def build_name(setup: Setup) -> str | None:
    """Return a name such as `7423 (2aa45ef)`. The number of a shallow clone or a fork says nothing, and is left out."""
    commit = setup.build.short.commit if setup.build.known_label else None
    number = upstream_number(setup)
    return f"{number} ({commit})" if number and commit else commit or (str(number) if number else None)
