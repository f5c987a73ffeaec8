"""Waiting and transferring within collectives. Times are in microseconds."""

import pytest

from tests.core_rows import MIB, core_rows, meet
from tests.parallel_jobs import exchange
from tests.scenarios import case, with_scenario

TIMINGS = """
    SELECT rank, wait_ns // 1000, transfer_ns // 1000, last_rank, basis
    FROM collective_timings ORDER BY rank, start_ns
"""


@core_rows
def one_step(run):
    """The last rank's clock is a second ahead."""
    for rank, device in enumerate(run.ranks(3)):
        device.now += 10**6 * (rank == 2)
        device.kernel(duration=(100, 400, 200)[rank])
        wait = (300, 0, 200)[rank]
        device.collective(wait, 50, 3 * 10**6, tasks=False, group_rank=rank, rank_count=3)


@with_scenario(one_step)
def test_a_lone_collective_is_split_whatever_the_clocks_and_is_marked_as_the_first(profile):
    assert profile.rows(TIMINGS) == [
        (rank, wait, 50, 1, "ranks") for rank, wait in enumerate((300, 0, 200))
    ]
    # Each of 3 ranks sends 2 * 2/3 of 3 MB, in 50 µs.
    assert set(profile.rows("SELECT is_first, bus_gb_per_s FROM collective_timings")) == {
        (True, 80)
    }


@core_rows
def last_rank_missing(run):
    (device,) = run.ranks(1)
    device.capture.group("g", "dp", [0, 8, 16])
    device.collective(700, 100, awaits=2, group_name="g", rank_count=3)


@core_rows
def over_rdma(device):
    device.collective(700, 100, awaits=1, tasks={"transport": "RDMA"})


@core_rows
def two_of_three_without_tasks(run):
    for rank, device in enumerate(run.ranks(2)):
        device.now += 200 * rank
        device.collective(700 - 200 * rank, 100, tasks=False, group_rank=rank, rank_count=3)


@core_rows
def alone_without_tasks(device):
    device.collective(700, 100, tasks=False)


@pytest.mark.parametrize(
    "rows",
    [
        case(last_rank_missing, [(0, 700, 100, 16, "tasks")]),
        case(over_rdma, [(0, 700, None, 1, "partial")]),
        case(
            two_of_three_without_tasks,
            [(0, 200, None, None, "partial"), (1, 0, None, None, "partial")],
        ),
        case(alone_without_tasks, [(0, None, None, None, None)]),
    ],
)
def test_with_ranks_missing_only_what_is_shown_is_claimed(profile, rows):
    assert profile.rows(TIMINGS) == rows


@with_scenario(last_rank_missing)
def test_the_matrix_and_the_finding_name_ranks_of_the_job(profile):
    (evidence,) = profile.column("SELECT evidence FROM findings WHERE position = 1")

    assert profile.rows(
        "SELECT rank, peer_rank, group_role, size_bytes, transfer_ns FROM communication_matrix"
    ) == [(0, 8, "DP", 8 * MIB, 100_000)]
    assert "700.0 µs for rank 16, which is not loaded" in evidence
    assert "the profilers started at different times" in evidence


def sending(batched):
    def state(run):
        first, last = run.ranks(2)
        first.kernel(duration=300)
        exchange(first, last, batched=batched)
        last.kernel(duration=500)
        exchange(last, first, batched=batched)

    state.__name__ = f"batched_{batched}"
    return core_rows(state)


@with_scenario(sending(False), sending(True))
def test_sends_pair_with_receives(profiles):
    for profile in profiles:
        assert [row[:4] for row in profile.rows(TIMINGS)] == [
            (0, 0, 10, 0),
            (0, 500, 10, 1),
            (1, 300, 10, 0),
            (1, 0, 10, 1),
        ]
        assert set(profile.column("SELECT group_role FROM collective_timings")) == {"PP"}


@core_rows
def three_stages_in_one_group(run):
    """Only the tasks show whom each op is with, and they show no wait."""
    devices = run.ranks(3)
    for own, peer, wait, kind in [
        (0, 1, 0, "send"),
        (1, 0, 100, "receive"),
        (1, 2, 0, "send"),
        (2, 1, 400, "receive"),
    ]:
        place = {"group_rank": own, "rank_count": 3, "group_name": "g", "kind": kind}
        devices[own].collective(wait, 10, link=wait + 10, tasks={"remote_rank": peer}, **place)


@with_scenario(three_stages_in_one_group)
def test_in_a_larger_group_sends_pair_by_their_peers(profile):
    assert [row[:2] for row in profile.rows(TIMINGS)] == [(0, 0), (1, 100), (1, 0), (2, 400)]


@core_rows
def dispatching(run):
    devices = run.ranks(3, world_size=3)
    for _ in range(5):
        for rank, device in enumerate(devices):
            attention = 900 if rank == 2 else 100
            device.kernel("PagedAttention", attention)
            device.kernel("MoeDistributeDispatchV2", 950 - attention)


@with_scenario(dispatching)
def test_the_waiting_inside_a_fused_kernel_is_no_computing(profile):
    causes = "SELECT cause, sum(duration_ns) // 1000 FROM time_by_cause WHERE rank = 0 GROUP BY ALL"

    assert set(profile.rows(TIMINGS)) == {
        (rank, wait, 50, 2, "ranks") for rank, wait in enumerate((800, 800, 0))
    }
    assert dict(profile.rows(causes)) == {"computing": 500, "peer_wait": 5 * 800, "transfer": 250}
    assert profile.column("SELECT is_slow FROM slow_ranks ORDER BY rank") == [False, False, True]


@core_rows
def dispatching_alone(device):
    """Another stream's kernel hides 100 of the dispatch."""
    device.kernel("MoeDistributeDispatchV2", 900, at=1000)
    device.kernel(at=1200, duration=100)


@with_scenario(dispatching_alone)
def test_a_fused_kernel_whose_peers_are_missing_is_no_computing_either(profile):
    assert dict(profile.rows("SELECT cause, duration_ns // 1000 FROM time_by_cause")) == {
        "computing": 100,
        "unsplit_communication": 800,
    }
    assert profile.column("SELECT rule FROM findings WHERE position = 1") == [
        "exposed_communication"
    ]


@core_rows
def several_groups(run):
    devices = run.ranks(2)
    for rank, device in enumerate(devices):
        device.capture.group("group_name_3", "dp_cp", [0, 1], rank)
    for name, kind in [
        ("group_name_3", "all_reduce"),
        ("tp", "all_gather"),
        ("nameless", "all_to_all_v"),
        ("tpu_stats", "all_reduce"),
    ]:
        meet(devices, group_name=name, kind=kind)


@with_scenario(several_groups)
def test_a_groups_role_comes_from_the_framework_its_name_or_its_ops(profile):
    query = "SELECT group_role FROM collective_timings WHERE rank = 0 ORDER BY start_ns"

    assert profile.column(query) == ["DP", "TP", "EP", None]
