"""What is read from the vendor's traces and tables, under each release's spelling."""

from __future__ import annotations

import re
from functools import cache

from opprof.etl.engine.reference import reference_table
from opprof.etl.sources.parsed import forms
from opprof.etl.sources.text.columns import Column, TextLayout, Type, column


def _argument(name: str, type: Type, *keys: str) -> Column:
    return column(name, type, *(f"args.{key}" for key in keys or (name,)))


EVENTS = TextLayout(
    "parsed_events",
    "The events of `trace_view.json` or `msprof.json`.",
    (
        column("phase", "text", "ph"),
        column("name", "text"),
        column("category", "text", "cat"),
        column("pid", "text"),
        column("tid", "integer"),
        column("start_ns", "us", "ts"),
        column("duration_ns", "us", "dur"),
        column("flow_id", "text", "id"),
        _argument("value", "text", "name", "labels", "sort_index", "epoch_ns"),
        _argument("connection_id", "integer", "connection_id", "correlation_id"),
        # Tasks.
        _argument("task_type", "text", "Task Type"),
        _argument("model_id", "integer", "Model Id", "model id"),
        _argument("stream_id", "integer", "Physic Stream Id", "Stream Id", "stream id"),
        _argument("task_id", "integer", "Task Id", "task id"),
        _argument("batch_id", "integer", "Batch Id"),
        _argument("context_id", "integer", "Subtask Id", "context id"),
        _argument("size_bytes", "integer", "size(B)", "size(Byte)", "Data Size"),
        _argument("operation", "text", "operation", "Reduce Op Type"),
        # Calls and markers.
        _argument("thread_id", "integer", "Thread Id"),
        _argument("mode", "text", "Mode"),
        _argument("level", "text"),
        _argument("item", "text", "item_id"),
        _argument("event_type", "text"),
        _argument("domain", "text"),
        # Collectives, and their tasks.
        _argument("data_type", "text", "data_type", "data type", "Input Data Type"),
        _argument("algorithm", "text", "alg_type"),
        _argument("element_count", "integer", "count"),
        _argument("rank_count", "integer", "rank_size"),
        _argument("relay", "text"),
        _argument("retry", "text"),
        _argument("notify_id", "text"),
        _argument("local_rank", "integer", "src rank"),
        _argument("remote_rank", "integer", "dst rank", "Notify Rank ID"),
        _argument("transport", "text", "transport type"),
        _argument("link", "text", "link type"),
        _argument("gb_per_s", "number", "bandwidth(GB/s)"),
        # The collective unit's instructions.
        _argument("instruction_id", "integer", "Instruction ID", "Notify Instruction ID"),
        _argument("die_id", "integer", "Die Id"),
        _argument("output_type", "text", "Output Data Type"),
        _argument("mask", "integer", "Mask"),
        _argument("peak_channel_id", "integer", "Maximum Delay Channel"),
        _argument("peak_delay_cycles", "integer", "Maximum Channel Delay"),
        # Iterations.
        _argument("iteration_id", "integer", "Iteration ID"),
        # The framework's ranges.
        _argument("sequence_number", "integer", "Sequence number"),
        _argument("forward_thread", "integer", "Fwd thread id"),
        _argument("input_shapes", "text", "Input Dims"),
        _argument("input_types", "text", "Input type"),
        _argument("call_stack", "text", "Call stack"),
        _argument("module_hierarchy", "text", "Module Hierarchy"),
        _argument("extra_arguments", "text", "flops"),
    ),
)
READINGS = TextLayout(
    "parsed_readings",
    "The numbers of those events that are counters, a row to each.",
    (column("name", "text"), column("value", "number")),
)

FRAMEWORK_EVENTS = (
    "phase = 'M' OR phase = 'X' AND (category IN ('cpu_op', 'enqueue', 'dequeue', "
    "'python_function', 'GC') OR category = '' AND pid = '1')"
)
"""MindSpore's ranges have an empty category, and the process 1."""
KEPT_EVENTS = (
    "phase IN ('M', 'X', 'i', 'I', 'C') "
    "OR phase IN ('s', 'f') AND category NOT IN ('async_task_queue', 'fwdbwd', 'async_mindspore')"
)
"""The other arrows follow from the spans' own ids."""

