"""Static graphs, graphs captured from streams, collectives and copies."""

import pytest

from fixtures.records import long_record
from fixtures.scenario_writer import Scenario
from opprof.etl.sources.msprof import host_layouts as layouts
from opprof.etl.writer.host import Task
from opprof.etl.writer.launcher import CollectiveTask
from tests.scenarios import with_scenario

REPLAYS = "SELECT name, model_id, is_replay, api_call_key FROM kernels ORDER BY start_ns"


def captured(scenario, at, model):
    """A graph of one kernel on stream 9, which the runtime reports with no node around it."""
    stream = {"stream_id": 9, "original_stream_id": 2, "model_id": model}
    scenario.host.record(layouts.CAPTURE_STREAM_INFO, at, "runtime", **stream)
    scenario.host.submit(Task(9, 0), at + 10, "KERNEL_AIVEC", "binary")
    return Task(9, 0)


def describe(scenario, at, name, **fields):
    key = scenario.files.hash
    op = {
        "op_name_hash": key(name),
        "op_type_hash": key("Add"),
        "op_task_type": 2,
        "block_count": 8,
    }
    scenario.host.record(layouts.CAPTURE_OP_INFO, at, "runtime", stream_id=9, **op, **fields)


def static_graph(scenario):
    host, key = scenario.thread(7, aging=False), scenario.files.hash
    host.event("ModelLoad", 100, model=3)
    task = scenario.launch("Fused", 200, scenario.task(stream=101), thread=host)
    host.record(layouts.GRAPH_ID_MAP, 210, "model", model_name_hash=key("resnet"), model_id=3)
    host.record(
        layouts.LOGIC_STREAM_INFO, 220, "model", logical_stream_id=5, items=[{"stream_id": 101}]
    )
    originals = [{"op_name_hash": key(name)} for name in ("Mul", "Add")]
    host.record(
        layouts.FUSION_OP_INFO, 230, op_name_hash=key("Fused"), weight_bytes=1536, items=originals
    )
    host.event("ModelLoad", 300, model=3)
    scenario.execute(task, 1000, 10)


@with_scenario(static_graph)
def test_a_static_graph_has_its_name_its_logical_stream_and_its_fusions(profile):
    assert profile.rows("SELECT model_name, stream_id, logical_stream_id FROM kernels") == [
        ("resnet", 101, 5)
    ]
    assert profile.column("SELECT thread_name FROM trace_events WHERE name = 'Fused'") == [
        "Stream 5"
    ]
    headers = "Model Name", "Model ID", "Fusion Op", "Original Ops", "Memory Weight(KB)"
    assert profile.report("fusion_op", *headers) == [("resnet", "3", "Fused", "Mul;Add", "1.5")]


def graph_that_runs_once(scenario):
    scenario.host.call("aclrtLaunchKernel", 105, 120)
    scenario.execute(captured(scenario, 100, model=7), 1000, 10)


@with_scenario(graph_that_runs_once)
def test_a_captured_graph_is_a_replay_even_if_it_runs_once(profile):
    assert profile.rows(REPLAYS) == [("binary", 7, True, None)]


def stream_captured_twice(scenario):
    for at, model in ((100, 7), (5000, 8)):
        task = captured(scenario, at, model)
        describe(scenario, at + 20, f"Op{model}", items=[{"dim_0": model}, {"role": 1, "dim_0": 2}])
        scenario.execute(task, at + 1000, 10)
        scenario.execute(task, at + 2000, 10)
        for side in (scenario.host, scenario.device):
            side.flip(stream=9, at=at + 3000, number=65535, task_id=65535)


@with_scenario(stream_captured_twice)
def test_a_stream_that_is_captured_again_belongs_to_the_new_graph(profile):
    rows = profile.rows("""
        SELECT name, op_type, model_id, block_count, input_shapes, output_shapes, count(*)
        FROM kernels WHERE is_replay GROUP BY ALL ORDER BY 1
    """)

    assert rows == [("Op7", "Add", 7, 8, "7", "2", 2), ("Op8", "Add", 8, 8, "8", "2", 2)]


