"""Read text without the disk, and print records as llama-bench does in each format and era."""

import json
from typing import NamedTuple

from sitegen.dataset.clean.copies import merge_duplicates
from sitegen.dataset.clean.extra_fields import sort_added
from sitegen.ingest.evidence import resolve_suspects
from sitegen.ingest.naming.labels import Naming
from sitegen.ingest.reading import read_texts
from sitegen.ingest.text.decode import decode
from sitegen.records import Findings, Rules

FORMATS = ("md", "csv", "json", "jsonl", "sql")
ERAS = (2023, 2024, 2026)


def read(content, name="run.log", *other_files):
    """The findings of one file, and of further (name, content) pairs of its stem."""
    files = [(name, content), *other_files]
    texts = [(name, decode(data if isinstance(data, bytes) else data.encode())) for name, data in files]
    findings = resolve_suspects(read_texts(texts, Naming("source")))
    results, _, _ = sort_added(merge_duplicates(findings.results), {"source": Rules()})
    return Findings(*map(list, findings._replace(results=results)))


def rates(findings):
    return [(result.test.label, round(result.tps, 2), result.stddev) for result in findings.results]


def kinds(findings):
    return [failure.kind for failure in findings.failures]


def published(findings):
    return "\n".join(log.text for log in findings.logs)


class Record(NamedTuple):
    n_prompt: int = 512
    n_gen: int = 0
    depth: int = 0
    tps: float = 1000.0
    stddev: float = 0.1
    model: str = "llama 7B Q4_0"
    file: str = "models/heron-7B-Q4_0.gguf"
    backend: str = "CUDA"
    second: int = 0

    @property
    def label(self):
        name = "+".join(f"{kind}{size}" for kind, size in (("pp", self.n_prompt), ("tg", self.n_gen)) if size)
        return f"{name} @ d{self.depth}" if self.depth else name


PAIR = (Record(), Record(0, 128, tps=50.0))
LATER_PAIR = (Record(tps=1001.0, second=1), Record(0, 128, tps=51.0, second=2))
LATER_RATES = [("pp512", 1001, 0.1), ("tg128", 51, 0.1)]
PAIR_RATES = [("pp512", 1000, 0.1), ("tg128", 50, 0.1)]


def fields(record, era=2026):
    backend = {"backends": record.backend} if era == 2026 else {"cuda": True, "metal": False, "blas": True}
    return {
        "build_commit": "abc7000",
        "build_number": 7000,
        "cpu_info": "Some CPU",
        "gpu_info": "NVIDIA GeForce RTX 3090",
        **backend,
        "model_filename": record.file,
        "model_type": record.model,
        **({"model_size": 3825065984, "model_n_params": 6738415616} if era > 2023 else {}),
        "n_gpu_layers": 99,
        "tensor_split": "0.00",
        "n_prompt": record.n_prompt,
        "n_gen": record.n_gen,
        **({"n_depth": record.depth} if era == 2026 else {}),
        "test_time": f"2025-01-02T03:04:{5 + record.second:02}Z",
        "avg_ns": 123456789,
        "stddev_ns": 1234,
        "avg_ts": record.tps,
        "stddev_ts": record.stddev,
    }


def printed(form, records=PAIR, era=2026):
    if form == "md":
        return _markdown(records, era)
    rows = [fields(record, era) for record in records]
    texts = [[_text(value) for value in row.values()] for row in rows]
    if form == "csv":
        return ",".join(rows[0]) + "\n" + "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in texts)
    if form == "sql":
        table = "llama_bench" if era == 2026 else "test"
        create = f"CREATE TABLE IF NOT EXISTS {table} (\n" + ",\n".join(f"  {key} TEXT" for key in rows[0]) + "\n);\n\n"
        values = [", ".join(f"'{cell}'" for cell in row) for row in texts]
        return create + "".join(f"INSERT INTO {table} ({', '.join(rows[0])}) VALUES ({row});\n" for row in values)
    rows = [row | {"samples_ts": [row["avg_ts"]] * 3} for row in rows]
    return json.dumps(rows, indent=2) + "\n" if form == "json" else "".join(json.dumps(row) + "\n" for row in rows)


def _text(value):
    return f"{value:.6f}" if isinstance(value, float) else str(int(value) if isinstance(value, bool) else value)


def _markdown(records, era):
    sizes = {"size": "3.56 GiB", "params": "6.74 B"} if era > 2023 else {}
    header = ["model", *sizes, "backend", "ngl" if sizes else "n_gpu_layers", "test", "t/s"]
    lines = [header, ["-" * 10] * len(header)]
    for record in records:
        test = record.label if sizes else record.label.replace("pp", "pp ").replace("tg", "tg ")
        rate = f"{record.tps:.2f} ± {record.stddev:.2f}"
        lines.append([record.model, *sizes.values(), record.backend, "99", test, rate])
    table = "".join(f"| {' | '.join(f'{cell:>10}' for cell in cells)} |\n" for cells in lines)
    return table + "\nbuild: abc7000 (7000)\n"
