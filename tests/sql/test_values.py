"""What newer runtimes, other hosts and long texts do to the records of one capture."""

import json

from fixtures.records import mstx
from fixtures.scenario_writer import Scenario
from opprof.etl.sources.msprof import host_layouts as layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from opprof.etl.writer.launcher import Counts
from tests.scenarios import with_options, with_scenario

US = 1000
LONG_TEXT = "前向计算" * 30


def vector_core_collective(scenario):
    """A graph on device 1: 100 µs of a kernel, and then 50 of an all-reduce."""
    ids = {"stream_id": 9, "original_stream_id": 2, "model_id": 7, "device_id": 1}
    scenario.host.record(layouts.CAPTURE_STREAM_INFO, 100, "runtime", **ids)
    for n, (binary, us) in enumerate((("Add_kernel", 100), ("aiv_all_reduce_half", 50))):
        scenario.host.submit(Task(9, n, 1), 110 + n, "KERNEL_AIVEC", binary)
        scenario.execute(Task(9, n, 1), (10 + 100 * n) * US, us * US)


def stale_block_count(scenario):
    """The runtime fills in the sizes of a core kernel only, and leaves them in its buffer."""
    for n, (core, kind, blocks) in enumerate(
        (("AI_VECTOR_CORE", "KERNEL_AIVEC", 40), ("AI_CPU", "KERNEL_AICPU", 1))
    ):
        task, at = scenario.task(stream=3, device=2), 1000 + 100 * n
        scenario.host.call("launch", at, at + 10, "node", core)
        scenario.host.op(core, at + 5, core, core, blocks)
        scenario.host.submit(task, at + 5, kind, block_count=40, data_length=40)
        scenario.execute(task, at + 50, 10, core=core)


def mix_kernel_without_contexts(scenario):
    task, at = scenario.task(device=3), 2000
    scenario.host.call("launch", at, at + 10, "node", "Mix")
    scenario.host.op("Mix", at + 5, "Mix", "MIX_AIC", 1)
    scenario.host.submit(task, at + 5, "FFTS_PLUS")
    scenario.execute(task, at + 50, 100, core="MIX_AIC")


def four_devices(folder):
    scenario = Scenario(Machine(device_ids=(0, 1, 2, 3)))
    for step in (1, 2, 3):
        mstx(scenario, "step[DECODE bs=8]", step * 100 * US, (step * 100 + 90) * US)
        mstx(scenario, "stepD", (step * 100 + 95) * US)
        scenario.kernel("Op", (step * 100 + 10) * US, 10 * US, counts=Counts(9 * US))
    mstx(scenario, LONG_TEXT, 500 * US)
    # The log has the fall in frequency before the second kernel, whose cycles show it was later.
    for at, mhz in ((0, 1000), (209 * US, 500), (250 * US, 1000)):
        scenario.device.reading(at, mhz)
    vector_core_collective(scenario)
    stale_block_count(scenario)
    mix_kernel_without_contexts(scenario)
    root = scenario.write(folder)
    for stream in ("task_track_v2", "stream_sq_info"):
        (root / f"host/data/aging.compact.{stream}.slice_0").write_bytes(b"ZZ" + bytes(62))
    return with_options(root, step_marker="step[DECODE bs=8]")


@with_scenario(four_devices)
def test_streams_that_repeat_others_are_no_cause_for_a_warning(profile):
    assert profile.rows("SELECT code FROM load_issues WHERE severity <> 'info'") == []


@with_scenario(four_devices)
def test_a_marker_that_is_cut_inside_a_character_is_whole(profile):
    assert profile.rows("SELECT name FROM markers WHERE name NOT LIKE 'step%'") == [(LONG_TEXT,)]


@with_scenario(four_devices)
def test_a_step_marker_with_brackets_is_taken_as_it_stands(profile):
    assert (
        profile.rows("SELECT name FROM steps WHERE device_id = 0") == [("step[DECODE bs=8]",)] * 3
    )


@with_scenario(four_devices)
def test_a_cores_time_is_not_longer_than_its_kernel(profile):
    times = "SELECT value FROM kernel_metrics WHERE metric = 'core_time' ORDER BY task_key"

    assert profile.rows(times) == [(9 * US,), (10 * US,), (9 * US,)]


@with_scenario(four_devices)
def test_a_collective_on_the_vector_cores_is_communication(profile):
    parts = "SELECT compute_ns, exposed_communication_ns FROM time_breakdown WHERE device_id = 1"

    assert profile.rows(parts) == [(100 * US, 50 * US)]


@with_scenario(four_devices)
def test_only_a_core_kernel_takes_its_block_count_from_the_runtime(profile):
    counts = "SELECT block_count FROM kernels WHERE device_id = 2 ORDER BY start_ns"

    assert profile.rows(counts) == [(40,), (1,)]


@with_scenario(four_devices)
def test_a_mix_kernel_without_its_context_record_counts_once(profile):
    assert profile.rows("SELECT name FROM kernels WHERE device_id = 3") == [("Mix",)]


def host_counter_of_1000_mhz(folder):
    scenario = Scenario(Machine(host_hz=10**9 + 1000))
    scenario.kernel("Op", 5000, 10, launched=1000)
    root = scenario.write(folder)
    for path in root.glob("*/info.json*"):
        if path.suffix != ".done":
            info = json.loads(path.read_text())
            info["CPU"][0]["Frequency"] = "1000.000000"
            path.write_text(json.dumps(info))
            path.with_name(f"{path.name}.done").unlink(missing_ok=True)


@with_scenario(host_counter_of_1000_mhz)
def test_a_host_counter_of_1000_mhz_is_not_taken_for_the_monotonic_clock(profile):
    assert profile.rows("SELECT offset_ns FROM api_calls") == [(1000,)]
