"""Finding launches, choosing among them, and where their reports go."""

import shutil
import struct

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches, write_unfinished_range
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.sources.msprof_op.metrics import REPORT_GROUPS
from tests.scenarios import with_options, with_scenario

NAME = "OPPROF_20260713154525_GHKCQKFDZTQTOSNZ"
METRICS = """
    SELECT kernel_name, block_id, core, sub_block_id, metric, value FROM block_metrics ORDER BY ALL
"""


def in_turn(*names, **options):
    return [Launch(name, start_ns=n * 10**9, **options) for n, name in enumerate(names, 1)]


def exported(profile, **options):
    result = profile.export(**options)
    return sorted(file.path.relative_to(result.output).as_posix() for file in result.files)


def under_the_vendors_name(folder, launches):
    write_launches(folder / NAME, *launches)


@pytest.mark.parametrize(
    ("launches", "files"),
    [
        ([Launch()], ["Memory.csv"]),
        (in_turn("Add", "Add"), [f"Add/{n}/Memory_20260713154525000.csv" for n in (0, 1)]),
        (
            [Launch(), Launch(device_id=3)],
            [f"device{n}/Add/0/Memory_20260713154525000.csv" for n in (0, 3)],
        ),
    ],
)
@with_scenario(under_the_vendors_name)
def test_reports_go_where_the_vendor_puts_them(profile, launches, files):
    assert profile.rows("SELECT name, kind, launch_count FROM captures") == [
        (NAME, "operator", len(launches))
    ]
    assert exported(profile, only="Memory") == [f"{NAME}/{file}" for file in files]


def dump_by_hand(folder):
    record = struct.pack(
        "<4H12xH6x2HQ8x10Q", 0x29, 0x6BD3, 2, 9, 7 << 1 | 1, 0, 5, 900, *range(11, 19), 1010, 1060
    )
    log = b"".join(struct.pack("<4HQ48x", end, 0x6BD3, 2, 9, 1000 + 100 * end) for end in (0, 1))
    dump = folder / "dump"
    dump.mkdir(parents=True)
    (dump / "op_basic_info.txt").write_text("Op Name=a=b\nRun Soc Version=Ascend910B1\nPid=1\n")
    (dump / "DeviceProf10.bin").write_bytes(record)
    (dump / "duration.bin").write_bytes(log)


@with_scenario(dump_by_hand)
def test_a_910b_dump_written_out_by_hand(profile):
    assert profile.rows("SELECT name, duration_ns, core_mhz FROM launches") == [("a=b", 2000, 1850)]
    assert profile.rows(
        "SELECT * EXCLUDE (capture_id, launch_key, kernel_name) FROM launch_blocks"
    ) == [(5, "vector", 0, 7, 900, 200, 1000)]
    assert profile.rows(
        "SELECT event_id, value FROM block_counters WHERE slot < 2 ORDER BY slot"
    ) == [(8, 11), (9, 12)]


@with_scenario(lambda: in_turn(*["Add"] * 11, "Mul"))
def test_launches_are_counted_in_the_order_they_ran(profile):
    rows = profile.rows("""
        SELECT path, execution_index, offset_ns FROM launches ORDER BY offset_ns OFFSET 9
    """)

    assert rows == [("Add/9", 9, 9 * 10**9), ("Add/10", 10, 10**10), ("Mul/0", 0, 11 * 10**9)]


def system_capture_among_launches(folder):
    write_launches(folder, *in_turn("Add", "Mul"))
    one_kernel().write(folder / "Add/PROF")


@with_scenario(system_capture_among_launches)
def test_a_system_capture_among_launch_folders_is_found_too(profile):
    rows = profile.rows("SELECT kind, launch_count FROM captures ORDER BY kind")

    assert rows == [("operator", 2), ("system", 0)]


def test_one_kernels_folder_loads_alone(load, tmp_path):
    root = write_launches(tmp_path / NAME, *in_turn("Add", "Add", "Mul"))

    assert load(root / "Add").rows("SELECT name, launch_count FROM captures") == [("Add", 2)]


def test_a_dump_folder_or_bare_reports_get_a_message(load, tmp_path):
    root = write_launches(tmp_path / NAME, Launch())
    with pytest.raises(etl.CaptureError, match=f"Load .*{NAME} instead"):
        load(root / "dump")
    shutil.rmtree(root / "dump")
    (root / "OpBasicInfo.csv").touch()
    with pytest.raises(etl.CaptureError, match="does not have the columns"):
        load(root)


def range_launches():
    launches = in_turn("Add", "Cast", "Mul", kernel_type="mix", replay_mode="range")
    launches[-1].duration_ns = 7000
    return launches


def moved_range_without_its_second(folder):
    elsewhere = folder.with_suffix(".elsewhere")
    write_unfinished_range(elsewhere, *range_launches(), unwanted=[1]).rename(folder)


@with_scenario(moved_range_without_its_second, lambda: range_launches()[::2])
def test_an_unfinished_range_gives_what_the_finished_one_would(profiles):
    profile, finished = profiles

    assert profile.rows(METRICS) == finished.rows(METRICS)
    launches = "SELECT name, duration_ns, core_mhz, replay_mode FROM launches ORDER BY name"
    expected = [("Add", 10_000, 1000, "range"), ("Mul", 7000, 1000, "range")]
    assert profile.rows(launches) == finished.rows(launches) == expected
    assert profile.problems == []


def range_with_a_short_pass(folder):
    root = write_unfinished_range(folder, *in_turn("Add", "Mul"))
    last_pass = root / "tmp_dump/device0/4000/0/DeviceProf10.bin"
    last_pass.write_bytes(last_pass.read_bytes()[256:])


