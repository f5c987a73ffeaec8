"""A run of experiments: a row for each capture, where a job would have one summary."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opprof.etl.analysis.run_queries import RunQueries


@dataclass(frozen=True)
class Experiment:
    """A row of the view `experiments`, which explains the fields."""

    name: str
    job: int
    labels: list[str]
    capture_id: int
    main_kernel: str | None
    main_shapes: str | None
    per: str | None
    call_count: int | None
    warm_up_count: int | None
    measured_count: int | None
    min_ns: int | None
    p25_ns: int | None
    p50_ns: int | None
    p75_ns: int | None
    max_ns: int | None
    spread_ratio: float | None
    group_number: int | None
    workload: str | None
    compared_by: str | None
    best_experiment: str | None
    to_best_ratio: float | None
    is_tied: bool | None
    bound: str | None
    busiest_pipe: str | None
    busiest_pipe_ratio: float | None
    has_lost_data: bool
    differs_in: str | None


def experiments_of(queries: RunQueries) -> list[Experiment]:
    """No rows where one job, or one capture, is to be described."""
    if queries.capture or not queries.may_hold_experiments:
        return []
    (series,) = queries.ask("summary.series", job=queries.chosen_job)
    # A job's operator captures have different kernels, so its summary mixes nothing up.
    if not series["is_series"] or (queries.chosen_job and series["timeline_count"] < 2):
        return []
    rows = [Experiment(**row) for row in queries.ask("summary.experiments", job=queries.chosen_job)]
    is_job_with_its_kernels = (
        len(queries.jobs) == 1
        and series["timeline_count"] == 1
        and not any(row.group_number for row in rows)
    )
    return [] if is_job_with_its_kernels else rows


def groups_of(experiments: list[Experiment]) -> list[list[Experiment]]:
    """Those that did the same work, each from the fastest on."""
    groups: dict[int, list[Experiment]] = {}
    for each in experiments:
        if each.group_number:
            groups.setdefault(each.group_number, []).append(each)
    ranked = (sorted(group, key=lambda each: each.p50_ns or 0) for group in groups.values())
    # `--job` can leave only a part of a group.
    return [group for group in ranked if group[1:] and group[0].name == group[0].best_experiment]
