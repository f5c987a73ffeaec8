"""The roofline, the occupancy and the basic blocks. A launch lasts 10 µs, at 1,000 MHz."""

import pytest

from fixtures.launches import BASIC_BLOCK_MAP, basic_block_counts
from fixtures.operator_launch import Launch
from fixtures.operator_writer import write_launches
from fixtures.scenarios import one_kernel
from tests.scenarios import with_scenario

IDLE = dict.fromkeys(range(1, 2048), 0)
MAP, COUNTS = "kernel0Stub.o.bbbmap.0", "kernel0.extra.0"
BASIC_BLOCKS = """
    SELECT function_name, address, instruction_count, execution_count FROM basic_blocks
    ORDER BY basic_block_id
"""


def vector_launch(**counts):
    """40 blocks, each on a core of its own for 9,000 cycles."""
    events = {int(name[1:]): count for name, count in counts.items()}
    return Launch(block_dim=40, cycles=9000, counts={**IDLE, **events})


@with_scenario(lambda: vector_launch(e75=1000, e62=500))
def test_a_roofline_point_is_operations_over_bytes_and_time(profile):
    point = profile.rows("""
        SELECT moved_bytes, op_count, ops_per_byte, tops, peak_tops, peak_tib_per_s,
          roof, roof_ratio
        FROM roofline WHERE path = 'GM to UB'
    """)

    bandwidth = 195.27 * 40 / 1024
    assert point == [
        pytest.approx((2_560_000, 2_560_000, 1, 0.256, 2.56, bandwidth, "compute", 0.1))
    ]


@pytest.mark.parametrize(
    ("counts", "bound"),
    [
        ({"e75": 8500, "e62": 500}, "compute bound"),
        ({"e75": 100, "e1286": 1400}, "memory bound"),
        ({"e75": 100, "e62": 100, "e12": 8000}, "latency bound:memory caused"),
        ({"e75": 100, "e62": 100, "e9": 8000}, "latency bound:compute caused"),
        ({"e75": 100, "e62": 100, "e9": 6000}, "latency bound:pipeline caused"),
    ],
)
@with_scenario(lambda counts: vector_launch(**counts))
def test_the_roofline_says_what_bounds_a_kernel(profile, bound):
    assert profile.column("SELECT DISTINCT bound FROM roofline") == [bound]


@with_scenario(
    Launch(kernel_type="cube", block_dim=1, counts={**IDLE, 33: 100, 28: 30, 34: 20, 49: 40})
)
def test_the_roofline_has_the_volumes_that_the_vendor_loses(profile):
    points = dict(profile.rows("SELECT path, (moved_bytes, peak_tib_per_s) FROM roofline"))

    assert points["Write to L0A"][0] == 30 * 256
    assert points["MTE1"] == pytest.approx((40 * 256, (3 * 368.2 + 173.81) / 4 * 20 / 1024))


def block_without_pass_3(folder):
    root = write_launches(folder, vector_launch(e75=1000, e62=500))
    third = root / "dump/DeviceProf3.bin"
    third.write_bytes(third.read_bytes()[128:])


@with_scenario(block_without_pass_3)
def test_a_block_that_lacks_a_pass_leaves_the_launchs_sums_unknown(profile):
    rows = profile.rows("SELECT moved_bytes, bound FROM roofline WHERE path = 'GM to UB'")

    assert rows == [(None, None)]


@with_scenario(Launch(block_dim=5, cores=2, cycles=1200, counts={**IDLE, 1292: 1}))
def test_occupancy_adds_up_the_blocks_that_shared_a_core(profile):
    rows = profile.rows("""
        SELECT block_id, block_count, cycles, moved_bytes, cycles_to_mean_ratio, imbalance_ratio
        FROM occupancy ORDER BY block_id LIMIT 2
    """)

    assert rows == [
        pytest.approx((0, 2, 2400, 256, 1.6, 0.6)),
        pytest.approx((1, 1, 1200, 128, 0.8, 0.6)),
    ]


