"""Records of the CCU, the collective unit on each of a 950's two dies.

The host's are after `profiling_handler.h` in CANN's hcomm, and the device's after `ccu_bean.py` in
Ascend/msprof.
"""

from __future__ import annotations

from opprof.etl.sources.msprof.host_layouts import additional
from opprof.etl.sources.records.layout import Field, Layout, numbered

DIES = (0, 1)
PEERS = 16


def _on_host(kind: str, doc: str, *fields: Field) -> Layout:
    shared = (
        Field("name_hash", "u8", 32, "Hash of the name of what is described."),
        Field("group_hash", "u8", 40, "Hash of the communication group's name."),
        Field("local_rank", "u4", 48, "The device's rank in the group."),
        Field("rank_count", "u4", 52, "Ranks in the group."),
    )
    return additional(kind, doc, *shared, *fields)


def _task(stream_at: int) -> tuple[Field, ...]:
    return (
        Field("stream_id", "u2", stream_at, "The task's stream."),
        Field("task_id", "u4", 60, "The task's number on its device."),
        Field("die_id", "u1", 64, "The die whose unit runs it."),
        Field("instruction_id", "u2", 66, "The instruction's place in the unit's program."),
    )


_PEERS = (
    *numbered("channel", PEERS, "u2", 80, "The channel, or 65535, in slot"),
    *numbered("peer", PEERS, "u4", 112, "The rank at the other end, or 4294967295, in slot"),
)

CCU_TASK_INFO = _on_host("ccu_task_info", "A mission: the program that a task runs.", *_task(56))

CCU_GROUP_INFO = _on_host(
    "ccu_group_info",
    "What a loop group of a mission moves.",
    *_task(58),
    Field("reduce_op", "u1", 69, "Code for the reduction; 255 if there is none."),
    Field("input_type", "u1", 70, "Code for the element type that is read."),
    Field("output_type", "u1", 71, "Code for the element type that is written."),
    Field("size_bytes", "u8", 72, "The size of its input."),
    *_PEERS,
)

CCU_WAIT_INFO = _on_host(
    "ccu_wait_signal_info",
    "What a wait of a mission waits for.",
    *_task(58),
    Field("event_id", "u4", 72, "The register that takes the signals."),
    Field("mask", "u4", 76, "A bit for each signal that is waited for."),
    *_PEERS,
)

_INSTRUCTION = (
    *(
        Field(f"signal_{n}", "u2", 2 * (PEERS - 1 - n), f"Ticks until rank {n}'s signal, over 4.")
        for n in range(PEERS)
    ),
    Field("wait_tick", "i8", 32, "Device counter when the wait began; 0 if this is none."),
    Field("wait_id", "u2", 40, "The wait's place in the unit's program."),
    Field("loop_end_tick", "i8", 42, "Device counter when the loop group ended."),
    Field("loop_tick", "i8", 50, "Device counter when the loop group began; 0 if this is none."),
    Field("loop_id", "u2", 58, "The loop group's place in the unit's program."),
    Field("task_id", "u4", 60, "The task's number on its device."),
)
CCU_INSTRUCTIONS = tuple(
    Layout(f"ccu{n}_instr", f"Loop groups and waits of die {n}.", f"ccu{n}.instr", 64, _INSTRUCTION)
    for n in DIES
)

_CHANNEL = (
    Field("tick", "i8", 0, "Device counter when the channel was read."),
    Field("mean_ticks", "u4", 8, "The mean delay of a packet of 4 KiB."),
    Field("min_ticks", "u4", 12, "The shortest delay."),
    Field("max_ticks", "u4", 16, "The longest delay."),
    Field("channel_id", "u1", 20, "The channel, which follows from the place in the file."),
)
CCU_CHANNELS = tuple(
    Layout(f"ccu{n}_stat", f"Delays on the channels of die {n}.", f"ccu{n}.stat", 21, _CHANNEL)
    for n in DIES
)
"""Of the rows that `ccu_channels.py` cuts out."""

IN_HOST_FOLDER = (CCU_TASK_INFO, CCU_GROUP_INFO, CCU_WAIT_INFO)
IN_DEVICE_FOLDER = (*CCU_INSTRUCTIONS, *CCU_CHANNELS)
