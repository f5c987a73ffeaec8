"""A parsed copy of a loaded capture never counts twice, and gives what only it has."""

import gzip
import json
import shutil

import pytest

from fixtures.launches import every_launch
from fixtures.operator_writer import write_launches
from fixtures.parsed import write_kernel_details
from fixtures.pytorch import training
from opprof import etl
from tests.profiles import Profile

FACTS = """
    SELECT
      input_format, kernel_count, (SELECT count(*) FROM collectives),
      (SELECT count(*) FROM torch_ops), (SELECT count(torch_op) FROM kernels),
      (SELECT count(op_type) FROM kernels), (SELECT count(*) FROM steps)
    FROM captures
"""
RAW = ("raw", 4, 1, 18, 4, 4, 2)


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    """One recording in several forms, each in a folder of its own."""
    folder = tmp_path_factory.mktemp("sent")
    raw = training().write(folder / "job/a_ascend_pt")
    db = etl.load(raw, db=folder / "raw.duckdb").db
    files = {file.path.name: file.path for file in etl.export(folder / "out", db=db).files}
    paths = {"raw": raw, "job": raw.parent, "export": folder / "out", "database": db}
    for form, name in (("trace", "trace_view.json"), ("csv", "kernel_details.csv")):
        (folder / form).mkdir()
        paths[form] = shutil.copyfile(files[name], folder / form / f"renamed.{form}")
    paths["gzip"] = folder / "trace.gz"
    paths["gzip"].write_bytes(gzip.compress(paths["trace"].read_bytes()))
    paths["simplified"] = shutil.copytree(raw, folder / "simplified/a_ascend_pt")
    shutil.rmtree(paths["simplified"] / "FRAMEWORK")
    paths["with_output"] = shutil.copytree(paths["simplified"], folder / "parsed/a_ascend_pt")
    shutil.copytree(
        files["trace_view.json"].parent, paths["with_output"] / "ASCEND_PROFILER_OUTPUT"
    )
    return paths


@pytest.fixture
def load_each(sent, tmp_path):
    def load(*forms, **options):
        results = [etl.load(sent[form], db=tmp_path / "p.duckdb", **options) for form in forms]
        statuses = [loaded.status for result in results for loaded in result.captures]
        return Profile(results[0].db), statuses

    return load


@pytest.mark.parametrize(
    ("forms", "statuses", "facts"),
    [
        (("raw", "csv", "raw"), ["unchanged"] * 2, RAW),
        (("trace", "database", "trace"), ["replaced", "unchanged"], RAW),
        (("csv", "trace", "gzip"), ["replaced", "unchanged"], ("trace+csv", *RAW[1:])),
        (("simplified", "trace", "simplified"), ["replaced", "unchanged"], ("raw+trace", *RAW[1:])),
        (("trace", "simplified"), ["replaced"], ("raw+trace", *RAW[1:])),
    ],
)
def test_copies_make_one_capture_in_any_order(load_each, forms, statuses, facts):
    profile, got = load_each(*forms)

    assert got == ["loaded", *statuses]
    assert profile.rows(FACTS) == [facts]
    assert profile.problems == []


def test_copies_in_one_load_are_one_result(sent, tmp_path):
    result = etl.load([sent["csv"].parent, sent["trace"]], db=tmp_path / "p.duckdb", jobs=2)

    assert [(each.status, each.capture.kernel_count) for each in result.captures] == [("loaded", 4)]
    assert Profile(result.db).rows(FACTS) == [("trace+csv", *RAW[1:])]


def test_the_output_supplies_the_operators_until_the_framework_comes(load_each):
    profile, _ = load_each("with_output")

    assert profile.rows(FACTS) == [("raw+trace+csv", *RAW[1:])]
    assert profile.column("SELECT count(*) FROM allocations") == [4]
    assert profile.problems == []
    assert load_each("raw", replace=True)[1] == ["replaced"]
    assert profile.rows(FACTS) == [RAW]


