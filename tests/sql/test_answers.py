"""Where the time went: the breakdown, the gaps, launches and top ops. Times are in microseconds."""

import random
from collections import Counter
from itertools import groupby

import pytest

from fixtures.faults import US, Worker, machine
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.pytorch import training
from fixtures.records import mstx
from opprof import etl
from opprof.etl.writer.host import Tensor
from opprof.etl.writer.launcher import CollectiveTask

PARTS = "compute_ns, overlapped_communication_ns, exposed_communication_ns, copy_ns, idle_ns"
OVERLAPS, CAUSES, GRAPH, UNNAMED, OPS, SKEWED, DRIFTING, BEHIND, *RANDOM = range(11)


def run(scenario, device, kind, start, duration, stream=2, launched=None, name="Op", **op):
    task, host = scenario.task(stream, device), scenario.thread(10 * device + stream)
    start, duration, launched = start * US, duration * US, launched and launched * US
    if kind == "kernel":
        scenario.kernel(name, start, duration, task, launched=launched, thread=host, **op)
    elif kind == "copy":
        scenario.copy(start, duration, task, 64, launched=start - 20 * (device + 1) * stream)
    else:
        scenario.collective(
            "hcom_allReduce_", start, [CollectiveTask("Memcpy", 0, duration)], task, thread=host
        )


def random_work(device):
    """Kinds, starts, durations and streams. Many begin or end together, and some take no time."""
    rng = random.Random(device)
    return [
        (kind, 9000 + 20 * turn + rng.randrange(8), rng.choice([0, 1, 2, 5, 12]), stream)
        for stream, kind in enumerate(["kernel", "kernel", "collective", "copy"], 2)
        for turn in range(25)
    ]


def graph(scenario):
    """It runs twice. The host is late for the second run, and copies within the first."""
    host = scenario.thread(99)
    host.event("ModelLoad", 100 * US, model=3)
    tasks = [
        scenario.launch(name, at * US, scenario.task(9, GRAPH), thread=host)
        for name, at in (("First", 110), ("Last", 120))
    ]
    host.event("ModelLoad", 200 * US, model=3)
    for start in (1000, 2000):
        execute = scenario.task(1, GRAPH)
        host.submit(execute, (start - 5) * US, "MODEL_EXECUTE")
        scenario.device.run(execute, (start - 2) * US, (start - 1) * US, "PLACE_HOLDER_SQE")
        scenario.execute(tasks[0], start * US, 100 * US)
        scenario.execute(tasks[1], (start + 400) * US, 100 * US)
    run(scenario, GRAPH, "copy", 1200, 10, stream=4)


def devices():
    scenario = machine(11, pid=1)
    run(scenario, OVERLAPS, "kernel", 100, 100, core="MIX_AIC")
    run(scenario, OVERLAPS, "kernel", 120, 20, stream=3)
    run(scenario, OVERLAPS, "collective", 170, 80, stream=8)
    run(scenario, OVERLAPS, "copy", 240, 30, stream=5)
    run(scenario, OVERLAPS, "kernel", 300, 10)
    scenario.device.run(scenario.task(6), 50 * US, 900 * US, "EVENT_WAIT_SQE")

    for name, launched, start in [
        ("A", 995, 1000), ("B", 1010, 1102), ("C", 1020, 1500), ("D", 2995, 3000), ("E", 3105, 4000)
    ]:  # fmt: skip
        run(scenario, CAUSES, "kernel", start, 100, launched=launched, name=name)
    host = scenario.thread(10 * CAUSES + 2)
    host.call("aclrtMemcpy", 1700 * US, 2900 * US)
    host.call("MemCopySync", 1710 * US, 2890 * US, "runtime")
    scenario.thread(98).call("aclrtProcessReport", 3050 * US, 5000 * US)
    mstx(scenario, "epoch", 1550 * US, 2990 * US)
    mstx(scenario, "next batch", 1650 * US, 2950 * US)

    graph(scenario)
    for start in (100, 300):
        scenario.execute(scenario.task(device=UNNAMED), start * US, 100 * US)

    worker = Worker(scenario, OPS)
    for duration in range(1, 101):
        worker.kernel("add", duration, op_type="Add", inputs=[Tensor((8 + 8 * (duration > 90),))])
    worker.kernel("add", 4950, op_type="Add", core="AI_CPU", counts=None)

    for start in (6000, 6110, 6220):
        run(scenario, SKEWED, "kernel", start, 100, launched=start - 45)
    # The device's clock gains 25 µs a second, and a launch takes 10. The last is queued for 60.
    for launched, start in [(7000, 7010), (20_000_000, 20_000_510), (20_000_200, 20_000_710)]:
        run(scenario, DRIFTING, "kernel", start, 100, launched=launched)
    run(scenario, DRIFTING, "kernel", 20_000_812, 100, launched=20_000_252)
    scenario.thread(10 * DRIFTING + 2).call("aclrtMalloc", 20_000_110 * US, 20_000_195 * US)
    for start in (20_000_000, 20_000_200):
        run(scenario, BEHIND, "kernel", start, 100, launched=start - 50_000)
    for device in RANDOM:
        for work in random_work(device):
            run(scenario, device, *work)
    return scenario


