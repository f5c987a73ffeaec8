"""How much of the machine DuckDB may use."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from opprof.etl.errors import UsageError

_MB = 10**6
_UNITS = {"kb": 10**3, "mb": _MB, "gb": 10**9, "tb": 10**12}
_UNITS |= {"kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?) *([kmgt])(i?)b?", re.IGNORECASE | re.ASCII)

_MOST_DEFAULT_THREADS, _MOST_THREADS = 8, 1024
_DEFAULT_BYTES_PER_THREAD = 600 * _MB
_LEAST_BYTES_PER_THREAD = 400 * _MB
_LEAST_BYTES = 100 * _MB


@dataclass(frozen=True)
class Limits:
    memory_bytes: int
    threads: int

    @classmethod
    def of(cls, memory_limit: str | None = None, threads: int | None = None) -> Limits:
        """Either follows from the other, since each thread needs memory of its own."""
        if threads is not None and not 1 <= threads <= _MOST_THREADS:
            raise UsageError(f"--threads takes a number from 1 to {_MOST_THREADS}, not {threads}.")
        usual = threads or min(os.cpu_count() or 1, _MOST_DEFAULT_THREADS)
        if memory_limit is None:
            return cls(max(usual, 2) * _DEFAULT_BYTES_PER_THREAD, usual)
        memory = _bytes_of(memory_limit)
        return cls(memory, threads or max(min(usual, memory // _LEAST_BYTES_PER_THREAD), 1))

    @property
    def settings(self) -> dict[str, object]:
        return {"threads": self.threads, "memory_limit": f"{self.memory_bytes // 1000}KB"}

    @property
    def too_small(self) -> str:
        fewer = ", or fewer --threads" if self.threads > 1 else ""
        return (
            f"{self.memory_bytes // _MB} MB of memory is too little for this, even with the disk's "
            f"help. Give a larger --memory-limit{fewer}."
        )


def _bytes_of(text: str) -> int:
    if not (size := _SIZE.fullmatch(str(text).strip())):
        raise UsageError(f"--memory-limit takes a size such as 800MB or 2GB, not {text!r}.")
    memory = int(float(size[1]) * _UNITS[f"{size[2]}{size[3]}b".lower()])
    if memory < _LEAST_BYTES:
        raise UsageError(
            f"--memory-limit {text} is too small. The least is {_LEAST_BYTES // _MB}MB."
        )
    return min(memory, 10**15)
