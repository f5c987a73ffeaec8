"""Pairing the device's logs, and matching them to the host's launches."""

import numpy as np
import pytest

from fixtures.scenario_writer import Scenario
from opprof.etl.sources.msprof import device_layouts, host_layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from tests.scenarios import with_scenario

KERNELS = "SELECT name, offset_ns, duration_ns FROM kernels ORDER BY start_ns"
BATCHES = "SELECT name, task_id, batch_id FROM tasks ORDER BY start_ns"
WITHOUT_FLIPS = Machine(driver_version=466701)


def logged_words(scenario, is_expanded, logged):
    scenario.host.record(host_layouts.EXPAND_STREAM_SPEC, 0, "runtime", is_expanded=is_expanded)
    for n, (sqe_type, stream_word, task_word, _, _) in enumerate(logged):
        for end in (0, 1):
            at, words = 100 * n + end, {"stream_word": stream_word, "task_word": task_word}
            tick = scenario.files.machine.device_tick(at)
            scenario.files.device(
                device_layouts.STARS_SOC, 0, at, head=sqe_type << 10 | end, tick=tick, **words
            )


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
@with_scenario(logged_words)
def test_stream_and_task_ids_are_decoded_as_the_host_says(profile, logged):
    decoded = profile.rows("SELECT stream_id, task_id FROM tasks ORDER BY start_ns")

    assert decoded == [(stream, task) for *_, stream, task in logged]


def start_without_end(scenario):
    task = scenario.launch("Add", 10)
    scenario.device.run(task, 100, None)
    scenario.device.run(task, 200, 230)


@with_scenario(start_without_end)
def test_a_start_without_an_end_does_not_take_a_later_one(profile):
    assert profile.rows(KERNELS) == [("Add", 200, 30)]
    assert profile.issues == [("data_loss", "unpaired_task_logs", 1)]


def launches_and_a_task_alone(scenario):
    scenario.kernel("Add", 100, 10)
    scenario.launch("NeverRan", 200)
    scenario.launch("NorThis", 300)
    scenario.execute(scenario.task(), 400, 10)


@with_scenario(launches_and_a_task_alone)
def test_coverage_counts_what_found_no_partner(profile):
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


def same_ids_on_two_devices():
    scenario = Scenario(Machine(device_ids=(0, 3)))
    scenario.kernel("OnZero", 100, 10, Task(2, 0, device=0))
    scenario.kernel("OnThree", 200, 20, Task(2, 0, device=3))
    return scenario


@with_scenario(same_ids_on_two_devices)
def test_devices_with_the_same_ids_keep_their_own_names(profile):
    assert profile.rows("SELECT device_id, name, duration_ns FROM kernels ORDER BY 1") == [
        (0, "OnZero", 10),
        (3, "OnThree", 20),
    ]


def flip_on_each_side(scenario):
    scenario.kernel("Old", 1000, 10, Task(2, 5), launched=100)
    scenario.host.flip(2, at=200, number=65535, task_id=65535)
    scenario.kernel("New", 2000, 10, Task(2, 5), launched=300)
    scenario.device.flip(2, at=1500, number=65535, task_id=65535)
    scenario.kernel("Elsewhere", 3000, 10, Task(3, 5))


@with_scenario(flip_on_each_side)
def test_each_side_counts_its_own_flips(profile):
    assert profile.rows(BATCHES) == [("Old", 5, 0), ("New", 5, 1), ("Elsewhere", 5, 0)]


def late_flip(scenario):
    for n, (name, task_id) in enumerate([("a", 0), ("b", 65534), ("c", 0), ("d", 1), ("e", 3)]):
        scenario.kernel(name, 1000 + 100 * n, 10, Task(2, task_id), launched=100 * n)
    scenario.host.flip(2, at=350, number=1, task_id=2)
    scenario.device.flip(2, at=1350, number=1, task_id=2)


@with_scenario(late_flip)
def test_tasks_that_beat_their_flip_join_the_new_batch(profile):
    assert profile.rows(BATCHES) == [
        ("a", 0, 0),
        ("b", 65534, 0),
        ("c", 0, 1),
        ("d", 1, 1),
        ("e", 3, 1),
    ]


