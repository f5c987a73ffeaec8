"""`export --only cluster_trace`."""

import json
import shutil
from itertools import groupby

import duckdb
import pytest

from fixtures.faults import machine, train
from fixtures.records import mstx
from fixtures.scenario_writer import PyTorchScenario, Scenario
from opprof import etl
from opprof.etl.writer.files import Machine
from opprof.etl.writer.launcher import CollectiveTask

START = Machine().start_ns
LEADS = {0: 0, 1: -7000, 2: 5_000_000_000, 3: 3000}
"""How far each rank's wall clock is ahead."""
GROUPS = {"first": (0, 1), "second": (1, 2)}
"""Rank 2 is linked to rank 0 only through rank 1, and rank 3 not at all."""


def rank_of(rank):
    """All have one pid, as in containers. They join a collective apart, and end it together."""
    host = Machine(rank=rank, start_ns=START + LEADS[rank])
    scenario = PyTorchScenario(host) if rank == 1 else Scenario(host)
    if rank == 1:
        scenario.torch.range("aten::add", 9000, 9200)
        scenario.torch.queue("aclnnAdd", 1, (9100, 9120), (9760, 9840))
    for step, at in enumerate((10_000, 20_000, 30_000), 1):
        mstx(scenario, "step", at - 500)
        scenario.kernel(f"Op{step}", at, 1000, launched=at - 200)
        for n, (group, ranks) in enumerate(GROUPS.items(), 1):
            if rank in ranks:
                # One collective in three ends late on rank 1, which the median ignores.
                hops = [CollectiveTask("Memcpy", 0, 1000 - 100 * rank + 500 * (rank == step == 1))]
                start, place = at + 2000 * n + 100 * rank, ranks.index(rank)
                scenario.collective("hcom_allReduce_", start, hops, group=group, rank=place)
    return scenario


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    for rank in LEADS:
        for info in rank_of(rank).write(folder / f"job/PROF_{9 - rank}").rglob("info.json*"):
            info.write_text(info.read_text().replace("localhost", f"node-{rank}"))
    etl.load(folder / "job", db=folder / "p.duckdb", run="../a job", step_marker="step")
    return folder / "p.duckdb"


@pytest.fixture(scope="module")
def aligned(db):
    return etl.export(db.parent / "out", db=db, only="cluster_trace", align_clocks=True)


def ops(path):
    """The start of each kernel in microseconds, by its process and its name."""
    events = json.loads(path.read_text())
    names = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    return {
        (names[event["pid"]].removesuffix(" Ascend Hardware"), event["name"]): event["ts"]
        for event in events
        if event["name"].startswith("Op")
    }


def test_perfetto_keeps_every_span_and_arrow_in_its_own_rank(
    db, aligned, assert_imports_whole, perfetto
):
    (file,) = aligned.files
    events = json.loads(file.path.read_text())
    with etl.connect(db) as connection:
        alone = "SELECT phase, count(*) FROM trace_events WHERE phase <> 'M' GROUP BY ALL"
        counts = dict(connection.sql(alone).fetchall())
    arrows = """
        WITH placed AS (
          SELECT slice.id, substr(process.name, 1, 6) AS owner
          FROM slice JOIN thread_track AS track ON track_id = track.id
          JOIN thread USING (utid) JOIN process USING (upid)
        )
        SELECT source.owner, target.owner, count(*) FROM flow
        JOIN placed AS source ON slice_out = source.id JOIN placed AS target ON slice_in = target.id
        GROUP BY 1, 2
    """

    assert (file.path.name, file.row_count) == ("cluster_trace__._a job.json", len(events))
    assert {phase: sum(event["ph"] == phase for event in events) for phase in counts} == counts
    assert {"name": "Rank 1 Python"} in [event.get("args") for event in events]
    assert_imports_whole(file.path)
    assert perfetto(file.path, arrows) == [
        (f"Rank {rank}", f"Rank {rank}", str(count)) for rank, count in enumerate((6, 11, 6, 3))
    ]


def test_clocks_are_aligned_through_the_ranks_between(aligned):
    starts = ops(aligned.files[0].path)

    assert [starts[f"Rank {rank}", "Op2"] for rank in LEADS] == [20, 20, 20, 23]
    (warning,) = aligned.warnings
    assert "Rank 3 may not be aligned: no matching collectives" in warning


def test_ranks_and_steps_choose_a_part_that_keeps_its_own_clocks(db, tmp_path):
    result = etl.export(tmp_path, db=db, only="cluster_trace", ranks="0,2,9", steps=2)

    assert ops(result.files[0].path) == {("Rank 0", "Op2"): 27, ("Rank 2", "Op2"): 5_000_027}
    assert result.warnings == ["No rank matches 9."]


def test_a_window_counts_on_the_aligned_clock(db, tmp_path):
    cut = {"ranks": [1, 2], "window": "29us:", "align_clocks": True, "absolute_time": True}

    (file,) = etl.export(tmp_path, db=db, only="cluster_trace", **cut).files

    assert ops(file.path) == {(f"Rank {rank}", "Op3"): "1800000000000030.000" for rank in (1, 2)}


