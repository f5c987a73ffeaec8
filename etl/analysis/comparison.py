"""What `diff` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from opprof.etl.errors import OpprofError

Status = Literal["matched", "new", "vanished"]
MatchedOn = Literal["type and shapes", "type", "name", "operator"]
Per = Literal["step", "capture", "iteration", "call"]
Verdict = Literal["compared", "passed", "regressed", "incomparable"]


@dataclass(frozen=True)
class Side:
    origin: str
    chip: str | None
    capture_count: int
    worker_count: int
    step_count: int | None
    """The counted steps, on the device with the fewest. None if whole captures are compared."""
    launch_count: int
    device_kind: str | None
    unattributed_ns: float | None
    """The device time without a PyTorch operator. None unless `matched_on` is `operator`."""
    unattributed_ratio: float | None
    iteration_count: int | None
    """The counted iterations or calls, on the device with the fewest, if these are compared."""


@dataclass(frozen=True)
class Measure:
    name: str
    kernel: str | None
    base_ns: float
    new_ns: float
    change_percent: float | None
    noise_percent: float | None
    """Twice the standard error of the change."""
    is_gated: bool
    """Whether `fail_above` applies to this measure."""
    is_regression: bool


@dataclass(frozen=True)
class OpChange:
    op: str
    shapes: str | None
    kind: Literal["compute", "communication"]
    status: Status
    base_calls: float
    new_calls: float
    base_mean_ns: float | None
    new_mean_ns: float | None
    base_ns: float
    new_ns: float
    change_ns: float
    from_calls_ns: float
    """The part of `change_ns` that comes from a different number of calls."""
    from_duration_ns: float
    """The part of `change_ns` that comes from a different duration per call."""
    base_kernels: float
    new_kernels: float
    is_backward: bool | None
    """Whether the operator is in the backward pass. None unless `matched_on` is `operator`."""


@dataclass(frozen=True)
class PartChange:
    is_backward: bool
    status: Status
    base_calls: float
    new_calls: float
    base_kernels: float
    new_kernels: float
    base_ns: float
    new_ns: float
    change_ns: float


@dataclass(frozen=True)
class ModuleChange(PartChange):
    module: str | None
    """A path of class names, such as `Model/Block/Linear`. None for operators outside modules."""


@dataclass(frozen=True)
class OperatorChange(PartChange):
    operator: str


@dataclass(frozen=True)
class PhaseChange:
    phase: str
    base_ratio: float
    """The share of this phase among the counted steps of BASE."""
    new_ratio: float
    base_ns: float | None
    new_ns: float | None
    change_percent: float | None


@dataclass(frozen=True)
class CauseChange:
    cause: str
    title: str
    base_ns: float
    new_ns: float
    change_ns: float


@dataclass(frozen=True)
class MemoryChange:
    series: str
    base_bytes: int
    new_bytes: int
    change_percent: float | None


@dataclass(frozen=True)
class KernelChange:
    kernel: str
    status: Status
    base_launch_count: int
    new_launch_count: int
    base_mean_ns: float | None
    new_mean_ns: float | None
    base_kernel: str | None
    """The name of the kernel in BASE. It can differ from `kernel` if each side has one kernel."""


@dataclass(frozen=True)
class WorkChange:
    """The amount of work on each side. A quantity is None unless both sides recorded it."""

    kernel: str | None
    """The name of the kernel. None means all kernels of an iteration, a step or a capture."""
    status: Literal["differs", "doubtful", "compatible", "unknown"]
    base_written_bytes: float | None
    new_written_bytes: float | None
    base_read_bytes: float | None
    new_read_bytes: float | None
    base_operations: float | None
    new_operations: float | None
    base_output_elements: float | None
    new_output_elements: float | None
    base_input_elements: float | None
    new_input_elements: float | None
    base_data_types: str | None
    new_data_types: str | None


@dataclass(frozen=True)
class MetricChange:
    kernel: str
    core: str | None
    metric: str
    unit: str
    base: float
    new: float
    change_percent: float | None


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    """`compared` without `fail_above`; otherwise `passed` or `regressed`; or `incomparable`."""
    fail_above: float | None
    obstacles: list[str]
    """The reasons why the runs cannot be compared."""
    warnings: list[str]
    doubts: list[str]
    """The warnings that could hide a regression."""
    base: Side
    new: Side
    per: Per
    matched_on: MatchedOn
    measures: list[Measure]
    ops: list[OpChange]
    kernels: list[KernelChange]
    metrics: list[MetricChange]
    modules: list[ModuleChange]
    operators: list[OperatorChange]
    """The change per PyTorch operator. Empty if `ops` already lists PyTorch operators."""
    phases: list[PhaseChange]
    causes: list[CauseChange]
    memory: list[MemoryChange]
    work: list[WorkChange]


class DiffError(OpprofError):
    """The runs cannot be compared. `result` has the reasons, and the numbers that are known."""

    def __init__(self, result: Comparison) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "\n".join(self.result.obstacles)
