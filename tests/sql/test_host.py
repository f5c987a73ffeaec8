"""Calls, their tree, and what they say about a launch."""

import pytest

from fixtures.scenario_writer import Scenario
from opprof.etl.sources.msprof import host_layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Tensor
from tests.scenarios import with_scenario

TREE = """
    SELECT child.name, child.depth, parent.name, child.self_ns
    FROM api_call_tree AS child
    LEFT JOIN api_calls AS parent ON parent.api_call_key = child.parent_api_call_key
    ORDER BY child.name
"""


def run_at(scenario, at, task_type="KERNEL_AIVEC", kernel_name=None, **fields):
    """A task that is submitted at `at`, whatever is around it."""
    task = scenario.task()
    scenario.host.submit(task, at, task_type, kernel_name, **fields)
    scenario.device.run(task, 10_000 + at, 10_001 + at)
    return task


def node(scenario, name, start, end, described_at):
    scenario.host.call("launch", start, end, "node", name)
    scenario.host.op(name, described_at, name, "AI_VECTOR_CORE")


def seven_events(scenario):
    for at, request in ((10, 1), (20, 2), (30, 1), (45, 2), (50, 1), (55, 1), (60, 1)):
        scenario.host.event("ModelExecute", at, model=3, request=request)


@with_scenario(seven_events)
def test_events_pair_in_order_and_a_leftover_is_reported(profile):
    assert profile.rows("SELECT item, offset_ns, duration_ns FROM api_calls ORDER BY 2") == [
        ("3", 10, 20),
        ("3", 20, 25),
        ("3", 50, 5),
    ]
    assert profile.issues == [("warning", "unpaired_events", 1)]


def nested_calls(scenario):
    for name, start, end in (
        ("b", 0, 40),
        ("c", 10, 20),
        ("d", 40, 70),
        ("e", 50, 50),
        ("a", 0, 100),
    ):
        scenario.host.call(name, start, end)
    scenario.thread(2).call("other", 15, 18)


@with_scenario(nested_calls)
def test_the_call_tree_follows_each_thread(profile):
    assert profile.rows(TREE) == [
        ("a", 0, None, 30),
        ("b", 1, "a", 30),
        ("c", 2, "b", 10),
        ("d", 1, "a", 30),
        ("e", 2, "d", 0),
        ("other", 0, None, 3),
    ]


def crossing_calls(scenario):
    for name, start, end in (("a", 0, 100), ("b", 10, 50), ("c", 30, 70), ("d", 60, 65)):
        scenario.host.call(name, start, end)


@with_scenario(crossing_calls)
def test_of_two_calls_that_cross_the_earlier_stands_alone(profile):
    assert profile.rows(TREE) == [
        ("a", 0, None, 60),
        ("b", 0, None, 40),
        ("c", 1, "a", 35),
        ("d", 2, "c", 5),
    ]


def nested_nodes(scenario):
    node(scenario, "outer", 100, 200, described_at=200)
    node(scenario, "middle", 110, 160, described_at=111)
    node(scenario, "inner", 120, 130, described_at=125)
    node(scenario, "sibling", 130, 140, described_at=135)
    for at in (100, 105, 125, 130, 131, 150, 170, 200, 201):
        run_at(scenario, at)


@with_scenario(nested_nodes)
def test_a_task_takes_the_innermost_node_at_any_depth(profile):
    assert profile.column("SELECT name FROM tasks ORDER BY start_ns") == [
        *("KERNEL_AIVEC", "outer", "inner", "inner", "sibling"),
        *("middle", "outer", "outer", "KERNEL_AIVEC"),
    ]


def nodes_on_two_threads(scenario):
    scenario.launch("Mine", 100)
    scenario.thread(2).call("launch", 102, 108, "node", "Theirs")
    scenario.execute(scenario.launch("Theirs", 300, thread=scenario.thread(2)), 400, 10)
    scenario.execute(scenario.launch("Mine", 302), 500, 10)


@with_scenario(nodes_on_two_threads)
def test_a_node_on_another_thread_is_not_the_launch(profile):
    assert profile.rows("""
        SELECT kernels.name, item, thread_id
        FROM kernels JOIN api_calls USING (api_call_key) ORDER BY 1
    """) == [("Mine", "Mine", 4000), ("Theirs", "Theirs", 2)]


def copies_without_a_node(scenario):
    scenario.host.call("outer", 100, 200)
    scenario.host.call("inner", 110, 150)
    scenario.host.call("RuntimeLaunch", 300, 400, "runtime")
    run_at(scenario, 120, "MEMCPY_ASYNC")
    run_at(scenario, 170, "MEMCPY_ASYNC")
    run_at(scenario, 350, "MEMCPY_ASYNC")


@with_scenario(copies_without_a_node)
def test_without_a_node_the_outermost_acl_call_is_the_launch(profile):
    assert profile.column("""
        SELECT api_calls.name
        FROM tasks LEFT JOIN api_calls USING (api_call_key) ORDER BY tasks.start_ns
    """) == ["outer", "outer", None]


