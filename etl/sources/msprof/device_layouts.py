"""Records that a device writes, after `msparser/` and `profiling_bean/` in Ascend/msprof."""

from __future__ import annotations

from itertools import chain

from opprof.etl.sources.records.layout import Field, Layout, Repeated, Tag, numbered

_MAGIC = Tag("u2", 2, 0x6BD3)
_TASK_HEADER = (
    Field("head", "u2", 0, "Bits 0 to 5 are the function, 6 to 9 a count, 10 to 15 the SQE type."),
    Field("stream_word", "u2", 4, "With task_word, encodes the stream and the task."),
    Field("task_word", "u2", 6, "With stream_word, encodes the stream and the task."),
)
_SUBTASK = (
    Field("subtask_word", "u2", 16, "The low byte is the sub-task type; bit 10 is overflow."),
    Field("context_id", "u2", 18, "A sub-task's number within its task."),
    Field(
        "ffts_word", "u2", 20, "Bit 0 is the core kind, 1 to 7 the core, 13 to 15 the FFTS type."
    ),
)
_TICK = Field("tick", "i8", 8, "Device counter when the record was written.")
_COUNTER_DOC = "Count of the event in slot"

STARS_SOC = Layout(
    "stars_soc",
    "Starts (function 0) and ends (1) of tasks, and starts (34) and ends (35) of sub-tasks.",
    "stars_soc.data",
    64,
    (*_TASK_HEADER, _TICK, *_SUBTASK, Field("ffts_thread_id", "u2", 22, "A sub-task's thread.")),
    _MAGIC,
)

FFTS_PROFILE = Layout(
    "ffts_profile",
    "Core counters for a task (function 40) or for one of its blocks (41).",
    "ffts_profile.data",
    128,
    (
        *_TASK_HEADER,
        *_SUBTASK,
        Field("sub_block_id", "u2", 28, "The part of the block that was counted."),
        Field("block_id", "u2", 30, "The block that was counted."),
        Field("cycles", "u8", 32, "Core cycles, summed over the blocks counted."),
        *numbered("counter", 8, "u8", 48, _COUNTER_DOC),
        Field("begin_tick", "i8", 112, "Device counter when counting began."),
        Field("end_tick", "i8", 120, "Device counter when counting ended."),
    ),
    _MAGIC,
)

_WIDE_HEADER = (_TASK_HEADER[0], Field("task_id", "u4", 4, "The task's number on its device."))

WIDE_STARS_SOC = Layout(
    "wide_stars_soc",
    "Starts (function 0) and ends (1) of tasks on a 950.",
    "stars_soc.data",
    32,
    (*_WIDE_HEADER, _TICK),
    _MAGIC,
)

WIDE_FFTS_PROFILE = Layout(
    "wide_ffts_profile",
    "Core counters on a 950, for one side of a task (function 42) or for one of its blocks (41).",
    "ffts_profile.data",
    128,
    (
        *_WIDE_HEADER,
        Field("cycles", "u8", 8, "Core cycles, summed over the blocks counted."),
        Field("flags", "u1", 17, "Bit 0 marks the main side, 1 a mix kernel and 2 overflow."),
        Field("core_kind", "u1", 20, "Bit 0 is set for vector cores."),
        Field("core_id", "u1", 21, "The core that was counted."),
        Field("sub_block_id", "u2", 24, "The part of the block that was counted."),
        Field("block_id", "u2", 26, "The block that was counted."),
        *numbered("counter", 10, "u8", 32, _COUNTER_DOC),
        Field("begin_tick", "i8", 112, "Device counter when counting began."),
        Field("end_tick", "i8", 120, "Device counter when counting ended."),
    ),
    _MAGIC,
)

HWTS = Layout(
    "hwts",
    "Starts (event 0) and ends (1) of tasks on a 910A or a 310P.",
    "hwts.data",
    64,
    (
        Field("head", "u1", 0, "Bits 0 to 2 are the event, and 4 to 7 a count."),
        Field("task_type", "u1", 1, "The scheduler's code for the task."),
        Field("task_id", "u2", 6, "The task's number on its stream."),
        _TICK,
        Field("stream_word", "u4", 16, "Bits 0 to 10 are the stream."),
    ),
    _MAGIC,
)

AICORE = Layout(
    "aicore",
    "Core counters for a task on a 910A or a 310P. The records have no time stamp.",
    "aicore.data",
    128,
    (
        Field("task_id", "u2", 6, "The task's number on its stream."),
        Field("cycles", "u8", 16, "Core cycles, summed over the blocks."),
        *numbered("counter", 8, "u8", 32, _COUNTER_DOC),
        Field("stream_word", "u4", 96, "Bits 0 to 10 are the stream."),
    ),
)

L2_CACHE = Layout(
    "l2_cache",
    "L2 cache counters for a task. The records have no time stamp.",
    "l2_cache.data",
    72,
    (
        Field("task_type", "u2", 0, "The scheduler's code for the task."),
        Field("stream_id", "u2", 2, "The stream that ran the task."),
        Field("task_id", "u2", 4, "The task's number on its stream."),
        *numbered("counter", 8, "u8", 8, _COUNTER_DOC),
    ),
)

_SOC_PART_DOC = "1 is the L2 cache, 2 the TLB, 3 the on-chip network and 4 page faults."
_SOC_TASK = (
    Field("task_type", "u2", 8, "The scheduler's code for the task."),
    Field("stream_id", "u2", 10, "The stream that ran the task."),
)

