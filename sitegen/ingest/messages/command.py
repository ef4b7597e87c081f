"""A pasted llama-bench command: the only place where a Markdown log names its model file and its plan."""

import re
import shlex
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from sitegen.identity.settings import OPTIONS
from sitegen.ingest.formats.row import make_settings
from sitegen.privacy.redact import hide_folders
from sitegen.records import Settings, Test, Value

_OTHER_TOOLS = "benchy|batched-bench|sweep-bench|cli|server|perplexity|completion"
_PROGRAM = re.compile(
    rf"""(?<![\w-])(?:(?P<other>llama[- ](?:{_OTHER_TOOLS}))|(?P<bench>llama(?:\.exe)? bench|(?:\w{{1,20}}[-_])?"""
    r"""llama[-_]bench(?!\.(?:o|cpp)\b)(?:[-_.][\w.-]{1,40}?)??))(?:\.exe)?["']?(?= +[-\\`^]|$)"""
    r"""|\$\{?\w*(?i:bench)\w*\}?"?(?= +-)"""
    r"""|(?<![\w.-])(?P<unknown>(?![\w.-]*?(?:batched|sweep|llamafile|whisper))[\w.-]{0,40}?bench[\w.-]{0,40}+)"""
    r"""(?= +-.*\.gguf)"""
)
# A container's image after its entry point, and the marks of lines that were joined.
_BETWEEN = re.compile(r"(--entrypoint[ =]\S{0,200}llama-bench) ++[^\s-]\S*+| \\(?= +-)")
# llama.cpp's `full` images choose their program by their first option.
_FULL_IMAGE = re.compile(r"llama\.cpp:full\S{0,200}+ ++(?:-b|--bench)(?= +-)")
_VARIABLE = r"(?:GGML|HIP|HSA|CUDA|ROCR|ROCBLAS|ROCM|RADV|AMD|VK|OMP|MKL)_\w+"
_ENVIRONMENT = re.compile(rf"(?<!\S){_VARIABLE}=\S*")
# What sets variables in sh, cmd and PowerShell, at the start of a line or after a prompt.
_EXPORT = re.compile(r"(?:^|[$#%>+] *+)(?:export |set |unset |\$[Ee]nv:)([^#]*+)")
_ASSIGNMENT = re.compile(rf"""(?<![^\s:])({_VARIABLE})(?:(?: = |=)["']?([^\s"';]*+))?""")
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|((?:\\ |\S)+)""")
_FLAG = re.compile(r"--?[a-z]|-C$")
_SHELL_OPERATOR = re.compile(r"\d?>.*|[|;&#].*")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})(?:([+*])(\d{1,9}))?")
_SHORT_FLAGS = {
    "--model": "-m",
    "--hf-repo": "-hf",
    "-hfr": "-hf",
    "--hf-file": "-hff",
    "--n-prompt": "-p",
    "--n-gen": "-n",
    "--n-depth": "-d",
    "--repetitions": "-r",
    "--rpc": "-rpc",
} | {flag: flags[0] for flags in OPTIONS.values() for flag in flags}
_NO_RUN = frozenset({"--list-devices", "--help", "-h", "--version"})
_KNOWN_FLAGS = frozenset({*_SHORT_FLAGS.values(), *_NO_RUN, "-pg", "-o", "-v"})
_AFTER_OPTION = re.compile(r" (?!--entrypoint)--?\w[\w-]*+ \S*+$")
_MOST_TESTS = 2000


class Command(NamedTuple):
    text: str  # without the prompt and without what follows a pipe or a redirection
    is_llama_bench: bool
    models: tuple[str, ...]
    planned: tuple[Test, ...] | None = None
    repetitions: int | None = None
    options: tuple[tuple[str, tuple[Value, ...]], ...] = ()  # each setting's values, outermost first
    is_whole: bool = False  # no variable stands for further options
    has_rpc: bool = False
    is_sweep: bool = False  # some setting was given several values
    has_attention_word: bool = False  # older builds read `-fa on` as off
    is_proof: bool = True  # False for a program of another name, which may be somebody's script
    generates_in_turn: bool = False  # batched-bench's `-tgs`, which its JSONL does not record
    is_query: bool = False  # It only asks for the version, the help or the devices.
    program: str = ""  # where it is another of llama.cpp's, or llama-benchy

    @property
    def settings(self) -> Settings:
        """Return the settings that were given one value."""
        return tuple(sorted((key, values[0]) for key, values in self.options if len(values) == 1))


def parse_command(line: str) -> Command | None:
    if "llama" not in line and "bench" not in line.lower():
        return None
    line = _FULL_IMAGE.sub("llama-bench", _BETWEEN.sub(r"\1", line))
    match = _PROGRAM.search(line)
    before = line[: match.start()] if match else ""
    if not match or (match.end() == len(line) and not re.search(r"(?:[$#>%] |\.[/\\])\S*$", before[-300:])):
        return None
    arguments = _arguments_after(line, match.end())
    options, end = _read_options(arguments)
    if match["bench"] and _is_only_named(before, options):
        return None
    repetitions = read_counts(options.get("-r", []))
    values = {key: _values(key, options[flags[0]]) for key, flags in OPTIONS.items() if options.get(flags[0])}
    program = match["other"] or match["unknown"] or match["bench"] or "llama-bench"
    return Command(
        text=" ".join(["$", *gpu_variables(before), program + hide_folders(arguments[:end], options.get("-m", ()))]),
        is_llama_bench=not match["other"] and not options.keys() & _NO_RUN,
        models=_models(options),
        planned=_planned(options),
        repetitions=repetitions[-1] or None if repetitions else None,
        options=tuple(values.items()),
        is_whole=not re.match(r"""\s*["']?[$%{.…\[<]""", arguments[end:]),
        has_rpc="-rpc" in options,
        is_sweep=any(len(given) > 1 for given in values.values()),
        has_attention_word=any(word.isalpha() for word in options.get("-fa", ())),
        is_proof=not match["unknown"],
        generates_in_turn=bool(options.keys() & {"-tgs", "--tg-separate"}),
        is_query=bool(options.keys() & _NO_RUN),
        program=match["other"] or "",
    )


