"""Which of a job's ranks, stages and layers gets the blame. Times are in microseconds."""

import pytest

from tests.core_rows import US, core_rows, meet
from tests.parallel_jobs import exchange, experts, pipeline, product
from tests.scenarios import case, with_scenario

BLAMING = "('slow_rank', 'unbalanced_stages', 'unbalanced_experts', 'unbalanced_work')"


def stages(name, compute):
    def state(run):
        pipeline(run.ranks(4), compute)

    state.__name__ = name
    return core_rows(state)


def with_a_head(stage, device):
    product(device, 400)
    if stage == 3:
        device.shaped("Softmax", "1024,50000", "1024,50000", 600)


def with_an_idle_host(stage, device):
    device.now += 600 * (stage == 1)
    product(device, 400)


EVEN = stages("even", lambda _, device: product(device, 400))
SLOW = stages("slow", lambda stage, device: product(device, 1000 if stage == 2 else 400))
HEAVY = stages("heavy", with_a_head)


@core_rows
def moving_expert(run):
    experts(run.ranks(5), lambda layer, rank: 1100 if rank == layer else 100)


@core_rows
def longer_input(run):
    devices = run.ranks(3)
    for _ in range(6):
        for rank, device in enumerate(devices):
            product(device, *((800, 2048) if rank == 1 else (400,)))
        meet(devices, transfer=10)


@core_rows
def slow_behind_a_stage(run):
    """Two pipelines, of ranks 0 and 2 and of 1 and 3. Rank 0 is late only because 2 is slow."""
    devices = run.ranks(4)
    for _ in range(6):
        for first, last in (devices[::2], devices[1::2]):
            product(first, 400)
            exchange(first, last)
            product(last, 900 if last is devices[2] else 400)
            exchange(last, first)
        meet(devices[:2], transfer=10, group_name="dp_0")
        meet(devices[2:], transfer=10, group_name="dp_1")


@core_rows
def one_step(run):
    devices = run.ranks(3)
    for rank, device in enumerate(devices):
        for _ in range(3):
            product(device, 600 if rank == 1 else 400)
    meet(devices)


@core_rows
def both_slow_of_three(run):
    """The third rank is not loaded, and these two never wait."""
    devices = run.ranks(2)
    for _ in range(6):
        for device in devices:
            product(device, 400)
        meet(devices, transfer=10, rank_count=3)


@core_rows
def most_are_slow(run):
    devices = run.ranks(3)
    for _ in range(6):
        for rank, device in enumerate(devices):
            product(device, 600 if rank else 400)
        meet(devices, transfer=10)


@core_rows
def later_start(run):
    devices = run.ranks(3)
    devices[1].now += 5000
    for _ in range(6):
        for device in devices:
            product(device, 400)
        meet(devices, transfer=10)


F, T = False, True


@pytest.mark.parametrize(
    ("verdicts", "blamed"),
    [
        case(EVEN, [F] * 4, []),
        case(SLOW, [F, F, T, F], [("slow_rank", 2)]),
        case(HEAVY, [F] * 4, [("unbalanced_stages", 3)]),
        case(stages("idle_host", with_an_idle_host), [F, None, F, F], []),
        case(moving_expert, [F] * 5, [("unbalanced_experts", 0)]),
        case(longer_input, [F] * 3, [("unbalanced_work", 1)]),
        case(slow_behind_a_stage, [F, F, T, F], [("slow_rank", 2)]),
        case(most_are_slow, [F, T, T], [("slow_rank", 1), ("slow_rank", 2)]),
        case(later_start, [F] * 3, []),
        case(one_step, [F, T, F], [("slow_rank", 1)]),
        case(both_slow_of_three, [None, None], []),
    ],
)
def test_only_a_rank_that_is_slower_at_the_same_work_is_slow(profile, verdicts, blamed):
    found = f"SELECT rule, rank FROM findings WHERE status = 'found' AND rule IN {BLAMING}"

    assert profile.column("SELECT is_slow FROM slow_ranks ORDER BY rank") == verdicts
    assert sorted(profile.rows(found)) == blamed


def with_a_stall(stage, device):
    device.now += 5000 * (stage == 0)
    product(device, 400)


@with_scenario(EVEN, moving_expert, longer_input, stages("stalled", with_a_stall))
def test_a_cause_comes_before_the_waiting_that_it_explains(profiles):
    firsts = [p.column("SELECT rule FROM findings WHERE position = 1")[0] for p in profiles]

    assert firsts == ["pipeline_bubble", "unbalanced_experts", "unbalanced_work", "host_stall"]


@with_scenario(HEAVY)
def test_a_heavy_stage_is_told_what_its_extra_work_is(profile):
    (evidence,) = profile.column("SELECT evidence FROM findings WHERE rule = 'unbalanced_stages'")

    assert evidence == (
        "Rank 3 computes for 8.00 ms, compared with 3.20 ms on rank 0. This stage spends 4.80 ms "
        "in operators with a dimension of 50,000, which is probably the vocabulary size."
    )


@with_scenario(moving_expert)
def test_experts_are_weighed_by_layer(profile):
    # The mean is 300, so each of 4 steps could be 800 shorter.
    assert profile.rows(
        "SELECT layer, rank, lost_ns FROM expert_loads WHERE lost_ns > 0 ORDER BY layer"
    ) == [(0, 0, 3200 * US), (1, 1, 3200 * US)]
