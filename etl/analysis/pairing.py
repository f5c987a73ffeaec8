"""Which captures are compared, where a side holds several jobs or one process several times."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace

from opprof.etl.analysis.comparison import Comparison
from opprof.etl.analysis.side_tables import SideTables
from opprof.etl.analysis.sources import Source
from opprof.etl.analysis.summarising import Job
from opprof.etl.analysis.wording import job_name, listed

Compare = Callable[[list[Source]], Comparison]


@dataclass(frozen=True)
class _Held(Job):
    capture_ids: list[int]
    last_capture_ids: list[int]
    replica_count: int

    @property
    def has_repeats(self) -> bool:
        return len(self.last_capture_ids) < self.capture_count


def compare_jobs(tables: SideTables, sources: list[Source], compare: Compare) -> Comparison:
    """Compare the latest jobs. A gate passes them only if no other choice would fail."""
    if all(len(source.capture_ids) == 1 for source in sources):
        return compare(sources)
    rows = tables.rows("jobs")
    sides = [
        [_Held(*(row[f.name] for f in fields(_Held))) for row in rows if row["side"] == side]
        for side in ("base", "new")
    ]
    latest = [_latest(source, jobs) for source, jobs in zip(sources, sides, strict=True)]
    result = compare(latest)
    for name, source, jobs in zip(("BASE", "NEW"), sources, sides, strict=True):
        result.warnings.extend(_notes(name, source, jobs))
    if result.verdict != "passed":
        return result
    for choice, capture_ids in _other_choices(*sides):
        other = compare(
            [replace(s, capture_ids=i) for s, i in zip(latest, capture_ids, strict=True)]
        )
        if names := [m.kernel or m.name for m in other.measures if m.is_regression]:
            obstacle = (
                f"Which captures are meant decides the verdict: {listed(names)} rose by more than "
                f"the limit with {choice}. Give only the captures to be judged."
            )
            unjudged = [replace(measure, is_gated=False) for measure in result.measures]
            return replace(result, verdict="incomparable", obstacles=[obstacle], measures=unjudged)
        if other.obstacles:
            doubt = f"There would be no verdict with {choice}."
            result.warnings.append(doubt)
            result.doubts.append(doubt)
    return result


def _latest(source: Source, jobs: list[_Held]) -> Source:
    which = f"the latest of {len(jobs):,} jobs in " if len(jobs) > 1 else ""
    return replace(source, capture_ids=jobs[-1].capture_ids, origin=which + source.origin)


def _notes(name: str, source: Source, jobs: list[_Held]) -> Iterator[str]:
    if jobs[-1].has_repeats:
        yield f"{name} has several captures of one process, which are averaged."
    if source.is_loaded_now:
        # The load has told the rest.
        return
    if len(jobs) > 1:
        yield (
            f"{name} holds the captures of {len(jobs):,} different jobs. The numbers are of the "
            f"latest alone: {job_name(jobs[-1])}."
        )
    if jobs[-1].replica_count > 1:
        yield f"{name} has {jobs[-1].replica_count:,} replicas of its ranks, which are averaged."


def _other_choices(base: list[_Held], new: list[_Held]) -> Iterator[tuple[str, list[list[int]]]]:
    if base[-1].has_repeats or new[-1].has_repeats:
        yield "each process's last capture", [base[-1].last_capture_ids, new[-1].last_capture_ids]
    if len(base) == len(new):
        # Such as one series of shapes, run on both sides.
        pairs = list(zip(base[:-1], new[:-1], strict=True))
    else:
        pairs = [*((base[-1], job) for job in new[:-1]), *((job, new[-1]) for job in base[:-1])]
    for pair in pairs:
        choice = f"{job_name(pair[0])} as BASE and {job_name(pair[1])} as NEW"
        yield choice, [job.capture_ids for job in pair]
