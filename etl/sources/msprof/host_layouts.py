"""Records that the host writes, after `csrc/infrastructure/utils/prof_common.h` in Ascend/msprof.

Ticks are declared signed, so that SQL can subtract them.
"""

from __future__ import annotations

from opprof.etl.sources.records.layout import Field, Layout, Repeated, Tag, numbered

_MAGIC = Tag("u2", 0, 0x5A5A)
_SOURCE = (
    Field("level", "u2", 2, "The software layer that reported the record."),
    Field("type", "u4", 4, "With the level, a key into the type dictionary."),
    Field("thread_id", "u4", 8, "The reporting thread."),
)
_HEADER = (
    *_SOURCE,
    Field("data_length", "u4", 12, "Stated payload length, which producers may leave unset."),
    Field("tick", "i8", 16, "Host counter when the record was reported."),
)
_OP_NAME = Field("op_name_hash", "u8", 24, "Hash of the op's name.")
_COUNT = Field("count", "u4", 32, "Array slots in use.")


def _compact(kind: str, doc: str, *fields: Field) -> Layout:
    return Layout(kind, doc, f"compact.{kind}", 64, (*_HEADER, *fields), _MAGIC)


def additional(kind: str, doc: str, *fields: Field, repeated: Repeated | None = None) -> Layout:
    stream = f"additional.{kind}"
    return Layout(kind, doc, stream, 256, (*_HEADER, *fields), _MAGIC, repeated=repeated)


API_EVENT = Layout(
    "api_event",
    "API calls, and events that pair into calls.",
    "api_event.data",
    40,
    (
        *_SOURCE,
        Field("request_id", "u4", 12, "Request of an event; unset in an API call."),
        Field("begin_tick", "i8", 16, "Host counter when the call began or the event happened."),
        Field("end_tick", "i8", 24, "Host counter when the call ended; -1 marks an event."),
        Field("item_id", "u8", 32, "Hash of an op's name, a model id, or 0."),
    ),
    _MAGIC,
)

TASK_TRACK = _compact(
    "task_track",
    "Tasks that the runtime submitted to a device.",
    Field("device_word", "u2", 24, "Device id; bits 12 to 15 are 0 for an NPU and 1 for a DPU."),
    Field("stream_id", "u2", 26, "The stream that the task was put on."),
    Field("task_id", "u2", 28, "The task's number on its stream, which wraps."),
    Field(
        "flip_number",
        "u2",
        30,
        "Wraps so far, or 65535 for a destroyed stream; on a 950, high bits.",
    ),
    Field("task_type", "u8", 32, "A key into the type dictionary, at the runtime's level."),
    Field("kernel_name_hash", "u8", 40, "Hash of the kernel's name, or 0."),
    Field("block_count", "u2", 48, "Blocks launched, if data_length is 40."),
    Field("argument_bytes", "u2", 50, "Size of the kernel's arguments, if data_length is 40."),
    Field("launch_flags", "u1", 52, "Bits 0 to 2 are the mix ratio, if data_length is 40."),
    *numbered("simt_block", 3, "u2", 54, "Block size of a SIMT kernel in dimension"),
)

NODE_BASIC_INFO = _compact(
    "node_basic_info",
    "What op a launch is for.",
    _OP_NAME,
    Field("op_task_type", "u4", 32, "The kind of core that runs the op."),
    Field("op_type_hash", "u8", 36, "Hash of the op's type."),
    Field("block_count", "u2", 44, "Blocks launched on the main kind of core."),
    Field("mix_ratio", "u2", 46, "Blocks on the other kind of core for each main block."),
    Field("op_flag", "u4", 48, "1 if the op may use HF32, 0 if not; anything else is garbage."),
)

NODE_ATTR_INFO = _compact(
    "node_attr_info",
    "Attributes of a launched op.",
    _OP_NAME,
    Field("attribute_type", "u4", 32, "Always 0."),
    Field("attribute_hash", "u8", 36, "Hash of the attributes' text."),
)

HCCL_OP_INFO = _compact(
    "hccl_op_info",
    "What a communication op moves.",
    Field("flags", "u1", 24, "Bit 0 is relay and bit 1 is retry."),
    Field("data_type", "u1", 25, "HCCL's code for the element type."),
    Field("algorithm_hash", "u8", 26, "Hash of the algorithm's name."),
    Field("element_count", "u8", 34, "Elements moved."),
    Field("group_hash", "u8", 42, "Hash of the communication group's name."),
)

