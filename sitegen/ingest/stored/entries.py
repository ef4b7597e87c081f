"""The entries of a stored dataset, checked before they are trusted. Unknown keys are a later release's."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from sitegen.ingest.formats.row import parse_test
from sitegen.records import FAILURE_KINDS, LLAMA_BENCH, Test


def _test(label: Any) -> Test:
    if not (test := isinstance(label, str) and parse_test(label)):
        raise ValueError("is not a test such as pp512")
    return test


def _kind(kind: str) -> str:
    if kind not in FAILURE_KINDS:
        raise ValueError("is not a kind of failure")
    return kind


Text = Annotated[str, Field(min_length=0)]  # any constraint makes pydantic refuse lone surrogates
Count = Annotated[int, Field(ge=0, lt=2**53)]
Number = Count | Annotated[float, Field(ge=0, lt=2**53)]  # a stored 0 stays 0, and is not written back as 0.0
NamedTest = Annotated[Any, BeforeValidator(_test)]


class _StrictEntry(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class SourceEntry(_StrictEntry):
    name: Text
    machine: Text | None = None
    campaign: Text | None = None


class SkippedEntry(_StrictEntry):
    source: Text
    file: Text
    line: Count | None = None
    reason: Text
    lost: bool = False


class DeviceEntry(_StrictEntry):
    arch: Text | None = None
    driver: Text | None = None
    memory_mib: Count | None = None
    integrated: bool | None = None


class RecordEntry(_StrictEntry):
    source: Text
    file: Text
    line: Count | None = None
    run_line: Count | None = None
    machine: Text | None = None
    campaign: Text | None = None
    experiment: Text | None = None
    tool: Annotated[str, Field(min_length=1)] = LLAMA_BENCH
    concurrency: Annotated[Count, Field(ge=1)] = 1
    variant: Text | None = None
    inferred: list[Text] | None = None
    measurements: dict[Text, int | float] | None = None
    model: Text | None = None
    quant: Text | None = None
    badges: list[Text] | None = None
    model_type: Text | None = None
    params_b: Number | None = None
    size_gib: Number | None = None
    trained_context: Count | None = None
    backend: Text | None = None
    tags: list[Text] | None = None
    settings: dict[Text, int | float | Text | bool] | None = None
    devices: list[Text] | None = None
    device_details: list[DeviceEntry] | None = None
    cpu: Text | None = None
    build_commit: Text | None = None
    build_number: Count | None = None
    warnings: list[Text] | None = None


class ResultEntry(RecordEntry):
    model: Text
    test: NamedTest
    depth: Count
    tps: Number
    stddev: Number | None = None
    repetitions: Count | None = None
    time: Text | None = None
    format: Text | None = None
    tool_label: Text | None = None


class FailureEntry(RecordEntry):
    depth: Count | None = None
    kind: Annotated[str, AfterValidator(_kind)]
    message: Text | None = None
    hint: Text | None = None
    planned_tests: list[NamedTest] | None = None
