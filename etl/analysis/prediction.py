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
    """On the mean device of those that run it."""


@dataclass(frozen=True)
class PathRank:
    rank: int
    path_ns: float


@dataclass(frozen=True)
class CriticalPath:
    """That of a mean step. Each list begins with the largest."""

    causes: list[PathCause]
    ops: list[PathOp]
    ranks: list[PathRank]


@dataclass(frozen=True)
class Gain:
    key: str
    factor: float
    at_stake_ns: float
    """The work that the change takes out of a step, on the device where that is most."""
    gain_ns: float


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
    """0 if the job has none. Its whole time is then taken as one."""
    replayed_step_count: int
    step_ns: float
    predicted_step_ns: float
    min_step_ns: float
    max_step_ns: float
    """They differ from the prediction if it depends on ranks that are not loaded."""
    replay_error_ratio: float
    """How far a replay with no change is from `step_ns`."""
    path: CriticalPath
    predicted_path: CriticalPath
    gains: list[Gain]
    """Without `changes`, those that would gain most."""
    held_fixed: list[str]
