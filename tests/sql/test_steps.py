"""Steps and markers. Points 0 to 4 are model start, model end, forward, backward, iteration end."""

import pytest

from fixtures.records import mstx, step_points
from fixtures.scenario_writer import Scenario
from opprof.etl.writer.files import Machine
from opprof.etl.writer.launcher import CollectiveTask
from tests.scenarios import with_options, with_scenario

LONG_TEXT = '=请求 "7", ' + "x" * 400
STEPS = "SELECT step_id, offset_ns, duration_ns FROM steps ORDER BY offset_ns"
KERNEL_STEPS = """
    SELECT kernel.name, step_id FROM kernels AS kernel LEFT JOIN steps USING (step_key)
    ORDER BY kernel.start_ns
"""


def with_points(*points):
    scenario = Scenario()
    step_points(scenario, *points)
    return scenario


@pytest.mark.parametrize(
    ("points", "steps"),
    [
        ([(0, 100), (1, 200), (0, 300), (1, 450)], [(1, 100, 100), (2, 300, 150)]),
        (
            [(0, 100), (4, 200), (1, 210), (0, 300), (4, 400), (1, 410)],
            [(1, 100, 100), (2, 300, 100)],
        ),
        ([(0, 100), (4, 200), (4, 350), (1, 360)], [(1, 100, 100), (2, 200, 150)]),
        ([(1, 50), (0, 100), (1, 200), (0, 300), (2, 310)], [(1, 100, 100)]),
        ([(0, 100), (0, 300), (1, 400)], [(1, 300, 100)]),
        ([(0, 100), (0, 150), (1, 200), (1, 280)], [(1, 100, 100), (2, 150, 130)]),
    ],
    ids=["model ends", "iteration ends", "loop on device", "cut ends", "lost end", "pipelined"],
)
@with_scenario(lambda points: with_points(*points))
def test_step_points_mark_out_iterations(profile, steps):
    assert profile.rows(STEPS) == steps


def two_iterations():
    first = [(0, 1000), (2, 2000), (10000, 3000), (10001, 3500), (10002, 4000), (10003, 6500)]
    scenario = with_points(*first, (3, 6000), (4, 7000), (0, 8000), (2, 9000), (4, 9500))
    return scenario


@with_scenario(two_iterations)
def test_step_trace_has_the_phases_and_a_pair_of_columns_for_each_all_reduce(
    profile, assert_imports_whole
):
    header, *rows = [
        line.split(",") for line in profile.file("step_trace").read_text().splitlines()
    ]
    assert header[9:] == ["Model ID", *["Reduce Start(us)", "Reduce Duration(us)"] * 2]
    assert [row[5:10] + row[11::2] for row in rows] == [
        ["6.000", "4.000", "1.000", "N/A", "1", "0.500", "2.500"],
        ["1.500", "N/A", "N/A", "2.000", "1", "N/A", "N/A"],
    ]
    assert rows[1][2:4] == ["1800000000000009.000\t", "N/A"]
    lane = "SELECT DISTINCT thread_name FROM trace_events WHERE name = 'Iteration 1'"
    assert profile.column(lane) == ["Step Trace(Model ID:1)"]
    assert_imports_whole(profile.file("trace"))


def two_models(scenario):
    for model, (start, end) in {1: (1000, 3000), 2: (1500, 2000)}.items():
        scenario.host.event("ModelLoad", 100 * model, model=model)
        task = scenario.launch(f"Op{model}", 100 * model + 20, scenario.task(stream=model))
        scenario.host.event("ModelLoad", 100 * model + 50, model=model)
        scenario.execute(task, 1600 + model, 10)
        step_points(scenario, (0, start), (1, end), model=model)
    scenario.kernel("Between", 4000, 10, scenario.task(stream=7))


@with_scenario(two_models)
def test_a_task_is_in_the_step_of_its_own_model(profile):
    rows = profile.rows("""
        SELECT kernel.name, step.model_id, kernel_count
        FROM kernels AS kernel LEFT JOIN steps AS step USING (step_key) ORDER BY kernel.start_ns
    """)

    assert rows == [("Op1", 1, 1), ("Op2", 2, 1), ("Between", None, None)]


def framework_step():
    scenario = with_points((0, 1100), (1, 1200))
    step_points(scenario, (60000, 1000), (60001, 2000), model=2**32 - 1, index=41)
    scenario.kernel("Add", 1150, 10)
    return scenario


@with_scenario(framework_step)
def test_a_frameworks_steps_outrank_the_iterations_inside_them(profile):
    assert profile.rows(STEPS) == [(41, 1000, 1000)]
    assert profile.rows(KERNEL_STEPS) == [("Add", 41)]


