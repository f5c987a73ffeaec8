"""Where the time went: the breakdown, the gaps, launches and top ops. Times are in microseconds."""

import random
from collections import Counter
from itertools import groupby

import pytest

from fixtures.aicpu import KERNEL_STREAM, AicpuHop, aicpu_group, fused_op
from fixtures.pytorch import training
from fixtures.scenario_writer import PyTorchScenario
from opprof.etl.writer.launcher import CollectiveTask
from tests.core_rows import US, core_rows
from tests.scenarios import with_scenario

PARTS = "compute_ns, overlapped_communication_ns, exposed_communication_ns, copy_ns, idle_ns"


def in_us(rows):
    return [tuple(value / US if isinstance(value, int) else value for value in row) for row in rows]


def select(profile, columns, view, order="start_ns"):
    return in_us(profile.rows(f"SELECT {columns} FROM {view} ORDER BY {order}"))


@core_rows
def overlaps(device):
    device.kernel(at=100, duration=100)
    device.kernel(at=120, duration=20)
    device.collective(at=170, wait=0, transfer=80)
    device.copy(at=240, duration=30)
    device.kernel(at=300, duration=10)
    device.task("wait", at=50, duration=850)


@with_scenario(overlaps)
def test_the_breakdown_counts_overlapping_work_once_and_a_wait_as_idle(profile):
    assert select(profile, f"offset_ns, duration_ns, {PARTS}", "time_breakdown") == [
        (100, 210, 70 + 10, 30, 50, 20, 30)
    ]


def random_work(seed):
    """Kinds, starts and durations. Many begin or end together, and some take no time."""
    rng = random.Random(seed)
    return [
        (kind, 9000 + 20 * turn + rng.randrange(8), rng.choice([0, 1, 2, 5, 12]))
        for kind in ("kernel", "kernel", "collective", "copy")
        for turn in range(25)
    ]


@core_rows
def random_devices(capture):
    for device in capture.devices(3):
        for kind, start, duration in random_work(device.id):
            if kind == "kernel":
                device.kernel(at=start, duration=duration)
            elif kind == "copy":
                device.copy(at=start, duration=duration)
            else:
                device.collective(at=start, wait=0, transfer=duration)


@pytest.mark.parametrize("device", range(3))
@with_scenario(random_devices)
def test_the_breakdown_and_the_gaps_agree_with_looking_at_every_microsecond(profile, device):
    work, own = random_work(device), f"WHERE device_id = {device}"
    first, last = min(w[1] for w in work), max(w[1] + w[2] for w in work)

    def part(at):
        kinds = {kind for kind, start, duration in work if start <= at < start + duration}
        if "kernel" in kinds:
            return 1 if "collective" in kinds else 0
        return 2 if "collective" in kinds else 3 if kinds else 4

    def stretch(at):
        return part(at) == 4, sum(start <= at for _, start, _ in work)

    counts = Counter(map(part, range(first, last)))
    runs = [(idle, list(times)) for (idle, _), times in groupby(range(first, last), stretch)]

    assert select(profile, PARTS, f"time_breakdown {own}") == [tuple(counts[n] for n in range(5))]
    assert select(profile, "offset_ns, duration_ns", f"idle_gaps {own}") == [
        (times[0], len(times)) for idle, times in runs if idle
    ]


@core_rows
def steps(capture):
    """The second step is launched while the first runs; the third begins with a pause."""
    capture.step_marker, device = "step", capture.device()
    for marked in (300, 420, 700):
        capture.marker("step", marked)
    for launched, start in [(90, 100), (390, 400), (430, 520), (890, 900)]:
        device.kernel(at=start, duration=100, launched=launched)


