"""What is worked out from a dump, and what is only guessed."""

import shutil
import struct

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from tests.scenarios import with_options, with_scenario

A5 = "Ascend950PR_9599"
METRICS = "SELECT block_id, core, sub_block_id, metric, value FROM block_metrics ORDER BY ALL"


def with_reports(first, folder):
    """A copy of the first capture, with the CSVs beside it that its options give."""
    shutil.copytree(first.folder, folder)
    for file in first.export().files:
        shutil.copy(file.path, folder)
    return folder


@pytest.mark.parametrize(
    ("plan", "soc_version", "is_doubtful"),
    [
        ("B10", "Ascend910_9392", False),
        ("B7", "Ascend910B3", True),
        ("B6b", "Ascend910B3", True),
        ("B6a", "Ascend910B3", True),
        ("P7", "Ascend310P1", False),
        ("A6", A5, False),
        ("A6c", A5, True),
        ("A6b", "Ascend910_9599", True),
    ],
)
@with_scenario(lambda plan, soc_version: Launch(soc_version=soc_version, plan=plan))
def test_a_dump_shows_its_plan_and_a_guess_is_warned_of(profile, plan, is_doubtful):
    assert profile.assumed("plan") == (plan, "dump")
    warnings = profile.column("SELECT message FROM load_issues WHERE severity <> 'info'")
    assert ["--plan" in warning for warning in warnings] == [True] * is_doubtful


@with_scenario(Launch(plan="B7"), plan="B7")
def test_naming_the_plan_ends_the_warning(profile):
    assert profile.problems == []


def first_a5_plan_with_its_report(folder):
    root = write_launches(folder, Launch(soc_version=A5, plan="A6a"))
    (root / "L2Cache.csv").write_text("block_id,sub_block_id,aic_time(us),aic_write_cache_hit,\n")


@with_scenario(first_a5_plan_with_its_report)
def test_the_first_a5_plan_shows_in_its_report(profile):
    assert profile.assumed("plan") == ("A6a", "vendor_files")


@pytest.mark.parametrize("mode", ["kernel", "application", "range"])
@with_scenario(lambda mode: Launch(replay_mode=mode))
def test_a_dump_shows_its_replay_mode(profile, mode):
    assert profile.assumed("replay_mode") == (mode, "dump")


@with_scenario(Launch(aic_metrics="BasicInfo", cycles=500))
def test_one_pass_is_basic_info(profile):
    assert profile.column("SELECT plan FROM launches") == ["BasicInfo"]
    assert profile.rows("FROM block_counters") == profile.rows("FROM roofline") == []
    assert profile.metric("total_cycles") == [500, 500]


def memory_group_taken_for(given):
    launch = Launch(replay_mode="application", aic_metrics="Memory")
    return with_options(launch, aic_metrics=given)


@pytest.mark.parametrize("given", [None, "MemoryUB"])
@with_scenario(memory_group_taken_for)
def test_unknown_or_wrong_application_groups_give_no_metric(profile):
    known = "SELECT DISTINCT metric FROM block_metrics WHERE value IS NOT NULL ORDER BY 1"
    assert profile.column(known) == ["time", "total_cycles"]
    assert profile.rows("SELECT DISTINCT event_id, is_guess FROM block_counters") == [(None, True)]
    (message,) = profile.column("SELECT message FROM load_issues WHERE code = 'events_unknown'")
    assert "--aic-metrics" in message


@with_scenario(Launch(replay_mode="application"))
def test_application_replay_with_every_pass_is_taken_for_the_default_with_a_warning(profile):
    assert profile.assumed("aic_metrics") == ("Default", "default")
    assert profile.problems == ["setting_assumed"]


def application_replay(groups):
    launch = Launch(kernel_type="mix", replay_mode="application", aic_metrics=groups)
    return with_options(launch, aic_metrics=groups)


def with_reports_and_charts(first, folder, groups):
    kinds = (5, 12) if "Occupancy" in groups else (5,)
    charts = [struct.pack("<QB3x4s", 4, kind, b"{}") for kind in kinds]
    (with_reports(first, folder) / "visualize_data.bin").write_bytes(b"".join(charts))


@pytest.mark.parametrize("groups", ["Memory", "Memory,Occupancy"])
@with_scenario(application_replay, with_reports_and_charts)
def test_the_vendors_files_show_the_application_groups(profiles, groups):
    told, profile = profiles

    assert profile.assumed("aic_metrics") == (groups, "vendor_files")
    assert profile.rows(METRICS) == told.rows(METRICS)
    assert profile.problems == []


