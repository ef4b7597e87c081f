"""Remove what identifies a person or a network from text that will be published.

Text is redacted before it is parsed, so the dataset cannot hold what the logs on the site hide. No pattern consumes
a quote or a delimiter, which keeps JSON, CSV and SQL readable, and every repeat is bounded, which keeps time linear.
"""

import ipaddress
import re
from collections.abc import Callable

_NAME_CHAR = r"""(?:[^\s\\/"',;|:)\]>]|'(?=\w))"""
_USER = rf"(?:{_NAME_CHAR}{{1,40}}(?: {_NAME_CHAR}{{1,40}}){{1,2}}(?=[\\/])|{_NAME_CHAR}{{1,64}}+(?<!\.gguf))"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_VERSION_BEFORE = re.compile(r"(?i)(?:version|driver|firmware|V3D|OpenCL|ROCm|Mesa|\bv)[\s:=]*$")


def _ipv4(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 16) : match.start()]
    return match[0] if _VERSION_BEFORE.search(before) and not match["port"] else "<address>"


def _ipv6(match: re.Match[str]) -> str:
    try:
        ipaddress.IPv6Address(match[0])
    except ValueError:
        return match[0]
    return "<address>" if any(char.isdigit() for char in match[0]) else match[0]


# (lower-case text that must be present, pattern, replacement)
_RULES: tuple[tuple[tuple[str, ...], str, str | Callable[[re.Match[str]], str]], ...] = (
    (("home",), rf"(?:/var|/usr|/export)?\\?/home\d?\\?/{_USER}", "~"),
    (("users",), rf"(?i)(?:\b[a-z]:|/mnt/[a-z]|/[a-z](?=/))?[\\/]{{1,4}}Users[\\/]{{1,4}}{_USER}", "~"),
    (("/root",), r"(?<![\w.])/root(?![\w.-])", "~"),
    (("/media/",), rf"/media/{_NAME_CHAR}{{1,64}}(?=/)", "/media/<user>"),
    (("://",), r"(?<=://)[^\s/@\"']{1,300}@", ""),
    (("://",), r"(?<=://)(?!huggingface\.co/|hf\.co/|github\.com/)[\w.-]{1,255}(?::\d{1,5})?", "<address>"),
    (("\\\\",), r"""(?<![^\s"'=])\\{2,4}[A-Za-z][\w.-]{1,60}(?=\\)""", "<address>"),
    (
        ("@",),
        r"(?<![\w.+-])(?!(?i:(?:pp\d+\+)?(?:pp|tg)\d+@(?:pp|d)\d))[A-Za-z_][\w.+-]{0,63}@[A-Za-z0-9][\w.-]{0,80}+(?<!\.gguf)",
        "<user>@<host>",
    ),
    (
        ("hf_", "gh", "github_pat", "sk-", "akia", "xox", "glpat"),
        r"\b(?:hf_[A-Za-z0-9]{16}|gh[pousr]_\w{16}|github_pat_|glpat-"
        r"|sk-(?:proj-|ant-|[A-Za-z0-9]{20})|AKIA[A-Z0-9]{12}|xox[abp]-)[\w-]*+",
        "<token>",
    ),
    (
        ("token", "key", "secret", "passw", "-hft", "bearer"),
        r"""(?i)((?:(?<![a-z])token|_token|api[_-]?key|access[_-]?key|secret(?:_key)?|password|passwd)=["']?"""
        r"""|(?:-hft|--[a-z-]{0,12}(?:token|api-key|password))[ =]["']?|Bearer )(?!CPU\b)[^\s"'&|]++""",
        r"\1<token>",
    ),
    (("rpc",), r"""((?<!\S)--?rpc[ =]["']?)[^\s"']++""", r"\1<address>"),
    (("rpc",), r"(RPC\d{0,3}\[)[^\]\s]{1,300}\]", r"\1<address>]"),
    (("connect",), r"""(?i)(connect(?:ing|ed)? to )[^\s"']++""", r"\1<address>"),
    ((".",), rf"(?<![\w.-])(?:{_OCTET}\.){{3}}{_OCTET}(?P<port>:\d{{1,5}})?(?!\w|\.\w)", _ipv4),
    ((":",), r"(?<![\w:])(?:[0-9A-Fa-f]{2}:){5}[0-9A-Fa-f]{2}(?![\w:])", "<address>"),
    ((":",), r"(?<![\w:])(?:[0-9A-Fa-f]{0,4}:){2,7}[0-9A-Fa-f]{1,4}(?![\w:])", _ipv6),
    # host:port, unless it is file:line or a device's index.
    (
        (":",),
        r"(?<![\w./\\:-])[A-Za-z][\w.-]{0,80}+(?<!\.c)(?<!\.h)(?<!\.m)(?<!\.S)(?<!\.cu)(?<!\.cc)(?<!pp)(?<!\.cuh)"
        r":\d{4,5}(?![\w:.])",
        "<address>",
    ),
)
_COMPILED = [(cues, re.compile(pattern), replacement) for cues, pattern, replacement in _RULES]


def redact(text: str) -> str:
    lowered = text.lower()
    for cues, pattern, replacement in _COMPILED:
        for cue in cues:
            if cue in lowered:
                text = pattern.sub(replacement, text)
                break
    return text