@with_scenario(steps)
def test_steps_share_out_the_time_and_a_pause_goes_to_the_step_that_the_host_had_begun(profile):
    columns = "step_id::VARCHAR, offset_ns, duration_ns, idle_ns"
    gaps = profile.rows("""
        SELECT step_id::VARCHAR, gap.duration_ns FROM idle_gaps AS gap JOIN steps USING (step_key)
        ORDER BY gap.start_ns
    """)

    assert select(profile, columns, "time_breakdown") == [
        (None, 100, 200, 100), ("1", 300, 200, 100), ("2", 500, 200, 100), ("3", 700, 300, 200)
    ]  # fmt: skip
    assert in_us(gaps) == [("1", 200), ("2", 20), ("3", 280)]


@core_rows
def backlog(capture):
    """The host begins the first step at 150, and the device has earlier work until 400."""
    capture.step_marker, device = "step", capture.device()
    capture.marker("step", 150)
    for launched, start in [(90, 100), (95, 200), (99, 300), (160, 420)]:
        device.kernel(at=start, duration=100, launched=launched)


@with_scenario(backlog)
def test_work_that_was_launched_before_the_first_step_is_not_its_time(profile):
    columns = "step_id::VARCHAR, offset_ns, duration_ns, idle_ns"

    assert select(profile, columns, "time_breakdown") == [(None, 100, 300, 0), ("1", 400, 120, 20)]


@core_rows
def causes(capture):
    device = capture.device()
    for name, launched, start in [
        ("A", 995, 1000), ("B", 1010, 1102), ("C", 1020, 1500), ("D", 2995, 3000), ("E", 3105, 4000)
    ]:  # fmt: skip
        device.kernel(name, at=start, duration=100, launched=launched)
    capture.call("aclrtMemcpy", 1700, 2900)
    capture.call("MemCopySync", 1710, 2890)
    capture.call("aclrtProcessReport", 3050, 5000, thread=98)
    capture.marker("epoch", 1550, 2990)
    capture.marker("next batch", 1650, 2950)


@with_scenario(causes)
def test_a_gap_has_its_cause_its_neighbours_and_what_the_host_did(profile):
    columns = "previous_name, next_name, duration_ns, cause, host_call, host_range"

    assert select(profile, columns, "idle_gaps") == [
        ("A", "B", 2, "dispatch", None, None),
        ("B", "C", 298, "device_wait", None, None),
        ("C", "D", 1400, "late_launch", "aclrtMemcpy", "next batch"),
        ("D", "E", 900, "device_wait", None, None),
    ]


@with_scenario(causes)
def test_a_gaps_keys_lead_to_what_it_names(profile):
    assert profile.rows("""
        SELECT previous.name, next.name, api_calls.name
        FROM idle_gaps AS gap
        JOIN tasks AS previous ON previous.task_key = previous_task_key
        JOIN tasks AS next ON next.task_key = next_task_key
        JOIN api_calls ON api_calls.api_call_key = host_api_call_key
    """) == [("C", "D", "aclrtMemcpy")]


@with_scenario(causes)
def test_launch_latency_is_the_call_and_then_the_queue(profile):
    assert select(profile, "name, launch_ns, queue_ns, latency_ns", "launch_latency")[:3] == [
        ("A", 1, 4, 5),
        ("B", 1, 91, 92),
        ("C", 1, 479, 480),
    ]


@core_rows
def steady_lag(device):
    for start in (6000, 6110, 6220):
        device.kernel(at=start, duration=100, launched=start - 45)


@with_scenario(steady_lag)
def test_a_steady_lag_between_the_clocks_does_not_hide_late_launches(profile):
    assert select(profile, "cause", "idle_gaps") == [("late_launch",)] * 2


@core_rows
def drift(device):
    """The device's clock gains 25 µs a second, and a launch takes 10. The last is queued for 60."""
    device.kernel(at=7010, duration=100, launched=7000)
    for launched, start in [(0, 510), (200, 710), (252, 812)]:
        device.kernel(at=20_000_000 + start, duration=100, launched=20_000_000 + launched)
    device.capture.call("aclrtMalloc", 20_000_110, 20_000_195)


