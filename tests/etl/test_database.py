"""The file: opening it, and rebuilding it without harm to what users have added."""

import shutil
import signal
import subprocess
import sys
import threading
import weakref

import duckdb
import numpy as np
import pytest

from fixtures.scenarios import everything, one_kernel
from opprof import etl
from opprof.etl.database import raw
from opprof.etl.database.blank import blank_database
from opprof.etl.database.connection import transaction, writing
from opprof.etl.sources.capture import Columns
from tests.profiles import Profile


@pytest.fixture
def capture(tmp_path):
    return one_kernel().write(tmp_path / "PROF_1")


def run_sql(db, script):
    with duckdb.connect(str(db)) as connection:
        connection.execute(script)


@pytest.mark.parametrize("name", ["trace.duckdb", "main.duckdb", "kernels.db", "my run.duckdb"])
def test_any_file_name_can_be_queried(tmp_path, capture, name):
    etl.load(capture, db=tmp_path / name)

    with etl.connect(tmp_path / name) as connection:
        assert connection.sql("SELECT name FROM kernels").fetchall() == [("Add",)]


def test_a_file_named_like_a_schema_is_refused(tmp_path, capture):
    with pytest.raises(etl.DatabaseError, match="Choose another file name"):
        etl.load(capture, db=tmp_path / "opprof_v1.duckdb")


@pytest.mark.parametrize("is_duckdb", [False, True])
def test_another_kind_of_file_is_refused_and_left_alone(tmp_path, capture, is_duckdb):
    db = tmp_path / "theirs.csv"
    if is_duckdb:
        db = tmp_path / "theirs.duckdb"
        run_sql(db, "CREATE TABLE sales AS SELECT 1")
    else:
        db.write_text("a,b\n1,2\n")
    before = db.read_bytes()

    for use in (lambda: etl.load(capture, db=db), lambda: etl.connect(db), lambda: etl.info(db)):
        with pytest.raises(etl.DatabaseError, match="not an opprof database"):
            use()

    assert db.read_bytes() == before


def test_the_log_of_an_earlier_file_of_that_name_is_neither_replayed_nor_deleted(
    one_kernel_db, capture
):
    profile = Profile(one_kernel_db)
    crash = f"import duckdb, os; c = duckdb.connect({str(profile.db)!r})"
    subprocess.run(
        [sys.executable, "-c", f"{crash}; c.execute('CREATE TABLE old (x INT)'); os._exit(0)"]
    )
    log = profile.db.with_name("profile.duckdb.wal").read_bytes()
    profile.db.write_bytes(b"")

    (warning,) = etl.load(capture, db=profile.db).warnings

    (kept,) = profile.db.parent.glob("*.wal.*")
    assert (kept.read_bytes(), kept.name in warning) == (log, True)
    assert profile.column("SELECT name FROM kernels") == ["Add"]
    assert "old" not in profile.column("SHOW TABLES")


def test_a_database_that_appears_while_one_is_being_created_is_kept(tmp_path, one_kernel_db):
    theirs, db = one_kernel_db, tmp_path / "raced.duckdb"

    def slow_blank():
        shutil.copy(theirs, db)
        return blank_database()

    with writing(db, slow_blank) as connection:
        assert connection.sql("SELECT name FROM kernels").fetchall() == [("Add",)]


def test_a_newer_format_is_refused(one_kernel_db, capture):
    db = one_kernel_db
    run_sql(db, "UPDATE opprof_raw.format SET format_version = 99")

    with pytest.raises(etl.DatabaseError, match=r"format 99.*newer opprof"):
        etl.load(capture, db=db)


