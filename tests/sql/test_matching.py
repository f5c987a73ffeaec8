"""Pairing the device's logs, and matching them to the host's launches."""

import numpy as np
import pytest

from opprof.etl.sources.msprof import device_layouts, host_layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from opprof.etl.writer.scenario import Scenario

pytestmark = pytest.mark.only_reads
KERNELS = "SELECT name, offset_ns, duration_ns FROM kernels ORDER BY start_ns"
BATCHES = "SELECT name, task_id, batch_id FROM tasks ORDER BY start_ns"
WITHOUT_FLIPS = Machine(driver_version=466701)


@pytest.mark.parametrize(
    ("is_expanded", "logged"),
    [
        (
            1,
            [
                (0, 0x0805, 0x9001, 2053, 0x9001),
                (0, 0x9001, 0x8805, 2053, 0x9001),
                (4, 0x8006, 7, 6, 7),
            ],
        ),
        (
            0,
            [
                (0, 0x0805, 0x9001, 5, 0x9001),
                (0, 0xB005, 0x0001, 5, 0xA001),
                (0, 0x2001, 0x9006, 6, 0x9001),
            ],
        ),
    ],
)
def test_stream_and_task_ids_are_decoded_as_the_host_says(load, is_expanded, logged):
    scenario = Scenario()
    scenario.host.record(host_layouts.EXPAND_STREAM_SPEC, 0, "runtime", is_expanded=is_expanded)
    for n, (sqe_type, stream_word, task_word, _, _) in enumerate(logged):
        for end in (0, 1):
            at, words = 100 * n + end, {"stream_word": stream_word, "task_word": task_word}
            tick = scenario.files.machine.device_tick(at)
            scenario.files.device(
                device_layouts.STARS_SOC, 0, at, head=sqe_type << 10 | end, tick=tick, **words
            )

    decoded = load(scenario).rows("SELECT stream_id, task_id FROM tasks ORDER BY start_ns")

    assert decoded == [(stream, task) for *_, stream, task in logged]


def test_a_start_without_an_end_does_not_take_a_later_one(load):
    scenario = Scenario()
    task = scenario.launch("Add", 10)
    scenario.device.run(task, 100, None)
    scenario.device.run(task, 200, 230)

    profile = load(scenario)

    assert profile.rows(KERNELS) == [("Add", 200, 30)]
    assert profile.issues == [("data_loss", "unpaired_task_logs", 1)]


def test_coverage_counts_what_found_no_partner(load):
    scenario = Scenario()
    scenario.kernel("Add", 100, 10)
    scenario.launch("NeverRan", 200)
    scenario.launch("NorThis", 300)
    scenario.execute(scenario.task(), 400, 10)

    profile = load(scenario)

    assert profile.rows("SELECT name, is_kernel FROM tasks ORDER BY start_ns") == [
        ("Add", True),
        ("AI_CORE", True),
    ]
    assert profile.rows("SELECT measure, found_count, total_count FROM coverage ORDER BY 1") == [
        ("kernels_with_counters", 0, 1),
        ("kernels_with_name", 1, 2),
        ("kernels_with_shapes", 0, 2),
        ("launches_with_task", 1, 3),
        ("tasks_with_launch", 1, 2),
    ]


def test_devices_with_the_same_ids_keep_their_own_names(load):
    scenario = Scenario(Machine(device_ids=(0, 3)))
    scenario.kernel("OnZero", 100, 10, Task(2, 0, device=0))
    scenario.kernel("OnThree", 200, 20, Task(2, 0, device=3))

    assert load(scenario).rows("SELECT device_id, name, duration_ns FROM kernels ORDER BY 1") == [
        (0, "OnZero", 10),
        (3, "OnThree", 20),
    ]


def test_each_side_counts_its_own_flips(load):
    scenario = Scenario()
    scenario.kernel("Old", 1000, 10, Task(2, 5), launched=100)
    scenario.host.flip(2, at=200, number=65535, task_id=65535)
    scenario.kernel("New", 2000, 10, Task(2, 5), launched=300)
    scenario.device.flip(2, at=1500, number=65535, task_id=65535)
    scenario.kernel("Elsewhere", 3000, 10, Task(3, 5))

    assert load(scenario).rows(BATCHES) == [("Old", 5, 0), ("New", 5, 1), ("Elsewhere", 5, 0)]


