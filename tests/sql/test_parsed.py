"""Parsed files in every form, those that do not fit together, and the traces of each release."""

import json

import pytest

from fixtures.parsed import (
    NONE,
    PID,
    START_US,
    THREAD,
    Trace,
    us,
    write_csv,
    write_json,
    write_kernel_details,
)
from tests.parsed_step import (
    ALL_REDUCE,
    AT,
    BREAKDOWN,
    COLLECTIVES,
    KERNELS,
    LAUNCHES,
    STEPS,
    as_all,
    as_database,
    as_object,
    as_slices,
    as_table,
    as_trace,
    step_trace,
)
from tests.scenarios import with_scenario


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
