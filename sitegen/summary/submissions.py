"""What a community's scoreboard says of its submissions: how many there are, and which command gives one."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import Sheet
from sitegen.export.commands import model_file
from sitegen.export.wording import reading_speed
from sitegen.findings.contests import is_sound
from sitegen.records import Test, distinct
from sitegen.summary.bests import Best, ModelOnMachine
from sitegen.summary.tables import scoreboard_tables


def submission_ranges(sheets: Sequence[Sheet]) -> dict[tuple[ModelOnMachine, Test], str]:
    """Return words such as `3 submissions, 66.0 to 71.5` where several files have a test. Each counts at its best."""
    if not any(origin.is_submitted for sheet in sheets for origin in distinct(sheet.results, "origin")):
        return {}
    speeds: dict[tuple[ModelOnMachine, Test], dict[object, float]] = defaultdict(dict)
    owners: dict[tuple[ModelOnMachine, Test], float] = {}
    for sheet in sheets:
        for result in filter(is_sound, sheet.results):
            key = ModelOnMachine(result.model.name or "", sheet.machine, gpu_label(result)), result.test
            if result.origin.is_submitted:
                speeds[key][result.origin.file_key] = max(result.tps, speeds[key].get(result.origin.file_key, 0))
            else:
                owners[key] = max(result.tps, owners.get(key, 0))
    return {key: _range_words([*files.values()], owners.get(key, 0)) for key, files in speeds.items() if len(files) > 1}


def _range_words(speeds: Sequence[float], owners_best: float) -> str:
    """The speed that these words stand under may be the owner's own."""
    noun = "slower submissions" if owners_best > max(speeds) else "submissions"
    return f"{len(speeds):,} {noun}, {reading_speed(min(speeds))} to {reading_speed(max(speeds))}"


def comparable_run(bests: Sequence[Best], labels: Mapping[str | None, str]) -> dict[str, str] | None:
    """Return the model that most machines ran, and the command for its usual tests."""
    table = next(iter(scoreboard_tables(bests, labels).values()), None)
    if not table:
        return None
    prompts, generation = (table.usual_test(kind) for kind in ("pp", "tg"))
    models = [best.result.model for row in table.rows for best in row.bests.values()]
    file = model_file(next((model for model in models if model.file), models[0]))
    words = ["llama-bench", "-m", file, "-p", str(prompts.n_prompt if prompts else 0)]
    words += ["-n", str(generation.n_gen if generation else 0)]
    depths = sorted({test.depth for test in (prompts, generation) if test})
    return {
        "model": table.title,
        "command": shlex.join([*words, *(("-d", ",".join(map(str, depths))) if any(depths) else ())]),
    }