@with_scenario(drift)
def test_clocks_that_drift_hide_no_late_launch_and_make_no_queue(profile):
    assert select(profile, "cause, host_call", "idle_gaps")[1:] == [
        ("late_launch", "aclrtMalloc"),
        ("dispatch", None),
    ]
    # Of the 510 µs of a launch, 30 could be its dispatch.
    assert select(profile, "round(clock_skew_ns, -3), round(latency_ns, -3)", "launch_latency") == [
        (0, 10), (480, 30), (480, 30), (480, 80)
    ]  # fmt: skip


@core_rows
def long_queue(device):
    for start in (20_000_000, 20_000_200):
        device.kernel(at=start, duration=100, launched=start - 50_000)


@with_scenario(long_queue)
def test_a_queue_that_never_empties_is_not_taken_for_drift(profile):
    assert select(profile, "clock_skew_ns, latency_ns", "launch_latency") == [(0, 50_000)] * 2
    assert select(profile, "cause", "idle_gaps") == [("device_wait",)]


@core_rows
def additions(device):
    for duration in range(1, 101):
        shape = "8" if duration <= 90 else "16"
        device.kernel("add", duration, op_type="Add", kernel_name="Add_kernel", input_shapes=shape)
    device.kernel("add", 4950, "AI_CPU", op_type="Add", kernel_name="Add_kernel")


@with_scenario(additions)
def test_top_ops_have_percentiles_and_name_their_denominator(profile):
    columns = "op, core_type, total_ns, min_ns, p50_ns, p99_ns, max_ns, all_kernels_ns"

    assert select(profile, f"{columns}, all_kernels_ratio", "top_ops", order="position") == [
        ("Add", "AI_CORE", 5050, 1, 50, 99, 100, 10_000, 0.505),
        ("Add", "AI_CPU", 4950, 4950, 4950, 4950, 4950, 10_000, 0.495),
    ]


@core_rows
def labelled(capture):
    capture.labels = {"b": "2", "a": "1"}
    capture.device().kernels(4, name="Add", duration=100, kernel_name="Add_kernel")


@core_rows
def tuned(run):
    capture, kernel = run.operator_capture(), {"kernel_name": "Add_kernel", "kernel_type": "vector"}
    for duration in (20, 40, 60):
        capture.numbered("launches", "launch_number", duration_ns=duration * US, **kernel)


@with_scenario(additions, labelled, tuned)
def test_op_history_follows_a_kernel_through_runs_shapes_and_kinds_of_capture(profiles):
    history = """
        SELECT kind, labels, input_shapes, execution_count, p50_ns // 1000 FROM op_history
        WHERE kernel_name = 'Add_kernel' AND core_type <> 'AI_CPU' ORDER BY p50_ns
    """

    assert [run.rows(history) for run in profiles] == [
        [("system", None, "8", 90, 45), ("system", None, "16", 10, 95)],
        [("system", "a=1, b=2", None, 4, 100)],
        [("operator", None, None, 3, 40)],
    ]


# The rest are about what a source makes of its records, so they start from bytes, in ns.


def every_kind_of_task(scenario):
    """The records of `overlaps`, with a mix kernel and an all-reduce, which have sub-tasks."""
    scenario.kernel("Mix", 100, 100, core="MIX_AIC")
    scenario.kernel("Add", 120, 20, scenario.task(3), launched=90)
    scenario.collective("hcom_allReduce_", 170, [CollectiveTask("Memcpy", 0, 80)])
    scenario.copy(240, 30, scenario.task(5), 64)
    scenario.kernel("Add", 300, 10)
    scenario.device.run(scenario.task(6), 50, 900, "EVENT_WAIT_SQE")


@with_scenario(every_kind_of_task)
def test_each_kind_of_record_has_its_part_of_the_breakdown(profile):
    assert profile.rows(f"SELECT offset_ns, duration_ns, {PARTS} FROM time_breakdown") == [
        (100, 210, 70 + 10, 30, 50, 20, 30)
    ]


