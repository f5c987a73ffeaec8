"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done, and the share of the whole that is finished, from 0 to 1."""


def no_progress(_doing: str, _share: float) -> None:
    """The default: the library prints nothing."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """Progress through one of `count` equal parts."""
    return lambda doing, share: progress(doing, (index + share) / count)