def call_inside_a_node(scenario):
    node(scenario, "Op", 100, 200, described_at=101)
    scenario.host.call("inner", 110, 150)
    run_at(scenario, 120, "MEMCPY_ASYNC")
    run_at(scenario, 130, "KERNEL_AIVEC")


@with_scenario(call_inside_a_node)
def test_an_acl_call_inside_a_node_launches_a_copy_but_not_a_kernel(profile):
    assert profile.column("""
        SELECT api_calls.name FROM tasks JOIN api_calls USING (api_call_key) ORDER BY tasks.start_ns
    """) == ["inner", "launch"]


def five_kinds_of_launch(level):
    scenario = Scenario(Machine(level=level))
    scenario.host.call("launch", 100, 200, "node", "Node")
    if level:
        scenario.host.op("Superseded", 110, "Other", "AI_CORE")
        scenario.host.op("Recorded", 120, "Type", "MIX_AIV", blocks=8)
    run_at(scenario, 150, "KERNEL_AICORE")
    run_at(scenario, 160, "EVENT_RECORD")
    run_at(scenario, 300, "KERNEL_AICPU", "bare")
    run_at(scenario, 400, "KERNEL_AICPU")
    scenario.host.call("launch", 500, 600, "node", "Plain")
    run_at(scenario, 550, "KERNEL_AICORE")
    return scenario


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (
            0,
            [
                ("Node", None, "AI_CORE", None),
                ("bare", None, "AI_CPU", None),
                (None, None, "AI_CPU", None),
                ("Plain", None, "AI_CORE", None),
            ],
        ),
        (
            1,
            [
                ("Recorded", "Type", "MIX_AIV", 8),
                ("bare", "bare", "AI_CPU", None),
                (None, None, "AI_CPU", None),
                (None, None, "AI_CORE", None),
            ],
        ),
    ],
)
@with_scenario(five_kinds_of_launch)
def test_what_makes_a_task_an_op_depends_on_the_level(profile, expected):
    kernels = profile.rows(
        "SELECT name, op_type, core_type, block_count FROM kernels ORDER BY start_ns"
    )

    assert kernels == expected


def seven_tensors(scenario):
    shapes = [(8, 1024), (), (4, 0, 6), (-1, 3), (10, 20), (100,)]
    inputs = [Tensor(shape, "INT32") for shape in shapes]
    scenario.kernel("Many", 100, 10, inputs=inputs, outputs=[Tensor((2,), "DT_BF16", "FRACTAL_NZ")])


@with_scenario(seven_tensors)
def test_tensors_continue_over_records_and_keep_a_zero_inside_a_shape(profile):
    assert profile.rows(
        "SELECT role, position, shape, element_count FROM kernel_tensors ORDER BY 1, 2"
    ) == [
        ("input", 0, "8,1024", 8192),
        ("input", 1, "", 1),
        ("input", 2, "4,0,6", 0),
        ("input", 3, "-1,3", None),
        ("input", 4, "10,20", 200),
        ("input", 5, "100", 100),
        ("output", 0, "2", 2),
    ]
    assert profile.report("op_summary", "Input Shapes", "Output Data Types", "Output Formats") == [
        ('"8,1024;;4,0,6;4294967295,3;10,20;100"', "DT_BF16", "FRACTAL_NZ")
    ]


def nodes_with_details(scenario):
    for at, flag in ((100, 0), (200, 1), (300, 0xFFFF9EF6)):
        scenario.host.call("launch", at, at + 10, "node", "Conv")
        scenario.host.op("Conv", at + 1, "Conv2D", "AI_CORE", op_flag=flag)
        run_at(scenario, at + 5, "KERNEL_AICORE")
    scenario.host.record(
        host_layouts.NODE_ATTR_INFO, 102, attribute_hash=scenario.files.hash("groups:3")
    )
    scenario.host.record(
        host_layouts.TENSOR_INFO, 102, items=[{"format": 3 << 8 | 4, "data_type": 777}]
    )


@with_scenario(nodes_with_details)
def test_the_details_of_a_node(profile):
    assert profile.rows("""
        SELECT is_hf32_eligible, attributes, input_formats, input_data_types, execution_index
        FROM kernels ORDER BY start_ns
    """) == [
        (False, "groups:3", "FRACTAL_Z:3", "777", 0),
        (True, None, None, None, 1),
        (None, None, None, None, 2),
    ]


def block_counts_from_the_runtime(scenario):
    sizes = {"block_count": 20, "launch_flags": 0b11010}
    run_at(scenario, 100, "KERNEL_AICORE", "stated", data_length=40, **sizes)
    run_at(scenario, 200, "KERNEL_AICORE", "garbage", data_length=24, **sizes)


@with_scenario(block_counts_from_the_runtime)
def test_the_runtime_can_give_the_block_counts(profile):
    assert profile.rows(
        "SELECT name, block_count, mix_block_count FROM kernels ORDER BY start_ns"
    ) == [
        ("stated", 20, 40),
        ("garbage", None, None),
    ]
