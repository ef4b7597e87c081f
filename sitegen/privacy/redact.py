"""Remove what identifies a person or a network from text that will be published.

Text is parsed first and redacted after, so no pattern here can merge or change results. Every repeat is bounded, which
keeps time linear.
"""

import ipaddress
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

from sitegen.identity.programs import RELAYS
from sitegen.privacy.paths import cut_paths, is_home
from sitegen.records import Added

SECRET = "<token>"
_MOST_PATHS = 100
# What a shell's report of a death holds. In any language, two spaces stand before the command.
_DEATHS = (
    "fault",
    "abort",
    "killed",
    "terminated",
    "instruction",
    "error",
    "exception",
    "trap",
    "dumped",
    "fish: ",
    "  ",
)
_RPC_PORTS = range(50052, 50100)

_SECRET_NAME = re.compile(
    r"(?:pass(?:words?|wd|phrase)|secrets?|credentials?|(?:api|access|private|secret|license|ssh)_?keys?)(?:_|$)"
    r"|(?:^|_)(?:cookies?|auth|authorization|hft|pwd|webhook(?:_url)?)$"
    r"|(?<!^sort)(?<!cache)(?<!^model)(?<!^run)(?<!^config)(?<!^test)(?<!^group)(?<!^row)_key$"
    r"|^(?!(?:forward|first|second|single|multi|two|render|warmup|tests?|n|num)_)\w+_pass$"
    r"|(?<!per)(?<!per_)(?<!first)(?<!first_)(?<!last_)(?<!next_)(?<!max_)(?<![be]os_)token$"
)
_IDENTIFYING_NAMES = {
    "<address>": re.compile(
        r"(?:^|(?<!^no)_)(?:host|host_?name|server|node|fqdn|uname|(?:node|server|machine|computer)_?name)$"
    ),
    "<user>": re.compile(r"(?:^|(?<!per)_)(?:user|user_?name|login|logname|whoami|owner)$"),
    "<path>": re.compile(r"(?:^|_)(?:cwd|dir|workdir|directory|folder|home|workspace)$"),
}
_NO_NAME = re.compile(r"(?i)(?:[\d.]{0,6}|true|false|null|none|<\w+>(?:@<host>)?(?: #\d+)?)")
_VERSION_NAME = r"version|(?<![a-z])ver|driver|firmware|bios|kernel|sdk|release|V3D|OpenCL|ROCm|CUDA|Mesa|amdgpu|\bv"
_ADDRESS_NAME = re.compile(r"(?i)host|server|addr|node|url|endpoint|peer|(?<![a-z])ip(?![a-z])")
_VERSION_BEFORE = re.compile(rf"""(?i)(?:{_VERSION_NAME})[\s:="']*$""")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_QUOTED = r""""(?:[^"\\\n]|\\.){0,2000}+"|'[^'\n]{0,2000}+'"""
_INNER_QUOTE = r'(?:\\{1,7}+"|"")'  # inside a string of JSON or CSV
_QUOTED_INSIDE = rf"{_INNER_QUOTE}[^\n]{{1,2000}}?{_INNER_QUOTE}"


@lru_cache(maxsize=1024)
def _placeholder(name: str) -> str | None:
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_0123456789").lower()
    if _SECRET_NAME.search(words):
        return SECRET
    if name.startswith(("ggml_", "llama_")):  # a function that starts a message
        return None
    return next((shown for shown, pattern in _IDENTIFYING_NAMES.items() if pattern.search(words)), None)


def is_secret_name(name: str) -> bool:
    return _placeholder(name) == SECRET


def is_private_name(name: str) -> bool:
    """Say whether a field of this name holds a secret, or names a host, a user or a folder."""
    return _placeholder(name) is not None


def placeholder_for(name: str, value: str) -> str | None:
    """Return what stands for a field's value, or None if its name gives no reason to hide it."""
    placeholder = _placeholder(name)
    return None if placeholder != SECRET and _NO_NAME.fullmatch(value) else placeholder


def is_version_name(name: str) -> bool:
    return re.search(_VERSION_NAME, name, re.IGNORECASE) is not None and not _ADDRESS_NAME.search(name)


def _named_value(match: re.Match[str]) -> str:
    placeholder = placeholder_for(match["name"], match["value"].strip("\"'\\"))
    if not placeholder or match["value"] == "CPU":
        return match[0]
    is_inside = re.match(_QUOTED_INSIDE, match["value"])
    quote = '"' if not is_inside and (match["value"][0] in '"[{' or match[0].startswith('"')) else ""
    return f"{match.string[match.start() : match.start('value')]}{quote}{placeholder}{quote}"


def _key(match: re.Match[str]) -> str:
    """Letters of both cases among digits are a key. A commit or a checksum has only one case."""
    return SECRET if all(re.search(kind, match[0]) for kind in ("[a-z]", "[A-Z]", r"\d")) else match[0]


