"""Real captures, where a folder of them is at hand. `.ci/run` also compares their exports."""

import os
from pathlib import Path

import pytest

from opprof import etl
from tests.scenarios import with_scenario

pytestmark = pytest.mark.replays

CASES = os.environ.get("OPPROF_CASES")
CAPTURES = sorted(Path(CASES).glob("system-real/*/capture")) if CASES else []
# Its one kernel has 7.6e12 cycles in 218 µs.
FLAWS = {"910b-one-op": ["impossible_counters"]}


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda capture: capture.parent.name)
@with_scenario(lambda capture: capture, strict=True)
def test_a_real_capture_loads_clean_and_imports_whole(profile, capture, assert_imports_whole):
    assert profile.problems == FLAWS.get(capture.parent.name, [])
    assert_imports_whole(profile.file("trace"))
    arrows = [
        sorted(event["id"] for event in profile.trace(absolute_time=absolute) if event["ph"] == "f")
        for absolute in (False, True)
    ]
    assert arrows[0] == arrows[1]
    errors = profile.column("SELECT error_ratio < 0.01 FROM critical_steps")
    assert errors == [True] * len(profile.rows("FROM kernels LIMIT 1"))


@pytest.mark.skipif(not CASES, reason="set OPPROF_CASES to the reference cases")
@with_scenario(
    lambda: Path(CASES, "system-real/910b-frequency-drop/capture"),
    lambda: Path(CASES, "system-real/910b-no-host-clock/capture"),
    strict=True,
)
def test_one_real_capture_predicts_another_whose_tensors_are_half_as_large(profiles):
    """Both programs begin by filling three tensors. Then the host takes long to load a Sigmoid."""
    large, small = (profile.db for profile in profiles)
    halved = {"op:DSARandomNormal": 0.5, "op:Cast": 0.5}

    filling = etl.whatif(large, scale=halved, window="288490us:293415us")
    with_sigmoid = etl.whatif(large, scale=halved, window="288490us:294295us")

    measured = etl.whatif(small, scale="host=1", window="274215us:276695us").step_ns
    assert filling.step_ns > 1.9 * measured
    assert filling.predicted_step_ns == pytest.approx(measured, rel=0.01)
    assert with_sigmoid.predicted_step_ns == with_sigmoid.step_ns
