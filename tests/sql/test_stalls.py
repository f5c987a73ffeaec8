"""Why a kernel stalls. A block takes 9,000 cycles of a launch of 10 µs, at 1,000 MHz."""

import pytest

from fixtures.operator_launch import Launch
from fixtures.operator_reports import write_reports
from fixtures.operator_writer import write_launches
from tests.scenarios import with_scenario

EVENTS = {"scalar": 9, "single": 112, "dual": 113, "flag_3": 1795, "flag_11": 1783, "vec": 8}
EVENTS |= {"mte2": 12, "mte2_wait": 91, "vec_queue": 111, "misses": 114, "banks": 101, "cube": 10}
EVENTS |= {"read": 1293, "to_ub": 62, "vec_work": 75}
FINDING = "SELECT title, evidence, advice, at_stake_ns FROM findings WHERE rule = '{}'"


def launch(kernel_type="vector", cycles=9000, plan=None, block_dim=1, **counts):
    events = dict.fromkeys(range(1, 2048), 0) | {EVENTS[name]: n for name, n in counts.items()}
    return Launch(
        "Op", kernel_type=kernel_type, block_dim=block_dim, cycles=cycles, counts=events, plan=plan
    )


def split(profile, pipe):
    rows = profile.rows(f"""
        SELECT concat_ws(' ', cause, waits_for, flag_id), sum(cycles) FROM stalls
        WHERE pipe = '{pipe}' GROUP BY ALL
    """)
    return pytest.approx(dict(rows))


def waiting():
    return launch(
        scalar=7000, single=600, dual=400, flag_3=4500, flag_11=900, vec_queue=500, vec=900
    )


@with_scenario(waiting)
def test_the_scalar_unit_issues_or_waits(profile):
    assert split(profile, "scalar") == {
        "issuing": 1000,
        "latency": 7000 - 5400 - 1000,
        "cross_core_flag 3": 4500,
        "cross_core_flag 11": 900,
        "full_queue vec": 500,
        "other": 1500,
    }


@with_scenario(waiting)
def test_waiting_on_flags_is_no_scalar_work(profile):
    ((title, evidence, advice, at_stake_ns),) = profile.rows(FINDING.format("bounding_pipe"))

    assert title == "A kernel's cores wait for each other"
    assert "60% of their cycles waiting for cross-core flags 3 and 11" in evidence
    assert "index arithmetic" not in advice
    assert at_stake_ns == 6000


@with_scenario(lambda: launch(mte2=6000, mte2_wait=5000, vec=4000, banks=1000))
def test_a_pipe_waits_only_while_it_is_not_busy_and_its_conflicts_are_busy_time(profile):
    assert split(profile, "mte2") == {"busy": 6000, "pipe_flag": 3000}
    assert split(profile, "vec") == {"busy": 3000, "bank_conflict": 1000, "other": 5000}


@with_scenario(lambda: Launch(kernel_type="mix"), lambda: Launch(soc_version="Ascend950PR_9599"))
def test_the_time_of_each_pipe_adds_up_whatever_was_counted(profiles):
    for profile in profiles:
        sums = profile.column("""
            SELECT sum(cycles_ratio) FROM stalls GROUP BY block_id, core, sub_block_id, pipe
        """)
        assert len(sums) >= 8
        assert sums == pytest.approx([1] * len(sums))


@pytest.mark.parametrize(
    ("counts", "title", "bound"),
    [
        ({"scalar": 8000, "single": 7000}, "The Scalar unit is", "compute caused"),
        # Loads that miss the cache keep it busy without issuing.
        ({"scalar": 8000, "single": 700}, "The Scalar unit is", "compute caused"),
        (
            {"scalar": 500, "single": 400, "misses": 5000},
            "A kernel stalls while",
            "pipeline caused",
        ),
        ({"vec": 8000, "banks": 3000}, "Bank conflicts slow", "compute caused"),
        ({"vec": 8000, "banks": 1000}, "The Vector unit is", "compute caused"),
        ({"mte2": 6700, "vec": 3000, "banks": 2500}, "A kernel is memory-bound", "memory caused"),
        ({"mte2": 3000}, "A kernel has low utilization", "pipeline caused"),
    ],
)
@with_scenario(lambda counts: launch(vec_work=1, to_ub=1, **counts))
def test_the_roofline_and_the_finding_follow_from_the_stalls(profile, title, bound):
    assert profile.rows(FINDING.format("bounding_pipe"))[0][0].startswith(title)
    assert profile.column("SELECT DISTINCT bound FROM roofline") == [f"latency bound:{bound}"]


