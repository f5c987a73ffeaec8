"""Loading an export gives what its capture gave."""

import os
from pathlib import Path

import pytest

from fixtures.pytorch import training_with_resources
from fixtures.scenarios import everything
from opprof import etl
from tests.profiles import Profile

CASES = os.environ.get("OPPROF_CASES")

WORK = {
    "kernels": "SELECT device_id, stream_id, task_id, name, start_ns, duration_ns FROM kernels",
    "collectives": "SELECT device_id, name, size_bytes, start_ns, duration_ns FROM collectives",
    "breakdown": """
        SELECT
          pid, device_id, sum(compute_ns), sum(overlapped_communication_ns),
          sum(exposed_communication_ns), sum(copy_ns), sum(idle_ns)
        FROM time_breakdown JOIN captures USING (capture_id) GROUP BY ALL
    """,
    "ranks": "SELECT pid, rank FROM captures WHERE kind = 'pytorch' OR rank IS NOT NULL",
}
FRAMEWORK = {
    "steps": "SELECT device_id, step_id, start_ns, kernel_count FROM steps",
    "operators": "SELECT name, start_ns, duration_ns, module FROM torch_ops",
    "launchers": "SELECT start_ns, torch_op FROM kernels",
}
WAYS = {
    "default": {},
    "absolute": {"absolute_time": True},
    "older": {"arrows": "acl_to_npu", "format": "json", "gzip": True},
    "sqlite": {"only": "sqlite"},
}


def loaded_export(raw, folder, **options):
    etl.export(folder / "out", db=raw.db, **options)
    return Profile(etl.load(folder / "out", db=folder / "again.duckdb", jobs=None).db)


def assert_same(again, raw, queries):
    for name, query in queries.items():
        wanted = raw.rows(f"FROM ({query}) ORDER BY ALL")
        assert again.rows(f"FROM ({query}) ORDER BY ALL") == wanted, name


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    everything(pid=100).write(folder / "job/PROF_1")
    training_with_resources(pid=200).write(folder / "job/worker_ascend_pt")
    return Profile(etl.load(folder / "job", db=folder / "raw.duckdb").db)


@pytest.mark.parametrize("way", WAYS)
def test_an_export_gives_what_its_capture_gave(raw, tmp_path, way):
    again = loaded_export(raw, tmp_path, **WAYS[way])

    assert all(raw.rows(query) for query in (WORK | FRAMEWORK).values())
    assert_same(again, raw, WORK if way == "sqlite" else WORK | FRAMEWORK)
    assert again.problems == []


def test_a_cut_trace_loads_and_a_cluster_trace_and_views_beside_it_do_not(raw, tmp_path):
    only = "pytorch/trace_view,cluster_trace,trace_events"
    etl.export(tmp_path / "out", db=raw.db, only=only, steps=7, format="json")

    result = etl.load(tmp_path / "out", db=tmp_path / "again.duckdb")

    kernels = set(Profile(result.db).column("SELECT name FROM kernels"))
    assert kernels & {"MatMul", "Relu", "MatMulGrad", "Sum"} == {"MatMul", "Relu"}
    (warning,) = result.warnings
    assert "cluster_trace_job.json joins the traces of several captures" in warning


def test_exporting_into_the_export_that_is_the_source_works_and_adds_no_file(raw, tmp_path):
    again = loaded_export(raw, tmp_path)
    before = sorted((tmp_path / "out").rglob("*"))

    files = etl.export(tmp_path / "out", db=again.db, absolute_time=True).files

    assert sorted((tmp_path / "out").rglob("*")) == before
    assert '"epoch_ns":"0"' in next(f.path for f in files if f.report == "trace").read_text()
    assert etl.export(tmp_path / "out", db=raw.db).files


def test_a_lone_table_can_be_exported_again_from_itself(raw, tmp_path):
    again = loaded_export(raw, tmp_path, only="pytorch/kernel_details")

    files = etl.export(tmp_path / "out", db=again.db).files

    assert {"pytorch/kernel_details", "pytorch/trace_view"} <= {file.report for file in files}


@pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases")
def test_the_reference_cases_come_back_from_their_export(tmp_path):
    captures = sorted(Path(CASES).glob("system-*/*/capture"))
    # The other PyTorch cases are made around the PROF_* folders of these.
    captures.append(Path(CASES, "pytorch/edge-level0/capture"))
    raw = Profile(etl.load(captures, db=tmp_path / "raw.duckdb", jobs=None).db)

    assert_same(loaded_export(raw, tmp_path), raw, WORK | {"steps": FRAMEWORK["steps"]})