def test_a_zipped_trace_opens_and_the_ranks_that_a_cut_misses_are_named(db, tmp_path, perfetto):
    result = etl.export(tmp_path, db=db, only="cluster_trace", ranks="2-3", window="1s:", gzip=True)

    assert perfetto(result.files[0].path, "SELECT count(*) FROM flow") == [("6",)]
    assert "does not include Rank 3: it ended before this window" in result.warnings[0]


def test_ranks_that_are_not_there_or_have_no_trace_to_choose_from_say_so(db, tmp_path):
    result = etl.export(tmp_path, db=db, only="cluster_trace", ranks=9)

    assert (result.files, len(result.warnings)) == ([], 1)
    with pytest.raises(etl.UsageError, match="need --only cluster_trace"):
        etl.export(tmp_path, db=db, ranks=0)
    for option in ({"steps": 1}, {"gzip": True}):
        with pytest.raises(etl.UsageError, match="only to traces"):
            etl.export(tmp_path, db=db, only="kernels,op_summary", **option)


def altered(db, folder, statements, ranks):
    """Loading more captures would take longer than the rest of these tests."""
    copy = shutil.copyfile(db, folder / "p.duckdb")
    with duckdb.connect(copy) as connection:
        connection.execute(statements)
    return etl.export(folder, db=copy, only="cluster_trace", align_clocks=True, ranks=ranks)


def reranked(rank, where):
    tables = ("opprof_core.devices", "opprof_model.derived_devices")
    return "".join(f"UPDATE {table} SET rank = {rank} WHERE {where};" for table in tables)


def test_hosts_that_share_a_name_are_aligned_too(db, tmp_path):
    namesakes = "UPDATE opprof_core.processes SET hostname = 'localhost'"

    result = altered(db, tmp_path, namesakes, ranks=[0, 2])

    assert ops(result.files[0].path)["Rank 2", "Op2"] == 20


def test_a_second_round_of_profiling_is_not_aligned_with_the_first(db, tmp_path):
    twice = reranked("rank - 2", where="rank >= 2")

    events = json.loads(altered(db, tmp_path, twice, ranks=0).files[0].path.read_text())

    assert sorted(e["ts"] for e in events if e["name"] == "Op2") == [20, 5_000_020]


def test_collectives_of_one_name_and_two_sizes_are_not_the_same(db, tmp_path):
    resized = """
        UPDATE opprof_core.collectives SET element_count = 9
        WHERE group_rank = 1 AND sequence_number = 2
    """

    result = altered(db, tmp_path, resized, ranks=[0, 2])

    assert ops(result.files[0].path)["Rank 2", "Op2"] > 5_000_000
    assert "Rank 2 may not be aligned: no matching collectives" in result.warnings[0]


def test_each_run_has_a_file_and_a_rank_that_missed_a_round_is_left_alone(db, tmp_path):
    statements = f"""
        {reranked(0, where="rank = 2")}
        UPDATE opprof_raw.captures SET run = '_./A JOB' WHERE name = 'PROF_6'
    """

    result = altered(db, tmp_path, statements, ranks=[1, 3])

    assert [file.path.name for file in result.files] == [
        "cluster_trace__._A JOB.json",
        "cluster_trace__._a job_2.json",
    ]
    assert ops(result.files[1].path)["Rank 1", "Op2"] == 20
    assert "Rank 1 may not be aligned: other ranks have more captures" in result.warnings[0]


def test_ranks_that_began_profiling_at_different_steps_are_aligned(load, tmp_path):
    """Rank 1 misses the first four steps, and its clock is 300 µs ahead."""
    windows, ranks = (range(13), range(4, 16)), [machine(2, pid=pid) for pid in (1, 2)]
    for own, scenario in enumerate(ranks):
        train(
            scenario,
            ranks=(0, 1),
            compute=lambda rank, step: 1000 + 37 * (step * step % 11),
            steps=16,
            recorded=lambda rank, step, own=own: rank == own and step in windows[own],
            clock=lambda rank: 300 * rank,
        )

    result = load(*ranks, run="job").export(only="cluster_trace", align_clocks=True)

    events = json.loads(result.files[0].path.read_text())
    kernels = sorted((e["pid"], e["ts"]) for e in events if e["name"] == "MatMul")
    first, second = ([ts for _, ts in own] for _, own in groupby(kernels, lambda each: each[0]))
    assert (len(first), len(second)) == (13, 12)
    assert first[4:] == second[:9]
    assert result.warnings == []


def test_devices_from_31_up_have_processes_of_their_own(load):
    """The vendor's pid has five bits for the device, and 31 there means the host."""
    devices = (0, 30, 31, 32, 62, 63, 64)
    scenario = Scenario(Machine(device_ids=devices))
    for device in devices:
        scenario.kernel(f"Op{device}", 1000 + 100 * device, 50, scenario.task(device=device))
    profile = load(scenario)

    for trace in ("trace", "cluster_trace"):
        events = json.loads(profile.file(trace).read_text())
        labels = [(e["pid"], e["args"]["labels"]) for e in events if e["name"] == "process_labels"]
        owners = dict(labels)

        assert len(owners) == len(labels)
        assert set(owners.values()) == {"CPU", *(f"NPU {device}" for device in devices)}
        assert {(e["name"], owners[e["pid"]]) for e in events if e["name"].startswith("Op")} == {
            (f"Op{device}", f"NPU {device}") for device in devices
        }
