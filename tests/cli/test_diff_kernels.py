"""`diff` for a kernel's author: lone kernels, iterations, and work that differs."""

import json

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.scenario_writer import Scenario
from fixtures.stepped import US
from opprof import etl
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Tensor
from opprof.etl.writer.launcher import Counts

MIB = 2**20


def benchmark(calls, pid, elements=4096):
    """Each call is a name and its µs, and may have a shape. The vector unit works for 5 µs."""
    scenario, now = Scenario(Machine(pid=pid)), 100 * US
    for name, us, *shape in calls:
        tensors = [Tensor(tuple(shape) or (elements,))]
        counts = Counts(us * US, [min(us, 5) * US])
        scenario.kernel(name, now, us * US, inputs=tensors, outputs=tensors, counts=counts)
        now += (us + 10) * US
    return scenario


def launch(name="Add", us=100, blocks=2, read=64 * MIB, written=32 * MIB, ops=64 * MIB):
    """The amounts are of all blocks together."""
    counts = dict.fromkeys((77, 78, 79, 174, 184, 185, 186, 1294), 0)
    counts |= {1293: read, 1292: written, 75: ops, 76: ops}
    counts = {event: amount // 128 // blocks for event, amount in counts.items()}
    return Launch(name, block_dim=blocks, duration_ns=us * US, counts=counts)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    three = [("Mul", 10), ("Add", 6), ("Relu", 4)]
    jobs = {
        "reference": [("Fill", 30), *[("Mul", 50)] * 3, *[("Mul", 10)] * 17],
        "custom": [("my_mul", 90), *[("my_mul", 20)] * 9],
        "shorter": [("Mul", 11)] * 10,
        "three": [("Cast", 50), ("Mul", 90), *three[1:], *three * 19],
        "small": [("Cast", 1), *[(name, 1) for name, _ in three] * 20],
        "heavy": [*[("MatMul", 500)] * 2, *[("Add", 5)] * 20],
        "heavier": [*[("MatMul", 900)] * 2, *[("Add", 5)] * 21],
        # Against "reference", neither Fill nor the warm-up alone adds 5% to the whole.
        "creeping": [("Fill", 42), *[("Mul", 54)] * 3, *[("Mul", 10)] * 18],
        "sweep": [*[("Mul", 100, 8192)] * 2, *[("Mul", 10)] * 8],
        "slow_start": [*[("Mul", 200)] * 2, *[("Mul", 11)] * 8],
    }
    for pid, (run, calls) in enumerate(jobs.items(), 1):
        benchmark(calls, pid, 64 if run == "small" else 4096).write(folder / run)
    kernels = {
        "whole": [launch(name) for name in ("Early", "Half", "Retiled")],
        "changed": [
            launch("Early", us=6, read=256, written=256, ops=0),
            launch("Half", us=50, read=32 * MIB, written=16 * MIB, ops=32 * MIB),
            launch("Retiled", us=20, blocks=16, read=8 * MIB),
        ],
        "fused": [launch(us=150, ops=3 * 64 * MIB)],
    }
    for number, (run, launches) in enumerate(kernels.items()):
        for place, each in enumerate(launches):
            each.start_ns += place * 10**9 + number * 10**6
        write_launches(folder / run, *launches)
    runs = [folder / run for run in (*jobs, *kernels)]
    return etl.load(runs, db=folder / "profile.duckdb").db


@pytest.fixture
def diff(db):
    def diff(base, new, **options):
        try:
            return etl.diff(base, new, db=db, threads=1, **options)
        except etl.DiffError as error:
            return error.result

    return diff


def judged(result):
    return {m.name: (m.base_ns / US, m.new_ns / US) for m in result.measures if m.is_gated}


def test_lone_kernels_are_paired_without_set_up_and_warm_up(db, opprof):
    done = opprof("diff", "reference", "custom", "--db", db)

    text = " ".join(done.stdout.split())
    assert done.returncode == 0
    assert "17 calls counted" in text
    assert "my_mul 10.0 µs 20.0 µs +100.0% ±0.0% In BASE, the kernel is named Mul." in text
    assert "vector vec_ratio 0.5 0.25 -50.0%" in text
    assert "setup of BASE is excluded, 30.0 µs in total: Fill (1 call)" in done.stderr
    assert "Mul is paired with my_mul only because" in done.stderr


def test_a_gate_judges_a_call_only_under_the_same_name(diff):
    same, other = (diff("reference", new, fail_above=5) for new in ("shorter", "custom"))

    assert (same.verdict, same.per, judged(same)) == (
        "regressed",
        "call",
        {"launch_time": (10, 11)},
    )
    assert "confirm this with --iterations 20 --new-iterations 10" in other.obstacles[0]


def test_an_op_that_outlasts_the_loop_is_no_set_up(diff):
    whole = diff("heavy", "heavier", fail_above=5)
    looped = diff("heavy", "heavier", iterations=20, new_iterations=21, fail_above=5)

    assert (whole.verdict, judged(whole)["op_time"]) == ("regressed", (1100, 1905))
    assert "does not match the calls of BASE: MatMul (2 calls)" in looped.obstacles[0]
    assert {m.name: m.new_ns / US for m in looped.measures}["op_time"] == 5 + 1800 / 20


def test_an_op_that_is_asked_for_is_no_set_up(diff):
    result = diff("reference", "creeping", ops=["Fill", "Mul"], fail_above=5)

    assert (result.per, result.verdict) == ("capture", "incomparable")


def test_a_kernel_with_several_shapes_is_not_lone(diff):
    result = diff("sweep", "reference", fail_above=5)

    assert (result.per, result.kernels, result.verdict) == ("capture", [], "incomparable")


@pytest.mark.parametrize(
    ("base", "new", "options", "rise"),
    [
        ("reference", "creeping", {}, "6.9%"),
        ("reference", "creeping", {"iterations": 20, "new_iterations": 21}, "6.9%"),
        ("shorter", "slow_start", {"fail_on": "launch_time"}, "343.6%"),
    ],
)
def test_what_is_left_out_cannot_hide_a_regression(diff, base, new, options, rise):
    (obstacle,) = diff(base, new, fail_above=5, **options).obstacles

    assert f"with setup and warm-up included, the operator time increased by {rise}" in obstacle


def test_what_the_user_leaves_out_is_not_added_back(diff):
    result = diff("reference", "creeping", warmup=3, ignore_ops=["Fill"], fail_above=5)

    assert (result.verdict, result.doubts) == ("passed", [])


def test_three_kernels_are_compared_with_one_by_the_iteration(diff):
    result = diff("three", "custom", iterations=20, new_iterations=10, fail_above=5)

    assert judged(result) == {"op_time": (20, 20), "compute_time": (20, 20)}
    assert (result.base.iteration_count, result.new.iteration_count) == (19, 9)
    assert (result.verdict, result.work[0].status) == ("passed", "compatible")


def test_a_count_that_does_not_fit_is_refused(diff):
    uneven, too_many = diff("three", "custom", iterations=15, fail_above=5).obstacles

    assert "15 iterations does not match the calls of BASE: Add (20 calls)" in uneven
    assert too_many.startswith("NEW cannot have 15 iterations")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"iterations": 0}, "whole number from 1"),
        ({"iterations": 2, "new_iterations": 1.5}, "--new-iterations must be a whole number"),
        ({"new_iterations": 2}, "needs the count of BASE"),
        ({"iterations": 2, "steps": "1-2"}, "cannot be combined with --steps"),
    ],
)
def test_bad_counts(diff, options, message):
    with pytest.raises(etl.UsageError, match=message):
        diff("three", "custom", **options)


def test_smaller_tensors_are_no_gain(diff):
    (obstacle,) = diff("three", "small", fail_above=5).obstacles

    assert obstacle.startswith("The work differs")


def test_less_work_is_told_from_better_tiling(db, opprof):
    done = opprof("diff", "whole", "changed", "--fail-above", "5", "--format", "json", "--db", db)

    statuses = {work["kernel"]: work["status"] for work in json.loads(done.stdout)["work"]}
    assert statuses == {"Early": "differs", "Half": "differs", "Retiled": "compatible"}
    assert done.returncode == 1
    assert "In Early: bytes written 32 MiB → 256 B; bytes read 64 MiB → 256 B" in done.stderr


def test_launches_that_were_fused_are_a_gain(diff):
    result = diff("whole", "fused", iterations=1, fail_above=5)

    (work,) = result.work
    assert (result.verdict, result.doubts) == ("passed", [])
    assert judged(result) == {"compute_time": (300, 150)}
    assert (work.base_written_bytes, work.new_written_bytes) == (96 * MIB, 32 * MIB)
    assert work.base_operations == work.new_operations == 192 * MIB
