"""The CSV files of `msprof op`, without its dump/."""

import shutil

import pytest

from fixtures.launches import every_launch
from fixtures.operator_launch import Launch
from fixtures.operator_reports import INFO, MEMORY, PIPES, write_reports
from fixtures.operator_writer import write_launches
from opprof import etl
from opprof.etl.sources.discovery import find_captures
from tests.profiles import Profile

NAME = "OPPROF_20260713154525_A"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.csv")}


def loaded(path, folder, **options):
    etl.load(path, db=folder / "reports.duckdb", jobs=1, **options)
    return Profile(folder / "reports.duckdb")


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sent")
    return loaded(write_reports(folder / NAME), folder)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A dump of many launches on two devices, and what its export gives."""
    folder = tmp_path_factory.mktemp("exported")
    launches = [*every_launch(), Launch("Mul", device_id=1), Launch("Mul", device_id=1, seed=1)]
    etl.load(write_launches(folder / NAME, *launches), db=folder / "dump.duckdb")
    dump = Profile(folder / "dump.duckdb")
    return dump, loaded(dump.export().output, folder)


def test_a_launch_has_what_its_reports_say(sent):
    assert sent.rows("SELECT kind, input_format, name FROM captures") == [("operator", "csv", NAME)]
    assert sent.rows("""
        SELECT kernel_name, duration_ns, device_id, core_mhz, offset_ns, soc_version FROM launches
    """) == [("Attention", 2500, 3, 1000, None, None)]
    assert sent.column("SELECT cycles FROM launch_blocks ORDER BY 1") == [800, 1250, 2400]
    assert sent.issues == []


def test_metrics_have_the_views_units_and_none_of_the_vendors_faults(sent):
    assert sent.metric("scalar_time") == [500, 1000, 250]
    assert sent.metric("gm_to_l1_datas") == [1536]
    assert sent.metric("l1_to_gm_bw_usage_rate") == [0.25]
    assert sent.metric("scalar_ratio") == pytest.approx([0.2, 0.4, 0.1])
    assert sent.metric("vec_fops") == [None, 64]
    assert sent.metric("l1_read_bw") == [None]


def test_the_rules_check_what_they_can_and_name_the_dump_for_the_rest(sent):
    findings = dict(sent.rows("SELECT rule, status || ' ' || evidence || advice FROM findings"))

    assert (
        "busiest pipe is mte2 on the cube cores. This pipe is busy in 80%"
        in findings["bounding_pipe"]
    )
    assert "up to 50% longer" in findings["unbalanced_cores"]
    assert "as low as 1000 MHz" in findings["throttling"]
    assert findings["idle_cores"].startswith("not_checked")
    assert "dump/" in findings["idle_cores"]


def test_an_export_gives_the_launches_and_metrics_of_its_dump(exported):
    launches = """
        SELECT path, name, device_id, execution_index, kernel_type, duration_ns, block_dim
        FROM launches ORDER BY ALL
    """
    metrics = """
        SELECT (path, block_id, core, sub_block_id, metric, metric_group, unit)::VARCHAR, value
        FROM block_metrics JOIN launches USING (launch_key)
        WHERE value IS NOT NULL AND metric <> 'l1_read_bw' AND metric NOT LIKE '%wait_id%'
    """
    dump, reports = exported
    true, read = dict(dump.rows(metrics)), dict(reports.rows(metrics))

    assert reports.column("SELECT name FROM captures") == [NAME]
    assert reports.rows(launches) == dump.rows(launches)
    assert len(read) > 0.9 * len(true)
    assert read == pytest.approx({key: true[key] for key in read}, rel=1e-3, abs=1e-3)


def test_an_export_is_written_again_as_it_was_read(exported, tmp_path):
    dump, reports = exported
    first = contents(dump.db.parent / "out")

    etl.export(tmp_path, db=reports.db)
    in_place = reports.export()

    assert contents(tmp_path) == contents(in_place.output) == first
    assert len(in_place.files) == len(first)


def test_a_table_of_another_format_has_the_same_numbers(sent):
    path = sent.file("Memory", format="parquet")

    assert path.name == "Memory.parquet"
    assert sent.rows(f"FROM '{path}'") == [(".", 0, "cube0", 7, 1.5, 25)]


def test_an_export_leaves_the_files_that_were_loaded(sent):
    before = contents(sent.db.parent / NAME)

    etl.export(sent.db.parent, db=sent.db)

    assert contents(sent.db.parent / NAME) == before


def test_an_export_keeps_out_of_the_files_of_a_namesake(tmp_path):
    runs = [write_reports(tmp_path / f"v{pid}" / NAME, pid) for pid in (1, 2)]
    profile = loaded(runs, tmp_path)

    with pytest.raises(etl.ExportError, match="the reports of another capture"):
        etl.export(tmp_path / "v2", db=profile.db)

    assert profile.column("SELECT pid FROM launches ORDER BY 1") == [1, 2]
    assert (runs[1] / "OpBasicInfo.csv").read_text() == INFO.format(pid=2)


def test_a_spoilt_report_costs_only_itself_and_options_apply(tmp_path):
    german = PIPES.replace(",", ";").replace(".", ",")
    spoilt = {"PipeUtilization": german, "Memory": MEMORY.replace("1.500000", "#REF!")}
    options = {"soc_version": "Ascend910B4", "core_id": [0], "tick_khz": 50_000}

    profile = loaded(write_reports(tmp_path / NAME, **spoilt), tmp_path, **options)

    assert profile.metric("scalar_time") == [500, 1000, 250]
    assert profile.column("SELECT chip FROM launches") == ["910B"]
    assert profile.problems == ["file_unreadable", "options_not_used"]
    assert "line 2: GM_to_L1_datas(KB) is '#REF!'" in str(profile.rows("FROM load_issues"))


def searched(path, top):
    search = find_captures(path)
    found = [(each.name, each.group and len(each.group.forms)) for each in search.found]
    return found, [each.path.relative_to(top).as_posix() for each in search.skipped]


def test_reports_beside_their_dump_are_left_to_it(tmp_path):
    write_launches(tmp_path / NAME, Launch("Add"), Launch("Mul"))
    for kernel in ("Add", "Mul"):
        write_reports(tmp_path / NAME / kernel / "0")
    assert searched(tmp_path, tmp_path) == ([(NAME, None)], [])

    shutil.rmtree(tmp_path / NAME / "Mul/0/dump")
    assert searched(tmp_path, tmp_path) == ([(NAME, None), (NAME, 4)], [])


@pytest.mark.parametrize(
    ("part", "file_count"),
    [(".", 12), ("device0", 8), ("device0/Add/1", 4), ("device1/Add/0/Memory.csv", 4)],
)
def test_any_level_of_a_capture_can_be_given(tmp_path, part, file_count):
    for launch in ("device0/Add/0", "device0/Add/1", "device1/Add/0"):
        write_reports(tmp_path / NAME / launch)

    assert searched(tmp_path / NAME / part, tmp_path) == ([(NAME, file_count)], [])


def test_files_are_known_by_their_columns_and_paired_by_their_names(tmp_path):
    for name, text in {
        "one/a.txt": INFO.format(pid=1),
        "one/b": PIPES,
        "two/new OpBasicInfo.csv": INFO.format(pid=2),
        "two/old OpBasicInfo.csv": INFO.format(pid=3),
        "two/old Memory.csv": MEMORY,
        "two/whose.csv": PIPES,
        "three/Memory.csv": MEMORY,
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    assert searched(tmp_path, tmp_path) == (
        [("one", 2), ("new OpBasicInfo.csv", 1), ("old OpBasicInfo.csv", 2)],
        ["three/Memory.csv", "two/whose.csv"],
    )
