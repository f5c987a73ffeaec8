"""The options for operator captures that `load` and `plan` take."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

_COLLECTED = "Operator captures: how msprof op runs"
_FILTERS = "Operator captures: filters"
_NOT_STORED = "Operator captures: what a dump does not store"


def _option(panel: str, metavar: str | None, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


AicMetrics = Annotated[
    str | None, _option(_COLLECTED, "GROUP,...", "The groups, such as Memory,PipeUtilization.")
]
ReplayMode = Annotated[
    Literal["kernel", "application", "range"] | None,
    _option(_COLLECTED, "MODE", "kernel, application or range."),
]
SocVersion = Annotated[
    str | None, _option(_COLLECTED, "NAME", "The chip, if op_basic_info.txt does not name it.")
]
CustomInput = Annotated[
    Path | None, _option(_COLLECTED, "FILE", "JSON with names for the trace's marks.")
]
WarmUp = Annotated[int | None, _option(_COLLECTED, "N", "Runs before measuring, from 0 to 500.")]
Mstx = Annotated[
    Literal["on", "off"] | None, _option(_COLLECTED, None, "Measure only inside mstx ranges.")
]
MstxInclude = Annotated[str | None, _option(_COLLECTED, "NAME|...", "Only these mstx ranges.")]
Kill = Annotated[
    Literal["on", "off"] | None, _option(_COLLECTED, None, "Stop the program once it is measured.")
]

KernelName = Annotated[
    str | None, _option(_FILTERS, "NAME|...", "Only kernels whose names begin so. * is any text.")
]
LaunchCount = Annotated[int | None, _option(_FILTERS, "N", "At most N launches on each device.")]
LaunchSkip = Annotated[int | None, _option(_FILTERS, "N", "Skip each device's first N launches.")]
CoreId = Annotated[str | None, _option(_FILTERS, "ID|...", "Only these blocks, from 0 to 49.")]

Plan = Annotated[str | None, _option(_NOT_STORED, "NAME", "The release's event plan, such as B10.")]
CoreMhz = Annotated[float | None, _option(_NOT_STORED, "MHZ", "The cores' rated frequency.")]
Cores = Annotated[int | None, _option(_NOT_STORED, "N", "The chip's cube cores.")]
TickKhz = Annotated[float | None, _option(_NOT_STORED, "KHZ", "The rate of the chip's clock.")]
MemoryVendor = Annotated[
    Literal["default", "cj"] | None,
    _option(_NOT_STORED, "NAME", "default or cj, which have other peak bandwidths."),
]
BlockDim = Annotated[
    int | None, _option(_NOT_STORED, "N", "The blocks launched, if op_basic_info.txt is lost.")
]
