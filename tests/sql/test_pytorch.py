"""From a line of the model to its kernels. `fixtures.pytorch.training` has the timeline."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from fixtures.pytorch import AUTOGRAD, older_tracer, training, training_with_resources
from fixtures.scenario_writer import PyTorchScenario
from opprof import etl
from opprof.etl.writer.files import Machine
from opprof.etl.writer.framework import ALLOCATE, BACKWARD, DEQUEUE, ENQUEUE
from tests.scenarios import with_scenario

CASE = Path(os.environ.get("OPPROF_CASES", "no cases"), "pytorch/train-level1")
CUBE, TOTAL = "Device Total Duration With AICore(us)", "Device Total Duration(us)"


def tangle():
    """Ranges of three threads that overlap anyhow: name, thread, start and end, in file order."""
    rng = random.Random(1)
    starts = [rng.randrange(1000, 9000) for _ in range(900)]
    lengths = [rng.choice([0, 3, 10, 10, 40, 200, 6000]) for _ in starts]
    spans = sorted(zip(starts, lengths, strict=True), key=sum)
    return [(f"r{n}", rng.randint(1, 3), at, at + length) for n, (at, length) in enumerate(spans)]


def tangled():
    scenario = PyTorchScenario(Machine(pid=20))
    for name, thread, start, end in tangle():
        scenario.torch.range(name, start, end, thread=thread)
    return scenario


def awkward():
    scenario = PyTorchScenario(Machine(pid=30, level=0))
    torch, queue_thread = scenario.torch, scenario.torch.queue_thread
    torch.range("=first", 100, 200)
    torch.queue("op", 1, (110, 120), (300, 400))
    scenario.kernel("First", 400, 10, launched=350)
    # The end of the second dequeue and the start of the third are lost.
    for name, number, at in (("second", 2, 210), (b"third\xff", 3, 260)):
        torch.range(name, at, at + 40)
        torch.mark(ENQUEUE, "op", at + 10, 0, 30)
        torch.mark(ENQUEUE + 1, "op", at + 20, number, 30)
    torch.mark(DEQUEUE, "op", 500, 2, queue_thread)
    torch.mark(DEQUEUE + 1, "op", 800, 3, queue_thread)
    scenario.kernel("Second", 600, 10, launched=550)
    # So are the end of one enqueue and the start of the next.
    torch.range("neighbour", 7000, 7050)
    torch.mark(ENQUEUE, "next", 7010, 0, 30)
    torch.range("fourth", 7100, 7150)
    torch.mark(ENQUEUE + 1, "next", 7120, 4, 30)
    torch.mark(DEQUEUE, "next", 7200, 4, queue_thread)
    torch.mark(DEQUEUE + 1, "next", 7300, 4, queue_thread)
    scenario.kernel("Fourth", 7300, 10, launched=7250)
    # And all the marks of the fifth entry.
    torch.range("fifth", 7400, 7600)
    scenario.kernel("Fifth", 7600, 10, launched=7500)
    for device in (0, 1):
        torch.memory(ALLOCATE, 7410 + device, 0x1000, 512, 512, device_index=device)
    torch.range("backwards in time", 900, 800)
    torch.range("waiting", 1000, 5000, is_async=True)
    # Recomputation gives the autograd thread a forward range with the same number.
    for number in (1, 2):
        torch.range(
            f"forward {number}", 1000 + 100 * number, 1050 + 100 * number, sequence_number=number
        )
        backward = {"thread": AUTOGRAD, "scope": BACKWARD, "sequence_number": number}
        torch.range(
            f"backward {number}",
            3000 - 100 * number,
            3050 - 100 * number,
            forward_thread=1,
            **backward,
        )
    torch.range("recomputed", 2000, 2050, thread=AUTOGRAD, sequence_number=2)
    torch.call("returned", None, 6000)
    torch.call("open", 6100, None)
    torch.call("inner", 6200, 6300)
    return scenario


def older_framework_alone(folder):
    older = training(pid=10, release="B", host_hz=100_000_000)
    older_tracer(older.torch)
    shutil.rmtree(older.write(folder) / "PROF_000001")


def with_graph_engine(folder):
    training_with_resources(40).write(folder / f"engine{'x' * 70}_ascend_pt")


def synthetic(folder):
    etl.synth(folder, scenario="training", steps=2, host_stall=2, pytorch=True)


EVERY_CAPTURE = training, older_framework_alone, tangled, awkward, synthetic


@with_scenario(training)
def test_the_capture_has_its_rank_versions_and_groups(profile):
    assert profile.rows("SELECT kind, rank, world_size, torch_npu_version FROM captures") == [
        ("pytorch", 1, 2, "2.14.0")
    ]
    assert profile.rows("SELECT group_name, role, ranks FROM parallel_groups") == [
        ("world", "default_group", "0,1")
    ]
    assert profile.rows("SELECT offset_ns, duration_ns FROM garbage_collections") == [(7100, 800)]
    assert profile.rows("FROM load_issues") == []


@with_scenario(training)
def test_a_task_has_the_operator_and_the_step_that_queued_it(profile):
    query = "SELECT torch_op, step_id FROM {} t LEFT JOIN steps USING (step_key) ORDER BY t.end_ns"

    assert profile.rows(query.format("kernels")) == [
        ("aten::addmm", 7),
        ("aten::relu", 7),
        ("aten::mm", 8),
        ("aten::sum", None),
    ]
    assert profile.rows(query.format("collectives")) == [("c10d::allreduce_", 8)]
    assert profile.rows("SELECT found_count FROM coverage WHERE measure LIKE '%torch_op'") == [(4,)]


@with_scenario(training)
def test_ranges_nest_on_their_own_thread(profile):
    rows = profile.rows("""
        SELECT op.name, parent.name, op.depth, op.self_ns, op.device_ns, op.self_device_ns
        FROM torch_ops op
        LEFT JOIN torch_ops parent ON op.parent_torch_op_key = parent.torch_op_key
    """)

    assert set(rows) >= {
        ("ProfilerStep#7", None, 0, 1100, 500, 0),
        ("aten::addmm", "ProfilerStep#7", 1, 410, 400, 0),
        ("aclnnAddmm", "aten::addmm", 2, 100, 400, 400),
        ("autograd::engine::evaluate_function: AddmmBackward0", None, 0, 200, 800, 0),
        ("sync", "ProfilerStep#8", 1, 1150, 550, 0),
        ("aten::copy_", "sync", 2, 150, 50, 50),
    }


@with_scenario(training)
def test_the_backward_pass_has_the_module_and_the_line_of_the_forward_pass(profile):
    assert profile.rows("""
        SELECT module, source_line, is_backward, sum(self_device_ns) FROM torch_ops
        WHERE module IS NOT NULL GROUP BY ALL ORDER BY ALL
    """) == [
        ("Block_0", "model.py(6): forward", False, 100),
        ("Block_0/Linear_0", "model.py(5): forward", False, 400),
        ("Block_0/Linear_0", "model.py(5): forward", True, 800),
    ]


@with_scenario(training)
def test_python_calls_and_annotations_have_what_they_launched(profile):
    assert profile.rows(
        "SELECT name, kind, depth, self_ns, device_ns FROM python_calls ORDER BY 3"
    ) == [
        ("train.py(2): main", "function", 0, 490, 500),
        ("Block_0", "module", 1, 650, 500),
        ("Linear_0", "module", 2, 130, 400),
        ("<built-in function linear>", "builtin", 3, 620, 400),
    ]
    assert profile.rows(
        "SELECT name, kernel_duration_ns FROM markers ORDER BY start_ns LIMIT 1"
    ) == [("ProfilerStep#7", 500)]


@with_scenario(training)
def test_a_block_has_the_operator_that_wanted_it(profile):
    assert profile.rows("""
        SELECT name, allocator, size_bytes, duration_ns, is_held_at_peak FROM allocations
        ORDER BY start_ns
    """) == [
        ("aten::addmm", "caching", 2048, None, True),
        ("aten::relu", "caching", 1024, 480, True),
        ("aten::addmm", "workspace", 512, 60, True),
        ("aten::sum", "caching", 512, None, False),
    ]


@with_scenario(awkward)
def test_the_blocks_of_a_device_that_was_not_profiled_stay_apart(profile):
    query = "SELECT device_id, is_held_at_peak FROM allocations ORDER BY 1"

    assert profile.rows(query) == [(0, True), (1, True)]


@with_scenario(training, older_framework_alone)
def test_an_old_framework_folder_alone_has_the_same_ranges_by_its_own_clock(profiles):
    whole, alone = profiles
    query = "SELECT name, depth, start_ns, offset_ns, self_ns, step_id FROM torch_ops ORDER BY ALL"

    assert alone.rows(query) == whole.rows(query)
    assert alone.rows("SELECT code FROM load_issues") == [("prof_missing",)]
    assert alone.rows("SELECT module FROM torch_ops WHERE name = 'aten::mm'") == [("Block_0",)]


@with_scenario(awkward)
def test_lost_marks_give_no_kernel_to_a_neighbour(profile):
    assert profile.rows("SELECT name, torch_op FROM kernels ORDER BY 1") == [
        ("Fifth", None),
        ("First", "=first"),
        ("Fourth", "fourth"),
        ("Second", None),
    ]
    assert profile.rows("SELECT code, record_count FROM load_issues ORDER BY 1") == [
        ("garbled_records", 1),
        ("kernels_without_marks", 2),
        ("queue_marks_lost", 2),
        ("text_not_utf8", 1),
    ]


def ranges_that_end_early():
    scenario = PyTorchScenario(Machine(level=0))
    scenario.torch.range("kept", 100, 200)
    for number, at in enumerate((110, 1110), 1):
        scenario.torch.queue("op", number, (at, at + 10), (at + 200, at + 300))
        scenario.kernel("Add", at + 300, 10, launched=at + 250)
    return scenario


@with_scenario(ranges_that_end_early)
def test_ranges_that_end_before_the_queued_kernels_are_reported(profile):
    assert profile.issues == [("warning", "kernels_after_ranges", 1)]


@with_scenario(awkward)
def test_recomputation_and_asynchronous_ranges_mislead_no_link(profile):
    query = """
        SELECT op.name, forward.name, forward.depth FROM torch_ops op
        JOIN torch_ops forward ON op.forward_torch_op_key = forward.torch_op_key ORDER BY 1
    """

    assert profile.rows(query) == [("backward 1", "forward 1", 0), ("backward 2", "forward 2", 0)]


@with_scenario(awkward)
def test_a_return_without_a_call_is_ignored_and_an_open_call_ends_with_its_thread(profile):
    query = "SELECT name, depth, duration_ns FROM python_calls ORDER BY 2"

    assert profile.rows(query) == [("open", 0, 200), ("inner", 1, 100)]


@with_scenario(tangled)
def test_any_tangle_of_ranges_nests_as_a_search_would_have_it(profile):
    last_first = tangle()[::-1]
    ordered = sorted(last_first, key=lambda span: (span[2], -span[3]))
    expected = set()
    for n, (name, thread, start, _) in enumerate(ordered):
        around = [other for other, own, _, end in ordered[:n] if own == thread and end > start]
        expected.add((name, around[-1] if around else None, len(around)))

    query = """
        SELECT op.name, parent.name, op.depth FROM torch_ops op
        LEFT JOIN torch_ops parent ON op.parent_torch_op_key = parent.torch_op_key
    """
    assert set(profile.rows(query)) == expected
    assert profile.rows("SELECT min(self_ns) FROM torch_ops") == [(0,)]


@with_scenario(tangled)
def test_operator_details_has_the_vendors_tree_of_any_tangle(profile):
    stack, self_ns = [], {}
    for name, _, start, end in sorted(tangle(), key=lambda span: span[2]):
        while stack and stack[-1][1] < start:
            stack.pop()
        if stack:
            self_ns[stack[-1][0]] -= end - start
        self_ns[name] = end - start
        stack.append((name, end))

    rows = profile.report("pytorch/operator_details", "Name", "Host Self Duration(us)")

    assert [(name, round(float(us) * 1000)) for name, us in rows] == list(self_ns.items())


@with_scenario(training)
def test_operator_details_counts_other_threads_and_no_launch_outside_the_queue(profile):
    rows = profile.report("pytorch/operator_details", "Name", "Input Shapes", TOTAL, CUBE)

    assert rows[0] == ("aten::addmm", "8,16;\r\n16,4;\r\n", "0.4", "0.4")
    assert {("sync", "", "0.5", "0"), ("aten::copy_", "", "0", "0")} <= set(rows)


@with_scenario(training)
def test_the_vendors_steps_go_by_device_time(profile):
    assert profile.report("pytorch/kernel_details", "Step Id", "Accelerator Core") == [
        ("7", "AI_CORE"),
        ("7", "AI_VECTOR_CORE"),
        ("8", "AI_CORE"),
        ("8", "COMMUNICATION"),
        ("", "AI_VECTOR_CORE"),
    ]
    columns = ("Step", "Computing", "Overlapped", "Communication", "Stage", "Preparing")
    assert profile.report("pytorch/step_trace_time", *columns) == [
        ("7", "0.5", "0", "0", "0.6", "2.2"),
        ("8", "0.8", "0.08", "0.5", "3.7", "1.65"),
    ]


@with_scenario(awkward)
def test_level_0_has_the_short_kernel_details_and_text_stays_text(profile):
    header = profile.file("pytorch/kernel_details").read_bytes().split(b"\n")[0]
    names = profile.report("pytorch/operator_details", "Name")

    assert header.startswith(b"Device_id,Name,Type,Accelerator Core,Start Time(us),")
    assert header.endswith(b",Output Formats\r")
    assert names[:3] == [("'=first",), ("second",), ("N/A",)]


@with_scenario(with_graph_engine)
def test_a_long_folder_name_keeps_its_ending(profile):
    assert profile.file("pytorch/kernel_details").parents[1].name == f"engine{'x' * 56}_ascend_pt"


@with_scenario(with_graph_engine)
def test_the_memory_reports_have_pytorchs_rows_and_the_graph_engines(profile):
    columns = ("Name", "Size(KB)", "Duration(us)", "Active Duration(us)")
    blocks = profile.report("pytorch/operator_memory", *columns)
    records = profile.report("pytorch/memory_record", "Component", "Total Allocated(MB)")

    assert blocks[:3] == [
        ("aten::empty", "2.0", "", ""),
        ("aten::relu", "1.0", "0.480\t", "0.580\t"),
        ("aten::addmm", "0.5", "0.060\t", ""),
    ]
    assert blocks[-1][0].startswith("cann::")
    assert records[0] == ("APP", "")
    latest = {"PTA": 0, "GE": 0}
    for component, megabytes in records:
        if component in latest:
            latest[component] = float(megabytes)
        elif component == "PTA+GE":
            assert float(megabytes) == pytest.approx(sum(latest.values()))
    assert {component for component, _ in records} == {"APP", "PTA", "GE", "PTA+GE", "WORKSPACE"}


@with_scenario(*EVERY_CAPTURE)
def test_every_capture_can_be_exported(profiles):
    for profile in profiles:
        assert "pytorch/operator_details" in {file.report for file in profile.export().files}


@with_scenario(*EVERY_CAPTURE)
@pytest.mark.parametrize(
    "position", range(5), ids=["whole", "alone", "tangled", "awkward", "synth"]
)
def test_perfetto_keeps_every_span_and_arrow(profiles, position, assert_imports_whole):
    assert_imports_whole(profiles[position].file("pytorch/trace_view"))


@with_scenario(training)
def test_the_three_kinds_of_arrow_join_the_right_spans(profile, perfetto):
    trace = profile.file("pytorch/trace_view")

    arrows = perfetto(
        trace,
        "SELECT a.name, b.name FROM flow JOIN slice a ON a.id = slice_out "
        "JOIN slice b ON b.id = slice_in",
    )

    assert set(arrows) >= {
        ("Enqueue@aclnnAddmm", "Dequeue@aclnnAddmm"),
        ("aten::addmm", "AddmmBackward0"),
        ("aclnnAddmm", "MatMul"),
    }
    assert profile.rows("SELECT count(*) FROM trace_events") == [
        (len(json.loads(trace.read_text())),)
    ]


@with_scenario(synthetic)
def test_synth_writes_a_job_in_which_all_is_linked(profile):
    assert profile.rows("FROM load_issues") == []
    assert profile.rows("SELECT count(*), count(torch_op), count(step_key) FROM kernels") == [
        (78, 78, 78)
    ]
    assert profile.rows("SELECT duration_ns // 1000000 FROM garbage_collections") == [(50,)]
    assert profile.rows("SELECT count(DISTINCT module) FROM torch_ops WHERE is_backward") == [(16,)]


@with_scenario(training, step_marker="syn?")
def test_a_step_marker_can_name_a_range_and_a_trace_can_be_cut_to_it(profile):
    trace = profile.file("pytorch/trace_view", steps=1, lanes="Python")

    assert profile.rows("SELECT source, kernel_count FROM steps") == [("torch_op", 1)]
    spans = {event["name"] for event in json.loads(trace.read_text()) if event["ph"] == "X"}
    assert "aten::sum" in spans
    assert not spans & {"aten::addmm", "Sum", "GC"}


def reference_case(folder):
    (capture,) = (CASE / "capture").iterdir()
    return shutil.copytree(capture, folder)


def in_layout(older):
    def write(folder):
        shutil.rmtree(reference_case(folder) / "FRAMEWORK")
        shutil.copytree(
            CASE / "reference/older-layouts" / older / "FRAMEWORK", folder / "FRAMEWORK"
        )

    return write


@pytest.mark.skipif("OPPROF_CASES" not in os.environ, reason="set OPPROF_CASES")
@with_scenario(reference_case, in_layout("A"), in_layout("D"), strict=True)
def test_the_older_layouts_of_the_reference_case_give_the_same_operators(profiles):
    query = """
        SELECT name, start_ns, self_ns, device_ns, input_shapes, call_stack, is_backward
        FROM torch_ops ORDER BY ALL
    """

    results = [profile.rows(query) for profile in profiles]

    assert results[0]
    assert results[1:] == [results[0]] * 2
