"""Memory and bandwidth."""

import pytest

from fixtures.resources import (
    GE,
    HCCL,
    allocate,
    component_memory,
    hbm_traffic,
    hccs_totals,
    memory,
)
from fixtures.scenarios import add_resources, one_kernel
from opprof.etl.sources.msprof import resource_layouts
from tests.scenarios import with_scenario

START_NS = 1_800_000_000 * 10**9
KB, MB, SECOND = 2**10, 2**20, 10**9
LONG_TIMES = [minutes * 60 * SECOND for minutes in (70, 71, 72, 100, 140, 145)]


def two_devices():
    return one_kernel(device_ids=(0, 1))


def series(profile, name, columns="offset_ns, duration_ns, value"):
    return profile.rows(f"SELECT {columns} FROM samples WHERE series = '{name}' ORDER BY ALL")


def counters(profile, name):
    return [(event["ts"], event["args"]) for event in profile.trace() if event["name"] == name]


def three_memory_samples():
    scenario = two_devices()
    memory(scenario, 1000, hbm=8 * KB, ddr=KB)
    memory(scenario, 4000, hbm=9 * KB + 1)
    memory(scenario, 2000, hbm=2 * KB, whole_device=False)
    return scenario


@with_scenario(three_memory_samples)
def test_memory_use_holds_until_the_next_sample(profile):
    assert profile.problems == []
    assert series(profile, "device_hbm_memory") == [(1000, 3000, 8 * KB), (4000, 1000, 9 * KB + 1)]
    assert series(profile, "process_hbm_memory") == [(2000, 3000, 2 * KB)]
    assert profile.report("npu_mem", "event", "ddr(KB)", "hbm(KB)", "memory(KB)") == [
        ("APP", "0", "2", "2"),
        ("Device", "1", "8", "9"),
        ("Device", "0", "9", "9"),
    ]
    assert counters(profile, "APP/Memory") == [(2, {"KB": 2})]


def hours_of_samples():
    scenario = two_devices()
    for at in LONG_TIMES:
        memory(scenario, at, hbm=KB)
    return scenario


@with_scenario(hours_of_samples)
def test_memory_times_continue_when_their_32_bits_wrap(profile):
    assert series(profile, "device_hbm_memory", "offset_ns") == [(at,) for at in LONG_TIMES]


def version_2(folder):
    scenario = two_devices()
    write = scenario.files.device
    write(resource_layouts.DEVICE_MEMORY, 0, 3000, event=1, elapsed_us=9, long_elapsed_us=3)
    for at in (1000, 2000):
        write(resource_layouts.HBM_V2, 0, at, epoch_ns=START_NS + at, access_count=125)
    scenario.write(folder)
    for info in folder.glob("*/info.json*"):
        info.write_text(info.read_text().replace('"1.0"', '"2.0"'))


@with_scenario(version_2)
def test_version_2_has_other_times_and_another_hbm_record(profile):
    assert series(profile, "device_hbm_memory", "offset_ns") == [(3000,)]
    assert series(profile, "hbm_read") == [(1000, 1000, 4)]


def component_samples():
    scenario = two_devices()
    component_memory(scenario, 1000, GE, 4 * KB)
    component_memory(scenario, 1000, HCCL, 0)
    component_memory(scenario, 1000, 999, KB)
    component_memory(scenario, 2000, GE, 2**64 - 5)
    component_memory(scenario, -1000, GE, KB)
    return scenario


@with_scenario(component_samples)
def test_components_are_named_and_a_negative_size_is_unknown(profile):
    assert series(profile, "component_memory", "component, offset_ns, value") == [
        ("999", 1000, KB),
        ("GE", 1000, 4 * KB),
        ("GE", 2000, None),
        ("HCCL", 1000, 0),
    ]
    assert profile.report("npu_module_mem", "Component", "Total Reserved(KB)") == [
        ("HCCL", "0"),
        ("GE", "4"),
        ("GE", "N/A"),
        ("Unknown", "1"),
    ]
    assert counters(profile, "Component/GE") == [(1, {"KB": 4})]
    assert counters(profile, "Component/HCCL") == []


def allocations():
    scenario = two_devices()
    allocate(scenario, 1000, "A", 0x10, KB, totals=(KB, 8 * KB))
    allocate(scenario, 1500, "A", 0x10, 5, device=1)
    allocate(scenario, 2000, "B", 0x20, 2 * KB, totals=(3 * KB, 8 * KB))
    allocate(scenario, 3000, "A", 0x10, -KB, totals=(2 * KB, 8 * KB))
    allocate(scenario, 4000, "Older", 0x30, -KB, totals=(KB, 8 * KB))
    return scenario


