"""The files that msprof-analyze reads: the communication analysis, and those of torch_npu."""

import csv
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from fixtures.scenario_writer import PyTorchScenario, Scenario
from opprof import etl
from opprof.etl.writer.files import Machine
from opprof.etl.writer.framework import ANNOTATION
from opprof.etl.writer.launcher import CollectiveTask
from tests.profiles import Profile

CASES = os.environ.get("OPPROF_CASES")
OUTPUT = "ASCEND_PROFILER_OUTPUT"
TIMES, SIZES = "Communication Time Info", "Communication Bandwidth Info"
FILES = ("communication.json", "communication_matrix.json")


def two_transports():
    scenario = Scenario()
    copies = [
        CollectiveTask("Notify_Wait", 0, 30),
        CollectiveTask("Memcpy", 30, 100, size_bytes=2000),
        CollectiveTask("Memcpy", 40, 150, plane=1, size_bytes=2000),
        CollectiveTask("Notify_Wait", 130, 20),
        CollectiveTask("Notify_Record", 150, 50),
    ]
    sends = [CollectiveTask("RDMASend", at, 10, size_bytes=500, rdma_type=1) for at in (0, 10)]
    waits = [CollectiveTask("Notify_Wait", 20 + 45 * n, 45) for n in range(5)]
    scenario.collective("hcom_allReduce_", 1000, copies)
    scenario.collective("hcom_allGather_", 2000, sends + waits)
    return scenario


def one_step(rank):
    """Rank 0 computes for 4 µs and waits for 2. Rank 1 computes for 6. Then each sends 8 kB."""
    scenario = PyTorchScenario(Machine(pid=100 + rank, rank=rank))
    torch, busy = scenario.torch, 4000 + 2000 * rank
    torch.groups["world"] = {"group_rank": rank, "global_ranks": [0, 1]}
    torch.range("ProfilerStep#3", 1000, 20_000, scope=ANNOTATION)
    torch.queue("aclnnMm", 1, (1400, 1420), (1860, 1940))
    scenario.kernel("MatMul", 2000, busy, launched=1900)
    parts = [
        CollectiveTask("Notify_Wait", 0, 6000 - busy),
        CollectiveTask("Memcpy", 6000 - busy, 1000, size_bytes=8000, is_local=True),
        CollectiveTask("Memcpy", 7000 - busy, 2000, size_bytes=8000),
    ]
    scenario.collective("hcom_allReduce_", 2000 + busy, parts, rank=rank)
    return scenario


