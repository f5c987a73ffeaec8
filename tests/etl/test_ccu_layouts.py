"""The layouts of the collective unit and of static memory, against bytes packed here."""

from struct import pack

import numpy as np
import pytest

from opprof.etl.sources.capture import CaptureFile
from opprof.etl.sources.msprof import ccu_layouts as ccu
from opprof.etl.sources.msprof.ccu_channels import read_channels
from opprof.etl.sources.msprof.static_memory_layouts import STATIC_OP_MEM
from opprof.etl.sources.msprof.streams import Run
from opprof.etl.sources.records.columns import to_columns

HEADER, OF_HEADER = pack("<HHIIIQ", 0x5A5A, 5500, 6, 77, 24, 1000), [5500, 6, 77, 24, 1000]
PEERS = pack("<16H16I", *range(100, 132))

# The size, the bytes, and the values of the fields in the order of their declaration.
RECORDS = {
    STATIC_OP_MEM: (256, HEADER + pack("<q5QI", -1, *range(2, 8)), [*OF_HEADER, -1, *range(2, 8)]),
    ccu.CCU_TASK_INFO: (
        256,
        HEADER + pack("<8xQQIIH2xIBxH", *range(1, 9)),
        [*OF_HEADER, *range(1, 9)],
    ),
    ccu.CCU_GROUP_INFO: (
        256,
        HEADER + pack("<8xQQII2xHIBxHx3BQ", *range(1, 13)) + PEERS,
        [*OF_HEADER, *range(1, 13), *range(100, 132)],
    ),
    ccu.CCU_WAIT_INFO: (
        256,
        HEADER + pack("<8xQQII2xHIBxH4xII", *range(1, 11)) + PEERS,
        [*OF_HEADER, *range(1, 11), *range(100, 132)],
    ),
    **dict.fromkeys(
        ccu.CCU_INSTRUCTIONS,
        (
            64,
            pack("<16HQHQQHHH", *range(115, 99, -1), 1, 2, 3, 4, 5, 6, 1),
            [*range(100, 116), 1, 2, 3, 4, 5, 65536 + 6],
        ),
    ),
}


@pytest.mark.parametrize("layout", RECORDS, ids=lambda layout: layout.table)
def test_layout_reads_bytes_packed_by_hand(layout):
    size, record, values = RECORDS[layout]
    data = np.frombuffer(record.ljust(size, b"\xee"), np.uint8)[None, :]

    (columns,) = to_columns(layout, data, {})

    assert layout.size == size
    assert [column[0] for column in columns.arrays.values()] == values


@pytest.mark.parametrize("layout", ccu.CCU_CHANNELS, ids=lambda layout: layout.table)
def test_a_record_of_channels_has_128_between_its_gaps(layout, tmp_path):
    def channels(first, count):
        return b"".join(pack("<Q3I", 2**32 + n, n, 1, 2) for n in range(first, first + count))

    gap = b"\xee" * 8
    record = b"".join(channels(first, 12) + gap * 2 for first in range(0, 120, 12))
    record += b"".join(gap * 3 + channels(first, 4) + gap * 3 for first in (120, 124))
    (path := tmp_path / "slice").write_bytes(record + record[:100])
    run = Run([CaptureFile(path, "slice", 2816 + 100, 0, 0)], starts_whole=True)

    block, issue = read_channels(run, layout)

    (columns,) = to_columns(layout, block.data, {})
    assert list(zip(*columns.arrays.values(), strict=True)) == [
        (2**32 + n, n, 1, 2, n) for n in range(128)
    ]
    assert (issue.code, issue.byte_offset) == ("cut_record", 2816)