def test_a_copy_keeps_the_job_and_the_labels_and_does_not_change_them_unasked(load_each):
    load_each("trace", labels={"lr": "0.1"})
    profile, _ = load_each("job")

    with pytest.raises(etl.CaptureError, match="already loaded, with other options"):
        load_each("csv", labels={"lr": "0.2"})
    load_each("trace", labels={"batch": "8"}, step_marker="sync")

    assert profile.rows("SELECT run, name FROM captures") == [("job", "a_ascend_pt")]
    assert profile.rows("SELECT key, value FROM labels ORDER BY 1") == [
        ("batch", "8"),
        ("lr", "0.1"),
    ]
    assert profile.column("SELECT name FROM steps") == ["sync"]


def test_recordings_that_are_nearly_alike_are_no_copies(tmp_path):
    lengths = {
        "a": [100, 101, 102, 103, 104, 5],
        "other_rank": [103, 104, 105, 106, 107, 5],
        "one_slower": [100, 101, 102, 103, 104, 7],
    }
    for name, own in lengths.items():
        rows = (f"Op,AI_CORE,1700000000000{n}00.125,{length}.02" for n, length in enumerate(own))
        header = "Name,Accelerator Core,Start Time(us),Duration(us)"
        (tmp_path / f"{name}.csv").write_text("\n".join([header, *rows, ""]))

    result = etl.load(tmp_path, db=tmp_path / "p.duckdb")

    assert [each.capture.name for each in result.captures] == sorted(f"{n}.csv" for n in lengths)


def test_the_vendors_files_outrank_their_export_and_replace_their_equals(tmp_path):
    for name, op_type in (("first", "Cast"), ("second", "Add")):
        write_kernel_details(tmp_path / name, ("Op", "AI_CORE", 10, 5, op_type), more="Type")
    db = etl.load(tmp_path / "first", db=tmp_path / "p.duckdb").db
    etl.export(tmp_path / "out", db=db)

    def after(name, **options):
        (loaded,) = etl.load(tmp_path / name, db=db, **options).captures
        return loaded.status, *Profile(db).rows("SELECT op_type FROM kernels")

    assert after("out") == after("second") == ("unchanged", ("Cast",))
    assert after("second", replace=True) == ("replaced", ("Add",))


def test_communication_files_are_a_copy_though_their_clock_is_off(tmp_path):
    (tmp_path / "ops.csv").write_text(
        "Name,Accelerator Core,Start Time(us),Duration(us)\n"
        "Add,AI_CORE,1700000000000000.125,5.0\n"
        "hcom_allReduce__210_0_1,HCCL,1700000000000100.125,88.751\n"
    )
    times = {"Start Timestamp(us)": 1700000000000118.25, "Elapse Time(ms)": 0.088751}
    ops = {"hcom_allReduce__210_0_1@17148521525495523210": {"Communication Time Info": times}}
    (tmp_path / "times.json").write_text(json.dumps({"step50": {"collective": ops}}))

    profile = Profile(etl.load(tmp_path, db=tmp_path / "p.duckdb").db)

    assert profile.rows("SELECT start_ns % 1000000, duration_ns FROM collectives") == [
        (100_125, 88_751)
    ]
    assert profile.column("SELECT step_id FROM steps") == [50]


def test_the_reports_of_an_operator_capture_are_its_copy(tmp_path):
    raw = write_launches(tmp_path / "OPPROF_1", *every_launch())
    first = etl.load(raw, db=tmp_path / "raw.duckdb")
    etl.export(tmp_path / "out", db=first.db)
    query = "SELECT input_format, launch_count FROM captures"
    expected = Profile(first.db).rows(query)

    assert [each.status for each in etl.load(tmp_path / "out", db=first.db).captures] == [
        "unchanged"
    ]
    etl.load(tmp_path / "out", db=tmp_path / "csv.duckdb")
    etl.load(raw, db=tmp_path / "csv.duckdb")

    assert Profile(first.db).rows(query) == Profile(tmp_path / "csv.duckdb").rows(query) == expected
