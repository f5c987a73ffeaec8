"""What the owners of the real reference cases need to hear."""

import csv
import os
import re
from pathlib import Path

import pytest

from opprof import etl
from opprof.cli.summary import show_summary
from tests.profiles import Profile

CASES = os.environ.get("OPPROF_CASES")
pytestmark = [
    pytest.mark.replays,
    pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases"),
]

PATH = "SELECT cause, sum(duration_ns) // 1000000 FROM critical_path"
IS_FAITHFUL = "SELECT error_ratio < 0.01 FROM critical_steps"


def loaded(case, folder):
    return etl.load(Path(CASES, case, "capture"), db=folder / "profile.duckdb", jobs=1).db


def test_a_pipelines_summary_has_its_bubble_its_heavy_stage_and_its_flops(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv("COLUMNS", "100")
    db = loaded("parsed/pipeline", tmp_path)
    show_summary(etl.summary(db))
    shown = capsys.readouterr().out
    words = " ".join(shown.split())

    assert "It spends 313.88 ms of 810.02 ms in hcom_batchSendRecv_" in words
    assert "the last stage, computes for 400.45 ms, compared with 231.23 ms on rank 0" in words
    assert "spends 167.16 ms in operators with a dimension of 151,936" in words
    assert "On rank 0, MatMul kernels do 10.82 TFLOP at 187 TFLOP/s" in words
    assert len(shown.splitlines()) <= 45
    # 440.5 MB crossed the link in the 26.3 ms of rank 0's first reduce-scatter.
    assert Profile(db).column("""
        SELECT bus_gb_per_s FROM collective_timings WHERE rank = 0 AND name LIKE '%Scatter%_4_1'
    """) == [pytest.approx(16.74, abs=0.01)]
    # Of these 28 all-reduces, four large ones have nearly all the transfer time, at 18 GB/s.
    page = etl.report(tmp_path / "report.html", db=db).path.read_text("utf-8")
    assert re.search(r'>139 ms</td>\s*<td class="n">18<', page)


def test_two_ranks_of_eight_name_the_one_that_they_wait_for(tmp_path):
    db = loaded("parsed/text-level1", tmp_path)
    first = etl.summary(db).findings[0]
    waits = "SELECT sum(wait_ns) // 1e6 FROM collective_timings WHERE last_rank = 5 GROUP BY rank"

    assert (first.rule, first.device_count) == ("exposed_communication", 2)
    assert "for rank 5, which is not loaded" in first.evidence
    assert Profile(db).column(waits) == pytest.approx([100, 100], rel=0.05)
    assert Profile(db).rows(
        PATH + " WHERE cause IN ('absent_rank', 'host') GROUP BY 1 ORDER BY 1"
    ) == [
        ("absent_rank", 96),
        ("host", 32),
    ]
    assert Profile(db).column(IS_FAITHFUL) == [True]
    # The window lies within one wait, which began before it.
    (found,) = etl.summary(db, window="180ms:230ms", ranks=0).findings
    assert (found.rule, found.at_stake_ns) == ("exposed_communication", 50_000_000)
    assert "waited 50.00 ms for rank 5" in found.evidence


@pytest.mark.parametrize("case", ["gpu/h100-bert", "gpu/h100-qwen"])
def test_a_gpus_products_have_the_flops_of_the_reference(case, tmp_path):
    with Path(CASES, case, "reference/GEMM.csv").open(encoding="utf-8") as file:
        listed = [
            (row["name"], float(row["GFLOPS_first"]) * 1e9)
            for row in csv.DictReader(file)
            for _ in range(int(row["name_count"]))
        ]
    profile = Profile(loaded(case, tmp_path))
    found = profile.rows(
        "SELECT torch_op, flops FROM kernel_efficiency WHERE flops > 0 ORDER BY ALL"
    )

    assert found == [(name, pytest.approx(flops, rel=0.001)) for name, flops in sorted(listed)]
    assert profile.column(IS_FAITHFUL) == [True]
