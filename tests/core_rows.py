"""Scenarios that state rows of the core. No bytes are decoded, and no source's SQL runs.

    @core_rows
    def two_kernels(device):
        device.kernel("A", at=0, duration=10)
        device.kernel("B", at=15, duration=5)

    @with_scenario(two_kernels)
    def test_the_time_between_kernels_is_a_gap(profile):
        assert profile.rows("SELECT offset_ns, duration_ns FROM idle_gaps") == [(10 * US, 5 * US)]

Times are in microseconds from the capture's start. Other keywords are columns of `sql/core/`.
"""

import inspect
import json
import shutil
import zlib
from collections import defaultdict
from functools import cached_property

import duckdb

from opprof.etl.analysis.narrowing import SharedComparisons
from opprof.etl.database.blank import blank_database
from opprof.etl.database.filling import correlate
from opprof.etl.database.raw import insert_rows
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.core import CoreTable
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.templates import qualified
from opprof.etl.replay.storing import refresh_replays
from tests.scenarios import ModuleScenarios, ScenarioProfile, _Load

US = 1000
MIB = 2**20
START_NS = 1_800_000_000 * 10**9
_TEXTS = ("shapes", "data_types", "formats")
_TENSOR = ("role", "position", "shape", "data_type", "format")


class _Given:
    def __init__(self, state):
        self.state, self.__name__ = state, state.__name__


def core_rows(state):
    """Makes a scenario of a function that takes, by name, a `run`, a `capture` or a `device`."""
    return _Given(state)


class Run:
    def __init__(self):
        self.captures = []

    def capture(self, start_ns=START_NS, **process):
        """One with a timeline. By default, all are of one process."""
        capture = self._new(Capture("system", start_ns, {"timeline", "calls"}))
        capture.add("processes", start_ns=start_ns, **{"hostname": "host", "pid": 1} | process)
        return capture

    def ranks(self, count, **process):
        """A device in each of `count` processes of one job."""
        return [self.capture(pid=1 + n, **process).device(rank=n) for n in range(count)]

    def operator_capture(self):
        """One for `launches`, which has no timeline."""
        return self._new(Capture("operator", None, set()))

    def _new(self, capture):
        self.captures.append(capture)
        return capture


class Capture:
    """A scenario may change its `capabilities`, its `labels`, its `path` and its `step_marker`."""

    def __init__(self, kind, start_ns, capabilities):
        self.kind, self.start_ns, self.capabilities = kind, start_ns, capabilities
        self.labels, self.path, self.step_marker = {}, None, None
        self.rows = defaultdict(list)

    def add(self, table, **columns):
        """A row of any declared table. The columns that it leaves out have their defaults."""
        unknown = columns.keys() - _declared(table).columns.keys()
        assert not unknown, f"core.{table} has no {', '.join(unknown)}"
        self.rows[table].append(columns)

    def numbered(self, table, key, **columns):
        """Adds a row whose `key` is the table's next number, and returns that."""
        number = len(self.rows[table])
        self.add(table, **{key: number}, **columns)
        return number

    def shared(self, table, key, **columns):
        """The same, unless there is such a row already."""
        for row in self.rows[table]:
            if row == {key: row[key], **columns}:
                return row[key]
        return self.numbered(table, key, **columns)

    def span(self, at, duration):
        return {"start_ns": self.start_ns + at * US, "duration_ns": duration * US}

    def device(self, **columns):
        """The next one, whose rank is its number."""
        rank = len(self.rows["devices"])
        chip = {"rank": rank, "cube_core_count": 20, "vector_core_count": 40, "rated_mhz": 1000}
        return Device(self, self.numbered("devices", "device_id", **chip | columns))

    def devices(self, count):
        return [self.device() for _ in range(count)]

    def sample(self, series, start, end, value, component=None, device_id=None):
        """A rate, by default of the host."""
        span = self.span(start, end - start)
        at_ns, interval_ns = span["start_ns"] + span["duration_ns"], span["duration_ns"]
        columns = {"series": series, "component": component, "device_id": device_id}
        self.add("samples", at_ns=at_ns, interval_ns=interval_ns, value=value, **columns)

    def call(self, name, start, end, thread=0, role=None):
        """A device is fed by the thread of its own number."""
        kind = self.shared("call_kinds", "call_kind_id", name=name, role=role)
        span = self.span(start, end - start)
        return self.numbered("calls", "call_index", call_kind_id=kind, thread_id=thread, **span)

    def marker(self, name, start, end=None, **columns):
        span = self.span(start, (end or start) - start)
        self.numbered("markers", "marker_index", name=name, **span, **columns)

    def group(self, name, role, ranks, group_rank=0):
        """As the framework lists it."""
        listed = {"role": role, "ranks": ranks, "rank_count": len(ranks), "group_rank": group_rank}
        self.add("parallel_groups", group_name=name, **listed)