_DEVICE = column("device_id", "integer", "Device_id")
_NAMED_DEVICE = column("device", "text", "Device Type", "Device")
_STREAM, _TASK = (
    column("stream_id", "integer", "Stream ID"),
    column("task_id", "integer", "Task ID"),
)
_MODEL = column("model_id", "integer", "Model ID")
_SAMPLED = column("at_ns", "instant", "Timestamp(us)")
_COMPONENT = column("component", "text", "Component")


def _in_both_units(name: str, header: str) -> tuple[Column, Column]:
    """The framework's files count in MB, and CANN's in KB."""
    return (
        column(f"{name}_mb", "number", f"{header}(MB)"),
        column(f"{name}_kb", "number", f"{header}(KB)"),
    )


OPS = TextLayout(
    "parsed_ops",
    "The rows of `kernel_details.csv` or `op_summary.csv`.",
    (
        *(_DEVICE, _MODEL, _STREAM, _TASK),
        column("step_id", "integer", "Step Id"),
        column("name", "text", "Op Name", "Name"),
        column("op_type", "text", "OP Type", "Type"),
        column("task_type", "text", "Task Type", "Accelerator Core"),
        column("start_ns", "instant", "Task Start Time(us)", "Start Time(us)"),
        column("duration_ns", "us", "Task Duration(us)", "Duration(us)"),
        # Before CANN 7.0 the start has no unit, and the wait before it shows which is meant.
        column("bare_start", "text", "Task Start Time"),
        column("wait_us", "number", "Task Wait Time(us)", "Wait Time(us)"),
        column("block_count", "integer", "Block Num", "Block Dim"),
        column("mix_block_count", "integer", "Mix Block Num", "Mix Block Dim"),
        column("op_state", "text", "OP State"),
        column("hf32", "text", "HF32 Eligible"),
        column("context_id", "integer", "Context ID"),
        *(
            column(f"{role}_{fact}".lower().replace(" ", "_"), "text", f"{role} {fact}")
            for role in ("Input", "Output")
            for fact in ("Shapes", "Data Types", "Formats")
        ),
    ),
)
OP_COUNTERS = TextLayout(
    "parsed_op_counters",
    "Their counter columns, a row to a cell.",
    (column("name", "text"), column("value", "number")),
)
STEP_TOTALS = TextLayout(
    "parsed_step_totals",
    "The rows of `step_trace_time.csv`, or of `StepTraceTime`.",
    (
        column("device_id", "integer", "Device_id", "deviceId"),
        column("step_id", "integer", "Step"),
        column("computing_ns", "us", "Computing"),
        column("exposed_ns", "us", "Communication(Not Overlapped)", "communication_not_overlapped"),
        column("overlapped_ns", "us", "Overlapped"),
        column("free_ns", "us", "Free"),
        column("stage_ns", "us", "Stage"),
        column("bubble_ns", "us", "Bubble"),
        column("preparing_ns", "us", "Preparing"),
    ),
)

_MEMORY_COUNTERS = TextLayout(
    "parsed_memory_counters",
    "The rows of `l2_cache.csv`, `soc_pmu.csv` and `page_fault.csv`.",
    (
        *(column("device_id", "integer", "Device_id", "Device Id"), _STREAM, _TASK),
        column("l2_hit_rate", "number", "Hit Rate"),
        column("l2_victim_rate", "number", "Victim Rate"),
        column("tlb_hit_rate", "number", "TLB Hit Rate"),
        column("tlb_miss_rate", "number", "TLB Miss Rate"),
        column("page_faults", "number", "Page Fault Num"),
    ),
)

