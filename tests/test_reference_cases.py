"""Real captures, where a folder of them is at hand. `.ci/run` also compares their exports."""

import os
from pathlib import Path

import pytest

from tests.scenarios import with_scenario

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
