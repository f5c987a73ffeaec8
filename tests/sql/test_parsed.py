"""The vendor's parsed files, in today's forms and in those of older releases."""

import json
import sqlite3
from contextlib import closing

import pytest

from fixtures.parsed import (
    NONE,
    OUTPUT,
    PID,
    START_US,
    THREAD,
    Database,
    Trace,
    communication_times,
    ns,
    us,
    write_csv,
    write_json,
    write_kernel_details,
)
from fixtures.scenario_writer import Scenario
from opprof import etl
from opprof.etl.sources.discovery import find_captures
from opprof.etl.sources.parsed.forms import form_of
from opprof.etl.writer.files import Machine
from tests.profiles import Profile
from tests.scenarios import with_scenario

AT = f"(start_ns - {ns(0)}) / 1000"
KERNELS = f"SELECT name, {AT}, duration_ns / 1000 FROM kernels ORDER BY start_ns"
COLLECTIVES = f"SELECT name, {AT}, duration_ns / 1000 FROM collectives ORDER BY start_ns"
BREAKDOWN = """
    SELECT sum(compute_ns + overlapped_communication_ns) / 1000,
      sum(exposed_communication_ns) / 1000
    FROM time_breakdown
"""
LAUNCHES = """
    SELECT kernels.name, api_calls.name, torch_op
    FROM kernels LEFT JOIN api_calls USING (api_call_key)
    ORDER BY kernels.start_ns
"""
STEPS = "SELECT step_id, kernel_count FROM steps ORDER BY 1"
ALL_REDUCE = "hcom_allReduce__123_0_1"

# One step in every form: MatMul runs from 100 to 130, and an all-reduce from 120 to 170.


def step_trace():
    trace = Trace()
    trace.op("ProfilerStep#7", 0, 90)
    trace.op("aten::mm", 10, 20)
    trace.call("Node@launch", 15, 5, connection=1)
    trace.call("Node@launch", 40, 5, connection=2)
    trace.lane("Communication", 0, "Group world Communication")
    trace.lane("Communication", 1, "Plane 0")
    trace.collective(ALL_REDUCE, 120, 50, connection=2)
    trace.describe(trace.task("SDMA", "SDMA", 120, 20, 2, stream=4), "Memcpy", 1024)
    trace.describe(trace.task("Notify Wait", "Notify Wait", 140, 30, 2, stream=4), "Notify_Wait")
    trace.task("MatMul", "AI_CORE", 100, 30, connection=1)
    return trace


def step_database():
    database = Database()
    database.op("ProfilerStep#7", 0, 90, type=50001)
    database.op("aten::mm", 10, 20, type=50001)
    database.call("launch", 15, 5, connection=1)
    database.call("launch", 40, 5, connection=2)
    database.kernel("MatMul", 100, 30, connection=1, inputShapes=database.text('"8,16;16,4"'))
    database.row("ENUM_HCCL_DATA_TYPE", id=4, name="FP32")
    database.collective(ALL_REDUCE, 120, 50, connection=2, dataType=4, count=256)
    for type, name, at, duration, size in (
        ("SDMA", "Memcpy", 120, 20, 1024),
        ("Notify Wait", "Notify_Wait", 140, 30, 0),
    ):
        task = database.task(type, at, duration, connection=2, stream=4)
        facts = {"taskType": database.text(name), "opId": 2, "planeId": 0, "size": size}
        database.row("COMMUNICATION_TASK_INFO", globalTaskId=task, **facts)
    return database


def as_trace(folder):
    step_trace().write(folder)


def as_object(folder):
    write_json(folder / "trace_view.json", {"traceEvents": step_trace().events})


def as_slices(folder):
    events, output = step_trace().events, folder / "mindstudio_profiler_output"
    for number in (0, 1):
        write_json(output / f"msprof_slice_{number}_20250615150640.json", events[number::2])


def as_database(folder):
    step_database().write(folder)


def as_table(folder):
    write_kernel_details(
        folder,
        ("MatMul", "AI_CORE", 100, 30, 7, '"8,16;16,4"', 1000, 0.5),
        (ALL_REDUCE, "COMMUNICATION", 120, 50, 7, "N/A", "N/A", "N/A"),
        more="Step Id,Input Shapes,aic_total_cycles,aic_mac_ratio",
    )


def as_all(folder):
    as_trace(folder)
    as_table(folder)
    ops = {f"{ALL_REDUCE}@5123": communication_times(120, 50)}
    write_json(folder / "communication.json", {"step7": {"p2p": {}, "collective": ops}})


def in_form(folder, write):
    write(folder)