@with_scenario(range_with_a_short_pass)
def test_a_range_pass_that_lacks_a_kernel_gives_no_launch_its_neighbours_counts(profile):
    assert set(profile.metric("vec_time")) == {None}
    assert None not in profile.metric("gm_to_ub_datas")
    assert "range_misfit" in profile.problems


def range_that_lists_an_outsider(folder):
    root = write_unfinished_range(folder, Launch())
    (root / "tmp_dump/device0/4000/0/output.txt").write_text("/a/device0/../0/dump\n")


@with_scenario(range_that_lists_an_outsider)
def test_a_range_cannot_list_a_launch_outside_its_capture(profile):
    assert "range_unlisted" in profile.problems


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ({"kernel_name": "Add"}, ["Add/0", "AddN/0", "Add/1"]),
        ({"kernel_name": "M*l|AddN"}, ["Mul/0", "AddN/0"]),
        ({"launch_count": 2}, ["Mul/0", "Add/0"]),
        ({"launch_skip_before_match": 2, "kernel_name": "Add", "launch_count": 1}, ["AddN/0"]),
    ],
)
@with_scenario(lambda filters: with_options(in_turn("Mul", "Add", "AddN", "Add"), **filters))
def test_filters_skip_then_match_then_count(profile, paths):
    assert profile.column("SELECT path FROM launches ORDER BY offset_ns") == paths
    assert len(exported(profile, only="OpBasicInfo")) == len(paths)


@with_scenario(Launch(), kernel_name="Mul")
def test_filters_that_leave_nothing_say_so(profile):
    assert profile.problems == ["no_launch_chosen"]
    assert exported(profile) == []


def test_core_id_hides_blocks_but_changes_no_total(load):
    launch = Launch(kernel_type="mix", block_dim=4)
    chosen, whole = load(launch, core_id="3|1"), load(launch)

    assert chosen.column("SELECT DISTINCT block_id FROM block_metrics ORDER BY 1") == [1, 3]
    assert {row[0] for row in chosen.report("Memory", "block_id")} == {"1", "3"}
    for totals in ("FROM roofline ORDER BY ALL", "FROM launches"):
        assert chosen.rows(totals) == whole.rows(totals)


@pytest.mark.parametrize(
    ("groups", "reports"),
    [(None, REPORT_GROUPS), ("memory,L2CACHE", ["L2Cache", "Memory"]), ("BasicInfo", [])],
)
@with_scenario(lambda groups: with_options(Launch(), aic_metrics=groups))
def test_the_groups_choose_the_reports(profile, reports):
    names = [path.rpartition("/")[2] for path in exported(profile)]

    assert names == sorted(f"{report}.csv" for report in ["OpBasicInfo", *reports])


@with_scenario(Launch(info={"Op Name": '=cmd("a,b")'}))
def test_a_kernels_name_stays_text(profile):
    assert profile.report("OpBasicInfo", "Op Name", "Op Type") == [('\'=cmd("a,b")', "vector")]


def test_loading_again_needs_the_same_bytes_and_options(tmp_path):
    root, db = write_launches(tmp_path / NAME, *in_turn("Add", "Mul")), tmp_path / "a.duckdb"
    etl.load(root / "Mul", db=db, aic_metrics="Memory,L2Cache")

    with pytest.raises(etl.CaptureError, match=r"other files.*--replace"):
        etl.load(root, db=db, aic_metrics="Memory,L2Cache")
    assert etl.load(root, db=db, replace=True, cores=8).captures[0].status == "replaced"
    assert etl.load(root.rename(tmp_path / "v1"), db=db, cores=8).captures[0].status == "unchanged"
    with pytest.raises(etl.CaptureError, match=r"other options.*--replace"):
        etl.load(tmp_path / "v1", db=db)
    assert [capture.launch_count for capture in etl.info(db).captures] == [2]


def test_operator_options_leave_a_system_capture_alone(tmp_path):
    root, db = one_kernel().write(tmp_path / "PROF"), tmp_path / "a.duckdb"

    assert "--core-mhz" in etl.load(root, db=db, core_mhz=900).warnings[0]
    assert etl.load(root, db=db).captures[0].status == "unchanged"


@pytest.mark.parametrize(
    "options",
    [
        {"aic_metrics": "Memory,Speed"},
        {"aic_metrics": "Memory," * 30},
        {"replay_mode": "block"},
        {"soc_version": "A100"},
        {"kernel_name": "a b"},
        {"kernel_name": "a" * 1023},
        {"launch_count": 0},
        {"launch_count": 5001},
        {"launch_skip_before_match": 1001},
        {"core_id": "0|50"},
        {"custom_input": "missing.json"},
        {"plan": "B11"},
        {"core_mhz": float("nan")},
        {"cores": 0},
        {"tick_khz": 50},
        {"memory_vendor": "other"},
        {"plan": "B10", "soc_version": "Ascend310P3"},
    ],
    ids=lambda options: str(options)[:40],
)
def test_a_bad_option_is_named(options, load):
    with pytest.raises(etl.UsageError, match="--" + next(iter(options)).replace("_", "-")):
        load(Launch(), **options)


def test_options_that_the_dumps_chip_lacks_are_refused(load):
    with pytest.raises(
        etl.CaptureError, match="--aic-metrics KernelScale is not available on 310P"
    ):
        load(Launch(soc_version="Ascend310P3"), aic_metrics="KernelScale")


def test_reports_never_go_into_the_capture(load, tmp_path):
    root = write_launches(tmp_path / NAME, Launch())

    with pytest.raises(etl.ExportError, match="is a capture"):
        etl.export(tmp_path, db=load(root).db)
    assert [path.name for path in root.iterdir()] == ["dump"]
