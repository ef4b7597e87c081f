"""What `run` says while it works: each speed as it arrives, and the time left."""

from collections import Counter
from collections.abc import Callable, Iterable

from sitegen.ingest.messages.command import command_of
from sitegen.ingest.parse import parse_text
from sitegen.ingest.text.decode import decode
from sitegen.records import Result, Settings, Test
from sitegen.run.jobs import PlannedJob

_MOST_PENDING = 1 << 16  # bytes; a record is far shorter


class Speeds:
    """Reads the records of one job as they are printed."""

    def __init__(self, job: PlannedJob, say: Callable[[str], None]) -> None:
        command = command_of(job.args, "")
        self.swept = {key for key, values in command.options if len(values) > 1} if command else set()
        self.say, self.pending, self.count = say, b"", 0

    def feed(self, chunk: bytes) -> None:
        whole, brace, self.pending = (self.pending[-_MOST_PENDING:] + chunk).rpartition(b"}")
        if b'"avg_ts"' not in whole:
            return
        for run in parse_text(decode(whole + brace)).runs:
            for row in run.rows:
                if row.facts.format != "markdown":
                    self._show(row.facts.test, row.facts.settings, row.tps, row.stddev)

    def finish(self, results: Iterable[Result]) -> None:
        for result in list(results)[self.count :]:
            self._show(result.test, result.setup.settings, result.tps, result.stddev)

    def _show(self, test: Test, settings: Settings, tps: float, stddev: float | None) -> None:
        self.count += 1
        swept = "".join(f"  {key}={value}" for key, value in settings if key in self.swept)
        deviation = f" ± {stddev:.2f}" if stddev else ""
        self.say(f"  {test.label:<16}{tps:>10.2f}{deviation} t/s{swept}")


class TimeLeft:
    """A job is taken to need as long for each byte of its model as the finished jobs of its depth did."""

    def __init__(self, jobs: Iterable[PlannedJob], size_of: Callable[[PlannedJob], int]) -> None:
        self.size_of = size_of
        self.left: Counter[int] = Counter()  # bytes, by depth
        self.done: dict[int, tuple[float, int]] = {}  # seconds and bytes, by depth
        for job in jobs:
            self.left[job.depth] += size_of(job)

    def learn(self, job: PlannedJob, seconds: float) -> None:
        total, size = self.done.get(job.depth, (0, 0))
        self.done[job.depth] = total + seconds, size + self.size_of(job)

    def drop(self, job: PlannedJob) -> None:
        self.left[job.depth] -= self.size_of(job)

    def __str__(self) -> str:
        if not self.done:
            return "time left not known yet"
        rates = {depth: seconds / size for depth, (seconds, size) in self.done.items()}
        seconds = sum(size * rates.get(depth, rates[max(rates)]) for depth, size in self.left.items())
        is_lower_bound = any(size and depth > max(rates) for depth, size in self.left.items())
        return f"{'at least' if is_lower_bound else 'about'} {duration(seconds)}"


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"