def test_the_process_that_holds_the_file_is_named(one_kernel_db, capture):
    db = one_kernel_db
    hold = f"import duckdb; c = duckdb.connect({str(db)!r}, read_only=True)"
    hold += "; print(flush=True); input()"

    with subprocess.Popen(
        [sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        with pytest.raises(etl.DatabaseError, match=f"open in another process.*PID {holder.pid}"):
            etl.load(capture, db=db)
        holder.communicate(b"\n")


def test_ctrl_c_during_a_query_is_a_keyboard_interrupt(one_kernel_db):
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with (
        pytest.raises(KeyboardInterrupt),
        writing(one_kernel_db) as connection,
        transaction(connection),
    ):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        while True:
            connection.execute(
                "CREATE OR REPLACE TABLE busy AS SELECT max(range) FROM range(50000000)"
            )


def test_an_open_connection_allows_an_export_but_not_a_load(one_kernel_db, capture, tmp_path):
    db = one_kernel_db

    with etl.connect(db) as connection:
        assert etl.export(tmp_path / "out", db=db, only="op_summary").files
        with pytest.raises(etl.DatabaseError, match="another connection of this process"):
            etl.load(capture, db=db)
        with pytest.raises(duckdb.Error, match="read-only"):
            connection.execute("CREATE TABLE mine (x INTEGER)")


def can_be_locked_for_writing(db):
    attempt = (
        "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'r+b'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    )
    return not subprocess.run([sys.executable, "-Sc", attempt, db], capture_output=True).returncode


def attached(db, how):
    return duckdb.connect().execute(f"ATTACH '{db}' ({how})")


def test_no_call_drops_the_lock_of_a_connection_that_the_caller_holds(
    one_kernel_db, capture, tmp_path
):
    db = one_kernel_db
    holders = {
        "connect": lambda: etl.connect(db),
        "writer": lambda: duckdb.connect(db),
        "attached reader": lambda: attached(db, "READ_ONLY"),
        "attached writer": lambda: attached(db, "READ_WRITE"),
    }
    calls = {
        "info": lambda: etl.info(db),
        "connect": lambda: etl.connect(db).close(),
        "load": lambda: etl.load(capture, db=db),
        "remove": lambda: etl.remove("PROF_1", db=db),
        "merge": lambda: etl.load(db, db=tmp_path / "merged.duckdb"),
    }
    dropped, refused = [], set()

    for holder, hold in holders.items():
        with hold():
            for name, call in calls.items():
                try:
                    call()
                except etl.DatabaseError as error:
                    assert "another connection of this process" in str(error)
                    refused.add((holder, name))
                if can_be_locked_for_writing(db):
                    dropped.append((holder, name))
        assert can_be_locked_for_writing(db)

    assert dropped == []
    assert refused == {
        (holder, name)
        for holder in holders
        for name in calls
        if "writer" in holder or name in ("load", "remove")
    }


def test_a_link_to_the_database_stays_a_link_and_a_dead_one_is_named(tmp_path, capture):
    link, real = tmp_path / "link.duckdb", tmp_path / "disk/real.duckdb"
    link.symlink_to(real)

    with pytest.raises(etl.DatabaseError, match="whose folder does not exist"):
        etl.load(capture, db=link)
    real.parent.mkdir()
    etl.load(capture, db=link)

    assert (link.is_symlink(), len(etl.info(real).captures)) == (True, 1)


def test_an_upgrade_rebuilds_from_the_raw_tables_and_spares_the_users_own(tmp_path, load):
    profile = load(everything().write(tmp_path / "gone"), one_kernel(pid=2))
    shutil.rmtree(tmp_path / "gone")
    before = (
        profile.rows("FROM kernel_metrics ORDER BY ALL"),
        profile.rows("FROM kernels ORDER BY ALL"),
    )
    run_sql(
        profile.db,
        """
        DELETE FROM opprof_core.tasks;
        UPDATE opprof_raw.views SET digest = 'older' WHERE view_name = 'tasks';
        UPDATE opprof_raw.format SET catalogue_digest = 'older';
        CREATE TABLE notes AS SELECT 'mine' AS note;
        CREATE OR REPLACE VIEW main.tasks AS SELECT 'mine too' AS note;
        """,
    )

    result = etl.upgrade(profile.db)

    assert result.warnings == [
        "main.tasks is your own table or view, so it was not changed. "
        "opprof's view is opprof_v1.tasks."
    ]
    assert (
        profile.rows("FROM kernel_metrics ORDER BY ALL"),
        profile.rows("FROM kernels ORDER BY ALL"),
    ) == before
    assert profile.column("FROM notes UNION ALL FROM tasks ORDER BY ALL") == ["mine", "mine too"]
    assert not etl.upgrade(profile.db).was_upgraded


def test_a_change_to_views_alone_keeps_the_stored_models(one_kernel_db):
    profile = Profile(one_kernel_db)
    run_sql(
        profile.db,
        "UPDATE opprof_core.tasks SET duration_ns = 7; "
        "UPDATE opprof_raw.format SET catalogue_digest = 'older'",
    )

    assert etl.upgrade(profile.db).was_upgraded
    assert profile.column("SELECT duration_ns FROM kernels") == [7]


def test_the_file_has_the_storage_format_of_duckdb_1_2(one_kernel_db):
    header = one_kernel_db.read_bytes()[:20]

    assert (header[8:12], int.from_bytes(header[12:20], "little")) == (b"DUCK", 65)


def test_a_transaction_does_not_keep_the_buffers_that_it_has_read():
    buffer = np.arange(4)
    is_kept = weakref.ref(buffer)
    with duckdb.connect() as connection:
        connection.execute("BEGIN; CREATE SCHEMA opprof_raw")
        connection.execute("CREATE TABLE opprof_raw.ticks (capture_id BIGINT, tick BIGINT)")

        raw.insert_columns(1, Columns("ticks", {"tick": buffer[::2]}, 32), connection)
        del buffer

        assert connection.sql("FROM opprof_raw.ticks").fetchall() == [(1, 0), (1, 2)]
        assert is_kept() is None