SOC_PMU = Layout(
    "soc_pmu",
    "What one part of the chip counted for a task. The records have no time stamp.",
    "socpmu.data",
    80,
    (
        *_SOC_TASK,
        Field("task_id", "u2", 12, "The task's number on its stream."),
        Field("part_code", "u2", 14, _SOC_PART_DOC),
        *numbered("counter", 8, "u8", 16, _COUNTER_DOC),
    ),
)

WIDE_SOC_PMU = Layout(
    "wide_soc_pmu",
    "What one part of a 950 counted for a task. The records have no time stamp.",
    "socpmu.data",
    80,
    (
        Field("part_code", "u2", 6, _SOC_PART_DOC),
        *_SOC_TASK,
        Field("task_id", "u4", 12, "The task's number on its device."),
        *numbered("counter", 8, "u8", 16, _COUNTER_DOC),
    ),
)


def _track(tag: int, table: str, doc: str, *fields: Field) -> Layout:
    header = (Field("mode", "u1", 0, "The scheduler's mode."), _TICK)
    stated_size = Tag("u2", 2, 40)
    return Layout(
        table, doc, "ts_track.data", 40, (*header, *fields), stated_size, when=Tag("u1", 1, tag)
    )


def _stream(at: int) -> Field:
    return Field("stream_id", "u2", at, "The stream that ran the task.")


def _task(at: int) -> Field:
    return Field("task_id", "u2", at, "The task's number on its stream.")


STEP_POINT = _track(
    10,
    "ts_step_point",
    "Points that a model passed in an iteration.",
    Field("iteration", "u8", 16, "The iteration's number."),
    Field("model_id", "u8", 24, "The model that was running."),
    _stream(32),
    _task(34),
    Field("point_id", "u2", 36, "Which point was passed."),
)

WIDE_STEP_POINT = _track(
    10,
    "ts_wide_step_point",
    "Points that a model passed in an iteration, on a 950.",
    *STEP_POINT.fields[2:4],
    Field("point_id", "u2", 32, "Which point was passed."),
    _stream(34),
    Field("task_id", "u4", 36, "The task's number on its device."),
)

COPY_STATE = _track(
    11,
    "ts_copy_state",
    "Progress of asynchronous copies.",
    _stream(16),
    _task(18),
    Field("state", "u1", 20, "0 is received, 1 started and 2 ended."),
)

TASK_STATE = _track(
    12,
    "ts_task_state",
    "Progress of tasks that the scheduler runs itself.",
    _stream(16),
    _task(18),
    Field("task_type", "u2", 20, "1 for an AI CPU task."),
    Field("state", "u1", 22, "0 is received, 1 started and 2 ended."),
)

FLIP = _track(
    14,
    "ts_flip",
    "Moments when a stream's task ids began again.",
    _stream(16),
    Field("flip_number", "u2", 18, "Wraps so far; 65535 marks a destroyed stream."),
    _task(22),
)

BLOCK_COUNT = _track(
    15,
    "ts_block_count",
    "Block counts that were decided on the device.",
    Field("stream_word", "u2", 16, "With task_word, encodes the stream and the task."),
    Field("task_word", "u2", 18, "With stream_word, encodes the stream and the task."),
    Field("block_count", "u2", 20, "Blocks launched on the main kind of core."),
    Field("mix_ratio", "u2", 22, "Blocks on the other kind of core for each main block."),
)


def _power(table: str, stream: str, doc: str) -> Layout:
    fields = (
        Field("count", "u4", 0, "Array slots in use."),
        Field("kind", "u4", 4, "In lpm_info, 0 is core MHz, 1 core mV and 2 bus mV."),
    )
    reading = (
        Field("tick", "i8", 0, "Device counter when the value took effect."),
        Field("value", "u4", 8, "The new value."),
    )
    readings = Repeated(f"{table}_item", f"The readings of {table} records.", 8, 55, 16, reading)
    return Layout(table, doc, stream, 888, fields, repeated=readings)


LPM_FREQ = _power("lpm_freq", "lpmFreqConv.data", "Core frequency, from older drivers.")
LPM_INFO = _power("lpm_info", "lpmInfoConv.data", "Core frequency and voltages.")

_ON_EVERY_CHIP = (L2_CACHE, COPY_STATE, TASK_STATE, FLIP, BLOCK_COUNT, LPM_FREQ, LPM_INFO)

LAYOUTS_BY_SCHEDULER = {
    "stars": (STARS_SOC, FFTS_PROFILE, SOC_PMU, STEP_POINT, *_ON_EVERY_CHIP),
    "wide_stars": (
        WIDE_STARS_SOC,
        WIDE_FFTS_PROFILE,
        WIDE_SOC_PMU,
        WIDE_STEP_POINT,
        *_ON_EVERY_CHIP,
    ),
    "hwts": (HWTS, AICORE, STEP_POINT, *_ON_EVERY_CHIP),
}
"""`sql/data/chips.csv` gives each chip's task scheduler."""

DEVICE_LAYOUTS = tuple(dict.fromkeys(chain(*LAYOUTS_BY_SCHEDULER.values())))
CORE_COUNTERS = (FFTS_PROFILE, WIDE_FFTS_PROFILE, AICORE)
