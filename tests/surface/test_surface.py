"""A program written against a release keeps working in every later one."""

import pytest

from tests.surface import issue_codes
from tests.surface.listing import current, recorded

pytestmark = pytest.mark.replays


def test_nothing_public_is_removed_changed_or_added_unrecorded():
    now, promised = current(), recorded()

    assert sorted(promised - now) == [], "these were promised to users"
    assert sorted(now - promised) == [], "run `make surface` to promise these too"


def test_the_issue_codes_in_the_docs_are_those_that_a_load_can_give():
    given, documented = issue_codes.given(), issue_codes.documented()

    assert sorted(documented - given) == [], "these are documented, and never given"
    assert sorted(given - documented) == [], "add these to a table of issues in the docs"
