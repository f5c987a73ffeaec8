"""Telling from a dump which release wrote it, and so which full plan it has."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from opprof.etl.sources.msprof_op.assumptions import Assumption
from opprof.etl.sources.msprof_op.dump import Dump
from opprof.etl.sources.msprof_op.layouts import DURATION, L2_COUNTERS, LOG_910B, PASS_910B
from opprof.etl.sources.msprof_op.plans import CURRENT
from opprof.etl.sources.records.layout import Layout


def full_plan_of(dump: Dump, family: str, is_pass_count_telling: bool) -> Assumption:
    if family == "310P":
        return _certain("P7", "Every release has the same plan for this chip.")
    if "Has Simt" in dump.info:
        return _certain(CURRENT[family], "Only releases with this plan write Has Simt.")
    if family == "A5":
        return _older_a5_plan(dump)
    return _older_910b_plan(dump, is_pass_count_telling)


def has_lost_last_passes(dump: Dump) -> bool:
    """On a 910B, whether `duration.bin`, which is of the last pass, follows every pass file."""
    if dump.piece or not dump.passes:
        return False
    ends = _records(dump.read(dump.passes[dump.last_pass].name), PASS_910B)["end_tick"]
    ticks = _records(dump.read(DURATION), LOG_910B)["tick"]
    return bool(ends.any() and ticks.any() and ends.max() < ticks[ticks > 0].min())


def _older_910b_plan(dump: Dump, is_pass_count_telling: bool) -> Assumption:
    count = dump.last_pass
    if count > 7:
        return _certain("B10", "No other plan has more than 7 passes.")
    cells = dump.vendor_files.first_row("PipeUtilization").items()
    if any("scalar_single_time" in header and text != "NA" for header, text in cells):
        return Assumption(
            "plan", "B10", "vendor_files", "The CSV file has the scalar events of this plan."
        )
    is_whole = not has_lost_last_passes(dump)
    if count == 7 and is_whole and is_pass_count_telling:
        return _likely("B7", "There are 7 passes.")
    if count == 7 or (count == 6 and not is_whole):
        return _likely("B10", "The capture has more passes than the plans of 2025.")
    if L2_COUNTERS.stream in dump.files:
        return _likely("B10", "The releases of 2025 wrote no L2Cache.bin.")
    if "Is MC2" in dump.info:
        return _likely("B6b", "There are at most 6 passes, and op_basic_info.txt has Is MC2.")
    if "Rated Freq" in dump.info or "aicpu_duration.bin" in dump.files:
        return _likely(
            "B6a", "There are at most 6 passes, and op_basic_info.txt has no Is MC2 line."
        )
    return _current("910B")


def _older_a5_plan(dump: Dump) -> Assumption:
    headers = dump.vendor_files.first_row("L2Cache")
    if headers and "aic_read_close_hit" not in headers:
        return Assumption("plan", "A6a", "vendor_files", "L2Cache.csv has that release's columns.")
    if dump.info.get("Run Soc Version", "").startswith("Ascend910_95"):
        return _likely("A6b", "The chip has the name that it had until 2026-02.")
    if "Is MC2" in dump.info:
        return _likely("A6c", "op_basic_info.txt has no Has Simt line.")
    return _current("A5")


def _certain(plan: str, reason: str) -> Assumption:
    return Assumption("plan", plan, "dump", reason)


def _likely(plan: str, reason: str) -> Assumption:
    return Assumption("plan", plan, "dump", reason, is_doubtful=True)


def _current(family: str) -> Assumption:
    reason = "No file shows the release of msprof op, so the latest release is assumed."
    return Assumption("plan", CURRENT[family], "default", reason, is_doubtful=True)


def _records(data: bytes, layout: Layout) -> NDArray[Any]:
    return np.frombuffer(data, layout.dtype, len(data) // layout.size)
