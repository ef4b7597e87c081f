"""Options with several values. llama-bench stops at the first combination that fails, so each gets a job of its own."""

from collections.abc import Sequence

from sitegen.identity.settings import OPTIONS
from sitegen.ingest.messages.command import read_counts, split_options

# In ik_llama.cpp, the commas of `-ot` and `-ser` join the parts of one value.
_SETTINGS = frozenset(flags[0] for flags in OPTIONS.values()) - {"-ot", "-ser"}

Combination = tuple[tuple[str, str], ...]  # each swept option with one of its values


def swept_options(args: Sequence[str]) -> dict[str, list[str]]:
    """Return the values of each setting that has several, by its short option. Test sizes are no settings."""
    values: dict[str, list[str]] = {}
    for flag, (_, *words) in split_options(args):
        if flag in _SETTINGS:
            for word in ",".join(words).split(","):
                counts = read_counts([word]) if "-" in word and flag != "-C" else None
                values.setdefault(flag, []).extend(map(str, counts) if counts else [word])
    return {flag: list(dict.fromkeys(given)) for flag, given in values.items() if len(given) > 1}


def with_values(args: Sequence[str], combination: Combination) -> list[str]:
    """Return the options with one value in place of each list. They keep their order and their spelling."""
    swept, words = dict(combination), []
    left = dict(combination)
    for flag, given in split_options(args):
        if flag not in swept:
            words += given
        elif flag in left:
            words += [given[0], left.pop(flag)]
    return words
