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
    """The end of the path of one of its captures."""


def job_name(job: Job) -> str:
    more = f" and {counted(job.capture_count - 1, 'more capture')}" if job.capture_count > 1 else ""
    when = f", from {job.captured_at:%Y-%m-%d %H:%M:%S} UTC" if job.captured_at else ""
    return job.folder + more + when
