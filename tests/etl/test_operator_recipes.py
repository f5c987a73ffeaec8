"""What is worked out from a dump, and what is only guessed."""

import shutil
import struct

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from opprof import etl

A5 = "Ascend950PR_9599"
METRICS = "SELECT block_id, core, sub_block_id, metric, value FROM block_metrics ORDER BY ALL"


@pytest.fixture
def with_reports(load, tmp_path):
    """A capture with the CSVs beside it that these options give."""

    def write(launch, **options):
        root = write_launches(tmp_path / "OPPROF", launch)
        profile = load(root, **options)
        for file in etl.export(tmp_path / "reports", db=profile.db).files:
            shutil.copy(file.path, root)
        return root, profile

    return write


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
def test_a_dump_shows_its_plan_and_a_guess_is_warned_of(plan, soc_version, is_doubtful, load):
    profile = load(Launch(soc_version=soc_version, plan=plan))

    assert profile.assumed("plan") == (plan, "dump")
    warnings = profile.column("SELECT message FROM load_issues WHERE severity <> 'info'")
    assert ["--plan" in warning for warning in warnings] == [True] * is_doubtful


def test_naming_the_plan_ends_the_warning(load):
    assert load(Launch(plan="B7"), plan="B7").problems == []


def test_the_first_a5_plan_shows_in_its_report(load, tmp_path):
    root = write_launches(tmp_path / "OPPROF", Launch(soc_version=A5, plan="A6a"))
    (root / "L2Cache.csv").write_text("block_id,sub_block_id,aic_time(us),aic_write_cache_hit,\n")

    assert load(root).assumed("plan") == ("A6a", "vendor_files")


@pytest.mark.parametrize("mode", ["kernel", "application", "range"])
def test_a_dump_shows_its_replay_mode(mode, load):
    assert load(Launch(replay_mode=mode)).assumed("replay_mode") == (mode, "dump")


def test_one_pass_is_basic_info(load):
    profile = load(Launch(aic_metrics="BasicInfo", cycles=500))

    assert profile.column("SELECT plan FROM launches") == ["BasicInfo"]
    assert profile.rows("FROM block_counters") == profile.rows("FROM roofline") == []
    assert profile.metric("total_cycles") == [500, 500]


@pytest.mark.parametrize("given", [None, "MemoryUB"])
def test_unknown_or_wrong_application_groups_give_no_metric(given, load):
    launch = Launch(replay_mode="application", aic_metrics="Memory")

    profile = load(launch, aic_metrics=given)

    known = "SELECT DISTINCT metric FROM block_metrics WHERE value IS NOT NULL ORDER BY 1"
    assert profile.column(known) == ["time", "total_cycles"]
    assert profile.rows("SELECT DISTINCT event_id, is_guess FROM block_counters") == [(None, True)]
    (message,) = profile.column("SELECT message FROM load_issues WHERE code = 'events_unknown'")
    assert "--aic-metrics" in message


def test_application_replay_with_every_pass_is_taken_for_the_default_with_a_warning(load):
    profile = load(Launch(replay_mode="application"))

    assert profile.assumed("aic_metrics") == ("Default", "default")
    assert profile.problems == ["setting_assumed"]


@pytest.mark.parametrize("has_occupancy", [False, True])
def test_the_vendors_files_show_the_application_groups(has_occupancy, load, with_reports):
    groups = "Memory,Occupancy" if has_occupancy else "Memory"
    launch = Launch(kernel_type="mix", replay_mode="application", aic_metrics=groups)
    root, told = with_reports(launch, aic_metrics=groups)
    charts = [struct.pack("<QB3x4s", 4, kind, b"{}") for kind in (5, 12)[: 1 + has_occupancy]]
    (root / "visualize_data.bin").write_bytes(b"".join(charts))

    profile = load(root)

    assert profile.assumed("aic_metrics") == (groups, "vendor_files")
    assert profile.rows(METRICS) == told.rows(METRICS)
    assert profile.problems == []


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
def test_the_vendors_csvs_show_a_constant(soc_version, options, setting, value, load, with_reports):
    root, told = with_reports(Launch(soc_version=soc_version, kernel_type="mix"), **options)

    profile = load(root)

    assert told.assumed(setting) == (value, "option")
    assert profile.assumed(setting) == (value, "vendor_files")
    assert profile.rows(METRICS) == told.rows(METRICS)


def test_the_vendors_csv_stands_in_for_op_basic_info(load, with_reports):
    root, whole = with_reports(Launch(soc_version="Ascend310P3", block_dim=20))
    (root / "dump/op_basic_info.txt").unlink()

    profile = load(root, soc_version="Ascend310P3")

    assert profile.rows(METRICS) == whole.rows(METRICS)
    assert profile.report("OpBasicInfo") == whole.report("OpBasicInfo")


def test_a_frequency_that_nothing_shows_is_warned_of(load):
    profile = load(
        Launch(soc_version="Ascend910_9362", info={"Current Freq": "NA", "Rated Freq": "NA"})
    )

    assert profile.assumed("core_mhz") == ("1850", "default")
    (warning,) = profile.column("SELECT message FROM load_issues WHERE severity = 'warning'")
    assert "--core-mhz" in warning


@pytest.mark.parametrize(("given", "used"), [("Ascend910B1", "Ascend910B1"), (A5, "Ascend910B4")])
def test_soc_version_overrules_the_dump_only_within_its_family(given, used, load):
    profile = load(Launch(), soc_version=given)

    assert profile.column("SELECT soc_version FROM launches") == [used]
    assert profile.problems == ["soc_version_differs"]


def test_a_familys_name_does_not_overrule_a_chips(load):
    assert load(Launch(), soc_version="910B").assumed("soc_version") == ("Ascend910B4", "dump")


@pytest.mark.parametrize("deleted", ["ArithmeticUtilization", "PipeUtilization"])
def test_a_deleted_csv_does_not_pass_for_a_subset_in_silence(deleted, load, with_reports):
    root, _ = with_reports(Launch(kernel_type="mix", replay_mode="application"))
    (root / f"{deleted}.csv").unlink()

    assert load(root).problems == ["setting_assumed"]


def test_the_csvs_of_another_launch_are_not_believed(load, with_reports):
    root, _ = with_reports(Launch("Mul", duration_ns=5000))
    write_launches(root, Launch("Add"))

    profile = load(root)

    assert profile.column("SELECT duration_ns FROM launches") == [10_000]
    assert profile.problems == ["vendor_files_foreign"]


def test_an_odd_clock_rate_in_a_csv_is_warned_of(load, with_reports):
    root, _ = with_reports(Launch(), tick_khz=25_000)

    assert load(root).problems == ["setting_assumed"]


def test_the_vendors_csv_shows_that_a_short_copy_is_of_the_current_plan(load, with_reports):
    root, _ = with_reports(Launch(info={"Has Simt": None}))
    for name in ["L2Cache.bin", *(f"DeviceProf{n}.bin" for n in range(6, 11))]:
        (root / "dump" / name).unlink()

    assert load(root).assumed("plan") == ("B10", "vendor_files")
