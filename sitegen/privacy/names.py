"""The names of users and computers, which no pattern can tell from other words until it is given them."""

import getpass
import re
import socket
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice

_MOST_NAMES = 20  # of one text
# Such names say nothing about anybody, and logs are full of these words.
_COMMON = re.compile(
    r".{0,2}|[\d.]+|root|users?|admin|runner|localhost|host|server|docker|ubuntu|debian|fedora|linux|dev|test|main|max"
    r"|build|llama|ggml|gguf|bench|models?|nvidia|amd|intel|cuda|rocm|vulkan|metal|[cg]pu|none|auto|true|false",
    re.IGNORECASE,
)
_USER_BEFORE_HOST = re.compile(r"(?:^|\) |\[)([\w.-]{1,64}+)\Z", re.MULTILINE)
_HOST_IN_PROMPT = re.compile(r"@([\w-]{1,63}+)[\w.-]{0,80}+[: ][^\n@]{0,200}?[$#%] ")
_HOME = re.compile(r"(?:/home/|/Users/|\\Users\\++)([\w.-]{1,64}+)[\\/]")

Names = Mapping[str, str]  # what stands for each name, by the name in lower case


@cache
def local_names() -> Names:
    """Return the names of the user and the computer that run sitegen."""
    names = {socket.gethostname().partition(".")[0]: "<host>"}
    with suppress(OSError, KeyError):  # a container's user may have no name
        names[getpass.getuser()] = "<user>"
    return _telling(names)


def names_in(text: str) -> Names:
    """Return the names that a text's prompts and home folders show."""
    names: dict[str, str] = {}
    for prompt in islice(_HOST_IN_PROMPT.finditer(text), _MOST_NAMES):
        if user := _USER_BEFORE_HOST.search(text, max(0, prompt.start() - 64), prompt.start()):
            names |= {prompt[1]: "<host>", user[1]: "<user>"}
    if "/home/" in text or "Users" in text:
        names |= {home[1]: "<user>" for home in islice(_HOME.finditer(text), _MOST_NAMES)}
    return _telling(names)


def name_hider(names: Names, labels: Iterable[str | None] = ()) -> Callable[[str], str]:
    """Return a function that hides the names, except inside the labels: a computer may be named after its GPU."""
    if not names:
        return str
    kept = {label for label in labels if label and any(name in label.lower() for name in names)}
    words = sorted({*kept, *names}, key=lambda word: (-len(word), word))
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, words))})(?![^\W_])", re.IGNORECASE)

    def shown(word: re.Match[str]) -> str:
        return word[0] if word[0] in kept else names.get(word[0].lower(), word[0])

    return partial(pattern.sub, shown)


def _telling(names: Mapping[str, str]) -> Names:
    return {name.lower(): shown for name, shown in names.items() if not _COMMON.fullmatch(name)}
