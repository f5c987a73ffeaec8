"""Telling the vendor's files apart by their content, since people rename them."""

from __future__ import annotations

import re
from pathlib import Path

from opprof.etl.errors import CaptureError
from opprof.etl.sources.parsed import databases
from opprof.etl.sources.text.tables import has_columns, header_of
from opprof.etl.sources.text.traces import TRACE_START, head_of
from opprof.etl.sources.text.unpacking import is_gzipped

FRAMEWORK_DB, CANN_DB, ANALYSIS_DB = "sqlite/framework", "sqlite/cann", "sqlite/analysis"
TRACE = "trace/timeline"
OPS, TASKS, STEP_TOTALS = "csv/ops", "csv/tasks", "csv/step_totals"
MEMORY_RECORDS, OPERATOR_MEMORY = "csv/memory_records", "csv/operator_memory"
MODULE_MEMORY, DEVICE_MEMORY = "csv/module_memory", "csv/device_memory"
L2_CACHE, TLB, PAGE_FAULTS = "csv/l2_cache", "csv/tlb", "csv/page_faults"
ITERATIONS = "csv/iterations"
PIPELINE, INPUT_WAITS, STATIC_MEMORY = "csv/pipeline", "csv/input_waits", "csv/static_memory"
CCU_MISSIONS, CCU_CHANNELS = "csv/ccu_missions", "csv/ccu_channels"
COLLECTIVES, LINKS = "json/collectives", "json/links"
SUMMARY, CLUSTER_TRACE, UNREADABLE = "summary", "cluster_trace", "unreadable"

TIMELINES = (FRAMEWORK_DB, TRACE, CANN_DB)
WITH_WORK = (*TIMELINES, OPS, TASKS, COLLECTIVES, ANALYSIS_DB)
"""The forms that show which recording they are of. From the best to the least."""
WITH_MEMORY = (MEMORY_RECORDS, OPERATOR_MEMORY, MODULE_MEMORY, DEVICE_MEMORY)
_OF_UNITS = (PIPELINE, INPUT_WAITS, CCU_MISSIONS, CCU_CHANNELS, STATIC_MEMORY)
MEMORY_COUNTERS = (L2_CACHE, TLB, PAGE_FAULTS)
READ = (*WITH_WORK, *WITH_MEMORY, ITERATIONS, *MEMORY_COUNTERS, STEP_TOTALS, LINKS, *_OF_UNITS)

VENDOR_NAME = re.compile(
    r"(?P<part>((?=.*\.csv)(kernel_details|op_summary|task_time|step_trace(_time)?|l2_cache"
    r"|(dp|page_fault)(?=.*_\d{14}\.)|soc_pmu|aicpu_mi|static_op_mem|ccu_mission|ccu_channel"
    r"|(ge_)?(memory_record|operator_memory)|npu_(module_)?mem)"
    r"|(?=.*\.json)(trace_view|msprof|communication(_matrix)?)"
    r"|(?=.*\.db)(msprof|analysis|communication_analyzer|ascend_(pytorch|mindspore)_profiler))"
    r"(_slice|_\d{1,10})*)(_\d{14})?(?P<suffix>\.(csv|json|db))(\.gz)?"
)
"""`part` lacks the time of the export. Its numbers are a rank, device, model, iteration or slice.

The suffix matters: msprof's own working files have such names too, as `step_trace.db` has.
"""

_TABLES = (
    (OPS, "Name", "Accelerator Core", "Start Time(us)", "Duration(us)"),
    (OPS, "Op Name", "Task Start Time(us)", "Task Duration(us)"),
    (OPS, "Name", "Accelerator Core", "Task Start Time", "Duration(us)"),
    (OPS, "Op Name", "Task Start Time", "Task Duration(us)"),
    (TASKS, "kernel_type", "task_start(us)", "task_time(us)"),
    (TASKS, "kernel_type", "task_start(ns)", "task_time(us)"),
    (STEP_TOTALS, "Step", "Computing", "Communication(Not Overlapped)", "Free"),
    (MEMORY_RECORDS, "Component", "Timestamp(us)", "Total Allocated(MB)"),
    (MEMORY_RECORDS, "Component", "Timestamp(us)", "Total Allocated(KB)"),
    (MODULE_MEMORY, "Component", "Timestamp(us)", "Total Reserved(MB)"),
    (MODULE_MEMORY, "Component", "Timestamp(us)", "Total Reserved(KB)"),
    (DEVICE_MEMORY, "event", "hbm(KB)", "timestamp(us)"),
    (OPERATOR_MEMORY, "Name", "Size(KB)", "Allocation Time(us)"),
    (L2_CACHE, "Stream Id", "Task Id", "Victim Rate"),
    (TLB, "Stream Id", "Task Id", "TLB Hit Rate"),
    (PAGE_FAULTS, "Stream Id", "Task Id", "Page Fault Num"),
    (ITERATIONS, "Iteration ID", "Iteration End(us)", "Iteration Time(us)"),
    (PIPELINE, "Timestamp(us)", "Action", "Source", "Cached Buffer Size"),
    (INPUT_WAITS, "Node Name", "Start Time(us)", "End Time(us)", "Queue Size"),
    (STATIC_MEMORY, "Op Name", "Graph ID", "Node Index Start", "Size(KB)"),
    (CCU_MISSIONS, "Instruction ID", "Notify Instruction ID", "Notify Duration(us)"),
    (CCU_CHANNELS, "Channel Id", "Timestamp(us)", "Avg Bandwidth(MB/s)"),
    (SUMMARY, "OP Type", "Count", "Total Time(us)"),
    (SUMMARY, "Level", "API Name", "Count"),
    (SUMMARY, "Name", "Host Self Duration(us)"),
    # Before CANN 7.0: an Ascend 310's `task_time.csv`, and iterations whose ends have no unit.
    (SUMMARY, "Time(%)", "Count", "Waiting(us)", "Task ID"),
    (SUMMARY, "Iteration ID", "Iteration End", "Iteration Time(us)"),
)

