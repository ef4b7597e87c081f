"""Output of other tools that resembles llama-bench's. It is named, and never read as results."""

import re

_BENCHY = "figures like llama-benchy's, but in no layout that it prints"
_STEPS = "figures like batched-bench's or sweep-bench's, but in no layout that they print"
_LLAMAFILE = "llamafile-bench output: it has other defaults, and no backend or deviation"
_SITEGEN_COMPARISON = "a table that `sitegen compare` wrote"
_SITEGEN_CSV = "a CSV that sitegen exported. To read exported results back, name their results.json as a PATH"
_SITEGEN_SUMMARY = "a table that `sitegen summary` wrote"
SUMMARY = "a summary table, not llama-bench's own output: it has avg_ts but no model_type or model_filename"
OWN_TABLE = "a table without llama-bench's columns and deviations, which is taken for a summary"
NO_TEST = "a table of speeds with no `test` column, which is taken for a summary. A [[source]] can read it."

_SIGNS = (
    (r"^\| (?:Model|Machine) \|.{0,12} (?:Prompt|Generation) t/s \(\w+\) \| How \|", _SITEGEN_SUMMARY),
    (r"\btps\W{1,3}stddev\W{1,3}repetitions\b", _SITEGEN_CSV),
    (r"\bttfr \(ms\)|[|\t] *+peak t/s\b|\best_ppt\b|\bt/s \((?:total|req)\)|\bt_s_mean\b", _BENCHY),
    (
        r"\| Model \| Backend \| Test \| Old t/s \| New t/s \| Change \||\| Test \| Median change \| Faster",
        _SITEGEN_COMPARISON,
    ),
    (
        r"\d jobs? left, (?:about|at least|time left) ",
        "what `sitegen run` printed. Its results are in the files it saved",
    ),
    (r'"(?:pp|tg)_throughput"', _BENCHY),
    (r'\bTG[\s|]++(?:B[\s|]++)?N_KV\b|"speed_pp"', _STEPS),
    (r"\bcpu_info\s*+\|\s*+model_filename\s*+\|\s*+size\b", _LLAMAFILE),
)
_PATTERNS = [(re.compile(pattern), reason) for pattern, reason in _SIGNS]
_OTHER_PROGRAM = re.compile(
    r"^(?:build: \d+ \(\w+\) with |main: (?:build = |n_kv_max|llama backend init|server is listening)|system_info: "
    r"|main: exiting due to|Available devices:|version: \d|(?:srv|slot) +\w+:)"
)


def name_lookalike(line: str) -> str | None:
    return next((reason for pattern, reason in _PATTERNS if pattern.search(line)), None)


def is_other_program(line: str) -> bool:
    """Return whether the line shows that the device banner around it belongs to llama-cli, llama-server or the like."""
    return _OTHER_PROGRAM.match(line) is not None
