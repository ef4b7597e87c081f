"""What `compare` says of the files that a pull request adds to the folder of submissions."""

import filecmp
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import Dataset, counted_sheets
from sitegen.export.wording import column_words, listed, reading_speed, test_words, times, with_gpus
from sitegen.export.writers import markdown_table, markdown_text
from sitegen.findings.contests import grouped, is_sound
from sitegen.identity.hardware import states_hardware
from sitegen.ingest.text.decode import decode
from sitegen.privacy.redact import redact
from sitegen.records import Result
from sitegen.report import plural
from sitegen.sources.discover import printable
from sitegen.sources.project import Project
from sitegen.sources.submissions import file_finder, submissions_folder

_MOST_FILES, _MOST_ROWS, _MOST_NOTES = 20, 40, 5  # a job's summary holds 1 MiB
_LARGEST_SEARCHED = 2**20  # bytes of a file
_LONGEST_QUOTE = 200
_SURPRISING_FROM = 2  # times the best of the same hardware


class Review(NamedTuple):
    markdown: str
    faults: list[str]


def review_submissions(old: Project, before: Dataset, new: Project, after: Dataset) -> Review | None:
    """Return None where no file of that folder is new or changed."""
    folder, old_folder = submissions_folder(new), submissions_folder(old)
    if not folder or not old_folder:
        return None
    was, now = _files_in(old_folder), _files_in(folder)
    names = [name for name in now if name not in was or not _is_same_file(was[name], now[name])]
    if not names:
        return None
    reviewer = _Reviewer(new, before, after, {now[name] for name in names})
    reviews = [reviewer.review(f"{new.config.submissions}/{name}", now[name], is_new=name not in was) for name in names]
    parts = ["## Submitted results\n", *(review.markdown for review in reviews[:_MOST_FILES])]
    if len(reviews) > _MOST_FILES:
        parts.append(f"And {plural(len(reviews) - _MOST_FILES, 'more file')}.\n")
    if removed := [name for name in was if name not in now]:
        parts.append(f"**This also removes** {markdown_text(listed(removed, 10))}.\n")
    return Review("\n".join(parts), [fault for review in reviews for fault in review.faults])