_OF_ASCEND = re.compile(
    r'"(Ascend Hardware|Task Scheduler|CANN|Overlap Analysis|AI Core Freq|NPU MEM|Python GC'
    r"|Physic Stream Id|HostToDevice|async_npu|async_task_queue|Fwd thread id|Python id"
    r'|MindSpore)"|"(Kernel|(Pynative|Runtime)Framework)::'
    r'|"(AscendCL|Node|Runtime|Dequeue)@|"labels"\s*:\s*"NPU( \d+)?"'
)
_OF_CLUSTER = re.compile(r'"name"\s*:\s*"[^"]+ (Ascend Hardware|CANN|Python|GPU Streams)"\s*\}')
_EXPORTED_ROWS = re.compile(r'\s*\[\s*\{\s*"(capture_id|Device_id|Step Id|Name|Component)"')
"""A view or a report that was exported as JSON."""
BY_STEP = re.compile(r'\s*\{\s*"step[^"]*"\s*:\s*\{\s*"(p2p|collective)"')
"""A framework's communication files. Those of `msprof --analyze` have only their ops."""
_BY_OP = re.compile(
    r'\s*\{(\s*"[^"]+"\s*:\s*\{\s*\}\s*,)*'
    r'\s*"[^"]+"\s*:\s*\{\s*("(Communication \w+ Info|\d+-\d+)"\s*:\s*\{)'
)
_NO_LINKS = re.compile(r'\s*\{\s*"[^"]+"\s*:\s*\{\s*\}')
_BESIDE_TRACE = re.compile(r"(?!msprof(_slice|_\d+)*\.)[a-z0-9_]+_\d+\.json")


def form_of(path: Path) -> str | None:
    """One that has only the vendor's name, or is a damaged database, is `UNREADABLE`."""
    name = VENDOR_NAME.fullmatch(path.name)
    if not name and _is_part_of_trace(path):
        return None
    if databases.is_sqlite(path):
        form = _form_of_database(path)
    elif (head := head_of(path)).lstrip().startswith(("[", "{")):
        form = _form_of_json(head, name["part"] if name else "")
    elif is_gzipped(path):
        header = head.partition("\n")[0].split(",")
        form = UNREADABLE if head.startswith("SQLite format") or _form_of_table(header) else None
    else:
        form = _form_of_table(header_of(path))
    return form or (UNREADABLE if name else None)


def why_unreadable(path: Path) -> str:
    """It follows "is"."""
    if not path.stat().st_size:
        return "empty"
    if databases.is_sqlite(path):
        try:
            databases.table_names(path)
        except CaptureError as error:
            return str(error).removeprefix(f"{path} is ").rstrip(".")
        return "a database without the profiler's tables"
    if is_gzipped(path) and not head_of(path).lstrip().startswith(("[", "{")):
        return "gzipped, but only traces can be read in gzip format. Unpack it"
    if path.suffix == ".csv":
        return "a table without the name and time columns that the profiler writes"
    return "not what the profiler writes under that name"


def _is_part_of_trace(path: Path) -> bool:
    """msprof writes some lanes of its trace again, as `step_trace_*.json` and the like."""
    return (
        path.parent.name in ("mindstudio_profiler_output", "timeline")
        and bool(_BESIDE_TRACE.fullmatch(path.name))
        and any(VENDOR_NAME.fullmatch(each.name) for each in path.parent.glob("msprof*.json*"))
    )


def _form_of_database(path: Path) -> str | None:
    try:
        tables = databases.table_names(path)
    except CaptureError:
        return UNREADABLE
    if "string_ids" in tables and "pytorch_api" in tables:
        return FRAMEWORK_DB
    if "string_ids" in tables and tables & {"task", "cann_api", "communication_op"}:
        return CANN_DB
    return ANALYSIS_DB if tables & {"commanalyzertime", "steptracetime"} else None


def _form_of_json(head: str, part: str) -> str | None:
    if BY_STEP.match(head) or _BY_OP.match(head):
        if '"Communication Time Info"' in head:
            return COLLECTIVES
        return LINKS if '"Transport Type"' in head else SUMMARY
    if part.startswith("communication") and head.strip() == "{}":
        return SUMMARY
    if part == "communication_matrix" and _NO_LINKS.match(head):
        return SUMMARY
    if _EXPORTED_ROWS.match(head):
        return SUMMARY if part else None
    if not TRACE_START.match(head):
        return None
    if _OF_CLUSTER.search(head):
        return CLUSTER_TRACE
    return TRACE if _OF_ASCEND.search(head) or part.startswith(("trace_view", "msprof")) else None


def _form_of_table(header: list[str]) -> str | None:
    return next((form for form, *names in _TABLES if has_columns(header, *names)), None)
