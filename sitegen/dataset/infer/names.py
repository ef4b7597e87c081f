"""Names that depend on the whole dataset: models whose names clash, and the tags of backends."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from sitegen.identity.models import is_same_model, with_size
from sitegen.records import NO_BUILD, Backend, Build, Model


def separate_models(sightings: Iterable[tuple[Model, Backend, Build]]) -> dict[Model, Model]:
    """Give new names to different models that share one. Only those that change are returned."""
    by_name: dict[str, dict[Model, set[tuple[Backend, Build]]]] = defaultdict(lambda: defaultdict(set))
    for model, backend, build in sightings:
        if model.name and model.type:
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