MEMCPY_INFO = _compact(
    "memcpy_info",
    "Sizes of asynchronous copies.",
    Field("total_bytes", "u8", 24, "Size of the whole copy."),
    Field("task_bytes", "u8", 32, "The most that one task copies."),
    Field("direction", "u2", 40, "Code for the source and the destination."),
)

EXPAND_STREAM_SPEC = _compact(
    "expand_stream_spec",
    "How the devices encode stream and task ids.",
    Field("is_expanded", "u1", 24, "1 for the expanded encoding."),
)

CAPTURE_STREAM_INFO = _compact(
    "capture_stream_info",
    "Streams whose tasks are recorded into a graph, and graphs that are destroyed.",
    Field("status", "u2", 24, "0 when a stream is created, 1 when its graph is destroyed."),
    Field("stream_id", "u2", 26, "The stream that the graph runs on."),
    Field("original_stream_id", "u2", 28, "The stream that was being captured."),
    Field("model_id", "u2", 30, "The runtime's number for the graph."),
    Field("device_id", "u2", 32, "The device."),
)

_TENSOR = (
    Field("role", "u4", 0, "0 for an input, 1 for an output."),
    Field("format", "u4", 4, "Bits 0 to 7 are the format, 8 to 23 the sub-format."),
    Field("data_type", "u4", 8, "Code for the element type."),
    *numbered("dim", 8, "u4", 12, "Length of dimension"),
)

TENSOR_INFO = additional(
    "tensor_info",
    "Up to five tensors of a launched op.",
    _OP_NAME,
    _COUNT,
    repeated=Repeated(
        "tensor_info_item",
        "The tensors of tensor_info records.",
        at=36,
        slots=5,
        size=44,
        fields=_TENSOR,
        interned=True,
    ),
)

CONTEXT_ID_INFO = additional(
    "context_id_info",
    "The sub-tasks of a launch: a list at the node level, a range at the communication level.",
    _OP_NAME,
    _COUNT,
    repeated=Repeated(
        "context_id_info_item",
        "The ids of context_id_info records.",
        at=36,
        slots=55,
        size=4,
        fields=(Field("context_id", "u4", 0, "A sub-task's number within its task."),),
    ),
)

GRAPH_ID_MAP = additional(
    "graph_id_map",
    "Names of loaded models.",
    Field("model_name_hash", "u8", 24, "Hash of the model's name."),
    Field("graph_id", "u4", 32, "The framework's number for the graph."),
    Field("model_id", "u4", 36, "The runtime's number for the model."),
)

FUSION_OP_INFO = additional(
    "fusion_op_info",
    "Ops that the graph compiler fused into one.",
    _OP_NAME,
    _COUNT,
    Field("input_bytes", "u8", 36, "Memory for inputs."),
    Field("output_bytes", "u8", 44, "Memory for outputs."),
    Field("weight_bytes", "u8", 52, "Memory for weights."),
    Field("workspace_bytes", "u8", 60, "Memory for the workspace."),
    Field("total_bytes", "u8", 68, "Memory in all."),
    repeated=Repeated(
        "fusion_op_info_item",
        "The original ops of fusion_op_info records.",
        at=76,
        slots=8,
        size=8,
        fields=(Field("op_name_hash", "u8", 0, "Hash of an original op's name."),),
    ),
)

HCCL_INFO = additional(
    "hccl_info",
    "One task of a communication op.",
    Field("name_hash", "u8", 24, "Hash of the task's name."),
    Field("tag_hash", "u8", 32, "Hash of the op's tag."),
    Field("group_hash", "u8", 40, "Hash of the communication group's name."),
    Field("local_rank", "u4", 48, "This device's rank in the group."),
    Field("remote_rank", "u4", 52, "The peer's rank in the group."),
    Field("rank_count", "u4", 56, "Ranks in the group."),
    Field("workflow", "u4", 60, "Code for the workflow mode."),
    Field("plane_id", "u4", 64, "The plane that the task runs on."),
    Field("context_id", "u4", 68, "The sub-task that this record describes."),
    Field("notify_id", "u8", 72, "The signal that is waited for or sent."),
    Field("stage", "u4", 80, "Stage of the algorithm."),
    Field("role", "u4", 84, "0 for the destination, 1 for the source."),
    Field("estimated_us", "f8", 88, "HCCL's estimate of the duration."),
    Field("source_address", "u8", 96, "Where the data is read."),
    Field("destination_address", "u8", 104, "Where the data is written."),
    Field("size_bytes", "u8", 112, "Bytes moved."),
    Field("reduce_op", "u4", 120, "Code for the reduction."),
    Field("data_type", "u4", 124, "HCCL's code for the element type."),
    Field("link_type", "u4", 128, "Code for the physical link."),
    Field("transport_type", "u4", 132, "Code for the transport."),
    Field("rdma_type", "u4", 136, "0 for an RDMA signal, 1 for an RDMA payload."),
)