WHOLE_FORMS = [as_trace, as_object, as_slices, as_database, as_all]


@pytest.mark.parametrize("write", [*WHOLE_FORMS, as_table])
@with_scenario(in_form)
def test_every_form_has_the_same_work(profile):
    assert profile.rows(KERNELS) == [("MatMul", 100, 30)]
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.rows(BREAKDOWN) == [(30, 40)]
    assert profile.rows(STEPS) == [(7, 1)]
    assert profile.column("SELECT device_id FROM devices") == [3]
    assert profile.problems == []


@pytest.mark.parametrize("write", WHOLE_FORMS)
@with_scenario(in_form)
def test_a_timeline_has_the_launches_and_the_tasks_of_collectives(profile):
    assert profile.rows(LAUNCHES) == [("MatMul", "launch", "aten::mm")]
    assert profile.rows("SELECT data_type, size_bytes FROM collectives") == [("FP32", 1024)]
    assert profile.rows("""
        SELECT name, plane_id, size_bytes FROM collective_tasks ORDER BY start_ns
    """) == [("Memcpy", 0, 1024), ("Notify_Wait", 0, 0)]
    assert profile.rows("SELECT kind, pid FROM captures") == [("pytorch", PID)]


@pytest.mark.parametrize("write", [as_table, as_all])
@with_scenario(in_form)
def test_a_table_has_the_shapes_and_the_counters(profile):
    assert profile.column("SELECT input_shapes FROM kernels") == ["8,16;16,4"]
    assert profile.column("SELECT value FROM kernel_metrics ORDER BY 1") == [0.5, 1000]


@pytest.mark.parametrize("write", [as_table])
@with_scenario(in_form)
def test_no_launch_is_invented_for_a_table(profile):
    assert profile.rows(LAUNCHES) == [("MatMul", None, None)]


# Files that do not fit together


def with_foreign_table(folder):
    as_trace(folder)
    write_kernel_details(folder, ("MatMul", "AI_CORE", 5000, 31))


@with_scenario(with_foreign_table)
def test_a_table_of_another_recording_is_left_out(profile):
    assert profile.rows(KERNELS) == [("MatMul", 100, 30)]
    assert profile.problems == ["file_foreign"]


def cut_trace_with_table(folder):
    trace = step_trace()
    trace.task("Add", "AI_CORE", 200, 10)
    write_kernel_details(folder, ("MatMul", "AI_CORE", 100, 30), ("Add", "AI_CORE", 200, 10))
    (folder / "trace_view.json").write_text(json.dumps(trace.events)[:-40])


@with_scenario(cut_trace_with_table)
def test_a_table_completes_a_trace_that_was_cut_off(profile):
    assert profile.rows(LAUNCHES) == [("MatMul", "launch", "aten::mm"), ("Add", None, None)]
    assert profile.column("SELECT severity FROM load_issues") == ["data_loss"]


def with_untimed_row(folder):
    write_kernel_details(folder, ("MatMul", "AI_CORE", 100, 30), ("Add", "AI_CORE", 200, "N/A"))


@with_scenario(with_untimed_row)
def test_a_row_without_a_time_is_reported(profile):
    assert profile.rows(KERNELS) == [("MatMul", 100, 30)]
    assert profile.issues == [("data_loss", "work_without_time", 1)]


# Traces


def level_0(folder):
    trace = Trace()
    trace.op("aten::add", 10, 20)
    trace.op("aten::mul", 40, 20)
    launch = {"pid": 1, "tid": THREAD, "ts": us(15)}
    trace.arrow("HostToDevice", launch, trace.task("Add", "AI_CORE", 100, 10, connection=1))
    request = {"pid": PID, "tid": THREAD, "ts": us(40)}
    trace.arrow("async_npu", request, trace.task("Mul", "AI_CORE", 120, 10, connection=2))
    trace.write(folder)


@with_scenario(level_0)
def test_without_calls_the_arrows_show_the_operators(profile):
    assert profile.rows(LAUNCHES) == [("Add", None, "aten::add"), ("Mul", None, "aten::mul")]
    assert profile.column("SELECT DISTINCT core_type FROM kernels") == [None]


def queued(folder):
    trace, worker = Trace(), THREAD + 1
    trace.op("Optimizer.step#SGD.step", 0, 60)
    trace.op("nn.Module: Linear_0", 5, 40, category="python_function")
    shapes = {"Input Dims": "8,16;\r\n16,4", "Input type": "float;\r\nfloat"}
    trace.op("aten::mm", 10, 20, shapes)
    trace.op("mine", 50, 5)
    trace.op("Enqueue@aclnnMm", 12, 2, {"correlation_id": 9}, "enqueue")
    trace.op("Dequeue@aclnnMm", 70, 20, {"correlation_id": 9}, "dequeue", worker)
    trace.call("Node@launch", 75, 5, connection=1, thread=worker)
    trace.task("MatMul", "AI_CORE", 100, 30, connection=1)
    trace.write(folder)


