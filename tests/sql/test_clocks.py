from datetime import datetime

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import one_kernel
from opprof.etl.sources.msprof import host_layouts
from opprof.etl.writer.files import Machine
from tests.scenarios import with_scenario

DAY = 86_400 * 10**9


def two_hundred_days_in():
    scenario = Scenario(Machine(host_hz=100_000_000, device_hz=50_000_000), launch_ns=100)
    scenario.kernel("Add", start=200 * DAY + 1020, duration=40, launched=200 * DAY + 10)
    return scenario


@with_scenario(two_hundred_days_in)
def test_ticks_of_both_clocks_become_exact_wall_time(profile):
    assert profile.rows("SELECT start_ns, end_ns, offset_ns, started_at FROM kernels") == [
        (
            1_817_280_000_000_001_020,
            1_817_280_000_000_001_060,
            200 * DAY + 1020,
            datetime(2027, 8, 3, 8, 0, 0, 1),
        )
    ]
    assert profile.rows("SELECT offset_ns, duration_ns FROM api_calls") == [(200 * DAY + 10, 100)]


def corrected_anchor(folder):
    root = one_kernel(host_hz=500_000_000).write(folder)
    anchor = root / "device_0/host_start.log.0"
    anchor.write_text(anchor.read_text().replace("cntvct_diff: 0", "cntvct_diff: 7"))


@with_scenario(corrected_anchor)
def test_the_anchors_correction_is_in_host_ticks(profile):
    assert profile.column("SELECT offset_ns FROM kernels") == [1014]


def no_host_anchor(folder):
    root = one_kernel(host_hz=500_000_000).write(folder)
    (root / "host/host_start.log").unlink()


@with_scenario(no_host_anchor)
def test_a_device_lends_its_anchor_to_a_host_that_has_none(profile):
    assert profile.rows("SELECT offset_ns, duration_ns FROM api_calls") == [(980, 10)]
    assert profile.issues == [("info", "host_clock_borrowed", None)]


def garbled_ticks():
    scenario = one_kernel(host_hz=100_000_000)
    for begin, end in ((-(2**63), 5), (2**62, 2**63 - 1), (0, 5)):
        scenario.files.host(host_layouts.API_EVENT, 0, level=20000, begin_tick=begin, end_tick=end)
    scenario.host.call("aclrtFree", 500, 400)
    return scenario


@with_scenario(garbled_ticks)
def test_garbled_ticks_are_left_out_and_counted(profile):
    assert profile.column("SELECT name FROM api_calls") == ["launch"]
    assert profile.issues == [("data_loss", "garbled_times", 3)]


def model_built_before_collection(scenario):
    scenario.host.call("aclrtMalloc", -900, -800)
    scenario.host.event("ModelLoad", -700, model=1)
    task = scenario.launch("Built", -600)
    scenario.host.event("ModelLoad", -500, model=1)
    scenario.execute(task, -400, 100)
    scenario.execute(task, -50, 100)


@with_scenario(model_built_before_collection)
def test_what_ended_before_collection_is_not_reported_unless_it_built_a_model(profile):
    assert profile.rows("SELECT name, offset_ns FROM kernels") == [("Built", -50)]
    assert profile.report("api_statistic", "API Name") == [("ModelLoad",), ("launch",)]
    assert profile.issues == [("info", "tasks_before_collection", 1)]
