"""What a summary says of kernels that were measured alone."""

from __future__ import annotations

from dataclasses import dataclass

from opprof.etl.analysis.run_queries import RunQueries

_MOST_STALLED_KERNELS = 3


@dataclass(frozen=True)
class Stall:
    """A share of a pipe's time in a kernel's median launch. The shares of a pipe add up to 1."""

    kernel: str
    core: str
    pipe: str
    category: str
    cause: str
    title: str
    waits_for: str | None
    flag_id: int | None
    cycles_ratio: float
    may_hide_flags: bool
    """Whether this busy time can include waits for other cores, which were not measured."""


@dataclass(frozen=True)
class HotLine:
    source_path: str
    source_line: int
    source_text: str | None
    execution_count: int | None
    busy_cycles: int | None
    wait_cycles: int | None
    sample_count: int | None
    cost_ratio: float | None
    """The line's share of the cycles, PC samples or executed instructions: the first available.

    None if only totals are known. `execution_count` then includes the functions that the line
    calls.
    """


@dataclass(frozen=True)
class HotInstruction:
    address: int
    name: str | None
    pipe: str | None
    waits_for: str | None
    source_path: str | None
    source_line: int | None
    execution_count: int | None
    held_cycles: int | None
    sample_count: int | None
    cost_ratio: float


@dataclass(frozen=True)
class KernelDetails:
    """Stalls of the top kernels, and the hot code of the kernel that took the most time."""

    stalls: list[Stall]
    hot_lines: list[HotLine]
    hot_instructions: list[HotInstruction]
    why_no_lines: str | None


def kernel_details(queries: RunQueries, top: int, has_launches: bool) -> KernelDetails:
    stalls = queries.ask("summary.stalls", when=has_launches, top=min(top, _MOST_STALLED_KERNELS))
    lines = queries.ask("summary.hot_lines", when=has_launches, top=top)
    instructions = queries.ask("summary.hot_instructions", when=has_launches, top=top)
    reasons = queries.ask("summary.missing_lines", when=has_launches and not lines)
    return KernelDetails(
        [Stall(**row) for row in stalls],
        [HotLine(**row) for row in lines],
        [HotInstruction(**row) for row in instructions],
        reasons[0]["message"] if reasons else None,
    )
