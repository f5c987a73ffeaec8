"""The binary files of a `dump/` folder. A layout's `stream` is its file's name."""

from __future__ import annotations

from opprof.etl.sources.records.layout import Field, Layout, Tag, numbered

PASSES = "DeviceProf<N>.bin"
DURATION = "duration.bin"
TIME_STAMPS = "aic_timestamp.bin"

_HEAD = (
    Field("head", "u2", 0, "The record's type in bits 0 to 5."),
    Field("magic", "u2", 2, "0x6BD3, or 0 from the vendor's test generator."),
    Field("stream_word", "u2", 4, "The stream id, with flags."),
    Field("task_word", "u2", 6, "The task id, which the flags can exchange with the stream id."),
)
_BLOCK_TIMES = (
    Field("start_tick", "u8", 112, "When the block began."),
    Field("end_tick", "u8", 120, "When it ended."),
)
_TICK = Field("tick", "u8", 8, "When it happened.")

PASS_910B = Layout(
    "pass_records_910b",
    "One block's counters in one pass.",
    PASSES,
    128,
    (
        *_HEAD,
        Field("core_word", "u2", 20, "Bit 0 is set for a vector core; bits 1 to 7 number it."),
        Field("sub_block_id", "u2", 28, "Which of a mix kernel's vector blocks it is."),
        Field("block_id", "u2", 30, "The block."),
        Field("cycles", "u8", 32, "The cycles that the block took."),
        *numbered("counter", 8, "u8", 48, "The count in slot"),
        *_BLOCK_TIMES,
    ),
)
PASS_A5 = Layout(
    "pass_records_a5",
    "One block's counters in one pass, if its type is 0x29.",
    PASSES,
    128,
    (
        *_HEAD,
        Field("cycles", "u8", 8, "The cycles that the block took."),
        Field("core_word", "u2", 20, "Bit 0 is set for a vector core; bits 8 to 15 number it."),
        Field("sub_block_id", "u2", 24, "Which of a mix kernel's vector blocks it is."),
        Field("block_id", "u2", 26, "The block."),
        *numbered("counter", 10, "u8", 32, "The count in slot"),
        *_BLOCK_TIMES,
    ),
)
PASS_310P = Layout(
    "pass_records_310p",
    "The counters of all blocks together in one pass.",
    PASSES,
    128,
    (
        Field("cycles", "u8", 16, "The cycles of all blocks."),
        *numbered("counter", 8, "u8", 32, "The count in slot"),
    ),
)

_LOG = "The start or the end of a task in the last pass."
LOG_910B = Layout("launch_log_910b", _LOG, DURATION, 64, (*_HEAD, _TICK))
LOG_A5 = Layout("launch_log_a5", _LOG, DURATION, 32, (*_HEAD, _TICK))
LOG_310P = Layout(
    "launch_log_310p", _LOG, DURATION, 64, (Field("head", "u1", 0, "The type in bits 0-2."), _TICK)
)

L2_COUNTERS = Layout(
    "launch_l2_counters",
    "The whole chip's L2 cache counters.",
    "L2Cache.bin",
    72,
    numbered("counter", 8, "u8", 8, "The count in slot"),
)

MEMORY_TRANSFERS = Layout(
    "memory_transfers",
    "One transfer that an instrumented run saw.",
    "MemoryChart.bin",
    56,
    (
        Field("source_address", "u8", 0, "Where it read."),
        Field("target_address", "u8", 8, "Where it wrote."),
        Field("source_bytes", "u8", 16, "How much it read."),
        Field("target_bytes", "u8", 24, "How much it wrote."),
        Field("pc", "u8", 32, "The instruction."),
        Field("serial", "u8", 40, "Its number."),
        Field("block_id", "u2", 48, "The block. On A5, three times its core, and 0, 1 or 2."),
        Field("sub_block_id", "u2", 50, "The sub-block."),
        Field("source_space", "u1", 52, "0 L1, 1 L0A, 2 L0B, 3 L0C, 4 UB, 5 BT, 6 GM."),
        Field("target_space", "u1", 53, "As source_space."),
    ),
)

MARKS = Layout(
    "kernel_marks",
    "A time stamp that a kernel wrote.",
    TIME_STAMPS,
    24,
    (
        Field("tick", "u8", 0, "When it was written."),
        Field("block_word", "u4", 8, "The physical core in the high half, the block in the low."),
        Field("mark_id", "u4", 12, "An MC2 call, or from 0xFFFF up a user's mark."),
        Field("pc", "u8", 16, "The instruction."),
    ),
)
LCCL_MARKS = Layout(
    "lccl_marks",
    "A time stamp that an LCCL kernel wrote.",
    TIME_STAMPS,
    32,
    (
        Field("mark_id", "u4", 0, "The phase."),
        Field("block_word", "u4", 4, "A vector block, or 50 more than a cube block."),
        _TICK,
        Field("pc", "u8", 16, "The instruction."),
        Field("operation_type", "u4", 24, "The collective."),
        Field("reserved", "u4", 28, "Unused."),
    ),
)

