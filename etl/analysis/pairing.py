"""Which captures are compared, where a side holds several jobs or one process several times."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache

from opprof.etl.analysis.comparison import Comparison
from opprof.etl.analysis.side_tables import SideTables
from opprof.etl.analysis.sides import SideInput
from opprof.etl.database.jobs import Job, job_name
from opprof.etl.wording import listed

Compare = Callable[[list[SideInput]], Comparison]


@dataclass(frozen=True)
class _Held(Job):
    capture_ids: list[int]
    last_capture_ids: list[int]
    replica_count: int

    @property
    def has_repeats(self) -> bool:
        return len(self.last_capture_ids) < self.capture_count


_Pair = tuple[_Held, _Held]


def compare_jobs(tables: SideTables, inputs: list[SideInput], compare: Compare) -> Comparison:
    """Compare the latest jobs. A gate passes them only if no other choice would fail."""
    if all(len(side_input.capture_ids) == 1 for side_input in inputs):
        return compare(inputs)
    rows = tables.rows("jobs")
    sides = [
        [_Held(*(row[f.name] for f in fields(_Held))) for row in rows if row["side"] == side]
        for side in ("base", "new")
    ]
    latest = [_latest(side_input, jobs) for side_input, jobs in zip(inputs, sides, strict=True)]

    @cache
    def compared(*capture_ids: tuple[int, ...]) -> Comparison:
        return compare(
            [replace(s, capture_ids=list(i)) for s, i in zip(latest, capture_ids, strict=True)]
        )

    def of(pair: _Pair) -> Comparison:
        return compared(*(tuple(job.capture_ids) for job in pair))

    base, new = sides
    result, doubts = of((base[-1], new[-1])), []
    pairs = _pairs(base, new, of) if result.verdict in ("passed", "regressed") else []
    are_repeats = result.verdict == "regressed" and len(base) == len(new)
    if are_repeats and all(of(pair).verdict == "passed" for pair in pairs):
        like = next(pair for pair in pairs if pair[1] is new[-1])
        result = replace(of(like), base=replace(of(like).base, origin=job_name(like[0])))
        doubts.append(
            "The latest job of NEW is slower than the latest job of BASE, but passes when it is "
            "compared with another job of BASE."
        )
    for name, side_input, jobs in zip(("BASE", "NEW"), inputs, sides, strict=True):
        result.warnings.extend(_notes(name, side_input, jobs))
    if result.verdict != "passed":
        return result
    others = {f"{job_name(a)} as BASE and {job_name(b)} as NEW": of((a, b)) for a, b in pairs}
    if base[-1].has_repeats or new[-1].has_repeats:
        lasts = (tuple(jobs[-1].last_capture_ids) for jobs in sides)
        others["the last capture of each process"] = compared(*lasts)
    return _unless_another_fails(result, others, doubts)


def _pairs(base: list[_Held], new: list[_Held], of: Callable[[_Pair], Comparison]) -> list[_Pair]:
    """Equally many jobs are taken for repeats or a series of shapes, and paired by their time."""
    if len(base) != len(new):
        return [*((base[-1], job) for job in new[:-1]), *((job, new[-1]) for job in base[:-1])]
    judged = [
        [measure for measure in of(pair).measures if measure.is_gated]
        for pair in zip(base, new, strict=True)
    ]
    in_base = sorted(range(len(base)), key=lambda n: sum(m.base_ns for m in judged[n]))
    in_new = sorted(range(len(new)), key=lambda n: sum(m.new_ns for m in judged[n]))
    return [(base[a], new[b]) for a, b in zip(in_base, in_new, strict=True)]


def _unless_another_fails(
    result: Comparison, others: dict[str, Comparison], doubts: list[str]
) -> Comparison:
    for choice, other in others.items():
        if names := [m.kernel or m.name for m in other.measures if m.is_regression]:
            obstacle = (
                f"The verdict depends on which captures are compared: {listed(names)} increased by "
                f"more than the limit with {choice}. Give only the captures that you want to "
                "judge."
            )
            unjudged = [replace(measure, is_gated=False) for measure in result.measures]
            return replace(result, verdict="incomparable", obstacles=[obstacle], measures=unjudged)
        if other.obstacles:
            doubts.append(f"There would be no verdict with {choice}.")
    return replace(result, warnings=result.warnings + doubts, doubts=result.doubts + doubts)


def _latest(side_input: SideInput, jobs: list[_Held]) -> SideInput:
    which = f"the latest of {len(jobs):,} jobs in " if len(jobs) > 1 else ""
    return replace(side_input, capture_ids=jobs[-1].capture_ids, origin=which + side_input.origin)


def _notes(name: str, side_input: SideInput, jobs: list[_Held]) -> Iterator[str]:
    if jobs[-1].has_repeats:
        yield f"{name} has several captures of one process, which are averaged."
    if side_input.is_loaded_now:
        # The load has told the rest.
        return
    if len(jobs) > 1:
        yield (
            f"{name} contains the captures of {len(jobs):,} different jobs. The numbers cover only "
            f"the latest job: {job_name(jobs[-1])}."
        )
    if jobs[-1].replica_count > 1:
        yield f"{name} has {jobs[-1].replica_count:,} replicas of its ranks, which are averaged."
