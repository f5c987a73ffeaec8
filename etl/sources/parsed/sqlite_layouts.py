"""What is read from the vendor's SQLite files, under the spellings of each version of the schema.

A column whose name ends in `_text` is an id in `STRING_IDS`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from opprof.etl.engine.reference import reference_table
from opprof.etl.sources.parsed import layouts
from opprof.etl.sources.parsed.databases import SqliteTable
from opprof.etl.sources.text.columns import Column, TextLayout, Type, column


def _spelled(name: str, type: Type, spellings: str) -> Column:
    """Files from before May 2024 spell `deviceId` as `device_id`, and so on."""
    older = re.sub("([A-Z])", r"_\1", spellings).lower()
    return Column(name, type, (*spellings.split(), *older.split()))


def _integers(**spellings: str) -> tuple[Column, ...]:
    return tuple(_spelled(name, "integer", each) for name, each in spellings.items())


def _table(names: str, *columns: Column, **integers: str) -> SqliteTable:
    columns += _integers(**integers)
    first, *others = names.split()
    return SqliteTable(
        (first, *others), TextLayout(f"sqlite_{first.lower()}", f"`{first}`.", columns)
    )


_SPAN = {"start_ns": "startNs", "end_ns": "endNs"}
_SAMPLE = {"device_id": "deviceId", "at_ns": "timestampNs"}
_TASK = {"global_task_id": "globalTaskId"}
_HOST = {"global_tid": "globalTid", "connection_id": "connectionId"}

_STRINGS = _table("STRING_IDS", column("value", "text"), id="id")
_ENUMS = [
    _table(f"ENUM_{name}", column("name", "text"), id="id")
    for name in ("HCCL_DATA_TYPE", "HCCL_LINK_TYPE", "HCCL_TRANSPORT_TYPE", "MODULE")
]

_PYTORCH_API = _table(
    "PYTORCH_API",
    **_SPAN,
    **_HOST,
    name_text="name",
    type="type",
    sequence_number="sequenceNumber",
    forward_thread="fwdThreadId",
    input_types_text="inputDtypes",
    input_shapes_text="inputShapes",
    callchain_id="callchainId",
)
_CANN_API = _table("CANN_API", **_SPAN, **_HOST, name_text="name", type="type")
_TASKS = _table(
    "TASK",
    **_SPAN,
    **_TASK,
    device_id="deviceId",
    connection_id="connectionId",
    pid="globalPid",
    type_text="taskType",
    context_id="contextId",
    stream_id="streamId",
    task_id="taskId",
    model_id="modelId",
)
_COLLECTIVES = _table(
    "COMMUNICATION_OP COMMUNICATE_OP",
    **_SPAN,
    op_id="opId",
    name_text="opName",
    type_text="opType",
    group_name_text="groupName",
    algorithm_text="algType",
    connection_id="connectionId",
    device_id="deviceId",
    relay="relay",
    retry="retry",
    data_type="dataType",
    element_count="count",
    rank_count="rankSize",
)

OF_FRAMEWORK = (
    _STRINGS,
    _PYTORCH_API,
    _table("CONNECTION_IDS", id="id", connection_id="connectionId"),
    # A frame is an id in `STRING_IDS`, or before April 2024 the text itself.
    _table("PYTORCH_CALLCHAINS", column("frame", "text", "stack"), id="id", depth="stackDepth"),
    _table("GC_RECORD", **_SPAN, global_tid="globalTid"),
    _table(
        "MEMORY_RECORD",
        component_text="component",
        device_id="deviceId",
        at_ns="timestamp timeStamp",
        allocated_bytes="totalAllocated",
        reserved_bytes="totalReserved",
    ),
    _table(
        "OP_MEMORY",
        name_text="name",
        device_id="deviceId",
        size_bytes="size",
        start_ns="allocationTime",
        end_ns="releaseTime",
        reusable_ns="activeReleaseTime",
        allocated_bytes="allocationTotalAllocated",
        reserved_bytes="allocationTotalReserved",
        release_allocated_bytes="releaseTotalAllocated",
        release_reserved_bytes="releaseTotalReserved",
    ),
)

OF_TIMELINE = (
    *OF_FRAMEWORK,
    *_ENUMS,
    _CANN_API,
    _TASKS,
    _COLLECTIVES,
    _table("STEP_TIME", **_SPAN, step_id="id"),
    _table("SESSION_TIME_INFO", start_ns="startTimeNs", end_ns="endTimeNs"),
    _table(
        "HOST_INFO", column("hostname", "text", "hostName"), column("host_uid", "text", "hostUid")
    ),
    _table("NPU_INFO", column("chip", "text", "name"), device_id="id"),
    _table("RANK_DEVICE_MAP", rank="rankId", device_id="deviceId"),
    _table(
        "COMPUTE_TASK_INFO",
        **_TASK,
        name_text="name",
        op_type_text="opType",
        task_type_text="taskType",
        # Where there are both, `blockDim` is a text.
        block_count="blockNum blockDim",
        mix_block_count="mixBlockNum mixBlockDim",
        op_state_text="opState",
        hf32_text="hf32Eligible",
        attributes_text="attrInfo",
        input_shapes_text="inputShapes",
        input_data_types_text="inputDataTypes",
        input_formats_text="inputFormats",
        output_shapes_text="outputShapes",
        output_data_types_text="outputDataTypes",
        output_formats_text="outputFormats",
    ),
    _table(
        "COMMUNICATION_SCHEDULE_TASK_INFO",
        **_TASK,
        name_text="name",
        op_type_text="opType",
        task_type_text="taskType",
    ),
    _table("TASK_PMU_INFO", column("value", "number"), **_TASK, name_text="name"),
    _table("MEMCPY_INFO", **_TASK, size_bytes="size", operation="memcpyOperation"),
    _table(
        "COMMUNICATION_TASK_INFO",
        column("notify_id", "text", "notifyId"),
        column("bytes_per_s", "number", "bandwidth"),
        **_TASK,
        op_id="opId",
        type_text="taskType",
        plane_id="planeId",
        local_rank="srcRank",
        remote_rank="dstRank",
        transport="transportType",
        link="linkType",
        data_type="dataType",
        size_bytes="size",
        is_master="isMaster",
    ),
    _table(
        "MSTX_EVENTS",
        **_SPAN,
        **_HOST,
        type="eventType",
        message_text="message",
        domain_text="domainId",
    ),
    _table("OSRT_API", **_SPAN, name_text="name", global_tid="globalTid"),
    _table(
        "SAMPLE_PMU_SUMMARY",
        column("value", "number"),
        device_id="deviceId",
        metric_text="metric",
        core_id="coreId",
        core_type_text="coreType",
    ),
    _table("AICORE_FREQ", **_SAMPLE, mhz="freq", die_id="dieId"),
    _table("CCU", **_SPAN, device_id="deviceId", name_text="name", arguments_text="args"),
    _table("NPU_MEM", **_SAMPLE, owner_text="type", ddr_bytes="ddr", hbm_bytes="hbm"),
    _table("NPU_MODULE_MEM", **_SAMPLE, module_id="moduleId", reserved_bytes="totalReserved"),
    _table(
        "NPU_OP_MEM",
        **_SAMPLE,
        name_text="operatorName",
        type_text="type",
        address="addr",
        size_bytes="size",
        global_tid="globalTid",
        allocated_bytes="totalAllocate",
        reserved_bytes="totalReserve",
    ),
)

SAMPLES = TextLayout(
    "sqlite_samples",
    "The cells of the tables that `sql/data/sample_tables.csv` lists.",
    (
        *_integers(**_SAMPLE),
        column("component", "integer", "A number, or an id in `STRING_IDS`."),
        column("variant", "integer", "Likewise."),
        column("table_name", "text"),
        column("column_name", "text"),
        column("value", "number"),
    ),
)


def sampled_tables() -> Iterator[SqliteTable]:
    for table in reference_table("sample_tables"):
        name = table["table_name"]
        own = {"component": table["component_column"], "variant": table["variant_column"]}
        cells = (row for row in reference_table("sample_columns") if row["table_name"] == name)
        melted = {_spelled(row["column_name"], "number", row["column_name"]): 0 for row in cells}
        layout = replace(SAMPLES, columns=_integers(**_SAMPLE, **own))
        yield SqliteTable((name,), layout, tuple(melted))


OF_ANALYSIS = (
    SqliteTable(("StepTraceTime",), layouts.STEP_TOTALS),
    SqliteTable(("CommAnalyzerTime",), layouts.COLLECTIVE_TIMES),
    SqliteTable(("CommAnalyzerBandwidth",), layouts.PACKETS),
    SqliteTable(("CommAnalyzerMatrix",), layouts.LINKS),
)

TIMED = tuple(table.layout.table for table in (_PYTORCH_API, _CANN_API, _TASKS, _COLLECTIVES))
