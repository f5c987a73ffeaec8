"""Ageing removes each stream's oldest records on its own, so the two sides lose different flips."""

from itertools import product

import pytest

from fixtures.scenario_writer import Scenario
from opprof.etl.writer.host import Task
from tests.scenarios import with_scenario

SECOND = 10**9
NAMES = "SELECT name FROM tasks ORDER BY start_ns"


def wrapping(host_from=0, flips_from=0, log_from=0, skew=0, numbers=(1, 2, 3), lost=()):
    """Four batches of two tasks, a second apart. Each kind of record survives from a batch on."""
    scenario = Scenario()
    for batch in range(4):
        at = (batch + 1) * SECOND
        if batch > host_from and batch not in lost:
            scenario.host.flip(2, at - SECOND // 2, numbers[batch - 1])
        if batch > flips_from:
            scenario.device.flip(2, at - SECOND // 2, numbers[batch - 1])
        for task_id in (5, 6):
            if batch >= host_from and batch not in lost:
                scenario.launch(f"Op{batch}.{task_id}", at + 100 * task_id, Task(2, task_id))
            if batch >= log_from:
                scenario.execute(Task(2, task_id), at + 1000 * task_id - skew, 10)
    return scenario


def names(host_from=0, log_from=0, lost=()):
    return [
        f"Op{batch}.{task_id}" if batch >= host_from and batch not in lost else "AI_CORE"
        for batch in range(log_from, 4)
        for task_id in (5, 6)
    ]


@pytest.mark.parametrize(
    ("host_from", "flips_from", "log_from"), list(product((0, 1), (0, 1, 3), (0, 2)))
)
@with_scenario(lambda host_from, flips_from, log_from: wrapping(host_from, flips_from, log_from))
def test_each_task_has_its_own_name_or_none(profile, host_from, flips_from, log_from):
    assert profile.column(NAMES) == names(host_from, log_from)
    assert profile.column("SELECT DISTINCT is_replay FROM tasks") == [False]
    assert bool(profile.problems) >= (host_from != flips_from and log_from == 0)


@with_scenario(lambda: wrapping(flips_from=2, skew=3_000_000))
def test_the_repair_holds_when_the_devices_clock_is_behind(profile):
    assert profile.column(NAMES) == names()


@with_scenario(lambda: wrapping(host_from=1, numbers=[65535] * 3))
def test_streams_that_were_destroyed_are_repaired_too(profile):
    assert profile.column(NAMES) == names(host_from=1)
    assert "batches_repaired" in profile.problems


@with_scenario(lambda: wrapping(lost=[2]))
def test_a_gap_in_the_hosts_records_gives_no_task_an_earlier_name(profile):
    found = profile.column(NAMES)

    assert [
        name for name, own in zip(found, names(), strict=True) if name not in (own, "AI_CORE")
    ] == []
    assert found[:2] + found[6:] == names()[:2] + names()[6:]