def _ipv4(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 20) : match.start()]
    return match[0] if _VERSION_BEFORE.search(before) and not match["port"] else "<address>"


def _ipv6(match: re.Match[str]) -> str:
    try:
        ipaddress.IPv6Address(match[0])
    except ValueError:
        return match[0]
    return "<address>" if any(char.isdigit() for char in match[0]) else match[0]


def _host_and_port(match: re.Match[str]) -> str:
    """`PR:17485` and `ctx:8192` are a label and its number, unless the number is the port of an RPC server."""
    name, number = match[1], int(match[2])
    is_label = name.isalpha() and (len(name) <= 2 or name.lower() in ("build", "issue") or number % 512 == 0)
    return match[0] if is_label and number not in _RPC_PORTS else "<address>"


_Rule = tuple[tuple[str, ...], str, str | Callable[[re.Match[str]], str]]  # lower-case cues, pattern, replacement
_NAME_CUES = (
    *("token", "key", "secret", "pass", "hft", "auth", "credential", "cookie", "webhook", "pwd"),
    *("host", "server", "node", "fqdn", "uname", "machine", "computer"),
    *("user", "login", "logname", "whoami", "owner"),
    *("cwd", "dir", "folder", "home", "workspace"),
)
_NAMED = rf"(?P<name>(?=[\w-]{{0,60}}?(?i:{'|'.join(_NAME_CUES)}))[\w-]{{1,80}}+)"
_VALUE = f"{_QUOTED_INSIDE}|{_QUOTED}"
_NAMED_VALUES: tuple[_Rule, ...] = (
    (
        _NAME_CUES,
        rf'"{_NAMED}"\s*+:\s*+(?P<value>{_QUOTED}|\[[^\]]{{0,4000}}+\]|\{{[^}}]{{0,4000}}+\}}|[^\s,}}\]]++)',
        _named_value,
    ),
    (_NAME_CUES, rf'"(?:name|key)"\s*+:\s*+"{_NAMED}"\s*+,\s*+"value"\s*+:\s*+(?P<value>{_QUOTED})', _named_value),
    (_NAME_CUES, rf"""(?<![\w-])-{{1,2}}+{_NAMED}(?:=|\s++|",\s*+)(?P<value>{_VALUE}|[^\s"|]++)""", _named_value),
    (
        _NAME_CUES,
        rf"""(?<![\w-]){_NAMED}(?:=|(?:{_INNER_QUOTE}|'): ?|: (?:Basic |Bearer )?)(?P<value>{_VALUE}|[^\s"'&|]++)""",
        _named_value,
    ),
)
_PATHS: tuple[_Rule, ...] = (
    (("://",), r"(?<=://)[^\s/@\"']{1,300}@", ""),
    (("://",), r"(?<=://)(?!huggingface\.co/|hf\.co/|github\.com/)[\w.-]{1,255}(?::\d{1,5})?", "<address>"),
    (("/", "\\"), r"(?s).+", lambda text: cut_paths(text[0])),
    (
        ("hf_", "gh", "github_pat", "sk-", "akia", "xox", "glpat"),
        r"\b(?:hf_[A-Za-z0-9]{16}|gh[pousr]_\w{16}|github_pat_|glpat-"
        r"|sk-(?:proj-|ant-|[A-Za-z0-9]{20})|AKIA[A-Z0-9]{12}|xox[abp]-)[\w-]*+",
        SECRET,
    ),
    (("bearer",), r"""(?i)(Bearer )[^\s"'&|]++""", rf"\1{SECRET}"),
)
_ADDRESSES: tuple[_Rule, ...] = (
    (
        ("@",),
        r"(?<![\w.+-])(?!(?i:(?:pp\d+\+)?(?:pp|tg)\d+@(?:pp|d)\d))[A-Za-z_][\w.+-]{0,63}"
        r"@(?!(?i:i?q\d|b?f(?:16|32)|v\d|\d[\d.]*+(?:bit|w|[mg]hz|m?v|k))(?![a-z.]))[A-Za-z0-9][\w.-]{0,80}+(?<!\.gguf)",
        "<user>@<host>",
    ),
    (("rpc",), r"""((?<!\S)--?rpc[ =]++["']?)[^\s"']++""", r"\1<address>"),
    (
        (".lan", ".local", ".internal", ".corp", ".arpa", ".ts.net"),
        r"(?<![\w.-])[\w-][\w.-]{0,80}\.(?:lan|local|localdomain|internal|corp|home\.arpa|ts\.net)"
        r"(?::\d{1,5})?(?![\w-]|\.\w)",
        "<address>",
    ),
    (("",), r"(?<![\w/.-])[A-Za-z\d]{32,200}+(?![\w-]|\.\w)", _key),
    (("rpc",), r"(RPC\d{0,3}\[)[^\]\s]{1,300}\]", r"\1<address>]"),
    (("connect",), r"""(?i)(connect(?:ing|ed)? to )[^\s"']++""", r"\1<address>"),
    ((".",), rf"(?<![\w.-])(?:{_OCTET}\.){{3}}{_OCTET}(?P<port>:\d{{1,5}})?(?!\w|\.\w)", _ipv4),
    ((":",), r"(?<![\w:])(?:[0-9A-Fa-f]{2}:){5}[0-9A-Fa-f]{2}(?![\w:])", "<address>"),
    ((":",), r"(?<![\w:])(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{1,4}(?![\w:])", _ipv6),
    # host:port, unless it is file:line or a device's index.
    (
        (":",),
        r"(?<![\w./\\:-])([A-Za-z][\w.-]{0,80}+)(?<!\.c)(?<!\.h)(?<!\.m)(?<!\.S)(?<!\.cu)(?<!\.cc)(?<!pp)(?<!\.cuh)"
        r"(?<!line):(\d{4,5})(?![\w:.])",
        _host_and_port,
    ),
)
# Schedulers name their nodes, and a shell repeats the command that died, with whatever started it on another computer.
_HOSTS: tuple[_Rule, ...] = (
    (("slurmstepd",), r"(?<=slurmstepd-)[^\s:]++", "<host>"),
    (("***",), r"(\*\*\* (?:JOB|STEP) \S++ ON )\S++", r"\1<host>"),
    (("srun",), r"(srun: error: )\S+?(?=: tasks? \d)", r"\1<host>"),
    (("[",), r"(?m)^\[[A-Za-z][\w.-]{0,80}+(?=:\d++\])", "[<host>"),
    (
        _DEATHS,
        rf"((?i:{'|'.join(_DEATHS)})[^\n]{{0,300}}?)(?<![\w-])({'|'.join(sorted(RELAYS | {'mpirun', 'sshpass'}))}) "
        r"[^\n]{1,2000}?(?=\S{0,300}llama[- ]|\n|\Z)",
        r"\1\2 ... ",
    ),
    (("--post-run-cmd",), rf"(--post-run-cmd[ =]++)(?:{_QUOTED}|[\"'][^\n]*+|\S++)", r"\1<command>"),
)


