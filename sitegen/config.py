"""`sitegen.toml`, validated. Every mistake in a file is reported at once."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Callable
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal, Self, get_args
from urllib.parse import parse_qsl

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from sitegen.errors import UsageError
from sitegen.github import github_repository
from sitegen.ingest.naming.labels import compile_pattern
from sitegen.ingest.text.decode import decode_document
from sitegen.records import FieldMap
from sitegen.report import plural

CONFIG_NAME = "sitegen.toml"
BLANK = "___"  # where `check` asks for something that only the owner knows

View = Literal[
    "grid", "overview", "charts", "compare", "flags", "planner", "changes", "failures", "summary", "scoreboard", "model"
]


def _existing(kind: str, exists: Callable[[Path], bool]) -> AfterValidator:
    def check(path: Path, info: ValidationInfo) -> Path:
        found: Path = (info.context or {})["folder"] / path
        if not exists(found):
            raise ValueError(f"no such {kind}: {found}. Paths are relative to the configuration file")
        return found.resolve()

    return AfterValidator(check)


def _web_address(url: str) -> str:
    if not url.startswith(("https://", "http://")):
        raise ValueError("must start with https:// or http://")
    return url


def _pattern(pattern: str) -> str:
    compile_pattern(pattern)
    return pattern


def _fragment(fragment: str) -> str:
    if not re.fullmatch(r"#?[^=&#]+=[^&]*(?:&[^=&]+=[^&]*)*", fragment):
        raise ValueError("must be the part of a link after its #, such as view=grid&depth=4096")
    return fragment.removeprefix("#")


def _link_target(url: str) -> str:
    if url.startswith(("#", "view=")):
        return f"#{_fragment(url)}"
    if not url.startswith(("https://", "http://")):
        raise ValueError("must start with https:// or http://, or with # for a view of this site")
    return url


def _repository(address: str) -> str:
    if not (found := github_repository(address)):
        raise ValueError("must be the address of a repository on GitHub, as in https://github.com/OWNER/REPO")
    return f"https://github.com/{'/'.join(found)}"


def _inner_folder(path: str) -> str:
    folder = PurePosixPath(path.replace("\\", "/"))
    if folder.is_absolute() or ".." in folder.parts or not folder.parts or "\0" in path:
        raise ValueError('must be a folder below that of the configuration, such as "results"')
    return str(folder)


def _git_word(word: str) -> str:
    if word.startswith("-") or "\0" in word or "\n" in word:
        raise ValueError("must be one line that does not start with '-'")
    return word


def _word(value: object) -> object:
    if isinstance(value, str) and "\0" in value:
        raise ValueError("cannot hold a NUL character")
    return str(value) if type(value) is int else value


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError("is no name of an environment variable, which has only letters, digits and _")
    return name


def _field_or_count(value: object) -> object:
    if isinstance(value, str) and re.fullmatch("[0-9]{1,9}", value):
        return int(value)
    if not (isinstance(value, str) and value) and not (type(value) is int and 0 <= value < 10**9):
        raise ValueError("must be the name of a field, or a whole number")
    return value


def _date_as_text(value: object) -> object:
    return value.isoformat() if isinstance(value, date) else value


def _filled(value: object) -> object:
    if value == BLANK:
        raise ValueError("is still a blank. Fill it in, or delete the line")
    return value


Text = Annotated[str, BeforeValidator(_date_as_text), BeforeValidator(_filled), Field(min_length=1)]
FieldOrCount = Annotated[str | int, BeforeValidator(_field_or_count), BeforeValidator(_filled)]
ExistingFile = Annotated[Path, Field(strict=False), _existing("file", Path.is_file)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
PathPattern = Annotated[Text, AfterValidator(_pattern)]
GitWord = Annotated[Text, AfterValidator(_git_word)]
Word = Annotated[str, BeforeValidator(_word)]  # one that is handed to a program


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class FieldsConfig(_Table):
    model: Text | None = None
    quant: Text | None = None
    backend: Text | None = None
    variant: Text | None = None
    machine: Text | None = None
    time: Text | None = None
    prompt_tps: Text | None = None
    gen_tps: Text | None = None
    n_prompt: FieldOrCount | None = None
    n_gen: FieldOrCount | None = None
    depth: FieldOrCount | None = None
    concurrency: FieldOrCount | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.prompt_tps and not self.gen_tps:
            raise ValueError("needs gen_tps or prompt_tps, the name of the field that holds a speed")
        for speed, size in (("prompt_tps", "n_prompt"), ("gen_tps", "n_gen")):
            if getattr(self, speed) and not getattr(self, size):
                raise ValueError(f"{speed} needs {size}: the field that holds its number of tokens, or that number")
        if self.concurrency == 0:
            raise ValueError("concurrency must be 1 or more")
        return self


class SourceConfig(_Table):
    name: Text | None = None
    path: Annotated[str, Field(pattern=r"^[^\x00\n]+$")] = "."
    git: GitWord | None = None
    rev: GitWord | None = None
    machine: Text | None = None
    campaign: Text | None = None
    experiment: Text | None = None
    variant: Text | None = None
    backend: Text | None = None
    model: Text | None = None
    pattern: PathPattern | None = None
    captured: Text | None = None
    settings: list[Text] | None = None
    measurements: list[Text] = []
    tool: Text | None = None
    records: Text | None = None
    fields: FieldsConfig | None = None

    @property
    def field_map(self) -> FieldMap | None:
        if not self.fields or not self.tool:
            return None
        return FieldMap(self.tool, self.records or "", self.fields.model_dump(exclude_none=True))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.fields and not self.tool:
            raise ValueError('[source.fields] needs the tool that measured them, as in tool = "llama-server"')
        if (self.tool or self.records) and not self.fields:
            raise ValueError("tool and records go with [source.fields]. Logs of known tools need neither")
        if both := sorted({*(self.settings or ())} & {*self.measurements}):
            raise ValueError(f"{both[0]!r} is in both settings and measurements. Keep it in one")
        if self.rev and not self.git:
            raise ValueError("rev needs git, the address of the repository")
        if self.git and (self.path.startswith(("/", "\\")) or ".." in self.path.replace("\\", "/").split("/")):
            raise ValueError("with git, path must lie inside the repository")
        return self


class _Description(_Table):
    hardware: Text | None = None
    system: Text | None = None
    notes: list[Text] = []
    memory_bandwidth_gbs: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None


class MachineConfig(_Description):
    name: Text


class LinkConfig(_Table):
    label: Text
    url: Annotated[str, AfterValidator(_link_target)]


class _Explanation(_Table):
    text: Text | None = None
    file: ExistingFile | None = None

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        if (self.text is None) == (self.file is None):
            raise ValueError("needs either text or file")
        return self


class LegendConfig(_Explanation):
    label: Text
    tag: Text | None = None


class ExperimentConfig(_Explanation):
    name: Text


class PageConfig(_Table):
    title: Text
    file: ExistingFile


class RenameConfig(_Table):
    model: dict[str, Text] = {}
    backend: dict[str, Text] = {}
    machine: dict[str, Text] = {}
    campaign: dict[str, Text] = {}
    experiment: dict[str, Text] = {}
    variant: dict[str, Annotated[str, BeforeValidator(_filled)]] = {}  # an empty name takes the variant away


class ExplainedBackend(_Table):
    """What the name of a backend or a variant stands for. None of it is ever executed."""

    name: Text
    text: Text | None = None
    launcher: list[Word] = []
    env: dict[Annotated[str, AfterValidator(_variable)], Word] = {}


class BackendConfig(_Table):
    name: Text | None = None
    variant: Text | None = None
    command: Annotated[list[Word], Field(min_length=1)] = ["llama-bench"]
    env: dict[Annotated[str, AfterValidator(_variable)], Word] = {}
    args: list[Word] = []


class RunConfig(_Table):
    models: list[Word] = []
    output: Word = "logs"
    depths: Annotated[list[Annotated[int, Field(ge=0, lt=10**9)]], Field(min_length=1)] = [0]
    args: list[Word] = []
    timeout_s: Annotated[float, Field(gt=0, le=10**6)] = 1800
    backend: list[BackendConfig] = []

    @model_validator(mode="after")
    def _check(self) -> Self:
        labels = [(backend.name, backend.variant) for backend in self.backend]
        if len(set(labels)) < len(labels):
            raise ValueError("two backends have the same name and variant. Give each a name or a variant of its own")
        return self


class Config(_Description):
    title: Text | None = None
    description: Text | None = None
    url: WebAddress | None = None
    repository: Annotated[Text, AfterValidator(_repository)] | None = None
    submissions: Annotated[Text, AfterValidator(_inner_folder)] | None = None
    captured: Text | None = None
    default_view: View | None = None
    baseline: Text | None = None
    start: Annotated[Text, AfterValidator(_fragment)] | None = None
    exclude: list[PathPattern] = []
    templates: Annotated[Path, Field(strict=False), _existing("folder", Path.is_dir)] | None = None
    stylesheet: ExistingFile | None = None
    source: list[SourceConfig] = []
    machine: list[MachineConfig] = []
    experiment: list[ExperimentConfig] = []
    backend: list[ExplainedBackend] = []
    link: list[LinkConfig] = []
    legend: list[LegendConfig] = []
    page: list[PageConfig] = []
    rename: RenameConfig = RenameConfig()
    run: RunConfig = RunConfig()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.submissions and not self.repository:
            raise ValueError("submissions needs repository, the address at which readers can add their file")
        return self

    def of_machine(self, name: str | None) -> MachineConfig:
        """Return what is said about one machine: its entry, over the top-level keys."""
        entry = next((machine for machine in self.machine if machine.name == name), MachineConfig(name="unlabelled"))
        shared = ("hardware", "system", "memory_bandwidth_gbs")
        return entry.model_copy(update={key: getattr(entry, key) or getattr(self, key) for key in shared})

    @property
    def start_keys(self) -> dict[str, str]:
        return dict(parse_qsl((self.start or "").removeprefix("#")))

    def local_sources(self, folder: Path) -> list[tuple[SourceConfig, Path]]:
        """Return the sources that are not in Git, each with its real path. `folder` holds the configuration."""
        sources = [source for source in self.source or [SourceConfig()] if not source.git]
        return [(source, (folder / os.path.expanduser(source.path)).resolve()) for source in sources]

    def content_files(self) -> list[Path]:
        """Return what the site is made from besides logs. The preview watches them."""
        explanations = [entry.file for entry in (*self.legend, *self.experiment)]
        files = [self.stylesheet, self.templates, *explanations, *(page.file for page in self.page)]
        return [file for file in files if file]


def load_config(path: Path) -> Config:
    try:
        table = tomllib.loads(decode_document(path.read_bytes(), path))
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}. Check the path of the configuration.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "Text needs quotes, and a path with backslashes needs 'single quotes'."
        raise UsageError(f"{path}: not valid TOML: {error}. {advice}") from None
    mistakes = _repeated_names(table)
    try:
        config = Config.model_validate(table, context={"folder": path.parent})
    except ValidationError as error:
        mistakes += [_explain(mistake) for mistake in error.errors()]
    if mistakes:
        count = plural(len(mistakes), "mistake")
        raise UsageError("\n  ".join([f"{path}: {count} in the configuration:", *mistakes]))
    return config


def _repeated_names(table: dict[str, Any]) -> list[str]:
    mistakes = []
    for key in ("source", "machine", "experiment", "backend"):
        entries = table[key] if isinstance(table.get(key), list) else []
        names = [entry.get("name") if isinstance(entry, dict) else None for entry in entries]
        mistakes += [
            f"{key}[{index + 1}].name: {name!r} is used twice. Give each {key} its own name"
            for index, name in enumerate(names)
            if name and name in names[:index]
        ]
    return mistakes


def _explain(mistake: ErrorDetails) -> str:
    """Return a line such as `source[2].path: is required`."""
    place = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in mistake["loc"])
    return ": ".join(filter(None, (place.lstrip(".").removesuffix(".[key]"), _problem(mistake))))


def _problem(mistake: ErrorDetails) -> str:
    kind, given = mistake["type"], mistake["input"]
    keys = [part for part in mistake["loc"] if isinstance(part, str)]
    if kind == "extra_forbidden":
        return _unknown_key(keys)
    if kind == "missing":
        return "is required"
    if kind == "list_type" and isinstance(given, dict):
        return f"write [[{'.'.join(keys)}]], with double brackets"
    if kind == "list_type" and keys[-1] in ("command", "args") and isinstance(given, str):
        return f"no shell reads it, so write a list of words: {json.dumps(given.split())}"
    if kind == "model_type":
        return f"should be a table, not {given!r}"
    message = mistake["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return message if kind == "value_error" else f"{message}, not {given!r}"


def _unknown_key(keys: list[str]) -> str:
    *table_names, unknown = keys
    table: Any = Config
    for name in table_names:
        annotation = table.model_fields[name].annotation
        table = (get_args(annotation) or [annotation])[0]
    allowed = sorted(table.model_fields)
    advice = ""
    if similar := difflib.get_close_matches(unknown, allowed, n=1):
        advice = f" Did you mean {similar[0]}?"
    elif unknown in Config.model_fields:
        advice = " Top-level keys must stand above the first [[table]]."
    return f"unknown key.{advice} Allowed: {', '.join(allowed)}"
