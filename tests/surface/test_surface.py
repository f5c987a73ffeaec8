"""A program written against a release keeps working in every later one."""

from tests.surface.listing import current, recorded


def test_nothing_public_is_removed_changed_or_added_unrecorded():
    now, promised = current(), recorded()

    assert sorted(promised - now) == [], "these were promised to users"
    assert sorted(now - promised) == [], "run `make surface` to promise these too"
