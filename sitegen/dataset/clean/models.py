"""Names that depend on the whole dataset: one name for a model, two for two, and the tags of backends."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from sitegen.identity.models import (
    architecture,
    family,
    has_same_weights,
    is_nameless,
    is_same_model,
    plain_name,
    with_size,
)
from sitegen.records import NO_BUILD, Backend, Build, Model, Record, Rules, distinct, marked, with_parts


def name_models(records: Sequence[Record], rules: Mapping[str, Rules]) -> tuple[Sequence[Record], dict[str, str]]:
    """Return the records with their models' final names, and the names that were taken for another model's.

    The owner may rename a model as it was read, or as it is called once its names are one.
    """
    renames = {old: new for source in rules.values() for old, new in source.renames.get("model", {}).items()}
    unified = _unified(distinct(records, "model"))
    aliases = {old: new for old, new in unified.items() if old.name not in renames}

    def named(record: Record) -> Record:
        model = unified.get(record.model, record.model)
        table = rules.get(record.origin.source, Rules()).renames.get("model", {})
        stated = table.get(record.model.name or "")
        if stated and stated != model.name:
            model = record.model._replace(name=stated)
        elif model.name and model.name in table:
            stated = table[model.name]
            model = model._replace(name=stated)
        elif model is record.model:
            return record
        return record._replace(model=model, inferred=marked(record.inferred, "model", not stated))

    if unified or renames:
        records = list(map(named, records))
    names = Counter(model.name for model in distinct(records, "model"))
    sightings = {(r.model, r.backend, r.setup.build) for r in records if names[r.model.name] > 1}
    records = with_parts(records, "model", _separated(sightings))
    return records, {old.name or "": new.name or "" for old, new in aliases.items() if new.name not in renames}


def _unified(models: Collection[Model]) -> dict[Model, Model]:
    """Give one name to a model that logs name in several ways. Only those that change are returned."""
    alike: dict[tuple[object, ...], list[Model]] = defaultdict(list)
    for model in sorted(models, key=_fullest_first):
        if not model.is_given and model.params_b and model.size_gib:
            alike[architecture(model.type), model.params_b].append(model)
    changed = {}
    for group in alike.values():
        heads: list[Model] = []
        by_spelling: dict[str, list[Model]] = defaultdict(list)
        for model in group:
            spellings = {(model.name or "").casefold(), plain_name(model).casefold(), family(model).casefold()}
            near = heads if is_nameless(model) else [head for name in spellings for head in by_spelling[name]]
            # Two fine-tunes share a fingerprint, and what fits both joins neither.
            fits = {head.name: head for head in near if is_same_model(head, model) and has_same_weights(head, model)}
            kin = [head for head in fits.values() if is_nameless(head) == is_nameless(model)] or list(fits.values())
            if model.name in fits or len(kin) != 1:
                heads.append(model)
                for name in spellings:
                    by_spelling[name].append(model)
            else:
                changed[model] = model._replace(name=kin[0].name, quant=kin[0].quant)
    return changed


def _fullest_first(model: Model) -> tuple[object, ...]:
    """Names come before model cells, and a name with its quant before one without."""
    name = model.name or ""
    length = len(name) if is_nameless(model) else -len(name)
    return is_nameless(model), "?" in name, length, name, model.size_gib or 0


def _separated(sightings: Iterable[tuple[Model, Backend, Build]]) -> dict[Model, Model]:
    """Give new names to models that share one and differ in size. Only those that change are returned."""
    by_name: dict[str, dict[Model, set[tuple[Backend, Build]]]] = defaultdict(lambda: defaultdict(set))
    for model, backend, build in sightings:
        if model.name and model.type and (model.params_b or model.size_gib):
            by_name[model.name][model] |= set() if build == NO_BUILD else {(backend, build)}
    renamed: dict[Model, Model] = {}
    for seen in by_name.values():
        groups: list[list[Model]] = []
        for model in sorted(seen, key=lambda m: (-(m.params_b or 0), -(m.size_gib or 0), m.quant or "", m.badges)):
            for group in groups:
                if all(is_same_model(other, model, is_exact=bool(seen[other] & seen[model])) for other in group):
                    group.append(model)
                    break
            else:
                groups.append([model])
        if len(groups) > 1:
            renamed |= {m: m._replace(name=with_size(group[0])) for group in groups for m in group}
    return renamed


def tag_backends(backends: Collection[Backend], explained: Collection[str]) -> dict[Backend, Backend]:
    """Find each backend's tags: suffixes from file names, those a legend explains, and those that make a pair."""
    given: dict[str, set[str]] = defaultdict(set)
    for backend in backends:
        if backend.name:
            given[backend.name].update(backend.tags)
    known = {*explained, *(tag for tags in given.values() for tag in tags)}
    tagged = {}
    for backend, name in ((backend, backend.name) for backend in backends if backend.name):
        parts = _suffixes(name, known)
        tags = tuple(
            part
            for index, part in enumerate(parts)
            if index
            and (part in given[name] or part in explained or "-".join(parts[:index] + parts[index + 1 :]) in given)
        )
        if tags != backend.tags:
            tagged[backend] = backend._replace(tags=tags)
    return tagged


def _suffixes(name: str, known: Collection[str]) -> list[str]:
    """Split at hyphens, except inside a known tag."""
    parts = name.split("-")
    for words in sorted((tag.split("-") for tag in known if "-" in tag), key=lambda w: (-len(w), w)):
        for index in range(1, len(parts)):
            if parts[index : index + len(words)] == words:
                parts[index : index + len(words)] = ["-".join(words)]
    return parts
