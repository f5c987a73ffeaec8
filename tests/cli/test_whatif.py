"""`whatif`, and the stored paths as a job gains and loses ranks."""

import json
import shutil

import duckdb
import pytest

from opprof import etl
from opprof.etl.replay.changes import Change, parse_changes, unknown_key
from tests.profiles import Profile

pytestmark = pytest.mark.replays

PATH = "SELECT step_id, position, rank, cause, op, duration_ns FROM critical_path ORDER BY ALL"
MAIN_PART = """
    SELECT rank, cause FROM critical_path WHERE cause IN ('kernel', 'absent_rank')
    GROUP BY ALL ORDER BY sum(duration_ns) DESC LIMIT 1
"""


@pytest.fixture(scope="module")
def captures(tmp_path_factory):
    """Rank 1's kernels take 1.5 times as long."""
    job = {"scenario": "training", "ranks": 2, "steps": 4, "pytorch": True}
    return etl.synth(tmp_path_factory.mktemp("whatif") / "job", **job, slow_rank=1).captures


@pytest.fixture(scope="module")
def db(captures):
    return etl.load(captures, db=captures[0].parent.with_name("profile.duckdb"), run="job").db


def test_a_finding_gains_what_whatif_predicts_for_its_change(db, opprof):
    first = etl.summary(db).findings[0]

    said = json.loads(
        opprof("whatif", "--db", db, "--scale", first.predicted_change, "--json").stdout
    )

    assert (first.rule, first.predicted_change[:11]) == ("slow_rank", "rank:1=0.66")
    assert said["step_ns"] - said["predicted_step_ns"] == pytest.approx(
        first.predicted_gain_ns, abs=1
    )
    assert first.predicted_gain_ratio == pytest.approx(0.3, abs=0.03)
    assert etl.summary(db, steps=3).findings[0].predicted_gain_ns == pytest.approx(
        first.predicted_gain_ns, rel=0.1
    )


def test_the_command_shows_the_error_the_limit_and_what_is_held_fixed(db, opprof):
    listed, changed = (
        " ".join(opprof("whatif", "--db", db, *scale).stdout.split())
        for scale in ((), ("--scale", "rank:0=0.5", "--scale", "module:*=1"))
    )

    assert (
        "Changes with the largest predicted gain --scale work removed gain share of step" in listed
    )
    assert "rank:1=0.5" in listed and "module:" in listed
    assert "(no change), with rank:0=0.5, module:*=1 A replay without any change" in changed
    assert (
        "Critical path before and after the change" in changed and "Contention for cores" in changed
    )


def test_the_path_follows_the_ranks_that_are_loaded(captures, db, tmp_path):
    own = Profile(shutil.copyfile(db, tmp_path / "profile.duckdb"))
    whole = own.rows(PATH)

    assert own.rows(MAIN_PART) == [(1, "kernel")]
    etl.remove(captures[1].name, db=own.db)
    assert own.rows(MAIN_PART) == [(0, "kernel")]
    assert {row[3] for row in own.rows(PATH)} > {"absent_rank"}
    etl.load(captures[1], db=own.db, run="job")
    assert own.rows(PATH) == whole


def test_a_load_that_was_stopped_shows_no_path_until_an_upgrade(db, tmp_path):
    own = Profile(shutil.copyfile(db, tmp_path / "profile.duckdb"))
    with duckdb.connect(own.db) as connection:
        connection.execute("DELETE FROM opprof_core.replayed_captures WHERE rowid = 0")

    assert own.rows(PATH) == []
    with pytest.raises(etl.ExportError, match="opprof upgrade"):
        own.export(only="trace", critical_path=True)
    etl.upgrade(own.db)
    assert own.rows(PATH) == Profile(db).rows(PATH)


def test_a_trace_can_mark_the_path(db, tmp_path, perfetto, assert_imports_whole):
    (trace,) = etl.export(tmp_path, db=db, only="cluster_trace", critical_path=True).files
    query = """
        SELECT sum(dur) FROM slice JOIN thread_track ON track_id = thread_track.id
        JOIN thread USING (utid) WHERE thread.name = 'Critical path'
    """

    assert_imports_whole(trace.path)
    assert [float(ns) for (ns,) in perfetto(trace.path, query)] == pytest.approx(
        Profile(db).column("SELECT sum(step_ns) FROM critical_steps"), rel=0.01
    )


def test_a_key_that_matches_nothing_is_an_error(db, opprof):
    done = opprof("whatif", "--db", db, "--scale", "op:MatMull=0.5")

    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean op:MatMulV2?" in done.stderr


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("op:matmul", "Did you mean op:MatMulV2, op:BatchMatMul?"),
        ("MatMulV2", "Did you mean op:MatMulV2?"),
        ("rank:12", "The available keys are rank:2, rank:10."),
        ("module:Linear", "Modules need a PyTorch capture"),
        ("hosts", "Did you mean host?"),
        ("speed", "Examples of available keys: host, op:MatMulV2, rank:2."),
    ],
)
def test_the_error_suggests_near_keys(key, advice):
    keys = ["host", "op:BatchMatMul", "op:MatMulV2", "rank:10", "rank:2"]

    assert advice in str(unknown_key(key, keys))


@pytest.mark.parametrize("text", ["host", "host=", "=2", "host=-1", "host=nan", "host=inf", "a=5%"])
def test_a_scale_needs_a_key_and_a_factor(text):
    with pytest.raises(etl.UsageError, match=f"KEY=FACTOR.*not '{text}'"):
        Change.parse(text)


def test_several_changes_can_have_commas_between():
    assert parse_changes(["op:f<a,b>=0.5,host=2"]) == [Change("op:f<a,b>", 0.5), Change("host", 2)]
