import json
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import everything, one_kernel
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from opprof.etl.writer.launcher import CollectiveTask
from tests.core_rows import core_rows
from tests.scenarios import with_scenario

START_NS = Machine().start_ns
ARROWS = """
    SELECT source.name, target.name FROM flow
    JOIN slice AS source ON source.id = slice_out JOIN slice AS target ON target.id = slice_in
    ORDER BY source.ts, target.ts
"""


def spans(profile, process):
    return profile.rows(f"""
        SELECT thread_name, offset_ns, offset_ns + duration_ns FROM trace_events
        WHERE phase = 'X' AND process_name = '{process}' ORDER BY ALL
    """)


def by_phase(events, phase):
    return [event for event in events if event["ph"] == phase]


def tangled_calls(seed):
    random, scenario = np.random.default_rng(seed), Scenario()
    starts = random.integers(0, 30_000, 600)
    scenario.host.call(
        "call",
        starts,
        starts + random.choice([0, 10, 40, 300, 5000], 600, p=[0.1, 0.4, 0.3, 0.19, 0.01]),
    )
    return scenario


@with_scenario(everything)
def test_the_view_and_the_file_hold_the_same_events(profile):
    def in_ns(microseconds):
        return None if microseconds is None else round(microseconds * 1000)

    in_file = [
        (
            e["ph"],
            e["name"],
            e.get("cat"),
            e["pid"],
            e["tid"],
            in_ns(e.get("ts")),
            in_ns(e.get("dur")),
            e.get("id"),
            json.dumps(e.get("args")),
        )
        for e in profile.trace()
    ]
    in_view = [
        (*row, json.dumps(args and json.loads(args)))
        for *row, args in profile.rows(
            "SELECT phase, name, category, pid, tid, offset_ns, duration_ns, flow_id, args "
            "FROM trace_events"
        )
    ]
    assert Counter(in_file) == Counter(in_view)
    assert {row[0] for row in in_view} == set("XsfCM")


def kernel_on_device_3():
    scenario = Scenario(Machine(pid=5, device_ids=(3,)))
    scenario.kernel("Add", 1000, 500, Task(2, 9, device=3))
    return scenario


@with_scenario(kernel_on_device_3)
def test_pids_are_packed_and_args_are_the_vendors(profile):
    events = profile.trace()

    assert {e["args"]["name"]: e["pid"] for e in events if e["name"] == "process_name"} == {
        "CANN": 5 << 10 | 7 << 5 | 31,
        "Ascend Hardware": 5 << 10 | 14 << 5 | 3,
        "AI Core Freq": 5 << 10 | 15 << 5 | 3,
        "Overlap Analysis": 5 << 10 | 31 << 5 | 3,
    }
    args = {event["name"]: event["args"] for event in by_phase(events, "X")}
    assert args["Node@launch"] == {
        **{"Thread Id": 5, "Mode": "launch", "level": "node", "id": "0"},
        **{"item_id": "Add", "connection_id": 0},
    }
    assert args["Add"] == {
        **{
            "Model Id": 4294967295,
            "Task Type": "AI_VECTOR_CORE",
            "Physic Stream Id": 2,
            "Task Id": 9,
        },
        **{"Batch Id": 0, "Subtask Id": 4294967295, "connection_id": 0},
    }


def call_from_before():
    scenario = one_kernel()
    scenario.host.call("running already", -2000, 100)
    return scenario


@with_scenario(call_from_before)
def test_times_count_from_a_recorded_origin_or_from_the_epoch(profile):
    def times(events):
        named = {event["name"]: event for event in events}
        return named["time_origin"]["args"]["epoch_ns"], named["Add"]["ts"], named["Add"]["dur"]

    assert times(profile.trace()) == (str(START_NS - 2000), 3, 0.5)
    assert times(profile.trace(absolute_time=True)) == ("0", "1800000000000001.000", 0.5)


def overlapping_work(scenario):
    scenario.copy(100, 50)
    scenario.kernel("a", 200, 100)
    scenario.kernel("touching", 300, 100)
    scenario.kernel("inside", 250, 20, scenario.task(stream=3))
    scenario.collective("hcom_allReduce_", 350, [CollectiveTask("Memcpy", 0, 250)])
    scenario.kernel("hidden", 450, 50)
    scenario.kernel("last", 700, 100)


@with_scenario(overlapping_work)
def test_overlap_lanes(profile):
    assert spans(profile, "Overlap Analysis") == [
        ("Communication", 350, 600),
        ("Communication(Not Overlapped)", 400, 450),
        ("Communication(Not Overlapped)", 500, 600),
        ("Computing", 200, 400),
        ("Computing", 450, 500),
        ("Computing", 700, 800),
        ("Free", 100, 200),
        ("Free", 600, 700),
    ]


def only_a_copy(chip_id):
    scenario = Scenario(Machine(chip_id=chip_id))
    scenario.copy(100, 50)
    return scenario


@pytest.mark.parametrize(("chip_id", "expected"), [(5, [("Free", 100, 150)]), (7, [])])
@with_scenario(only_a_copy)
def test_a_device_without_ops_is_free_on_the_910b_and_absent_on_the_310b(profile, expected):
    assert spans(profile, "Overlap Analysis") == expected


