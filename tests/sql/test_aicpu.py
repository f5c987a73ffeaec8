"""What the AI CPU reports: the timing of its kernels, and the communication that it runs."""

from dataclasses import replace
from struct import pack

import pytest

from fixtures.aicpu import (
    KERNEL_STREAM,
    SIDE_STREAM,
    AicpuHop,
    aicpu_group,
    aicpu_hops,
    aicpu_timing,
    delegated_op,
    fused_op,
    input_wait,
    pipeline_buffer,
    scheduled_run,
    turn,
)
from fixtures.records import step_points
from fixtures.scenario_writer import Scenario
from opprof.etl.sources.msprof import host_layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from tests.scenarios import with_scenario

HOPS = [
    AicpuHop("Notify_Wait", 100, 100, sqe_type="C_CORE_SQE"),
    AicpuHop("Memcpy", 50, 700, SIDE_STREAM, size_bytes=1400),
    AicpuHop("Reduce_Inline", 300, 400, size_bytes=400),
]
SPANS = "SELECT offset_ns, duration_ns FROM collectives ORDER BY 1"


def with_group(**machine):
    scenario = Scenario(Machine(**machine))
    aicpu_group(scenario)
    return scenario


def lane(profile, name):
    return profile.rows(f"""
        SELECT start_ns % 1000000000, duration_ns FROM trace_events
        WHERE phase = 'X' AND thread_name = '{name}' ORDER BY 1
    """)


def two_runs_of_one_task(scenario):
    task = scenario.kernel("Unique", 1000, 9000, core="AI_CPU")
    scenario.execute(task, 20_000, 9000, core="AI_CPU")
    aicpu_timing(scenario, task, 21_000, 27_000, compute_us=4, copy_us=1, dispatch_us=2)
    aicpu_timing(scenario, task, 40_000, 41_000)


@with_scenario(two_runs_of_one_task)
def test_a_timing_belongs_to_the_run_in_which_it_ended(profile):
    assert profile.problems == []
    assert profile.rows("""
        SELECT k.offset_ns, t.duration_ns, compute_ns, copy_ns, dispatch_ns, total_ns
        FROM aicpu_timings AS t JOIN kernels AS k USING (task_key)
    """) == [(20_000, 6000, 4000, 1000, 2000, 6200)]
    assert profile.report("aicpu", "Node", "Compute_time(us)", "Task_time(us)", "Stream ID") == [
        ("Unique", "4.0", "6.0", "2"),
        ("N/A", "0.0", "1.0", "2"),
    ]


def timed_in_parts(scenario):
    task = scenario.kernel("Unique", 1000, 9000, core="AI_CPU")
    aicpu_timing(scenario, task, 2000, 6000, compute_us=3)
    aicpu_timing(scenario, task, 3000, 8000, compute_us=4)


@with_scenario(timed_in_parts)
def test_a_task_that_ran_in_parts_has_one_row(profile):
    rows = profile.rows("SELECT part_count, duration_ns, compute_ns FROM aicpu_timings")

    assert rows == [(2, 6000, 7000)]


def two_fused_ops():
    scenario = with_group()
    fused_op(scenario, 1000, 800, HOPS)
    fused_op(scenario, 2000, 800, HOPS)
    return scenario


@with_scenario(two_fused_ops)
def test_a_fused_op_spans_the_tasks_of_its_main_stream(profile):
    assert profile.problems == []
    assert profile.rows(SPANS) == [(1100, 600), (2100, 600)]
    assert profile.rows("SELECT name, group_name, rank_count FROM collectives ORDER BY 1") == [
        (f"MatmulAllReduceAicpuKernel_552_{n}_1", "world", 2) for n in (0, 1)
    ]
    assert profile.rows("""
        SELECT name, plane_id, is_master, bandwidth_gb_per_s FROM collective_tasks
        WHERE offset_ns < 2000 ORDER BY start_ns
    """) == [("Memcpy", 1, False, 2), ("Notify_Wait", 0, True, None), ("Reduce_Inline", 0, True, 1)]
    assert profile.column("SELECT DISTINCT is_fused FROM collectives") == [True]
    assert profile.file("communication_statistic") is None
    assert lane(profile, "Group world Aicpu Communication") == [(1100, 600), (2100, 600)]


