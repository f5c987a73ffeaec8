"""What is said of a kernel's stalls and hot code, in the terminal and in the report alike."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from opprof.etl.analysis.kernel_details import HotInstruction, HotLine, Stall


def stall_name(stall: Stall) -> str:
    flag = "a flag" if stall.flag_id is None else f"flag {stall.flag_id}"
    if stall.cause == "cross_core_flag":
        return f"Waiting for {flag} from another core"
    if stall.cause == "pipe_flag":
        return f"Waiting for {flag} from {stall.waits_for or 'another pipe'}"
    if stall.cause == "full_queue":
        return f"Waiting for space in the {stall.waits_for} queue"
    if stall.may_hide_flags:
        return "Scalar unit busy, or waiting for another core"
    return "Scalar unit busy" if (stall.pipe, stall.cause) == ("scalar", "busy") else stall.title


def cores_name(core: str) -> str:
    return "cores" if core == "core" else f"{core} cores"


def line_name(row: HotLine | HotInstruction) -> str:
    return f"{PurePosixPath(row.source_path).name}:{row.source_line}" if row.source_path else ""


def instruction_name(row: HotInstruction) -> str:
    return (row.name or "") + (f" for {row.waits_for}" if row.waits_for else "")


def line_measure(lines: Sequence[HotLine]) -> str:
    if lines[0].cost_ratio is None:
        return "executed instructions, including called functions"
    return _measure(any(each.busy_cycles or each.wait_cycles for each in lines), lines)


def instruction_measure(instructions: Sequence[HotInstruction]) -> str:
    return _measure(any(each.held_cycles for each in instructions), instructions)


def _measure(has_cycles: bool, rows: Sequence[HotLine | HotInstruction]) -> str:
    if has_cycles:
        return "the cycles in which they occupied a pipe"
    return "PC samples" if any(row.sample_count for row in rows) else "executed instructions"
