"""What `--aic-metrics` asks for, and where the vendor refuses it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from opprof.etl.engine.reference import reference_table
from opprof.etl.errors import UsageError

ReplayMode = Literal["kernel", "application", "range"]

_METRICS = {row["metric"]: row for row in reference_table("metric_options")}
REPORT_GROUPS = tuple(name for name, row in _METRICS.items() if row["is_report"] == "true")
"""The groups that have a CSV each."""
EVENT_GROUPS = (*REPORT_GROUPS, "Occupancy")
"""The groups that have events of their own."""

_LONGEST = 200
_FAMILIES_WITH_RANGES = ("910B", "A5")


@dataclass(frozen=True)
class Metrics:
    names: tuple[str, ...]
    """In the vendor's spelling, and in one order however they were given."""

    @classmethod
    def parse(cls, text: str) -> Metrics:
        if len(text) > _LONGEST:
            raise UsageError(f"--aic-metrics accepts at most {_LONGEST} characters.")
        known = {name.lower() for name in _METRICS}
        given = [name for item in text.split(",") if (name := item.strip())] or ["Default"]
        for name in given:
            if name.lower() not in known:
                raise UsageError(
                    f"--aic-metrics has no group {name!r} on a device. Choose from "
                    f"{', '.join(_METRICS)}."
                )
        wanted = {name.lower() for name in given}
        if {"pipetimeline", "instrtimeline"} <= wanted:
            raise UsageError("--aic-metrics accepts PipeTimeline or InstrTimeline, but not both.")
        return cls(tuple(name for name in _METRICS if name.lower() in wanted))

    def __str__(self) -> str:
        return ",".join(self.names)

    @property
    def wants_every_event(self) -> bool:
        """Naming all seven report groups is not the same: they leave some events out."""
        return self.names == ("KernelScale",) or any(
            _METRICS[name]["implies_default"] == "true" for name in self.names
        )

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(name for name in EVENT_GROUPS if self.wants_every_event or name in self.names)

    @property
    def is_basic_info_only(self) -> bool:
        return "BasicInfo" in self.names and not self.groups


def refusal(family: str, metrics: Metrics | None, mode: str | None) -> str | None:
    """Why `msprof op` would not collect this, if it would not."""
    if mode == "range" and family not in _FAMILIES_WITH_RANGES:
        return f"--replay-mode range is not available on {family} chips."
    for name in metrics.names if metrics else ():
        if family not in _METRICS[name]["families"].split():
            return f"--aic-metrics {name} is not available on {family} chips."
        if f"{family}:{mode}" in _METRICS[name]["refused_in"].split():
            return (
                f"--aic-metrics {name} cannot be combined with --replay-mode {mode} on {family} "
                "chips."
            )
    return None
