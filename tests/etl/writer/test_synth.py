"""Made-up jobs: that they load clean, could have happened, and show their planted faults."""

import errno

import pytest

from opprof import etl
from opprof.etl.sources.msprof.capture import SystemCapture
from opprof.etl.writer import timeline
from opprof.etl.writer.chips import CHIPS
from opprof.etl.writer.slices import SliceFiles
from tests.profiles import Profile
from tests.scenarios import with_scenario

KERNELS_AND_COLLECTIVES = {"training": (39, 2), "graph": (37, 2), "inference": (21, 4)}
STEPS = 3


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """Each scenario as a run of two ranks, and `faulty`, which is `training` with both faults."""
    folder = tmp_path_factory.mktemp("jobs")
    runs = {name: {"scenario": name} for name in KERNELS_AND_COLLECTIVES}
    runs["faulty"] = {"scenario": "training", "slow_rank": 1, "host_stall": 2}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(timeline, "_MOST_STEPS_AT_ONCE", 2)
        for run, options in runs.items():
            etl.synth(folder / run, steps=STEPS, ranks=2, slice_bytes=5000, **options)
    etl.load([folder / run for run in runs], db=folder / "jobs.duckdb")
    return Profile(folder / "jobs.duckdb")


@pytest.mark.parametrize("run", KERNELS_AND_COLLECTIVES)
def test_each_rank_has_every_op_and_a_marker_for_each_step(jobs, run):
    kernels, collectives = KERNELS_AND_COLLECTIVES[run]

    assert jobs.rows(f"""
        SELECT
          rank,
          (SELECT count(*) FROM kernels WHERE capture_id = captures.capture_id),
          (SELECT count(*) FROM collectives WHERE capture_id = captures.capture_id),
          (SELECT count(*) FROM markers WHERE capture_id = captures.capture_id)
        FROM captures WHERE run = '{run}' ORDER BY rank
    """) == [(rank, kernels * STEPS, collectives * STEPS, STEPS) for rank in (0, 1)]


def test_nothing_is_lost_or_doubtful(jobs):
    assert jobs.issues == []


def test_only_the_graph_is_replayed_and_has_step_points(jobs):
    replayed = "SELECT DISTINCT run FROM kernels JOIN captures USING (capture_id) WHERE is_replay"
    steps = "SELECT run, count(*) FROM steps JOIN captures USING (capture_id) GROUP BY run"
    marked = steps + " HAVING bool_or(source = 'step_point')"

    assert jobs.column(replayed) == ["graph"]
    assert jobs.rows(marked) == [("graph", 2 * STEPS)]
    # The others' steps are found from their period.
    assert {count for _, count in jobs.rows(steps)} == {2 * STEPS}


def test_a_task_starts_after_its_launch_and_after_the_one_before_it(jobs):
    assert jobs.rows("""
        SELECT bool_and(task.start_ns > launch.start_ns), bool_and(task.start_ns > free_ns)
        FROM (
          SELECT
            *, lag(end_ns) OVER (PARTITION BY device_key, stream_id ORDER BY start_ns) AS free_ns
          FROM tasks WHERE NOT has_subtasks
        ) AS task
        LEFT JOIN api_calls AS launch USING (api_call_key)
    """) == [(True, True)]


def test_a_collective_ends_together_on_all_ranks(jobs):
    assert jobs.rows("""
        SELECT DISTINCT count(*), count(DISTINCT collectives.end_ns)
        FROM collectives JOIN captures USING (capture_id) GROUP BY run, collectives.name
    """) == [(2, 1)]


def test_a_slow_rank_computes_longer_while_the_other_waits(jobs):
    def nanoseconds(view, condition):
        query = f"""
            SELECT run, rank, sum(part.duration_ns) FROM {view} AS part
            JOIN captures USING (capture_id) WHERE {condition} GROUP BY ALL
        """
        return {(run, rank): total for run, rank, total in jobs.rows(query)}

    computed = nanoseconds("kernels", "true")
    waited = nanoseconds("collective_tasks", "part.name = 'Notify_Wait'")

    assert computed["faulty", 0] == pytest.approx(computed["training", 0], rel=1e-3)
    assert computed["faulty", 1] == pytest.approx(1.5 * computed["training", 1], rel=1e-3)
    assert waited["faulty", 0] > 20 * waited["training", 0]


