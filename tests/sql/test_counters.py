"""Core and cache counters. The cores run at 1000 MHz, so a cycle is a nanosecond."""

import pytest

from fixtures.scenario_writer import Scenario
from fixtures.scenarios import L2_EVENTS
from opprof.etl.sources.msprof import device_layouts
from opprof.etl.writer.files import Machine
from opprof.etl.writer.host import Task
from opprof.etl.writer.launcher import Counts
from tests.scenarios import with_scenario

GIB_PER_S = 1e9 / 2**33  # of one bit a cycle


def metrics(profile, core, name="Op"):
    where = f"core = '{core}' AND name = '{name}'"
    return dict(profile.rows(f"SELECT metric, value FROM kernel_metrics WHERE {where}"))


def thirty_cube_blocks(scenario):
    counts = Counts(30_000, [9000, 3000, 6000, 1500, 15_000, 3000, 200, 50])
    scenario.kernel("Op", 100, 2500, core="AI_CORE", blocks=30, counts=counts)
    scenario.kernel("OnCpu", 3000, 10, core="AI_CPU")


@with_scenario(thirty_cube_blocks)
def test_pipe_times_follow_from_cycles_blocks_and_waves(profile):
    # 30 blocks of 1000 cycles need two waves on 20 cores.
    assert metrics(profile, "cube") == pytest.approx(
        {
            **{
                "core_time": 2000,
                "total_cycles": 30_000,
                "icache_miss_rate": 0.25,
                "cube_utilization": 0.6,
            },
            **{
                "mac_ratio": 0.4,
                "scalar_ratio": 0.2,
                "mte1_ratio": 0.05,
                "mte2_ratio": 0.5,
                "fixpipe_ratio": 0.1,
            },
            **{
                "mac_time": 800,
                "scalar_time": 400,
                "mte1_time": 100,
                "mte2_time": 1000,
                "fixpipe_time": 200,
            },
        }
    )
    assert metrics(profile, "vector") == {}
    columns = (
        "aicore_time(us)",
        "aic_total_cycles",
        "aic_mac_time(us)",
        "aiv_time(us)",
        "cube_utilization(%)",
    )
    assert profile.report("op_summary", *columns) == [
        ("2.0", "30000", "0.8", "0.0", "60.000"),
        ("N/A",) * 5,
    ]


def counted_in_group(group, events, core):
    scenario = Scenario(Machine(cube_metrics=(group, events), vector_metrics=(group, events)))
    kind = "AI_CORE" if core == "cube" else "AI_VECTOR_CORE"
    scenario.kernel("Op", 100, 1000, core=kind, counts=Counts(1000, range(100, 900, 100)))
    return scenario


