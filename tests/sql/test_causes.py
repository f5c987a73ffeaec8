"""All of the time has a cause, and a large one has a finding. Times are in microseconds."""

import random
from collections import Counter

import pytest

from tests.core_rows import US, core_rows, meet
from tests.parallel_jobs import exchange
from tests.scenarios import case, with_scenario

RULES = {
    "transfer": "exposed_communication",
    "peer_wait": "exposed_communication",
    "unsplit_communication": "exposed_communication",
    "pipeline_bubble": "pipeline_bubble",
    "copy": "exposed_copies",
    "late_launch": "host_bound",
    "host_stall": "host_stall",
    "dispatch": "idle_device",
    "device_wait": "idle_device",
    "graph_replay": "idle_device",
    "unexplained": "unexplained_idle",
}


def causes(profile, where="true"):
    query = f"SELECT cause, sum(duration_ns) // 1000 FROM time_by_cause WHERE {where} GROUP BY ALL"
    return dict(profile.rows(query))


@core_rows
def a_bit_of_each(run):
    """The kernel at 1,100 hides half of the wait."""
    device, peer = run.ranks(2)
    device.kernel(at=1000, duration=100)
    peer.now = 1300
    meet([device, peer], transfer=60, group_name="dp")
    device.kernel(at=1100, duration=100)
    device.copy(40, at=1360)
    device.kernel(at=1470)
    device.kernel(at=3570)
    device.kernel(at=3680, launched=3570)
    device.kernel(at=4280, launched=3571)
    device.kernel(at=4410, queued_ns=None)
    peer.now = device.now + 80
    exchange(peer, device)


@with_scenario(a_bit_of_each)
def test_each_stretch_has_its_cause(profile):
    assert causes(profile, "rank = 0") == {
        "computing": 700,
        "peer_wait": 100,
        "transfer": 60 + 10,
        "copy": 40,
        "late_launch": 70,
        "host_stall": 2000,
        "dispatch": 10,
        "device_wait": 500,
        "unexplained": 30,
        "pipeline_bubble": 80,
    }


def random_job(seed):
    def state(run):
        rng, devices = random.Random(seed), run.ranks(2)
        for device in devices:
            device.capture.step_marker = "step"
        for _ in range(40):
            device = rng.choice(devices)
            device.now += rng.choice([-40, 0, 0, 5, 60, 60 * rng.randint(1, 30)])
            launch = rng.choice([{}, {"launched": device.now - 90}, {"queued_ns": None}])
            action = rng.randrange(6)
            if action == 0:
                device.capture.marker("step", device.now - rng.randint(0, 50))
            elif action == 1:
                device.copy(rng.randint(0, 400), **launch)
            elif action == 2:
                meet(devices, rng.randint(1, 400), tasks=rng.random() < 0.5)
            elif action == 3 and seed % 2:
                exchange(*rng.sample(devices, 2))
            else:
                device.kernel(
                    rng.choice(["Add", "MoeDistributeCombine"]), rng.randint(0, 99), **launch
                )

    state.__name__ = f"seed_{seed}"
    return core_rows(state)


@pytest.mark.parametrize("seed", [case(random_job(seed), seed) for seed in range(10)])
def test_causes_add_up_for_each_step_and_each_large_one_has_its_finding(profile, seed):
    rows = profile.rows("SELECT rank, step_id, cause, duration_ns FROM time_by_cause")
    wholes = profile.rows("SELECT rank, step_id, duration_ns FROM time_breakdown")
    found = set(profile.rows("SELECT rank, rule FROM findings WHERE status = 'found'"))
    by_step, by_rank, by_cause = Counter(), Counter(), Counter()
    for rank, step, cause, time in rows:
        by_step[rank, step] += time
        by_rank[rank] += time
        by_cause[rank, cause] += time
    large = {
        (rank, RULES[cause])
        for (rank, cause), time in by_cause.items()
        if cause != "computing" and time > by_rank[rank] / 10
    }

    assert by_step == {(rank, step): time for rank, step, time in wholes}
    assert large
    assert large <= found


def stall(name, fill):
    def state(device):
        device.kernel(at=1000, duration=100)
        fill(device.capture)
        device.kernel(at=11_100)

    state.__name__ = name
    return core_rows(state)


def loading(capture):
    """Twelve short ranges fill 6 of the 10 ms. The ones within them add nothing."""
    capture.marker("epoch", 0, 20_000)
    for start in range(1200, 10_800, 800):
        capture.marker("DataLoader.next", start, start + 500)
        capture.marker("retry", start, start + 300)
        capture.marker("retry", start + 10, start + 290)


def waiting(capture):
    capture.call("aclrtSynchronizeEvent", 1200, 11_000, role="synchronize")


def allocating(capture):
    for start in range(1200, 10_800, 800):
        capture.call("aclrtMalloc", start, start + 500)


@pytest.mark.parametrize(
    ("names", "advice"),
    [
        case(stall("loader", loading), (None, "DataLoader.next"), "Prefetch"),
        case(stall("sync", waiting), ("aclrtSynchronizeEvent", None), "waiting in a sync"),
        case(stall("malloc", allocating), ("aclrtMalloc", None), "allocating"),
        case(stall("unseen", lambda _: None), (None, None), "the program's own code"),
    ],
)
def test_a_stalls_advice_is_for_what_the_host_did(profile, names, advice):
    (said,) = profile.column("SELECT advice FROM findings WHERE rule = 'host_stall'")

    assert profile.rows("SELECT host_call, host_range FROM idle_gaps") == [names]
    assert advice in said
    assert ("prefetch" in said.lower()) == (advice == "Prefetch")


@core_rows
def held_on_the_device(device):
    device.kernel(at=1000, duration=100, launched=999)
    device.kernel(at=51_100, launched=1010)
    device.capture.call("aclrtSynchronizeDevice", 1200, 51_300, thread=7, role="synchronize")


@with_scenario(held_on_the_device)
def test_queued_work_that_waits_is_found_with_the_sync_of_another_thread(profile):
    ((rule, at_stake_ns, evidence),) = profile.rows(
        "SELECT rule, at_stake_ns, evidence FROM findings WHERE status = 'found'"
    )

    assert (rule, at_stake_ns) == ("idle_device", 50_000 * US)
    assert evidence.endswith("During this gap, the host was in aclrtSynchronizeDevice.")
