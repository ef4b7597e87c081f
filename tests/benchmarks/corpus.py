"""A large collection made from any folder of logs: copies under new model names, with varied numbers."""

import random
import re
from itertools import count

from sitegen.ingest.text.decode import decode, is_binary

RATE = re.compile(r"(\d+\.\d+) ± (\d+\.\d+)")
_JSON_RATE = re.compile(r'(?<="avg_ts": )\d+\.\d+')


def make_corpus(source, folder, size):
    """Write `size` logs into `folder`, and return their paths."""
    files = [(path.relative_to(source), path.read_bytes()) for path in sorted(source.rglob("*")) if path.is_file()]
    logs = [(name, decode(data)) for name, data in files if not is_binary(data[:8192]) and name.suffix != ".toml"]
    if not logs:
        raise SystemExit(f"{source} holds no logs")
    paths, chance = [], random.Random(0)
    for copy in count():
        for name, text in logs:
            if len(paths) == size:
                return paths
            path = folder / name.parent / (f"c{copy}-{name.name}" if copy else name.name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((_vary(text, copy, chance) if copy else text).encode())
            paths.append(path)
    return paths


def _vary(text, copy, chance):
    def scale(number):
        return float(number) * chance.uniform(0.8, 1.2)

    text = RATE.sub(lambda match: f"{scale(match[1]):.2f} ± {scale(match[2]):.2f}", text)
    text = _JSON_RATE.sub(lambda match: f"{scale(match[0]):.6f}", text)
    # Other models have other sizes and files, so a copy must not get by on what was parsed for the one before it.
    text = re.sub(r"\d+\.\d\d(?= [GM]iB \|)", lambda match: f"{float(match[0]) + copy / 100:.2f}", text)
    return re.sub(r"[\w.-]+\.gguf", lambda match: f"c{copy}-{match[0]}", text)