class Device:
    """A task that has no `at` follows on from `now`, with no gap."""

    def __init__(self, capture, device_id):
        self.capture, self.id, self.now = capture, device_id, 1000

    def task(self, role, duration, at=None, launched=None, **columns):
        """`columns` are of `tasks` or of `task_kinds`.

        It is submitted as it starts, or else by a call that begins at `launched` and lasts 1 µs.
        """
        at = self.now if at is None else at
        self.now = at + duration
        task = {"device_id": self.id, "thread_id": self.id, "queued_ns": 0}
        if launched is not None:
            task["call_index"] = self.capture.call("launch", launched, launched + 1, self.id)
            task["queued_ns"] = (at - launched) * US
        kind = {"role": role}
        for name, value in columns.items():
            (task if name in _declared("tasks").columns else kind)[name] = value
        task["task_kind_id"] = self.capture.shared("task_kinds", "task_kind_id", **kind)
        return self.capture.numbered(
            "tasks", "task_index", **task, **self.capture.span(at, duration)
        )

    def kernel(self, name="MatMul", duration=100, core_type="AI_CORE", **task):
        """By default it has a block for each cube core."""
        op = {"op_name": name, "op_type": name, "is_kernel": True, "is_op": True}
        cores = {"core_type": core_type, "is_on_cores": core_type != "AI_CPU", "block_count": 20}
        return self.task("compute", duration, **op | cores | task)

    def shaped(self, name, inputs, outputs="", duration=100, types=None, formats=None, **task):
        """A kernel with its tensors. `types` and `formats` list the inputs, then the outputs."""
        tensors = [("input", inputs.split(";")), ("output", outputs.split(";"))]
        count = sum(len(shapes) for _, shapes in tensors)
        kinds = iter(zip(_each(types, "FLOAT16", count), _each(formats, "ND", count), strict=True))
        rows, texts = [], {}
        for role, shapes in tensors:
            own = [(shape, *next(kinds)) for shape in shapes]
            rows += [(role, position, *tensor) for position, tensor in enumerate(own)]
            for name_end, column in zip(_TEXTS, zip(*own, strict=True), strict=True):
                texts[f"{role}_{name_end}"] = ";".join(column)
        known = len(self.capture.rows["task_kinds"])
        self.kernel(name, duration, **texts, **task)
        for row in rows if len(self.capture.rows["task_kinds"]) > known else ():
            self.capture.add("tensors", task_kind_id=known, **dict(zip(_TENSOR, row, strict=True)))

    def kernels(self, count, pause=0, **kernel):
        """The host launches each only after the pause."""
        for _ in range(count):
            self.kernel(**kernel)
            self.now += pause

    def copy(self, duration, size_bytes=64, **task):
        copied = {"copy_bytes": size_bytes, "copy_direction": "host to device"}
        self.task("copy", duration, task_type="MEMCPY_ASYNC", **copied | task)

    def collective(
        self,
        wait,
        transfer,
        size_bytes=8 * MIB,
        at=None,
        link=None,
        awaits=None,
        tasks=True,
        launch=None,
        **columns,
    ):
        """By default an all-reduce. `link` is the part of the transfer on this device's link.

        `tasks` is false, or columns for its transfer. A task shows that it `awaits` that rank.
        `launch` has columns for its first task.
        """
        op = {"kind": "all_reduce", "group_name": "world", "group_rank": 0, "rank_count": 2}
        op |= {"size_bytes": size_bytes} | columns
        at, moving = self.now if at is None else at, link or transfer
        first = self.task("helper", wait + transfer - moving, at, **launch or {})
        self.capture.add(
            "collectives",
            collective_index=first,
            device_id=self.id,
            name=op["kind"],
            op_type=op["kind"],
            group_id=zlib.crc32(op["group_name"].encode()),
            **self.capture.span(at, wait + transfer),
            **op,
        )
        parts = {} if awaits is None else {first: {"name": "Notify_Wait", "remote_rank": awaits}}
        moved = self.task("helper", moving)
        if tasks:
            peer = (op["group_rank"] + 1) % op["rank_count"]
            parts[moved] = {"link": "HCCS", "size_bytes": size_bytes, "remote_rank": peer}
            parts[moved] |= {} if tasks is True else tasks
        for index, part in parts.items():
            part |= {"local_rank": op["group_rank"], "rank_count": op["rank_count"]}
            kind = self.capture.shared("collective_task_kinds", "collective_task_kind_id", **part)
            self.capture.add(
                "collective_tasks",
                task_index=index,
                collective_index=first,
                collective_task_kind_id=kind,
            )

    def frequency(self, mhz, at=0):
        at_ns = self.capture.start_ns + at * US
        self.capture.capabilities.add("frequency")
        self.capture.add(
            "samples", device_id=self.id, series="core_frequency", at_ns=at_ns, value=mhz
        )

    def pipes(self, name, core="cube", **percent):
        """How busy each pipe was in the kernels of this name, which have been stated."""
        self.capture.capabilities.add("pipes")
        (kind,) = (row for row in self.capture.rows["task_kinds"] if row.get("op_name") == name)
        counted = {"device_id": self.id, "task_kind_id": kind["task_kind_id"], "core": core}
        for pipe, busy in percent.items():
            self.capture.add("pipe_loads", pipe=pipe, busy_cycles=busy, cycles=100, **counted)