def server_beside_a_kernel():
    scenario = with_group()
    scenario.kernel("Matmul", 1000, 300, core="AI_CORE")
    fused_op(scenario, 1000, 800, HOPS, name="Server")
    return scenario


@with_scenario(server_beside_a_kernel)
def test_a_kernel_on_the_groups_stream_communicates_and_does_not_compute(profile):
    assert lane(profile, "Computing") == [(1000, 300)]
    assert lane(profile, "Communication(Not Overlapped)") == [(1300, 400)]


def same_stream_on_another_device():
    scenario = with_group(device_ids=(0, 1))
    scenario.kernel("Add", 1000, 300, scenario.task(KERNEL_STREAM, device=1))
    return scenario


@with_scenario(same_stream_on_another_device)
def test_a_stream_with_the_same_id_on_another_device_still_computes(profile):
    assert lane(profile, "Computing") == [(1000, 300)]


def fused_op_at_level_0():
    scenario = with_group(level=0)
    fused_op(scenario, 1000, 800, HOPS)
    return scenario


@with_scenario(fused_op_at_level_0)
def test_a_fused_op_has_its_span_at_level_0(profile):
    assert profile.rows(SPANS) == [(1100, 600)]


def fused_op_in_a_graph():
    scenario = with_group()
    scenario.host.record(
        host_layouts.CAPTURE_STREAM_INFO,
        5,
        "runtime",
        stream_id=30,
        original_stream_id=KERNEL_STREAM,
        model_id=1,
    )
    kernel = fused_op(scenario, 1000, 800, HOPS, kernel=scenario.task(30))
    scenario.execute(kernel, 2000, 800, core="AI_CPU")
    aicpu_hops(scenario, kernel, 2000, HOPS)
    return scenario


@with_scenario(fused_op_in_a_graph)
def test_a_fused_op_is_found_on_the_stream_of_a_captured_graph(profile):
    rows = profile.rows("SELECT offset_ns, replay_number FROM collectives ORDER BY 1")

    assert rows == [(1100, 1), (2100, 2)]


def repeated_task_ids():
    scenario = with_group()
    for start, size_bytes in ((1000, 1), (2000, 2), (9000, 3)):
        fused_op(
            scenario, start, 800, [AicpuHop("Memcpy", 10, 500, number=7, size_bytes=size_bytes)]
        )
    scenario.device.run(Task(21, 7), 2600, 2700, "SDMA_SQE")
    return scenario


@with_scenario(repeated_task_ids)
def test_task_ids_that_repeat_keep_their_own_descriptions(profile):
    rows = profile.rows("SELECT offset_ns, size_bytes FROM collective_tasks ORDER BY 1")

    assert rows == [(1010, 1), (2010, 2), (9010, 3)]


def two_groups():
    scenario = with_group()
    aicpu_group(scenario, "tp", kernel_stream=30)
    fused_op(scenario, 1000, 900, HOPS)
    early = [replace(hop, duration=10) for hop in HOPS]
    fused_op(scenario, 1200, 500, early, group="tp", kernel=scenario.task(30))
    return scenario


@with_scenario(two_groups)
def test_groups_that_share_a_stream_keep_their_own_tasks(profile):
    assert profile.rows("""
        SELECT group_name, c.offset_ns, count(*)
        FROM collectives AS c JOIN collective_tasks USING (collective_key) GROUP BY ALL ORDER BY 1
    """) == [("tp", 1300, 3), ("world", 1100, 3)]


def two_delegated_ops(level):
    scenario = with_group(level=level)
    delegated_op(scenario, 1000, 900, [*HOPS, AicpuHop("Notify_Record", 800, 50)])
    delegated_op(scenario, 2000, 900, [*HOPS, AicpuHop("Notify_Record", 800, 50)], flags=2)
    return scenario


