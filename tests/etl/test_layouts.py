"""Each layout against bytes written out here, so that it and the writer cannot err alike."""

import numpy as np
import pytest

from opprof.etl.sources.msprof import device_layouts as device
from opprof.etl.sources.msprof import host_layouts as host
from opprof.etl.sources.records.columns import to_columns

# magic, level 10000, type 5, thread 77, data length 24, tick 0x0102030405
HOST = "5a5a 1027 05000000 4d000000 18000000 0504030201000000 "
HOST_FIELDS = {"level": 10000, "type": 5, "thread_id": 77, "data_length": 24, "tick": 0x0102030405}
TICK = "e803000000000000 "


def u32(*values):
    return " ".join(value.to_bytes(4, "little").hex() for value in values) + " "


def u64(*values):
    return " ".join(value.to_bytes(8, "little").hex() for value in values) + " "


def gap(length):
    return "ee" * length + " "


def numbered(name, values):
    return {f"{name}_{n}": value for n, value in enumerate(values)}


# fmt: off
RECORDS = {
    host.API_EVENT: (
        40, "5a5a 204e 03000300 4d000000 09000000 "
        "0a00000000000000 1400000000000000 ffffffffffffffff",
        {"level": 20000, "type": 0x30003, "thread_id": 77, "request_id": 9, "begin_tick": 10,
         "end_tick": 20, "item_id": 2**64 - 1},
    ),
    host.TASK_TRACK: (
        64, HOST + "0110 2e00 3412 0200 4200000000000000 0900000000000080 "
        "1400 8000 02 ee 0100 0200 0300",
        {**HOST_FIELDS, "device_word": 0x1001, "stream_id": 46, "task_id": 0x1234, "flip_number": 2,
         "task_type": 66, "kernel_name_hash": 2**63 + 9, "block_count": 20, "argument_bytes": 128,
         "launch_flags": 2, **numbered("simt_block", [1, 2, 3])},
    ),
    host.NODE_BASIC_INFO: (
        64, HOST + "0700000000000000 04000000 0800000000000000 14000200 01000000",
        {**HOST_FIELDS, "op_name_hash": 7, "op_task_type": 4, "op_type_hash": 8, "block_count": 20,
         "mix_ratio": 2, "op_flag": 1},
    ),
    host.NODE_ATTR_INFO: (
        64, HOST + "0700000000000000 00000000 0800000000000000",
        {**HOST_FIELDS, "op_name_hash": 7, "attribute_type": 0, "attribute_hash": 8},
    ),
    host.HCCL_OP_INFO: (
        64, HOST + "02 03 0700000000000000 0001000000000000 0900000000000000",
        {**HOST_FIELDS, "flags": 2, "data_type": 3, "algorithm_hash": 7, "element_count": 256,
         "group_hash": 9},
    ),
    host.MEMCPY_INFO: (
        64, HOST + "0010000000000000 0004000000000000 0200",
        {**HOST_FIELDS, "total_bytes": 4096, "task_bytes": 1024, "direction": 2},
    ),
    host.EXPAND_STREAM_SPEC: (64, HOST + "01", {**HOST_FIELDS, "is_expanded": 1}),
    host.TENSOR_INFO: (
        256, HOST + u64(7) + u32(2) + u32(0, 2, 1, 8, 1024, 0, 0, 0, 0, 0, 0)
        + u32(1, 29, 27, *range(1, 9)),
        {**HOST_FIELDS, "op_name_hash": 7, "count": 2, "list_offset": 0},
        {"role": 0, "format": 2, "data_type": 1, **numbered("dim", [8, 1024, 0, 0, 0, 0, 0, 0])},
        {"role": 1, "format": 29, "data_type": 27, **numbered("dim", range(1, 9))},
    ),
    host.CONTEXT_ID_INFO: (
        256, HOST + "0700000000000000 02000000 00000000 06000000",
        {**HOST_FIELDS, "op_name_hash": 7, "count": 2}, {"context_id": 0}, {"context_id": 6},
    ),
    host.GRAPH_ID_MAP: (
        256, HOST + "0700000000000000 02000000 03000000",
        {**HOST_FIELDS, "model_name_hash": 7, "graph_id": 2, "model_id": 3},
    ),
    host.FUSION_OP_INFO: (
        256, HOST + u64(7) + u32(2) + u64(10, 20, 30, 40, 100) + u64(8, 9),
        {**HOST_FIELDS, "op_name_hash": 7, "count": 2, "input_bytes": 10, "output_bytes": 20,
         "weight_bytes": 30, "workspace_bytes": 40, "total_bytes": 100},
        {"op_name_hash": 8}, {"op_name_hash": 9},
    ),
    host.HCCL_INFO: (
        256, HOST + u64(1, 2, 3) + u32(4, 5, 6, 7, 8, 9) + u64(10) + u32(11, 12)
        + "000000000000f83f " + u64(13, 14, 15) + u32(16, 17, 18, 19, 20),
        {**HOST_FIELDS, "name_hash": 1, "tag_hash": 2, "group_hash": 3, "local_rank": 4,
         "remote_rank": 5, "rank_count": 6, "workflow": 7, "plane_id": 8, "context_id": 9,
         "notify_id": 10, "stage": 11, "role": 12, "estimated_us": 1.5, "source_address": 13,
         "destination_address": 14, "size_bytes": 15, "reduce_op": 16, "data_type": 17,
         "link_type": 18, "transport_type": 19, "rdma_type": 20},
    ),
    device.STARS_SOC: (
        64, "6200 d36b 0580 2e00 " + TICK + "0600 0300 0080 0100",
        {"head": 0x62, "stream_word": 0x8005, "task_word": 46, "tick": 1000, "subtask_word": 6,
         "context_id": 3, "ffts_word": 0x8000, "ffts_thread_id": 1},
    ),
    device.FFTS_PROFILE: (
        128, "2900 d36b 2e00 0500 " + gap(8) + "0600 0300 0380 " + gap(6) + "0100 0200 " + u64(900)
        + gap(8) + u64(*range(11, 19)) + u64(1000, 2000),
        {"head": 41, "stream_word": 46, "task_word": 5, "subtask_word": 6, "context_id": 3,
         "ffts_word": 0x8003, "sub_block_id": 1, "block_id": 2, "cycles": 900,
         **numbered("counter", range(11, 19)), "begin_tick": 1000, "end_tick": 2000},
    ),
    device.L2_CACHE: (
        72, "0100 2f00 0500 " + gap(2) + u64(*range(11, 19)),
        {"task_type": 1, "stream_id": 47, "task_id": 5, **numbered("counter", range(11, 19))},
    ),
    device.SOC_PMU: (
        80, gap(8) + "0100 2f00 0500 0200 " + u64(*range(11, 19)),
        {"task_type": 1, "stream_id": 47, "task_id": 5, "part_code": 2,
         **numbered("counter", range(11, 19))},
    ),
    device.WIDE_SOC_PMU: (
        80, gap(6) + "0400 0100 2f00 05000100 " + u64(*range(11, 19)),
        {"part_code": 4, "task_type": 1, "stream_id": 47, "task_id": 65541,
         **numbered("counter", range(11, 19))},
    ),
    device.STEP_POINT: (
        40, "01 0a 2800 " + gap(4) + TICK + u64(3, 1) + "0200 0500 0400",
        {"mode": 1, "tick": 1000, "iteration": 3, "model_id": 1, "stream_id": 2, "task_id": 5,
         "point_id": 4},
    ),
    device.COPY_STATE: (
        40, "01 0b 2800 " + gap(4) + TICK + "0200 0500 01",
        {"mode": 1, "tick": 1000, "stream_id": 2, "task_id": 5, "state": 1},
    ),
    device.TASK_STATE: (
        40, "01 0c 2800 " + gap(4) + TICK + "0200 0500 0100 02",
        {"mode": 1, "tick": 1000, "stream_id": 2, "task_id": 5, "task_type": 1, "state": 2},
    ),
    device.FLIP: (
        40, "01 0e 2800 " + gap(4) + TICK + "2e00 ffff 6200 0300",
        {"mode": 1, "tick": 1000, "stream_id": 46, "flip_number": 65535, "task_id": 3},
    ),
    device.BLOCK_COUNT: (
        40, "01 0f 2800 " + gap(4) + TICK + "2e00 0500 14000200",
        {"mode": 1, "tick": 1000, "stream_word": 46, "task_word": 5, "block_count": 20,
         "mix_ratio": 2},
    ),
    **dict.fromkeys((device.LPM_FREQ, device.LPM_INFO), (
        888, "02000000 01000000 " + TICK + "20030000 " + gap(4) + u64(2000) + "08070000",
        {"count": 2, "kind": 1}, {"tick": 1000, "value": 800}, {"tick": 2000, "value": 1800},
    )),
    host.CAPTURE_STREAM_INFO: (
        64, HOST + "0100 0900 0200 0700 0300",
        {**HOST_FIELDS, "status": 1, "stream_id": 9, "original_stream_id": 2, "model_id": 7,
         "device_id": 3},
    ),
    host.LOGIC_STREAM_INFO: (
        256, HOST + u32(5, 2, 101, 102),
        {**HOST_FIELDS, "logical_stream_id": 5, "count": 2}, {"stream_id": 101}, {"stream_id": 102},
    ),
    **dict.fromkeys((host.CAPTURE_OP_INFO, host.LONG_CAPTURE_OP_INFO), (
        256, HOST + u32(7, 1, 9, 4, 2) + "0800 0200 " + u64(11, 12, 13) + gap(8) + u32(1, 1)
        + u32(1, 29, 27, *range(1, 9)),
        {**HOST_FIELDS, "model_id": 7, "device_id": 1, "stream_id": 9, "task_id": 4,
         "op_task_type": 2, "block_count": 8, "mix_ratio": 2, "op_name_hash": 11,
         "op_type_hash": 12, "attribute_hash": 13, "op_flag": 1, "count": 1, "list_offset": 0},
        {"role": 1, "format": 29, "data_type": 27, **numbered("dim", range(1, 9))},
    )),
    host.MSPROFTX: (
        256, HOST + "0100 0200 " + gap(8) + u32(40, 41, 3, 2, 4) + u64(5, 1000, 2000, 6, 7)
        + u32(8) + "68 c3a9 00",
        {**HOST_FIELDS, "info_type": 1, "segment": 2, "process_id": 40, "marker_thread_id": 41,
         "category": 3, "event_type": 2, "payload_type": 4, "payload_value": 5, "begin_tick": 1000,
         "end_tick": 2000, "mark_id": 6, "domain_hash": 7, "message_type": 8, "message": "hé"},
    ),
    device.WIDE_STARS_SOC: (
        32, "0108 d36b 05000100 " + TICK, {"head": 0x801, "task_id": 65541, "tick": 1000},
    ),
    device.WIDE_FFTS_PROFILE: (
        128, "2a00 d36b 05000100 " + u64(900) + "ee 03 eeee 01 09 eeee 0100 0200 " + gap(4)
        + u64(*range(11, 21)) + u64(1000, 2000),
        {"head": 42, "task_id": 65541, "cycles": 900, "flags": 3, "core_kind": 1, "core_id": 9,
         "sub_block_id": 1, "block_id": 2, **numbered("counter", range(11, 21)),
         "begin_tick": 1000, "end_tick": 2000},
    ),
    device.WIDE_STEP_POINT: (
        40, "01 0a 2800 " + gap(4) + TICK + u64(3, 1) + "0400 0200 05000100",
        {"mode": 1, "tick": 1000, "iteration": 3, "model_id": 1, "point_id": 4, "stream_id": 2,
         "task_id": 65541},
    ),
    device.HWTS: (
        64, "31 09 d36b eeee 0500 " + TICK + u32(2),
        {"head": 0x31, "task_type": 9, "task_id": 5, "tick": 1000, "stream_word": 2},
    ),
    device.AICORE: (
        128, gap(6) + "0500 " + gap(8) + u64(900) + gap(8) + u64(*range(11, 19)) + u32(2),
        {"task_id": 5, "cycles": 900, **numbered("counter", range(11, 19)), "stream_word": 2},
    ),
}
# fmt: on


