"""The source `kernel_code`. It has no captures of its own, and is a part of operator captures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from opprof.etl.sources.source import Source

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table

BINARY, START_ADDRESS = "aicore_binary.o", "pc_start_addr.txt"


def _tables() -> Iterable[Table]:
    from opprof.etl.sources.kernel_code.layouts import TABLES

    return TABLES


KERNEL_CODE = Source(name="kernel_code", kind="operator", tables=_tables, takes_step_marker=False)