_AICPU = "aicpu.bin"
_PAYLOAD = 24
_LEVEL = Field("level", "u2", 2, "6000 for the AI CPU.")


def _from(start: int, *fields: Field) -> tuple[Field, ...]:
    return (_LEVEL, *(field._replace(at=start + field.at) for field in fields))


COMM_TURNS = Layout(
    "comm_turns",
    "One turn of an MC2 kernel's communication.",
    _AICPU,
    256,
    _from(
        _PAYLOAD,
        *numbered("tick", 7, "u8", 0, "Boundary of the turn's phases, number"),
        Field("size_bytes", "u8", 56, "The length of the data."),
        Field("device_id", "u4", 64, "The device."),
        Field("stream_id", "u2", 68, "The stream."),
        Field("task_id", "u2", 70, "The task."),
        Field("turn_count", "u1", 73, "How many turns there are."),
        Field("turn", "u1", 74, "Which one this is."),
    ),
    when=Tag("u4", 4, 4),
)

_HCCL_TASK = (
    Field("item_id", "u8", 0, "A hash of the task's kind."),
    Field("tag", "u8", 8, "A hash of the collective's tag."),
    Field("group_hash", "u8", 16, "A hash of the group's name."),
    Field("local_rank", "u4", 24, "This rank."),
    Field("remote_rank", "u4", 28, "The other rank."),
    Field("rank_count", "u4", 32, "The ranks in the group."),
)
HCCL_TASKS = tuple(
    Layout(
        "paired_hccl_tasks",
        "One of the two HCCL tasks of a type 13 record, which is empty if it has no group.",
        _AICPU,
        256,
        _from(
            start,
            *_HCCL_TASK,
            Field("notify_id", "u8", 40, "The notification."),
            Field("estimated_us", "f8", 56, "The expected duration."),
            Field("size_bytes", "u8", 80, "What it moved."),
            Field("task_word", "u4", 88, "The task id, as in the log."),
            Field("stream_word", "u2", 96, "The stream id, as in the log."),
            Field("plane_id", "u2", 98, "The plane."),
            Field("data_type", "u1", 101, "The type of the data."),
            Field("link_type", "u1", 102, "The link."),
            Field("transport_type", "u1", 103, "The transport."),
        ),
        when=Tag("u4", 4, 13),
    )
    for start in (_PAYLOAD, _PAYLOAD + 116)
)
OLDER_HCCL_TASKS = Layout(
    "single_hccl_tasks",
    "The HCCL task of a type 6 record.",
    _AICPU,
    256,
    _from(
        _PAYLOAD,
        *_HCCL_TASK,
        Field("plane_id", "u4", 40, "The plane."),
        Field("notify_id", "u8", 48, "The notification."),
        Field("estimated_us", "f8", 64, "The expected duration."),
        Field("size_bytes", "u8", 88, "What it moved."),
        Field("data_type", "u4", 100, "The type of the data."),
        Field("link_type", "u4", 104, "The link."),
        Field("transport_type", "u4", 108, "The transport."),
        Field("task_word", "u4", 116, "The task id, as in the log."),
        Field("stream_word", "u2", 120, "The stream id, as in the log."),
    ),
    when=Tag("u4", 4, 6),
)

PASS_LAYOUTS = {"910B": PASS_910B, "310P": PASS_310P, "A5": PASS_A5}
LOG_LAYOUTS = {"910B": LOG_910B, "310P": LOG_310P, "A5": LOG_A5}
_ON_EVERY_CHIP = (L2_COUNTERS, MEMORY_TRANSFERS, COMM_TURNS, *HCCL_TASKS, OLDER_HCCL_TASKS)
LAYOUTS = (*PASS_LAYOUTS.values(), *LOG_LAYOUTS.values(), MARKS, LCCL_MARKS, *_ON_EVERY_CHIP)


def layouts_by_file(family: str, is_lccl: bool) -> dict[str, tuple[Layout, ...]]:
    marks = LCCL_MARKS if is_lccl else MARKS
    by_file: dict[str, tuple[Layout, ...]] = {}
    for layout in (PASS_LAYOUTS[family], LOG_LAYOUTS[family], marks, *_ON_EVERY_CHIP):
        by_file[layout.stream] = (*by_file.get(layout.stream, ()), layout)
    return by_file
