"""Exports of captures that have no raw data."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest

from fixtures import kineto
from fixtures.pytorch import training_with_resources
from opprof import etl
from tests.profiles import Profile

CASES = os.environ.get("OPPROF_CASES")
OUTPUT = "ASCEND_PROFILER_OUTPUT"

LEVEL_0 = """\
Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block Dim
5,Add,N/A,N/A,1700000000000010.001\t,10,0,0
5,hcom_allReduce__1_0_1,N/A,N/A,1700000000000025.001\t,20,5,0
6,Mul,N/A,N/A,1700000000000100.001\t,30,55,0
"""
COUNTED = """\
Device_id,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us),aicore_time(us),\
aic_total_cycles,aic_mac_ratio,aiv_time(us),aiv_total_cycles,aiv_vec_ratio
3,MatMul,MatMulV2,AI_CORE,1710000000000010.000\t,10,8.5,17000,0.75,0,0,0
3,Add,Add,AI_VECTOR_CORE,1710000000000030.000\t,4,0,0,0,3.0,6000,0.25
"""
TIMES = {"Start Timestamp(us)": 1720000000000010.0, "Elapse Time(ms)": 0.5}
COMMUNICATION = {
    "step2": {
        "p2p": {},
        "collective": {"hcom_allReduce__1_0_1@7001": {"Communication Time Info": TIMES}},
    }
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def table(folder, pattern, *columns):
    (path,) = folder.glob(pattern)
    with path.open(newline="", encoding="utf-8") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def named(trace, kind):
    events = json.loads(trace.read_text("utf-8"))
    events = events["traceEvents"] if isinstance(events, dict) else events
    return {next(iter(event["args"].values())) for event in events if event["name"] == kind}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    """Holds `in/`, its database, and its export in `out/`."""
    folder = tmp_path_factory.mktemp("sent")
    write(folder / f"in/plain_ascend_pt/{OUTPUT}/kernel_details.csv", LEVEL_0)
    write(folder / "in/loose/kernels.csv", COUNTED)
    write(folder / f"in/quiet_ascend_pt/{OUTPUT}/communication.json", json.dumps(COMMUNICATION))
    kineto.training().write(folder / "in/model.pt.trace.json")
    etl.export(folder / "out", db=etl.load(folder / "in", db=folder / "profile.duckdb").db)
    return folder


def test_what_a_table_lacks_is_not_made_up(sent):
    folder = sent / "out/plain_ascend_pt"
    unknown = ("Device_id", "Stream ID", "Model ID", "Block Num")

    assert set(table(folder, "op_summary_*", *unknown)) == {("N/A",) * 4}
    assert table(folder, "*/kernel_details.csv", "Step Id", "Name", "Start Time(us)") == [
        ("5", "Add", "1700000000000010.001\t"),
        ("5", "hcom_allReduce__1_0_1", "1700000000000025.001\t"),
        ("6", "Mul", "1700000000000100.001\t"),
    ]
    assert table(folder, "task_time_*", "kernel_name") == [("Add",), ("Mul",)]
    assert table(folder, "*/step_trace_time.csv", "Step", "Computing", "Preparing") == [
        ("5", "10.0", ""),
        ("6", "30.0", ""),
    ]
    assert not list(folder.glob("step_trace_*"))


def test_a_table_becomes_a_trace_with_its_steps(sent, assert_imports_whole):
    trace = sent / f"out/plain_ascend_pt/{OUTPUT}/trace_view.json"

    assert named(trace, "process_labels") == {"NPU"}
    assert {"Stream N/A", "Steps"} <= named(trace, "thread_name")
    assert_imports_whole(trace)


def test_counters_are_written_as_they_were_read(sent):
    columns = ("aicore_time(us)", "aic_total_cycles", "aic_mac_ratio", "aiv_vec_ratio")

    assert table(sent / "out/kernels", "op_summary_*", *columns) == [
        ("8.5", "17000", "0.75", "0.0"),
        ("0.0", "0", "0.0", "0.25"),
    ]


def test_collectives_alone_give_nothing_that_shows_the_device_as_free(sent):
    folder = sent / "out/quiet_ascend_pt"

    assert sorted(path.stem.rstrip("_0123456789") for path in contents(folder)) == [
        "communication",
        "communication_statistic",
        "msprof",
        "profiler_info",
        "profiler_metadata",
        "trace_view",
    ]
    assert "Overlap Analysis" not in named(folder / OUTPUT / "trace_view.json", "process_name")


def test_a_gpu_gets_a_trace_in_its_own_words_and_nothing_else(sent, assert_imports_whole):
    (trace,) = contents(sent / "out/model")

    assert {"Python", "GPU Runtime", "GPU Streams"} <= named(trace, "process_name")
    assert named(trace, "process_labels") == {"CPU", "cuda:0"}
    assert_imports_whole(trace)


def test_a_loaded_export_lacks_what_its_capture_lacked_and_a_gpus_is_skipped(sent, tmp_path):
    result = etl.load(sent / "out", db=tmp_path / "again.duckdb")
    first, again = Profile(sent / "profile.duckdb"), Profile(result.db)
    own = "WHERE capture_id IN (SELECT capture_id FROM captures WHERE name NOT LIKE 'model%')"

    for query in (
        f"SELECT name, device_id, stream_id, start_ns FROM kernels {own} ORDER BY ALL",
        f"SELECT compute_ns, copy_ns, idle_ns FROM time_breakdown {own} ORDER BY ALL",
    ):
        assert again.rows(query) == first.rows(query)
    assert any("export of a GPU trace" in warning for warning in result.warnings)


def test_the_database_of_a_table_has_its_steps_and_lacks_what_it_lacked(sent, tmp_path):
    etl.export(tmp_path, db=sent / "profile.duckdb", only="pytorch/sqlite")

    again = Profile(etl.load(tmp_path / "plain_ascend_pt", db=tmp_path / "again.duckdb").db)

    steps = "SELECT step_id, duration_ns, kernel_count FROM steps ORDER BY ALL"
    assert again.rows(steps) == [(5, 35_000, 1), (6, 30_000, 1)]
    assert again.rows("SELECT DISTINCT copy_ns FROM time_breakdown") == [(None,)]


def test_a_named_report_says_who_does_not_get_it(sent, tmp_path):
    only = "op_statistic,sqlite,cluster_trace"

    result = etl.export(tmp_path, db=sent / "profile.duckdb", only=only, format="parquet")

    assert [warning.partition(". ")[0] for warning in result.warnings] == [
        "op_statistic is not written for plain_ascend_pt, quiet_ascend_pt: "
        "there is no data for it.",
        "op_statistic is not written for model: Ascend reports are not available for a GPU capture",
        "sqlite is not written for model: Ascend reports are not available for a GPU capture",
    ]
    named = [file for file in result.files if file.report in only.split(",")]
    assert {file.path.suffix for file in named} == {".db", ".json", ".parquet"}
    assert [path.name for path in tmp_path.glob("quiet*/**/*.db")] == ["analysis.db"]


@pytest.mark.parametrize(
    ("output", "only"), [(".", None), (".", "pytorch/trace_view"), ("loose", "kernels")]
)
def test_the_vendors_files_are_never_replaced_or_added_to(sent, tmp_path, output, only):
    copy = shutil.copytree(sent / "in", tmp_path / "copy")
    before = contents(copy)

    with pytest.raises(etl.ExportError, match=r"kernel.*csv looks like the profiler's own output"):
        etl.export(copy / output, db=sent / "profile.duckdb", only=only)

    assert contents(copy) == before


def test_a_view_with_a_traces_words_can_be_exported_twice(sent, tmp_path):
    for _ in range(2):
        result = etl.export(
            tmp_path, db=sent / "profile.duckdb", only="trace_events", format="json"
        )

    assert "Ascend Hardware" in result.files[0].path.read_text("utf-8")


def test_raw_data_that_a_trace_completed_exports_its_operators_and_steps(tmp_path, load):
    capture = training_with_resources().write(tmp_path / "worker_ascend_pt")
    whole = load(capture)
    whole.export()
    shutil.copytree(whole.db.parent / "out" / capture.name / OUTPUT, capture / OUTPUT)
    shutil.rmtree(capture / "FRAMEWORK")

    completed = load(capture)

    for report in ("kernel_details", "operator_details", "step_trace_time"):
        assert completed.report(f"pytorch/{report}") == whole.report(f"pytorch/{report}") != []
    for report, *columns in (
        ("pytorch/operator_memory", "Name", "Size(KB)", "Allocation Time(us)"),
        ("pytorch/memory_record", "Component", "Timestamp(us)", "Total Allocated(MB)"),
    ):
        assert completed.report(report, *columns) == whole.report(report, *columns) != []


@pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases")
def test_the_trace_of_each_real_case_imports_whole(tmp_path, assert_imports_whole):
    db = etl.load([Path(CASES, "parsed"), Path(CASES, "gpu")], db=tmp_path / "profile.duckdb").db

    files = etl.export(tmp_path / "out", db=db, only="trace,pytorch/trace_view").files

    # A PyTorch capture's second trace has all that its first has.
    traces = {file.capture_id: file.path for file in files}
    assert len(traces) == len(Profile(db).rows("FROM captures"))
    for trace in traces.values():
        assert_imports_whole(trace)
