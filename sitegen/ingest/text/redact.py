"""Remove what identifies a person or a network from text that will be published.

Text is parsed first and redacted after, so no pattern here can merge or change results. Every repeat is bounded, which
keeps time linear.
"""

import ipaddress
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

from sitegen.records import Added

SECRET = "<token>"
_MOST_PATHS = 100

_SECRET_NAME = re.compile(
    r"(?:pass(?:words?|wd|phrase)|secrets?|credentials?|(?:api|access|private|secret|license|ssh)_?keys?)(?:_|$)"
    r"|(?:^|_)(?:cookies?|auth|authorization|hft|pwd|webhook(?:_url)?)$"
    r"|(?<!^sort)(?<!cache)(?<!^model)(?<!^run)(?<!^config)(?<!^test)(?<!^group)(?<!^row)_key$"
    r"|^(?!(?:forward|first|second|single|multi|two|render|warmup|tests?|n|num)_)\w+_pass$"
    r"|(?<!per)(?<!per_)(?<!first)(?<!first_)(?<!last_)(?<!next_)(?<!max_)(?<![be]os_)token$"
)
_VERSION_NAME = r"version|(?<![a-z])ver|driver|firmware|bios|kernel|sdk|release|V3D|OpenCL|ROCm|CUDA|Mesa|amdgpu|\bv"
_ADDRESS_NAME = re.compile(r"(?i)host|server|addr|node|url|endpoint|peer|(?<![a-z])ip(?![a-z])")
_VERSION_BEFORE = re.compile(rf"""(?i)(?:{_VERSION_NAME})[\s:="']*$""")
_NAME_CHAR = r"""(?:[^\s\\/"',;|:)\]>]|'(?=\w))"""
_USER = rf"""(?:(?:[^\\/"'|:\n]|'(?=\w)){{1,80}}?(?<!\s)(?=[\\/])|{_NAME_CHAR}{{1,64}}+(?<!\.gguf))"""
_UNIX_USER = rf"{_NAME_CHAR}{{1,64}}+(?<!\.gguf)"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
# A folder's name may hold spaces, but not the start of an option or of another path.
_FOLDERS = r"""(?:[^\s"'|,:;=<>]|'(?=\w)| - (?=\w)|,?+ (?![-/\\~ ])(?<!\.gguf ))"""
_MODEL_FILE = r"""(?=[^\\/"'|,:\n]{1,255}?\.(?i:gguf|bin)(?!\w)|sha256[-:][0-9a-f])"""
_PLAIN_PLACE = r"(?:\./)?(?:models/)?"  # says nothing about anybody
_QUOTED = r""""(?:[^"\\\n]|\\.){0,2000}+"|'[^'\n]{0,2000}+'"""
_INNER_QUOTE = r'(?:\\{1,7}+"|"")'  # inside a string of JSON or CSV
_QUOTED_INSIDE = rf"{_INNER_QUOTE}[^\n]{{1,2000}}?{_INNER_QUOTE}"


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_0123456789").lower()
    return _SECRET_NAME.search(words) is not None


def is_version_name(name: str) -> bool:
    return re.search(_VERSION_NAME, name, re.IGNORECASE) is not None and not _ADDRESS_NAME.search(name)


def _secret(match: re.Match[str]) -> str:
    if not is_secret_name(match["name"]) or match["value"] == "CPU":
        return match[0]
    is_inside = re.match(_QUOTED_INSIDE, match["value"])
    quote = '"' if not is_inside and (match["value"][0] in '"[{' or match[0].startswith('"')) else ""
    return f"{match.string[match.start() : match.start('value')]}{quote}{SECRET}{quote}"


def _ipv4(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 20) : match.start()]
    return match[0] if _VERSION_BEFORE.search(before) and not match["port"] else "<address>"


def _ipv6(match: re.Match[str]) -> str:
    try:
        ipaddress.IPv6Address(match[0])
    except ValueError:
        return match[0]
    return "<address>" if any(char.isdigit() for char in match[0]) else match[0]