def steps():
    """The second step is launched while the first runs; the third begins with a pause."""
    scenario = machine(1, pid=2)
    for marked, launched, start in [
        (None, 90, 100),
        (300, 390, 400),
        (420, 430, 520),
        (700, 890, 900),
    ]:
        if marked:
            mstx(scenario, "step", marked * US)
        run(scenario, 0, "kernel", start, 100, launched=launched, name="Add")
    return scenario


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    db = folder / "profile.duckdb"
    etl.load(devices().write(folder / "devices"), db=db)
    etl.load(
        steps().write(folder / "steps"), db=db, step_marker="step", labels={"b": "2", "a": "1"}
    )
    torch = training()
    torch.torch.collect_garbage(6300, 8000)
    etl.load(torch.write(folder / "torch"), db=db)
    tuned = [Launch("Add_kernel", duration_ns=n * 20_000, start_ns=n * 10**9) for n in (1, 2, 3)]
    etl.load(write_launches(folder / "tuned", *tuned), db=db)
    with etl.connect(db) as connection:
        yield lambda query: connection.sql(query).fetchall()


def in_us(rows):
    return [tuple(value / US if isinstance(value, int) else value for value in row) for row in rows]


def on(rows, device, columns, view, order="start_ns"):
    where = f"run = 'devices' AND device_id = {device}"
    return in_us(rows(f"SELECT {columns} FROM {view} WHERE {where} ORDER BY {order}"))


def test_the_breakdown_counts_overlapping_work_once_and_a_wait_as_idle(rows):
    assert on(rows, OVERLAPS, f"offset_ns, duration_ns, {PARTS}", "time_breakdown") == [
        (100, 210, 70 + 10, 30, 50, 20, 30)
    ]


@pytest.mark.parametrize("device", RANDOM)
def test_the_breakdown_and_the_gaps_agree_with_looking_at_every_microsecond(rows, device):
    work = random_work(device)
    first, last = min(w[1] for w in work), max(w[1] + w[2] for w in work)

    def part(at):
        kinds = {kind for kind, start, duration, _ in work if start <= at < start + duration}
        if "kernel" in kinds:
            return 1 if "collective" in kinds else 0
        return 2 if "collective" in kinds else 3 if kinds else 4

    def stretch(at):
        return part(at) == 4, sum(start <= at for _, start, _, _ in work)

    counts = Counter(map(part, range(first, last)))
    runs = [(idle, list(times)) for (idle, _), times in groupby(range(first, last), stretch)]

    assert on(rows, device, PARTS, "time_breakdown") == [tuple(counts[n] for n in range(5))]
    assert on(rows, device, "offset_ns, duration_ns", "idle_gaps") == [
        (times[0], len(times)) for idle, times in runs if idle
    ]


def test_steps_share_out_the_time_and_a_pause_goes_to_the_step_that_the_host_had_begun(rows):
    breakdown = rows("""
        SELECT step_id::VARCHAR, offset_ns, duration_ns, idle_ns FROM time_breakdown
        WHERE run = 'steps' ORDER BY start_ns
    """)
    gaps = rows("""
        SELECT step_id::VARCHAR, gap.duration_ns FROM idle_gaps AS gap JOIN steps USING (step_key)
        WHERE run = 'steps' ORDER BY gap.start_ns
    """)

    assert in_us(breakdown) == [
        (None, 100, 200, 100), ("1", 300, 200, 100), ("2", 500, 200, 100), ("3", 700, 300, 200)
    ]  # fmt: skip
    assert in_us(gaps) == [("1", 200), ("2", 20), ("3", 280)]


def test_a_gap_has_its_cause_its_neighbours_and_what_the_host_did(rows):
    columns = "previous_name, next_name, duration_ns, cause, host_call, host_range"

    assert on(rows, CAUSES, columns, "idle_gaps") == [
        ("A", "B", 2, "dispatch", None, None),
        ("B", "C", 298, "device_wait", None, None),
        ("C", "D", 1400, "late_launch", "aclrtMemcpy", "next batch"),
        ("D", "E", 900, "device_wait", None, None),
    ]


