"""The part of a job that `summary`, `report` and `diff` look at."""

from __future__ import annotations

from dataclasses import dataclass

from opprof.etl.errors import UsageError
from opprof.etl.ranges import LAST, Numbers, Ranges, Window, parse_ranges, parse_window
from opprof.etl.wording import duration

PHASES = ("prefill", "decode", "mixed")


@dataclass(frozen=True)
class Choice:
    """A part that is empty leaves nothing out."""

    steps: Ranges = ()
    ranks: Ranges = ()
    window: Window | None = None
    phase: str | None = None

    @classmethod
    def of(
        cls, steps: Numbers | None, ranks: Numbers | None, window: str | None, phase: str | None
    ) -> Choice:
        if phase not in (None, *PHASES):
            raise UsageError(f"--phase must be one of {', '.join(PHASES)}, not {phase!r}.")
        numbers = parse_ranges("--steps", steps), parse_ranges("--ranks", ranks)
        return cls(*numbers, parse_window(window), phase)

    @property
    def is_by_step(self) -> bool:
        return bool(self.steps or self.phase)

    @property
    def is_by_time(self) -> bool:
        return self.is_by_step or self.window is not None

    @property
    def names_steps(self) -> bool:
        """Whether the user has said which steps count, so that none is taken for a warm-up."""
        return bool(self.steps or self.window)

    def __bool__(self) -> bool:
        return self != Choice()

    def __str__(self) -> str:
        parts = [_numbered("rank", self.ranks), _numbered("step", self.steps)]
        if self.phase:
            parts.append(f"{self.phase} steps")
        if self.window:
            start, end = (duration(edge) for edge in self.window)
            parts.append(f"the time from {start or 'the start'} to {end or 'the end'}")
        return "; ".join(filter(None, parts))


def _numbered(noun: str, ranges: Ranges) -> str:
    if not ranges:
        return ""
    numbers = ",".join(f"{a}" if a == b else f"{a}-{'' if b == LAST else b}" for a, b in ranges)
    return f"{noun if numbers.isdigit() else noun + 's'} {numbers}"
