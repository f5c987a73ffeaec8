"""How much of the machine DuckDB may use."""

from __future__ import annotations

import re
from dataclasses import dataclass

from opprof.etl.errors import UsageError

_MB = 10**6
_UNITS = {"kb": 10**3, "mb": _MB, "gb": 10**9, "tb": 10**12}
_UNITS |= {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?) *([kmgt])(i?)b?", re.IGNORECASE | re.ASCII)

_MOST_DEFAULT_THREADS, _MOST_THREADS = 8, 1024
_MOST_STATEMENTS = 4
_DEFAULT_BYTES_PER_THREAD = 750 * _MB
_LEAST_BYTES_PER_THREAD = 400 * _MB
_LEAST_BYTES = 100 * _MB


@dataclass(frozen=True)
class Limits:
    memory_bytes: int
    threads: int
    is_given: bool = False
    """Whether the user chose the memory. If not, each process gets the default for its threads."""
    jobs: int = 1

    @classmethod
    def of(cls, memory_limit: str | None = None, threads: int | None = None) -> Limits:
        """Either follows from the other, since each thread needs memory of its own."""
        if threads is not None and not 1 <= threads <= _MOST_THREADS:
            raise UsageError(
                f"--threads must be a number from 1 to {_MOST_THREADS}, not {threads}."
            )
        usual = threads or min(_cpu_count(), _MOST_DEFAULT_THREADS)
        if memory_limit is None:
            return cls(max(usual, 2) * _DEFAULT_BYTES_PER_THREAD, usual)
        memory = _bytes_of(memory_limit)
        return cls(memory, threads or max(min(usual, memory // _LEAST_BYTES_PER_THREAD), 1), True)

    @property
    def usual_jobs(self) -> int:
        room = self.memory_bytes // _LEAST_BYTES_PER_THREAD - 1 if self.is_given else self.threads
        return max(min(self.threads, room), 1)

    @property
    def statements_at_once(self) -> int:
        """Each needs its memory beside the others, whatever the number of threads."""
        room = self.memory_bytes // _LEAST_BYTES_PER_THREAD
        return max(min(self.threads, room, _MOST_STATEMENTS), 1)

    def shared(self, jobs: int) -> Limits:
        """For each of that many jobs, and for the writer beside them."""
        threads = max(self.threads // jobs, 1)
        if not self.is_given:
            return Limits(threads * _DEFAULT_BYTES_PER_THREAD, threads, jobs=jobs)
        share = self.memory_bytes // (jobs + 1)
        if share < _LEAST_BYTES:
            raise UsageError(
                f"With --jobs {jobs}, --memory-limit must be at least "
                f"{(jobs + 1) * _LEAST_BYTES // _MB}MB."
            )
        return Limits(share, max(min(threads, share // _LEAST_BYTES_PER_THREAD), 1), True, jobs)

    @property
    def settings(self) -> dict[str, object]:
        return {"threads": self.threads, "memory_limit": f"{self.memory_bytes // 1000}KB"}

    @property
    def too_small(self) -> str:
        fewer = ", or fewer --threads" if self.threads > 1 else ""
        fewer = ", or fewer --jobs" if self.jobs > 1 else fewer
        return (
            f"{self.memory_bytes // _MB} MB of memory is not enough for this command, even with "
            f"temporary files on disk. Use a larger --memory-limit{fewer}."
        )


def _cpu_count() -> int:
    """Unlike os.cpu_count, it knows a container's quota and a job scheduler's share."""
    import loky

    return int(loky.cpu_count())


def _bytes_of(text: str) -> int:
    if not (size := _SIZE.fullmatch(str(text).strip())):
        raise UsageError(f"--memory-limit must be a size such as 800MB or 2GB, not {text!r}.")
    memory = int(float(size[1]) * _UNITS[f"{size[2]}{size[3]}b".lower()])
    if memory < _LEAST_BYTES:
        raise UsageError(
            f"--memory-limit {text} is too small. The minimum is {_LEAST_BYTES // _MB}MB."
        )
    return min(memory, 10**15)