@with_scenario(Launch(kernel_type="mix", cycles=[9000, 100, 100] * 2))
def test_balanced_cores_of_each_kind_have_no_imbalance(profile):
    assert profile.rows("SELECT DISTINCT imbalance_ratio, cycles_z_score FROM occupancy") == [
        (0, None)
    ]


@with_scenario(Launch(files={MAP: BASIC_BLOCK_MAP, COUNTS: basic_block_counts().tobytes()}))
def test_a_basic_blocks_count_is_the_sum_over_all_cores(profile):
    assert profile.rows(BASIC_BLOCKS) == [
        ("add_mix_aic", 0, 4, 3),
        ("add_mix_aiv", 0x100, 2, 0),
        ("add_mix_aiv", 0x108, 8, 15),
    ]
    assert profile.problems == []


def rewritten_basic_blocks():
    lines = [line.partition(b" end:")[0] for line in BASIC_BLOCK_MAP.splitlines()]
    counts = "".join(f"{count}\r\n" for count in basic_block_counts().flat).encode("utf-8-sig")
    return Launch(files={MAP: b"\r\n".join(lines), COUNTS: counts})


@with_scenario(rewritten_basic_blocks)
def test_basic_blocks_survive_the_vendors_rewriting(profile):
    assert [row[2:] for row in profile.rows(BASIC_BLOCKS)] == [(None, 3), (2, 0), (None, 15)]


def fdata_without_counts():
    fdata = b"1 add_mix_aiv 8 10\n1 add_mix_aiv 8 5\n"
    return Launch(files={MAP: BASIC_BLOCK_MAP, "fdata": fdata})


@with_scenario(fdata_without_counts)
def test_fdata_stands_in_for_lost_counts(profile):
    assert [row[3] for row in profile.rows(BASIC_BLOCKS)] == [None, None, 15]


@pytest.mark.parametrize(
    "counts", [bytes(300 * 256), basic_block_counts().tobytes()[:-256]], ids=["zeros", "cut"]
)
@with_scenario(lambda counts: Launch(files={MAP: BASIC_BLOCK_MAP, COUNTS: counts}))
def test_counts_that_cannot_be_right_are_unknown(profile):
    assert [row[3] for row in profile.rows(BASIC_BLOCKS)] == [None] * 3
    assert profile.problems == ["basic_blocks_uncounted"]


def launch_beside_its_kernel(first, folder):
    (binary,) = first.column("SELECT kernel_name FROM kernels")
    one_kernel().write(folder / "PROF")
    write_launches(folder / "OPPROF", Launch(f"{binary}_mix_aic", kernel_type="mix"))


@with_scenario(one_kernel, launch_beside_its_kernel)
def test_a_launch_joins_the_kernels_of_a_system_capture(profiles):
    _, both = profiles

    joined = (
        "SELECT kernels.name, launches.duration_ns FROM launches JOIN kernels USING (kernel_name)"
    )
    assert both.rows(joined) == [("Add", 10_000)]


def no_last_pass(folder):
    root = write_launches(folder, vector_launch(e75=100, e62=100, e9=8000))
    (root / "dump/DeviceProf10.bin").unlink()


@with_scenario(no_last_pass)
def test_without_every_pipe_no_pipe_is_called_the_busiest(profile):
    assert profile.rows("SELECT DISTINCT busiest_pipe, bound FROM roofline") == [(None, None)]


def short_last_pass(folder):
    root = write_launches(folder, vector_launch())
    last = root / "dump/DeviceProf10.bin"
    last.write_bytes(last.read_bytes()[: 20 * 128])


@with_scenario(short_last_pass)
def test_a_short_last_pass_invents_no_imbalance(profile):
    assert profile.rows("FROM occupancy") == []


@with_scenario(Launch(files={MAP: b""}))
def test_an_empty_map_is_reported(profile):
    assert profile.problems == ["basic_blocks_unmapped"]
