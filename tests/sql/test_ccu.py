"""The collective unit of a 950, and the memory of static graphs."""

import pytest

from fixtures import ccu
from fixtures.scenario_writer import Scenario
from fixtures.static_memory import GRAPH_END, plan_graph
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from tests.scenarios import with_scenario


def a_950(**machine):
    return Scenario(Machine(chip_id=ccu.A_950, **machine))


def lines(profile, report):
    return [",".join(row.values()).replace("\t", "") for row in profile.report(report)]


def all_reduce_beside_a_kernel():
    scenario = a_950()
    scenario.kernel("MatMul", 500, 800)
    ccu.all_reduce(scenario, 1000, Task(8, 70_000))
    ccu.channel_delays(scenario, 900, {5: (100, 80, 200), 125: (250, 0, 0)})
    ccu.channel_delays(scenario, 900, {5: (999, 999, 999)}, die=1)
    ccu.channel_delays(scenario, 1500, {5: (500, 80, 800)})
    return scenario


@with_scenario(all_reduce_beside_a_kernel)
def test_a_collective_of_the_unit_is_communication(profile):
    assert profile.problems == []
    assert profile.rows("SELECT offset_ns, duration_ns, size_bytes FROM collectives") == [
        (1000, 1000, 1024)
    ]
    assert profile.rows("""
        SELECT compute_ns, overlapped_communication_ns, exposed_communication_ns FROM time_breakdown
    """) == [(500, 300, 700)]


@with_scenario(all_reduce_beside_a_kernel)
def test_its_instructions_say_whom_it_waited_for_and_what_it_moved(profile):
    assert profile.rows("""
        SELECT i.name, i.offset_ns, i.duration_ns, last_rank, i.size_bytes, i.bandwidth_gb_per_s
        FROM ccu_instructions AS i JOIN collectives USING (collective_key) ORDER BY 2
    """) == [("Wait", 1020, 400, 2, None, None), ("LoopGroup", 1440, 500, None, 1000, 2)]
    assert profile.rows("""
        SELECT mission, channels, peers, reduce_op, data_type FROM ccu_instructions
        WHERE name = 'LoopGroup'
    """) == [("AllReduceMesh1D", "5,6,125", "1,2,3", "SUM", "FP16")]
    assert lines(profile, "ccu_mission")[12:] == [
        "0,8,70000,N/A,1800000000000001.020,N/A,7,3,0.16",
        "0,8,70000,N/A,1800000000000001.020,N/A,7,2,0.4",
        "0,8,70000,N/A,1800000000000001.020,N/A,7,1,0.08",
        "0,8,70000,N/A,1800000000000001.020,N/A,7,0,0.0",
        "0,8,70000,9,1800000000000001.440,0.5,N/A,N/A,N/A",
    ]


@with_scenario(all_reduce_beside_a_kernel)
def test_a_wait_in_the_trace_names_the_slowest_channel_of_its_own_die_so_far(profile):
    (args,) = profile.column("""
        SELECT args FROM trace_events
        WHERE (process_name, thread_name, name) = ('CCU', 'Communication', 'Wait')
    """)

    assert args == (
        '{"Physic Stream Id":8,"Task Id":70000,"Notify Instruction ID":7,"Notify Rank ID":2,'
        '"Die Id":0,"Mask":14,"Maximum Delay Channel":125,"Maximum Channel Delay":250}'
    )


@with_scenario(all_reduce_beside_a_kernel)
def test_each_channel_of_each_die_has_its_delays(profile):
    assert profile.rows("""
        SELECT component, offset_ns, value FROM samples WHERE series = 'ccu_max_delay' ORDER BY 1, 2
    """) == [
        ("die 0, channel 125", 900, None),
        ("die 0, channel 5", 900, 200),
        ("die 0, channel 5", 1500, 800),
        ("die 1, channel 5", 900, 999),
    ]
    assert lines(profile, "ccu_channel")[:2] == [
        "0,5,1800000000000000.900,48828.125,19531.25,39062.5",
        "0,125,1800000000000000.900,0.0,0.0,15625.0",
    ]