# The counters are 100, 200, ... in the order of the events, over 1000 cycles.
@pytest.mark.parametrize(
    ("group", "events", "core", "expected", "header", "cell"),
    [
        (
            "PipeUtilization", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55", "vector",
            {"vec_ratio": 0.1, "scalar_time": 300, "mte3_ratio": 0.6, "icache_miss_rate": 8 / 7},
            "aiv_mte2_time(us)", "0.5",
        ),
        (
            "ArithmeticUtilization", "0x49,0x4a,0x4b,0x4c,0x4d,0x4e,0x4f", "cube",
            {"mac_int8_ratio": 0.2, "cube_fops": 100 * 8192 + 200 * 16384},
            "aic_mac_fp16_ratio", "0.1",
        ),
        (
            "ArithmeticUtilization", "0x49,0x4a,0x4b,0x4c,0x4d,0x4e,0x4f", "vector",
            {"vec_fp16_ratio": 0.9, "vector_fops": 128 * 400 + 64 * (300 + 500 + 600) + 32 * 700},
            "aiv_vec_misc_ratio", "0.7",
        ),
        (
            "Memory", "0x15,0x16,0x31,0x32,0xf,0x10,0x12,0x13", "cube",
            {"l1_read_bw": 0.3 * 4096 * GIB_PER_S, "main_mem_write_bw": 0.8 * 64 * GIB_PER_S},
            "aic_l2_read_bw(GB/s)", "119.209",
        ),
        (
            "MemoryL0", "0x1b,0x1c,0x21,0x22,0x27,0x28,0x29,0x2a", "cube",
            {"l0a_write_bw": 0.2 * 4096 * GIB_PER_S, "l0c_read_bw_cube": 0.6 * 8192 * GIB_PER_S},
            "aic_l0b_write_bw(GB/s)", "95.367",
        ),
        (
            "MemoryUB", "0x37,0x38,0x43,0x44", "vector",
            {"ub_read_bw_scalar": 0.1 * 128 * GIB_PER_S,
             "ub_write_bw_vector": 0.4 * 256 * GIB_PER_S},
            "aiv_ub_read_bw_vector(GB/s)", "8.941",
        ),
        (
            "ResourceConflictRatio", "0x64,0x65,0x66", "vector",
            {"vec_bankgroup_cflt_ratio": 0.1, "vec_resc_cflt_ratio": 0.3},
            "aiv_vec_bank_cflt_ratio", "0.2",
        ),
        (
            "L2Cache", "0x500,0x502,0x504,0x506,0x508,0x50A", "cube",
            {"write_cache_hit": 100, "r1_read_cache_miss_allocate": 600},
            "aic_r0_read_cache_hit", "300.0",
        ),
        (
            "MemoryAccess", "0x206,0x32,0x3d,0x3e,0x20c,0x50c,0x50d,0x50e", "cube",
            {"gm_to_l1": (200 - 100) * 256, "read_main_memory": (700 + 800) * 128},
            "aic_L0C_to_GM_datas(KB)", "50.0",
        ),
        ("Custom:0x49,0x500", "0x49,0x500", "cube", {"r49": 100, "r500": 200}, "aic_r500", "200.0"),
        (
            "ResourceConflictRatio", "0x64", "vector", {"vec_bank_cflt_ratio": None},
            "aiv_vec_bank_cflt_ratio", "N/A",
        ),
    ],
)  # fmt: skip
@with_scenario(counted_in_group)
def test_each_metric_group(profile, core, expected, header, cell):
    found = metrics(profile, core)
    assert {metric: found.get(metric) for metric in expected} == pytest.approx(expected)
    assert profile.report("op_summary", header) == [(cell,)]


def one_kind_of_core():
    group = ("PipelineExecuteUtilization", "0x12c,0x49,0x4a,0x9,0x302,0xc,0xd,0x303")
    scenario = Scenario(Machine(chip_id=7, cube_metrics=group))
    scenario.kernel("Op", 100, 1000, counts=Counts(1000, [100, 150, 250, 0, 0, 800]))
    return scenario


@with_scenario(one_kind_of_core)
def test_a_chip_with_one_kind_of_core_has_one_set_of_columns(profile):
    assert profile.report("op_summary", "total_cycles", "mac_exe_ratio", "memory_bound") == [
        ("1000", "0.4", "2.0")
    ]
    assert metrics(profile, "core")["memory_bound"] == 2


def mix_kernel(level):
    scenario = Scenario(Machine(level=level))
    blocks = [Counts(100), Counts(200), Counts(400)]
    scenario.kernel(
        "Op", 100, 500, core="MIX_AIC", mix_ratio=2, counts=Counts(450), block_counts=blocks
    )
    return scenario


@pytest.mark.parametrize(
    ("level", "summed", "exported"),
    [(1, (300, 150), ("300", "0.15")), (0, (700, None), ("0", "0.0"))],
)
@with_scenario(mix_kernel)
def test_the_other_side_of_a_mix_kernel_is_summed_over_its_blocks(profile, summed, exported):
    vector = metrics(profile, "vector")
    assert (vector["total_cycles"], vector["core_time"]) == summed
    assert profile.report("op_summary", "aic_total_cycles", "aiv_total_cycles", "aiv_time(us)") == [
        ("450", *exported)
    ]


def counters_in_the_second_run(scenario):
    task = scenario.launch("Op", 10)
    scenario.execute(task, 100, 10)
    scenario.execute(task, 200, 10, counts=Counts(7))
    scenario.device.count(task, 150, "AI_VECTOR_CORE", 99, [])