def test_tasks_that_beat_their_flip_join_the_new_batch(load):
    scenario = Scenario()
    for n, (name, task_id) in enumerate([("a", 0), ("b", 65534), ("c", 0), ("d", 1), ("e", 3)]):
        scenario.kernel(name, 1000 + 100 * n, 10, Task(2, task_id), launched=100 * n)
    scenario.host.flip(2, at=350, number=1, task_id=2)
    scenario.device.flip(2, at=1350, number=1, task_id=2)

    assert load(scenario).rows(BATCHES) == [
        ("a", 0, 0),
        ("b", 65534, 0),
        ("c", 0, 1),
        ("d", 1, 1),
        ("e", 3, 1),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_every_planted_kernel_is_found_across_wraps(tmp_path, load, seed):
    random = np.random.default_rng(seed)
    scenario, planted = Scenario(), []
    for stream in (2, 3, 4):
        # Each stream keeps coming back to the same few ids.
        numbers = np.add.outer(np.arange(4) * 65535, [0, 1, 2, 65534]).ravel()
        launched = np.cumsum(random.integers(20, 200, len(numbers)))
        starts = launched + np.cumsum(random.integers(20, 900, len(numbers)))
        for number, at, start in zip(numbers, launched, starts, strict=True):
            name, duration = f"op{random.integers(5)}", int(random.integers(1, 15))
            thread = scenario.thread(stream)
            scenario.kernel(name, start, duration, Task(stream, number), launched=at, thread=thread)
            planted.append((stream, name, start, duration, at))

    profile = load(scenario.write(tmp_path / "PROF", slice_bytes=int(random.integers(100, 3000))))

    assert profile.issues == []
    assert (
        profile.rows("""
        SELECT stream_id, kernels.name, kernels.offset_ns, kernels.duration_ns, api_calls.offset_ns
        FROM kernels JOIN api_calls USING (api_call_key) ORDER BY 1, 3
    """)
        == planted
    )


def test_without_flips_reused_ids_pair_in_order(load):
    scenario = Scenario(WITHOUT_FLIPS)
    scenario.kernel("First", 1000, 10, Task(2, 5), launched=100)
    scenario.kernel("Second", 2000, 20, Task(2, 5), launched=200)

    assert load(scenario).rows(KERNELS) == [("First", 1000, 10), ("Second", 2000, 20)]


@pytest.mark.parametrize(("launches", "runs"), [(2, 1), (2, 3), (1, 2)])
def test_reused_ids_that_do_not_add_up_get_no_name(load, launches, runs):
    scenario = Scenario(WITHOUT_FLIPS)
    for n in range(launches):
        scenario.launch(f"op{n}", 100 * n, Task(2, 5))
    for n in range(runs):
        scenario.execute(Task(2, 5), 1000 + 100 * n, 10)

    profile = load(scenario)

    assert profile.rows("SELECT name, api_call_key FROM tasks") == [("AI_CORE", None)] * runs
    assert profile.issues == [("data_loss", "ambiguous_task_ids", runs)]


@pytest.mark.parametrize("machine", [Machine(), WITHOUT_FLIPS])
def test_a_graphs_task_is_named_in_every_replay(load, machine):
    scenario = Scenario(machine)
    scenario.host.event("ModelLoad", 10, model=7)
    task = scenario.launch("Add", 20)
    scenario.host.event("ModelLoad", 50, model=7)
    scenario.execute(task, 100, 10)
    scenario.execute(task, 200, 10)

    assert load(scenario).rows("""
        SELECT name, model_id, is_replay, api_call_key, execution_index
        FROM kernels ORDER BY start_ns
    """) == [("Add", 7, True, None, 0), ("Add", 7, True, None, 1)]


def test_a_mix_kernel_is_its_sub_task_and_counts_once(load):
    scenario = Scenario()
    scenario.kernel("Attention", 100, 50, core="MIX_AIC", blocks=20, mix_ratio=2)
    bare = scenario.task()
    scenario.host.submit(bare, 150, "KERNEL_MIX_AIV", "bare")
    scenario.execute(bare, 200, 30, core="MIX_AIV")

    profile = load(scenario)

    assert profile.rows(KERNELS) == [("Attention", 100, 50), ("bare", 200, 30)]
    assert profile.rows(
        "SELECT context_id, has_subtasks, duration_ns FROM tasks ORDER BY start_ns"
    ) == [
        (None, True, 52),
        (0, False, 50),
        (None, True, 32),
        (0, False, 30),
    ]
    assert profile.report("task_time", "kernel_name", "kernel_type", "task_time(us)") == [
        ("Attention_kernel", "MIX_AIC", "0.050"),
        ("bare", "MIX_AIV", "0.030"),
    ]


def test_a_block_count_from_the_device_replaces_the_hosts(load):
    scenario = Scenario()
    task = scenario.kernel("Sunk", 100, 10, blocks=1)
    scenario.kernel("Plain", 200, 10, blocks=1)
    ids = {"stream_word": task.stream, "task_word": task.id}
    scenario.files.device(device_layouts.BLOCK_COUNT, 0, 90, block_count=16, mix_ratio=2, **ids)

    assert load(scenario).rows(
        "SELECT block_count, mix_block_count FROM kernels ORDER BY start_ns"
    ) == [(16, 32), (1, 0)]
