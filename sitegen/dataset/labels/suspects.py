"""A file with nothing but a banner or an error is a failed run if it is named like the files that hold results."""

import re
from collections import defaultdict
from collections.abc import Collection

from sitegen.records import NO_EVIDENCE, Findings, Skipped

_OTHER_TOOL = re.compile(
    r"(?i)(?<![a-z])(?:server|cli|build|notes?|readme|setup|install|dmesg|devices?|info|banner|perplexity|ppl)(?![a-z])"
)


def judge_suspects(findings: Findings, other_logs: Collection[str] = ()) -> Findings:
    """`other_logs` are the names of files that hold results elsewhere, such as on the other side of a comparison."""
    if not findings.suspects:
        return findings
    likes: dict[str, set[object]] = defaultdict(set)
    for source, file in {result.origin.file_key for result in findings.results}:
        likes[source] |= _manners(file)
    elsewhere = {file.rpartition("/")[2] for file in other_logs}
    failed, skipped = [], {}
    for failure in findings.suspects:
        source, file = failure.origin.file_key
        name = file.rpartition("/")[2]
        own = {name} if _OTHER_TOOL.search(name) else _manners(file)
        if own & likes[source] or name in elsewhere:
            failed.append(failure)
        else:
            skipped[failure.origin.run] = Skipped(source, file, None, NO_EVIDENCE)
    return findings._replace(
        failures=(*findings.failures, *failed),
        skipped=(*findings.skipped, *dict.fromkeys(skipped.values())),
        logs=[log for log in findings.logs if log.run not in skipped],
        suspects=(),
    )


def _manners(file: str) -> set[object]:
    """Its name, anywhere. In its folder and with its ending: its first word, its last, or its number of words."""
    folder, _, name = file.rpartition("/")
    stem, dot, ending = name.rpartition(".")
    words = re.split(r"[\W_]+", re.sub(r"\d+", "0", (stem if dot else name).lower()))
    return {name, *((folder, dot and ending, manner) for manner in (f"{words[0]}…", f"…{words[-1]}", len(words)))}
