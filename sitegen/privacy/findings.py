"""Hide the names of users and computers in the free text of findings."""

from collections.abc import Iterator

from sitegen.privacy.names import Names, name_hider
from sitegen.records import Findings, Record


def without_names(findings: Findings, names: Names) -> Findings:
    """Return the findings with the names hidden in log text, in errors and in the reasons for skipping."""
    texts = [
        *(log.text for log in findings.logs),
        *(failure.message for failure in findings.failures),
        *(skipped.reason for skipped in findings.skipped),
    ]
    lowered = "\n".join(texts).lower()
    if not any(name in lowered for name in names):
        return findings
    records = findings.results_and_failures
    hide = name_hider(names, {label for record in records for label in _labels(record)})
    return findings._replace(
        logs=[log._replace(text=hide(log.text)) for log in findings.logs],
        failures=[failure._replace(message=hide(failure.message)) for failure in findings.failures],
        skipped=[skipped._replace(reason=hide(skipped.reason)) for skipped in findings.skipped],
    )


def _labels(record: Record) -> Iterator[str | None]:
    yield from (record.model.name, record.model.type, record.model.file, record.setup.cpu)
    yield from (device.name for device in record.setup.devices)
