"""The options for operator captures that `load` and `plan` take."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

_COLLECTED = "Operator captures: options of msprof op"
_FILTERS = "Operator captures: filters"
_NOT_STORED = "Operator captures: settings that msprof op does not store"


def _option(panel: str, metavar: str | None, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


AicMetrics = Annotated[
    str | None,
    _option(
        _COLLECTED,
        "GROUP,...",
        "The metric groups that msprof op collects, such as Memory,PipeUtilization. By default, "
        "`load` detects the groups from the capture, and `plan` uses Default.",
    ),
]
ReplayMode = Annotated[
    Literal["kernel", "application", "range"] | None,
    _option(
        _COLLECTED,
        "MODE",
        "The replay mode of msprof op: kernel, application or range. By default, `load` detects "
        "the mode from the capture, and `plan` uses kernel.",
    ),
]
SocVersion = Annotated[
    str | None,
    _option(
        _COLLECTED,
        "NAME",
        "The chip that ran the kernels, such as Ascend910B4. By default, the chip is read from "
        "op_basic_info.txt. This option overrides that file only within the same chip family.",
    ),
]
CustomInput = Annotated[
    Path | None,
    _option(
        _COLLECTED,
        "FILE",
        "The JSON file for the --custom-input option of msprof op. Its mc2_trace_config object "
        "gives names to the timestamp marks in the trace.",
    ),
]
WarmUp = Annotated[
    int | None,
    _option(
        _COLLECTED,
        "N",
        "The number of times that msprof op runs a kernel before measuring it, from 0 to 500. "
        "Without this option, the default of msprof op applies.",
    ),
]
Mstx = Annotated[
    Literal["on", "off"] | None,
    _option(
        _COLLECTED,
        None,
        "With on, msprof op measures only the kernels inside mstx ranges. --mstx-include and "
        "--replay-mode range need --mstx on. The default is off.",
    ),
]
MstxInclude = Annotated[
    str | None,
    _option(
        _COLLECTED,
        "NAME|...",
        "Measure only inside the mstx ranges with these names, separated by |. Needs --mstx on. "
        "The default is all ranges.",
    ),
]
Kill = Annotated[
    Literal["on", "off"] | None,
    _option(
        _COLLECTED,
        None,
        "With on, msprof op stops the program as soon as the launches have been measured. The "
        "default is off.",
    ),
]

KernelName = Annotated[
    str | None,
    _option(
        _FILTERS,
        "NAME|...",
        "Select only the kernels whose names start with one of these patterns, such as 'Add|Mat*', "
        "where * matches any text. The default is all kernels.",
    ),
]
LaunchCount = Annotated[
    int | None,
    _option(
        _FILTERS,
        "N",
        "Select at most N matching launches on each device, from 1 to 5000. By default, `load` "
        "loads all launches, and msprof op measures 1.",
    ),
]
LaunchSkip = Annotated[
    int | None,
    _option(
        _FILTERS,
        "N",
        "Skip the first N launches on each device, before --kernel-name is applied. N is from 0 to "
        "1000, and the default is 0.",
    ),
]
CoreId = Annotated[
    str | None,
    _option(
        _FILTERS,
        "ID|...",
        "Select only the blocks with these ids, from 0 to 49, such as '0|1'. The totals of a "
        "launch still cover all blocks. The default is all blocks.",
    ),
]

Plan = Annotated[
    str | None,
    _option(
        _NOT_STORED,
        "NAME",
        "The event plan, which defines the hardware events that a release of msprof op counts in "
        "each pass: B10, B7, B6b or B6a for the 910B, P7 for the 310P, and A6, A6c, A6b or A6a for "
        "the A5. By default, `load` detects the plan, and `plan` uses the plan of the latest "
        "release.",
    ),
]
CoreMhz = Annotated[
    float | None,
    _option(
        _NOT_STORED,
        "MHZ",
        "The rated frequency of the AI Cores in MHz, such as 1800. By default, opprof uses Rated "
        "Freq from the capture, or the known frequency of the chip.",
    ),
]
Cores = Annotated[
    int | None,
    _option(
        _NOT_STORED,
        "N",
        "The number of Cube cores on the chip. By default, opprof uses the known number for the "
        "chip.",
    ),
]
TickKhz = Annotated[
    float | None,
    _option(
        _NOT_STORED,
        "KHZ",
        "The frequency of the chip's timestamp counter in kHz. By default, opprof calculates it "
        "from Task Duration(us) in the CSV files, or uses 50000 for the 910B, 38400 for the 310P "
        "and 1000000 for the A5.",
    ),
]
MemoryVendor = Annotated[
    Literal["default", "cj"] | None,
    _option(
        _NOT_STORED,
        "NAME",
        "The memory type, which determines the peak bandwidths: default or cj. Without this "
        "option, opprof detects the type from the usage rates in the CSV files, or uses default.",
    ),
]
BlockDim = Annotated[
    int | None,
    _option(
        _NOT_STORED,
        "N",
        "The number of blocks that were launched (Block Dim). Used only if neither "
        "op_basic_info.txt nor OpBasicInfo.csv has this number. The default is the number of "
        "blocks found in the data.",
    ),
]