@with_scenario(queued)
def test_the_queue_leads_back_to_the_operator_and_its_module(profile):
    assert profile.rows("""
        SELECT name, kind, module, input_shapes, device_ns FROM torch_ops ORDER BY start_ns
    """) == [
        ("Optimizer.step#SGD.step", "annotation", None, None, 30_000),
        ("aten::mm", "operator", "Linear_0", "8,16;16,4", 30_000),
        ("mine", None, None, None, 0),
    ]


def replayed(folder):
    trace = Trace()
    for at in (100, 200, 300):
        trace.task("MODEL_EXECUTE", "MODEL_EXECUTE", at - 5, 1)
        trace.task("Add", "AI_CORE", at, 10, stream=9, task=50, model=1)
    trace.task("Mul", "AI_CORE", 400, 10)
    trace.write(folder)


@with_scenario(replayed)
def test_the_tasks_of_a_model_that_come_again_are_replays(profile):
    assert profile.column("SELECT is_replay FROM kernels ORDER BY start_ns") == [True] * 3 + [False]


def marked(folder):
    trace = Trace()
    trace.span("python3", THREAD, "forward", 10, 40, {"event_type": "start/end", "domain": "model"})
    trace.span("python3", THREAD, "older", 60, 5, {"event_type": "push/pop", "Category": "0"})
    trace.span("Ascend Hardware", 2, "forward", 90, 45, {"Physic Stream Id": 2, "Task Id": 8})
    trace.task("MatMul", "AI_CORE", 100, 30)
    trace.event("C", "AI Core Freq", 0, "AI Core Freq", 0, {"MHz": 1800})
    trace.event("C", "AI Core Freq", 0, "AI Core Freq", 50, {"MHz": 1800})
    trace.event("C", "AI Core Freq", 0, "AI Core Freq", 110, {"MHz": 800})
    trace.write(folder)


@with_scenario(marked)
def test_a_marker_on_a_stream_is_no_task(profile):
    assert profile.rows("""
        SELECT name, domain, duration_ns, stream_id, device_duration_ns FROM markers ORDER BY 1
    """) == [("forward", "model", 40_000, 2, 45_000), ("older", None, 5_000, None, None)]
    assert profile.column("SELECT count(*) FROM tasks") == [1]


@with_scenario(marked)
def test_a_counter_is_a_series(profile):
    assert profile.rows(f"SELECT {AT}, value FROM samples ORDER BY 1") == [(0, 1800), (110, 800)]


def run_by_kernels(folder):
    """A collective on the vector cores, one that the AI CPU runs, and a fused op."""
    trace, fused = Trace(), "MatmulAllReduceAicpuKernel"
    trace.collective(ALL_REDUCE, 100, 20, connection=1)
    trace.task("AivKernel", "COMMUNICATION", 100, 20, connection=1)
    trace.collective("hcom_allGather__123_1_1", 200, 30, connection=2)
    trace.task("allgatherAicpuKernel", "AI_CPU", 200, 30, connection=2)
    trace.collective(f"{fused}_123_0_1", 310, 30, connection=3)
    trace.task(fused, "AI_CPU", 300, 45, connection=3, stream=5)
    trace.task("MatmulAllReduce", "MIX_AIC", 300, 50, connection=3)
    trace.write(folder)


@with_scenario(run_by_kernels)
def test_the_kernels_of_collectives_do_not_count_as_computing(profile):
    assert profile.rows("SELECT name, core_type FROM kernels ORDER BY start_ns, name") == [
        ("AivKernel", "COMMUNICATION"),
        ("allgatherAicpuKernel", "AI_CPU"),
        ("MatmulAllReduce", "MIX_AIC"),
        ("MatmulAllReduceAicpuKernel", "AI_CPU"),
    ]
    assert profile.column("SELECT is_fused FROM collectives ORDER BY start_ns") == [0, 0, 1]
    assert profile.rows(BREAKDOWN) == [(50, 50)]


def with_scheduler_types(folder, type):
    trace = Trace()
    trace.call("Node@launch", 15, 5, connection=1)
    trace.task("PROFILING_ENABLE", "PLACE_HOLDER_SQE", 50, 0)
    trace.task("MEMCPY_ASYNC", "Other", 80, 5)
    trace.task("Add", type, 100, 30, connection=1)
    trace.collective(ALL_REDUCE, 200, 20, connection=2, process="HCCL")
    trace.task("hcom_allReduce_", type, 200, 20, connection=2, stream=4)
    trace.write(folder)


