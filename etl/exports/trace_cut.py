"""Which part of a trace `export` writes. The templates apply it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from opprof.etl.ranges import Numbers, Ranges, Window, parse_ranges, parse_window


@dataclass(frozen=True)
class TraceCut:
    """A part that is empty cuts nothing."""

    window: Window | None = None
    steps: Ranges = ()
    devices: Ranges = ()
    lanes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        window: str | None,
        steps: Numbers | None,
        devices: Numbers | None,
        lanes: str | Iterable[str] | None,
    ) -> TraceCut:
        patterns = lanes.split(",") if isinstance(lanes, str) else lanes or ()
        return cls(
            parse_window(window),
            parse_ranges("--steps", steps),
            parse_ranges("--devices", devices),
            tuple(pattern.strip() for pattern in patterns),
        )

    def __bool__(self) -> bool:
        return self != TraceCut()