def repeats():
    scenario = a_950(device_hz=50_000_000)
    task, tick = ccu.ccu_collective(scenario, 1000, 9000), scenario.files.machine.device_tick
    ccu.describe_loop_group(scenario, task, 9, 64, {}, die=0)
    ccu.loop_group(scenario, task, 9, 2000, 2400)
    ccu.loop_group(scenario, task, 9, 2000, 2800, die=1)
    ccu.loop_group(scenario, task, 9, 3000, 3200)
    last_loop = {"loop_id": 9, "loop_tick": tick(3000), "loop_end_tick": tick(3200)}
    ccu.wait(scenario, task, 7, 4000, {15: 160}, **last_loop)
    ccu.wait(scenario, task, 7, 5000, {})
    return scenario


@with_scenario(repeats)
def test_every_execution_on_either_die_counts_once(profile):
    assert profile.rows("""
        SELECT offset_ns, die_id, duration_ns, size_bytes, last_rank FROM ccu_instructions
        ORDER BY ALL
    """) == [
        (2000, 0, 400, 64, None),
        (2000, 1, 800, None, None),
        (3000, 0, 200, 64, None),
        (4000, 0, 160, None, 15),
        (5000, 0, 0, None, None),
    ]


def same_ids_on_two_devices(sizes):
    scenario = a_950(device_ids=(0, 1))
    for device, size in enumerate(sizes):
        task = ccu.ccu_collective(scenario, 1000 * (device + 1), 500, Task(8, 1, device))
        ccu.describe_loop_group(scenario, task, 9, size, {5: 1 - device})
        ccu.loop_group(scenario, task, 9, 1000 * (device + 1), 2400)
    return scenario


@pytest.mark.parametrize("sizes", [(64, 64), (64, 128)])
@with_scenario(same_ids_on_two_devices)
def test_only_what_fits_both_devices_is_known(profile, sizes):
    known = 64 if sizes == (64, 64) else None

    assert profile.rows("SELECT size_bytes, peers FROM ccu_instructions") == [(known, None)] * 2


def garbled():
    scenario = a_950()
    task = ccu.ccu_collective(scenario, 1000, 1000)
    ccu.loop_group(scenario, task, 1, 1500, 1400)
    ccu.loop_group(scenario, task, 2, 1500, 1600, loop_end_tick=2**63 - 1)
    ccu.wait(scenario, task, 3, 1500, {1: 40}, wait_tick=2**63 - 1)
    ccu.loop_group(scenario, Task(8, 2**32 - 1), 4, 1500, 1600)
    ccu.channel_delays(scenario, 1500, {0: (1, 1, 1)}, tick=2**62)
    return scenario


@with_scenario(garbled)
def test_impossible_times_are_left_out_and_an_unknown_task_is_no_ones(profile):
    assert profile.rows("SELECT instruction_id, task_key FROM ccu_instructions") == [(4, None)]
    assert profile.rows("FROM samples WHERE unit = 'ns'") == []
    assert ("data_loss", "garbled_records", 4) in profile.issues


def three_plans(scenario):
    scenario.kernel("Add", 1000, 100)
    plan_graph(scenario, [("Conv", 1536, 0, 2), ("=Relu", 4096, 2, GRAPH_END)], 5120)
    plan_graph(scenario, [("Cast", 512, 1, 1)], 1024, subgraph="body")
    plan_graph(scenario, [("Lost", -5, 2**63, 1)], None, graph=2)


@with_scenario(three_plans)
def test_a_static_block_has_its_nodes_and_its_graphs_total(profile):
    assert profile.rows("SELECT * EXCLUDE (capture_id) FROM static_allocations ORDER BY name") == [
        (1, None, "=Relu", 2, None, 4096, 5120),
        (1, "body", "Cast", 1, 1, 512, 1024),
        (1, None, "Conv", 0, 2, 1536, 5120),
        (2, None, "Lost", None, 1, None, None),
    ]
    assert lines(profile, "static_op_mem")[:4] == [
        "host,Conv,0,1,0,2,1.5",
        "host,'=Relu,0,1,2,4294967295,4.0",
        "host,TOTAL,0,1,0,4294967295,5.0",
        "host,Cast,body,1,1,1,0.5",
    ]
