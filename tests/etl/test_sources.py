"""The registry of sources, and a source that is a single file."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import duckdb
import pytest

from fixtures.note_source import NOTES, write_note
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.database.blank import blank_database
from opprof.etl.engine.catalogue import ROOT
from opprof.etl.sources.records.layout import CAPTURE_ID, Table
from opprof.etl.sources.registry import SOURCES

SHARED_TABLES = [
    "thresholds",
    "format",
    "views",
    "user_views",
    "captures",
    "labels",
    "files",
    "issues",
]


@pytest.fixture
def db(tmp_path):
    return tmp_path / "profile.duckdb"


@pytest.fixture
def notes():
    SOURCES.insert(0, NOTES)
    yield
    SOURCES.pop(0)


def rows(db, query):
    with etl.connect(db) as connection:
        return connection.sql(query).fetchall()


def outcomes(result):
    return [(each.capture.name, each.capture.kind, each.status) for each in result.captures]


def test_each_raw_table_has_one_owner():
    stored = rows(blank_database(), "SELECT schema_name, table_name FROM duckdb_tables()")

    owned = [name for source in SOURCES for name in source.table_names]

    assert sorted(owned + SHARED_TABLES) == sorted(
        name for schema, name in stored if schema == "opprof_raw"
    )


def test_each_source_has_its_twin_in_sql():
    folders = {path.name for path in (ROOT / "sources").iterdir() if path.is_dir()} - {"macros"}

    assert {source.name for source in SOURCES} == folders


def test_finding_captures_needs_no_numpy(tmp_path):
    one_kernel().write(tmp_path / "PROF_1")
    script = (
        "import sys, pathlib; from opprof.etl.sources.discovery import find_captures\n"
        "print(len(find_captures(pathlib.Path()).found), 'numpy' in sys.modules)"
    )

    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)

    assert done.stdout.split() == [b"1", b"False"]


def test_a_file_loads_once_and_with_its_option(notes, tmp_path, db):
    note = write_note(tmp_path / "any.name", "hello")

    first, again = (etl.load(note, db=db, cores=4) for _ in range(2))

    assert outcomes(first) + outcomes(again) == [
        ("any.name", "note", "loaded"),
        ("any.name", "note", "unchanged"),
    ]
    assert first.warnings == []
    assert "hello on 4 cores" in [issue.message for issue in first.captures[0].capture.issues]
    ((sources, options),) = rows(db, "SELECT sources, options FROM opprof_raw.captures")
    assert (sources, json.loads(options)["cores"]) == (["notes"], 4)
    with pytest.raises(etl.LoadError, match="other options"):
        etl.load(note, db=db, cores=5)


@pytest.mark.parametrize(("is_packed", "jobs"), [(False, None), (True, None), (False, 2)])
def test_files_are_found_among_other_captures(notes, tmp_path, db, is_packed, jobs):
    job = tmp_path / "job"
    one_kernel().write(job / "PROF_1")
    write_note(job / "below/trace_view.json", "named like a report")
    (job / "other.txt").write_text("no note")
    path = Path(shutil.make_archive(job, "zip", job)) if is_packed else job

    result = etl.load(path, db=db, jobs=jobs)

    assert outcomes(result) == [
        ("PROF_1", "system", "loaded"),
        ("trace_view.json", "note", "loaded"),
    ]
    assert (result.captures[1].capture.path, result.skipped) == (
        f"{path}/below/trace_view.json",
        [],
    )


def test_a_new_sources_table_is_made_when_a_database_is_upgraded(notes, db):
    shutil.copy(blank_database(), db)
    with duckdb.connect(db) as connection:
        connection.execute("UPDATE opprof_raw.format SET catalogue_digest = 'older'")
    SOURCES[0] = replace(NOTES, tables=lambda: [Table("notes", "A note.", (CAPTURE_ID,))])

    etl.upgrade(db)

    assert rows(db, "SELECT count(capture_id) FROM opprof_raw.notes") == [(0,)]