def graph(scenario):
    """It runs twice. The host is late for the second run, and copies within the first."""
    host = scenario.thread(99)
    host.event("ModelLoad", 100 * US, model=3)
    first = scenario.launch("First", 110 * US, scenario.task(9), thread=host)
    last = scenario.launch("Last", 120 * US, scenario.task(9), thread=host)
    host.event("ModelLoad", 200 * US, model=3)
    for start in (1000, 2000):
        execute = scenario.task(1)
        host.submit(execute, (start - 5) * US, "MODEL_EXECUTE")
        scenario.device.run(execute, (start - 2) * US, (start - 1) * US, "PLACE_HOLDER_SQE")
        scenario.execute(first, start * US, 100 * US)
        scenario.execute(last, (start + 400) * US, 100 * US)
    scenario.copy(1200 * US, 10 * US, scenario.task(4), 64)


@with_scenario(graph)
def test_a_gap_inside_a_replay_is_never_blamed_on_a_launch(profile):
    assert select(profile, "next_name, cause", "idle_gaps") == [
        ("MEMCPY_ASYNC", "graph_replay"),
        ("Last", "graph_replay"),
        ("First", "late_launch"),
        ("Last", "graph_replay"),
    ]
    assert select(profile, "name", "launch_latency") == []


def lost_launches(scenario):
    for start in (100, 300):
        scenario.execute(scenario.task(), start, 100)


@with_scenario(lost_launches)
def test_a_kernel_whose_launch_is_lost_is_no_idle_time(profile):
    assert profile.rows("SELECT compute_ns, idle_ns FROM time_breakdown") == [(200, 100)]
    assert profile.column("SELECT cause FROM idle_gaps") == ["unknown"]


def training_with_a_collection():
    scenario = training()
    scenario.torch.collect_garbage(6300, 8000)
    return scenario


@with_scenario(training_with_a_collection)
def test_a_pytorch_capture_has_its_steps_and_names_the_range_that_filled_a_gap(profile):
    assert select(profile, "next_name, host_range", "idle_gaps") == [
        ("Relu", "ProfilerStep#8"),
        ("MatMulGrad", "AddmmBackward0"),
        ("MEMCPY_ASYNC", "aten::copy_"),
        ("Sum", "garbage collection"),
    ]
    assert profile.column("SELECT step_id FROM time_breakdown ORDER BY start_ns") == [7, 8, None]


def server(stream):
    """One operator launches a product, for 300 µs, and beside it an AI CPU kernel, for 800."""
    scenario, start = PyTorchScenario(), 1000 * US
    aicpu_group(scenario)
    scenario.torch.range("npu::mm_all_reduce", 700, 800)
    scenario.torch.queue("aclnnMatmulAllReduce", 1, (750, 760), (850, start))
    scenario.kernel("Matmul", start, 300 * US, launched=900, core="AI_CORE")
    hops = [AicpuHop("Memcpy", 100 * US, 600 * US)] if stream == KERNEL_STREAM else []
    fused_op(scenario, start, 800 * US, hops, name="Server", kernel=scenario.task(stream))
    return scenario


@pytest.mark.parametrize(
    ("stream", "computing", "device_time", "fallbacks"),
    [(KERNEL_STREAM, 300, 300, []), (3, 800, 300 + 800, ["MatmulAllReduce"])],
    ids=["a helper on the group's stream", "compute on another"],
)
@with_scenario(server)
def test_an_ai_cpu_kernel_has_one_role_in_every_answer(profile, computing, device_time, fallbacks):
    computed = "SELECT compute_ns + overlapped_communication_ns FROM time_breakdown"
    operator = "SELECT device_ns FROM torch_ops WHERE name = 'npu::mm_all_reduce'"
    blamed = "SELECT subject FROM findings WHERE rule = 'aicpu_fallback'"

    assert profile.column(computed) == [computing * US]
    assert profile.column(operator) == [device_time * US]
    assert profile.column(blamed) == fallbacks
    # `top_ops` adds up the rows of `kernels`, whatever their role.
    assert select(profile, "op, core_type, total_ns", "top_ops", order="position") == [
        ("MatmulAllReduce", "AI_CPU", 800),
        ("Matmul", "AI_CORE", 300),
    ]