@pytest.mark.parametrize("type", ["AI_CORE", "Other", "0"])
@with_scenario(with_scheduler_types)
def test_the_schedulers_type_does_not_show_the_core_or_what_is_a_kernel(profile):
    assert profile.rows("SELECT name, core_type FROM kernels") == [("Add", None)]
    assert profile.rows(BREAKDOWN) == [(30, 20)]
    assert profile.column("SELECT sum(copy_ns) FROM time_breakdown") == [5_000]


def with_decimal_pids(folder):
    # That of the hardware happens to have its sort index where today's ids do.
    trace = Trace(pids={"CANN": 400000100, "Ascend Hardware": 400000450})
    trace.call("Node@launch", 15, 5, connection=1)
    trace.task("Add", "AI_CORE", 100, 30, connection=1)
    trace.write(folder)


@with_scenario(with_decimal_pids)
def test_an_older_pid_names_no_process_and_no_device(profile):
    assert profile.rows("SELECT pid, device_id FROM captures, kernels") == [(None, None)]


BOOT_US = 134_525_368_000


def cann_6(folder):
    pids = {"Python": f"0_{PID}", "CANN": f"2_{PID}", "Ascend Hardware": "3_0", "HCCL": "4_0"}
    trace = Trace(pids=pids, spelled=lambda at: BOOT_US + at)

    def task(name, type, at, duration, stream, number):
        args = {"Task Type": type, "Stream Id": stream, "Task Id": number, "Batch Id": 0}
        return trace.span("Ascend Hardware", stream, name, at, duration, args)

    trace.op("aten::mm", 10, 40)
    call = trace.span("CANN", THREAD, "AscendCL@aclopCompileAndExecute", 15, 30, {"Mode": "ACL_OP"})
    trace.span("CANN", THREAD, "Runtime@KernelLaunch", 35, 5)
    trace.arrow("async_acl_npu", call, task("MatMul", "AI_CORE", 100.25, 30, 2, 1))
    task("Add", "AI_CORE", 140.25, 10, 2, 2)
    trace.lane("HCCL", 0, "Plane 0")
    trace.lane("HCCL", 70000, "Communication OP")
    trace.span("HCCL", 70000, "hcom_allReduce__1", 200, 20)
    trace.describe(task("Other", "Other", 200, 20, 4, 1), "Memcpy", 1024, lane=0, process="HCCL")

    device = folder / "PROF_1" / "device_5"
    trace.write(device / "timeline", f"msprof_5_{NONE}_1.json")
    write_json(device / "timeline/task_time_5_1.json", trace.events[4:])
    write_csv(
        device / f"summary/op_summary_5_{NONE}_1.csv",
        "Op Name,OP Type,Task Type,Task Start Time,Task Duration(us),Task Wait Time(us)",
        ("MatMul", "MatMulV2", "AI_CORE", BOOT_US * 1000 + 100_250, 30, 0),
        ("Add", "Add", "AI_CORE", BOOT_US * 1000 + 140_250, 10, 10),
    )
    write_csv(
        device / "summary/step_trace_5_1.csv",
        "Iteration ID,FP Start,BP End,Iteration End,Iteration Time(us)",
        (1, "N/A", "N/A", 13452536830000, 300),
    )


@with_scenario(cann_6)
def test_a_trace_of_cann_6_pairs_with_its_table(profile):
    assert profile.rows("""
        SELECT name, op_type, device_id, offset_ns, duration_ns FROM kernels ORDER BY start_ns
    """) == [("MatMul", "MatMulV2", 5, 90_250, 30_000), ("Add", "Add", 5, 130_250, 10_000)]
    assert profile.issues == [("info", "clock_since_boot", 1)]
    assert profile.column("SELECT pid FROM captures") == [PID]


@with_scenario(cann_6)
def test_cann_6_has_no_ids_for_its_calls_and_collectives(profile):
    assert profile.rows(LAUNCHES)[0] == ("MatMul", "aclopCompileAndExecute", "aten::mm")
    assert profile.column("SELECT level FROM api_calls ORDER BY start_ns") == ["acl", "runtime"]
    assert profile.rows("""
        SELECT collectives.name, part.name, part.size_bytes
        FROM collectives JOIN collective_tasks AS part USING (collective_key)
    """) == [("hcom_allReduce__1", "Memcpy", 1024)]