TABLES = {
    forms.OPS: OPS,
    forms.STEP_TOTALS: STEP_TOTALS,
    forms.TASKS: TextLayout(
        "parsed_task_times",
        "The rows of `task_time.csv`.",
        (
            *(_DEVICE, _STREAM, _TASK),
            column("name", "text", "kernel_name"),
            column("task_type", "text", "kernel_type"),
            column("start_ns", "instant", "task_start(us)"),
            column("older_start_ns", "integer", "task_start(ns)"),
            column("duration_ns", "us", "task_time(us)"),
        ),
    ),
    **dict.fromkeys(forms.MEMORY_COUNTERS, _MEMORY_COUNTERS),
    forms.ITERATIONS: TextLayout(
        "parsed_iterations",
        "The rows of `step_trace.csv`.",
        (
            *(_DEVICE, _MODEL),
            column("iteration_id", "integer", "Iteration ID"),
            column("forward_start_ns", "instant", "FP Start(us)"),
            column("backward_end_ns", "instant", "BP End(us)"),
            column("end_ns", "instant", "Iteration End(us)"),
            column("duration_ns", "us", "Iteration Time(us)"),
        ),
    ),
    forms.PIPELINE: TextLayout(
        "parsed_pipeline",
        "The rows of `dp.csv`.",
        (
            *(_DEVICE, _SAMPLED),
            column("action", "text", "Action"),
            column("name", "text", "Source"),
            column("item_count", "integer", "Cached Buffer Size"),
        ),
    ),
    forms.INPUT_WAITS: TextLayout(
        "parsed_input_waits",
        "The rows of `aicpu_mi.csv`, whose times are on the AI CPU's own clock.",
        (
            _DEVICE,
            column("name", "text", "Node Name"),
            column("begin_us", "integer", "Start Time(us)"),
            column("end_us", "integer", "End Time(us)"),
            column("item_count", "integer", "Queue Size"),
        ),
    ),
    forms.STATIC_MEMORY: TextLayout(
        "parsed_static_memory",
        "The rows of `static_op_mem.csv`.",
        (
            column("name", "text", "Op Name"),
            column("subgraph", "text", "Model Name"),
            column("graph_id", "integer", "Graph ID"),
            column("first_node", "integer", "Node Index Start"),
            column("last_node", "integer", "Node Index End"),
            column("size_kb", "number", "Size(KB)"),
        ),
    ),
    forms.CCU_MISSIONS: TextLayout(
        "parsed_ccu_missions",
        "The rows of `ccu_mission.csv`.",
        (
            *(_DEVICE, _STREAM, _TASK),
            column("loop_id", "integer", "Instruction ID"),
            column("start_ns", "instant", "Instruction Start Time(us)"),
            column("duration_ns", "us", "Instruction Duration(us)"),
            column("wait_id", "integer", "Notify Instruction ID"),
            column("rank", "integer", "Notify Rank ID"),
            column("signal_ns", "us", "Notify Duration(us)"),
        ),
    ),
    forms.CCU_CHANNELS: TextLayout(
        "parsed_ccu_channels",
        "The rows of `ccu_channel.csv`.",
        (
            *(_DEVICE, _SAMPLED),
            column("channel_id", "integer", "Channel Id"),
            column("max_mb_per_s", "number", "Max Bandwidth(MB/s)"),
            column("min_mb_per_s", "number", "Min Bandwidth(MB/s)"),
            column("mean_mb_per_s", "number", "Avg Bandwidth(MB/s)"),
        ),
    ),
    forms.MEMORY_RECORDS: TextLayout(
        "parsed_memory_records",
        "The rows of `memory_record.csv`.",
        (
            *(_COMPONENT, _SAMPLED, _NAMED_DEVICE),
            *_in_both_units("allocated", "Total Allocated"),
            *_in_both_units("reserved", "Total Reserved"),
        ),
    ),
    forms.MODULE_MEMORY: TextLayout(
        "parsed_module_memory",
        "The rows of `npu_module_mem.csv`.",
        (_COMPONENT, _SAMPLED, _NAMED_DEVICE, *_in_both_units("reserved", "Total Reserved")),
    ),
    forms.DEVICE_MEMORY: TextLayout(
        "parsed_device_memory",
        "The rows of `npu_mem.csv`.",
        (
            *(_DEVICE, _SAMPLED),
            column("owner", "text", "event"),
            column("ddr_kb", "number", "ddr(KB)"),
            column("hbm_kb", "number", "hbm(KB)"),
        ),
    ),
    forms.OPERATOR_MEMORY: TextLayout(
        "parsed_operator_memory",
        "The rows of `operator_memory.csv`.",
        (
            _NAMED_DEVICE,
            column("name", "text", "Name"),
            column("size_kb", "number", "Size(KB)"),
            column("start_ns", "instant", "Allocation Time(us)"),
            column("duration_ns", "us", "Duration(us)"),
            column("active_ns", "us", "Active Duration(us)"),
            *_in_both_units("allocated", "Allocation Total Allocated"),
            *_in_both_units("reserved", "Allocation Total Reserved"),
            *_in_both_units("release_allocated", "Release Total Allocated"),
            *_in_both_units("release_reserved", "Release Total Reserved"),
        ),
    ),
}