@pytest.mark.parametrize("level", [0, 1])
@with_scenario(two_delegated_ops)
def test_tasks_that_outlast_their_kernel_join_the_op_that_launched_it(profile):
    assert profile.rows(SPANS) == [(1000, 900), (2000, 900)]
    assert profile.rows("SELECT name, is_retried FROM collectives ORDER BY 1") == [
        ("hcom_allReduce__552_0_1", False),
        ("hcom_allReduce__552_1_1", True),
    ]
    assert profile.rows("""
        SELECT t.offset_ns, plane_id, is_master
        FROM collective_tasks AS t JOIN collectives USING (collective_key)
        WHERE is_retried ORDER BY 1
    """) == [(2000, 0, True), (2050, 2, False), (2100, 1, False), (2300, 1, True), (2800, 1, True)]


def empty_kernel_during_an_op():
    scenario = with_group()
    delegated_op(scenario, 1000, 900, [*HOPS, AicpuHop("Notify_Record", 800, 50)])
    fused_op(scenario, 1600, 200, [])
    return scenario


@with_scenario(empty_kernel_during_an_op)
def test_a_kernel_without_tasks_takes_none_from_an_op_that_is_still_running(profile):
    assert profile.rows("""
        SELECT c.offset_ns, count(*)
        FROM collectives AS c JOIN collective_tasks USING (collective_key) GROUP BY ALL
    """) == [(1000, 5)]


def fed_model(chip_id):
    scenario = Scenario(Machine(chip_id=chip_id, device_hz=50_000_000))
    for start, wait_us, size in ((10_000, 1, 3), (30_000, 8, 0)):
        scheduled_run(scenario, start, start + 15_000)
        scenario.kernel("GetNext", start + 1000, 10_000, core="AI_CPU")
        input_wait(scenario, start + 10_000, wait_us, size)
    pipeline_buffer(scenario, 50_000, 7, source="=iterator")
    return scenario


@pytest.mark.parametrize("chip_id", [5, 15])
@with_scenario(fed_model)
def test_a_wait_for_input_is_in_a_step_that_the_ai_cpu_marked(profile):
    assert profile.rows("""
        SELECT step_id, model_id, s.duration_ns, queue_size, w.offset_ns, w.duration_ns
        FROM input_waits AS w JOIN steps AS s USING (step_key) ORDER BY wait_number
    """) == [(1, 5, 15_000, 3, 19_000, 1000), (2, 5, 15_000, 0, 32_000, 8000)]
    assert profile.rows("""
        SELECT series, component, offset_ns, value FROM samples WHERE unit = 'items' ORDER BY 3
    """) == [
        ("input_queue_size", None, 20_000, 3),
        ("input_queue_size", None, 40_000, 0),
        ("pipeline_buffer_size", "=iterator", 50_000, 7),
    ]
    assert [",".join(row.values()) for row in profile.report("aicpu_mi")] == [
        "0,GetNext_dequeue_wait,70000019,70000020,3",
        "0,GetNext_dequeue_wait,70000032,70000040,0",
    ]
    assert [",".join(row.values()) for row in profile.report("dp")] == [
        "0,1800000000000050.000\t,Last dequeue,'=iterator,7"
    ]


def marked_twice(scenario):
    scheduled_run(scenario, 100, 900)
    step_points(scenario, (0, 200), (1, 800), model=5)


@with_scenario(marked_twice)
def test_a_run_that_its_stream_marks_too_counts_once(profile):
    assert profile.rows("SELECT offset_ns, duration_ns FROM steps") == [(200, 600)]


def two_turns(chip_id):
    scenario = Scenario(Machine(chip_id=chip_id))
    task = Task(3, 70_000 if chip_id == 15 else 9)
    scenario.kernel("MatmulAllReduce", 1000, 1000, task, core="AI_CPU")
    turn(scenario, task, 0, [1010, 1020, 1120, 1150, 1200, 1600, 1660])
    turn(scenario, task, 1, [1700, 1720, 1900], size_bytes=64)
    turn(scenario, task, 2, [3000, 3010, 3030])
    return scenario


