"""The vendor's output of the reference cases and opprof's own, beside their raw data."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

from opprof import etl
from tests import round_trip
from tests.profiles import Profile

CASES = os.environ.get("OPPROF_CASES")
pytestmark = pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases")

FOLDERS = [
    folder
    for group in ("system-real", "system-synthetic", "pytorch")
    for folder in (sorted(Path(CASES, group).iterdir()) if CASES else [])
]
# The PyTorch cases are made around the PROF_* folders of others, so one is loaded alone. The other
# two add little here, and each takes seconds.
BATCHES = [[each for each in FOLDERS if each.parent.name != "pytorch"]]
BATCHES += [[each] for each in FOLDERS if each.name == "edge-level0"]

CASE = "regexp_extract(replace(path, '\\', '/'), '/case_([^/]+)', 1)"
SPANS = """
    SELECT capture_id, name, start_ns, duration_ns FROM {} ORDER BY name, device_id, start_ns
"""
BREAKDOWN = """
    SELECT
      capture_id, sum(compute_ns), sum(overlapped_communication_ns), sum(exposed_communication_ns),
      sum(coalesce(copy_ns, 0) + idle_ns)
    FROM time_breakdown GROUP BY capture_id
"""


def loaded(folder, cases, put):
    for case in cases:
        (own := folder / "job" / f"case_{case.name}").mkdir(parents=True)
        put(case, own)
    return Profile(etl.load(folder / "job", db=folder / "profile.duckdb", jobs=None).db)


def put_raw(case, folder):
    (folder / "capture").symlink_to(case / "capture")


def put_text(case, folder):
    for file in (case / "expected").glob("*.*"):
        shutil.copyfile(file, folder / file.name)


def put_sqlite(case, folder):
    if (packed := case / "reference/msprof.db.gz").exists():
        (folder / "msprof.db").write_bytes(gzip.decompress(packed.read_bytes()))


def facts(profile, cases):
    """The kernels, the collectives and the breakdown of each case."""
    captures = profile.rows(f"SELECT {CASE}, capture_id FROM captures")
    spans = [profile.rows(SPANS.format(view)) for view in ("kernels", "collectives")]
    parts = {row[0]: [part or 0 for part in row[1:]] for row in profile.rows(BREAKDOWN)}
    found = {}
    for case in cases:
        (own,) = (capture_id for name, capture_id in captures if name == case.name)
        own_spans = ([row[1:] for row in rows if row[0] == own] for rows in spans)
        found[case] = *own_spans, parts.get(own, [0] * 4)
    return found


def assert_same(parsed, raw):
    """The vendor works out times in floating point, which can put a start 256 ns off."""
    for got, wanted in zip(parsed[:2], raw[:2], strict=True):
        assert [row[0] for row in got] == [row[0] for row in wanted]
        for a, b in zip(got, wanted, strict=True):
            assert abs(a[1] - b[1]) <= 256
            assert abs(a[2] - b[2]) <= 2
    assert parsed[2] == pytest.approx(raw[2], rel=1e-3, abs=500)


@pytest.mark.parametrize("cases", BATCHES, ids=lambda cases: cases[0].name if cases else "")
def test_parsed_output_gives_what_the_raw_data_gives_and_is_its_twin(cases, tmp_path):
    raw = loaded(tmp_path / "raw", cases, put_raw)
    with_sqlite = [case for case in cases if (case / "reference/msprof.db.gz").exists()]

    queries = round_trip.WORK | {"steps": round_trip.FRAMEWORK["steps"]}
    round_trip.assert_same(round_trip.loaded_export(raw, tmp_path), raw, queries)
    wanted = facts(raw, cases)
    for name, put, own in (("text", put_text, cases), ("sqlite", put_sqlite, with_sqlite)):
        if own:
            parsed = facts(loaded(tmp_path / name, own, put), own)
            for case in own:
                assert_same(parsed[case], wanted[case])
    real = [tmp_path / f"text/job/case_{case.name}" for case in cases if "real" in case.parent.name]
    if real:
        again = etl.load(real, db=raw.db)
        assert [each.status for each in again.captures] == ["unchanged"] * len(real)
