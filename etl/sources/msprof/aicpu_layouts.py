"""Records of and about the AI CPU, after `prof_common.h` in CANN's runtime and
`msparser/add_info/` in Ascend/msprof."""

from __future__ import annotations

from dataclasses import replace

from opprof.etl.sources.msprof.host_layouts import API_EVENT, HCCL_INFO, HCCL_OP_INFO, additional
from opprof.etl.sources.records.layout import Field, Layout, Repeated, Tag

MC2_COMM_INFO = additional(
    "mc2_comm_info",
    "The streams on which the AI CPU communicates for a group. The host writes these.",
    Field("group_hash", "u8", 24, "Hash of the communication group's name."),
    Field("rank_count", "u4", 32, "Ranks in the group."),
    Field("local_rank", "u4", 36, "The device's rank in the group."),
    Field("user_rank", "u4", 40, "The device's rank in the job."),
    Field("kernel_stream_id", "u4", 44, "The stream of the kernels that do the communicating."),
    Field("count", "u4", 48, "Array slots in use."),
    repeated=Repeated(
        "mc2_comm_info_item",
        "The streams of mc2_comm_info records.",
        at=52,
        slots=8,
        size=4,
        fields=(Field("stream_id", "u4", 0, "A stream on which those kernels put tasks."),),
    ),
)


def _aicpu(type: int, table: str, doc: str, *fields: Field) -> Layout:
    header = (
        Field("level", "u2", 2, "The software layer that reported the record."),
        Field("thread_id", "u4", 8, "The reporting thread."),
        Field("tick", "i8", 16, "Device counter when the record was reported."),
    )
    when = Tag("u4", 4, type)
    return Layout(table, doc, "aicpu.data", 256, (*header, *fields), API_EVENT.magic, when)


def _stream_word(at: int, prefix: str = "") -> Field:
    return Field(f"{prefix}stream_word", "u2", at, "Half of an encoded stream and task.")


def _task_word(at: int, prefix: str = "", type: str = "u2") -> Field:
    return Field(f"{prefix}task_word", type, at, "The other half.")


AICPU_TIMING = _aicpu(
    0,
    "aicpu_timing",
    "Where an AI CPU kernel spent its time.",
    _stream_word(24),
    _task_word(26),
    Field("begin_tick", "i8", 40, "Device counter when the kernel began."),
    Field("compute_begin_us", "i8", 48, "The AI CPU's clock when computing began."),
    Field("copy_begin_us", "i8", 56, "The AI CPU's clock when copying began."),
    Field("copy_end_us", "i8", 64, "The AI CPU's clock when copying ended."),
    Field("end_tick", "i8", 80, "Device counter when the kernel ended."),
    Field("submit_tick", "i8", 96, "Device counter when the task was handed to the AI CPU."),
    Field("after_run_tick", "i8", 120, "Device counter when the AI CPU was done with it."),
    Field("dispatch_us", "u4", 132, "Time that dispatching took."),
)

AICPU_PIPELINE = _aicpu(
    1,
    "aicpu_pipeline",
    "How full a buffer was, in a data pipeline that runs on the device.",
    Field("action", "S16", 24, "What was done to the buffer."),
    Field("source", "S64", 40, "The iterator that has the buffer."),
    Field("item_index", "u8", 104, "The item's number."),
    Field("item_count", "u8", 112, "Items in the buffer."),
)

AICPU_STEP_POINT = _aicpu(
    2,
    "aicpu_step_point",
    "The start or the end of a run of a model that the AI CPU schedules.",
    Field("iteration", "u8", 24, "The run's number, which wraps at 65536."),
    Field("model_id", "u4", 32, "The model."),
    Field("point_id", "u2", 36, "0 for the start, 1 for the end."),
)

AICPU_QUEUE_WAIT = _aicpu(
    3,
    "aicpu_queue_wait",
    "A wait of `GetNext` for an item of its input queue. It is reported as the wait ends.",
    Field("node_tag", "u4", 24, "1 for `GetNext`, which is the only one known."),
    Field("item_count", "u8", 32, "Items in the queue."),
    Field("begin_us", "i8", 40, "The AI CPU's clock when the wait began."),
    Field("end_us", "i8", 48, "The AI CPU's clock when the wait ended."),
)


def _turn(type: int, table: str, doc: str, moments: dict[str, str]) -> Layout:
    ticks = (
        Field(f"{name}_tick", "i8", 24 + 8 * n, f"Device counter when {event}.")
        for n, (name, event) in enumerate(moments.items())
    )
    at = 24 + 8 * len(moments)
    return _aicpu(
        type,
        table,
        doc,
        *ticks,
        Field("size_bytes", "u8", at, "The turn's data."),
        Field("local_rank", "u4", at + 8, "The device's rank, though it is named as its id."),
        _stream_word(at + 12),
        _task_word(at + 14),
        Field("turn_count", "u1", at + 17, "Turns of the op."),
        Field("turn", "u1", at + 18, "This turn's number."),
    )