def _applier(*rules: _Rule) -> Callable[[str], str]:
    compiled = [(cues, re.compile(pattern), replacement) for cues, pattern, replacement in rules]

    def apply(text: str) -> str:
        lowered = text.lower().replace("no_host", "").replace("direct_io", "")  # or every record would have a cue
        for cues, pattern, replacement in compiled:
            for cue in cues:
                if cue in lowered:
                    text = pattern.sub(replacement, text)
                    break
        return text

    return apply


redact = _applier(*_HOSTS, *_PATHS, *_NAMED_VALUES, *_ADDRESSES)
redact_secrets = _applier(*_NAMED_VALUES)
redact_name = _applier(*_PATHS, *_NAMED_VALUES)  # for a model or a version, which may look like an address


def without_folders(path: str) -> str:
    """Return `.../heron.gguf` for text that is known to be a model's path, whatever its ending."""
    if is_home(path):
        return "<path>"
    is_plain = re.fullmatch(r"(?:\./)?(?:models/)?[^\\/]+", path)
    return path if is_plain else re.sub(r"(?s).*[\\/](?=.)", ".../", path, count=1)


def hide_folders(text: str, model_paths: Iterable[str]) -> str:
    for path in islice(model_paths, _MOST_PATHS):
        if without_folders(path) != path:
            text = text.replace(path, without_folders(path))
    return text


def redact_record(text: str, model_file: str | None, added: Added) -> str:
    """Redact a row of a table, of CSV or of SQL, whose values do not stand beside their names."""
    for key, value, _ in added:
        if value and (placeholder := placeholder_for(key, value)):
            in_csv, in_sql = value.replace('"', '""'), value.replace("'", "''")
            spellings = "|".join(map(re.escape, (in_csv, in_sql, value)))
            text = re.sub(rf"(?<![\w./\\])(?:{spellings})(?![\w./\\])", placeholder, text)
    if model_file and (short := without_folders(model_file)) != model_file:
        text, model_file = text.replace(model_file, short), None
    # A version or a model's name may look like an address, and must stay.
    names = [value for key, value, _ in added if is_version_name(key)] + [model_file or ""]
    kept = [re.escape(value) for value in names if value != redact(value) and value == redact_name(value)]
    pieces = re.split(f"({'|'.join(kept)})", text) if kept else [text]
    return "".join(piece if index % 2 else redact(piece) for index, piece in enumerate(pieces))