@with_scenario(counters_in_the_second_run)
def test_counters_go_to_the_execution_that_they_ended_in(profile):
    assert profile.report("op_summary", "aiv_total_cycles") == [("N/A",), ("7",)]
    assert profile.problems == ["counters_without_kernel", "kernels_without_counters"]


def late_records():
    scenario = Scenario(Machine(chip_id=7, cube_cores=1))
    for start, mac_cycles in ((100, 0), (2000, 300)):
        task = scenario.kernel("Op", start, 1000)
        scenario.device.count(task, start + 1010, "AI_CORE", 500, [mac_cycles])
    return scenario


@with_scenario(late_records)
def test_on_one_kind_of_core_a_record_may_be_late_and_vector_work_is_no_cube_work(profile):
    assert profile.report("op_summary", "total_cycles", "cube_utilization(%)") == [
        ("500", "0.000"),
        ("500", "50.000"),
    ]


def falling_frequency(scenario):
    for at, mhz in ((-900, 100), (-500, 2000), (1500, 500)):
        scenario.device.reading(at, mhz)
    scenario.device.reading(1200, 850, kind=1)
    scenario.kernel("Fast", 100, 600, counts=Counts(1000))
    scenario.kernel("Slow", 1000, 2500, counts=Counts(1000))


@with_scenario(falling_frequency)
def test_times_follow_the_frequency_while_the_kernel_ran(profile):
    # Slow has a fifth of its time at 2,000 MHz and the rest at 500, which makes 800.
    assert [metrics(profile, "vector", name)["core_time"] for name in ("Fast", "Slow")] == [
        500,
        1250,
    ]
    assert profile.rows(
        "SELECT series, offset_ns, duration_ns, value, unit FROM samples ORDER BY 1, 2"
    ) == [
        ("core_frequency", 0, 1500, 2000, "MHz"),
        ("core_frequency", 1500, 2500, 500, "MHz"),
        ("core_voltage", 1200, 2800, 850, "mV"),
    ]


def overflow_at_zero_frequency(scenario):
    scenario.device.reading(50, 0)
    task = scenario.kernel("Op", 100, 10)
    scenario.device.count(task, 110, "AI_VECTOR_CORE", 2**64 - 1, [2**64 - 1], flags=1 << 10)


@with_scenario(overflow_at_zero_frequency)
def test_an_overflow_and_a_frequency_of_zero_are_reported(profile):
    assert profile.issues == [("warning", "counter_overflow", 1), ("warning", "zero_frequency", 1)]
    assert profile.column("SELECT value FROM samples") == [1000]
    assert profile.report("op_summary", "aiv_vec_ratio") == [("1.0",)]


def too_many_cycles(scenario):
    scenario.kernel("Sound", 100, 10, counts=Counts(10_000))
    scenario.kernel("Garbled", 200, 10, counts=Counts(10_001))


@with_scenario(too_many_cycles)
def test_more_cycles_than_a_kernel_had_time_for_are_reported(profile):
    assert profile.issues == [("warning", "impossible_counters", 1)]


def l2_records_across_a_wrap():
    scenario = Scenario(Machine(settings=L2_EVENTS))
    for at, name, number in ((100, "a", 0), (200, "b", 1), (300, "c", 65535), (400, "d", 65536)):
        scenario.kernel(name, at, 10, Task(2, number))
    for at, task_id, victims in ((110, 0, 1), (310, 0, 2), (410, 1, 4)):
        counts = {"counter_1": 5, "counter_2": 3, "counter_6": victims}
        scenario.files.device(
            device_layouts.L2_CACHE, 0, at, stream_id=2, task_id=task_id, **counts
        )
    return scenario


@with_scenario(l2_records_across_a_wrap)
def test_l2_records_are_counted_off_against_kernels_that_share_an_id(profile):
    assert profile.report("l2_cache", "Op Name", "Hit Rate", "Victim Rate") == [
        ("a", "N/A", "0.125"),
        ("c", "N/A", "0.25"),
        ("N/A", "N/A", "0.5"),
    ]
    assert metrics(profile, "all", "c") == {"l2_victim_rate": 0.25}
