"""A module declares its scenarios, and those with the same options are loaded together.

A small load is nearly all planning, so twenty captures cost little more than one.
"""

import inspect
import re
import shutil
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb
import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.scenario_writer import Scenario
from opprof import etl
from opprof.etl.sources.capture import fingerprint
from opprof.etl.sources.discovery import Found
from tests.profiles import Profile

_PROVIDED = ("scenario", "folder", "first")


def with_scenario(*scenarios, **options):
    """Gives the test its `profile`, or for several scenarios its `profiles`.

    Each is a `Scenario`, a `Launch`, a list of launches or a capture's folder, perhaps
    `with_options`, or else a function that returns one. `options` of `load` apply to them all.

    A function takes, by name, any of the test's parameters and of these:
    - `scenario`, an empty one to fill, or `folder`, to write a capture to. It need not return them.
    - `first`, the profile of the test's first scenario.
    """
    parameters = {name for each in scenarios for name in _needs(each)} - set(_PROVIDED)

    def declare(test):
        # So that pytest accepts a parameter that only a scenario takes.
        test = pytest.mark.usefixtures(*sorted(parameters))(test) if parameters else test
        return pytest.mark.scenarios.with_args(*scenarios, **options)(test)

    return declare


@dataclass
class _WithOptions:
    capture: object
    options: dict


def case(scenario, *parameters):
    """Parameters that come with a scenario of their own."""
    mark = pytest.mark.scenarios.with_args(scenario)
    return pytest.param(*parameters, marks=mark, id=f"{scenario.__name__}-{parameters[0]}"[:60])


def with_options(capture, **options):
    """For options of `load` that follow from a parameter, or apply to one scenario of several."""
    return _WithOptions(capture, options)


def written(capture, folder):
    if isinstance(capture, Scenario):
        return capture.write(folder)
    if isinstance(capture, Launch | list):
        return write_launches(folder, *(capture if isinstance(capture, list) else [capture]))
    return capture


def _needs(scenario):
    parameters = inspect.signature(scenario).parameters.values() if callable(scenario) else ()
    named = (each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD)
    return [each.name for each in named if each.default is each.empty]


class ModuleScenarios:
    """Those of the tests that were selected. One that fails costs only the tests that name it."""

    def __init__(self, tests, folder):
        self._folder, self._closing = folder, ExitStack()
        self._built, self._loads, self._of_test = {}, {}, defaultdict(list)
        marks = {test: mark for test in tests if (mark := test.get_closest_marker("scenarios"))}
        # Every first scenario is written before a later one can ask for its profile.
        for position in range(max((len(mark.args) for mark in marks.values()), default=0)):
            for test, mark in marks.items():
                for scenario in mark.args[position : position + 1]:
                    self._of_test[test].append(self._once(test, scenario, mark.kwargs))

    def profiles(self, test):
        assert self._of_test[test], "the test needs @with_scenario"
        return [_unless_failed(each) for each in self._of_test[test]]

    def close(self):
        self._closing.close()

    def _once(self, test, scenario, options):
        known = dict(test.callspec.params) if hasattr(test, "callspec") else {}
        known["first"] = next(iter(self._of_test[test]), None)
        given = {name: known[name] for name in _needs(scenario) if name in known}
        key = id(scenario), *map(_identity, given.values()), repr(options)
        if key not in self._built:
            folder = self._folder / f"scenario_{len(self._built)}"
            try:
                self._built[key] = self._write(scenario, given, options, folder)
            except Exception as error:
                self._built[key] = error
        return self._built[key]

    def _write(self, scenario, given, options, folder):
        capture = scenario
        if callable(scenario):
            empty = {"folder": folder, "scenario": Scenario()}
            empty = {name: value for name, value in empty.items() if name in _needs(scenario)}
            _unless_failed(given.get("first"))
            capture = scenario(**given, **empty) or next(iter(empty.values()))
        if isinstance(capture, _WithOptions):
            capture, options = capture.capture, options | capture.options
        if written(capture, folder) != folder:
            shutil.copytree(capture, folder, copy_function=shutil.copyfile)
        options = {name: value for name, value in sorted(options.items()) if value is not None}
        load = self._loads.get(repr(options))
        if not load or load.has_begun:
            load = _Load(folder.with_suffix(".duckdb"), options, self._closing)
            self._loads[repr(options)] = load
        load.folders.append(folder)
        return ScenarioProfile(load, folder)


