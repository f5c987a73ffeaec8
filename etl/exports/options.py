"""The options of `export` that its templates see, as `options`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from opprof.etl.exports.trace_cut import TraceCut

Format = Literal["csv", "json", "parquet"]
Arrows = Literal["host_to_device", "acl_to_npu"]


@dataclass(frozen=True)
class ExportOptions:
    format: Format = "csv"
    absolute_time: bool = False
    arrows: Arrows = "host_to_device"
    cut: TraceCut = field(default_factory=TraceCut)
    critical_path: bool = False