def _files_in(folder: Path) -> dict[str, Path]:
    """A README or a hidden file is the keeper's, and no submission."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_symlink() or not path.is_dir())
    kept = (path for path in paths if path.name[0] != "." and path.stem.lower() != "readme")
    return {printable(path.relative_to(folder).as_posix()): path for path in kept}


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _is_same_file(one: Path, other: Path) -> bool:
    return _is_plain_file(one) and _is_plain_file(other) and filecmp.cmp(one, other, shallow=False)


def _contest(result: Result) -> tuple[object, ...]:
    return result.origin.tool, result.model.name, result.test, gpu_label(result)


def _figures(result: Result) -> tuple[object, ...]:
    return result.model.type, result.test, result.tps, result.stddev


class _Reviewer:
    def __init__(self, project: Project, before: Dataset, after: Dataset, submitted: set[Path]) -> None:
        path_of, records = file_finder(project), after.records
        self.labels = after.labels
        self.models = {result.model.name for result in before.records.results}
        self.known = {_figures(result) for result in before.records.results}
        self.results = grouped(records.results, lambda result: path_of(*result.origin.file_key))
        notes = [(entry.source, entry.file, entry.line, entry.reason) for entry in records.skipped if not entry.lost]
        notes += [
            (entry.source or "", entry.file, entry.line, entry.message) for entry in records.warnings if entry.file
        ]
        notes += [(*run.origin.file_key, run.line, f"a run failed: {run.message}") for run in records.failures]
        self.notes = grouped(notes, lambda note: path_of(note[0], note[1]))
        standing = (result for sheet in counted_sheets(after.machines) for result in sheet.results if is_sound(result))
        # Of a result and its copy only one is kept, which may be the one in a submitted file.
        older = (
            one for one in standing if path_of(*one.origin.file_key) not in submitted or _figures(one) in self.known
        )
        self.rivals = grouped(older, _contest)

    def review(self, name: str, path: Path, *, is_new: bool) -> Review:
        held = self.results.get(path, [])
        results = [result for result in held if _figures(result) not in self.known]
        faults = [] if results or (held and not is_new) else [f"{name} gives no new result"]
        faults += [f"{name} has a speed that is not possible"] * any(one.setup.is_impossible for one in results)
        texts = [self._holdings(results), *self._first_places(results), *self._outliers(results)]
        if unseen := sorted({result.model.name or "" for result in results} - self.models):
            texts.append(f"New on the site: {markdown_text(listed(unseen))}.")
        if is_new and len(held) > len(results):
            texts.append(
                f"**It repeats {plural(len(held) - len(results), 'result')} of another file.** Take those out."
            )
        if not is_new:
            texts.insert(0, "**This changes a file that was there before.**")
        notes = [f"{f'Line {line}: ' if line else ''}{text}" for *_, line, text in self.notes.get(path, ())]
        notes = [*notes[:_MOST_NOTES], *_private_lines(path)]
        header = ["Model", "Test", "Backend", "t/s", "Place among machines", "Others on this hardware"]
        parts = [
            f"### {markdown_text(name)}\n",
            *(f"{text}\n" for text in texts),
            markdown_table(header, map(self._row, results[:_MOST_ROWS])) if results else "",
            "".join(f"- {markdown_text(note)}\n" for note in notes),
        ]
        return Review("\n".join(filter(None, parts)), faults)

    def _holdings(self, results: Sequence[Result]) -> str:
        if not results:
            return "**It gives no new result.** It should hold the table that llama-bench printed, and be no copy."
        machines = list(dict.fromkeys(with_gpus(self.labels[one.origin.machine], gpu_label(one)) for one in results))
        if any(result.origin.is_hardware_unknown or not states_hardware(result) for result in results):
            advice = "Add a line such as `Hardware: RTX 3060` above the table."
            return f"It holds {plural(len(results), 'result')}, but names no hardware. {advice}"
        return f"It holds {plural(len(results), 'result')}, on {markdown_text(listed(machines))}."

    def _first_places(self, results: Sequence[Result]) -> Iterator[str]:
        for result in filter(_is_ranked, results[:_MOST_ROWS]):
            leader = max(self._ranked_rivals(result), key=lambda rival: rival.tps, default=None)
            if leader and result.tps > leader.tps:
                speeds = f"{reading_speed(result.tps)} t/s, against {reading_speed(leader.tps)}"
                words = (
                    f"{result.model.name}, {test_words(result.test)}: {speeds} on {self.labels[leader.origin.machine]}."
                )
                yield f"**It would take first place** for {markdown_text(words)}"

    def _outliers(self, results: Sequence[Result]) -> Iterator[str]:
        for result in filter(_is_ranked, results[:_MOST_ROWS]):
            same = [rival.tps for rival in self._ranked_rivals(result) if rival.origin.machine == result.origin.machine]
            if same and result.tps > _SURPRISING_FROM * max(same):
                ratio = times(result.tps / max(same))
                yield (
                    f"**Its {test_words(result.test)} is {ratio} the best of the same hardware.** Check it for a slip. "
                    "With `memory_bandwidth_gbs` for this machine, an impossible speed fails."
                )

    def _ranked_rivals(self, result: Result) -> list[Result]:
        return [rival for rival in self.rivals.get(_contest(result), ()) if _is_ranked(rival)]

    def _row(self, result: Result) -> list[str]:
        """Its place is the one that it would have beside the best of each other machine."""
        by_machine = grouped(self._ranked_rivals(result), lambda rival: rival.origin.machine)
        same = [rival.tps for rival in by_machine.pop(result.origin.machine, [])]
        ahead = sum(max(rival.tps for rival in rivals) > result.tps for rivals in by_machine.values())
        speeds = " to ".join(dict.fromkeys(map(reading_speed, (min(same), max(same))))) if same else ""
        return [
            result.model.name or "",
            test_words(result.test),
            column_words(result.backend),
            reading_speed(result.tps),
            f"{ahead + 1} of {len(by_machine) + 1}" if _is_ranked(result) else "not ranked",
            f"{plural(len(same), 'result')}, {speeds}. This is {times(result.tps / max(same))} the best"
            if same
            else "none",
        ]


def _is_ranked(result: Result) -> bool:
    return is_sound(result) and not result.origin.is_hardware_unknown


def _private_lines(path: Path) -> list[str]:
    """The site hides these, but the repository would not. They are quoted in their hidden form."""
    if not _is_plain_file(path):
        return []
    with path.open("rb") as file:
        lines = decode(file.read(_LARGEST_SEARCHED)).split("\n")
    hidden = ((number, line, redact(line)) for number, line in enumerate(lines, 1))
    found = [
        f"Line {number} looks private: {shown.strip()[:_LONGEST_QUOTE]}"
        for number, line, shown in hidden
        if shown != line
    ]
    return found[:_MOST_NOTES]