def with_named_lanes(folder):
    trace = Trace(spelled=lambda at: START_US + at)
    trace.task("Add", "AI_CORE", 100.5, 30)["tid"] = "Stream 2"
    trace.call("Node@launch", 15, 5, connection=1)["tid"] = f"Thread {THREAD}"
    trace.op("aten::add", 10, 20, thread=str(THREAD))
    trace.write(folder)


@with_scenario(with_named_lanes)
def test_a_lane_may_be_a_text_and_an_instant_a_number(profile):
    assert profile.rows(f"SELECT {AT}, stream_id FROM kernels") == [(100.5, 2)]
    assert profile.column("SELECT thread_id FROM api_calls") == [THREAD]
    assert profile.column("SELECT thread_id FROM torch_ops") == [THREAD]


# Tables


def without_unit(folder, starts):
    write_csv(
        folder / "op_summary_0_1.csv",
        "Op Name,Task Type,Task Start Time,Task Duration(us),Task Wait Time(us)",
        *(
            ("Add", "AI_CORE", start, 30, wait)
            for start, wait in zip(starts, (0, 10), strict=False)
        ),
    )


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        (("155149754006000", "155149754046000"), [155149754006000, 155149754046000]),
        (('"155149754006000"', '"155149754046000"'), [155149754006000, 155149754046000]),
        (("155149754006", "155149754046"), [155149754006000, 155149754046000]),
        (("155149754006240",), [155149754006240]),
        (("155149754006.24",), [155149754006240]),
    ],
)
@with_scenario(without_unit)
def test_the_waits_show_the_unit_of_a_start_that_has_none(profile, expected):
    assert profile.column("SELECT start_ns FROM kernels ORDER BY 1") == expected


def task_times(folder, unit, start):
    write_csv(
        folder / "task_time_0_1.csv",
        f"kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start({unit})",
        ("Add", "AI_CORE", 2, 1, '"7.62"' if unit == "ns" else 7.62, start),
    )


@pytest.mark.parametrize(("unit", "start"), [("us", f"{us(100)}\t"), ("ns", f'"{ns(100)}"')])
@with_scenario(task_times)
def test_task_time_alone_has_the_kernels(profile):
    assert profile.rows(KERNELS) == [("Add", 100, 7.62)]
    assert profile.problems == []


def retyped(folder):
    write_kernel_details(folder, ("", "AI_CORE", 100, 30, 1000), more="Aic Total Cycles")


@with_scenario(retyped)
def test_a_kernel_needs_no_name_and_a_counter_no_underscores(profile):
    assert profile.rows(KERNELS) == [(None, 100, 30)]
    assert profile.rows("SELECT core, metric, value FROM kernel_metrics") == [
        ("cube", "total_cycles", 1000)
    ]


def with_memory(folder):
    write_kernel_details(folder, ("MatMul", "AI_CORE", 100, 30))
    write_csv(
        folder / "operator_memory.csv",
        "Name,Size(KB),Allocation Time(us),Release Time(us),Duration(us),Device Type",
        ("aten::empty", 2, f"{us(10)}\t", f"{us(60)}\t", 50, "NPU:0"),
        ("aten::ones", 0.5, f"{us(20)}\t", "", "", "NPU:0"),
        ("", -4, "", f"{us(30)}\t", "", "NPU:0"),
    )
    write_csv(
        folder / "memory_record.csv",
        "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type",
        ("PTA", f"{us(10)}\t", 1, 2, "NPU:0"),
        ("PTA+GE", f"{us(10)}\t", 1, 2, "NPU:0"),
    )
    write_csv(
        folder / "step_trace_time.csv",
        "Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free",
        ("", 30, 0, 0, 0, 0),
    )


@with_scenario(with_memory)
def test_the_memory_tables_are_of_the_only_device(profile):
    assert profile.rows("""
        SELECT device_id, size_bytes, end_ns - start_ns FROM allocations ORDER BY start_ns
    """) == [(3, 2048, 50_000), (3, 512, None)]
    assert profile.rows("SELECT series, value FROM samples ORDER BY 1") == [
        ("torch_allocated_memory", 2**20),
        ("torch_reserved_memory", 2**21),
    ]
    assert (profile.rows(STEPS), profile.problems) == ([], [])


TIMES, TOTAL = communication_times(120, 50), communication_times(None, 50)


def communication(folder, content):
    write_json(folder / "communication.json", content)


