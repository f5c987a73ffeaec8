"""One of the jobs of a run."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from opprof.etl.wording import counted


@dataclass(frozen=True)
class Job:
    number: int
    capture_count: int
    captured_at: datetime | None
    folder: str
    """The last part of the path of one of the job's captures."""
    is_local_time: bool
    """Whether `captured_at` comes from a folder name, and is local time instead of UTC."""


def moment(at: datetime, is_local_time: bool) -> str:
    return f"{at:%Y-%m-%d %H:%M:%S} {'local time' if is_local_time else 'UTC'}"


def job_name(job: Job) -> str:
    more = f" and {counted(job.capture_count - 1, 'more capture')}" if job.capture_count > 1 else ""
    when = f", from {moment(job.captured_at, job.is_local_time)}" if job.captured_at else ""
    return job.folder + more + when
