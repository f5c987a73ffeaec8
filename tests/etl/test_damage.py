"""What survives each kind of damage, and what is said about it."""

import random
import shutil

import pytest

from fixtures.scenario_writer import Scenario
from opprof import etl
from opprof.etl.writer.launcher import CollectiveTask, Counts
from tests.scenarios import with_scenario

COUNT = 8
NAMED = "SELECT name, offset_ns, duration_ns FROM kernels WHERE name IS NOT NULL ORDER BY start_ns"
TIMES = "SELECT offset_ns, duration_ns FROM tasks ORDER BY start_ns"
NO_TASK, NO_LAUNCH = "launches_without_task", "tasks_without_launch"
LOSSES = "SELECT DISTINCT code FROM load_issues WHERE severity = 'data_loss' ORDER BY 1"


def kernels(*numbers):
    return [(f"Op{n}", 1000 * n + 1000, 100 * n + 100) for n in numbers or range(COUNT)]


def times(*numbers):
    return [row[1:] for row in kernels(*numbers)]


def planted():
    scenario = Scenario()
    for name, start, duration in kernels():
        scenario.kernel(name, start, duration, counts=Counts(duration, [10] * 8))
    return scenario


def stream(root, kind):
    (path,) = root.glob(f"*/data/*{kind}*.slice_0")
    return path


def reslice(path, **slices):
    """Replace a stream with other slices, such as `slice_2=b"..."`, that have no `.done`."""
    path.unlink()
    path.with_name(f"{path.name}.done").unlink()
    for suffix, data in slices.items():
        path.with_suffix(f".{suffix}").write_bytes(data)


def cut_log(folder):
    root = planted().write(folder)
    log = stream(root, "stars_soc")
    log.write_bytes(log.read_bytes()[:-17])


@with_scenario(cut_log)
def test_a_cut_log_loses_the_task_whose_end_is_gone(profile):
    assert profile.rows(NAMED) == kernels(*range(7))
    assert profile.column(LOSSES) == ["cut_record", NO_TASK, "slice_cut", "unpaired_task_logs"]
    assert profile.rows(
        "SELECT path, byte_offset, record_count FROM load_issues WHERE code = 'cut_record'"
    ) == [("device_0/data/stars_soc.data.0.slice_0", 15 * 64, 1)]


def aged_log(folder):
    root = planted().write(folder)
    log = stream(root, "stars_soc")
    reslice(log, slice_1=log.read_bytes()[100:])


@with_scenario(aged_log)
def test_a_log_that_begins_inside_a_record_loses_the_first_task(profile):
    assert profile.rows(NAMED) == kernels(*range(1, 8))
    assert profile.column(LOSSES) == ["cut_record", NO_TASK, "slices_aged"]


def four_runs_and_a_missing_slice(folder):
    scenario = Scenario()
    task = scenario.kernel("Op0", 1000, 100)
    for start in (2000, 3000, 4000):
        scenario.execute(task, start, 100)
    log = stream(scenario.write(folder), "stars_soc")
    data = log.read_bytes()
    reslice(log, slice_0=data[: 3 * 64], slice_2=data[5 * 64 :])


@with_scenario(four_runs_and_a_missing_slice)
def test_a_start_is_not_paired_across_a_missing_slice_with_a_later_run_of_its_task(profile):
    assert profile.rows(TIMES) == [(1000, 100), (4000, 100)]
    assert profile.column(LOSSES) == ["slices_missing", "unpaired_task_logs"]


def missing_host_slice(folder, kind, size):
    root = planted().write(folder)
    path = stream(root, kind)
    data = path.read_bytes()
    reslice(path, slice_0=data[: 3 * size], slice_2=data[5 * size :])


@pytest.mark.parametrize(
    ("kind", "size"), [("api_event", 40), ("task_track", 64), ("node_basic_info", 64)]
)
@with_scenario(missing_host_slice)
def test_no_task_takes_a_neighbours_name_where_host_records_are_missing(profile, kind):
    assert set(kernels(0, 1, 2, 5, 6, 7)) <= set(profile.rows(NAMED)) <= set(kernels())
    assert profile.rows("FROM kernels WHERE op_type <> name") == []
    assert profile.rows(TIMES) == times()
    assert profile.column(LOSSES) == ["slices_missing", *[NO_LAUNCH] * (kind == "task_track")]