@pytest.mark.parametrize("chip_id", [5, 15])
@with_scenario(two_turns)
def test_the_phases_of_a_turn_lie_in_their_kernel(profile):
    assert profile.rows("""
        SELECT name, turn, side, phase, p.duration_ns, turn_bytes
        FROM turn_phases AS p LEFT JOIN kernels USING (task_key) ORDER BY p.start_ns
    """) == [
        ("MatmulAllReduce", 0, "communication", "StartServer", 10, 4096),
        ("MatmulAllReduce", 0, "communication", "TaskWaitRequest", 100, 4096),
        ("MatmulAllReduce", 0, "communication", "TaskOrchestration", 30, 4096),
        ("MatmulAllReduce", 0, "communication", "TaskLaunch", 50, 4096),
        ("MatmulAllReduce", 0, "communication", "TaskExecute", 400, 4096),
        ("MatmulAllReduce", 0, "communication", "Finalize", 60, 4096),
        ("MatmulAllReduce", 1, "compute", "WaitCompute", 20, 64),
        ("MatmulAllReduce", 1, "compute", "Compute", 180, 64),
        (None, 2, "compute", "WaitCompute", 10, 4096),
        (None, 2, "compute", "Compute", 20, 4096),
    ]
    assert lane(profile, "Stream 3")[:3] == [(1000, 1000), (1010, 10), (1020, 100)]


def garbled_input_and_turns(scenario):
    task = scenario.kernel("Fused", 1000, 1000, core="AI_CPU")
    turn(scenario, task, 0, [1100, 1200, 1300], end_tick=0)
    input_wait(scenario, 1000, 1, 5, tick=2**63 - 1)
    input_wait(scenario, 2000, 1, 0, begin_us=0, end_us=0)
    input_wait(scenario, 3000, 1, 0, end_us=2**50)
    input_wait(scenario, 4000, 1, 2**64 - 1)


@with_scenario(garbled_input_and_turns)
def test_garbled_waits_and_phases_give_no_numbers(profile):
    assert profile.rows("SELECT queue_size, duration_ns FROM input_waits ORDER BY wait_number") == [
        (None, None),
        (None, None),
        (None, 1000),
    ]
    assert profile.rows("SELECT phase, duration_ns FROM turn_phases") == [("WaitCompute", 100)]
    assert profile.issues == [("data_loss", "garbled_records", 1)] * 2


class OlderChannel(Scenario):
    """Its records are packed here, which pins their layouts."""

    def write(self, root, *options):
        tick = self.files.machine.device_tick
        task = self.kernel("Unique", 1000, 9000, core="AI_CPU")
        timing = pack("<4H8xQ", 0x5A5A, 60, task.stream, task.id, tick(2000))
        timing += pack("<3Q8xQ8xQ16xQ4xI16x", 50, 53, 55, tick(8000), tick(1900), tick(8100), 1)
        marks = [pack("<2xH4xQQIH34x", 61, tick(at), 0, 5, n) for n, at in enumerate((900, 10_100))]
        data = super().write(root, *options) / "device_0/data"
        (data / "DATA_PREPROCESS.AICPU.0.slice_0").write_bytes(timing)
        (data / "DATA_PREPROCESS.AICPU_MODEL.0.slice_0").write_bytes(b"".join(marks))
        return root


def older_channel():
    return OlderChannel(Machine(chip_id=1))


@with_scenario(older_channel)
def test_the_older_channel_gives_timings_and_steps_too(profile):
    assert profile.problems == []
    assert profile.rows("""
        SELECT name, offset_ns, duration_ns, compute_ns, copy_ns, dispatch_ns, total_ns
        FROM aicpu_timings
    """) == [("Unique", 2000, 6000, 3000, 2000, 1000, 6200)]
    assert profile.rows("SELECT model_id, offset_ns, duration_ns FROM steps") == [(5, 900, 9200)]
