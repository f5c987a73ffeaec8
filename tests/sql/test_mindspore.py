"""The parsed files of MindSpore."""

from fixtures.parsed import (
    OUTPUT,
    THREAD,
    Trace,
    communication_times,
    ns,
    us,
    write_csv,
    write_json,
)
from fixtures.scenario_writer import Scenario
from opprof.etl.sources.discovery import find_captures
from opprof.etl.writer.files import Machine
from tests.parsed_step import ALL_REDUCE, COLLECTIVES, KERNELS, LAUNCHES, STEPS, communication
from tests.scenarios import with_scenario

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