def long_records(folder, damage):
    scenario = Scenario()
    for task_id in (0, 1):
        scenario.host.submit(Task(9, task_id), 100 + task_id, "KERNEL_AIVEC", "binary")
        scenario.execute(Task(9, task_id), 1000 + 100 * task_id, 10)
    data = long_record(scenario, 0, "Wide", 7) + damage + long_record(scenario, 1, "Bare", 0)
    root = scenario.write(folder)
    for number, part in enumerate((data[:100], data[100:] + bytes(64))):
        (root / f"host/data/unaging.variable.capture_op_info.slice_{number}").write_bytes(part)


@pytest.mark.parametrize("damage", [b"", b"ZZ garbage"])
@with_scenario(long_records)
def test_an_op_of_a_captured_graph_can_have_any_number_of_tensors(profile, damage):
    rows = profile.rows("SELECT name, input_shapes, model_id FROM kernels ORDER BY start_ns")
    assert rows == [("Wide", "1;2;3;4;5;6;7", 7), ("Bare", None, 7)]
    assert profile.problems == ["cut_record"] * bool(damage)


def graph_from_before(scenario):
    scenario.kernel("Eager", 500, 10)
    for start in (1000, 2000):
        scenario.execute(Task(9, 0), start, 10)


@with_scenario(graph_from_before)
def test_a_graph_from_before_the_recording_has_a_row_for_every_task(profile):
    rows = profile.rows("SELECT name, is_kernel FROM tasks ORDER BY start_ns")

    assert rows == [("Eager", True), ("AI_CORE", True), ("AI_CORE", True)]


def two_all_reduces(scenario):
    hops = [
        CollectiveTask("Notify_Wait", 0, 100),
        CollectiveTask("Memcpy", 100, 400, plane=1, size_bytes=8000),
    ]
    for start in (1000, 2000):
        scenario.collective("hcom_allReduce_", start, hops, rank=1, rank_count=4, element_count=500)


@with_scenario(two_all_reduces)
def test_a_collective_has_its_size_and_its_tasks_their_bandwidth(profile):
    assert profile.rows("""
        SELECT group_name, sequence_number, group_rank, rank_count, algorithm,
          size_bytes, duration_ns
        FROM collectives ORDER BY start_ns
    """) == [("world", number, 1, 4, "RING", 1000, 500) for number in (0, 1)]
    assert profile.rows("""
        SELECT task.name, plane_id, remote_rank, link, task.size_bytes, bandwidth_gb_per_s
        FROM collective_tasks AS task JOIN collectives USING (collective_key)
        WHERE sequence_number = 1 ORDER BY task.start_ns
    """) == [("Notify_Wait", 0, 2, "HCCS", 0, None), ("Memcpy", 1, 2, "HCCS", 8000, 20)]


def copy_in_three_tasks(scenario):
    sizes = {"total_bytes": 2500, "task_bytes": 1000, "direction": 2}
    scenario.host.record(layouts.MEMCPY_INFO, 100, "runtime", **sizes)
    for start in (1000, 2000, 3000):
        scenario.host.submit(task := scenario.task(), 100, "MEMCPY_ASYNC")
        scenario.device.run(task, start, start + 100, "SDMA_SQE")


@with_scenario(copy_in_three_tasks)
def test_a_large_copy_is_shared_out_among_its_tasks(profile):
    rows = profile.rows("SELECT copy_bytes, copy_direction FROM tasks ORDER BY start_ns")
    assert rows == [(size, "device to host") for size in (1000, 1000, 500)]
    last = max((e for e in profile.trace() if e["name"] == "MEMCPY_ASYNC"), key=lambda e: e["ts"])
    assert (last["args"]["size(B)"], last["args"]["bandwidth(GB/s)"]) == (500, 5)