def _arguments_after(line: str, start: int) -> str:
    arguments = line[start:].partition("`")[0]
    for quote in "\"'":  # the command may stand in quotes itself, as after ssh
        if line.count(quote, 0, start) % 2 and arguments.count(quote) % 2:
            arguments = arguments.rpartition(quote)[0]
    return arguments


def _is_only_named(before: str, options: Collection[str]) -> bool:
    """Return whether llama-bench is another program's argument, as in `g++ -o llama-bench -lcublas`."""
    if not options or not {"-m", "-hf"}.isdisjoint(options):
        return False
    return _KNOWN_FLAGS.isdisjoint(options) or _AFTER_OPTION.search(before[-300:]) is not None


def command_of(args: Sequence[str], model_file: str) -> Command | None:
    """Return the command for arguments that are known word by word."""
    command = parse_command(shlex.join(["llama-bench", *args]))
    return command and command._replace(models=(model_file,))


def split_options(args: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Return each option's short name, with the words that give it."""
    options: list[tuple[str, list[str]]] = []
    for word in args:
        if _FLAG.match(word) or not options:
            options.append((_short_flag(word), []))
        options[-1][1].append(word)
    return options


def gpu_variables(text: str) -> list[str]:
    return _ENVIRONMENT.findall(text)


def exported_variables(line: str) -> dict[str, str]:
    """Return the GPU-related variables that a line such as `export GGML_X=1` sets. One that it unsets is empty."""
    match = _EXPORT.search(line)
    if not match:
        return {}
    assignments = _ASSIGNMENT.finditer(match[1])
    return {found[1]: found[2] or "" for found in assignments if found[2] is not None or "unset " in match[0]}


def _short_flag(word: str) -> str:
    word = word.replace("_", "-") if word.startswith("--") else word
    return _SHORT_FLAGS.get(word, word)


def _read_options(arguments: str) -> tuple[dict[str, list[str]], int]:
    """Return each option's values, and where the last one ends."""
    options: dict[str, list[str]] = {}
    flag, end = None, 0
    for word in _WORD.finditer(arguments):
        text = word[word.lastindex or 0].replace("\\ ", " ")
        if word[3] and _FLAG.match(text):
            flag = _short_flag(text)
            options.setdefault(flag, [])
        elif flag is None or (word[3] and _SHELL_OPERATOR.fullmatch(text)):
            break
        else:
            options[flag] += [text] if flag in ("-pg", "-ser") else re.split(",(?! )", text.rstrip(";"))
            flag = None
        end = word.end()
    return options, end


def _values(key: str, words: list[str]) -> tuple[Value, ...]:
    """Return an option's values as a table would print them. There are none where a variable hides one."""
    if any(not word.strip() or re.search(r"\$[\w{(]|%\w+%|\{\w*\}|<\w+>", word) for word in words):
        return ()
    if key == "tensor_split" and all(re.fullmatch(r"\d+(?:\.\d+)?(?:[/;]\d+(?:\.\d+)?)*", word) for word in words):
        words = ["/".join(f"{float(share):.2f}" for share in re.split("[/;]", word)) for word in words]
    elif key != "cpu_mask" and (counts := read_counts(words)):
        words = list(map(str, counts))
    return tuple(make_settings({key: word})[0][1] for word in words)


def _models(options: dict[str, list[str]]) -> tuple[str, ...]:
    models = options.get("-m", []) + (options.get("-hff") or options.get("-hf", []))
    is_placeholder = any(not model or re.search(r"[$%*<{][^/\\]*$|\bMODEL\b", model) for model in models)
    return () if is_placeholder else tuple(models)


def _planned(options: dict[str, list[str]]) -> tuple[Test, ...] | None:
    """Return the tests in the order llama-bench runs them, or None when a variable hides them."""
    prompts, replies = read_counts(options.get("-p", ["512"])), read_counts(options.get("-n", ["128"]))
    depths = read_counts(options.get("-d", ["0"]))
    mixed = read_counts([part for pair in options.get("-pg", []) for part in pair.split(",")])
    if prompts is None or replies is None or depths is None or mixed is None or "-gp" in options:
        return None
    sizes = [(p, 0) for p in prompts] + [(0, n) for n in replies] + list(zip(mixed[::2], mixed[1::2], strict=False))
    if len(sizes) * len(depths) > _MOST_TESTS:
        return None
    return tuple(Test(p, n, depth) for depth in depths for p, n in sizes if p or n)


def read_counts(words: list[str]) -> list[int] | None:
    """Read counts such as `512`, and ranges with their ends: `1-4`, `0-8192+4096`, `128-1024*2`."""
    counts: list[int] = []
    for word in words:
        if re.fullmatch("[0-9]{1,9}", word):
            counts.append(int(word))
            continue
        span = _RANGE.fullmatch(word)
        first, last, step = (int(span[1]), int(span[2]), int(span[4] or 1)) if span else (0, 0, 0)
        if span and span[3] == "*" and first and step > 1:
            counts += [first * step**power for power in range(30) if first * step**power <= last]
        elif span and span[3] != "*" and step:
            counts += islice(range(first, last + 1, step), _MOST_TESTS + 1)
        else:
            return None
        if len(counts) > _MOST_TESTS:
            return None
    return counts
