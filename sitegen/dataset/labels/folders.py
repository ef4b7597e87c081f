"""What a folder is: an experiment under its own name, or only a place that sorts the runs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import takewhile

from sitegen.dataset.labels.path_words import free_stem, free_words, names_model, restates, words_of
from sitegen.dataset.labels.series import Names, Path, Series
from sitegen.identity.products import product_name

Tree = dict[Path, list[Series]]  # each folder, with the series in it and below it


def tree_of(series: Sequence[Series]) -> Tree:
    tree = defaultdict(list)
    for run in series:
        for length in range(len(run.folder) + 1):
            tree[run.folder[:length]].append(run)
    return dict(tree)


def common_folder(folders: Collection[Path]) -> Path:
    levels = takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))
    return tuple(names[0] for names in levels)


def twin_folders(tree: Tree) -> list[list[Path]]:
    """Return the sets of folders that stand side by side and hold mostly the same file names."""
    children = defaultdict(list)
    for folder in filter(None, tree):
        children[folder[:-1]].append(folder)
    sets = (_twins_among(folders, tree) for folders in children.values() if len(folders) > 1)
    return [twins for twins in sets if len(twins) > 1]


def _twins_among(folders: list[Path], tree: Tree) -> list[Path]:
    files = {folder: {run.origin.file: _file_name(run) for run in tree[folder]}.values() for folder in folders}
    holders = Counter(name for names in files.values() for name in set(names))
    return [folder for folder, names in files.items() if 2 * sum(holders[name] > 1 for name in names) > len(names)]


def _file_name(run: Series) -> Hashable:
    """Two files have the same name if they differ only in dates, numbers, and what their runs say anyway."""
    return run.model.name, tuple(word.key for word in free_words(free_stem(run), run) if not word.key.isdecimal())


def only_restates(name: str, series: Sequence[Series]) -> bool:
    """Say whether a folder's name holds nothing but a date, a number, and what its runs and their labels say."""
    words = {word.key for word in words_of(name) if not word.key.isdecimal()}
    kinds = {(run.model, run.backend, run.setup, run.origin.labels): run for run in series}.values()
    models = {run.model for run in kinds if run.is_measured}
    is_one_model = len({model.params_b for model in models}) == 1
    if is_one_model and any(names_model(word, model) for word in words for model in models):
        return True
    labels = {label for run in kinds for label in (*run.origin.labels, run.backend.variant) if label}
    words -= {word.key for label in labels for word in words_of(label)}
    return all(any(restates(word, run) for run in kinds) for word in words)


def infer_experiments(series: Sequence[Series], *, is_configured: bool) -> Names:
    """Name each series for the folders above it that are experiments. One experiment needs no name."""
    folders = {run.folder for run in series}
    if len(folders) < 2:
        return {}
    experiments = _experiment_folders(tree_of(series), is_configured)
    paths = {
        folder: tuple(name for depth, name in enumerate(folder, 1) if folder[:depth] in experiments)
        for folder in folders
    }
    if len(set(paths.values())) < 2:
        return {}
    shared = common_folder(set(paths.values()))
    rest = common_folder([folder for folder, path in paths.items() if path == shared])
    names = {folder: "/".join(path[len(shared) :]) for folder, path in paths.items()}
    rest_name = rest[-1] if rest and rest[-1] not in names.values() else "other runs"
    return {run.number: names[run.folder] or rest_name for run in series}


def _experiment_folders(tree: Tree, is_configured: bool) -> set[Path]:
    """The sources of a configuration were listed to be seen together, so none is an experiment as a whole."""
    twins = {folder for folders in twin_folders(tree) for folder in folders}
    machines = Counter(run.origin.machine for run in tree[()])
    experiments = set()
    for folder, inside in tree.items():
        if not folder or folder in twins or len({(run.folder, run.stem) for run in inside}) == 1:
            continue
        is_source = is_configured and len(inside) == len(tree[folder[:1]])
        here = {run.origin.machine for run in inside}
        is_machine = len(here) == 1 < len(machines) and machines[here.pop()] == len(inside)
        name = folder[-1].replace(product_name(folder[-1]), "")
        if not (is_source or is_machine or only_restates(name, inside)):
            experiments.add(folder)
    return experiments
