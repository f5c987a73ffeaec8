"""`export --window`, `--steps`, `--devices`, `--lanes` and `--gzip`."""

import gzip
import json

import pytest

from fixtures.records import mstx
from fixtures.scenario_writer import Scenario
from opprof import etl
from opprof.etl.exports import exporter
from opprof.etl.writer.files import Machine
from tests.profiles import Profile

KERNELS = {"A": (1000, 0, 2), "B": (2000, 0, 3), "C": (3000, 1, 2), "D": (4000, 0, 2)}


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """Each kernel lasts 500 ns and is a step."""
    folder, scenario = tmp_path_factory.mktemp("cuts"), Scenario(Machine(device_ids=(0, 1)))
    for name, (start, device, stream) in KERNELS.items():
        mstx(scenario, "step", start - 100)
        scenario.kernel(name, start, 500, scenario.task(stream, device))
    etl.load(scenario.write(folder / "PROF"), db=folder / "p.duckdb", step_marker="step")
    return Profile(folder / "p.duckdb")


@pytest.mark.parametrize(
    ("cut", "kernels", "arrows"),
    [
        ({"window": "1.9us:3100ns"}, "BC", 2),
        ({"window": "3400ns:"}, "CD", 1),
        ({"steps": "1,4"}, "AD", 2),
        ({"devices": [1]}, "C", 1),
        ({"lanes": "Stream 2"}, "ACD", 0),
        ({"lanes": "CANN,Stream *", "devices": "0", "window": ":2100ns"}, "AB", 2),
    ],
)
def test_a_cut_keeps_whole_spans_and_whole_arrows(
    profile, assert_imports_whole, cut, kernels, arrows
):
    path = profile.file("trace", **cut)

    events = json.loads(path.read_text())
    spans = sorted((e["name"], e["dur"]) for e in events if e["ph"] == "X" and e["name"] in KERNELS)
    assert spans == [(name, 0.5) for name in kernels]
    assert [sum(event["ph"] == end for event in events) for end in "sf"] == [arrows, arrows]
    assert_imports_whole(path)


def test_a_zipped_trace_has_the_same_events(profile, perfetto):
    path = profile.file("trace", gzip=True)

    assert path.name.endswith(".json.gz")
    assert sorted(map(str, json.loads(gzip.decompress(path.read_bytes())))) == sorted(
        map(str, profile.trace())
    )
    assert perfetto(path, "SELECT count(*) FROM flow") == [("4",)]


@pytest.mark.parametrize(
    ("cut", "warning"),
    [
        ({"steps": 9}, "none of the selected steps"),
        ({"lanes": "it's"}, "none of the selected lanes"),
        ({"devices": 7}, "none of the selected devices"),
        ({"window": "1s:"}, "ended before this window"),
    ],
)
def test_a_cut_that_leaves_nothing_says_so(profile, tmp_path, cut, warning):
    result = etl.export(tmp_path, db=profile.db, only="trace", **cut)

    assert result.files == []
    assert warning in result.warnings[0]


@pytest.mark.parametrize("cut", [{"window": "1:2"}, {"window": "2s:1s"}, {"steps": "3-1"}])
def test_a_cut_that_makes_no_sense_is_refused(profile, tmp_path, cut):
    with pytest.raises(etl.UsageError, match=f"--{next(iter(cut))}"):
        etl.export(tmp_path, db=profile.db, **cut)


def test_a_trace_too_large_to_open_gets_a_warning(profile, tmp_path, monkeypatch):
    monkeypatch.setattr(exporter, "MOST_EVENTS_FOR_VIEWERS", 10)

    (warning,) = etl.export(tmp_path, db=profile.db, only="trace").warnings

    assert "Make it smaller with --window" in warning