def two_groups(scenario):
    payload = {"size_bytes": 500, "rdma_type": 1}
    burst = [
        CollectiveTask("RDMASend", 0, 10, **payload),
        CollectiveTask("RDMASend", 10, 10, **payload),
    ]
    signals = [CollectiveTask("Notify_Wait", 20 + 45 * n, 45) for n in range(4)]
    scenario.collective("hcom_allGather_", 1000, burst + signals, group="a")
    scenario.collective(
        "hcom_allReduce_",
        2000,
        [CollectiveTask("Memcpy", 0, 100, plane=1, size_bytes=300)],
        group="b",
    )


@with_scenario(two_groups)
def test_communication_has_a_lane_for_each_group_and_plane(profile):
    assert profile.rows("""
        SELECT DISTINCT tid, thread_name, (args ->> '$."bandwidth(GB/s)"')::DOUBLE FROM trace_events
        WHERE phase = 'X' AND process_name = 'Communication' AND name <> 'Notify_Wait' ORDER BY 1
    """) == [
        (0, "Group a Communication", None),
        (1, "Plane 0", 5),
        (2, "Group b Communication", None),
        (4, "Plane 1", 3),
    ]


def crossing_calls(scenario):
    for start, end in ((0, 100), (10, 50), (30, 70), (60, 90), (92, 95)):
        scenario.host.call("call", start, end)


@with_scenario(crossing_calls)
def test_a_span_that_is_outlasted_moves_to_an_extra_lane(profile):
    assert spans(profile, "CANN") == [
        ("Thread 4000", 0, 100),
        ("Thread 4000", 60, 90),
        ("Thread 4000", 92, 95),
        ("Thread 4000 (2)", 10, 50),
        ("Thread 4000 (3)", 30, 70),
    ]


@pytest.mark.parametrize("seed", range(3))
@with_scenario(tangled_calls)
def test_no_two_spans_of_a_lane_cross(profile):
    lanes = defaultdict(list)
    for lane, start, end in spans(profile, "CANN"):
        lanes[lane].append((start, end))

    assert sum(map(len, lanes.values())) == 600
    assert len(lanes) > 2
    for lane in lanes.values():
        assert not [(a, b) for a, b in combinations(lane, 2) if a[0] < b[0] < a[1] < b[1]]


def launch_inside_a_call(scenario):
    scenario.host.call("aclnnAdd", 500, 1500)
    scenario.kernel("Add", 2000, 10, Task(2, 5), launched=1000)


@with_scenario(launch_inside_a_call)
def test_older_arrows_start_at_the_outermost_call(profile):
    events = profile.trace(arrows="acl_to_npu")

    shared = {"name": "acl_to_npu", "cat": "async_acl_npu", "id": (2 << 32) + (5 << 16)}
    assert by_phase(events, "s") + by_phase(events, "f") == [
        {**shared, "ph": "s", "pid": 4000 << 10 | 255, "tid": 4000, "ts": 0.5},
        {**shared, "ph": "f", "pid": 4000 << 10 | 448, "tid": 2, "ts": 2, "bp": "e"},
    ]


@core_rows
def launch_without_a_batch(device):
    device.capture.call("aclnnAdd", 0, 10)
    device.kernel(at=20, launched=5, stream_id=2, task_id=5, has_arrow=True)


@with_scenario(launch_without_a_batch)
def test_an_older_arrow_has_an_id_even_if_the_task_lacks_one_of_its_own(profile):
    events = profile.trace(arrows="acl_to_npu")

    assert [event["id"] for event in by_phase(events, "s") + by_phase(events, "f")] == [2**52] * 2


def dense(scenario):
    numbers = np.arange(5000)
    scenario.kernel("Tiny", 100 + 21 * numbers, 21, Task(2, numbers))


@with_scenario(everything, lambda: tangled_calls(0), dense)
def test_perfetto_keeps_everything(profiles, assert_imports_whole):
    for profile in profiles:
        assert_imports_whole(profile.file("trace"))


def disagreeing_clocks(scenario):
    scenario.kernel("before", 100, 50)
    scenario.kernel("instant", 150, 0)
    scenario.kernel("early", 300, 50, launched=320)
    scenario.kernel("far too early", 400, 50, launched=500)


@with_scenario(disagreeing_clocks)
def test_perfetto_ties_each_arrow_to_its_spans_even_if_the_clocks_disagree(profile, perfetto):
    # Perfetto draws an arrow from whichever of its spans begins first.
    assert perfetto(profile.file("trace"), ARROWS) == [
        ("Node@launch", "before"),
        ("Node@launch", "instant"),
        ("early", "Node@launch"),
        ("far too early", "Node@launch"),
    ]


@core_rows
def names_and_times_alone(capture):
    device = capture.device()
    device.kernel("MatMul", at=10, duration=5, launched=2, has_arrow=True)
    device.collective(wait=1, transfer=2)
    capture.marker("phase", 0, 20)


@with_scenario(names_and_times_alone)
def test_any_source_gets_a_whole_trace_however_little_it_knows(profile, assert_imports_whole):
    names = {event["name"] for event in by_phase(profile.trace(), "X")}

    assert {"MatMul", "launch", "all_reduce", "phase", "Computing"} <= names
    assert profile.rows("FROM trace_events WHERE NOT json_valid(args)") == []
    assert_imports_whole(profile.file("trace"))