AICPU_COMMUNICATION_TURN = _turn(
    4,
    "aicpu_communication_turn",
    "The phases of one turn of a fused op's communication.",
    {
        "begin": "the turn began",
        "wait": "it began to wait for the cores' request",
        "plan": "it began to run the algorithm",
        "launch": "it began to put tasks on streams",
        "execute": "all tasks were on their streams",
        "finalize": "the tasks had run",
        "end": "the turn ended",
    },
)

AICPU_COMPUTE_TURN = _turn(
    5,
    "aicpu_compute_turn",
    "The phases of one turn of a fused op's computing.",
    {"begin": "it began to wait", "compute": "computing began", "end": "computing ended"},
)

AICPU_OP_INFO = _aicpu(
    10,
    "aicpu_op_info",
    "What a communication op that the AI CPU runs moves.",
    *(field for field in HCCL_OP_INFO.fields if field.at >= 24),
    Field("rank_count", "u4", 50, "Ranks in the group."),
    _stream_word(54),
    _task_word(56, type="u4"),
)

AICPU_FLIP = _aicpu(
    11,
    "aicpu_flip",
    "Moments when the ids of the tasks that the AI CPU puts on a stream began again.",
    _stream_word(24),
    _task_word(26),
    Field("flip_number", "u4", 28, "Wraps so far."),
)

AICPU_BOUNDARY = _aicpu(
    12,
    "aicpu_boundary",
    "The first or the last task that an AI CPU kernel put on its group's main stream.",
    _stream_word(24, "kernel_"),
    _task_word(26, "kernel_"),
    _stream_word(28),
    _task_word(30),
    Field("boundary", "u2", 32, "0 for the first task, 1 for the last."),
)


def _task_info(prefix: str, start: int) -> tuple[Field, ...]:
    as_on_host = {field.name: field.doc for field in HCCL_INFO.fields}
    docs = as_on_host | {
        "tick": "Device counter when the task was reported.",
        "stream_word": _stream_word(0).doc,
        "task_word": _task_word(0).doc,
    }
    places = {
        "name_hash": ("u8", 0),
        "tag_hash": ("u8", 8),
        "group_hash": ("u8", 16),
        "local_rank": ("u4", 24),
        "remote_rank": ("u4", 28),
        "rank_count": ("u4", 32),
        "stage": ("u4", 36),
        "notify_id": ("u8", 40),
        "tick": ("i8", 48),
        "estimated_us": ("f8", 56),
        "source_address": ("u8", 64),
        "destination_address": ("u8", 72),
        "size_bytes": ("u8", 80),
        "task_word": ("u4", 88),
        "stream_word": ("u2", 96),
        "plane_id": ("u2", 98),
        "reduce_op": ("u1", 100),
        "data_type": ("u1", 101),
        "link_type": ("u1", 102),
        "transport_type": ("u1", 103),
        "rdma_type": ("u1", 104),
        "role": ("u1", 105),
        "workflow": ("u1", 106),
    }
    return tuple(
        Field(prefix + name, type, start + at, docs[name]) for name, (type, at) in places.items()
    )


AICPU_TASK_INFO = _aicpu(
    13,
    "aicpu_task_info",
    "Two communication tasks that the AI CPU put on streams. One whose group is 0 is unused.",
    *_task_info("first_", 24),
    *_task_info("second_", 140),
)

_ON_EVERY_CHIP = (
    AICPU_TIMING,
    AICPU_PIPELINE,
    AICPU_STEP_POINT,
    AICPU_QUEUE_WAIT,
    AICPU_COMMUNICATION_TURN,
    AICPU_COMPUTE_TURN,
)
AICPU_LAYOUTS = (*_ON_EVERY_CHIP, AICPU_OP_INFO, AICPU_FLIP, AICPU_BOUNDARY, AICPU_TASK_INFO)


def _older(layout: Layout, kind: str, size: int, tag: Tag, **places: int) -> tuple[Layout, ...]:
    fields = tuple(f._replace(at=places[f.name]) for f in layout.fields if f.name in places)
    return tuple(
        replace(layout, stream=stream, size=size, fields=fields, magic=tag, when=None)
        for stream in (f"DATA_PREPROCESS.{kind}", f"DATA_PREPROCESS.dev.{kind}")
    )


OLDER_LAYOUTS = (
    *_older(
        AICPU_TIMING,
        "AICPU",
        128,
        Tag("u4", 0, 60 << 16 | 0x5A5A),
        stream_word=4,
        task_word=6,
        **{field.name: field.at - 24 for field in AICPU_TIMING.fields if field.at >= 40},
    ),
    # Its producer sets the tag, but not the magic number before it.
    *_older(
        AICPU_STEP_POINT,
        "AICPU_MODEL",
        64,
        Tag("u2", 2, 61),
        tick=8,
        iteration=16,
        model_id=24,
        point_id=28,
    ),
)
"""An older channel gives each type a stream, and no header. They fill the same tables."""


def aicpu_layouts(scheduler: str) -> tuple[Layout, ...]:
    """A 950 numbers communication tasks in another way, which is not decoded."""
    return _ON_EVERY_CHIP if scheduler == "wide_stars" else (*AICPU_LAYOUTS, *OLDER_LAYOUTS)
