"""When each rank's host launches a job's work, and when its device runs it.

Every step ends with the host waiting for its device, so no step depends on the one before but for
its origin. That lets many steps be worked out at once: each time is an array of ranks by steps.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opprof.etl.writer.work import (
    MICROSECOND,
    AllReduce,
    ExecuteGraph,
    Job,
    Kernel,
    Signal,
    Wait,
    Work,
)

Grid = NDArray[np.int64]

CALL_NS = 10 * MICROSECOND
"""The least that a launching call takes, and the least that passes between two."""
FIRST_STEP_NS = 2000 * MICROSECOND
"""Leaves time to load a graph."""
_SLOW_RANK_PERCENT = 150
_STALL_NS = 50_000 * MICROSECOND
_WAKE_NS = 8 * MICROSECOND
_HANDSHAKE_NS = 3 * MICROSECOND
_MOST_STEPS_AT_ONCE, _MOST_CELLS_AT_ONCE = 1024, 2**15


@dataclass(frozen=True)
class Faults:
    slow_rank: int | None = None
    stalled_step: int | None = None
    """Counts from 1. It is rank 0 that stalls."""


class Timing(NamedTuple):
    called: Grid
    """For replayed work, this and `returned` are of the call that executes the graph."""
    returned: Grid
    start: Grid
    released: Grid
    """When it stopped waiting for another stream or for the other ranks."""
    end: Grid


@dataclass(frozen=True)
class Steps:
    """Consecutive steps. Their times count from their `origins`, which all ranks share."""

    indexes: NDArray[np.int64]
    origins: NDArray[np.int64]
    timings: list[Timing]
    """One for each piece of the job's step."""
    sync_called: Grid
    sync_returned: Grid


def simulate(job: Job, step_count: int, ranks: int, seed: int, faults: Faults) -> Iterator[Steps]:
    """The faults draw no random numbers, so a seed gives the same job with them and without."""
    random = np.random.default_rng(seed)
    at_once = min(_MOST_STEPS_AT_ONCE, max(_MOST_CELLS_AT_ONCE // ranks, 1))
    origin = FIRST_STEP_NS
    for first in range(0, step_count, at_once):
        indexes = np.arange(first, min(first + at_once, step_count), dtype=np.int64)
        cluster = _Cluster(ranks, indexes, random, faults)
        launches = [place for place, work in enumerate(job.step) if not work.is_replayed]
        timings = []
        for place, work in enumerate(job.step):
            if place == launches[len(launches) // 2]:
                cluster.stall()
            timings.append(cluster.run(work))
        sync_called, sync_returned = cluster.synchronize()
        pauses = random.exponential(job.mean_pause_ns, len(indexes)).astype(np.int64)
        lengths = sync_returned.max(axis=0) + CALL_NS + pauses
        ends = origin + np.cumsum(lengths)
        yield Steps(indexes, ends - lengths, timings, sync_called, sync_returned)
        origin = int(ends[-1])


class _Cluster:
    def __init__(
        self, ranks: int, indexes: NDArray[np.int64], random: np.random.Generator, faults: Faults
    ) -> None:
        self._random = random
        self._zero: Grid = np.zeros((ranks, len(indexes)), np.int64)
        self._called = self._returned = self._ready = self._signalled = self._zero
        self._stream_ends: dict[int, Grid] = {}
        rank = np.arange(ranks)[:, np.newaxis]
        self._kernel_percent = np.where(rank == faults.slow_rank, _SLOW_RANK_PERCENT, 100)
        self._stall_ns = ((rank == 0) & (indexes + 1 == faults.stalled_step)) * _STALL_NS

    def stall(self) -> None:
        self._returned = self._returned + self._stall_ns

    def run(self, work: Work) -> Timing:
        if not work.is_replayed:
            self._called = self._returned + self._between(CALL_NS, 14 * MICROSECOND)
            self._returned = self._called + self._between(CALL_NS, 13 * MICROSECOND)
            self._ready = self._returned + self._between(2000, 5000)
        free = self._stream_ends.get(work.stream, self._zero)
        start = np.maximum(self._ready, free) + self._between(1500, 3000)
        released, duration = start, work.duration_ns * self._between(960, 1060) // 1000
        if isinstance(work, Kernel):
            duration = duration * self._kernel_percent // 100
        elif isinstance(work, Wait):
            released = np.maximum(start, self._signalled)
        elif isinstance(work, AllReduce):
            released, duration = self._zero + start.max(axis=0) + _HANDSHAKE_NS, duration[0]
        end = self._stream_ends[work.stream] = released + duration
        if isinstance(work, Signal):
            self._signalled = end
        elif isinstance(work, ExecuteGraph):
            self._ready = end
        return Timing(self._called, self._returned, start, released, end)

    def synchronize(self) -> tuple[Grid, Grid]:
        called = self._returned + CALL_NS
        return called, np.max([called, *self._stream_ends.values()], axis=0) + _WAKE_NS

    def _between(self, least: int, most: int) -> Grid:
        return self._random.integers(least, most, self._zero.shape)
