"""Damage costs only what it touches, and is reported."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fixtures.launches import every_launch
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from opprof import etl
from tests.scenarios import with_options, with_scenario

SOCS = ["Ascend910B4", "Ascend310P3", "Ascend950PR_9599"]
COUNTERS = "SELECT kernel_name, block_id, core, sub_block_id, event_id, value FROM block_counters"
LOSSES = "SELECT code, path, byte_offset FROM load_issues WHERE severity = 'data_loss' ORDER BY 1"


def bad_and_good():
    """Pass 3 has the event of `gm_to_ub_datas`."""
    return [Launch("Bad", counts={62: 1}), Launch("Good", counts={62: 1})]


def bad_dump(folder):
    """Writes both launches, and returns the folder to damage."""
    return write_launches(folder, *bad_and_good()) / "Bad/0/dump"


def change(path, edit):
    path.write_bytes(edit(path.read_bytes()))


def damaged_pass(folder, edit):
    third = bad_dump(folder) / "DeviceProf3.bin"
    change(third, edit) if edit else third.unlink()


@pytest.mark.parametrize(
    ("edit", "codes", "unknown"),
    [
        (None, ["pass_missing"], 2),
        (lambda data: b"", ["pass_empty"], 2),
        (lambda data: data[:128], ["blocks_not_in_pass"], 1),
        (lambda data: data[:-17], ["blocks_not_in_pass", "cut_record"], 1),
        (lambda data: bytes(256), ["blocks_not_in_pass"], 2),
        (lambda data: b"\xaa" * 128 + data[128:], ["blocks_not_in_pass", "garbled_counters"], 1),
    ],
    ids=["missing", "empty", "short", "cut", "zeroed", "garbled"],
)
@with_scenario(bad_and_good, damaged_pass)
def test_a_damaged_pass_loses_only_its_own_events(profiles, codes, unknown, load):
    sound, profile = profiles

    assert [loss[:2] for loss in profile.rows(LOSSES)] == [
        (c, "Bad/0/dump/DeviceProf3.bin") for c in codes
    ]
    whole, kept = set(sound.rows(COUNTERS)), set(profile.rows(COUNTERS))
    assert kept < whole and len(whole - kept) == 4 * unknown
    assert (
        sorted(map(str, profile.metric("gm_to_ub_datas")))
        == ["128.0"] * (4 - unknown) + ["None"] * unknown
    )
    with pytest.raises(etl.CaptureError, match="--strict"):
        load(profile.folder, strict=True)


def a5_without_pass_6(folder):
    root = write_launches(folder, Launch(soc_version=SOCS[2], block_dim=1))
    (root / "dump/DeviceProf6.bin").unlink()


@with_scenario(a5_without_pass_6)
def test_a_lost_a5_pass_is_na_in_the_report_and_not_0(profile):
    assert profile.report("PipeUtilization", "aiv_vec_ratio") == [("NA",)]


def eleventh_pass(folder):
    dump = bad_dump(folder)
    shutil.copy(dump / "DeviceProf1.bin", dump / "DeviceProf11.bin")


@with_scenario(bad_and_good, eleventh_pass)
def test_a_pass_beyond_the_plan_is_left_out(profiles):
    sound, profile = profiles
    whole = set(sound.rows(COUNTERS))

    assert (set(profile.rows(COUNTERS)), profile.problems) == (whole, ["pass_beyond_plan"])


@with_scenario(Launch(info={"Block Dim": "5"}))
def test_a_block_that_is_in_no_pass_is_reported(profile):
    assert profile.issues[0] == ("data_loss", "blocks_missing", 3)


def cut_duration(folder):
    dump = bad_dump(folder)
    change(dump / "duration.bin", lambda data: data[:64])


@with_scenario(cut_duration)
def test_a_lost_duration_leaves_the_counters(profile):
    assert profile.column("SELECT duration_ns FROM launches ORDER BY name") == [None, 10_000]
    assert profile.metric("gm_to_ub_datas") == [128] * 4
    assert profile.problems == ["duration_unknown"]


def on_unknown_chip(soc_version):
    return [Launch("Bad", info={"Run Soc Version": soc_version}), Launch("Good")]


@pytest.mark.parametrize("soc_version", ["Ascend999", None])
@with_scenario(
    on_unknown_chip,
    lambda soc_version: with_options(on_unknown_chip(soc_version), soc_version="Ascend910B4"),
)
def test_a_launch_on_an_unknown_chip_waits_for_soc_version(profiles):
    profile, told = profiles

    assert profile.column("SELECT DISTINCT kernel_name FROM block_metrics") == ["Good"]
    assert profile.column("SELECT name FROM launches ORDER BY 1") == ["Bad", "Good"]
    assert (
        "--soc-version"
        in profile.column("SELECT message FROM load_issues WHERE code = 'chip_unknown'")[0]
    )
    assert len(told.metric("time")) == 4


@with_scenario(Launch(soc_version="Ascend910B9"))
def test_an_unlisted_member_of_a_family_has_no_peaks(profile):
    assert set(profile.metric("gm_to_ub_bw_usage_rate")) == {None}
    assert None not in profile.metric("gm_to_ub_bw")
    assert "soc_unlisted" in profile.problems


def no_op_basic_info(folder):
    root = write_launches(folder, Launch("_Z3addPh", device_id=2), Launch())
    (root / "device2/_Z3addPh/0/dump/op_basic_info.txt").unlink()


@with_scenario(no_op_basic_info, soc_version="Ascend910B4")
def test_without_op_basic_info_the_folders_name_the_launch(profile):
    assert ("add", 2, 2) in profile.rows("SELECT name, device_id, block_dim FROM launches")


def taken_for(given):
    return lambda actual: with_options(
        Launch(soc_version=actual, info={"Run Soc Version": None}), soc_version=given
    )


@pytest.mark.parametrize("actual", SOCS)
@with_scenario(*map(taken_for, SOCS))
def test_records_are_not_read_as_another_familys(profiles, actual):
    tried = zip(SOCS, profiles, strict=True)

    decoded = [given for given, profile in tried if profile.metric("total_cycles")]

    assert decoded == [actual]


def untidy_copy(folder):
    dump = bad_dump(folder)
    change(dump / "op_basic_info.txt", lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    for name in ("DeviceProf1.bin", "duration.bin"):
        change(dump / name, lambda data: data + bytes(256))
    (dump / "._DeviceProf1.bin").write_bytes(b"resource fork")


@with_scenario(bad_and_good, untidy_copy)
def test_a_copy_as_people_make_it_gives_the_clean_result(profiles):
    whole, profile = profiles

    for query in ("FROM launches", "FROM block_metrics", "FROM load_issues"):
        without_keys = f"SELECT COLUMNS(lambda c: c !~ '.*_key|capture_id') {query} ORDER BY ALL"
        assert profile.rows(without_keys) == whole.rows(without_keys)


@pytest.mark.parametrize("name", ["DeviceProf3.bin", "op_basic_info.txt", ".", "..", "../.."])
def test_what_cannot_be_read_stops_no_other_launch(name, tmp_path):
    without_privilege = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root can read everything")
    command = [Path(sys.executable).with_name("opprof"), "load", "OPPROF"]
    closed = (bad_dump(tmp_path / "OPPROF") / name).resolve()
    closed.chmod(0)

    done = subprocess.run(
        without_privilege * (os.geteuid() == 0) + command,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    closed.chmod(0o755)

    assert (done.returncode, "cannot be read" in done.stderr) == (0, True)
    with etl.connect(tmp_path / "profile.duckdb") as connection:
        assert ("Good",) in connection.sql("SELECT kernel_name FROM block_counters").fetchall()


def emptied_launch(folder):
    dump = bad_dump(folder)
    for path in dump.iterdir():
        path.unlink()


@with_scenario(emptied_launch)
def test_an_emptied_launch_is_reported(profile):
    assert profile.rows(LOSSES) == [("launch_lost", "Bad/0/dump", None)]


def no_l2_counters(folder, soc_version):
    root = write_launches(folder, Launch(soc_version=soc_version))
    (root / "dump/L2Cache.bin").unlink()


@pytest.mark.parametrize("soc_version", SOCS[:2])
@with_scenario(no_l2_counters)
def test_lost_l2_counters_are_reported(profile):
    assert profile.problems == ["l2_counters_missing"]


def no_duration(folder):
    dump = bad_dump(folder)
    (dump / "duration.bin").unlink()


@with_scenario(no_duration, launch_count=1)
def test_a_filter_that_counts_launches_says_when_their_order_is_unknown(profile):
    assert profile.problems == ["launch_order_unknown"]


def noisy(folder, seed):
    rng = random.Random(seed)
    root = write_launches(folder, *every_launch())
    for path in sorted(root.rglob("dump/*")):
        data = bytearray(path.read_bytes())
        for _ in range(1 if path.suffix == ".txt" else len(data) // 20):
            data[rng.randrange(len(data))] = rng.choice([0, 0x7F, 0xFF, rng.randrange(256)])
        path.write_bytes(data)


@pytest.mark.parametrize("seed", range(3))
@with_scenario(noisy)
def test_no_noise_in_the_files_stops_a_view_or_a_report(profile):
    for view in etl.views():
        profile.rows(f"FROM {view.name}")
    assert len(profile.export(only="OpBasicInfo").files) == 4
    assert profile.export().files
    assert profile.problems
