"""A device's `visualize_data.bin`."""

import os
from pathlib import Path

import pytest

from fixtures.charts import block, device_blocks, device_listings, write_charts
from fixtures.operator_reports import write_reports
from opprof import etl
from tests.scenarios import with_scenario

REAL = Path(os.environ.get("OPPROF_CASES", "no cases")) / "operator-parsed/visualize-only/capture"
LAUNCH = "SELECT kernel_name, kernel_type, soc_version, device_id, duration_ns FROM launches"
ADD = ("Add", "vector", "Ascend910B4", 2, 10_000)


def alone(folder):
    return write_charts(folder, device_listings(), *device_blocks())


@with_scenario(alone)
def test_alone_it_gives_the_launch_its_stalls_and_its_traffic(profile):
    scalar = "SELECT cause, flag_id, cycles FROM stalls WHERE pipe = 'scalar' ORDER BY ALL"

    assert profile.rows(LAUNCH) == [ADD]
    assert profile.metric("mte2_ratio") == [3000 / 8000]
    assert profile.rows(scalar) == [
        ("cross_core_flag", 5, 6000),
        ("issuing", None, 1000),
        ("other", None, 1000),
    ]
    assert profile.rows("SELECT source, target, moved_bytes, peak_ratio FROM memory_paths") == [
        ("GM", "UB", round(100 * 2**30 * 8e-6), 0.5)
    ]
    assert profile.column("SELECT input_format FROM captures") == ["charts"]


@with_scenario(alone)
def test_it_says_that_source_text_is_stored_and_keeps_only_lines_with_code(profile):
    lines = profile.rows("""
        SELECT source_line, source_text, executed_instruction_count, stalled_sample_count
        FROM source_lines ORDER BY ALL
    """)

    assert lines == [(3, "CopyIn();", 8, 3), (4, "Compute();", 64, None)]
    assert profile.issues == [("warning", "source_text_stored", 2)]
    assert b"trade secret" not in profile.db.read_bytes()


@with_scenario(lambda folder: alone(write_reports(folder)))
def test_beside_the_reports_it_adds_the_chip_and_the_lines(profile):
    assert profile.rows(LAUNCH) == [("Attention", "mix", "Ascend910B4", 3, 2500)]
    assert profile.column("SELECT count(*) FROM source_lines") == [2]
    assert profile.column("SELECT input_format FROM captures") == ["csv"]


def renamed(folder):
    for pid, name in enumerate(["v1.bin", "v2.bin"]):
        write_charts(folder, *device_blocks(pid), name=name)


@with_scenario(renamed)
def test_renamed_files_are_a_capture_each(profile):
    assert profile.column("SELECT name FROM captures ORDER BY name") == ["v1.bin", "v2.bin"]


def damaged_between(folder, damage):
    launch, *others = device_blocks()
    loads = block(6, {"subblock_detail": [{"name": "Vector All Active"}] * 4})
    write_charts(folder, launch, damage(loads), *others)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda good: b"\xff" * 12 + good[12:], id="header"),
        pytest.param(lambda good: b"\x20" + good[1:], id="size"),
        pytest.param(lambda good: good[:20] + b"\0" * 9 + good[29:], id="content"),
        pytest.param(lambda good: good[:-40], id="short"),
    ],
)
@with_scenario(damaged_between)
def test_a_damaged_block_costs_only_itself(profile):
    assert profile.rows(LAUNCH) == [ADD]
    assert profile.metric("mte2_ratio") == [3000 / 8000]
    assert profile.problems == ["chart_damaged"]


@pytest.mark.parametrize(
    "content", [b"", block(5, {"name": "", "duration": 0})], ids=["empty", "failed"]
)
def test_one_without_a_launch_is_refused(tmp_path, content):
    with pytest.raises(etl.LoadError, match="describes no launch"):
        etl.load(write_charts(tmp_path / "run", content), db=tmp_path / "profile.duckdb")


@pytest.mark.skipif(not REAL.is_dir(), reason="set OPPROF_CASES")
@with_scenario(REAL)
def test_a_real_one_has_each_core_of_a_mix_kernel(profile):
    assert profile.metric("total_cycles") == [413_123, 219_790, 408_574, 413_960, 220_004, 409_526]
    assert profile.metric("gm_to_ub_datas") == pytest.approx([10_243 * 128] * 4, abs=128)
    assert profile.issues == []
