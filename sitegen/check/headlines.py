"""The findings that a site could lead with, each with the line that puts it on the first screen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple
from urllib.parse import quote, urlencode

from sitegen.check.toml_text import toml
from sitegen.config import Config
from sitegen.dataset.parts import split_parts
from sitegen.dataset.sheets import Dataset, PlacedCell, counted_sheets, placed_cells
from sitegen.errors import NothingFoundError
from sitegen.findings.axes import BACKENDS, BUILDS, CAMPAIGNS, VARIANTS, Axis, machine_axis, setting_axes, tag_axis
from sitegen.findings.headline import answer_sentences, places_of
from sitegen.findings.studies import studies_in
from sitegen.findings.verdicts import Answer, Verdict, answer, narrowed
from sitegen.parallel import in_background
from sitegen.records import UNLABELLED
from sitegen.summary.lead import top_speed_sentence
from sitegen.summary.opening import default_baseline
from sitegen.summary.request import opening_table

_MOST_SHOWN = 7
_MAIN_SHARE = 0.75
_PARALLEL_FROM = 4000  # results


class Headline(NamedTuple):
    sentences: list[str]  # the larger effect first
    keys: dict[str, str]  # of the link that opens it
    effect: float = 0


def describe_headlines(dataset: Dataset, config: Config, *, is_verbose: bool) -> list[str]:
    """Return what the first screen says now, and then the other findings, the largest first."""
    part = split_parts(dataset)[0].dataset
    cells = placed_cells(counted_sheets(part.machines))
    is_large = len(dataset.records.results) > _PARALLEL_FROM
    with in_background(lambda: _headlines(part, cells, _incidental(part, cells)), is_large=is_large) as incidental:
        heading, opening = _opening(dataset, config)
        compared = [*_headlines(part, cells, _planned(part, cells, config)), *incidental()]
    if not opening:
        return []
    others = [
        found
        for found in (*_main_machine(dataset, cells, config), *_other_tools(dataset, config), *compared)
        if not any(sentence.startswith(found.sentences[0]) for sentence in opening)
    ]
    shown = others if is_verbose else others[:_MOST_SHOWN]
    lines = ["", heading, *(f"  {sentence}" for sentence in opening)]
    if shown:
        lines += ["", "To lead with another finding, put its line at the top of sitegen.toml:"]
    for found in shown:
        lines += [f"  {sentence}" for sentence in found.sentences[: None if is_verbose else 1]]
        lines.append(f"    start = {toml(urlencode(found.keys, quote_via=quote, safe='/(),:'))}")
    return [*lines, f"  --verbose lists {len(others) - len(shown):,} more."] if len(others) > len(shown) else lines


def _opening(dataset: Dataset, config: Config) -> tuple[str, list[str]]:
    """Return a heading, and the sentences under it."""
    try:
        table = opening_table(dataset, config)
    except NothingFoundError:
        return "", []
    if table.sentences:
        return "The first screen says:", list(table.sentences)
    return "The first screen has nothing to compare, and shows the best speeds:", [top_speed_sentence(table)]


def _main_machine(dataset: Dataset, cells: Sequence[PlacedCell], config: Config) -> Iterator[Headline]:
    """A site opens on how its machines compare, though it may be a study of the one that ran most of the models."""
    models = Counter(machine for machine, _ in {(placed.sheet.machine, placed.row.model) for placed in cells})
    for machine, count in models.items():
        if len(models) > 1 and count > _MAIN_SHARE * models.total() and "machine" not in config.start_keys:
            title = f"All models on {dataset.labels[machine]} alone"
            yield from _summary_of(title, dataset, config, machine=machine or UNLABELLED)


def _other_tools(dataset: Dataset, config: Config) -> Iterator[Headline]:
    tools = list(dict.fromkeys(sheet.tool for sheet in dataset.sheets if sheet.results))
    for tool in (tool for tool in tools[1:] if tool != config.start_keys.get("tool")):
        yield from _summary_of(f"Measured with {tool}", dataset, config, tool=tool)


def _summary_of(title: str, dataset: Dataset, config: Config, **narrowing: str) -> Iterator[Headline]:
    keys = {"view": "summary", **narrowing}
    _, sentences = _opening(dataset, config.model_copy(update={"start": urlencode(keys)}))
    if sentences:
        yield Headline([f"{title}: {sentence}" for sentence in sentences], keys)


def _headlines(part: Dataset, cells: Sequence[PlacedCell], answers: Iterable[Answer]) -> list[Headline]:
    """Return them from the largest effect down."""
    one_of_each = list({id(placed.sheet): placed for placed in cells}.values())
    headlines = []
    for found in answers:
        # The link names both sides, and so does the sentence that it opens.
        strongest = max(found.verdicts, key=_effect).finding
        pinned = narrowed(found, strongest.a, strongest.b)
        pinned.verdicts.sort(key=_effect, reverse=True)
        keys = {"view": "compare", "by": found.axis.by, "a": strongest.a, "b": strongest.b, **_place(part, found)}
        headlines.append(
            Headline(answer_sentences(pinned, one_of_each, part.labels), keys, _effect(pinned.verdicts[0]))
        )
    return sorted(headlines, key=lambda headline: -headline.effect)


def _planned(part: Dataset, cells: Sequence[PlacedCell], config: Config) -> Iterator[Answer]:
    """Yield what the owner set up on purpose: machines, backends and variants."""
    yield from _along(machine_axis(part.labels), cells)
    for here in places_of(cells, BACKENDS):
        yield from _along(BACKENDS, here)
    for here in places_of(cells, VARIANTS):
        yield from _along(VARIANTS, here, default_baseline(part.experiments[here[0].sheet.experiment], config.baseline))


def _incidental(part: Dataset, cells: Sequence[PlacedCell]) -> Iterator[Answer]:
    """Yield the tags, settings and builds, which may only happen to differ."""
    for here in places_of(cells, VARIANTS):
        tags = sorted({tag for placed in here for tag in placed.result.backend.tags})
        for axis in (*map(tag_axis, tags), *setting_axes({placed.result.setup for placed in here})):
            yield from _along(axis, here)
    for machine in part.machines:
        yield from _along(CAMPAIGNS if len(machine.sheets) > 1 else BUILDS, placed_cells(machine.sheets[-2:]))


def _along(axis: Axis, cells: Sequence[PlacedCell], baseline: str | None = None) -> Iterator[Answer]:
    for study in studies_in(cells) if axis is VARIANTS else [cells]:
        if found := (baseline and answer(axis, study, baseline)) or answer(axis, study):
            yield found


def _effect(verdict: Verdict) -> float:
    """Return the size of the largest difference that is more than noise."""
    return max((abs(log(pair.ratio)) for pair in verdict.finding.pairs if not pair.is_level), default=0)


def _place(part: Dataset, found: Answer) -> dict[str, str]:
    sheet, keys = found.cells[0].sheet, {}
    if found.axis.own is not None and len(part.experiments) > 1:
        keys["experiment"] = sheet.experiment or UNLABELLED
    if found.axis.noun != "machine" and len({machine.name for machine in part.machines}) > 1:
        keys["machine"] = sheet.machine or UNLABELLED
    return keys