def server():
    """The device runs a step behind the host, and each step replays a graph."""
    scenario = Scenario()
    scenario.host.event("ModelLoad", 10, model=1)
    graph = scenario.launch("Decode", 20, scenario.task(stream=9))
    scenario.host.event("ModelLoad", 50, model=1)
    scenario.kernel("WarmUp", 900, 10, launched=500)
    for at in (1000, 2000):
        mstx(scenario, f"step {at}", at, at + 500)
        scenario.host.call("aclrtSchedule", at, at + 5)
        scenario.kernel("Embed", at + 1100, 100, launched=at + 10, op_type="Gather")
        scenario.execute(graph, at + 1300, 200)
    return scenario


@pytest.mark.parametrize(
    ("pattern", "source"),
    [("step *", "marker"), ("aclrtSchedule", "api_call"), ("Embed", "op"), ("Gath*", "op")],
)
@with_scenario(lambda pattern: with_options(server(), step_marker=pattern))
def test_a_marker_an_api_or_an_op_makes_steps(profile, source, assert_imports_whole):
    assert profile.rows(STEPS) == [(1, 2100, 400), (2, 3100, 400)]
    assert profile.rows("SELECT source, period_ns FROM steps WHERE step_id = 1") == [(source, 1000)]
    steps = [("WarmUp", None), ("Embed", 1), ("Decode", 1), ("Embed", 2), ("Decode", 2)]
    assert profile.rows(KERNEL_STEPS) == steps
    assert_imports_whole(profile.file("trace"))


@with_scenario(server, step_marker="'); DROP TABLE x; --[")
def test_a_pattern_that_matches_nothing_says_so_and_stays_text(profile):
    assert (profile.rows(STEPS), profile.problems) == ([], ["no_step_marked"])


def step_on_two_devices():
    scenario = Scenario(Machine(device_ids=(0, 1)))
    mstx(scenario, "step", 100)
    scenario.kernel("Add", 1000, 10, scenario.task(device=1))
    scenario.collective("hcom_allReduce_", 2000, [CollectiveTask("Memcpy", 0, 50)])
    return scenario


@with_scenario(step_on_two_devices, step_marker="step")
def test_each_device_has_its_own_steps_and_a_collective_knows_its_step(profile):
    assert profile.rows("SELECT device_id, offset_ns FROM steps ORDER BY 1") == [
        (0, 2000),
        (1, 1000),
    ]
    assert profile.rows("SELECT step_id FROM collectives JOIN steps USING (step_key)") == [(1,)]


def nested_markers(scenario):
    mstx(scenario, "outer", 100, 900)
    mstx(scenario, "inner", 300, 500)
    mstx(scenario, "instant", 950)
    for launched, duration in ((50, 1), (200, 20), (400, 300), (1000, 4000)):
        scenario.kernel("Add", 10_000 * launched, duration, launched=launched)
    scenario.kernel("Other", 9000, 7, launched=420, thread=scenario.thread(9))


@with_scenario(nested_markers)
def test_a_range_has_the_kernels_that_its_thread_launched_inside_it(profile):
    rows = profile.rows("""
        SELECT name, kind, duration_ns, kernel_count, kernel_duration_ns
        FROM markers ORDER BY start_ns
    """)

    assert rows == [
        ("outer", "start/end", 800, 2, 320),
        ("inner", "start/end", 200, 1, 300),
        ("instant", "marker_ex", 0, 0, 0),
    ]


def long_and_older_markers(scenario):
    mstx(scenario, LONG_TEXT, 100, 900)
    step_points(scenario, (11, 2000), (11, 5000), model=2**32 - 1, stream=4, index=100)
    mstx(scenario, "older", 50, info_type=0, event_type=0, category=3)


@with_scenario(long_and_older_markers)
def test_a_marker_has_its_whole_text_and_its_times_on_the_device(profile, assert_imports_whole):
    columns = "name, domain, stream_id, device_duration_ns"
    rows = profile.rows(f"SELECT {columns} FROM markers ORDER BY start_ns")
    assert rows == [("older", None, None, None), (LONG_TEXT, "default", 4, 3000)]
    assert profile.report("msprof_tx", "message", "category", "Device End_time(us)") == [
        ("older", "3", "N/A"),
        (f"'{LONG_TEXT}", "N/A", "1800000000000005.000\t"),
    ]
    lanes = "SELECT process_name, thread_name FROM trace_events WHERE name LIKE '=%' ORDER BY 1"
    assert profile.rows(lanes) == [("Ascend Hardware", "Stream 4"), ("python3", "Thread 4000")]
    assert_imports_whole(profile.file("trace"))