def wrapping_kernels(seed):
    """The stream, number, name, start, duration and launch of each. Ids keep coming back."""
    random = np.random.default_rng(seed)
    for stream in (2, 3, 4):
        numbers = np.add.outer(np.arange(4) * 65535, [0, 1, 2, 65534]).ravel()
        launched = np.cumsum(random.integers(20, 200, len(numbers)))
        starts = launched + np.cumsum(random.integers(20, 900, len(numbers)))
        for number, at, start in zip(numbers, launched, starts, strict=True):
            yield stream, number, f"op{random.integers(5)}", start, int(random.integers(1, 15)), at


def wrapping_streams(scenario, folder, seed):
    for stream, number, name, start, duration, at in wrapping_kernels(seed):
        thread = scenario.thread(stream)
        scenario.kernel(name, start, duration, Task(stream, number), launched=at, thread=thread)
    scenario.write(folder, slice_bytes=int(np.random.default_rng(seed).integers(100, 3000)))


@pytest.mark.parametrize("seed", range(3))
@with_scenario(wrapping_streams)
def test_every_planted_kernel_is_found_across_wraps(profile, seed):
    assert profile.issues == []
    assert profile.rows("""
        SELECT stream_id, kernels.name, kernels.offset_ns, kernels.duration_ns, api_calls.offset_ns
        FROM kernels JOIN api_calls USING (api_call_key) ORDER BY 1, 3
    """) == [(stream, *rest) for stream, _, *rest in wrapping_kernels(seed)]


def id_used_twice():
    scenario = Scenario(WITHOUT_FLIPS)
    scenario.kernel("First", 1000, 10, Task(2, 5), launched=100)
    scenario.kernel("Second", 2000, 20, Task(2, 5), launched=200)
    return scenario


@with_scenario(id_used_twice)
def test_without_flips_reused_ids_pair_in_order(profile):
    assert profile.rows(KERNELS) == [("First", 1000, 10), ("Second", 2000, 20)]


def uneven_reuse(launches, runs):
    scenario = Scenario(WITHOUT_FLIPS)
    for n in range(launches):
        scenario.launch(f"op{n}", 100 * n, Task(2, 5))
    for n in range(runs):
        scenario.execute(Task(2, 5), 1000 + 100 * n, 10)
    return scenario


@pytest.mark.parametrize(("launches", "runs"), [(2, 1), (2, 3), (1, 2)])
@with_scenario(uneven_reuse)
def test_reused_ids_that_do_not_add_up_get_no_name(profile, runs):
    assert profile.rows("SELECT name, api_call_key FROM tasks") == [("AI_CORE", None)] * runs
    assert profile.issues == [("data_loss", "ambiguous_task_ids", runs)]


def graph_replayed_twice(machine):
    scenario = Scenario(machine)
    scenario.host.event("ModelLoad", 10, model=7)
    task = scenario.launch("Add", 20)
    scenario.host.event("ModelLoad", 50, model=7)
    scenario.execute(task, 100, 10)
    scenario.execute(task, 200, 10)
    return scenario


@pytest.mark.parametrize("machine", [Machine(), WITHOUT_FLIPS])
@with_scenario(graph_replayed_twice)
def test_a_graphs_task_is_named_in_every_replay(profile):
    assert profile.rows("""
        SELECT name, model_id, is_replay, api_call_key, execution_index
        FROM kernels ORDER BY start_ns
    """) == [("Add", 7, True, None, 0), ("Add", 7, True, None, 1)]


def two_mix_kernels(scenario):
    scenario.kernel("Attention", 100, 50, core="MIX_AIC", blocks=20, mix_ratio=2)
    bare = scenario.task()
    scenario.host.submit(bare, 150, "KERNEL_MIX_AIV", "bare")
    scenario.execute(bare, 200, 30, core="MIX_AIV")


@with_scenario(two_mix_kernels)
def test_a_mix_kernel_is_its_sub_task_and_counts_once(profile):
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


def block_count_from_the_device(scenario):
    task = scenario.kernel("Sunk", 100, 10, blocks=1)
    scenario.kernel("Plain", 200, 10, blocks=1)
    ids = {"stream_word": task.stream, "task_word": task.id}
    scenario.files.device(device_layouts.BLOCK_COUNT, 0, 90, block_count=16, mix_ratio=2, **ids)


@with_scenario(block_count_from_the_device)
def test_a_block_count_from_the_device_replaces_the_hosts(profile):
    assert profile.rows("SELECT block_count, mix_block_count FROM kernels ORDER BY start_ns") == [
        (16, 32),
        (1, 0),
    ]