_Rule = tuple[tuple[str, ...], str, str | Callable[[re.Match[str]], str]]  # lower-case cues, pattern, replacement
_SECRET_CUES = ("token", "key", "secret", "pass", "hft", "auth", "credential", "cookie", "webhook", "pwd")
_NAMED = rf"(?P<name>(?=[\w-]{{0,60}}?(?i:{'|'.join(_SECRET_CUES)}))[\w-]{{1,80}}+)"
_VALUE = f"{_QUOTED_INSIDE}|{_QUOTED}"
_SECRETS: tuple[_Rule, ...] = (
    (
        _SECRET_CUES,
        rf'"{_NAMED}"\s*+:\s*+(?P<value>{_QUOTED}|\[[^\]]{{0,4000}}+\]|\{{[^}}]{{0,4000}}+\}}|[^\s,}}\]]++)',
        _secret,
    ),
    (_SECRET_CUES, rf'"(?:name|key)"\s*+:\s*+"{_NAMED}"\s*+,\s*+"value"\s*+:\s*+(?P<value>{_QUOTED})', _secret),
    (_SECRET_CUES, rf"""(?<![\w-])-{{1,2}}+{_NAMED}(?:=|\s++|",\s*+)(?P<value>{_VALUE}|[^\s"|]++)""", _secret),
    (
        _SECRET_CUES,
        rf"""(?<![\w-]){_NAMED}(?:=|(?:{_INNER_QUOTE}|'): ?|: (?:Basic |Bearer )?)(?P<value>{_VALUE}|[^\s"'&|]++)""",
        _secret,
    ),
)
_PATHS: tuple[_Rule, ...] = (
    (("://",), r"(?<=://)[^\s/@\"']{1,300}@", ""),
    (("://",), r"(?<=://)(?!huggingface\.co/|hf\.co/|github\.com/)[\w.-]{1,255}(?::\d{1,5})?", "<address>"),
    (
        (".gguf", ".bin", "sha256"),
        rf"""(?<![^\s"'=,(|;\[])(?!{_PLAIN_PLACE}[\w.+-]{{1,255}}\.gguf(?![\\/]))"""
        rf"""(?:(?:[A-Za-z]:|\\+\?\\+[A-Za-z]:|~)?[\\/]{_FOLDERS}{{0,400}}[\\/]"""
        rf"""|(?<=["']){_FOLDERS}{{0,400}}[\\/]|[^\s"'|,:;=(\[]{{0,400}}[\\/]){_MODEL_FILE}""",
        ".../",
    ),
    (
        ("home",),
        rf"""(?:\\{{2,}}wsl[^\s"']{{0,80}}?|/var|/usr|/export)?[\\/]+home\w{{0,3}}[\\/]+(?:users?[\\/]+)?{_UNIX_USER}""",
        "~",
    ),
    (("users",), rf"(?i)(?:\b[a-z]:|/mnt/[a-z]|/[a-z](?=/))?[\\/]{{1,4}}Users[\\/]{{1,4}}{_USER}", "~"),
    (
        ("gguf file '", "loading model '"),
        r"(GGUF file '|loading model ')(?:[A-Za-z]:|~)?[\\/][^']{0,400}[\\/]",
        r"\1.../",
    ),
    ((":server=", ":host="), r"(:(?:server|host)=)[\w.-]{1,255}", r"\1<address>"),  # a share that a desktop mounted
    (("/root",), r"(?<![\w.])/root(?![\w.-])", "~"),
    (("/media/",), rf"/media/{_NAME_CHAR}{{1,64}}(?=/)", "/media/<user>"),
    (
        ("\\\\", "//"),
        r"""(?<![^\s"'=,(])(?:\\{2,4}(?:\?\\{1,2}UNC\\{1,2})?|//)[A-Za-z][\w.-]{1,60}(?=[\\/])""",
        "<address>",
    ),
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
        r"@(?!(?i:i?q\d|b?f(?:16|32)|\d++bit|v\d)(?![a-z.]))[A-Za-z0-9][\w.-]{0,80}+(?<!\.gguf)",
        "<user>@<host>",
    ),
    (("rpc",), r"""((?<!\S)--?rpc[ =]++["']?)[^\s"']++""", r"\1<address>"),
    (("rpc",), r"(RPC\d{0,3}\[)[^\]\s]{1,300}\]", r"\1<address>]"),
    (("connect",), r"""(?i)(connect(?:ing|ed)? to )[^\s"']++""", r"\1<address>"),
    ((".",), rf"(?<![\w.-])(?:{_OCTET}\.){{3}}{_OCTET}(?P<port>:\d{{1,5}})?(?!\w|\.\w)", _ipv4),
    ((":",), r"(?<![\w:])(?:[0-9A-Fa-f]{2}:){5}[0-9A-Fa-f]{2}(?![\w:])", "<address>"),
    ((":",), r"(?<![\w:])(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{1,4}(?![\w:])", _ipv6),
    # host:port, unless it is file:line or a device's index.
    (
        (":",),
        r"(?<![\w./\\:-])[A-Za-z][\w.-]{0,80}+(?<!\.c)(?<!\.h)(?<!\.m)(?<!\.S)(?<!\.cu)(?<!\.cc)(?<!pp)(?<!\.cuh)"
        r"(?<!line):\d{4,5}(?![\w:.])",
        "<address>",
    ),
)


def _applier(*rules: _Rule) -> Callable[[str], str]:
    compiled = [(cues, re.compile(pattern), replacement) for cues, pattern, replacement in rules]

    def apply(text: str) -> str:
        lowered = text.lower()
        for cues, pattern, replacement in compiled:
            for cue in cues:
                if cue in lowered:
                    text = pattern.sub(replacement, text)
                    break
        return text

    return apply


redact = _applier(*_SECRETS, *_PATHS, *_ADDRESSES)
redact_secrets = _applier(*_SECRETS)
redact_name = _applier(*_SECRETS, *_PATHS)  # for a model or a version, which may look like an address


def without_folders(path: str) -> str:
    """Return `.../heron.gguf` for text that is known to be a model's path, whatever its ending."""
    return path if re.fullmatch(_PLAIN_PLACE + r"[^\\/]+", path) else re.sub(r"(?s).*[\\/](?=.)", ".../", path, count=1)


def hide_folders(text: str, model_paths: Iterable[str]) -> str:
    for path in islice(model_paths, _MOST_PATHS):
        if without_folders(path) != path:
            text = text.replace(path, without_folders(redact_name(path)))
    return text


def redact_record(text: str, model_file: str | None, added: Added) -> str:
    """Redact a row of a table, of CSV or of SQL, whose values do not stand beside their names."""
    for secret in (value for key, value, _ in added if value and is_secret_name(key)):
        in_csv, in_sql = secret.replace('"', '""'), secret.replace("'", "''")
        spellings = "|".join(map(re.escape, (in_csv, in_sql, secret)))
        text = re.sub(rf"(?<![\w.])(?:{spellings})(?![\w.])", SECRET, text)
    if model_file and (short := without_folders(model_file)) != model_file:
        text, model_file = text.replace(model_file, short), None
    # A version or a model's name may look like an address, and must stay.
    names = [value for key, value, _ in added if is_version_name(key)] + [model_file or ""]
    kept = [re.escape(value) for value in names if value != redact(value) and value == redact_name(value)]
    pieces = re.split(f"({'|'.join(kept)})", text) if kept else [text]
    return "".join(piece if index % 2 else redact(piece) for index, piece in enumerate(pieces))
