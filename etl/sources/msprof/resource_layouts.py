"""Records of memory use and bandwidth, after `msparser/npu_mem/` and `msparser/hardware/`."""

from __future__ import annotations

from opprof.etl.sources.msprof.host_layouts import additional
from opprof.etl.sources.records.layout import Field, Layout

TASK_MEMORY_INFO = additional(
    "task_memory_info",
    "Device memory that the graph engine allocated or released for an op.",
    Field("address", "u8", 24, "Where the block begins."),
    Field("size_bytes", "i8", 32, "Size of the block; negative for a release."),
    Field("op_name_hash", "u8", 40, "Hash of the op's name."),
    Field("allocated_bytes", "u8", 48, "All that is allocated afterwards."),
    Field("reserved_bytes", "u8", 56, "All that is reserved afterwards."),
    Field("device_id", "u4", 64, "The device that has the memory."),
    Field("device_type", "u4", 68, "Code for the kind of device."),
)

_ELAPSED_DOC = "Time since the device's anchor, in version 1.0 of the format."


def _memory(table: str, stream: str, doc: str) -> Layout:
    fields = (
        Field("elapsed_us", "u4", 0, _ELAPSED_DOC),
        Field("event", "u4", 4, "0 for the process, 1 for the whole device."),
        Field("long_elapsed_us", "i8", 8, "The same time, in version 2.0 of the format."),
        Field("ddr_bytes", "u8", 16, "DDR in use."),
        Field("hbm_bytes", "u8", 24, "HBM in use."),
    )
    return Layout(table, doc, stream, 32, fields)


DEVICE_MEMORY = _memory("npu_mem", "npu_mem.data", "Samples of a device's memory use.")
PROCESS_MEMORY = _memory("npu_app_mem", "npu_mem.app", "Samples of the process's memory use.")

COMPONENT_MEMORY = Layout(
    "npu_module_mem",
    "Samples of the device memory that each software component holds.",
    "npu_module_mem.data",
    24,
    (
        Field("component_id", "u4", 0, "Code for the component."),
        Field("tick", "i8", 8, "Host counter when the sample was taken."),
        Field("reserved_bytes", "u8", 16, "Memory that the component holds."),
    ),
)

_ACCESSES = Field("access_count", "u8", 8, "Accesses of 32 bytes since the previous sample.")
_DIRECTION = Field("direction", "u4", 16, "0 for reads, else writes.")
_STACK = Field("stack_id", "u4", 20, "The HBM stack that was counted.")

HBM = Layout(
    "hbm",
    "Samples of HBM traffic, in version 1.0 of the format.",
    "hbm.data",
    24,
    (Field("elapsed_us", "i8", 0, _ELAPSED_DOC), _ACCESSES, _DIRECTION, _STACK),
)

HBM_V2 = Layout(
    "hbm_v2",
    "Samples of HBM traffic, in version 2.0 of the format.",
    "hbm.data",
    32,
    (
        _DIRECTION._replace(at=8),
        _STACK._replace(at=12),
        _ACCESSES._replace(at=16),
        Field("epoch_ns", "i8", 24, "Time since the Unix epoch."),
    ),
)

SAMPLE_LAYOUTS = (DEVICE_MEMORY, PROCESS_MEMORY, COMPONENT_MEMORY, HBM, HBM_V2)

TEXT_SAMPLES = {"hccs.data": "hccs"}
"""The sampled streams that hold text, with their raw tables."""


def sample_layouts(format_version: str) -> list[Layout]:
    """`format_version` is the `version` of a folder's info.json."""
    other = HBM if format_version == "2.0" else HBM_V2
    return [layout for layout in SAMPLE_LAYOUTS if layout is not other]
