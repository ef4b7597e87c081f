"""The order in which labels are inferred. Each step works on what the ones before it left in doubt."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

from sitegen.dataset.clean.models import tag_backends
from sitegen.dataset.labels.campaigns import SourceOrder, campaigns_by_build, campaigns_by_date
from sitegen.dataset.labels.collisions import Collision, find_collisions
from sitegen.dataset.labels.folders import infer_experiments
from sitegen.dataset.labels.machines import infer_drivers, infer_machines
from sitegen.dataset.labels.relabel import Inference, infer, rename
from sitegen.dataset.labels.variants import infer_from_names, infer_from_paths
from sitegen.dataset.sheets import Guess, Sheet, make_sheets
from sitegen.records import Record, Rules, distinct, with_parts


class Grouping:
    """Records on their way to having every label, and what was guessed on the way."""

    def __init__(self, records: Sequence[Record], rules: Mapping[str, Rules], sources: SourceOrder) -> None:
        self.records, self.rules, self.sources = records, rules, sources
        self.guesses: list[Guess] = []
        self.rounds: set[tuple[str | None, str | None]] = set()  # the machines whose campaigns may be only renamed
        self.made: tuple[Sequence[Record], list[Sheet], list[list[Collision]] | None] | None = None
        # An exported dataset opens as it was stored. Beside other sources, what it left open may have to be told apart.
        self.stored = {source for source, own in rules.items() if own.stored_in}
        self.is_settled = len({own.stored_in for own in rules.values()}) == 1 and self.stored == rules.keys()

    @property
    def sheets(self) -> list[Sheet]:
        if self.made is None or self.made[0] is not self.records:
            self.made = self.records, make_sheets(self.records), None
        return self.made[1]

    def run(self, titles: Mapping[tuple[str, str], str], explained_tags: Collection[str]) -> None:
        self._step("machine", lambda r: r.origin.machine is None or None, lambda own, _: infer_machines(own, titles))
        self._rename("machine")
        self._step("backend", self._driver_scope, lambda own, _: infer_drivers(own))
        self._rename("backend")
        if tagged := tag_backends(distinct(self.records, "backend"), explained_tags):
            self.records = with_parts(self.records, "backend", tagged)
        self._step("experiment", self._experiment_scope, lambda own, _: infer_experiments(own))
        self._rename("experiment")
        self._tell_apart("variant", self._variant_scope, infer_from_names)
        self._tell_apart("campaign", _campaign_scope, campaigns_by_date)
        self._tell_apart("campaign", _campaign_scope, partial(campaigns_by_build, sources=self.sources))
        self._tell_apart("variant", self._variant_scope, infer_from_paths)
        self._tell_apart("campaign", _campaign_scope, partial(campaigns_by_date, or_none=True))
        self._rename("variant")
        if any(own.renames.get("campaign") for own in self.rules.values()):
            self.rounds = {(r.origin.experiment, r.origin.machine) for r in self.records if "campaign" in r.inferred}
        self._rename("campaign")

    def _driver_scope(self, record: Record) -> Hashable:
        """The owner's name for a backend beats a guess at its driver."""
        rules = self.rules.get(record.origin.source) if record.backend.name == "Vulkan" else None
        return None if rules and "Vulkan" in rules.renames.get("backend", {}) else True

    def _experiment_scope(self, record: Record) -> Hashable:
        """The sources of a configuration were listed to be seen together, so each is looked into alone."""
        origin = record.origin
        if origin.experiment or origin.source in self.stored:
            return None
        return origin.source if self.sources.is_configured else True

    def _variant_scope(self, record: Record) -> Hashable:
        return record.origin.source not in self.stored or None

    def _rename(self, label: str) -> None:
        self.records = rename(self.records, label, self.rules)

    def _tell_apart(
        self,
        label: str,
        scope_of: Callable[[Record], Hashable],
        work: Callable[[list[Record], list[Collision]], Inference],
    ) -> None:
        sheets = self.sheets
        assert self.made is not None
        found = self.made[2] if self.made[2] is not None else list(map(find_collisions, sheets))
        self.made = self.records, sheets, found
        scoped = defaultdict(list)
        for collision in (collision for own in found for collision in own):
            if own := [record for record in collision if scope_of(record) is not None]:
                scoped[scope_of(own[0])].append(own)
        if scoped:
            self._step(label, scope_of, lambda own, scope: work(own, scoped[scope]) if scope in scoped else Inference())

    def _step(
        self, label: str, scope_of: Callable[[Record], Hashable], work: Callable[[list[Record], Hashable], Inference]
    ) -> None:
        """Infer a label within each scope. A record whose scope is None takes no part."""
        if self.is_settled:
            return
        scopes = list(map(scope_of, self.records))
        members: dict[Hashable, list[Record]] = defaultdict(list)
        for scope, run in groupby(zip(scopes, self.records, strict=True), itemgetter(0)):
            members[scope] += map(itemgetter(1), run)
        found = {scope: work(own, scope) for scope, own in members.items() if scope is not None}
        names = {scope: iter(inference.names) for scope, inference in found.items() if inference.names}
        if names:
            self.records = infer(self.records, label, [next(names[s]) if s in names else None for s in scopes])
            self.guesses += [guess for inference in found.values() for guess in inference.guesses]


def _campaign_scope(record: Record) -> Hashable:
    return None if record.origin.campaign else (record.origin.experiment, record.origin.machine)