def test_a_host_stall_is_one_gap_between_calls_in_its_step(jobs):
    assert jobs.rows("""
        SELECT run, rank, (
          SELECT count(*) FROM markers WHERE capture_id = gap.capture_id AND start_ns < gap.start_ns
        )
        FROM (
          FROM api_calls
          QUALIFY start_ns - 50e6::BIGINT >= max(end_ns) OVER (
            PARTITION BY capture_id ORDER BY start_ns ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW
          )
        ) AS gap
        JOIN captures USING (capture_id)
    """) == [("faulty", 0, 2)]


def second_rank_on(folder, chip):
    job = etl.synth(folder.with_suffix(".job"), scenario="graph", chip=chip, steps=2, ranks=2)
    return job.captures[1]


@pytest.mark.parametrize("chip", [chip for chip in CHIPS if chip != "910B"])
@with_scenario(second_rank_on)
def test_another_chip_gives_the_same_ops(profile, chip):
    assert profile.problems == []
    assert profile.rows("""
        SELECT
          chip,
          (SELECT count(*) FROM kernels),
          (SELECT count(*) FROM collectives),
          (SELECT count(*) FROM steps),
          (SELECT count(DISTINCT task_key) FROM kernel_metrics)
        FROM captures
    """) == [(chip, 2 * 37, 2 * 2, 2, 2 * 36)]


def test_a_seed_gives_the_same_bytes_and_another_seed_another_capture(tmp_path):
    first, again, other = (
        etl.synth(tmp_path / name, scenario="inference", steps=1, seed=seed).captures[0]
        for name, seed in (("first", 1), ("again", 1), ("other", 2))
    )

    assert contents(first) == contents(again)
    assert SystemCapture(first).fingerprints != SystemCapture(other).fingerprints


def test_launches_are_rounded_up_to_whole_steps(tmp_path):
    assert etl.synth(tmp_path, scenario="training", launches=2 * 39 + 1).steps == 3


@pytest.mark.parametrize(("split_records", "size"), [(False, 960), (True, 999)])
def test_a_slice_holds_whole_records_unless_asked(tmp_path, split_records, size):
    options = {"slice_bytes": 999, "split_records": split_records}
    data = etl.synth(tmp_path, scenario="graph", steps=1, **options).captures[0] / "host/data"
    names = (data / "unaging.additional.hash_dic.slice_0").read_bytes()

    assert (data / "unaging.api_event.data.slice_0").stat().st_size == size
    assert names.endswith(b"\n") != split_records


def test_a_folder_in_use_is_left_alone(tmp_path):
    etl.synth(tmp_path, scenario="inference", steps=1)
    before = contents(tmp_path)

    with pytest.raises(etl.CaptureError, match="already contains PROF_000001"):
        etl.synth(tmp_path, scenario="training", steps=1)
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_no_half_capture(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(SliceFiles, "write_lines", fail)

    with pytest.raises(etl.CaptureError, match="No space left"):
        etl.synth(tmp_path, scenario="inference", steps=1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "train"}, "Choose from training, graph, inference"),
        ({"tables": "tables"}, "either --scenario"),
        ({"scenario": None, "tables": "tables", "seed": 0}, "--seed applies only to --scenario"),
        ({"chip": "910"}, "Choose from 910B"),
        ({"steps": 0}, "--steps is 0"),
        ({"steps": 1.5}, "whole number"),
        ({"steps": 1, "launches": 1}, "Give one of them"),
        ({"ranks": 2, "slow_rank": 2}, "from 0 to 1"),
        ({"host_stall": 11}, "from 1 to 10"),
        ({"seed": -1}, "--seed is -1"),
        ({"slice_bytes": 0}, "--slice-bytes is 0"),
    ],
)
def test_an_option_that_cannot_work_is_named(tmp_path, options, message):
    with pytest.raises(etl.UsageError, match=message):
        etl.synth(tmp_path / "out", **{"scenario": "training", **options})
    assert not (tmp_path / "out").exists()
