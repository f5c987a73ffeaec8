"""Who keeps a job waiting. Times are in microseconds."""

import random

import pytest

from tests.core_rows import START_NS, US, core_rows, meet
from tests.scenarios import with_scenario


def train(capture, rank_count, compute, steps=6, windows=None, clock=lambda rank: 0):
    """In each step a rank computes for `compute(rank, step)`, and then all reduce for 200.

    A rank has only the steps of its window, with its `clock` added to their times.
    """
    devices, start = capture.devices(rank_count), 1000
    for step in range(steps):
        times = [compute(rank, step) for rank in range(rank_count)]
        for rank, (device, own) in enumerate(zip(devices, times, strict=True)):
            if windows is None or step in windows[rank]:
                device.now = start + clock(rank)
                if own:
                    device.kernel(duration=own)
                device.collective(max(times) - own, 200, group_rank=rank, rank_count=rank_count)
        start += max(times) + 200


def late(*slow):
    return lambda rank, step: 1500 if rank in slow else 1000


def uneven(stalled, by):
    """Steps of many lengths, and one stall, at a rank and a step."""
    return lambda rank, step: (
        1000 + 37 * (step * step % 11) + (rank + step) % 3 + by * ((rank, step) == stalled)
    )


def of_ranks(profile, column):
    return profile.column(f"SELECT {column} FROM slow_ranks ORDER BY rank")


@core_rows
def one_late_of_two(capture):
    train(capture, 2, late(1))


@with_scenario(one_late_of_two)
def test_one_late_rank_of_two_is_found_and_waiting_is_told_from_transferring(profile):
    # Of six all-reduces the first is not compared.
    assert profile.rows("""
        SELECT compared_count, wait_ns, transfer_ns, last_count, delay_ns, is_slow
        FROM slow_ranks ORDER BY rank
    """) == [
        (5, 5 * 500 * US, 5 * 200 * US, 0, 0, False),
        (5, 0, 5 * 200 * US, 5, 5 * 500 * US, True),
    ]
    assert of_ranks(profile, "delay_ratio")[1] == pytest.approx(500 / 1700)


@core_rows
def two_late_of_eight(capture):
    train(capture, 8, late(1, 6), clock=lambda rank: rank * 77_777)


@with_scenario(two_late_of_eight)
def test_two_of_eight_are_found_though_no_clocks_agree(profile):
    assert of_ranks(profile, "is_slow") == [rank in (1, 6) for rank in range(8)]


@core_rows
def late_node(capture):
    train(capture, 64, late(*range(16, 24)), steps=4)


@with_scenario(late_node)
def test_a_whole_node_of_eight_in_64_is_found(profile):
    assert of_ranks(profile, "is_slow") == [16 <= rank < 24 for rank in range(64)]


@core_rows
def jitter(capture):
    rng = random.Random(1)
    times = [[rng.randint(900, 1100) for _ in range(12)] for _ in range(4)]
    train(capture, 4, lambda rank, step: times[rank][step], steps=12)


@core_rows
def taking_turns(capture):
    train(capture, 2, lambda rank, step: 1500 if rank == step % 2 else 1000, steps=9)


@core_rows
def idle_ranks(capture):
    train(capture, 3, lambda rank, step: 1000 if rank == 0 else 0)


@core_rows
def unequal_windows(capture):
    """Only the rank with the longest window sees the step in which everyone waits for rank 2."""
    windows = [range(16), range(5, 13), range(3, 16)]
    train(capture, 3, uneven(stalled=(2, 1), by=50_000), steps=16, windows=windows)


@core_rows
def late_start(capture):
    train(capture, 2, lambda rank, step: 51_000 if (rank, step) == (1, 0) else 1000)


@with_scenario(jitter, taking_turns, idle_ranks, unequal_windows, late_start)
def test_nobody_is_blamed_in_a_healthy_job(profiles):
    verdicts = [of_ranks(profile, "is_slow") for profile in profiles]

    assert verdicts == [[False] * rank_count for rank_count in (4, 2, 3, 3, 2)]


@with_scenario(idle_ranks)
def test_ranks_without_kernels_are_idle(profile):
    assert of_ranks(profile, "is_idle") == [False, True, True]


@core_rows
def stall_in_shifted_windows(capture):
    compute, windows = uneven(stalled=(1, 8), by=9000), [range(13), range(4, 16)]
    train(capture, 2, compute, steps=16, windows=windows, clock=lambda rank: rank * 1_000_000)


@with_scenario(stall_in_shifted_windows)
def test_one_stall_is_found_in_windows_that_begin_at_different_steps(profile):
    assert of_ranks(profile, "is_slow") == [False, True]
    assert of_ranks(profile, "delay_ns")[1] == pytest.approx(9000 * US, rel=0.01)


@core_rows
def grid(capture):
    """Pairs reduce first, and then the even ranks and the odd ones. Rank 0 is late."""
    devices = capture.devices(8)
    for _ in range(5):
        for device in devices:
            device.kernel(duration=1500 if device.id == 0 else 1000)
        for first in range(0, 8, 2):
            meet(devices[first : first + 2], group_name=f"pair {first}")
        for parity in (0, 1):
            meet(devices[parity::2], group_name=f"parity {parity}")


@with_scenario(grid)
def test_a_rank_that_only_passes_a_delay_on_is_not_blamed(profile):
    assert of_ranks(profile, "is_slow") == [True] + [False] * 7


@core_rows
def two_steps(capture):
    train(capture, 2, late(1), steps=2)


@core_rows
def pipeline(capture):
    sender, receiver = capture.devices(2)
    for _ in range(6):
        sender.kernel(duration=1000)
        receiver.kernel(duration=100)
        meet([sender, receiver], kind="send_receive")


@with_scenario(two_steps, pipeline)
def test_too_few_collectives_and_mere_sends_give_no_verdict(profiles):
    assert [of_ranks(profile, "is_slow") for profile in profiles] == [[None, None]] * 2


@core_rows
def captured_twice(run):
    train(run.capture(), 2, late(0))
    train(run.capture(start_ns=START_NS + 60 * 10**9), 2, late())


@with_scenario(captured_twice)
def test_the_captures_of_a_rank_are_paired_in_order_and_added_up(profile):
    assert of_ranks(profile, "compared_count") == [10, 10]
    assert of_ranks(profile, "delay_ns") == [5 * 500 * US, 0]
