"""What is saved of a job's output: nothing private, and none of the debug lines that say nothing."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from sitegen.ingest.lines import classify
from sitegen.ingest.messages.command import Command, split_options
from sitegen.ingest.stored.job_task import HIDDEN, Task
from sitegen.ingest.text.decode import decode
from sitegen.privacy.redact import SECRET, is_version_name, redact, redact_name
from sitegen.sources.files import MAX_FILE_BYTES

# Each of these is printed for every tensor, layer, token, kernel or graph. Any line that is not listed stays.
_DEBUG = re.compile(
    r"llama_graph_n_input_tensors: input tensor |create_tensor: loading tensor |repack: repack tensor "
    r"|llama_model_loader: (?:- kv |- tensor |Dumping metadata )|load: control token: "
    r"|load_tensors: layer +\d+ assigned to device "
    r"|llama_(?:kv_cache|memory)\w*[:,] layer +\d+: (?:dev =|skipped|filtered)"
    r"|graph_reserve: reserving a graph |set_n_threads: |\w+: call$|state_read_meta: cell_count "
    r"|ggml_metal_\w+: (?:loaded|compiling pipeline:) \S*kernel_|CUDA Graph id \d+ reused"
    r"|ggml_backend_cuda_graph_compute: CUDA graph warmup "
)
_JSON_LINE = re.compile(r'[\s\[{,]*+"[^"]*+"\s*:')
_JSON_TEXT = re.compile(r'(?:"(?P<key>[\w-]{1,80})"\s*:\s*)?(?P<text>"(?:[^"\\]|\\.)*+")')
_SHORTEST_PRIVATE = 3  # a shorter word is in every log by chance


class OutputCleaner:
    """Redacts as a site does, and also hides the values that only the job's task shows to be private."""

    def __init__(self, task: Task) -> None:
        shown = task.hidden()
        servers = [
            server for flag, words in split_options(task.args) if flag == "-rpc" for server in words[-1].split(",")
        ]
        hosts = [server.rpartition(":")[0] for server in servers]
        launcher = " ".join(
            word for word, hidden in zip(task.launcher, shown.launcher, strict=True) if hidden == HIDDEN
        )
        self.model_paths = task.model_file, shown.model_file
        self.secrets = _any_of(task.secrets())
        self.servers = _any_of([*servers, *hosts])
        self.launcher_words = _any_of(re.findall(r"(?<![\w-])[A-Za-z][\w.-]*", launcher))
        self.spellings: dict[tuple[str, str], list[str]] = defaultdict(list)

    def clean(self, output: bytes) -> str:
        clean_line = lru_cache(maxsize=1024)(self._clean_line)
        lines = [clean_line(line) for line in decode(output).split("\n") if not _DEBUG.match(line)]
        return "\n".join(lines).encode()[:MAX_FILE_BYTES].decode(errors="ignore")

    def _clean_line(self, line: str) -> str:
        if _JSON_LINE.match(line):
            return _JSON_TEXT.sub(self._clean_field, line)
        if _is_foreign(line):  # in llama.cpp's lines, `rocm` is no container
            line = self.launcher_words.sub(HIDDEN, line)
        return redact(self._without_known(line))

    def _clean_field(self, field: re.Match[str]) -> str:
        """Redact a text of JSON by itself, so that the record stays whole. Values that differ stay different."""
        key, value = field["key"] or "", field["text"][1:-1]
        with suppress(ValueError):
            value = json.loads(field["text"])
        hidden = _redact_field(key, self._without_known(value))
        if hidden == value:
            return field[0]
        spellings = self.spellings[key, hidden]
        if value not in spellings:
            spellings.append(value)
        if number := spellings.index(value):
            hidden = f"{hidden} #{number + 1}"
        return field[0].removesuffix(field["text"]) + json.dumps(hidden)

    def _without_known(self, text: str) -> str:
        return self.servers.sub("<address>", self.secrets.sub(SECRET, text.replace(*self.model_paths)))


def _is_foreign(line: str) -> bool:
    """Say whether a launcher or a shell may have printed a line."""
    meaning = classify(line).meaning
    return meaning in ("other", "prompt", "diagnostic") or isinstance(meaning, Command)


def _redact_field(key: str, value: str) -> str:
    """A build, a version or a model's name may look like an address, and must stay."""
    if key.startswith(("build_", "model_")) or is_version_name(key):
        return redact_name(value)
    return redact(f"{key}={value}").removeprefix(f"{key}=")


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for these whole words, which tries the longest first."""
    long_words = sorted((word for word in words if len(word) >= _SHORTEST_PRIVATE), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, long_words))})(?!\w)" if long_words else "(?!)")