@pytest.mark.parametrize(
    "content",
    [
        {"step7": {"p2p": {}, "collective": {f"{ALL_REDUCE}@5123": TIMES, "Total Op Info": TOTAL}}},
        {"step": {"collective": {ALL_REDUCE: TIMES}, "p2p": {}}},
        {f"{ALL_REDUCE}@5123": TIMES, "Total HCCL Operators": communication_times(1, 50)},
    ],
    ids=["by step", "without steps or groups", "of msprof"],
)
@with_scenario(communication)
def test_a_communication_file_alone_has_the_collectives(profile):
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.problems == []


def communication_without_starts(folder):
    as_table(folder)
    ops = {ALL_REDUCE: TOTAL, "hcom_broadcast__123_1_1": TOTAL}
    communication(folder, {"step": {"p2p": {}, "collective": ops}})


@with_scenario(communication_without_starts)
def test_a_collective_without_a_start_is_lost_unless_another_file_has_it(profile):
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.issues == [("data_loss", "work_without_time", 1)]


# SQLite files


def first_schema(folder):
    database = Database()
    database.kernel("MatMul", 100, 30, blockDim=8)
    database.collective(ALL_REDUCE, 120, 50, connection=2, table="COMMUNICATE_OP")
    database.task("SDMA", 120, 50, connection=2, stream=4)
    database.row("RANK_DEVICE_MAP", rank_id=6, device_id=3)
    swapped = {"inputDtypes": database.text("8,16"), "inputShapes": database.text("float")}
    database.op("aten::mm", 10, 20, callchainId=0, **swapped)
    database.op("Enqueue", 12, 2, sequenceNumber=None)
    database.op("model.py(3): forward", 5, 40, sequenceNumber=None)
    database.row("PYTORCH_CALLCHAINS", id=0, stack="model.py(3): forward", stackDepth=0)
    for row in database.tables["PYTORCH_API"]:
        row.update(startNs=str(row["startNs"]), endNs=str(row["endNs"]))
    database.write(folder)


@with_scenario(first_schema)
def test_the_first_schema_has_other_names(profile):
    assert profile.rows("SELECT rank, block_count FROM captures, kernels") == [(6, 8)]
    assert profile.rows("SELECT name, device_id FROM collectives") == [(ALL_REDUCE, 3)]
    assert profile.rows("""
        SELECT name, input_shapes, input_data_types, call_stack FROM torch_ops
    """) == [("aten::mm", "8,16", "float", "model.py(3): forward")]
    assert profile.column("SELECT count(*) FROM python_calls") == [1]


def counted_replays(folder):
    database = Database()
    database.kernel("Mul", 50, 10, blockNum=4, blockDim=database.text("1,1,1"))
    for task, name, cycles in ((1, None, [100]), (50, "Add", [200, 300]), (51, "Sub", [400])):
        for at in (200, 100) if name else ():
            database.task("KERNEL_AICORE", at + task, 1, stream=9, task=task, model=1)
        if name:
            database.describe(task, name, "AI_CORE")
        for value in cycles:
            counter = database.text("aic_total_cycles")
            database.row("TASK_PMU_INFO", globalTaskId=task, name=counter, value=value)
    database.write(folder, "msprof_20250615150640.db")


@with_scenario(counted_replays)
def test_the_counters_of_replays_come_in_turn_unless_some_are_missing(profile):
    assert profile.rows("""
        SELECT kernels.name, value FROM kernels JOIN kernel_metrics USING (task_key)
        ORDER BY kernels.start_ns
    """) == [("Mul", 100), ("Add", 200), ("Add", 300)]
    assert profile.column("SELECT block_count FROM kernels WHERE name = 'Mul'") == [4]


def marked_database(folder):
    database = step_database()
    marker = {"eventType": 2, "globalTid": PID << 32 | THREAD, "connectionId": 4_000_000_000}
    database.span("MSTX_EVENTS", 10, 40, message=database.text("forward"), **marker)
    database.task("MsTx", 90, 45, connection=4_000_000_000)
    database.write(folder)


@with_scenario(marked_database)
def test_a_marker_of_a_database_has_its_time_on_the_device(profile):
    assert profile.rows(
        "SELECT name, duration_ns, device_duration_ns FROM markers WHERE stream_id"
    ) == [("forward", 40_000, 45_000)]


def analysis(folder, name):
    database = Database()
    for op, at in ((ALL_REDUCE, START_US + 120), ("Total HCCL Operators", START_US)):
        database.row("CommAnalyzerTime", hccl_op_name=op, start_timestamp=at, elapse_time=0.05)
    database.write(folder, name)