def decode(layout, *records):
    data = np.frombuffer(b"".join(records), np.uint8).reshape(len(records), -1)
    offsets = np.arange(len(records)) * layout.size
    return {
        block.table: [
            dict(zip(block.arrays, row, strict=True))
            for row in zip(*block.arrays.values(), strict=True)
        ]
        for block in to_columns(layout, data, {"stream_offset": offsets})
    }


@pytest.mark.parametrize(
    "layout", [*host.HOST_LAYOUTS, *device.DEVICE_LAYOUTS], ids=lambda x: x.table
)
def test_layout_reads_bytes_written_by_hand(layout):
    size, text, fields, *items = RECORDS[layout]
    record = bytes.fromhex(text).ljust(size, b"\xee")

    tables = decode(layout, record)

    assert layout.size == size
    assert tables.pop(layout.table) == [{"stream_offset": 0, **fields}]
    slots = [{"stream_offset": 0, "slot": slot, **item} for slot, item in enumerate(items)]
    assert list(tables.values()) == ([slots] if items else [])
    for tag in filter(None, (layout.magic, layout.when)):
        assert tag.matches(np.frombuffer(record, np.uint8)[None, :]).all()


def test_equal_tensor_lists_are_stored_once_whatever_garbage_follows_them():
    def record(length, garbage):
        return bytes.fromhex(HOST + u64(7) + u32(1, 0, 2, 1, length, *[0] * 7)).ljust(256, garbage)

    tables = decode(host.TENSOR_INFO, record(8, b"a"), record(9, b"b"), record(8, b"c"))

    assert [row["list_offset"] for row in tables["tensor_info"]] == [0, 256, 0]
    assert [(row["stream_offset"], row["dim_0"]) for row in tables["tensor_info_item"]] == [
        (0, 8),
        (256, 9),
    ]


def test_a_count_beyond_the_array_reads_only_the_array():
    record = bytes.fromhex(HOST + u64(7) + u32(2**32 - 1)).ljust(256, b"\1")

    assert len(decode(host.CONTEXT_ID_INFO, record)["context_id_info_item"]) == 55