def missing_counter_slice(folder):
    root = planted().write(folder)
    path = stream(root, "ffts_profile")
    data = path.read_bytes()
    reslice(path, slice_0=data[: 2 * 128], slice_2=data[6 * 128 :])


@with_scenario(missing_counter_slice)
def test_no_task_takes_a_neighbours_counters(profile):
    assert profile.rows("""
        SELECT name, value FROM kernel_metrics WHERE metric = 'total_cycles' ORDER BY name
    """) == [("Op0", 100), ("Op1", 200), ("Op6", 700), ("Op7", 800)]
    assert profile.column(LOSSES) == ["slices_missing"]


def garbage_in_the_log(folder):
    root = planted().write(folder)
    log = stream(root, "stars_soc")
    data, garbage = log.read_bytes(), random.Random(0).randbytes(77)
    log.write_bytes(data[: 5 * 64 + 9] + garbage + data[5 * 64 + 9 :])


@with_scenario(garbage_in_the_log)
def test_records_resume_after_garbage_of_any_length(profile):
    assert profile.rows(NAMED) == kernels(0, 1, 3, 4, 5, 6, 7)
    assert profile.column(LOSSES) == ["bad_magic", NO_TASK, "slice_overlong", "unpaired_task_logs"]
    assert profile.column("SELECT byte_offset FROM load_issues WHERE code = 'bad_magic'") == [320]


def garbage_in_a_name(folder):
    root = planted().write(folder)
    names = stream(root, "hash_dic")
    names.write_bytes(names.read_bytes().replace(b":Op3\n", b":O\xfe\x01p3\n"))


@with_scenario(garbage_in_a_name)
def test_a_name_with_garbage_in_it_is_unknown(profile):
    assert profile.rows(NAMED)[3] == (str(planted().files.hash("Op3")), 4000, 400)
    assert profile.column(LOSSES) == ["unknown_names"]


def no_host_folder(folder):
    root = planted().write(folder)
    shutil.rmtree(root / "host")


@with_scenario(no_host_folder)
def test_without_the_host_folder_tasks_keep_their_times(profile):
    assert (profile.rows(TIMES), profile.rows(NAMED)) == (times(), [])
    assert "host_missing" in profile.column(LOSSES)


def part_of_the_device_lost(folder, lost):
    root = planted().write(folder)
    (root / lost).rename(root.with_suffix(".lost"))


@pytest.mark.parametrize(
    ("lost", "codes"),
    [
        ("device_0", ["launches_without_device"]),
        ("device_0/dev_start.log.0", ["launches_without_device", "metadata_missing"]),
    ],
)
@with_scenario(part_of_the_device_lost)
def test_without_the_device_or_its_clock_the_hosts_calls_are_kept(profile, codes):
    assert profile.column("SELECT count(*) FROM api_calls") == [COUNT]
    assert (profile.rows(TIMES), profile.column(LOSSES)) == ([], codes)


def unfinished(folder):
    log = stream(planted().write(folder), "stars_soc")
    reslice(log, slice_0=log.read_bytes()[: 6 * 64])
    for end in folder.glob("*/end_info*"):
        end.unlink()


@with_scenario(unfinished)
def test_a_capture_that_is_still_being_written_is_loaded_so_far(profile, load):
    assert (profile.rows(NAMED), profile.column(LOSSES)) == (
        kernels(0, 1, 2),
        ["capture_unfinished", NO_TASK],
    )
    with pytest.raises(etl.CaptureError, match="still running"):
        load(profile.folder, strict=True)


