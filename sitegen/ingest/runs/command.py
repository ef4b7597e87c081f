"""A pasted llama-bench command: the only place where a Markdown log names its model file and its plan."""

import re
from typing import NamedTuple

from sitegen.ingest.formats.row import make_settings
from sitegen.records import Settings, Test

_PROGRAM = re.compile(
    r"""(?<![\w-])(llama-(?:bench|benchy|batched-bench|sweep-bench|cli|server|perplexity|completion))(?:\.exe)?["']?"""
    r"""(?= +[-\\`^]|$)|\$\{?\w*(?i:bench)\w*\}?"?(?= +-)"""
)
_ENVIRONMENT = re.compile(r"(?<!\S)(?:GGML|HIP|HSA|CUDA|ROCR|ROCBLAS|ROCM|RADV|AMD|VK|OMP|MKL)_\w+=\S*")
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_SHELL_OPERATOR = re.compile(r"\d?>.*|[|;&#].*")
_LONG_FLAGS = {
    "--model": "-m",
    "--hf-repo": "-hf",
    "-hfr": "-hf",
    "--hf-file": "-hff",
    "--n-prompt": "-p",
    "--n-gen": "-n",
    "--n-depth": "-d",
    "--repetitions": "-r",
    "--rpc": "-rpc",
    "--n-gpu-layers": "-ngl",
    "--flash-attn": "-fa",
    "--batch-size": "-b",
    "--ubatch-size": "-ub",
    "--threads": "-t",
    "--cache-type-k": "-ctk",
    "--cache-type-v": "-ctv",
    "--n-cpu-moe": "-ncmoe",
    "--device": "-dev",
}
_SETTING_FLAGS = {
    "-ngl": "n_gpu_layers",
    "-fa": "flash_attn",
    "-b": "n_batch",
    "-ub": "n_ubatch",
    "-t": "n_threads",
    "-ctk": "type_k",
    "-ctv": "type_v",
    "-ncmoe": "n_cpu_moe",
    "-dev": "devices",
}
_NOT_SWEPT = frozenset({"-m", "-hf", "-hff", "-p", "-n", "-d", "-pg", "-rpc"})
_MOST_TESTS = 2000


class Command(NamedTuple):
    text: str  # without the prompt and without what follows a pipe or a redirection
    is_llama_bench: bool
    models: tuple[str, ...]
    planned: tuple[Test, ...] | None
    repetitions: int | None
    settings: Settings  # those that were given one value
    has_rpc: bool
    is_sweep: bool  # some setting was given several values


def parse_command(line: str) -> Command | None:
    match = _PROGRAM.search(line)
    before = line[: match.start()] if match else ""
    if not match or (match.end() == len(line) and not re.search(r"(?:[$#>%] |\.[/\\])\S*$", before[-300:])):
        return None
    arguments = line[match.end() :].partition("`")[0]
    options: dict[str, list[str]] = {}
    flag, end = None, 0
    for word in _WORD.finditer(arguments):
        text = word[word.lastindex or 0]
        if word[3] and re.match(r"--?[a-z]", text):
            flag = _LONG_FLAGS.get(text, text)
            options.setdefault(flag, [])
        elif flag is None or (word[3] and _SHELL_OPERATOR.fullmatch(text)):
            break
        else:
            options[flag] += [text] if flag == "-pg" else text.rstrip(";").split(",")
            flag = None
        end = word.end()
    program = match[1] or "llama-bench"
    repetitions = _counts(options.get("-r", []))
    single = {name: options[flag][0] for flag, name in _SETTING_FLAGS.items() if len(options.get(flag, ())) == 1}
    return Command(
        text=" ".join(["$", *_ENVIRONMENT.findall(before), program + arguments[:end]]),
        is_llama_bench=program == "llama-bench" and not options.keys() & {"--list-devices", "--help", "-h"},
        models=_models(options),
        planned=_planned(options),
        repetitions=repetitions[-1] or None if repetitions else None,
        settings=make_settings({name: value for name, value in single.items() if "$" not in value}),
        has_rpc="-rpc" in options,
        is_sweep=any(len(values) > 1 for flag, values in options.items() if flag not in _NOT_SWEPT),
    )


def _models(options: dict[str, list[str]]) -> tuple[str, ...]:
    models = options.get("-m", []) + (options.get("-hff") or options.get("-hf", []))
    is_placeholder = any(not model or re.search(r"[$%*<{][^/\\]*$|\bMODEL\b", model) for model in models)
    return () if is_placeholder else tuple(models)


def _planned(options: dict[str, list[str]]) -> tuple[Test, ...] | None:
    """The tests in the order llama-bench runs them. None when a range or a variable hides them."""
    prompts, replies = _counts(options.get("-p", ["512"])), _counts(options.get("-n", ["128"]))
    depths = _counts(options.get("-d", ["0"]))
    mixed = _counts([part for pair in options.get("-pg", []) for part in pair.split(",")])
    if prompts is None or replies is None or depths is None or mixed is None or "-gp" in options:
        return None
    sizes = [(p, 0) for p in prompts] + [(0, n) for n in replies] + list(zip(mixed[::2], mixed[1::2], strict=False))
    if len(sizes) * len(depths) > _MOST_TESTS:
        return None
    return tuple(Test(p, n, depth) for depth in depths for p, n in sizes if p or n)


def _counts(values: list[str]) -> list[int] | None:
    return [int(value) for value in values] if all(re.fullmatch("[0-9]{1,9}", value) for value in values) else None
