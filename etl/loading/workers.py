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

from opprof.etl.database.blank import bare_database
from opprof.etl.database.filling import BATCH_COUNT
from opprof.etl.database.limits import Limits
from opprof.etl.errors import UsageError
from opprof.etl.loading.inputs import Archive, Input, batches_of
from opprof.etl.loading.staging import Work, stage
from opprof.etl.sources.found import Found

MOST_JOBS = 256
_FEWEST_CAPTURES_WORTH_JOBS = 4

Awaited = Callable[[], bool]
"""Waits for a batch. False means that it was not staged, and is left to the writer."""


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
        raise UsageError(f"--jobs must be a number from 1 to {MOST_JOBS}, not {asked}.")
    if multiprocessing.current_process().daemon:
        return 1
    archives = sum(isinstance(given, Archive) for given in inputs)
    batches = batches_of(inputs, BATCH_COUNT if asked is None else 1)
    counts = [len(batch) for batch in batches if isinstance(batch[0], Found)]
    # A large capture keeps every core busy by itself, and a batch of small ones does not.
    has_batches = sum(count > 1 for count in counts) > 1
    is_worth = has_batches or archives + len(counts) >= _FEWEST_CAPTURES_WORTH_JOBS
    if asked is None and not is_worth:
        return 1
    return min(asked or limits.usual_jobs, MOST_JOBS if archives else max(len(counts), 1))


def batch_count(inputs: Sequence[Input], worker_count: int, is_asked: bool) -> int:
    """Workers that were asked for each get several batches, so that they end together."""
    return max(min(len(inputs) // (4 * worker_count), BATCH_COUNT), 1) if is_asked else BATCH_COUNT


@contextmanager
def local_workers(count: int, limits: Limits, warnings: list[str]) -> Iterator[Workers]:
    # Unlike the standard library's pool, loky's does not run the caller's script again.
    from loky import ProcessPoolExecutor

    def is_lost() -> bool:
        warning = (
            "A loading process was killed, possibly because it ran out of memory. The remaining "
            "captures were loaded in the main process."
        )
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
