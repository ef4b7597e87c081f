"""Cut every path in a text to its file name, or to its part inside llama.cpp's tree.

A path that ends in no known kind of file may end in somebody's name, so nothing of it stays. Each pattern either
consumes what it scans or gives up within one name, which keeps time linear.
"""

import re

_ENDINGS = (
    "gguf|ggml|bin|safetensors|imatrix|dat|so|dll|dylib|exe|c|cc|cpp|cxx|cu|cuh|cl|h|hpp|inc|m|mm|S|metal|metallib"
    "|comp|spv|hsaco|py|sh|ps1|bat|txt|log|md|csv|json|jsonl|sql|toml|ya?ml|ini|conf|cfg|sif"
)
_FILE_END = rf"(?<!llama(?=\.cpp))\.(?i:{_ENDINGS})(?:\.\d++)*+(?![\w-]|\.\w)"
_NO_ENDING = r"(?:llama-(?:bench|cli|server)|sha256[-:][0-9a-f]++)(?![\w.-])"
_FILE = re.compile(rf"[^.]{_FILE_END}|^{_NO_ENDING}")

_SEPARATOR = r'(?:\\?/|\\\\|\\(?!"))++'  # also as JSON writes it
_WORD_SIGN = r"""[^\s\\/"'`|,:;=<>()\[\]{}]"""
# A name may hold brackets and spaces, but not the start of an option or of another path.
_NAME = rf"(?:{_WORD_SIGN}|[()\[\]]|['=:](?=\w)| - (?=\w)|,?+ (?![-/\\~.$ ]|[A-Za-z]:[\\/])){{1,255}}+"
_FOLDER = rf"(?!(?:{_WORD_SIGN}{{1,255}}?{_FILE_END}|{_NO_ENDING})[^\\/]){_NAME}{_SEPARATOR}"
_QUOTED_END = rf"""{_NAME}(?=\\*+["'])"""
_START = (
    r"(?:(?<![\w.)\]}/\\*%+<~$-])|(?<=-[A-Za-z])(?<!\w-.)|(?<=\\[nt])|(?=/(?:home|Users)/))"
    r"(?:[A-Za-z]:|~[\w.-]{0,64}+|\.{1,3}|\$\{?\w{1,64}+\}?|%\w{1,64}+%"  # a drive, a home, or a variable
    r"|\\{2,4}\?\\{1,2}(?:[A-Za-z]:|UNC)|(?=\\{2,4}\w[\w-]|\\Users\\)"  # Windows' other forms
    r"|(?!(?<=:)//[^/])(?=\\?/++(?:[^\W\d][\w/]|[\w.@$-]++[ -]?\w*+\\?/)))"  # the root, but no URL and no `1 /2`
)
_ROOTED = re.compile(
    rf"""(?P<quoted>(?<=["']))?{_START}{_SEPARATOR}(?=[^\s\\/])(?:{_FOLDER})*+"""
    rf"(?P<name>(?(quoted){_QUOTED_END}|(?!))|{_WORD_SIGN}*+(?: [A-Z][a-z]++\b)*+)"
)
_RELATIVE = re.compile(
    rf"""(?:(?<=["'])(?=\w)(?:{_FOLDER})++|(?<![^\s"'`=,:(|;\[])(?:{_WORD_SIGN}++{_SEPARATOR})++)"""
    rf"(?P<name>{_QUOTED_END}|{_WORD_SIGN}*+)"
)
_INSIDE_TREE = re.compile(
    r"(?<![^/])(?:ggml/(?:src|include)/(?:[\w.-]++/){0,4}|(?:src/(?:models/)?|common/)(?=[\w-]++\.(?:cpp|h)\b)"
    r"|(?:tools|examples)/llama-bench/|build/bin/)(?=[^/]*+$)"
)
_PLAIN_FOLDERS = re.compile(r"(?:\./)?(?:models/)?|\.\.\./")  # these say nothing about anybody
_DEVICE = re.compile(r"/dev/(?:null|kfd|dri(?:/\w+)?|nvidia\w*)")
_HOME = re.compile(r"(?i)(?:(?:^|[\\/])(?:home\w{0,3}|users?)[\\/]++[^\\/]++|^/root|^~)[\\/]*+$")


def cut_paths(text: str) -> str:
    """Return `/scratch/alice/heron.gguf` as `.../heron.gguf`, and `/scratch/alice` as `<path>`."""
    return _RELATIVE.sub(_cut_relative, _ROOTED.sub(_cut_rooted, text))


def is_rooted(path: str) -> bool:
    return _ROOTED.match(path) is not None


def is_home(path: str) -> bool:
    return not path.lower().endswith(".gguf") and _HOME.search(path) is not None


def _cut_rooted(path: re.Match[str]) -> str:
    folders = _folders(path)
    if _DEVICE.fullmatch(path[0]) or folders == ".../":
        return path[0]
    is_file = _FILE.search(path["name"]) or (folders.endswith("/bin/") and path["name"])
    return _cut_file(path) if is_file and not is_home(path[0]) else "<path>"


def _cut_relative(path: re.Match[str]) -> str:
    """Only the file at its end tells a relative path from `org/model` or `CUDA0/CUDA1`."""
    return _cut_file(path) if _FILE.search(path["name"]) else path[0]


def _cut_file(path: re.Match[str]) -> str:
    folders = _folders(path)
    inside = _INSIDE_TREE.search(folders + path["name"])
    kept = inside[0] if inside else ""
    return path[0] if _PLAIN_FOLDERS.fullmatch(folders.removesuffix(kept)) else f".../{kept}{path['name']}"


def _folders(path: re.Match[str]) -> str:
    return re.sub(r"[\\/]+", "/", path.string[path.start() : path.start("name")])
