"""Every record gets its labels here, once. What is stated is kept, and each step labels what those before it left."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sitegen.dataset.clean.models import tag_backends
from sitegen.dataset.labels.campaigns import (
    campaigns_beside_undated,
    campaigns_by_build,
    campaigns_by_date,
    related_runs,
)
from sitegen.dataset.labels.collisions import crowded_cells
from sitegen.dataset.labels.folders import infer_experiments
from sitegen.dataset.labels.machines import name_drivers, name_machines
from sitegen.dataset.labels.series import Names, Series, label_of, records_of, series_of, with_label
from sitegen.dataset.labels.variants import (
    InferredWords,
    infer_from_file_names,
    infer_from_folders,
    infer_from_headings,
    named_word,
)
from sitegen.dataset.sheets import SourceOrder
from sitegen.records import Record, Rules


class Statements(NamedTuple):
    """What the owner said, beyond the labels that the records carry."""

    rules: Mapping[str, Rules]  # by source
    sources: SourceOrder
    tags: Collection[str]  # those that a legend explains

    def renames(self, label: str, run: Series) -> Mapping[str, str]:
        return self.rules.get(run.origin.source, Rules()).renames.get(label, {})

    def has_renames(self, label: str) -> bool:
        return any(rules.renames.get(label) for rules in self.rules.values())

    def is_stored(self, run: Series) -> bool:
        return self.rules.get(run.origin.source, Rules()).stored_in is not None

    @property
    def is_one_dataset(self) -> bool:
        """The input is one exported dataset, which opens as it was stored."""
        datasets = {rules.stored_in for rules in self.rules.values()}
        return len(datasets) == 1 and None not in datasets


class Labelled(NamedTuple):
    series: Sequence[Series]
    suggestions: Mapping[int, str] = {}  # the variants that do not look like variants, by series
    renamed: frozenset[tuple[str, str]] = frozenset()  # each label and name that a rename matched

    @property
    def records(self) -> list[Record]:
        return records_of(self.series)


def apply_labels(records: Iterable[Record], said: Statements) -> Labelled:
    state = Labelled(series_of(records))
    if said.is_one_dataset:
        for label in ("machine", "experiment", "backend", "variant", "campaign"):
            state = _rename(state, label, said)
        return _with_tags(state, said)
    state = _rename(_with_machines(state), "machine", said)
    kinds = dict.fromkeys((run.origin.tool, run.origin.is_submitted) for run in state.series)
    if len(kinds) < 2:
        return _within_machines(state, said)
    placed, joined = state.records, Labelled([], renamed=state.renamed)
    for kind in kinds:
        alike = (record for record in placed if (record.origin.tool, record.origin.is_submitted) == kind)
        joined = _joined(joined, _within_machines(Labelled(series_of(alike)), said))
    return joined


def _joined(first: Labelled, second: Labelled) -> Labelled:
    start = len(first.series)
    return Labelled(
        [*first.series, *(run._replace(number=start + run.number) for run in second.series)],
        {**first.suggestions, **{start + number: word for number, word in second.suggestions.items()}},
        first.renamed | second.renamed,
    )


def _within_machines(state: Labelled, said: Statements) -> Labelled:
    """Tools share their machines. Every other label tells one tool's runs apart, so no other tool has a say.

    Submissions come from different people, so their file names are no variants, and their builds no campaigns.
    """
    state = _rename(_with_experiments(state, said), "experiment", said)
    state = _with_tags(_rename(_with_drivers(state, said), "backend", said), said)
    state = _rename(state, "variant", said)
    is_crowded = bool(crowded_cells(state.series))
    if is_crowded:
        state = _with_variants(state, infer_from_headings, said)
    if is_crowded and not state.series[0].origin.is_submitted:
        state = _with_variants(state, infer_from_file_names, said)
        state = _with_campaigns(state, campaigns_by_date)
        state = _with_campaigns(state, partial(campaigns_by_build, sources=said.sources))
        state = _with_variants(state, infer_from_folders, said)
        state = _with_campaigns(state, campaigns_beside_undated)
    return _rename(_with_named_variants(state, said), "campaign", said)


def _with_inferred(state: Labelled, label: str, names: Names) -> Labelled:
    return state._replace(series=with_label(state.series, label, names, is_inferred=True))


def _rename(state: Labelled, label: str, said: Statements, *, only_inferred: bool = False) -> Labelled:
    """A name that the owner gave is stated. But renaming a campaign does not say that it replaces the older ones."""
    if not said.has_renames(label):
        return state
    stated, inferred, renamed = {}, {}, set(state.renamed)
    for run in state.series:
        name, table = label_of(run, label), said.renames(label, run)
        if name and name in table and (label in run.inferred or not only_inferred):
            renamed.add((label, name))
            if label == "campaign" and label in run.inferred:
                inferred[run.number] = table[name]
            else:
                stated[run.number] = table[name]
    series = with_label(state.series, label, stated, is_inferred=False)
    return _with_inferred(state._replace(series=series, renamed=frozenset(renamed)), label, inferred)


def _with_machines(state: Labelled) -> Labelled:
    unlabelled = [run for run in state.series if not run.origin.machine]
    known, unknown = name_machines(unlabelled, has_others=len(unlabelled) < len(state.series))
    series = [
        run._replace(origin=run.origin._replace(is_hardware_unknown=True)) if run.number in unknown else run
        for run in state.series
    ]
    return _with_inferred(state._replace(series=series), "machine", {**known, **unknown})


def _with_experiments(state: Labelled, said: Statements) -> Labelled:
    unlabelled = [run for run in state.series if not run.origin.experiment and not said.is_stored(run)]
    return _with_inferred(state, "experiment", infer_experiments(unlabelled, is_configured=said.sources.is_configured))


def _with_drivers(state: Labelled, said: Statements) -> Labelled:
    """The owner's name for a backend beats a guess at its driver."""
    drivers = name_drivers(state.series)
    unnamed = {n: name for n, name in drivers.items() if "Vulkan" not in said.renames("backend", state.series[n])}
    return _with_inferred(state, "backend", unnamed)