def _identity(parameter):
    return parameter if isinstance(parameter, str | Path) else id(parameter)


def _unless_failed(built):
    if isinstance(built, Exception):
        raise built
    return built


class _Load:
    """Made when a test first asks. Each folder is a run, so views of run scope keep them apart."""

    def __init__(self, db, options, closing):
        self.db, self.folders, self.has_begun = db, [], False
        self._options, self._closing = options, closing
        self._capture_ids, self._failure, self._evaluated = {}, None, set()

    def capture_ids(self, run):
        if not self.has_begun:
            self.has_begun = True
            self._load()
        if run not in self._capture_ids:
            raise self._failure
        return self._capture_ids[run]

    def rows(self, run, query):
        """Each view that the query names is evaluated once, and then stands for this run's rows."""
        assert "opprof_" not in query, "only the public views show one scenario, so use `load`"
        ids = ", ".join(map(str, self.capture_ids(run)))
        for view in self._columns.keys() & re.findall(r"\w+", query.lower()):
            if view not in self._evaluated:
                self._connection.execute(f"CREATE TEMP TABLE every_{view} AS FROM opprof_v1.{view}")
                self._evaluated.add(view)
            filters = {"run": f"run = '{run}'", "capture_id": f"capture_id IN ({ids})"}
            own = next((filters[name] for name in filters if name in self._columns[view]), "true")
            self._connection.execute(
                f"CREATE OR REPLACE TEMP VIEW {view} AS FROM every_{view} WHERE {own}"
            )
        return self._connection.execute(query).fetchall()

    def _load(self):
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(Found, "open", _told_apart(Found.open))
                patch.setattr("opprof.etl.loading.loader.join_twins", lambda *_: ())
                captures = etl.load(self.folders, db=self.db, **self._options).captures
        except Exception as error:
            self._failure = error
            captures = error.result.captures if isinstance(error, etl.LoadError) else []
        for loaded in captures:
            self._capture_ids.setdefault(loaded.capture.run, []).append(loaded.capture.capture_id)

    @cached_property
    def _connection(self):
        return self._closing.enter_context(etl.connect(self.db))

    @cached_property
    def _columns(self):
        listed = self._connection.execute("""
            SELECT table_name, list(column_name) FROM duckdb_columns()
            WHERE schema_name = 'opprof_v1' GROUP BY ALL
        """)
        return dict(listed.fetchall())


def _told_apart(open_capture):
    """Scenarios share a pid and a start, so `load` would take them for copies of one capture."""

    def open_apart(found, *options):
        capture = open_capture(found, *options)
        capture.fingerprints = [fingerprint(found.under.name, n) for n in capture.fingerprints]
        return capture

    return open_apart


class ScenarioProfile(Profile):
    """One scenario's share of a database, which is only read."""

    def __init__(self, load, folder):
        self._load, self.folder = load, folder

    def rows(self, query):
        return self._load.rows(self.folder.name, query)

    @cached_property
    def db(self):
        """A copy that lists no other capture. It is good for the vendor's reports and traces."""
        ids = ", ".join(map(str, self._load.capture_ids(self.folder.name)))
        (beside := self.folder.with_name(f"{self.folder.name}_exports")).mkdir()
        copy = shutil.copyfile(self._load.db, beside / "profile.duckdb")
        with duckdb.connect(copy) as connection:
            connection.execute("PRAGMA disable_checkpoint_on_shutdown")
            connection.execute(f"DELETE FROM opprof_raw.captures WHERE capture_id NOT IN ({ids})")
        return copy
