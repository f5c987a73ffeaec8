import csv
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from duckdb import DuckDBPyConnection

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from opprof import etl
from opprof.etl.writer.scenario import Scenario

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each core has a worker, so more threads would only wait for each other.
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"


@dataclass
class Profile:
    """A loaded database, to ask questions of."""

    db: Path
    connection: DuckDBPyConnection | None = None
    """Where it stays open, since opening takes longer than most queries."""

    def rows(self, query):
        if self.connection:
            return self.connection.sql(query).fetchall()
        with etl.connect(self.db) as connection:
            return connection.sql(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]

    @property
    def issues(self):
        return self.rows("SELECT severity, code, record_count FROM load_issues ORDER BY ALL")

    @property
    def problems(self):
        """The codes of the issues that `load` warns of."""
        return self.column(
            "SELECT DISTINCT code FROM load_issues WHERE severity <> 'info' ORDER BY 1"
        )

    def metric(self, name):
        """A value for each of a launch's blocks, in the order of its reports."""
        return self.column(f"""
            SELECT value FROM block_metrics WHERE metric = '{name}'
            ORDER BY launch_key, block_id, core, sub_block_id
        """)

    def assumed(self, setting):
        query = f"SELECT DISTINCT value, source FROM launch_assumptions WHERE setting = '{setting}'"
        (only,) = self.rows(query)
        return only

    def file(self, report, **options):
        files = etl.export(self.db.parent / "out", db=self.db, only=report, **options).files
        return files[0].path if files else None

    def report(self, name, *columns):
        """The CSV's rows, as tuples of these columns or else as dicts."""
        with self.file(name).open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        return [tuple(row[column] for column in columns) for row in rows] if columns else rows

    def trace(self, **options):
        return json.loads(self.file("trace", **options).read_text("utf-8"))


def written(capture, folder, number):
    if isinstance(capture, Scenario):
        return capture.write(folder / f"PROF_{number}")
    if isinstance(capture, Launch | list):
        launches = capture if isinstance(capture, list) else [capture]
        return write_launches(folder / f"OPPROF_{number}", *launches)
    return capture


@pytest.fixture
def load(tmp_path, request):
    """Loads scenarios, launches, lists of launches or capture folders into a new database."""
    numbers, connections = count(), ExitStack()

    def load(*captures, **options):
        folder = tmp_path / f"load_{next(numbers)}"
        paths = [written(capture, folder, n) for n, capture in enumerate(captures)]
        etl.load(paths, db=folder / "profile.duckdb", **options)
        profile = Profile(folder / "profile.duckdb")
        if request.node.get_closest_marker("only_reads"):
            profile.connection = connections.enter_context(etl.connect(profile.db))
        return profile

    with connections:
        yield load


@pytest.fixture
def opprof(tmp_path):
    """Runs the installed command in the test's folder."""

    def run(*arguments, stdin=""):
        command = [Path(sys.executable).with_name("opprof"), *arguments]
        return subprocess.run(
            command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8"
        )

    return run


@pytest.fixture(scope="session")
def perfetto():
    """Runs a query on a trace with Perfetto's own importer."""
    program = os.environ.get("TRACE_PROCESSOR") or shutil.which("trace_processor_shell")
    if not program:
        pytest.skip("set TRACE_PROCESSOR to Perfetto's trace_processor_shell")

    def query(trace, sql):
        done = subprocess.run(
            [program, "-Q", sql, trace], capture_output=True, text=True, check=True
        )
        return [tuple(row) for row in csv.reader(done.stdout.strip().splitlines())][1:]

    return query


@pytest.fixture
def assert_imports_whole(perfetto):
    def check(trace):
        events = json.loads(trace.read_text("utf-8"))
        events = events["traceEvents"] if isinstance(events, dict) else events
        phases = [event["ph"] for event in events]
        kept = perfetto(
            trace,
            """
            SELECT
              (SELECT count(*) FROM slice), (SELECT count(*) FROM flow),
              (SELECT count(*) FROM counter),
              (SELECT coalesce(group_concat(name), '') FROM stats
                WHERE severity != 'info' AND value > 0)
            """,
        )
        assert kept == [(*(str(phases.count(phase)) for phase in "XfC"), "")]

    return check
