"""A launch lasts 10 µs at 1,000 MHz unless a test says otherwise, so a cycle is a nanosecond."""

import json

import duckdb
import pytest

from fixtures.operator_launch import Launch
from opprof.etl.sources.msprof_op import layouts
from opprof.etl.sources.msprof_op.metrics import REPORT_GROUPS
from opprof.etl.sources.msprof_op.plans import PLANS
from tests.scenarios import with_options, with_scenario

GIB_PER_BYTE_NS = 10**9 / 2**30
SOCS = {"910B": "Ascend910B4", "310P": "Ascend310P3", "A5": "Ascend950PR_9599"}


def assert_counts_are_the_writers(profile, launch):
    rows = profile.rows("""
        SELECT block_id, core, sub_block_id, event_id, value FROM block_counters
        WHERE event_id IS NOT NULL
    """)
    planned = {
        (core, int(event.rstrip("?")))
        for core, passes in launch.event_plan.passes.items()
        for slots in passes
        for event in slots
        if event not in ("0", "?")
    }
    assert {row[1:4:2] for row in rows} >= planned
    for block, core, sub_block, event, value in rows:
        assert value == launch.event_counts[launch.rows.index((block, core, sub_block)), event]


def of_plan(plan):
    return Launch(soc_version=SOCS[PLANS[plan]["family"]], kernel_type="mix", plan=plan)


@pytest.mark.parametrize("plan", PLANS)
@with_scenario(lambda plan: with_options(of_plan(plan), plan=plan))
def test_every_plan_gives_each_block_its_own_counts(profile, plan):
    assert_counts_are_the_writers(profile, of_plan(plan))


def replayed(family, groups):
    replay = {"replay_mode": "application", "aic_metrics": groups}
    return Launch(soc_version=SOCS[family], kernel_type="mix", **replay)


@pytest.mark.parametrize("family", ["910B", "A5"])
@pytest.mark.parametrize("groups", ["MemoryUB", "Memory,ResourceConflictRatio,Occupancy"])
@with_scenario(lambda family, groups: with_options(replayed(family, groups), aic_metrics=groups))
def test_application_replay_repacks_its_passes(profile, family, groups):
    assert_counts_are_the_writers(profile, replayed(family, groups))
    assert profile.problems == []
    assert set(profile.metric("scalar_ratio")) == {None}


@pytest.mark.parametrize("family", SOCS)
@with_scenario(lambda family: Launch(soc_version=SOCS[family], kernel_type="mix"))
def test_a_full_plan_gives_every_metric_that_needs_no_memory_chart(profile):
    unknown = profile.column("SELECT DISTINCT metric FROM block_metrics WHERE value IS NULL")

    assert [name for name in unknown if "active_bw" not in name and "gm" not in name] == []
    assert profile.problems == []


@with_scenario(
    Launch(cycles=[8000, 5000], counts={8: [2000, 1000], 62: 1000, 12: 4000, 84: 200, 85: 50})
)
def test_a_vector_kernel_is_measured_over_each_blocks_own_cycles(profile):
    assert profile.metric("time") == [8000, 5000]
    assert profile.metric("vec_ratio") == [0.25, 0.2]
    assert profile.metric("icache_miss_rate") == [0.25, 0.25]
    assert profile.metric("gm_to_ub_datas") == [128_000, 128_000]
    assert profile.metric("gm_to_ub_bw")[0] == pytest.approx(16 * GIB_PER_BYTE_NS)
    assert profile.metric("mte2_active_bw")[0] == pytest.approx(32 * GIB_PER_BYTE_NS)
    assert profile.metric("gm_to_ub_bw_usage_rate")[0] == pytest.approx(
        16 * GIB_PER_BYTE_NS / 195.27
    )
    headers = "aiv_time(us)", "aiv_vec_ratio", "aiv_total_cycles", "aic_time(us)"
    assert profile.report("PipeUtilization", *headers)[0] == ("8.000000", "0.250000", "8000", "NA")
    assert profile.report("Memory", "GM_to_UB_datas(KB)")[0] == ("125.000000",)