def _each(given, default, count):
    return given.split(";") if given and ";" in given else [given or default] * count


def meet(devices, transfer=200, **collective):
    """A collective, which moves its data once the last has come."""
    last = max(device.now for device in devices)
    for place, device in enumerate(devices):
        group = {"group_rank": place, "rank_count": len(devices)}
        device.collective(last - device.now, transfer, **group | collective)


def _declared(table):
    """Where some source gives its rows as a view, the table is one part of the relation."""
    whole = default_catalogue()[f"core.{table}"]
    return whole if isinstance(whole, CoreTable) else default_catalogue()[f"core.stored_{table}"]


class ModuleScenariosWithCore(ModuleScenarios):
    """Those of core rows share one database, beside the loads of the others."""

    def _write(self, scenario, given, options, folder):
        if not isinstance(scenario, _Given):
            return super()._write(scenario, given, options, folder)
        assert not options, "core rows are not loaded, so they take no options"
        run = Run()
        taken, *_ = inspect.signature(scenario.state).parameters
        make = {
            "run": lambda: run,
            "capture": run.capture,
            "device": lambda: run.capture().device(),
        }
        scenario.state(make[taken]())
        self._core.runs[folder.name] = run
        return CoreProfile(self._core, folder)

    @cached_property
    def _core(self):
        return _Filling(self._folder / "core.duckdb", self._closing)


class _Filling(_Load):
    """In place of a load. The captures have no source, so only the derived steps apply to them."""

    def __init__(self, db, closing):
        super().__init__(db, {}, closing)
        self.runs, self._rules = {}, {}

    def rule(self, run, name):
        ids = self.capture_ids(run)
        if name not in self._rules:
            self._rules[name] = self._evaluator.rows(f"rules.{name}")
        return [row for row in self._rules[name] if row["capture_id"] in ids]

    @cached_property
    def _evaluator(self):
        return Evaluator(self._connection, SharedComparisons(self._connection))

    def _load(self):
        captures = [(name, each) for name, run in self.runs.items() for each in run.captures]
        # The keys of a capture's rows count up from its id.
        captures = {number * 2**32: each for number, each in enumerate(captures, 1)}
        try:
            with duckdb.connect(shutil.copyfile(blank_database(), self.db)) as connection:
                connection.begin()
                _insert_captures(connection, captures)
                _insert_core(connection, captures)
                correlate(Runner(connection), list(captures))
                refresh_replays(Runner(connection))
                connection.commit()
        except Exception as error:
            self._failure = error
            return
        for capture_id, (run, _) in captures.items():
            self._capture_ids.setdefault(run, []).append(capture_id)


def _insert_captures(connection, captures):
    """`core.captures` and `core.labels` are views of what `load` notes."""
    listed, labels = [], []
    for number, (capture_id, (run, capture)) in enumerate(captures.items(), 1):
        row = {"capture_id": capture_id, "load_number": number, "run": run, "kind": capture.kind}
        row |= dict.fromkeys(("name", "path", "relative_path"), f"capture_{number}")
        if capture.path:
            row |= {"path": capture.path, "name": capture.path.rpartition("/")[2]}
        row |= {"sources": [], "fingerprints": [], "key_count": 2**32, "opprof_version": ""}
        listed.append(row | {"options": json.dumps({"step_marker": capture.step_marker})})
        labels += [
            {"capture_id": capture_id, "key": key, "value": value}
            for key, value in capture.labels.items()
        ]
    insert_rows(connection, "captures", listed)
    insert_rows(connection, "labels", labels)


def _insert_core(connection, captures):
    tables = defaultdict(list)
    for capture_id, (_, capture) in captures.items():
        capabilities = [{"capability": name} for name in capture.capabilities]
        for table, rows in [*capture.rows.items(), ("capabilities", capabilities)]:
            columns = _declared(table).definitions.items()
            empty = {name: False if "DEFAULT false" in text else None for name, text in columns}
            empty["capture_id"] = capture_id
            tables[table] += [empty | row for row in rows]
    for table, rows in tables.items():
        declared = _declared(table)
        connection.execute(
            f"""
            INSERT INTO {qualified(declared.name)} BY NAME
            SELECT stated.* FROM (SELECT unnest(from_json_strict(?, ?)) AS stated)
            """,
            [json.dumps(rows), json.dumps([declared.columns])],
        )


class CoreProfile(ScenarioProfile):
    def cursor(self):
        """On the whole database, in which the scenario is the run of its folder's name."""
        self._load.capture_ids(self.folder.name)
        return self._load._connection.cursor()

    def rule(self, name):
        """The rows of one rule alone, as dicts."""
        return self._load.rule(self.folder.name, name)
