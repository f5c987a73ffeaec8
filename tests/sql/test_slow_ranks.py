"""Who keeps a job waiting. Each job is a group of its own, on some devices of one capture."""

import random

import pytest

from fixtures.faults import Worker, machine, meet, train
from opprof import etl
from opprof.etl.writer.files import Machine


def late(*slow, by=500):
    return lambda rank, step: 1000 + by * (rank in slow)


def uneven_steps(rank, step):
    return 1000 + 37 * (step * step % 11) + (rank + step) % 3


def small_jobs():
    scenario = machine(52)
    train(scenario, range(0, 2), late(1))
    train(scenario, range(2, 10), late(3, 8), clock=lambda rank: rank * 77_777)
    jitter = random.Random(1)
    times = {
        (rank, step): jitter.randint(900, 1100) for rank in range(10, 14) for step in range(12)
    }
    train(scenario, range(10, 14), lambda *key: times[key], steps=12)
    train(scenario, range(14, 16), lambda rank, step: 1500 if rank % 2 == step % 2 else 1000, 9)
    train(scenario, range(16, 19), lambda rank, step: 1000 * (rank == 16))
    # Only the rank with the longest window sees a step in which everyone waits for rank 22.
    train(
        scenario,
        range(20, 23),
        lambda rank, step: uneven_steps(rank, step) + 50_000 * (rank == 22 and step == 1),
        steps=16,
        recorded=lambda rank, step: (
            step in {20: range(16), 21: range(5, 13), 22: range(3, 16)}[rank]
        ),
    )
    train(
        scenario,
        range(24, 26),
        lambda rank, step: uneven_steps(rank, step) + 9000 * (rank == 25 and step == 8),
        steps=16,
        recorded=lambda rank, step: step in {24: range(13), 25: range(4, 16)}[rank],
        clock=lambda rank: rank * 1_000_000,
    )
    train(scenario, range(26, 28), lambda rank, step: 1000 + 50_000 * (rank == 27 and step == 0))
    train(scenario, range(28, 30), late(29), steps=2)
    grid(scenario, range(32, 40), slow=32)
    pipeline(scenario, range(40, 42))
    return scenario


def grid(scenario, ranks, slow):
    """Pairs reduce first, and then the even ranks and the odd ones."""
    workers = [Worker(scenario, rank) for rank in ranks]
    for _ in range(5):
        for worker in workers:
            worker.kernel(duration=1500 if worker.device == slow else 1000)
        for first in range(0, len(workers), 2):
            meet(workers[first : first + 2], group=f"pair {first}")
        for parity in (0, 1):
            meet(workers[parity::2], group=f"parity {parity}")


def pipeline(scenario, ranks):
    sender, receiver = (Worker(scenario, rank) for rank in ranks)
    for _ in range(6):
        sender.kernel(duration=1000)
        receiver.kernel(duration=100)
        meet([sender, receiver], name="hcom_batchSendRecv_", group="pipeline")


@pytest.fixture(scope="module")
def ranks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranks")
    node, alone, later = (
        machine(64, pid=1),
        machine(2, pid=2),
        machine(2, pid=2, start_ns=Machine().start_ns + 60 * 10**9),
    )
    train(node, range(64), late(*range(16, 24)), steps=4)
    train(alone, range(2), late(0))
    train(later, range(2), late())
    paths = [
        small_jobs().write(folder / "small/PROF_1").parent,
        node.write(folder / "node/PROF_1").parent,
        alone.write(folder / "twice/PROF_1").parent,
    ]
    later.write(folder / "twice/PROF_2")
    etl.load(paths, db=folder / "profile.duckdb", jobs=1)
    with etl.connect(folder / "profile.duckdb") as connection:
        result = connection.sql("FROM slow_ranks")
        rows = [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
    return {(row["run"], row["rank"]): row for row in rows}


def verdicts(ranks, numbers, run="small"):
    return [ranks[run, number]["is_slow"] for number in numbers]


def test_one_late_rank_of_two_is_found_and_waiting_is_told_from_transferring(ranks):
    columns = ("compared_count", "wait_ns", "transfer_ns", "last_count", "delay_ns", "is_slow")

    # Of six all-reduces the first is not compared.
    assert [tuple(ranks["small", rank][column] for column in columns) for rank in (0, 1)] == [
        (5, 5 * 500_000, 5 * 200_000, 0, 0, False),
        (5, 0, 5 * 200_000, 5, 5 * 500_000, True),
    ]
    assert ranks["small", 1]["delay_ratio"] == pytest.approx(500 / 1700)


def test_two_of_eight_are_found_though_no_clocks_agree(ranks):
    assert verdicts(ranks, range(2, 10)) == [rank in (3, 8) for rank in range(2, 10)]


def test_a_whole_node_of_eight_in_64_is_found(ranks):
    assert verdicts(ranks, range(64), "node") == [16 <= rank < 24 for rank in range(64)]


@pytest.mark.parametrize(
    "job",
    [range(10, 14), range(14, 16), range(16, 19), range(20, 23), range(26, 28)],
    ids=["jitter", "taking turns", "idle ranks", "unequal windows", "a late start"],
)
def test_nobody_is_blamed_in_a_healthy_job(ranks, job):
    assert verdicts(ranks, job) == [False] * len(job)


def test_ranks_without_kernels_are_idle(ranks):
    assert [ranks["small", rank]["is_idle"] for rank in range(16, 19)] == [False, True, True]


def test_one_stall_is_found_in_windows_that_begin_at_different_steps(ranks):
    assert verdicts(ranks, (24, 25)) == [False, True]
    assert ranks["small", 25]["delay_ns"] == pytest.approx(9_000_000, rel=0.01)


def test_a_rank_that_only_passes_a_delay_on_is_not_blamed(ranks):
    assert verdicts(ranks, range(32, 40)) == [True] + [False] * 7


def test_too_few_collectives_and_mere_sends_give_no_verdict(ranks):
    assert verdicts(ranks, (28, 29, 40, 41)) == [None] * 4


def test_the_captures_of_a_rank_are_paired_in_order_and_added_up(ranks):
    assert [
        (ranks["twice", r]["compared_count"], ranks["twice", r]["delay_ns"]) for r in (0, 1)
    ] == [
        (10, 5 * 500_000),
        (10, 0),
    ]
