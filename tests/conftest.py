import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.cli.main import main
from tests.core_rows import ModuleScenariosWithCore
from tests.profiles import Profile
from tests.scenarios import written

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each core has a worker, so more threads would only wait for each other.
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"


def pytest_collection_modifyitems(items):
    """The slow modules of the reference cases go first, so that the workers end together."""
    items.sort(key=lambda item: item.path.parent != Path(__file__).parent)


@pytest.fixture(scope="module", autouse=True)
def replays(request):
    """The replay is a quarter of a small load, and most modules read nothing of it."""
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("replays"):
            patch.setattr("opprof.etl.replay.storing._fill", lambda *_: None)
            patch.setattr("opprof.etl.loading.routes.refresh_replays", lambda *_: None)
        yield


@pytest.fixture(scope="module")
def module_scenarios(request, tmp_path_factory, replays):
    selected = [test for test in request.session.items if test.path == request.path]
    folder = tmp_path_factory.mktemp("scenarios")
    with closing(ModuleScenariosWithCore(selected, folder)) as scenarios:
        yield scenarios


@pytest.fixture
def profiles(module_scenarios, request):
    """One for each scenario that the test's `with_scenario` names."""
    return module_scenarios.profiles(request.node)


@pytest.fixture
def profile(profiles):
    (only,) = profiles
    return only


@pytest.fixture
def load(tmp_path):
    """Loads into a new database, for a test that is about loading or changes the file."""
    numbers = count()

    def load(*captures, **options):
        folder = tmp_path / f"load_{next(numbers)}"
        names = ("PROF" if isinstance(capture, Scenario) else "OPPROF" for capture in captures)
        paths = [
            written(capture, folder / f"{name}_{number}")
            for number, (name, capture) in enumerate(zip(names, captures, strict=True))
        ]
        etl.load(paths, db=folder / "profile.duckdb", **options)
        return Profile(folder / "profile.duckdb")

    return load


@pytest.fixture(scope="session")
def one_kernel_original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one_kernel")
    return etl.load(one_kernel().write(folder / "PROF_1"), db=folder / "profile.duckdb").db


@pytest.fixture
def one_kernel_db(one_kernel_original, tmp_path):
    """The test's own copy of a database that holds `one_kernel()`, as PROF_1."""
    (tmp_path / "loaded").mkdir()
    return shutil.copyfile(one_kernel_original, tmp_path / "loaded/profile.duckdb")


@pytest.fixture
def opprof(tmp_path, capfd):
    """Runs the command in the test's folder and in this process, which has its imports already."""

    def run(*arguments, stdin=""):
        command, code = ["opprof", *map(str, arguments)], 0
        on_stop = signal.getsignal(signal.SIGTERM)
        capfd.readouterr()
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setattr(sys, "argv", command)
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
            try:
                main()
            except SystemExit as stop:
                code = stop.code or 0
            finally:
                signal.signal(signal.SIGTERM, on_stop)
        return subprocess.CompletedProcess(command, code, *capfd.readouterr())

    return run


@pytest.fixture
def installed_opprof(tmp_path):
    """Runs the installed command in the test's folder, as a process of its own."""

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


@pytest.fixture(scope="session")
def msprof_analyze():
    """Runs the vendor's analyser, and returns what it printed. It exits with 0 even if it fails."""
    program = os.environ.get("MSPROF_ANALYZE") or shutil.which("msprof-analyze")
    if not program:
        pytest.skip("set MSPROF_ANALYZE to the program msprof-analyze")

    def run(*arguments):
        done = subprocess.run(
            [program, *map(str, arguments)], capture_output=True, text=True, check=True
        )
        return done.stdout + done.stderr

    return run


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
        values = sum(len(event["args"]) for event in events if event["ph"] == "C")
        assert kept == [(str(phases.count("X")), str(phases.count("f")), str(values), "")]

    return check
