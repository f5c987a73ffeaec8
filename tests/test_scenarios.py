"""Scenarios that are loaded together give what each would alone."""

import pytest

from fixtures.faults import experts
from fixtures.scenarios import one_kernel
from opprof import etl
from tests.scenarios import with_scenario


@with_scenario(experts, lambda: experts())
def test_a_scenario_does_not_see_its_twin_in_any_view(profiles, load):
    alone, twin = load(experts()), profiles[1]
    counts = [f"SELECT '{view.name}', count(*) FROM {view.name}" for view in etl.views()]

    with etl.connect(alone.db) as connection:
        expected = [connection.execute(each).fetchall() for each in counts]
    assert list(map(twin.rows, counts)) == expected
    assert twin.rows("FROM slow_ranks")
    assert twin.report("op_summary") == alone.report("op_summary")


def unreadable(folder):
    (one_kernel().write(folder) / "host/info.json").write_text("{")


@with_scenario(one_kernel, unreadable, strict=True)
def test_a_scenario_that_fails_to_load_costs_only_itself(profiles):
    sound, bad = profiles

    assert sound.column("SELECT name FROM kernels") == ["Add"]
    with pytest.raises(etl.LoadError, match="not valid JSON"):
        bad.rows("FROM kernels")
