"""Numbers and lists as people read them, for the commands and the report alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opprof.etl.analysis.summarising import Finding, Job, Summary

PARTS = [
    ("compute_ns", "Computing"),
    ("overlapped_communication_ns", "Computing and communicating"),
    ("exposed_communication_ns", "Communicating only"),
    ("copy_ns", "Copying only"),
    ("idle_ns", "Idle"),
]
"""The parts of a device's time, with their names."""

_SIZE_UNITS = (("GiB", 2**30), ("MiB", 2**20), ("KiB", 2**10))
_TIME_UNITS = (("s", 10**9), ("ms", 10**6), ("µs", 10**3))


def duration(ns: float | None, *, signed: bool = False) -> str:
    """Three digits, in the unit that suits."""
    if ns is None:
        return ""
    if not round(ns):
        return "0"
    unit, size = next(((u, s) for u, s in _TIME_UNITS if abs(ns) >= s * 0.9995), ("ns", 1))
    value = ns / size
    decimals = 0 if size == 1 or abs(value) >= 99.95 else 1 if abs(value) >= 9.995 else 2
    return f"{value:{'+' if signed else ''},.{decimals}f} {unit}"


def percent(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return "<0.1%" if 0 < ratio < 0.0005 else f"{ratio:.1%}"


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def size(size_bytes: int | None) -> str:
    if size_bytes is None:
        return ""
    unit, whole = next(((u, s) for u, s in _SIZE_UNITS if size_bytes >= s), ("B", 1))
    return f"{number(size_bytes / whole)} {unit}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def chip_name(chip: str | None, is_from_dump: bool) -> str:
    """Only an operator capture names its SoC. In the others an A3 has the 910B's number."""
    return "910B or A3" if chip == "910B" and not is_from_dump else chip or "unknown chip"


def place(finding: Finding, summary: Summary) -> str:
    """Where a finding is, unless that goes without saying."""
    if finding.device_count > 1:
        return f"{finding.device_count:,} devices, worst {finding.device}"
    is_known = summary.device_count == 1 or finding.device == finding.subject
    return "" if is_known else finding.device or ""


def scope_notes(summary: Summary) -> list[str]:
    """What a summary leaves out or takes together, where its numbers do not show it."""
    notes = []
    if len(summary.jobs) > 1:
        others = [job for job in summary.jobs if job.number != summary.job]
        notes.append(
            f"This run holds {len(summary.jobs):,} different jobs, and this is job {summary.job} "
            f"alone: {job_name(summary.jobs[summary.job - 1])}. --job chooses another, such as "
            f"job {others[-1].number}: {job_name(others[-1])}."
        )
    if summary.replica_count > 1:
        notes.append(
            f"{summary.replica_count:,} replicas share the rank numbers. Means are over all of "
            "them, and ranks are compared within each."
        )
    if summary.repeat_count > 1:
        notes.append(
            f"A process was captured up to {summary.repeat_count:,} times, and its captures are "
            "added up."
        )
    if unnamed := summary.unnamed_kernel_count:
        notes.append(
            f"Kernels without a name: {unnamed:,} of {summary.kernel_count:,}. They count in every "
            "total, as (unnamed)."
        )
    return notes


def job_name(job: Job) -> str:
    more = f" and {counted(job.capture_count - 1, 'more capture')}" if job.capture_count > 1 else ""
    when = f", from {job.captured_at:%Y-%m-%d %H:%M:%S} UTC" if job.captured_at else ""
    return job.folder + more + when


def listed(names: Sequence[object], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more