@with_scenario(lambda: launch(block_dim=2, cycles=[3000, 9000], scalar=[5000, 6000], to_ub=1))
def test_one_noisy_block_does_not_decide_the_busiest_pipe(profile):
    roofline = profile.rows("SELECT DISTINCT busiest_pipe, busiest_pipe_ratio FROM roofline")

    assert roofline == [("scalar", (3000 + 6000) / 12_000)]
    assert (
        "scalar on the vector cores. This pipe is busy in 75%"
        in profile.rows(FINDING.format("bounding_pipe"))[0][1]
    )


@with_scenario(lambda: launch("mix", [300, 9000, 9000], scalar=[290, 0, 0], mte2=[0, 7200, 7200]))
def test_the_idle_side_of_a_mix_kernel_does_not_bound_it(profile):
    assert (
        "mte2 on the vector cores. This pipe is busy in 80%"
        in profile.rows(FINDING.format("bounding_pipe"))[0][1]
    )


def flags_lost(folder):
    root = write_launches(folder, launch("mix", scalar=8000, single=1000, flag_3=7000))
    (root / "dump/DeviceProf6.bin").unlink()


@with_scenario(flags_lost, lambda: launch("mix", plan="B7", scalar=8000))
def test_without_the_flags_counters_a_mix_kernel_is_not_called_scalar_bound(profiles):
    for profile in profiles:
        title = profile.rows(FINDING.format("bounding_pipe"))[0][0]
        assert title == "A mix kernel's Scalar unit is busy or waiting"


@pytest.mark.parametrize(
    ("counts", "words", "ratio"),
    [
        ({"vec": [6000, 3000, 3000]}, "did up to 50% more arithmetic", 0.5),
        ({"vec": [60, 0, 0], "read": [100, 100, 400]}, "moved up to 100% more bytes", 1),
        ({"vec": [60, 0, 0], "read": 100}, None, 0),
    ],
)
@with_scenario(lambda counts: launch(block_dim=3, **counts))
def test_uneven_work_is_found_though_waiting_evens_out_the_cycles(profile, words, ratio):
    found = profile.rows(FINDING.format("unbalanced_cores"))

    assert [words in row[1] for row in found] == [True] * bool(words)
    assert profile.rows("SELECT DISTINCT imbalance_ratio, work_imbalance_ratio FROM occupancy") == [
        (0, ratio)
    ]


def reports_with_waits(folder):
    waits = "block_id,sub_block_id,aic_time(us),aic_mte2_wait_ratio,\n0,cube0,1.25,0.1,\n"
    write_reports(folder, ResourceConflictRatio=waits)


@with_scenario(reports_with_waits)
def test_the_reports_of_a_mix_kernel_give_waits_over_the_launchs_whole_microseconds(profile):
    assert profile.rows("""
        SELECT cause, cycles FROM stalls WHERE core = 'cube' AND pipe = 'mte2' ORDER BY ALL
    """) == [("busy", 1000), ("other", 50), ("pipe_flag", 200)]


@with_scenario(lambda: launch(block_dim=2, to_ub=7031))
def test_a_memory_path_has_its_bytes_and_its_share_of_one_cores_peak(profile):
    path = profile.rows("""
        SELECT moved_bytes, core_gib_per_s, peak_ratio FROM memory_paths
        WHERE target = 'UB' AND source = 'GM'
    """)

    rate = 7031 * 128 / 9e-6 / 2**30
    assert path == [pytest.approx((2 * 7031 * 128, rate, rate / 195.27))]