@with_scenario(Launch(kernel_type="mix", block_dim=1, duration_ns=2500, counts={10: 1000}))
def test_only_the_report_cuts_a_mix_kernels_duration_to_whole_microseconds(profile):
    assert profile.metric("cube_ratio") == [0.4]
    assert profile.report("PipeUtilization", "aic_cube_ratio")[0] == ("0.500000",)


@with_scenario(
    Launch(kernel_type="mix", block_dim=1, cycles=4000, counts={10: 1000}),
    aic_metrics="KernelScale",
)
def test_kernel_scale_measures_a_mix_kernel_over_its_blocks_cycles(profile):
    assert profile.metric("cube_ratio") == [0.25]


TWENTY_BLOCKS = Launch(soc_version="Ascend310P3", block_dim=20, cycles=100_000)


@with_scenario(TWENTY_BLOCKS, with_options(TWENTY_BLOCKS, cores=10))
def test_a_310p_turns_the_cycles_of_all_blocks_into_rounds(profiles):
    on_eight, on_ten = profiles

    assert on_eight.metric("time") == [pytest.approx(100_000 / 20 * 3)]
    assert on_ten.metric("time") == [pytest.approx(100_000 / 20 * 2)]


@with_scenario(
    Launch(soc_version="Ascend310P3", info={"Block Dim": None}, cycles=1000, counts={8: 100})
)
def test_a_310p_without_a_block_count_has_ratios_but_no_times(profile):
    assert (profile.metric("time"), profile.metric("vec_ratio")) == ([None], [0.1])
    assert (
        "--block-dim"
        in profile.column("SELECT message FROM load_issues WHERE code = 'setting_unknown'")[0]
    )


UNSAMPLED = Launch(cycles=9000, block_dim=1, info={"Current Freq": "N/A", "Rated Freq": "1800"})


@with_scenario(UNSAMPLED, with_options(UNSAMPLED, core_mhz=900))
def test_the_rated_frequency_stands_in_for_an_unsampled_one(profiles):
    rated, told = profiles

    assert rated.metric("time") == [5000]
    assert told.metric("time") == [10_000]
    assert rated.report("OpBasicInfo", "Current Freq") == [("N/A",)]


@with_scenario(Launch(cycles=[0, 1000], counts={8: 100}))
def test_zero_cycles_give_no_ratio(profile):
    assert profile.metric("vec_ratio") == [None, 0.1]
    assert profile.problems == ["zero_cycles"]


@with_scenario(Launch(block_dim=1, counts={75: 10, 76: 20}))
def test_a_negative_difference_is_unknown(profile):
    assert profile.metric("vec_fops") == [None]
    assert profile.report("ArithmeticUtilization", "aiv_vec_fops", "aiv_vec_fp32_ratio") == [
        ("NA", "NA")
    ]


@with_scenario(Launch(block_dim=1, counts={1280: 60, 1282: 30, 1283: 10}))
def test_a_hit_rate_is_a_ratio_in_the_view_and_a_percentage_in_the_report(profile):
    assert profile.metric("write_hit_rate") == [0.6]
    assert profile.report("L2Cache", "aiv_write_hit_rate(%)") == [("60.000000",)]


@with_scenario(Launch(plan="B6b", block_dim=1, cycles=1000, counts={1280: 60, 1282: 20}))
def test_the_plans_of_2025_take_their_cycles_from_pass_4_and_lack_some_misses(profile):
    assert profile.metric("total_cycles") == [1002]
    assert profile.metric("write_hit_rate") == [0.75]


OLDEST_CUBE = Launch(plan="B6a", kernel_type="cube", block_dim=1, counts={4: 77})


