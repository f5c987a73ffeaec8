"""The options of `load` that decide what is stored."""

from __future__ import annotations

from dataclasses import dataclass

from opprof.etl.sources.capture import Capture
from opprof.etl.sources.discovery import Found
from opprof.etl.sources.msprof_op.options import OperatorOptions


@dataclass(frozen=True)
class LoadOptions:
    run: str | None
    labels: dict[str, str]
    strict: bool
    replace: bool
    step_marker: str | None
    for_operators: OperatorOptions

    def stored_with(self, capture: Capture) -> dict[str, object]:
        return {
            "run": self.run,
            "labels": self.labels,
            **self.steps(capture.kind),
            **capture.options,
        }

    def steps(self, kind: str) -> dict[str, str]:
        return {"step_marker": self.step_marker} if self.step_marker and kind != "operator" else {}

    def run_of(self, place: Found) -> str:
        return self.run or place.under.name or str(place.under)
