"""All layouts of a system capture, and which of them a folder's streams have."""

from __future__ import annotations

from collections.abc import Iterator

from opprof.etl.sources.msprof import aicpu_layouts as aicpu
from opprof.etl.sources.msprof import ccu_layouts as ccu
from opprof.etl.sources.msprof import device_layouts as device
from opprof.etl.sources.msprof import host_layouts as host
from opprof.etl.sources.msprof import resource_layouts as resources
from opprof.etl.sources.msprof import sampled_layouts as sampled
from opprof.etl.sources.msprof.chips import scheduler_of
from opprof.etl.sources.msprof.line_layouts import SAMPLE_LINES
from opprof.etl.sources.msprof.metadata import Folder
from opprof.etl.sources.msprof.static_memory_layouts import STATIC_OP_MEM
from opprof.etl.sources.records.layout import CAPTURE_ID, FILE_ID, Field, Layout, Table

IN_HOST_FOLDER = (
    *host.HOST_LAYOUTS,
    resources.TASK_MEMORY_INFO,
    aicpu.MC2_COMM_INFO,
    STATIC_OP_MEM,
    *ccu.IN_HOST_FOLDER,
)
IN_DEVICE_FOLDER = (
    *device.DEVICE_LAYOUTS,
    *resources.SAMPLE_LAYOUTS,
    *sampled.SAMPLED_LAYOUTS,
    *aicpu.AICPU_LAYOUTS,
    *ccu.IN_DEVICE_FOLDER,
)
TEXT_TABLES = host.DICTIONARIES | resources.TEXT_SAMPLES
"""The streams that hold text, with their raw tables."""


def raw_tables() -> Iterator[Table]:
    device_id = Field("device_id", "i2", 0, "The device that wrote the record.")
    for layout in IN_HOST_FOLDER:
        yield from layout.tables((CAPTURE_ID, FILE_ID))
    for layout in IN_DEVICE_FOLDER:
        yield from layout.tables((CAPTURE_ID, device_id, FILE_ID))
    yield SAMPLE_LINES


def layouts_of(folder: Folder, stream_kind: str) -> list[Layout]:
    layouts = IN_HOST_FOLDER if folder.device_id is None else _of_device(folder)
    return [layout for layout in layouts if layout.stream == stream_kind]


def _of_device(folder: Folder) -> list[Layout]:
    scheduler, version = scheduler_of(folder), folder.text("info", "version")
    samples_cube, samples_vector = (
        folder.text("sample", f"{core}_profiling_mode") == "sample-based"
        for core in ("ai_core", "aiv")
    )
    unfit = device.CORE_COUNTERS if samples_cube else ()
    return [
        *(layout for layout in device.LAYOUTS_BY_SCHEDULER[scheduler] if layout not in unfit),
        *sampled.core_sample_layouts(scheduler, samples_cube, samples_vector),
        *sampled.sampled_layouts(scheduler, version),
        *resources.sample_layouts(version),
        *aicpu.aicpu_layouts(scheduler),
        *ccu.IN_DEVICE_FOLDER,
    ]
