"""Each layout against bytes packed here, so that it and the writer cannot err alike."""

from struct import pack

import numpy as np
import pytest

from opprof.etl.sources.msprof import aicpu_layouts as aicpu
from opprof.etl.sources.msprof import resource_layouts as resources
from opprof.etl.sources.records.columns import to_columns


def header(type):
    return pack("<HHIIIQ", 0x5A5A, 6000, type, 77, 24, 1000)


def task_info(first):
    """Its fields count up from `first`, but for the reserved word."""
    values = range(first, first + 23)
    return pack("<3Q4I2Qd3QI4x2H7B9x", *values)


ON_HOST, ON_DEVICE = [6000, 6, 77, 24, 1000], [6000, 77, 1000]
MEMORY = (32, pack("<IIQQQ", 1, 2, 3, 4, 5), [1, 2, 3, 4, 5])

# The size, the bytes, and the values of the fields in the order of their declaration.
RECORDS = {
    resources.TASK_MEMORY_INFO: (
        256,
        header(6) + pack("<QqQQQII", 1, -2, 3, 4, 5, 6, 7),
        [*ON_HOST, 1, -2, 3, 4, 5, 6, 7],
    ),
    resources.DEVICE_MEMORY: MEMORY,
    resources.PROCESS_MEMORY: MEMORY,
    resources.COMPONENT_MEMORY: (24, pack("<I4xQQ", 1, 2, 3), [1, 2, 3]),
    resources.HBM: (24, pack("<QQII", 1, 2, 3, 4), [1, 2, 3, 4]),
    resources.HBM_V2: (32, pack("<8xIIQQ", 1, 2, 3, 4), [1, 2, 3, 4]),
    aicpu.MC2_COMM_INFO: (
        256,
        header(6) + pack("<Q5I2I", 1, 2, 3, 4, 5, 2, 21, 22),
        [*ON_HOST, 1, 2, 3, 4, 5, 2],
    ),
    aicpu.AICPU_TIMING: (
        256,
        header(0) + pack("<HH12x4Q8xQ8xQ16xQ4xI", *range(1, 11)),
        [*ON_DEVICE, *range(1, 11)],
    ),
    aicpu.AICPU_PIPELINE: (
        256,
        header(1) + pack("<16s64sQQ", b"Last dequeue\0old", b"i" * 64, 1, 2),
        [*ON_DEVICE, "Last dequeue", "i" * 64, 1, 2],
    ),
    aicpu.AICPU_STEP_POINT: (256, header(2) + pack("<QIH", 1, 2, 3), [*ON_DEVICE, 1, 2, 3]),
    aicpu.AICPU_QUEUE_WAIT: (
        256,
        header(3) + pack("<I4x3Q", 1, 2, 3, 4),
        [*ON_DEVICE, 1, 2, 3, 4],
    ),
    aicpu.AICPU_COMMUNICATION_TURN: (
        256,
        header(4) + pack("<8QIHHxBB", *range(1, 14)),
        [*ON_DEVICE, *range(1, 14)],
    ),
    aicpu.AICPU_COMPUTE_TURN: (
        256,
        header(5) + pack("<4QIHHxBB", *range(1, 10)),
        [*ON_DEVICE, *range(1, 10)],
    ),
    aicpu.AICPU_OP_INFO: (
        256,
        header(10) + pack("<BBQQQIHI", *range(1, 9)),
        [*ON_DEVICE, *range(1, 9)],
    ),
    aicpu.AICPU_FLIP: (256, header(11) + pack("<HHI", 1, 2, 3), [*ON_DEVICE, 1, 2, 3]),
    aicpu.AICPU_BOUNDARY: (256, header(12) + pack("<5H", *range(1, 6)), [*ON_DEVICE, *range(1, 6)]),
    aicpu.AICPU_TASK_INFO: (
        256,
        header(13) + task_info(1) + task_info(24),
        [*ON_DEVICE, *range(1, 47)],
    ),
}
HOST_LAYOUTS = (resources.TASK_MEMORY_INFO, aicpu.MC2_COMM_INFO)


@pytest.mark.parametrize(
    "layout",
    [*HOST_LAYOUTS, *resources.SAMPLE_LAYOUTS, *aicpu.AICPU_LAYOUTS],
    ids=lambda layout: layout.table,
)
def test_layout_reads_bytes_packed_by_hand(layout):
    size, record, values = RECORDS[layout]
    data = np.frombuffer(record.ljust(size, b"\xee"), np.uint8)[None, :]

    *items, columns = to_columns(layout, data, {})

    assert layout.size == size
    assert [column[0] for column in columns.arrays.values()] == values
    assert [list(item.arrays["stream_id"]) for item in items] == [[21, 22]] * len(items)
    assert all(tag.matches(data).all() for tag in (layout.magic, layout.when) if tag)
