"""A launch lasts 10 µs. Its blocks begin after 0.1 µs, and last 9 µs."""

import json

import numpy as np
import pytest

from fixtures.launches import CUBE_CORE, MEMCPY, VECTOR_CORE, mark, mc2_launch
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_unfinished_range
from opprof.etl.sources.msprof_op import layouts
from tests.scenarios import with_options, with_scenario


def spans(profile, *names):
    events = profile.trace()["traceEvents"]
    return sorted((e["name"], e["tid"], e["ts"], e["dur"]) for e in events if e["name"] in names)


def args_of(profile, name):
    (args,) = (event["args"] for event in profile.trace()["traceEvents"] if event["name"] == name)
    return args


@with_scenario(Launch(cycles=9000))
def test_a_kernel_without_time_stamps_has_no_trace(profile):
    assert profile.file("trace") is None
    assert profile.rows("SELECT DISTINCT offset_ns, duration_ns FROM launch_blocks") == [
        (100, 9000)
    ]


def marks_on_two_cores():
    launch = Launch(kernel_type="mix", cycles=9000)
    mark(launch, 70_000, -500, 1000, 2000, 3000, 3500, 8000, block_word=VECTOR_CORE | 3)
    mark(launch, 70_000, 1000, 5000, 6000, 9900, block_word=CUBE_CORE | 1)
    return launch


@with_scenario(marks_on_two_cores)
def test_marks_pair_in_turn_on_their_blocks_lane(profile, assert_imports_whole):
    assert spans(profile, "70000", "AI_CORE") == [
        ("70000", "core1.cubecore0", 1, 4),
        ("70000", "core1.veccore1", 1, 1),
        ("70000", "core1.veccore1", 3, 0.5),
        ("AI_CORE", "AI_CORE", 0, 10),
    ]
    assert_imports_whole(profile.file("trace"))


def overlapping_marks():
    launch = Launch(cycles=9000)
    mark(launch, 70_000, 1000, 3000)
    mark(launch, 70_001, 2000, 4000)
    return launch


@with_scenario(overlapping_marks)
def test_marks_that_partly_overlap_take_an_extra_lane(profile, assert_imports_whole):
    assert [span[1] for span in spans(profile, "70000", "70001")] == [
        "core0.veccore0 (2)",
        "core0.veccore0",
    ]
    assert_imports_whole(profile.file("trace"))


def older_marks():
    launch = Launch(kernel_type="mix", cycles=9000)
    mark(launch, 70_000, 1000, 2000, block_word=51)
    mark(launch, 70_000, 1000, 2000, block_word=1)
    return launch


@with_scenario(older_marks)
def test_older_marks_count_cube_blocks_from_50(profile):
    assert [span[1] for span in spans(profile, "70000")] == [
        "core0.veccore1",
        "core1.cubecore0",
    ]


def named_marks(folder):
    launch = Launch(cycles=9000, block_dim=1)
    mark(launch, 0x10000, 1000, 2000)
    config = {"enable_block_time": False, "descid_display": {"0x10000": "copy in"}}
    names = folder.with_suffix(".json")
    names.write_text(json.dumps({"mc2_trace_config": config}), "utf-8-sig")
    return with_options(launch, custom_input=names)


@with_scenario(named_marks)
def test_custom_input_names_marks_and_turns_blocks_into_points(profile):
    assert [
        span[::2]
        for span in spans(profile, "copy in", "vector time", "AIV BLOCK0 START", "AIV BLOCK0 END")
    ] == [
        ("AIV BLOCK0 END", 9.1),
        ("AIV BLOCK0 START", 0.1),
        ("copy in", 1),
    ]


@with_scenario(lambda: mc2_launch(cycles=9000))
def test_an_mc2_trace_begins_with_its_ai_cpu_task(profile, assert_imports_whole):
    assert spans(profile, "AI_CPU", "AI_CORE", "TaskLaunch", "WAIT", "Memcpy", "SDMA_SQE") == [
        ("AI_CORE", "AI_CORE", 1, 10),
        ("AI_CPU", "AI_CPU", 0, 10),
        ("Memcpy", "PLANE0", 3, 4),
        ("SDMA_SQE", "STREAM5", 3, 4),
        ("TaskLaunch", "TURN1", 4, 1),
        ("WAIT", "core0.veccore0", 2, 2),
    ]
    args = args_of(profile, "Memcpy")
    assert (args["dst rank"], args["link type"], args["bandwidth(GB/s)"]) == (
        "3",
        "HCCS",
        "244.140625",
    )
    assert_imports_whole(profile.file("trace"))


def older_hccl_task():
    launch = Launch(info={"Is MC2": None})
    launch.add_task(11, stream=5, task=8, start_ns=2000, end_ns=6000)
    task = {"item_id": MEMCPY, "stream_word": 5, "task_word": 8, "plane_id": 2}
    launch.add(layouts.OLDER_HCCL_TASKS, level=6000, **task)
    return launch


@with_scenario(older_hccl_task)
def test_an_older_hccl_task_shows_without_the_mc2_flag(profile):
    assert spans(profile, "Memcpy") == [("Memcpy", "PLANE2", 2, 4)]


def lccl_marks():
    launch = Launch(kernel_type="mix", cycles=9000, info={"Is Lccl": "1"})
    ticks = launch.tick(np.array([1000, 2000, 3000, 5000]))
    launch.add(
        layouts.LCCL_MARKS, mark_id=[2, 2, 7, 7], block_word=[51, 51, 0, 0], tick=ticks, pc=0x200
    )
    return launch


@with_scenario(lccl_marks)
def test_lccl_keeps_the_marks_of_cube_blocks_and_of_unknown_phases(profile, assert_imports_whole):
    assert spans(profile, "PROCESS", "7") == [
        ("7", "core0.veccore0", 3, 2),
        ("PROCESS", "core1.cubecore0", 1, 1),
    ]
    assert args_of(profile, "PROCESS") == {"curPc": "0x200", "operationType": "0", "rsv": "0"}
    assert_imports_whole(profile.file("trace"))


def range_with_marks(folder):
    launches = [Launch(name, cycles=9000, start_ns=n * 10**9) for n, name in enumerate("AB", 1)]
    for n, launch in enumerate(launches):
        mark(launch, 70_000 + n, 1000, 2000)
    root = write_unfinished_range(folder, *launches)
    (root / "tmp_dump/device0/4000/0/aic_timestamp.bin").rename(
        root / "tmp_dump/device0/aic_timestamp.bin"
    )


@with_scenario(range_with_marks)
def test_the_launches_of_a_range_each_take_their_own_marks(profile):
    rows = profile.rows("""
        SELECT launch.name, event.name, event.offset_ns
        FROM trace_events AS event JOIN launches AS launch USING (launch_key)
        WHERE event.name LIKE '7%' ORDER BY ALL
    """)

    assert rows == [("A", "70000", 1000), ("B", "70001", 1000)]


@pytest.mark.parametrize("core_id", [None, "1"])
@with_scenario(lambda core_id: with_options(mc2_launch(), core_id=core_id))
def test_the_view_has_the_events_of_the_file(profile, core_id):
    events = profile.trace()["traceEvents"]

    rows = profile.rows("SELECT phase, name, process_name, thread_name FROM trace_events")
    assert sorted(rows) == sorted((e["ph"], e["name"], e["pid"], e["tid"]) for e in events)
    assert any(row[3].startswith("core0") for row in rows) == (core_id is None)
