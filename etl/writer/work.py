"""What a step of a made-up job asks of a device."""

from __future__ import annotations

from dataclasses import dataclass

MICROSECOND = 1000

Shape = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Work:
    stream: int
    duration_ns: int = MICROSECOND
    """Before jitter, and without any waiting."""
    is_replayed: bool = False
    """Submitted once, when its graph is loaded, and run in every execution of the graph."""


@dataclass(frozen=True, kw_only=True)
class Kernel(Work):
    name: str
    op_type: str
    core: str
    inputs: tuple[Shape, ...]
    output: Shape
    fused_from: tuple[str, ...] = ()
    place: tuple[int, int] | None = None
    """Its layer and its position there, which a gradient shares with its forward kernel."""
    is_backward: bool = False


@dataclass(frozen=True, kw_only=True)
class Copy(Work):
    size_bytes: int
    direction: str = "host to device"


@dataclass(frozen=True, kw_only=True)
class AllReduce(Work):
    """Moves its data once every rank has reached it."""

    element_count: int


class Signal(Work):
    """Records an event."""


class Wait(Work):
    """Holds its stream until the last signal before it in the step has run."""


class ExecuteGraph(Work):
    """Lets the replayed work run."""


@dataclass(frozen=True, kw_only=True)
class StepPoint(Work):
    point_id: int


@dataclass(frozen=True)
class Job:
    """Every rank runs the same step again and again, and waits for its device after each."""

    marker: str
    """The host's range around each step."""
    step: list[Work]
    mean_pause_ns: int = 0
    """How long the job waits for input between steps."""

    @property
    def ops_per_step(self) -> int:
        return sum(isinstance(work, Kernel | AllReduce) for work in self.step)
