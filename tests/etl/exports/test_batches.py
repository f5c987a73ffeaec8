"""Captures that are exported together get the files that each gets alone."""

import pytest

from fixtures.pytorch import training
from fixtures.scenario_writer import PyTorchScenario
from fixtures.scenarios import everything, one_kernel
from opprof import etl
from opprof.etl.exports import exporter
from opprof.etl.writer.files import Machine

pytestmark = pytest.mark.replays


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    """With and without counters, collectives and steps. Two ranks have the same times."""
    job = tmp_path_factory.mktemp("batches") / "job"
    etl.synth(job / "ranks", scenario="training", ranks=2, steps=2, pytorch=True)
    for pid in (1, 2):
        everything(pid).write(job / f"PROF_{pid}")
        training(10 + pid).write(job / f"{pid}_ascend_pt")
    one_kernel(pid=3).write(job / "PROF_3")
    silent = PyTorchScenario(Machine(pid=13))
    silent.torch.range("ProfilerStep#1", 900, 2000)
    silent.kernel("Add", 1000, 500)
    silent.write(job / "3_ascend_pt")
    return etl.load(job, db=job.with_name("profile.duckdb")).db


def contents(result):
    """In the order of the result. A trace's spans are in no order."""

    def content(file):
        text = file.path.read_text("utf-8")
        is_trace = file.report.endswith(("trace", "trace_view"))
        return sorted(line.rstrip(",") for line in text.splitlines()) if is_trace else text

    return [(f.path.relative_to(result.output), f.row_count, content(f)) for f in result.files]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"only": "pytorch/trace_view", "absolute_time": True, "critical_path": True},
        {"only": "trace,pytorch/kernel_details", "arrows": "acl_to_npu", "format": "json"},
    ],
    ids=["all", "absolute", "json"],
)
def test_a_batch_writes_the_files_of_single_exports(db, tmp_path, monkeypatch, options):
    sizes, batch = [], exporter.Batch
    monkeypatch.setattr(exporter, "Batch", lambda *of: sizes.append(len(of[1])) or batch(*of))

    together = etl.export(tmp_path / "together", db=db, threads=3, **options)
    monkeypatch.setattr(exporter, "_batches", lambda places: ([place] for place in places))
    alone = etl.export(tmp_path / "alone", db=db, threads=1, **options)

    assert max(sizes) == 5
    assert contents(together) == contents(alone) != []
    assert together.warnings == alone.warnings