@with_scenario(OLDEST_CUBE, with_options(OLDEST_CUBE, plan="B6a"))
def test_guessed_cube_events_count_only_if_the_plan_is_named(profiles):
    guessed, named = profiles

    assert guessed.metric("mte1_instructions") == [None]
    assert "slots_guessed" in guessed.problems
    assert named.metric("mte1_instructions") == [77]


def a5_subset():
    subset = {"replay_mode": "application", "aic_metrics": "PipeUtilization"}
    return with_options(
        Launch(soc_version=SOCS["A5"], kernel_type="cube", block_dim=1, **subset), **subset
    )


@with_scenario(a5_subset)
def test_an_event_outside_an_a5_subset_is_0_in_the_report_alone(profile):
    assert profile.metric("mte1_active_bw") == [None]
    assert profile.report("PipeUtilization", "aic_mte1_active_bw(GB/s)") == [("0.000000",)]


def cube_with_a_memory_chart():
    launch = Launch(kernel_type="cube", counts={12: 1000})
    launch.add(layouts.MEMORY_TRANSFERS, source_space=6, target_space=[0, 1, 4], source_bytes=4000)
    return launch


@with_scenario(cube_with_a_memory_chart)
def test_a_memory_chart_gives_the_cube_cores_active_bandwidths(profile):
    assert profile.metric("mte2_active_bw") == [pytest.approx(8 * GIB_PER_BYTE_NS), 0]
    assert list(profile.report("PipeUtilization")[0])[-2] == "aic_mte2_active_bw(GB/s)"


def a5_with_a_memory_chart(kernel_type):
    block_dim = {"mix": 2, "vector": 4}[kernel_type]
    launch = Launch(soc_version=SOCS["A5"], kernel_type=kernel_type, block_dim=block_dim)
    block = {"mix": 3, "vector": 4}[kernel_type]
    launch.add(
        layouts.MEMORY_TRANSFERS, source_space=4, target_space=6, source_bytes=500, block_id=block
    )
    return launch


@pytest.mark.parametrize(
    ("kernel_type", "expected"),
    [("mix", [None, None, 500, None]), ("vector", [None, None, None, 500])],
)
@with_scenario(a5_with_a_memory_chart)
def test_an_a5_memory_chart_has_three_blocks_to_a_core(profile, expected):
    assert profile.metric("ub_to_gm_datas") == expected


def one_waits_and_one_does_not():
    idle = dict.fromkeys([*range(1780, 1788), *range(1792, 1800)], 0)
    return [Launch("A", counts={**idle, 1795: [0, 9], 1783: 5}), Launch("B", counts=idle)]


@with_scenario(one_waits_and_one_does_not)
def test_each_launch_has_the_wait_columns_that_it_used(profile):
    files = profile.export(only="PipeUtilization").files

    endings = {
        file.path.parts[-3]: file.path.read_text().split("\n")[0].split(",")[-3:] for file in files
    }
    assert endings == {
        "A": ["aiv_scalar_wait_id11_time(us)", "aiv_scalar_wait_id3_time(us)", ""],
        "B": ["aiv_scalar_wait_ib_time(us)", "aiv_scalar_wait_time(us)", ""],
    }


def two_chips():
    return [Launch("A", block_dim=1, cycles=700), Launch("B", SOCS["310P"], cycles=900)]


@pytest.mark.parametrize("format", ["json", "parquet"])
@with_scenario(two_chips)
def test_other_formats_have_one_typed_table_for_all_launches(profile, format):
    files = profile.export(format=format).files

    assert {file.path.name for file in files} == {
        f"{name}.{format}" for name in ("OpBasicInfo", *REPORT_GROUPS)
    }
    table = profile.db.parent / "out" / profile.folder.name / f"Memory.{format}"
    query = f"SELECT launch, aiv_total_cycles, aic_total_cycles FROM '{table}' ORDER BY 1"
    assert duckdb.sql(query).fetchall() == [("A/0", 700, None), ("B/0", None, 900)]
    assert format != "json" or len(json.loads(table.read_text())) == 2
