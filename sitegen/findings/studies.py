"""One folder may hold several studies, whose variants never meet."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import PlacedCell
from sitegen.findings.axes import VARIANTS
from sitegen.findings.contests import contests_of, grouped, is_sound


def studies_in(cells: Sequence[PlacedCell]) -> list[list[PlacedCell]]:
    """Return the cells of each study.

    The one with the most best speeds comes first, so that a site does not lead with runs that others have outdone.
    """
    studies: list[set[str]] = []
    for contest in contests_of(cells, VARIANTS):
        met = [variants for variants in studies if not variants.isdisjoint(contest)]
        studies = [*(variants for variants in studies if variants not in met), set(contest).union(*met)]
    if len(studies) > 1:
        bests = Counter(map(VARIANTS.side_of, _fastest(cells)))
        studies.sort(key=lambda variants: (-sum(bests[variant] for variant in variants), min(variants)))
    return [[placed for placed in cells if VARIANTS.side_of(placed) in variants] for variants in studies]


def _fastest(cells: Sequence[PlacedCell]) -> Iterator[PlacedCell]:
    sound = (placed for placed in cells if is_sound(placed.result))
    tests = grouped(sound, lambda placed: (placed.row.model, placed.result.test, gpu_label(placed.result)))
    for alike in tests.values():
        highest = max(placed.result.tps for placed in alike)
        yield from (placed for placed in alike if placed.result.tps == highest)
