"""Loading an export gives what its capture gave."""

import pytest

from fixtures.pytorch import training_with_resources
from fixtures.scenarios import everything
from opprof import etl
from tests.profiles import Profile
from tests.round_trip import FRAMEWORK, WORK, assert_same, loaded_export

WAYS = {
    "others": {"absolute_time": True, "arrows": "acl_to_npu", "format": "json", "gzip": True},
    "sqlite": {"only": "sqlite"},
}


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    everything(pid=100).write(folder / "job/PROF_1")
    training_with_resources(pid=200).write(folder / "job/worker_ascend_pt")
    return Profile(etl.load(folder / "job", db=folder / "raw.duckdb").db)


@pytest.mark.parametrize("way", WAYS)
def test_an_export_with_options_gives_what_its_capture_gave(raw, tmp_path, way):
    again = loaded_export(raw, tmp_path, **WAYS[way])

    assert all(raw.rows(query) for query in (WORK | FRAMEWORK).values())
    # No table holds a graph's iterations.
    marked = {"steps": FRAMEWORK["steps"] + " WHERE source = 'profiler_step'"}
    assert_same(again, raw, WORK | FRAMEWORK | (marked if way == "sqlite" else {}))
    assert again.problems == []


def test_a_cut_trace_loads_and_a_cluster_trace_and_views_beside_it_do_not(raw, tmp_path):
    only = "pytorch/trace_view,cluster_trace,trace_events"
    etl.export(tmp_path / "out", db=raw.db, only=only, steps=7, format="json")

    result = etl.load(tmp_path / "out", db=tmp_path / "again.duckdb")

    kernels = set(Profile(result.db).column("SELECT name FROM kernels"))
    assert kernels & {"MatMul", "Relu", "MatMulGrad", "Sum"} == {"MatMul", "Relu"}
    (warning,) = result.warnings
    assert "cluster_trace_job.json combines the traces of several captures" in warning


def test_an_export_gives_what_its_capture_gave_and_can_be_exported_into_again(raw, tmp_path):
    again = loaded_export(raw, tmp_path)
    assert_same(again, raw, WORK | FRAMEWORK)
    assert again.problems == []
    before = sorted((tmp_path / "out").rglob("*"))

    files = etl.export(tmp_path / "out", db=again.db, absolute_time=True).files

    assert sorted((tmp_path / "out").rglob("*")) == before
    assert '"epoch_ns":"0"' in next(f.path for f in files if f.report == "trace").read_text()
    assert etl.export(tmp_path / "out", db=raw.db).files


def test_a_lone_table_can_be_exported_again_from_itself(raw, tmp_path):
    again = loaded_export(raw, tmp_path, only="pytorch/kernel_details")

    files = etl.export(tmp_path / "out", db=again.db).files

    assert {"pytorch/kernel_details", "pytorch/trace_view"} <= {file.report for file in files}
