"""What a community's scoreboard says of its submissions: how many there are, and which command gives one."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import Sheet
from sitegen.export.commands import model_file
from sitegen.export.wording import reading_speed
from sitegen.findings.contests import is_sound
from sitegen.records import Test
from sitegen.summary.bests import Best, ModelOnMachine
from sitegen.summary.tables import scoreboard_tables


def submission_ranges(sheets: Iterable[Sheet]) -> dict[tuple[ModelOnMachine, Test], str]:
    """Return words such as `3 submissions, 66.0 to 71.5` where several files have a test. Each counts at its best."""
    speeds: dict[tuple[ModelOnMachine, Test], dict[object, float]] = defaultdict(dict)
    for sheet in sheets:
        for result in (result for result in sheet.results if result.origin.is_submitted and is_sound(result)):
            files = speeds[ModelOnMachine(result.model.name or "", sheet.machine, gpu_label(result)), result.test]
            files[result.origin.file_key] = max(result.tps, files.get(result.origin.file_key, 0))
    return {
        key: f"{len(files):,} submissions, {reading_speed(min(files.values()))} to {reading_speed(max(files.values()))}"
        for key, files in speeds.items()
        if len(files) > 1
    }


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