@with_scenario(allocations)
def test_an_allocation_lasts_until_its_own_release(profile):
    assert profile.rows("""
        SELECT device_id, name, address, size_bytes, duration_ns, release_total_allocated_bytes
        FROM allocations ORDER BY start_ns
    """) == [
        (0, "A", "0x10", KB, 2000, 2 * KB),
        (1, "A", "0x10", 5, None, None),
        (0, "B", "0x20", 2 * KB, None, None),
    ]
    assert profile.report("operator_memory", "Device_id", "Name", "Size(KB)", "Duration(us)") == [
        ("0", "A", "1.0", "2.0"),
        ("0", "B", "2.0", "0.0"),
        ("1", "A", "0.005", "0.0"),
    ]
    totals = profile.report("memory_record", "Total Allocated(KB)")
    assert totals == [("1.0",), ("3.0",), ("2.0",), ("1.0",), ("0.0",)]


def lost_release():
    scenario = two_devices()
    for at, size in ((1000, KB), (2000, KB), (2500, -KB)):
        allocate(scenario, at, "A", 0x10, size)
    return scenario


@with_scenario(lost_release)
def test_an_allocation_whose_release_is_lost_does_not_take_the_next_one(profile):
    durations = profile.column("SELECT duration_ns FROM allocations ORDER BY start_ns")

    assert durations == [None, 500]


def two_stacks():
    scenario = two_devices()
    for second, read in ((1, 999 * MB), (2, 10 * MB), (4, 40 * MB)):
        hbm_traffic(scenario, second * SECOND, stack=0, read=read, written=0)
        hbm_traffic(scenario, second * SECOND, stack=1, read=0, written=read)
    return scenario


@with_scenario(two_stacks)
def test_hbm_bandwidth_is_per_stack_and_the_first_sample_gives_none(profile):
    assert series(profile, "hbm_read", "component, offset_ns, duration_ns, value")[:2] == [
        ("HBM 0", SECOND, SECOND, pytest.approx(10 * MB / SECOND)),
        ("HBM 0", 2 * SECOND, 2 * SECOND, pytest.approx(20 * MB / SECOND)),
    ]
    assert profile.report("hbm", "Metric", "Read(MB/s)", "Write(MB/s)") == [
        ("Average", "7.5", "7.5"),
        ("0", "15.0", "0.0"),
        ("1", "0.0", "15.0"),
    ]
    assert sorted(counters(profile, "HBM 1/Write"))[0] == (2e6, {"Write(MB/s)": pytest.approx(10)})


def reset_hccs_total(folder):
    scenario = two_devices()
    totals = ((1, 100, 0), (2, 110, 1), (3, 5, 2), (4, 35, 5))
    hccs_totals(scenario, *((at * SECOND, tx * MB, rx * MB) for at, tx, rx in totals), device=1)
    return scenario.write(folder, slice_bytes=100)


@with_scenario(reset_hccs_total)
def test_hccs_bandwidth_skips_an_interval_in_which_a_total_was_reset(profile):
    assert profile.problems == []
    assert series(profile, "hccs_send", "device_id, offset_ns") == [(1, SECOND), (1, 3 * SECOND)]
    assert profile.report("hccs", "Mode", "Max", "Min", "Average") == [
        ("Tx (MB/s)", "30.0", "10.0", "20.0"),
        ("Rx (MB/s)", "3.0", "1.0", "2.0"),
    ]


def aged_hccs_line(folder):
    scenario = two_devices()
    hccs_totals(scenario, (1000, 0, 0), (2000, 3000, 0), (3000, 5000, 0))
    scenario.write(folder, slice_bytes=57)
    for path in folder.glob("device_0/data/hccs.data.0.slice_0*"):
        path.unlink()


@with_scenario(aged_hccs_line)
def test_an_hccs_line_whose_start_has_aged_away_is_left_out(profile):
    assert series(profile, "hccs_send") == [(2000, 1000, 2)]


def garbage_samples():
    scenario = two_devices()
    write, most = scenario.files.device, 2**64 - 1
    write(resource_layouts.DEVICE_MEMORY, 0, 0, event=1, hbm_bytes=most, ddr_bytes=2**63 - 1)
    write(resource_layouts.COMPONENT_MEMORY, 0, 0, tick=-(2**63), reserved_bytes=1)
    for elapsed_us in (1, 2, 2**63 - 1):
        write(resource_layouts.HBM, 0, 0, elapsed_us=elapsed_us, access_count=most)
    allocate(scenario, 10, "A", most, 2**63 - 1, totals=(most, most))
    allocate(scenario, 20, "A", most, 1, device=2**32 - 1)
    return scenario


@with_scenario(garbage_samples)
def test_garbage_times_and_sizes_break_no_view_and_no_report(profile):
    assert profile.rows("FROM samples") and len(profile.rows("FROM allocations")) == 1
    for report in ("npu_mem", "operator_memory", "memory_record", "hbm", "trace"):
        assert profile.file(report)
    assert profile.file("npu_module_mem") is None


def every_resource():
    scenario = two_devices()
    add_resources(scenario)
    return scenario


@with_scenario(every_resource)
def test_the_trace_imports_whole(profile, assert_imports_whole):
    assert_imports_whole(profile.file("trace"))
