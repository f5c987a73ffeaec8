"""Which launches should have a task, and which tasks a launch. Each case is a device of its own."""

import json
import shutil

import pytest

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import one_kernel
from opprof import etl
from opprof.etl.sources.msprof import host_layouts as layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task, Tensor
from opprof.etl.writer.launcher import Counts
from tests.scenarios import with_scenario

MS = 10**6


class Case:
    """Ten kernels of 10 µs, 2 ms apart, between the runtime's marks of beginning and end."""

    def __init__(self, scenario, device):
        self.scenario, self.device = scenario, device
        # The host is one thread, on which no two calls may overlap.
        self.origin = 1000 * (device + 1)

    def at(self, ms):
        return int(ms * MS) + self.origin

    def task(self, stream=2):
        return self.scenario.task(stream, self.device)

    def mark(self, name, ms):
        task = self.task(stream=1)
        self.scenario.host.submit(task, self.at(ms), name)
        self.scenario.device.run(task, self.at(ms) + 10, self.at(ms) + 20, "PLACE_HOLDER_SQE")

    def kernels(self, *, unlogged=(), unlaunched=(), uncounted=(), shapeless=(), stops=True):
        self.mark("PROFILING_ENABLE", 0)
        for n in range(10):
            task, at = self.task(), self.at(2 + 2 * n)
            if n not in unlaunched:
                inputs = [] if n in shapeless else [Tensor((8,))]
                self.scenario.launch(f"Op{n % 2}", at, task, inputs=inputs)
            if n not in unlogged:
                counts = None if n in uncounted else Counts(100)
                self.scenario.execute(task, at + 100, 10_000, counts=counts)
        if stops:
            self.mark("PROFILING_DISABLE", 25)

    def graph(self, model, replays=0, unlogged=()):
        """Three kernels, reported when collection begins."""
        stream, host, at = 10 + model, self.scenario.host, self.at(0.1 * model)
        ids = {"stream_id": stream, "original_stream_id": 2, "model_id": model}
        host.record(layouts.CAPTURE_STREAM_INFO, at, "runtime", device_id=self.device, **ids)
        for n in range(3):
            task = Task(stream, n, self.device)
            host.submit(task, at + 10 + n, "KERNEL_AIVEC", f"binary{n}")
            for replay in range(replays):
                if (replay, n) not in unlogged:
                    start = self.at(3 + 2 * replay + n / 10)
                    self.scenario.execute(task, start, 10_000, counts=Counts(100))


def warm_up(case):
    """The host keeps its launches. The log is dropped up to the middle of a task."""
    for n in range(5):
        task = case.scenario.launch("Op0", case.at(n - 9), case.task(), inputs=[Tensor((8,))])
    case.scenario.device.run(task, case.at(-4), None)
    case.kernels()


def idle_graphs(case):
    for model in (1, 2, 3):
        case.graph(model, replays=4 * (model == 2))
    case.kernels()


def aicpu_collective(case):
    for n, kind in enumerate(("NOTIFY_WAIT_SQE", "SDMA_SQE") * 10):
        case.scenario.device.run(case.task(stream=40), case.at(3 + n), case.at(3.5 + n), kind)
    case.kernels()


def queued_at_stop(case):
    case.kernels()
    case.scenario.kernel(
        "Op0", case.at(24), MS, case.task(), inputs=[Tensor((8,))], counts=Counts(100)
    )
    for n in range(3):
        case.scenario.launch("Op0", case.at(24.1 + n / 10), case.task(), inputs=[Tensor((8,))])


def torn_replay(case):
    case.graph(1, replays=4, unlogged=[(1, 1), (2, 0)])
    case.kernels()


SOUND = {
    "plain": lambda case: case.kernels(),
    "warm-up": warm_up,
    "graphs that are not replayed": idle_graphs,
    "tasks that the AI CPU makes": aicpu_collective,
    "launches that are queued at the stop": queued_at_stop,
}
DAMAGED = {
    "one task": (lambda case: case.kernels(unlogged=[4]), {"launches_without_task": 1}),
    "first tasks": (lambda case: case.kernels(unlogged=[0, 1]), {"launches_without_task": 2}),
    "log stops": (
        lambda case: case.kernels(unlogged=[7, 8, 9], stops=False),
        {"launches_without_task": 3},
    ),
    "one launch": (lambda case: case.kernels(unlaunched=[4]), {"tasks_without_launch": 1}),
    "first launches": (lambda case: case.kernels(unlaunched=[0, 1]), {"tasks_without_launch": 2}),
    "counters stop": (
        lambda case: case.kernels(uncounted=range(6, 10)),
        {"kernels_without_counters": 4},
    ),
    "tensors stop": (
        lambda case: case.kernels(shapeless=range(7, 10)),
        {"kernels_without_shapes": 3},
    ),
    "replays": (torn_replay, {"replays_incomplete": 2}),
}
CASES = {**SOUND, **{name: build for name, (build, _) in DAMAGED.items()}}
DEVICES = {name: device for device, name in enumerate(CASES)}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("completeness")
    scenario = Scenario(Machine(device_ids=tuple(DEVICES.values())))
    for name, build in CASES.items():
        build(Case(scenario, DEVICES[name]))
    etl.load(scenario.write(folder / "PROF"), db=folder / "profile.duckdb")
    return folder / "profile.duckdb"


@pytest.fixture(scope="module")
def connection(db):
    with etl.connect(db) as connection:
        yield connection


def losses(connection, name):
    query = "SELECT code, record_count FROM load_issues WHERE severity = 'data_loss' AND path = ?"
    return dict(connection.execute(query, [f"device_{DEVICES[name]}"]).fetchall())


def unmatched(connection, name):
    query = """
        SELECT sum(total_count - found_count) FROM coverage
        WHERE device_id = ? AND measure SIMILAR TO '.*_with_(task|launch)'
    """
    return connection.execute(query, [DEVICES[name]]).fetchall()[0][0]


@pytest.mark.parametrize("name", SOUND)
def test_an_ordinary_capture_has_lost_nothing(connection, name):
    assert (losses(connection, name), unmatched(connection, name)) == ({}, 0)


@pytest.mark.parametrize("name", DAMAGED)
def test_a_loss_is_counted_alike_by_the_load_and_by_coverage(connection, name):
    expected = DAMAGED[name][1]
    lost_work = sum(count for code, count in expected.items() if not code.startswith("kernels"))

    assert (losses(connection, name), unmatched(connection, name)) == (expected, lost_work)


def test_kernels_without_a_name_count_in_the_totals(db, connection):
    summary = etl.summary(db, top=10)
    computing = "SELECT compute_ns FROM time_breakdown WHERE device_id = ?"

    assert summary.unnamed_kernel_count == 3
    assert [op.total_ns for op in summary.top_ops if op.op == "(unnamed)"] == [30_000]
    assert connection.execute(computing, [DEVICES["first launches"]]).fetchall() == [(100_000,)]


def device_of_another_process(folder):
    own, other = one_kernel(pid=1).write(folder), one_kernel(pid=2).write(folder.with_suffix(".2"))
    shutil.rmtree(own / "device_0")
    shutil.copytree(other / "device_0", own / "device_0")
    assert json.loads((own / "device_0/info.json.0").read_text())["pid"] == "2"


@with_scenario(device_of_another_process)
def test_the_device_folder_of_another_process_is_left_out(profile):
    assert profile.rows("FROM kernels") == []
    assert "folder_foreign" in profile.problems
