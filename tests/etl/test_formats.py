"""A database that a release wrote opens whole in every later one."""

import shutil

import duckdb
import pytest

from fixtures.databases import stored_database
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.database import versions
from opprof.etl.database.blank import blank_database
from opprof.etl.database.schema import FORMAT_VERSION
from opprof.etl.sources.registry import SOURCES
from tests.surface.listing import EVERY_REPORT

pytestmark = pytest.mark.replays

_NOT_OF_CAPTURES = ("format", "views")
CORRECTED = {
    1: {
        # Tasks that need no launch counted as lost, and replays were not counted.
        "coverage": "measure IN ('tasks_with_launch', 'replayed_kernels_with_task')",
        # A core's time was longer than its kernel's.
        "kernel_metrics": "unit = 'ns' OR metric = 'cube_utilization'",
        # A trace did not have its rank.
        "trace_events": "phase = 'M' AND name = 'rank'",
    }
}
"""For each stored format, the rows that its release had wrong."""
CORRECTED_COLUMNS = {1: ["roofline.busiest_pipe", "roofline.busiest_pipe_ratio", "roofline.bound"]}
"""These were of any one block, with its waits."""
PROSE = [
    "load_issues.message",
    "thresholds.meaning",
    "launch_assumptions.reason",
    "launch_assumptions.affects",
]
"""A later release may word these differently."""


def record_counts(db):
    with etl.connect(db) as connection:
        tables = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'opprof_raw'"
        return {
            table: connection.execute(f"SELECT count(*) FROM opprof_raw.{table}").fetchall()[0][0]
            for (table,) in connection.execute(tables).fetchall()
            if table not in _NOT_OF_CAPTURES
        }


def raw_columns(db):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.execute("""
            SELECT table_name, column_name, data_type FROM duckdb_columns()
            WHERE schema_name = 'opprof_raw' ORDER BY table_name, column_index
        """).fetchall()


def public_queries(db, version):
    """For each view that the file came with, a query of the columns that it had then."""
    with etl.connect(db) as connection:
        query = """
            SELECT table_name, string_agg('"' || column_name || '"', ', ' ORDER BY column_index)
            FROM duckdb_columns()
            WHERE schema_name = 'opprof_v1' AND table_name || '.' || column_name NOT IN ?
            GROUP BY ALL
        """
        return connection.execute(query, [PROSE + CORRECTED_COLUMNS.get(version, [])]).fetchall()


def public_rows(db, queries, version):
    with etl.connect(db) as connection:
        connection.execute("SET threads = 1")
        return {
            view: connection.execute(
                f"SELECT {columns} FROM {view} "
                f"WHERE NOT ({CORRECTED.get(version, {}).get(view, 'false')}) ORDER BY ALL"
            ).fetchall()
            for view, columns in queries
            if view != "findings"
        }


def found(db):
    """A later release finds more, in other words. Format 1 took waiting for a pipe's work."""
    query = """
        SELECT device_key, rule, subject, CASE WHEN rule <> 'bounding_pipe' THEN at_stake_ns END
        FROM findings WHERE status = 'found'
    """
    with etl.connect(db) as connection:
        return set(connection.execute(query).fetchall())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_database_is_whole_after_a_rebuild_and_takes_more(version, tmp_path):
    db = stored_database(version, tmp_path)
    queries, records = public_queries(db, version), record_counts(db)
    rows, findings = public_rows(db, queries, version), found(db)
    assert findings
    assert [view for view in rows if not rows[view]] == []
    with duckdb.connect(db) as connection:
        for schema in ("export", "user", "v1", "model", "core"):
            connection.execute(f"DROP SCHEMA IF EXISTS opprof_{schema} CASCADE")

    assert etl.upgrade(db).was_upgraded

    assert raw_columns(db) == raw_columns(blank_database())
    assert records.items() <= record_counts(db).items()
    assert public_rows(db, queries, version) == rows
    assert found(db) >= findings
    if version < FORMAT_VERSION:  # The listing of the surface exports the newest.
        assert etl.export(tmp_path / "out", db=db, only=EVERY_REPORT).files
    more = etl.load(one_kernel(pid=1).write(tmp_path / "PROF_2"), db=db)
    assert [loaded.status for loaded in more.captures] == ["loaded"]
    with etl.connect(db) as connection:
        assert connection.execute("FROM notes").fetchall() == [("kept",)]
        assert ("MatMul",) in connection.execute("SELECT name FROM long_kernels").fetchall()
        assert ("MatMul",) in connection.execute("FROM op_names").fetchall()


def test_an_older_file_is_read_as_it_would_be_after_an_upgrade_and_left_unchanged(
    tmp_path, opprof, monkeypatch
):
    db = stored_database(1, tmp_path)
    # One capture is enough, and is upgraded faster.
    with duckdb.connect(db) as connection:
        connection.execute("DELETE FROM opprof_raw.captures WHERE kind <> 'system'")
    db.chmod(0o444)
    before, query = db.read_bytes(), "SELECT format_version FROM format_1.opprof_raw.format"

    with versions.up_to_date(db) as upgraded:
        # Or else each of the four commands would repeat that upgrade on its own copy.
        monkeypatch.setattr(versions, "copy_database", lambda _, copy: shutil.copy(upgraded, copy))
        page = etl.report(tmp_path / "report.html", db=db)
        exported = etl.export(tmp_path / "out", db=db, only="op_summary,op_names")
        compared = etl.diff(db, db)
        asked = opprof("sql", "--db", db, "--format", "csv", query)

    assert (page.summary.run, len(exported.files)) == ("job", 2)
    assert compared.base.origin == f"run job of {db}"
    assert (asked.stdout, asked.stderr) == (f"format_version\n{FORMAT_VERSION}\n", "")
    assert db.read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == [db.name, "out", "report.html"]


def test_the_newest_stored_database_holds_every_source(tmp_path):
    with etl.connect(stored_database(FORMAT_VERSION, tmp_path)) as connection:
        held = connection.sql("SELECT DISTINCT unnest(sources) FROM opprof_raw.captures").fetchall()

    assert {name for (name,) in held} == {source.name for source in SOURCES}


def test_the_raw_tables_change_only_with_the_format(tmp_path):
    """Or else an older release would merge such a file, and leave out what it does not know."""
    released = stored_database(FORMAT_VERSION, tmp_path)

    assert raw_columns(blank_database()) == raw_columns(released), "add a migration"