def _with_tags(state: Labelled, said: Statements) -> Labelled:
    tagged = tag_backends({run.backend for run in state.series}, said.tags)
    if not tagged:
        return state
    return state._replace(series=[run._replace(backend=tagged.get(run.backend, run.backend)) for run in state.series])


def _without_stated_variant(state: Labelled, said: Statements) -> list[Series]:
    """Return the series whose variant nobody stated."""
    fresh = (run for run in state.series if not said.is_stored(run))
    return [run for run in fresh if not run.backend.variant or "variant" in run.inferred]


def _with_variants(
    state: Labelled, infer: Callable[[Sequence[Series]], Iterable[InferredWords]], said: Statements
) -> Labelled:
    """Return the runs with the variants that `infer` finds, in front of any that they have, as in `15w/stock`.

    Words that do not look like variants become suggestions for `check`, unless a rename names them.
    """
    names, suggestions = {}, dict(state.suggestions)
    for words in infer(_without_stated_variant(state, said)):
        for number, word in words.names.items():
            run = state.series[number]
            name = "/".join(filter(None, (word, run.backend.variant)))
            if words.is_accepted or name in said.renames("variant", run):
                names[number] = name
            else:
                suggestions.setdefault(number, name)
    return _rename(
        _with_inferred(state._replace(suggestions=suggestions), "variant", names), "variant", said, only_inferred=True
    )


def _with_named_variants(state: Labelled, said: Statements) -> Labelled:
    """A rename also reaches the files that hold its word but collide with nothing."""
    if not said.has_renames("variant"):
        return state
    plain = (
        run
        for run in _without_stated_variant(state, said)
        if not run.backend.variant and run.number not in state.suggestions
    )
    names = {run.number: word for run in plain if (word := named_word(run, said.renames("variant", run)))}
    return _rename(_with_inferred(state, "variant", names), "variant", said, only_inferred=True)


def _with_campaigns(state: Labelled, find: Callable[[Sequence[Series]], Names]) -> Labelled:
    """Each machine of each experiment has campaigns of its own."""
    machines = defaultdict(list)
    for run in state.series:
        if not run.origin.campaign:
            machines[run.origin.experiment, run.origin.machine].append(run)
    names: dict[int, str] = {}
    for series in machines.values():
        for related in related_runs(series):
            names |= find(related)
    return _with_inferred(state, "campaign", names)
