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

SOCS = ["Ascend910B4", "Ascend310P3", "Ascend950PR_9599"]
COUNTERS = "SELECT kernel_name, block_id, core, sub_block_id, event_id, value FROM block_counters"
LOSSES = "SELECT code, path, byte_offset FROM load_issues WHERE severity = 'data_loss' ORDER BY 1"


@pytest.fixture
def dump(tmp_path):
    """The first of two launches. Pass 3 has the event of `gm_to_ub_datas`."""
    launches = Launch("Bad", counts={62: 1}), Launch("Good", counts={62: 1})
    return write_launches(tmp_path / "OPPROF", *launches) / "Bad/0/dump"


def change(path, edit):
    path.write_bytes(edit(path.read_bytes()))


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
def test_a_damaged_pass_loses_only_its_own_events(edit, codes, unknown, dump, load):
    whole = set(load(dump.parents[2]).rows(COUNTERS))
    change(dump / "DeviceProf3.bin", edit) if edit else (dump / "DeviceProf3.bin").unlink()

    profile = load(dump.parents[2])

    assert [loss[:2] for loss in profile.rows(LOSSES)] == [
        (c, "Bad/0/dump/DeviceProf3.bin") for c in codes
    ]
    kept = set(profile.rows(COUNTERS))
    assert kept < whole and len(whole - kept) == 4 * unknown
    assert (
        sorted(map(str, profile.metric("gm_to_ub_datas")))
        == ["128.0"] * (4 - unknown) + ["None"] * unknown
    )
    with pytest.raises(etl.CaptureError, match="--strict"):
        load(dump.parents[2], strict=True)


def test_a_lost_a5_pass_is_na_in_the_report_and_not_0(load, tmp_path):
    root = write_launches(tmp_path / "OPPROF", Launch(soc_version=SOCS[2], block_dim=1))
    (root / "dump/DeviceProf6.bin").unlink()

    assert load(root).report("PipeUtilization", "aiv_vec_ratio") == [("NA",)]


def test_a_pass_beyond_the_plan_is_left_out(dump, load):
    whole = set(load(dump.parents[2]).rows(COUNTERS))
    (dump / "DeviceProf11.bin").write_bytes((dump / "DeviceProf1.bin").read_bytes())

    profile = load(dump.parents[2])

    assert (set(profile.rows(COUNTERS)), profile.problems) == (whole, ["pass_beyond_plan"])


def test_a_block_that_is_in_no_pass_is_reported(load):
    assert load(Launch(info={"Block Dim": "5"})).issues[0] == ("data_loss", "blocks_missing", 3)


def test_a_lost_duration_leaves_the_counters(dump, load):
    change(dump / "duration.bin", lambda data: data[:64])

    profile = load(dump.parents[2])

    assert profile.column("SELECT duration_ns FROM launches ORDER BY name") == [None, 10_000]
    assert profile.metric("gm_to_ub_datas") == [128] * 4
    assert profile.problems == ["duration_unknown"]


@pytest.mark.parametrize("soc_version", ["Ascend999", None])
def test_a_launch_on_an_unknown_chip_waits_for_soc_version(soc_version, load):
    launches = [Launch("Bad", info={"Run Soc Version": soc_version}), Launch("Good")]

    profile = load(launches)

    assert profile.column("SELECT DISTINCT kernel_name FROM block_metrics") == ["Good"]
    assert profile.column("SELECT name FROM launches ORDER BY 1") == ["Bad", "Good"]
    assert (
        "--soc-version"
        in profile.column("SELECT message FROM load_issues WHERE code = 'chip_unknown'")[0]
    )
    assert len(load(launches, soc_version="Ascend910B4").metric("time")) == 4


def test_an_unlisted_member_of_a_family_has_no_peaks(load):
    profile = load(Launch(soc_version="Ascend910B9"))

    assert set(profile.metric("gm_to_ub_bw_usage_rate")) == {None}
    assert None not in profile.metric("gm_to_ub_bw")
    assert "soc_unlisted" in profile.problems


def test_without_op_basic_info_the_folders_name_the_launch(load, tmp_path):
    root = write_launches(tmp_path / "OPPROF", Launch("_Z3addPh", device_id=2), Launch())
    (root / "device2/_Z3addPh/0/dump/op_basic_info.txt").unlink()

    profile = load(root, soc_version="Ascend910B4")

    assert ("add", 2, 2) in profile.rows("SELECT name, device_id, block_dim FROM launches")


@pytest.mark.parametrize("actual", SOCS)
def test_records_are_not_read_as_another_familys(actual, load):
    launch = Launch(soc_version=actual, info={"Run Soc Version": None})

    decoded = [given for given in SOCS if load(launch, soc_version=given).metric("total_cycles")]

    assert decoded == [actual]


def test_a_copy_as_people_make_it_gives_the_clean_result(dump, load):
    whole = load(dump.parents[2])
    change(dump / "op_basic_info.txt", lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    for name in ("DeviceProf1.bin", "duration.bin"):
        change(dump / name, lambda data: data + bytes(256))
    (dump / "._DeviceProf1.bin").write_bytes(b"resource fork")

    profile = load(dump.parents[2])

    for query in ("FROM launches", "FROM block_metrics", "FROM load_issues"):
        without_keys = f"SELECT COLUMNS(lambda c: c !~ '.*_key|capture_id') {query} ORDER BY ALL"
        assert profile.rows(without_keys) == whole.rows(without_keys)


@pytest.mark.parametrize("name", ["DeviceProf3.bin", "op_basic_info.txt", ".", "..", "../.."])
def test_what_cannot_be_read_stops_no_other_launch(name, dump, tmp_path):
    without_privilege = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root can read everything")
    command = [Path(sys.executable).with_name("opprof"), "load", "OPPROF"]
    closed = (dump / name).resolve()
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


def test_an_emptied_launch_is_reported(dump, load):
    for path in dump.iterdir():
        path.unlink()

    assert load(dump.parents[2]).rows(LOSSES) == [("launch_lost", "Bad/0/dump", None)]


@pytest.mark.parametrize("soc_version", SOCS[:2])
def test_lost_l2_counters_are_reported(soc_version, load, tmp_path):
    root = write_launches(tmp_path / "OPPROF", Launch(soc_version=soc_version))
    (root / "dump/L2Cache.bin").unlink()

    assert load(root).problems == ["l2_counters_missing"]


def test_a_filter_that_counts_launches_says_when_their_order_is_unknown(dump, load):
    (dump / "duration.bin").unlink()

    assert load(dump.parents[2], launch_count=1).problems == ["launch_order_unknown"]


@pytest.mark.parametrize("seed", range(3))
def test_no_noise_in_the_files_stops_a_view_or_a_report(seed, load, tmp_path):
    rng = random.Random(seed)
    root = write_launches(tmp_path / "OPPROF", *every_launch())
    for path in sorted(root.rglob("dump/*")):
        data = bytearray(path.read_bytes())
        for _ in range(1 if path.suffix == ".txt" else len(data) // 20):
            data[rng.randrange(len(data))] = rng.choice([0, 0x7F, 0xFF, rng.randrange(256)])
        path.write_bytes(data)

    profile = load(root)

    with etl.connect(profile.db) as connection:
        for view in etl.views():
            connection.sql(f"FROM {view.name}").fetchall()
    assert len(etl.export(tmp_path / "out", db=profile.db, only="OpBasicInfo").files) == 4
    assert etl.export(tmp_path / "out", db=profile.db).files
    assert profile.problems