def mix_kernel(soc_version, options):
    return with_options(Launch(soc_version=soc_version, kernel_type="mix"), **options)


@pytest.mark.parametrize(
    ("soc_version", "options", "setting", "value"),
    [
        ("Ascend910B4", {"tick_khz": 49_999}, "tick_khz", "49999"),
        ("Ascend910B4", {"memory_vendor": "cj"}, "memory_vendor", "cj"),
        ("Ascend910B4", {"aic_metrics": "KernelScale"}, "kernel_scale", "true"),
        ("Ascend910B4", {"aic_metrics": "KernelScale,PipeUtilization"}, "kernel_scale", "true"),
        (A5, {"aic_metrics": "KernelScale"}, "kernel_scale", "true"),
        (A5, {"aic_metrics": "Default"}, "kernel_scale", "false"),
    ],
)
@with_scenario(mix_kernel, with_reports)
def test_the_vendors_csvs_show_a_constant(profiles, setting, value):
    told, profile = profiles

    assert told.assumed(setting) == (value, "option")
    assert profile.assumed(setting) == (value, "vendor_files")
    assert profile.rows(METRICS) == told.rows(METRICS)


def reports_without_op_basic_info(first, folder):
    (with_reports(first, folder) / "dump/op_basic_info.txt").unlink()
    return with_options(folder, soc_version="Ascend310P3")


@with_scenario(Launch(soc_version="Ascend310P3", block_dim=20), reports_without_op_basic_info)
def test_the_vendors_csv_stands_in_for_op_basic_info(profiles):
    whole, profile = profiles

    assert profile.rows(METRICS) == whole.rows(METRICS)
    assert profile.report("OpBasicInfo") == whole.report("OpBasicInfo")


@with_scenario(
    Launch(soc_version="Ascend910_9362", info={"Current Freq": "NA", "Rated Freq": "NA"})
)
def test_a_frequency_that_nothing_shows_is_warned_of(profile):
    assert profile.assumed("core_mhz") == ("1850", "default")
    (warning,) = profile.column("SELECT message FROM load_issues WHERE severity = 'warning'")
    assert "--core-mhz" in warning


@pytest.mark.parametrize(("given", "used"), [("Ascend910B1", "Ascend910B1"), (A5, "Ascend910B4")])
@with_scenario(lambda given: with_options(Launch(), soc_version=given))
def test_soc_version_overrules_the_dump_only_within_its_family(profile, used):
    assert profile.column("SELECT soc_version FROM launches") == [used]
    assert profile.problems == ["soc_version_differs"]


@with_scenario(Launch(), soc_version="910B")
def test_a_familys_name_does_not_overrule_a_chips(profile):
    assert profile.assumed("soc_version") == ("Ascend910B4", "dump")


def one_report_deleted(first, folder, deleted):
    (with_reports(first, folder) / f"{deleted}.csv").unlink()


@pytest.mark.parametrize("deleted", ["ArithmeticUtilization", "PipeUtilization"])
@with_scenario(Launch(kernel_type="mix", replay_mode="application"), one_report_deleted)
def test_a_deleted_csv_does_not_pass_for_a_subset_in_silence(profiles):
    _, profile = profiles

    assert profile.problems == ["setting_assumed"]


def reports_beside_another_launch(first, folder):
    write_launches(with_reports(first, folder), Launch("Add"))


@with_scenario(Launch("Mul", duration_ns=5000), reports_beside_another_launch)
def test_the_csvs_of_another_launch_are_not_believed(profiles):
    _, profile = profiles

    assert profile.column("SELECT duration_ns FROM launches") == [10_000]
    assert profile.problems == ["vendor_files_foreign"]


@with_scenario(with_options(Launch(), tick_khz=25_000), with_reports)
def test_an_odd_clock_rate_in_a_csv_is_warned_of(profiles):
    _, profile = profiles

    assert profile.problems == ["setting_assumed"]


def reports_and_five_passes(first, folder):
    with_reports(first, folder)
    for name in ["L2Cache.bin", *(f"DeviceProf{n}.bin" for n in range(6, 11))]:
        (folder / "dump" / name).unlink()


@with_scenario(Launch(info={"Has Simt": None}), reports_and_five_passes)
def test_the_vendors_csv_shows_that_a_short_copy_is_of_the_current_plan(profiles):
    _, profile = profiles

    assert profile.assumed("plan") == ("B10", "vendor_files")