_OP = (
    column("step", "text"),
    column("name", "text", "hccl_op_name"),
    column("group_name", "text"),
)
COLLECTIVE_TIMES = TextLayout(
    "parsed_collective_times",
    "The ops of `communication.json`, or of `CommAnalyzerTime`.",
    (
        *_OP,
        column("start_ns", "us", "Start Timestamp(us)", "start_timestamp"),
        column("elapsed_ms", "number", "Elapse Time(ms)", "elapse_time"),
        column("transit_ms", "number", "Transit Time(ms)", "transit_time"),
        column("wait_ms", "number", "Wait Time(ms)", "wait_time"),
        column("synchronization_ms", "number", "Synchronization Time(ms)", "synchronization_time"),
        column("moved_mb", "number"),
    ),
)
PACKETS = TextLayout(
    "parsed_packets",
    "What those ops moved, by transport and size of packet, as in `CommAnalyzerBandwidth`.",
    (
        *_OP,
        column("transport", "text", "transport_type"),
        column("size_mb", "number", "transit_size"),
        column("transit_ms", "number", "transit_time"),
        column("packet_mb", "number", "package_size"),
        column("packet_count", "integer", "count"),
        column("packet_ms", "number", "total_duration"),
    ),
)
LINKS = TextLayout(
    "parsed_links",
    "The links of `communication_matrix.json`, or of `CommAnalyzerMatrix`.",
    (
        *_OP,
        column("source_rank", "integer", "src_rank"),
        column("target_rank", "integer", "dst_rank"),
        column("transport", "text", "Transport Type", "transport_type"),
        column("size_mb", "number", "Transit Size(MB)", "transit_size"),
        column("transit_ms", "number", "Transit Time(ms)", "transit_time"),
        column("op_name", "text", "Op Name", "op_name"),
    ),
)
DOCUMENTS = TextLayout(
    "parsed_documents",
    "What is kept of `profiler_info.json` and `profiler_metadata.json`.",
    (column("name", "text"), column("content", "text")),
)

ALL = (
    *(EVENTS, READINGS, OP_COUNTERS, COLLECTIVE_TIMES, PACKETS, LINKS, DOCUMENTS),
    *dict.fromkeys(TABLES.values()),
)
TIMED = (
    EVENTS.table,
    COLLECTIVE_TIMES.table,
    *(TABLES[form].table for form in (forms.OPS, forms.TASKS, *forms.WITH_MEMORY)),
)


def is_counter(header: str) -> bool:
    return bool(_counter_headers().fullmatch(header.replace(" ", "_")))


@cache
def _counter_headers() -> re.Pattern[str]:
    known = {re.escape(str(row["header"])) for row in reference_table("counter_metrics")}
    own = r"(aicore_)?time\(us\)|total_cycles|memory_bound|r[0-9a-f]+"
    return re.compile(f"(ai[cv]_)?({'|'.join([own, *sorted(known)])})", re.IGNORECASE)