def test_a_gaps_keys_lead_to_what_it_names(rows):
    found = rows("""
        SELECT previous.name, next.name, api_calls.name
        FROM idle_gaps AS gap
        JOIN tasks AS previous ON previous.task_key = previous_task_key
        JOIN tasks AS next ON next.task_key = next_task_key
        JOIN api_calls ON api_calls.api_call_key = host_api_call_key
        WHERE gap.device_id = 1
    """)

    assert found == [("C", "D", "aclrtMemcpy")]


def test_a_gap_inside_a_replay_is_never_blamed_on_a_launch(rows):
    assert on(rows, GRAPH, "next_name, cause", "idle_gaps") == [
        ("MEMCPY_ASYNC", "graph_replay"),
        ("Last", "graph_replay"),
        ("First", "late_launch"),
        ("Last", "graph_replay"),
    ]
    assert on(rows, GRAPH, "name", "launch_latency") == []


def test_a_kernel_whose_launch_is_lost_is_no_idle_time(rows):
    assert on(rows, UNNAMED, "compute_ns, idle_ns", "time_breakdown") == [(200, 100)]
    assert on(rows, UNNAMED, "cause", "idle_gaps") == [("unknown",)]


def test_a_steady_lag_between_the_clocks_does_not_hide_late_launches(rows):
    assert on(rows, SKEWED, "cause", "idle_gaps") == [("late_launch",)] * 2


def test_clocks_that_drift_hide_no_late_launch_and_make_no_queue(rows):
    assert on(rows, DRIFTING, "cause, host_call", "idle_gaps")[1:] == [
        ("late_launch", "aclrtMalloc"),
        ("dispatch", None),
    ]
    # Of the 510 µs of a launch, 30 could be its dispatch.
    assert on(
        rows, DRIFTING, "round(clock_skew_ns, -3), round(latency_ns, -3)", "launch_latency"
    ) == [(0, 10), (480, 30), (480, 30), (480, 80)]


def test_a_queue_that_never_empties_is_not_taken_for_drift(rows):
    assert on(rows, BEHIND, "clock_skew_ns, latency_ns", "launch_latency") == [(0, 50_000)] * 2
    assert on(rows, BEHIND, "cause", "idle_gaps") == [("device_wait",)]


def test_launch_latency_is_the_call_and_then_the_queue(rows):
    assert on(rows, CAUSES, "name, launch_ns, queue_ns, latency_ns", "launch_latency")[:3] == [
        ("A", 0.01, 4.99, 5),
        ("B", 0.01, 91.99, 92),
        ("C", 0.01, 479.99, 480),
    ]


def test_top_ops_have_percentiles_and_name_their_denominator(rows):
    columns = "op, core_type, total_ns, min_ns, p50_ns, p99_ns, max_ns, all_kernels_ns"

    assert on(rows, OPS, f"{columns}, all_kernels_ratio", "top_ops", "position") == [
        ("Add", "AI_CORE", 5050, 1, 50, 99, 100, 10_000, 0.505),
        ("Add", "AI_CPU", 4950, 4950, 4950, 4950, 4950, 10_000, 0.495),
    ]


def test_op_history_follows_a_kernel_through_runs_shapes_and_kinds_of_capture(rows):
    history = rows("""
        SELECT run, kind, labels, input_shapes, execution_count, p50_ns // 1000 FROM op_history
        WHERE kernel_name = 'Add_kernel' AND core_type <> 'AI_CPU' ORDER BY run, p50_ns
    """)

    assert history == [
        ("devices", "system", None, "8", 90, 45),
        ("devices", "system", None, "16", 10, 95),
        ("steps", "system", "a=1, b=2", None, 4, 100),
        ("tuned", "operator", None, None, 3, 40),
    ]


def test_a_pytorch_capture_has_its_steps_and_names_the_range_that_filled_a_gap(rows):
    gaps = rows("SELECT next_name, host_range FROM idle_gaps WHERE run = 'torch' ORDER BY start_ns")
    steps = rows("SELECT step_id FROM time_breakdown WHERE run = 'torch' ORDER BY start_ns")

    assert gaps == [
        ("Relu", "ProfilerStep#8"),
        ("MatMulGrad", "AddmmBackward0"),
        ("MEMCPY_ASYNC", "aten::copy_"),
        ("Sum", "garbage collection"),
    ]
    assert steps == [(7,), (8,), (None,)]
