"""What `whatif` returns."""

from __future__ import annotations

from dataclasses import dataclass

from opprof.etl.database.jobs import Job
from opprof.etl.replay.changes import Change


@dataclass(frozen=True)
class PathCause:
    cause: str
    title: str
    path_ns: float


@dataclass(frozen=True)
class PathOp:
    op: str
    path_ns: float
    total_ns: float
    """The total time of the operator per step, as a mean over the devices that run it."""


@dataclass(frozen=True)
class PathRank:
    rank: int
    path_ns: float


@dataclass(frozen=True)
class CriticalPath:
    """The critical path of a mean step. Each list is sorted by time, with the largest first."""

    causes: list[PathCause]
    ops: list[PathOp]
    ranks: list[PathRank]


@dataclass(frozen=True)
class Gain:
    key: str
    factor: float
    at_stake_ns: float
    """The work time that the change removes from a step, on the device where it removes most."""
    gain_ns: float
    """The predicted reduction of the step time."""


@dataclass(frozen=True)
class Prediction:
    run: str
    other_runs: list[str]
    job: int
    jobs: list[Job]
    replica: int
    replica_count: int
    choice: str | None
    changes: list[Change]
    device_count: int
    step_count: int
    """The number of selected steps. 0 if the job has no steps, and is replayed as a single step."""
    replayed_step_count: int
    step_ns: float
    """The measured mean time from the end of one step to the end of the next step."""
    predicted_step_ns: float
    min_step_ns: float
    """The lower end of the range of the prediction."""
    max_step_ns: float
    """The upper end of the range. There is a range if the result depends on unloaded ranks."""
    replay_error_ratio: float
    """The relative difference between a replay without changes and `step_ns`."""
    path: CriticalPath
    predicted_path: CriticalPath
    gains: list[Gain]
    """The changes with the largest predicted gain. Empty if `changes` were given."""
    held_fixed: list[str]
    """The assumptions of the prediction, as sentences."""
