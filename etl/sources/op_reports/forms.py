"""Telling the files of `msprof op` apart, by their columns."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from opprof.etl.engine.reference import reference_table
from opprof.etl.sources.charts import Charts, Kind, may_be_charts
from opprof.etl.sources.msprof_op.metrics import REPORT_GROUPS
from opprof.etl.sources.text.dialects import plain_name
from opprof.etl.sources.text.tables import has_columns, header_of

INFO, CHARTS, UNREADABLE = "csv/OpBasicInfo", "charts", "unreadable"
NO_LAUNCH = "charts without a launch"
NO_LAUNCH_REASON = "describes no launch. It is empty or damaged, or the run failed."
REPORTS = [INFO, *(f"csv/{group}" for group in REPORT_GROUPS)]
VENDOR_NAME = re.compile(rf"(OpBasicInfo|{'|'.join(REPORT_GROUPS)})(_\d{{17}})?\.csv", re.I)

BLOCK_COLUMNS = ("block_id", "sub_block_id")
_DROPPED_COLUMNS = ("aiv_mte1_wait_ratio",)


def form_of(path: Path) -> str | None:
    """A name counts only for what is not read."""
    if may_be_charts(path):
        return CHARTS if Kind.LAUNCH in Charts(path).kinds else NO_LAUNCH
    form = _form_of_header(tuple(header_of(path)))
    return form or (UNREADABLE if VENDOR_NAME.fullmatch(path.name) else None)


@cache
def metric_columns() -> dict[str, str]:
    """The vendor's spelling of each, by its plain name."""
    names = [name for _, columns in _layouts() for name in columns]
    return {plain_name(name): name for name in (*names, *_DROPPED_COLUMNS)}


@cache
def _form_of_header(header: tuple[str, ...]) -> str | None:
    # msprof's op_summary has the first two as well.
    is_info = has_columns(header, "Op Name", "Task Duration(us)") and not any(
        has_columns(header, name) for name in ("Task ID", "Task Start Time(us)", "Task Type")
    )
    if is_info:
        return INFO
    known = {metric_columns()[name] for name in map(plain_name, header) if name in metric_columns()}
    # A 310P's reports have no blocks, and are known by having little else than these columns.
    if not known or not (has_columns(header, *BLOCK_COLUMNS) or 2 * len(known) >= len(header)):
        return None
    report, _ = max(_layouts(), key=lambda each: len(known & each[1]) / len(known | each[1]))
    return f"csv/{report}"


@cache
def _layouts() -> list[tuple[str, frozenset[str]]]:
    """Each report's columns, with and without those that only some launches have."""
    parts = (("headers",), ("headers", "if_used", "if_memory_detail"))
    return [
        (row["report"], frozenset(name for part in kept for name in row[part].split()))
        for row in reference_table("report_columns")
        for kept in parts
    ]
