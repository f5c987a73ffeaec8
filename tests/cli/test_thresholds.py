"""A database keeps its own thresholds, whichever way its captures arrive."""

import json
import re
import shutil

import duckdb
import pytest

from opprof import etl

pytestmark = pytest.mark.replays

AICPU = "SELECT count(*) FROM findings WHERE rule = 'aicpu_fallback' AND status = 'found'"
SHORT_GAPS = "SELECT count(*) FROM idle_gaps WHERE cause = 'dispatch'"
CHANGES = {"aicpu_fallback.kernel_ratio": "5%", "idle_gaps.short_ns": "1ns"}
"""The job's AI CPU operator takes 2% of the kernel time. Gaps get their causes in a load."""


def counts(db):
    """With DuckDB alone, as a BI tool reads the file."""
    with duckdb.connect(db, read_only=True) as connection:
        return [connection.sql(query).fetchall()[0][0] for query in (AICPU, SHORT_GAPS)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thresholds")
    for seed, name in enumerate(("first", "second")):
        etl.synth(folder / name, scenario="training", steps=3, seed=seed)
    etl.load(folder / "first", db=folder / "default.duckdb")
    etl.thresholds(CHANGES, db=shutil.copy(folder / "default.duckdb", folder / "changed.duckdb"))
    return folder


@pytest.fixture
def changed(folder, tmp_path):
    return shutil.copy(folder / "changed.duckdb", tmp_path / "profile.duckdb")


def test_a_change_reaches_the_findings_and_the_stored_rows_until_a_reset(folder, changed, opprof):
    before = counts(folder / "default.duckdb")
    assert all(before)
    assert counts(changed) == [0, 0]

    done = opprof("thresholds", "--reset")

    assert done.stdout == "profile.duckdb uses the default thresholds.\n"
    assert counts(changed) == before


def test_a_change_is_shown_wherever_it_matters(folder, changed, opprof):
    listed = opprof("thresholds").stdout
    summary = json.loads(opprof("summary", "--json").stdout)
    compared = etl.diff(folder / "default.duckdb", changed)

    assert re.search(r"aicpu_fallback.kernel_ratio +0.05 +0.01 ", listed)
    assert summary["changed_thresholds"] == [
        "aicpu_fallback.kernel_ratio=0.05",
        "idle_gaps.short_ns=1",
    ]
    assert "aicpu_fallback.kernel_ratio=0.05" in opprof("summary").stdout
    assert compared.causes == []
    assert any("different thresholds" in warning for warning in compared.warnings)


def test_workers_use_the_thresholds_of_the_database(folder, changed):
    etl.load([folder / "first", folder / "second"], db=changed, replace=True, jobs=2)

    assert counts(changed) == [0, 0]


def test_merged_captures_get_the_thresholds_of_their_new_database(folder, tmp_path):
    merged = etl.load(folder / "changed.duckdb", db=tmp_path / "merged.duckdb").db

    assert counts(merged) == counts(folder / "default.duckdb")


def test_the_rules_run_with_the_largest_values(changed):
    names = [each.name for each in etl.thresholds(db=None).thresholds]

    result = etl.thresholds({n: 1 if n.endswith("_ratio") else 10**9 for n in names}, db=changed)

    assert (result.warnings, counts(changed)[0]) == ([], 0)


def test_the_defaults_are_listed_without_a_database(opprof):
    assert re.search(r"slow_rank.delay_ratio +0.05 +0.05 ", opprof("thresholds").stdout)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("slow_rank.delay=0.1", "slow_rank.delay_ratio"),
        ("replay.error_ratio=0.5", "There is no threshold"),
        ("slow_rank.delay_ratio=5", "from 0 to 1"),
        ("slow_rank.delay_ratio=nan", "from 0 to 1"),
        ("slow_rank.min_count=2.5", "whole number"),
        ("host_stall.stall_ns=1); DROP TABLE x", "such as 2ms"),
        ("host_stall.stall_ns", "NAME=VALUE"),
    ],
)
def test_a_bad_change_is_refused_with_all_the_others(changed, opprof, change, message):
    before = changed.read_bytes()

    done = opprof("thresholds", "severity.high_ratio=0.5", change)

    assert (done.returncode, message in done.stderr) == (2, True)
    assert changed.read_bytes() == before
