"""The logs and counters of the 310P, the 910A and the 950, from records packed by hand."""

import struct

import pytest

from fixtures.scenario_writer import Scenario
from opprof.etl.sources.msprof import device_layouts, host_layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from tests.scenarios import with_scenario

PIPES = ("PipeUtilization", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55")
WIDE_PIPES = ("PipeUtilization", "0x501,0x301,0x1,0x701,0x202,0x203,0x34,0x35,0x714")
TASKS = "SELECT name, stream_id, task_id, duration_ns FROM tasks ORDER BY start_ns"
tick = Machine().device_tick


def hwts(stream, task, start, end):
    edges = enumerate((start, end))
    return b"".join(
        struct.pack("<BBHHHQI44x", n, 0, 0x6BD3, 0, task, tick(at), stream) for n, at in edges
    )


def aicore(stream, task, cycles, vector_cycles):
    return struct.pack("<6xH8xQ8xQ56xI28x", task, cycles, vector_cycles, stream)


def wide_log(task, start, end):
    edges = enumerate((start, end))
    return b"".join(struct.pack("<HHIQ16x", n, 0x6BD3, task, tick(at)) for n, at in edges)


def wide_counters(task, flags, core_kind, start, end, counters):
    head = struct.pack("<HHIQxB2xB11x", 42, 0x6BD3, task, 1000, flags, core_kind)
    return head + struct.pack(
        "<12Q", *counters, *[0] * (10 - len(counters)), tick(start), tick(end)
    )


def with_streams(scenario, folder, **streams):
    scenario.write(folder)
    (folder / "device_0/data").mkdir(exist_ok=True)
    for name, data in streams.items():
        (folder / f"device_0/data/{name}.data.0.slice_0").write_bytes(data)
    return folder


def state(scenario, task, at, number, task_type):
    fields = {"stream_id": 2, "task_id": task, "state": number, "task_type": task_type}
    scenario.files.device(device_layouts.TASK_STATE, 0, at, tick=tick(at), **fields)


def two_runs_with_counters(folder, chip_id, record_count):
    scenario = Scenario(Machine(chip_id=chip_id, cube_metrics=PIPES))
    scenario.launch("Add", 100, Task(2, 5), core="AI_CORE")
    counters = [aicore(2, 5, 1000, 100), aicore(2, 5, 1000, 200)][-record_count:]
    return with_streams(
        scenario,
        folder,
        hwts=hwts(2, 5, 1000, 1300) + hwts(2, 5, 2000, 2400),
        aicore=b"".join(counters),
    )


@pytest.mark.parametrize("chip_id", [1, 4])
@pytest.mark.parametrize(("record_count", "ratios"), [(2, [0.1, 0.2]), (1, [])])
@with_scenario(two_runs_with_counters)
def test_untimed_counters_are_counted_off_or_left_out(profile, ratios):
    assert profile.rows(TASKS) == [("Add", 2, 5, 300), ("Add", 2, 5, 400)]
    assert (
        profile.column("""
        SELECT value FROM kernel_metrics JOIN tasks USING (task_key)
        WHERE metric = 'vec_ratio' ORDER BY start_ns
    """)
        == ratios
    )
    assert profile.problems == ([] if ratios else ["counters_without_kernel"])
    assert "Context ID" not in profile.report("op_summary")[0]


def logged_and_tracked(folder, chip_id):
    scenario = Scenario(Machine(chip_id=chip_id))
    scenario.launch("Logged", 100, Task(2, 5), core="AI_CPU")
    scenario.launch("Tracked", 200, Task(2, 6), core="AI_CPU")
    for task, first in ((5, 900), (6, 2000)):
        for number, at in enumerate((first, first + 200, first + 900)):
            state(scenario, task, at, number, task_type=1)
    return with_streams(scenario, folder, hwts=hwts(2, 5, 1000, 1300))


@pytest.mark.parametrize(("chip_id", "duration"), [(1, 700), (4, 900)])
@with_scenario(logged_and_tracked)
def test_the_schedulers_track_stands_in_for_what_the_log_lacks(profile, duration):
    assert profile.rows(TASKS) == [("Logged", 2, 5, 300), ("Tracked", 2, 6, duration)]
    assert profile.problems == []


def mix_kernel_on_a_950(folder):
    scenario = Scenario(Machine(chip_id=15, cube_metrics=WIDE_PIPES, vector_metrics=WIDE_PIPES))
    scenario.host.call("launch", 100, 110, "node", "Attention")
    scenario.host.op("Attention", 105, "Attention", "MIX_AIC", blocks=4, mix_ratio=2)
    track = {"stream_id": 7, "task_id": 5, "flip_number": 1, "task_type": 108}
    scenario.host.record(host_layouts.TASK_TRACK, 105, "runtime", **track)
    counters = wide_counters(65541, 3, 0, 1010, 1810, [0, 250, *[0] * 6, 100])
    counters += wide_counters(65541, 2, 1, 1010, 1410, [500])
    return with_streams(
        scenario,
        folder,
        stars_soc=wide_log(65541, 1000, 2000) + wide_log(5, 3000, 3100),
        ffts_profile=counters,
    )


@with_scenario(mix_kernel_on_a_950)
def test_a_950_finds_a_tasks_stream_by_its_wide_id_and_times_each_side(profile):
    assert profile.rows(TASKS) == [("Attention", 7, 65541, 1000), ("AI_CORE", 65535, 5, 100)]
    metrics = dict(profile.rows("SELECT core || ' ' || metric, value FROM kernel_metrics"))
    wanted = {
        "cube core_time": 800,
        "cube mac_time": 200,
        "cube fixpipe_ratio": 0.1,
        "vector vec_time": 200,
    }
    assert {name: metrics[name] for name in wanted} == wanted


def l2_counters_on_a_310p(folder):
    scenario = Scenario(
        Machine(chip_id=4, settings={"l2CacheTaskProfilingEvents": "0x78,0x79,0x6a,0x71"})
    )
    scenario.launch("Add", 100, Task(2, 5), core="AI_CORE")
    l2_cache = struct.pack("<4H8Q", 0, 2, 5, 0, 60, 40, 75, 10, 0, 0, 0, 0)
    return with_streams(scenario, folder, hwts=hwts(2, 5, 1000, 1300), l2_cache=l2_cache)


@with_scenario(l2_counters_on_a_310p)
def test_a_310p_has_an_l2_hit_rate(profile):
    assert profile.report("l2_cache", "Hit Rate", "Victim Rate", "Op Name") == [
        ("0.75", "0.1", "Add")
    ]
    assert profile.column("SELECT value FROM kernel_metrics WHERE metric = 'l2_hit_rate'") == [0.75]
