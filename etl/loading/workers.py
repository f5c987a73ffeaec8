"""Where captures are staged: in processes of this machine, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

# Unlike the standard library's pool, loky's does not run the caller's script again.
from loky import ProcessPoolExecutor

from opprof.etl.database.blank import bare_database
from opprof.etl.database.filling import SMALL_BYTES
from opprof.etl.database.limits import Limits
from opprof.etl.errors import UsageError
from opprof.etl.loading.inputs import Archive, Input
from opprof.etl.loading.staging import Work, stage
from opprof.etl.sources.found import Found

MOST_JOBS = 256
_FEWEST_CAPTURES_WORTH_JOBS = 4

Awaited = Callable[[], bool]
"""Waits for a capture. False means that it was not staged, and is left to the writer."""


@dataclass(frozen=True)
class Workers:
    count: int
    limits: Limits
    """Those of each one."""
    submit: Callable[[Work, Path], Awaited]
    are_local: bool = True


def job_count(asked: int | None, limits: Limits, inputs: Sequence[Input]) -> int:
    """With one job, the writer does all the work itself."""
    if asked is not None and not 1 <= asked <= MOST_JOBS:
        raise UsageError(f"--jobs takes a number from 1 to {MOST_JOBS}, not {asked}.")
    if multiprocessing.current_process().daemon:
        return 1
    archives = sum(isinstance(given, Archive) for given in inputs)
    found = [given for given in inputs if isinstance(given, Found)]
    folders = sum(asked is not None or place.size > SMALL_BYTES for place in found)
    if asked is None and archives + folders < _FEWEST_CAPTURES_WORTH_JOBS:
        return 1
    return min(asked or limits.usual_jobs, MOST_JOBS if archives else max(folders, 1))


@contextmanager
def local_workers(count: int, limits: Limits, warnings: list[str]) -> Iterator[Workers]:
    def is_lost() -> bool:
        warning = "A job was killed, perhaps for want of memory. The rest was loaded without jobs."
        if warning not in warnings:
            warnings.append(warning)
        return False

    def submit(work: Work, file: Path) -> Awaited:
        def wait() -> bool:
            try:
                return bool(future.result())
            except BrokenExecutor:
                return is_lost()

        try:
            future = pool.submit(stage, work, file)
        except BrokenExecutor:
            return is_lost
        return wait

    bare_database()  # or else each job would build it
    lifeline, held_end = multiprocessing.Pipe(duplex=False)
    with lifeline, held_end:
        pool = ProcessPoolExecutor(count, initializer=_end_with_parent, initargs=(lifeline,))
        try:
            yield Workers(count, limits, submit)
        finally:
            pool.shutdown(kill_workers=True)


def _end_with_parent(lifeline: Connection) -> None:
    """Nothing is sent. The pipe closes when the parent ends, even if that is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