@pytest.mark.parametrize("name", ["analysis.db", "communication_analyzer.db"])
@with_scenario(analysis)
def test_an_analysis_alone_has_the_collectives(profile):
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120, 50)]
    assert profile.problems == []


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("step_trace.db", "StepTrace"),
        ("npu_mem.db", "NpuMem"),
        ("ascend_task.db", "AscendTask"),
        ("cluster_analysis.db", "ClusterStepTraceTime"),
    ],
)
def test_the_vendors_other_databases_are_passed_over(tmp_path, name, table):
    database = Database()
    database.row(table, id=1)
    database.write(tmp_path, name)

    assert form_of(tmp_path / name) is None


def test_a_database_is_read_with_its_log_and_without_its_secrets(tmp_path):
    folder, database = tmp_path / "sent", step_database()
    groups = {"world": {"group_name": "default_group", "group_rank": 1, "global_ranks": [0, 1]}}
    database.row("META_DATA", name="parallel_group_info", value=json.dumps(groups))
    database.row("META_DATA", name="ENV_VARIABLES", value='{"TOKEN": "hunter2"}')
    database.write(folder)
    write_json(folder / "profiler_metadata.json", {"ENV_VARIABLES": {"TOKEN": "hunter2"}})
    with closing(sqlite3.connect(folder / "ascend_pytorch_profiler.db")) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        with writer:
            writer.execute("UPDATE TASK SET endNs = endNs + 1000 WHERE connectionId = 1")
        copied = {path.name: path.read_bytes() for path in folder.glob("*[!m]")}
    for name, content in copied.items():
        (folder / name).write_bytes(content)
    folder.chmod(0o555)

    profile = Profile(etl.load(folder, db=tmp_path / "profile.duckdb").db)

    folder.chmod(0o755)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == copied
    assert profile.rows(KERNELS) == [("MatMul", 100, 31)]
    assert profile.rows("SELECT rank, world_size FROM captures") == [(1, 2)]
    assert "hunter2" not in str(profile.rows("FROM opprof_raw.parsed_documents"))


def damaged_database(folder):
    as_database(folder)
    path = folder / "ascend_pytorch_profiler.db"
    path.write_bytes(path.read_bytes()[:6000])


def only_totals(folder):
    communication(folder, {"step": {"p2p": {}, "collective": {ALL_REDUCE: TOTAL}}})


def rounded_starts(folder):
    without_unit(folder, ("1.5515E+14", "1.5515E+14"))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (damaged_database, "damaged or truncated"),
        (only_totals, "no task, call or operator with a time"),
        (rounded_starts, "no task, call or operator with a time"),
    ],
)
def test_what_has_no_time_to_read_is_refused(tmp_path, write, cause):
    write(tmp_path / "sent")

    with pytest.raises(etl.OpprofError, match=cause):
        etl.load(tmp_path / "sent", db=tmp_path / "profile.duckdb")


# MindSpore

LAUNCH = "Kernel::KernelLaunch::Default/net/MatMul-op0"


def mindspore_ranges(trace):
    for name, at, duration in (("Other::Default::ProfilerStep#2", 0, 90), (LAUNCH, 5, 20)):
        trace.span("MindSpore", THREAD, name, at, str(duration), cat="")
    trace.span("Scope Layer", 0, "Default", 100, "30", cat="")


def mindspore_folder(folder):
    root = folder / "host_1_20250615150640_ascend_ms"
    info = {"ms_version": "2.10.0", "ms_profiler_info": {"rank_id": 9, "device_id": 1}}
    info["profiler_parameters"] = {"profiler_level": "Level1", "activities": ["CPU", "NPU"]}
    write_json(root / "profiler_info_9.json", info)
    world = {"group_name": "hccl_world_group", "group_rank": 1, "global_ranks": list(range(16))}
    write_json(root / "profiler_metadata.json", {"parallel_group_info": {"world": world}})
    (root / "FRAMEWORK").mkdir()
    (root / "FRAMEWORK/mindspore.op_range").write_bytes(bytes(64))
    return root


MINDSPORE_PIDS = {"MindSpore": 1, "Scope Layer": 3}


def mindspore_tables(output):
    write_csv(
        output / "kernel_details.csv",
        "Name,Type,Accelerator Core,Start Time(us),Duration(us)",
        (f"{LAUNCH}/aclnnMm_MatMul", "MatMulV2", "AI_CORE", f"{us(100)}\t", 30),
        (
            f"PynativeFramework::PyNativeLaunchTask::AllReduce/{ALL_REDUCE}",
            "",
            "HCCL",
            us(120.5),
            50,
        ),
    )
    ops = {f"{ALL_REDUCE}@5123": communication_times(120.5, 50)}
    communication(output, {"step0": {"p2p": {}, "collective": ops}})