def read(path):
    return json.loads(path.read_text("utf-8"))


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, inner in members for k, v in leaves(inner, f"{path}/{key}").items()}


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Holds `in/`, its database, and its export in `out/`."""
    folder = tmp_path_factory.mktemp("job")
    for rank in (0, 1):
        one_step(rank).write(folder / f"in/rank{rank}_ascend_pt")
    two_transports().write(folder / "in/renamed")
    db = etl.load(folder / "in", db=folder / "profile.duckdb").db
    etl.export(folder / "out", db=db, absolute_time=True)
    return folder


def test_an_ops_times_are_those_of_its_main_plane(job):
    times = [op[TIMES] for op in read(job / "out/renamed/analyze/communication.json").values()]
    parts = ("Elapse", "Transit", "Wait", "Synchronization", "Idle")

    # An RDMA burst is in transit until the fourth task after it ends, so only the fifth waits.
    assert [[round(op[f"{part} Time(ms)"] * 1e6) for part in parts] for op in times] == [
        [200, 100, 50, 30, 50],
        [245, 200, 45, 0, 0],
        [445, 300, 95, 30, 50],
    ]
    assert times[0]["Start Timestamp(us)"] == 1_800_000_000_000_001
    assert (times[0]["Wait Time Ratio"], times[0]["Synchronization Time Ratio"]) == (0.3333, 0.2308)


def test_bandwidths_and_links_are_those_of_all_planes(job):
    ops, links = (read(job / "out/renamed/analyze" / name) for name in FILES)

    assert [
        (way, sizes["Bandwidth(GB/s)"], sizes["Size Distribution"])
        for way, sizes in ops["Total HCCL Operators"][SIZES].items()
    ] == [
        ("RDMA", 5, {"0.001": [1, 0.0002]}),
        ("HCCS", 16, {"0.002": [2, 0.00025]}),
        ("PCIE", 0, {}),
        ("SDMA", 16, {}),
        ("SIO", 0, {}),
    ]
    assert list(links) == list(ops)
    assert [list(op["0-1"].values()) for op in links.values()][:2] == [
        ["HCCS", 0.004, 0.00025, 16],
        ["RDMA", 0.001, 0.0002, 5],
    ]


def test_a_pytorch_capture_gets_its_documents_without_its_environment(job):
    folder = job / "out/rank1_ascend_pt"
    recorded = read(job / "in/rank1_ascend_pt/profiler_metadata.json")

    assert recorded.pop("ENV_VARIABLES") is not None
    assert read(folder / "profiler_metadata.json") == recorded
    assert int(read(folder / "profiler_info_1.json")["rank_id"]) == 1
    for name in ("op_statistic", "api_statistic"):
        (original,) = folder.glob(f"{name}_*.csv")
        assert (folder / OUTPUT / f"{name}.csv").read_text() == original.read_text()
    assert not (folder / "analyze").exists()
    assert read(folder / "device_0/info.json.0")["rank_id"] == 1


def test_msprof_analyze_finds_each_ranks_times_and_links(job, msprof_analyze, tmp_path):
    msprof_analyze("cluster", "-d", job / "out", "-m", "all", "-o", tmp_path, "--force")
    results = tmp_path / "cluster_analysis_output"

    with (results / "cluster_step_trace_time.csv").open() as file:
        steps = [row for row in csv.DictReader(file) if row["Type"] == "rank"]
    assert sorted((s["Step"], s["Index"], s["Computing"], s["Communication"]) for s in steps) == [
        ("3", "0", "4.0", "5.0"),
        ("3", "1", "6.0", "3.0"),
    ]
    op, _ = read(results / "cluster_communication.json")["(0, 1)"]["step3"].values()
    assert [op[rank][TIMES]["Wait Time(ms)"] for rank in "01"] == [0.002, 0]
    matrix = read(results / "cluster_communication_matrix.json")["(0, 1)"]["step3"]
    (total,) = (links for name, links in matrix.items() if name.startswith("allreduce-total@"))
    assert {link: facts["Bandwidth(GB/s)"] for link, facts in total.items()} == {
        "0-0": 8,
        "0-1": 4,
        "1-0": 4,
        "1-1": 8,
    }


def test_an_export_that_would_mislead_the_advisor_says_so(job, opprof):
    only = ("--only", "pytorch/trace_view,pytorch/kernel_details", "--db", job / "profile.duckdb")

    assert "export with --absolute-time" in opprof("export", "-o", "relative", *only).stderr
    assert opprof("export", "-o", "absolute", "--absolute-time", *only).stderr == ""


def test_msprofs_own_folders_load_back_as_one_capture(job, tmp_path):
    out = shutil.copytree(job / "out/renamed", tmp_path / "out/renamed")
    files = etl.export(out.parent, db=job / "profile.duckdb", only="msprof_output").files

    assert {file.path.parent.name for file in files} == {
        "analyze",
        "device_0",
        "mindstudio_profiler_output",
    }
    again = Profile(etl.load(out.parent, db=tmp_path / "again.duckdb").db)
    assert again.column("SELECT duration_ns FROM collectives ORDER BY start_ns") == [200, 245]
    assert again.column("SELECT name FROM captures") == ["renamed"]


@pytest.mark.parametrize(
    "name",
    [
        "profiler_metadata.json",
        f"{OUTPUT}/communication.json",
        f"{OUTPUT}/op_statistic.csv",
        "analyze/communication_matrix.json",
    ],
)
def test_the_vendors_file_of_such_a_name_is_never_replaced(job, tmp_path, name):
    theirs = tmp_path / "rank0_ascend_pt" / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text('{\n    "step": {}\n}')

    with pytest.raises(etl.ExportError, match="looks like the profiler's own output"):
        etl.export(tmp_path, db=job / "profile.duckdb")

    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [theirs]


def test_an_exported_database_vouches_for_no_table_and_hides_no_other_capture(job, tmp_path):
    db, analysis = job / "profile.duckdb", tmp_path / f"rank0_ascend_pt/{OUTPUT}/analysis.db"
    etl.export(tmp_path, db=db, only="pytorch/sqlite")
    etl.export(tmp_path, db=db, only="pytorch/op_statistic")
    theirs = analysis.with_name("op_statistic.csv")
    theirs.write_text("OP Type,Count\n")

    with pytest.raises(etl.ExportError, match="looks like the profiler's own output"):
        etl.export(tmp_path, db=db)
    theirs.unlink()
    with closing(sqlite3.connect(analysis)) as of_an_earlier_job:
        of_an_earlier_job.execute("PRAGMA user_version = 1")
    with pytest.raises(etl.ExportError, match="exported from another capture"):
        etl.export(tmp_path, db=db)


def close_to(key, value):
    if isinstance(value, str):
        return value
    return pytest.approx(value, abs=0.5) if "Timestamp" in key else pytest.approx(value, rel=1e-3)


@pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases")
@pytest.mark.parametrize(
    ("case", "kept", "lost_digits"),
    [
        ("text-level1", "rank*/*/trace_view.json", "17522688603477080"),
        ("text-level1", "rank0*/**/*.*", ""),
        ("pipeline", "rank_1*/**/*.json", ""),
    ],
    ids=["traces alone", "whole", "totals alone"],
)
def test_the_communication_files_of_a_real_job_are_the_vendors(tmp_path, case, kept, lost_digits):
    real = Path(CASES, "parsed", case, "capture")
    for path in real.glob(kept):
        rank = tmp_path / "in" / path.relative_to(real).parts[0].removesuffix("_ascend_pt")
        rank.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, rank / path.name)
    db = etl.load(tmp_path / "in", db=tmp_path / "profile.duckdb").db

    only = "pytorch/communication,pytorch/communication_matrix"
    files = etl.export(tmp_path / "out", db=db, only=only).files

    assert len(files) == 2 * len(list((tmp_path / "in").iterdir()))
    for file in files:
        text = (real / file.path.relative_to(tmp_path / "out")).read_text("utf-8")
        theirs = leaves(json.loads(text.replace(f"@{lost_digits}", "@")))
        ours = leaves(read(file.path))
        assert ours == {key: close_to(key, value) for key, value in theirs.items()}