LOGIC_STREAM_INFO = additional(
    "logic_stream_info",
    "The physical streams that a graph's logical stream was split into.",
    Field("logical_stream_id", "u4", 24, "The stream as the graph compiler numbers it."),
    _COUNT._replace(at=28),
    repeated=Repeated(
        "logic_stream_info_item",
        "The physical streams of logic_stream_info records.",
        at=32,
        slots=56,
        size=4,
        fields=(Field("stream_id", "u4", 0, "A stream that runs the logical one's tasks."),),
    ),
)


def _captured_op(table: str, stream: str, doc: str) -> Layout:
    fields = (
        Field("model_id", "u4", 24, "The graph."),
        Field("device_id", "u4", 28, "The device."),
        Field("stream_id", "u4", 32, "The stream that the graph runs the op on."),
        Field("task_id", "u4", 36, "The op's task."),
        Field("op_task_type", "u4", 40, "The kind of core that runs the op."),
        Field("block_count", "u2", 44, "Blocks launched on the main kind of core."),
        Field("mix_ratio", "u2", 46, "Blocks on the other kind of core for each main block."),
        _OP_NAME._replace(at=48),
        Field("op_type_hash", "u8", 56, "Hash of the op's type."),
        Field("attribute_hash", "u8", 64, "Hash of the attributes' text, or 0."),
        Field("op_flag", "u4", 80, "1 if the op may use HF32, 0 if not."),
        _COUNT._replace(at=84),
    )
    tensors = Repeated(f"{table}_item", f"The tensors of {table}.", 88, 3, 44, _TENSOR, True)
    return Layout(table, doc, stream, 256, (*_HEADER, *fields), _MAGIC, repeated=tensors)


CAPTURE_OP_INFO = _captured_op(
    "capture_op_info", "additional.capture_op_info", "An op that was recorded into a graph."
)
LONG_CAPTURE_OP_INFO = _captured_op(
    "long_capture_op_info",
    "variable.capture_op_info",
    "The same with any number of tensors. Each three of them have a row, one byte further on.",
)

MSPROFTX = additional(
    "msproftx",
    "A user's marker or range, or one segment of its text.",
    Field("info_type", "u2", 24, "0 for the older interface, 1 for mstx."),
    Field("segment", "u2", 26, "The place of this part of a long text."),
    Field("process_id", "u4", 36, "The process."),
    Field("marker_thread_id", "u4", 40, "The thread that made it."),
    Field("category", "u4", 44, "The user's category."),
    Field("event_type", "u4", 48, "0 marker, 1 push and pop, 2 start and end, 3 stream marker."),
    Field("payload_type", "i4", 52, "The user's type of payload."),
    Field("payload_value", "u8", 56, "The user's payload."),
    Field("begin_tick", "i8", 64, "Host counter when it began."),
    Field("end_tick", "i8", 72, "Host counter when it ended."),
    Field("mark_id", "u8", 80, "Ties its segments, and its points on the device, together."),
    Field("domain_hash", "u8", 88, "Hash of its domain's name."),
    Field("message_type", "i4", 96, "The user's type of message."),
    Field("message", "S156", 100, "Its text."),
)

HOST_LAYOUTS = (
    API_EVENT,
    TASK_TRACK,
    NODE_BASIC_INFO,
    NODE_ATTR_INFO,
    HCCL_OP_INFO,
    MEMCPY_INFO,
    EXPAND_STREAM_SPEC,
    TENSOR_INFO,
    CONTEXT_ID_INFO,
    GRAPH_ID_MAP,
    FUSION_OP_INFO,
    HCCL_INFO,
    CAPTURE_STREAM_INFO,
    LOGIC_STREAM_INFO,
    CAPTURE_OP_INFO,
    LONG_CAPTURE_OP_INFO,
    MSPROFTX,
)

REDUNDANT_STREAMS = (
    "compact.task_track_v2",
    "compact.capture_stream_info_v2",
    "compact.stream_sq_info",
    "additional.Multi_Thread",
    "additional.data_format_dic",
)
"""The first two repeat their older namesakes with wider ids. The others are bookkeeping."""

DICTIONARIES = {"additional.hash_dic": "hash_dic", "additional.type_info_dic": "type_info_dic"}
"""The streams that hold text, with their raw tables."""