def mindspore(folder):
    output, trace = mindspore_folder(folder) / OUTPUT, Trace(pids=MINDSPORE_PIDS)
    mindspore_ranges(trace)
    trace.call("Node@launch", 15, 5, connection=1)
    trace.task("aclnnMm_MatMul", "AI_CORE", 100, 30, connection=1)
    trace.lane("Communication", 0, "Group world Communication")
    trace.collective(ALL_REDUCE, 120.5, 50, connection=2)
    trace.write(output)
    mindspore_tables(output)
    write_csv(
        output / "memory_record.csv",
        "Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type",
        ("MindSpore", f"{us(10)}\t", 1, 2, "NPU:9"),
    )


CAPTURES = "SELECT kind, rank, world_size, profiling_level FROM captures"


@with_scenario(mindspore)
def test_mindspore_has_operators_and_steps(profile):
    assert profile.rows(CAPTURES) == [("system", 9, 16, 1)]
    assert profile.rows(LAUNCHES) == [("aclnnMm_MatMul", "launch", LAUNCH)]
    assert profile.column("SELECT name FROM torch_ops ORDER BY 1") == [LAUNCH, "ProfilerStep#2"]
    assert profile.rows(STEPS) == [(2, 1)]
    assert profile.rows("SELECT name, group_rank FROM collectives") == [(ALL_REDUCE, 9)]
    assert profile.rows("SELECT device_id, max(value) FROM samples GROUP BY 1") == [(3, 2**21)]
    assert profile.problems == []


def mindspore_without_trace(folder):
    mindspore_tables(folder)


@with_scenario(mindspore_without_trace)
def test_mindspores_tables_alone_have_plain_names_and_no_step_0(profile):
    assert profile.rows(KERNELS) == [("aclnnMm_MatMul", 100, 30)]
    assert profile.rows(COLLECTIVES) == [(ALL_REDUCE, 120.5, 50)]
    assert (profile.rows(STEPS), profile.column("SELECT kind FROM captures")) == ([], ["system"])


def mindspore_with_raw_data(folder):
    root, scenario = mindspore_folder(folder), Scenario(Machine(start_ns=ns(0)))
    scenario.kernel("MatMul", 100_000, 30_000, launched=15_000, thread=scenario.thread(THREAD))
    scenario.write(root / "PROF_1")
    trace = Trace(pids=MINDSPORE_PIDS)
    mindspore_ranges(trace)
    trace.task("Parsed", "AI_CORE", 100, 30)
    trace.write(root / OUTPUT)


@with_scenario(mindspore_with_raw_data)
def test_mindspores_trace_completes_its_raw_data(profile):
    assert profile.rows(CAPTURES) == [("system", 9, 16, 1)]
    assert profile.rows("SELECT name, torch_op FROM kernels") == [("MatMul", LAUNCH)]
    assert profile.rows(STEPS) == [(2, 1)]
    assert profile.problems == []
    assert find_captures(profile.folder).skipped == []


def edited_table(folder, shifts, has_trace):
    """Six kernels, whose starts in the table are off by these µs."""
    starts, trace = [10.75 + 20 * number for number in range(6)], Trace()
    for at in starts:
        trace.task("Add", "AI_CORE", at, 5.5)
    if has_trace:
        trace.write(folder)
    ops = (("Add", "AI_CORE", at + by, 5.5, "Add") for at, by in zip(starts, shifts, strict=True))
    write_kernel_details(folder, *ops, more="Type")


@pytest.mark.parametrize(
    ("shifts", "has_trace", "typed_count", "problems"),
    [
        ((-0.75,) * 6, True, 6, []),
        ((-0.75,) * 6, False, 6, ["starts_rounded"]),
        ((0, 0, 0, 0, 0, 9), True, 5, ["ops_misplaced"]),
    ],
)
@with_scenario(edited_table)
def test_a_table_with_other_times_adds_no_kernel(profile, shifts, has_trace, typed_count, problems):
    assert profile.rows("SELECT count(*), count(op_type) FROM kernels") == [(6, typed_count)]
    assert profile.problems == problems


def test_a_communication_file_that_nests_too_deep_is_refused(tmp_path):
    deep = "[" * 100 + "]" * 100
    op = f'{{"a@1": {{"Communication Time Info": {{"Elapse Time(ms)": {deep}}}}}}}'
    (tmp_path / "communication.json").write_text(f'{{"step1": {{"p2p": {op}}}}}')

    with pytest.raises(etl.CaptureError, match="nests more than 64 levels"):
        etl.load(tmp_path, db=tmp_path / "p.duckdb")