def missing_frequency_slice(folder):
    scenario = planted()
    for at, mhz in ((0, 1800), (2500, 900), (5900, 1800)):
        scenario.device.reading(at, mhz)
    path = stream(scenario.write(folder), "lpm")
    data = path.read_bytes()
    reslice(path, slice_0=data[: len(data) // 3], slice_2=data[len(data) // 3 * 2 :])


@with_scenario(missing_frequency_slice)
def test_metrics_that_need_a_lost_frequency_are_null(profile):
    timed = "SELECT name FROM kernel_metrics WHERE metric = 'mte2_time' AND value > 0 ORDER BY 1"
    assert profile.column(timed) == ["Op5", "Op6", "Op7"]
    assert {"slices_missing", "unknown_frequency"} <= set(profile.problems)


def stream_gone(folder, kind):
    scenario = Scenario()
    for n in range(30):
        scenario.kernel("Add", 1000 * n + 1000, 100)
    reslice(stream(scenario.write(folder), kind))


@pytest.mark.parametrize("kind", ["api_event", "node_basic_info"])
@with_scenario(stream_gone)
def test_a_stream_of_names_that_is_gone_without_a_trace_is_a_loss(profile):
    assert ("data_loss", "stream_ends_early", 30) in profile.issues


def test_a_copy_without_markers_and_with_the_vendors_output_is_clean(tmp_path, load):
    root = planted().write(tmp_path / "PROF")
    for path in [*root.rglob("*.done"), *root.glob("*/end_info*")]:
        path.unlink(missing_ok=True)
    for name in (
        "host/sqlite/api_event.db",
        "device_0/data/all_file.complete",
        "mindstudio_profiler_output/op_summary_1.csv",
        "mindstudio_profiler_log/collection_host.log",
        "__MACOSX/host/data/._aging.api_event.data.slice_0",
        "msprof_1.db",
    ):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("leftover")

    profile = load(root.rename(root.with_name("my run (2)")), strict=True)

    assert (profile.rows(NAMED), profile.issues) == (kernels(), [])


def last_slices_gone(folder, kind, size):
    scenario = Scenario()
    for n in range(30):
        scenario.kernel("Add", 1000 * n + 1000, 100)
    path = stream(scenario.write(folder), kind)
    reslice(path, slice_0=path.read_bytes()[: 15 * size])


@pytest.mark.parametrize(
    ("kind", "size"), [("api_event", 40), ("task_track", 64), ("node_basic_info", 64)]
)
@with_scenario(last_slices_gone)
def test_last_slices_that_are_gone_without_a_trace_are_told_by_the_other_streams(profile, kind):
    (severity, code, count), *more = profile.issues

    assert (severity, code) == ("data_loss", "stream_ends_early")
    assert more == [("data_loss", NO_LAUNCH, 15)] * (kind == "task_track")
    assert count in (15, 16)


def no_host_settings(folder):
    root = planted().write(folder)
    for name in ("sample.json", "info.json", "start_info"):
        (root / "host" / name).unlink()


@with_scenario(no_host_settings)
def test_a_host_without_its_settings_borrows_a_devices(profile):
    assert profile.rows(NAMED) == kernels()
    assert profile.issues == [("info", "metadata_borrowed", None)] * 3


def replays_and_a_missing_slice(folder, lost):
    scenario, hops = (
        Scenario(),
        [CollectiveTask("Notify_Wait", 0, 100), CollectiveTask("Notify_Wait", 200, 100)],
    )
    scenario.host.event("ModelLoad", 100, model=3)
    scenario.launch_collective("hcom_allReduce_", 200, hops, task := scenario.task(stream=8))
    scenario.host.event("ModelLoad", 300, model=3)
    for start in (1000, 2000, 3000, 4000):
        scenario.execute_collective(task, start, hops)
    log = stream(scenario.write(folder), "stars_soc")
    data = log.read_bytes()
    reslice(log, slice_0=data[: lost.start * 64], slice_2=data[lost.stop * 64 :])


@pytest.mark.parametrize(
    ("lost", "survivors"),
    [
        (range(6, 12), [(1000, 300, 1), (3000, 300, None), (4000, 300, None)]),
        (range(7, 9), [(1000, 300, 1)]),
    ],
)
@with_scenario(replays_and_a_missing_slice)
def test_replays_after_a_gap_in_the_log_are_not_numbered_or_mixed(profile, survivors):
    runs = "SELECT offset_ns, duration_ns, replay_number FROM collectives ORDER BY 1"
    assert (profile.rows(runs), "slices_missing" in profile.problems) == (survivors, True)
