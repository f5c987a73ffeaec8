"""A load, an export or a removal that is cut short, and work within limits."""

import resource
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from fixtures.scenarios import everything, one_kernel
from opprof import etl
from opprof.etl.database.blank import blank_database
from tests.profiles import Profile

OPPROF = Path(sys.executable).with_name("opprof")
KILLED_LOAD = """
import os, signal, sys
from opprof import etl

def progress(text, share):
    if text == sys.argv[1]:
        os.kill(os.getpid(), signal.SIGKILL)

etl.load("job", jobs=int(sys.argv[2]), progress=progress)
"""


def kernel_counts(db):
    with etl.connect(db) as connection:
        return connection.sql("""
            SELECT count(task_key) FROM captures LEFT JOIN kernels USING (capture_id)
            GROUP BY captures.name ORDER BY captures.name
        """).fetchall()


def with_little_disk(folder, file_bytes, *arguments):
    return subprocess.run(
        [OPPROF, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes)),
    )


@pytest.mark.parametrize(
    ("moment", "jobs"),
    [("Decoding PROF_2", "1"), ("Correlating PROF_2", "1"), ("Waiting for PROF_2", "2")],
)
def test_a_killed_load_leaves_whole_captures_and_the_next_completes_it(tmp_path, moment, jobs):
    for pid in (1, 2):
        one_kernel(pid=pid).write(tmp_path / f"job/PROF_{pid}")
    db = tmp_path / "profile.duckdb"

    # Jobs share the output, so this returns only once they have ended too.
    command = [sys.executable, "-c", KILLED_LOAD, moment, jobs]
    killed = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=50)

    assert (killed.returncode, kernel_counts(db)) == (-9, [(1,)])
    again = etl.load(tmp_path / "job", db=db)
    assert [loaded.status for loaded in again.captures] == ["unchanged", "loaded"]
    assert kernel_counts(db) == [(1,), (1,)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["job", "profile.duckdb"]


def test_a_load_that_runs_out_of_disk_keeps_what_was_there(tmp_path, one_kernel_db):
    db = one_kernel_db
    (job,) = etl.synth(tmp_path / "job", scenario="inference", steps=100).captures

    failed = with_little_disk(tmp_path, 200_000, "load", job, "--db", db)

    assert (failed.returncode, kernel_counts(db)) == (1, [(1,)])
    assert "Cannot write" in failed.stderr and "File too large" in failed.stderr
    swap = with_little_disk(tmp_path, 200_000, "load", job, "--db", db, "--swap")
    assert f"copy of {db}: File too large. The file is unchanged." in swap.stderr
    etl.load(job, db=db)
    assert sorted(kernel_counts(db)) == [(1,), (2100,)]


def test_captures_that_are_left_in_the_log_are_not_lost_in_silence(tmp_path):
    one_kernel().write(tmp_path / "PROF_1")
    db = shutil.copy(blank_database(), tmp_path / "profile.duckdb")

    done = with_little_disk(tmp_path, db.stat().st_size, "load", "PROF_1")

    assert (done.returncode, "profile.duckdb.wal" in done.stderr) == (0, True)
    alone = shutil.copy(tmp_path / "profile.duckdb", tmp_path / "alone.duckdb")
    with pytest.raises(etl.LoadError, match=r"alone.duckdb contains no capture.*\.wal") as failed:
        etl.load([alone, tmp_path / "profile.duckdb"], db=tmp_path / "merged.duckdb")
    assert len(failed.value.result.captures) == 1


def test_a_new_database_that_has_no_room_is_not_left_half_written(tmp_path):
    one_kernel().write(tmp_path / "PROF_1")

    failed = with_little_disk(tmp_path, blank_database().stat().st_size, "load", "PROF_1")

    assert failed.returncode == 1
    assert f"Cannot write {tmp_path / 'profile.duckdb'}: File too large." in failed.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["PROF_1"]


def test_an_export_that_runs_out_of_disk_leaves_no_partial_file(tmp_path, load):
    profile = load(everything())
    whole = {f.path.name: f.path.stat().st_size for f in etl.export(tmp_path, db=profile.db).files}
    etl.export(tmp_path / "out", db=profile.db, only="op_summary")

    failed = with_little_disk(
        tmp_path, max(whole.values()) - 1, "export", "-o", "out", "--db", profile.db
    )

    left = {p.name: p.stat().st_size for p in (tmp_path / "out").rglob("*") if p.is_file()}
    assert (failed.returncode, "File too large" in failed.stderr) == (1, True)
    assert left and left.items() < whole.items()


def test_a_path_without_a_capture_does_not_stop_the_rest(tmp_path, opprof):
    one_kernel().write(tmp_path / "PROF_1")

    done = opprof("load", "nowhere", "PROF_1")

    assert (done.returncode, kernel_counts(tmp_path / "profile.duckdb")) == (1, [(1,)])
    assert "nowhere does not exist" in done.stderr


def test_removing_gives_the_space_back_and_spares_the_rest(tmp_path, one_kernel_db):
    profile = Profile(one_kernel_db)
    etl.synth(tmp_path / "large", scenario="training", launches=20_000)
    etl.load(tmp_path / "large", db=profile.db)
    with duckdb.connect(profile.db) as connection:
        connection.execute("""
            CREATE TABLE notes AS SELECT 'mine';
            CREATE VIEW mine AS FROM kernels;
            CREATE SCHEMA own;
            CREATE MACRO own.twice(x) AS 2 * x;
            CREATE TYPE own.mood AS ENUM ('ok');
            CREATE SEQUENCE own.ids;
            CREATE TABLE own.parents (id INT PRIMARY KEY DEFAULT nextval('own.ids'), mood own.mood);
            CREATE TABLE own.children (id INT REFERENCES own.parents, next AS (id + 1));
            INSERT INTO own.parents (mood) VALUES ('ok');
            INSERT INTO own.children VALUES (1);
        """)
    size = profile.db.stat().st_size

    result = etl.remove(db=profile.db, run="large")

    assert (len(result.captures), result.warnings) == (1, [])
    assert size - profile.db.stat().st_size == result.freed_bytes > 2_000_000
    assert profile.column("FROM notes UNION ALL SELECT name FROM mine") == ["mine", "Add"]
    own = "SELECT own.twice(next), mood FROM own.parents NATURAL JOIN own.children"
    assert profile.rows(own) == [(4, "ok")]
    tables = profile.column("""
        SELECT schema_name || '.' || table_name FROM duckdb_columns()
        SEMI JOIN duckdb_tables() USING (table_oid) WHERE column_name = 'capture_id'
    """)
    owners = " UNION ".join(f"SELECT capture_id FROM {table}" for table in tables)
    assert profile.rows(owners) == profile.rows("SELECT capture_id FROM captures")
    assert profile.db.read_bytes()[12] == 65
    assert etl.export(tmp_path / "out", db=profile.db, only="op_summary").files


def test_removing_needs_a_name_that_fits_one_capture(load, opprof):
    profile = load(one_kernel(pid=1), one_kernel(pid=2))

    assert opprof("remove", "PROF_0", "PROF_9", "--db", profile.db).returncode == 2
    assert "Removed PROF_1" in opprof("remove", "PROF_1", "--db", profile.db).stdout
    assert profile.column("SELECT name FROM captures") == ["PROF_0"]


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ({"memory_limit": "1MB"}, "too small. The minimum is"),
        ({"memory_limit": "lots"}, "a size such as 800MB"),
        ({"threads": 0}, "from 1 to"),
    ],
)
def test_an_impossible_limit_is_refused(tmp_path, limit, message):
    with pytest.raises(etl.UsageError, match=message):
        etl.load(tmp_path, db=tmp_path / "profile.duckdb", **limit)
