"""The L2 cache, the TLB and page faults, from `socpmu.data` and from the vendor's reports."""

import pytest

from fixtures.scenario_writer import Scenario
from fixtures.soc_pmu import A_910B, A_950, L2, NETWORK, PAGES, TLB, l2_on, soc_counts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from tests.scenarios import with_scenario

REPORTS = {
    "l2_cache": [
        "Device_id,Stream Id,Task Id,Hit Rate,Victim Rate,Op Name",
        "0,2,5,N/A,0.25,Busy",
        "0,2,6,N/A,0.0,Idle",
    ],
    "soc_pmu": [
        "Device_id,Stream Id,Task Id,TLB Hit Rate,TLB Miss Rate,Op Name",
        "0,2,5,0.875,0.125,Busy",
        "0,2,6,0,0,Idle",
    ],
    "page_fault": [
        "Device Id,Stream Id,Task Id,Page Fault Num,Op Name",
        "0,2,5,3,Busy",
        "0,2,6,0,Idle",
    ],
}
BUSY = {"l2_victim_rate": 0.25, "tlb_hit_rate": 0.875, "tlb_miss_rate": 0.125, "page_faults": 3}


def metrics(profile, name):
    return dict(profile.rows(f"SELECT metric, value FROM kernel_metrics WHERE name = '{name}'"))


def written(profile):
    files = profile.export(only=list(REPORTS)).files
    return {file.report: file.path.read_text("utf-8").splitlines() for file in files}


def busy_then_idle(chip_id):
    scenario = Scenario(Machine(chip_id=chip_id, settings=l2_on(chip_id)))
    busy = scenario.kernel("Busy", 100, 10, Task(2, 5))
    idle = scenario.kernel("Idle", 200, 10, Task(2, 6))
    # 40 requests, and 10 victims.
    l2 = {A_910B: [99, 30, 10, 99, 99, 99, 10, 99], A_950: [40, 99, 99, 99, 6, 4]}[chip_id]
    for part, counts in ((L2, l2), (TLB, [10, 80, 99, 50, 20]), (PAGES, [3, 99])):
        soc_counts(scenario, busy, 110, part, counts)
        soc_counts(scenario, idle, 210, part, [0])
    return scenario


@pytest.mark.parametrize("chip_id", [A_910B, A_950])
@with_scenario(busy_then_idle)
def test_each_part_gives_its_metrics_and_its_report(profile):
    assert metrics(profile, "Busy") == BUSY
    assert metrics(profile, "Idle") == {**dict.fromkeys(BUSY), "page_faults": 0}
    assert written(profile) == REPORTS
    assert profile.problems == []


def a_lost_record():
    scenario = Scenario(Machine(settings=l2_on(A_910B)))
    task = scenario.launch("Twice", 10)
    for at, faults in ((100, 7), (200, 8)):
        scenario.execute(task, at, 10)
        soc_counts(scenario, task, at + 10, PAGES, [faults])
    soc_counts(scenario, task, 210, TLB, [10, 80, 0, 50, 20])
    return scenario


@with_scenario(a_lost_record)
def test_each_part_is_counted_off_by_itself(profile):
    assert profile.rows("SELECT metric, value, unit FROM kernel_metrics ORDER BY task_key") == [
        ("page_faults", 7, "count"),
        ("page_faults", 8, "count"),
    ]


def chosen_events(events):
    settings = dict.fromkeys(("npuEvents", "l2CacheTaskProfilingEvents"), events)
    scenario = Scenario(Machine(settings=settings))
    task = scenario.kernel("Op", 100, 10)
    for part in (L2, TLB, NETWORK):
        soc_counts(scenario, task, 110, part, [1, 4, 6, 20])
    return scenario


@pytest.mark.parametrize(
    ("events", "victims", "hits", "misses", "unused_count"),
    [
        ("SMMU:0x2,0x8c,0x8d,0x8a;MATA:0x9c,0xfb,0xfc", 0.1, 0.5, 0.05, 1),
        ("0x9c,0xfb,0xfc,0xfc", 0.1, None, None, 2),
        ("HA:0x9c,0xfb;SMMU:0x2,0x8a,0x8c;NOC:0x1", None, None, 0.25, 2),
    ],
)
@with_scenario(chosen_events)
def test_a_rate_needs_all_of_its_events(profile, victims, hits, misses, unused_count):
    assert metrics(profile, "Op") == {
        "l2_victim_rate": victims,
        "tlb_hit_rate": hits,
        "tlb_miss_rate": misses,
    }
    assert ("warning", "soc_records_not_used", unused_count) in profile.issues


def parsed_reports(folder):
    ops = [
        "Device_id,Stream ID,Task ID,Op Name,Task Type,Task Start Time(us),Task Duration(us)",
        "0,2,5,Busy,AI_CORE,1800000000000001.000,1.0",
        "0,2,6,Idle,AI_CORE,1800000000000003.000,1.0",
        "1,2,5,Elsewhere,AI_CORE,1800000000000001.000,1.0",
    ]
    folder.mkdir(parents=True)
    for name, lines in {**REPORTS, "op_summary": ops}.items():
        (folder / f"{name}_20270115080000.csv").write_text("\n".join(lines) + "\n", "utf-8")


@with_scenario(parsed_reports)
def test_the_reports_are_read_back(profile):
    assert metrics(profile, "Busy") == BUSY
    assert metrics(profile, "Idle")["tlb_hit_rate"] is None
    assert metrics(profile, "Elsewhere") == {}
    assert written(profile) == REPORTS
