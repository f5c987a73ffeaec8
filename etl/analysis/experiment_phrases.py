"""What the table of experiments says in words, in the terminal and in the report alike."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from opprof.etl.analysis.experiments import Experiment, groups_of
from opprof.etl.wording import counted, duration, listed, percent

if TYPE_CHECKING:
    from opprof.etl.analysis.summarising import Summary

_HASH = re.compile(r"(?<=_[0-9a-f]{4})[0-9a-f]{28}(?![0-9a-f])")
_PLURALS = {"launch": "launches", "capture": "whole captures"}
_MOST_NAMES, _NAME_END = 3, 20
_DIFFERENCES = {
    "counts": "The counts of bytes or operations show that a comparable capture did different "
    "work.",
    "shapes": "The input size differs from the input size of a comparable capture.",
    "time": "The time differs so much from a comparable capture that the work may differ, and "
    "there are no counts of bytes or operations to check this.",
}


@dataclass(frozen=True)
class Column:
    header: str
    cells: list[str]
    is_number: bool = False
    is_name: bool = False
    """Whether its text is the user's."""


def table(rows: list[Experiment]) -> list[Column]:
    """Without the columns that tell no row from another."""
    shared = shared_labels(rows)
    labels = [" ".join(label for label in row.labels if label not in shared) for row in rows]
    kernels = [_kernel(row) for row in rows] if not shared_kernel(rows) else []
    has_jobs = _are_jobs(rows)
    is_mixed = len({row.per for row in rows if row.per}) > 1
    columns = [
        Column("capture", [row.name for row in rows], is_name=True),
        Column("labels", labels, is_name=True),
        Column("time", [duration(row.p50_ns) or "unknown" for row in rows], True),
        Column("vs best", [_against_best(row) for row in rows], True),
        Column("spread", [percent(row.spread_ratio) for row in rows], True),
        Column("counted", [_count(row, is_mixed) for row in rows], True),
        Column("bound", [_bound(row) for row in rows]),
        Column("pipe", [_pipe(row) for row in rows]),
        Column("kernel", kernels, is_name=True),
        Column("job", [str(row.job) for row in rows if has_jobs], True),
    ]
    return [column for column in columns if any(column.cells)]


def winners(rows: list[Experiment]) -> list[Column]:
    groups = groups_of(rows)
    columns = [
        Column("work", [group[0].workload or "" for group in groups], is_name=True),
        Column("fastest", [group[0].name for group in groups], is_name=True),
        Column("time", [duration(group[0].p50_ns) for group in groups], True),
        Column("captures", [f"{len(group):,}" for group in groups], True),
        Column("second", [group[1].name for group in groups], is_name=True),
        Column("vs best", [_against_best(group[1]) for group in groups], True),
    ]
    return [column for column in columns if any(column.cells)]


def shared_labels(rows: list[Experiment]) -> list[str]:
    return [label for label in rows[0].labels if all(label in row.labels for row in rows)]


def shared_kernel(rows: list[Experiment]) -> str:
    kernels = {_kernel(row) for row in rows if row.main_kernel}
    is_alone = all(row.call_count in (1, None) for row in rows)
    return kernels.pop() if len(kernels) == 1 and is_alone else ""


def measure(rows: list[Experiment]) -> str:
    units = [per for per in ("launch", "iteration", "step") if any(r.per == per for r in rows)]
    if not units:
        return "Kernel time of each whole capture"
    return f"Median kernel time per {' or '.join(units)}, excluding warm-up"


def notes(summary: Summary) -> list[str]:
    """What the comparison rests on, and what it leaves out."""
    rows, notes = summary.experiments, []
    compared = [row for row in rows if row.group_number]
    if grounds := [by for by in ("labels", "names") if any(r.compared_by == by for r in rows)]:
        notes.append(
            f"Not all shapes were recorded, so captures whose {' or '.join(grounds)} differ only "
            "in the version are assumed to do the same work."
        )
    if any(row.measured_count == 1 for row in compared):
        notes.append("If a capture has only one measurement, a small difference may be noise.")
    for sign, reason in _DIFFERENCES.items():
        if names := [row.name for row in rows if row.differs_in == sign]:
            notes.append(f"Not ranked: {listed(names, _MOST_NAMES)}. {reason}")
    unranked = [row for row in rows if row.p50_ns is not None and not row.group_number]
    if alone := [row for row in unranked if not row.differs_in]:
        notes.append(_not_compared(alone, are_all=not compared))
    if whole := [row.name for row in rows if row.per == "capture"]:
        notes.append(
            f"No loop was detected in {listed(whole, _MOST_NAMES)}, so all kernels are added up, "
            "including any warm-up. Use `opprof load --step-marker` to mark the iterations."
        )
    if damaged := [row.name for row in rows if row.has_lost_data]:
        notes.append(f"Data is missing from {listed(damaged, _MOST_NAMES)}. See `opprof info`.")
    jobs = {row.job for row in rows}
    if others := [job.number for job in summary.jobs if job.number not in jobs]:
        which = "job" if len(others) == 1 else "jobs"
        notes.append(
            f"This table excludes {which} {listed(others)} of the run. Use --job to select a job."
        )
    return notes


def _not_compared(rows: list[Experiment], are_all: bool) -> str:
    names = listed([row.name for row in rows], _MOST_NAMES)
    fact = f"No other capture is known to do the same work as {names}."
    if all(row.labels for row in rows):
        hint = (
            "Captures are compared if they differ only in a label such as impl or version, and "
            "have the same chip and shapes."
        )
    else:
        hint = (
            "To name versions and shapes, load with --replace and a --label-pattern such as "
            "'{version}' or '{op}/{impl}_b{batch}'."
        )
    return f"{'No two captures are known to do the same work.' if are_all else fact} {hint}"


def how_to_choose(summary: Summary, command: str) -> str:
    by_job = " or `--job N`" if _are_jobs(summary.experiments) else ""
    return f"Use `opprof {command} --capture NAME`{by_job} to see one capture in full."


def _are_jobs(rows: list[Experiment]) -> bool:
    """Whether `--job` can choose each alone."""
    return len({row.job for row in rows}) == len(rows)


def _kernel(row: Experiment) -> str:
    name = _HASH.sub("..", row.main_kernel or "")
    if len(name) > 2 * _NAME_END:
        name = f"{name[:_NAME_END]}..{name[-_NAME_END:]}"
    return f"{name} +{row.call_count - 1:,}" if row.call_count and row.call_count > 1 else name


def _against_best(row: Experiment) -> str:
    if row.name == row.best_experiment:
        return "best"
    if row.to_best_ratio is None:
        return "unranked" if row.differs_in else ""
    return f"{'tie, ' if row.is_tied else ''}{row.to_best_ratio:,.2f}x"


def _count(row: Experiment, with_unit: bool) -> str:
    if row.measured_count is None or row.per is None:
        return ""
    if not with_unit:
        return f"{row.measured_count:,}"
    return counted(row.measured_count, row.per, _PLURALS.get(row.per, ""))


def _bound(row: Experiment) -> str:
    return (row.bound or "").replace(" bound", "").replace(":", ": ").replace(" caused", "")


def _pipe(row: Experiment) -> str:
    return f"{row.busiest_pipe} {row.busiest_pipe_ratio:.0%}" if row.busiest_pipe_ratio else ""
