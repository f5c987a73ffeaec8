"""Deciding which measures have regressed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from opprof.etl.analysis.comparison import Measure
from opprof.etl.analysis.queries import Row
from opprof.etl.analysis.wording import listed
from opprof.etl.errors import UsageError

MEASURES = [
    *("step_time", "step_period", "span", "op_time", "compute_time", "slowest_compute_time"),
    *("communication_time", "launch_time"),
]
_ALWAYS = {"compute_time", "slowest_compute_time", "launch_time"}
_USUAL = {"step": {"step_time", "step_period", *_ALWAYS}, "capture": {"op_time", *_ALWAYS}}


@dataclass(frozen=True)
class Gate:
    limit: float | None
    chosen: list[str] | None

    @classmethod
    def of(cls, fail_above: float | None, fail_on: str | Iterable[str] | None) -> Gate:
        if fail_above is not None and not 0 <= fail_above < math.inf:
            raise UsageError(f"--fail-above takes a percentage from 0 up, not {fail_above}.")
        if fail_on is None:
            return cls(fail_above, None)
        if fail_above is None:
            raise UsageError("--fail-on needs a limit. Add --fail-above PERCENT.")
        names = [n.strip() for n in (fail_on.split(",") if isinstance(fail_on, str) else fail_on)]
        for name in names or [""]:
            if name not in MEASURES:
                raise UsageError(
                    f"There is no measure {name!r}. Choose from {', '.join(MEASURES)}."
                )
        return cls(fail_above, names)

    def judge(self, row: Row, per: str) -> Measure:
        if self.limit is None or row["name"] not in (self.chosen or _USUAL[per]):
            return Measure(**row, is_gated=False, is_regression=False)
        # Only a rise from nothing has no percentage.
        change = math.inf if row["change_percent"] is None else row["change_percent"]
        allowed = self.limit
        if row["name"] == "step_period" and not self.chosen:
            # A server's pauses between steps follow its requests, and differ from run to run.
            allowed += row["noise_percent"] or 0
        return Measure(**row, is_gated=True, is_regression=change > allowed)

    def obstacles(self, measures: list[Measure], lost_ratio: float) -> Iterator[str]:
        if self.limit is None:
            return
        present = {measure.name for measure in measures}
        if absent := [name for name in self.chosen or () if name not in present]:
            yield f"--fail-on names {listed(absent)}, which these runs do not both have."
        elif not any(measure.is_gated for measure in measures):
            yield "There is no measure to judge by."
        elif lost_ratio and self._hinging(measures, 100 * lost_ratio):
            yield (
                f"The data that was lost, {lost_ratio:.1%} of a device's tasks, is enough to "
                "change the verdict. Collect it again."
            )

    def warnings(self, measures: list[Measure]) -> Iterator[str]:
        if names := self._hinging(measures, None):
            yield (
                f"The limit is within the noise of {listed(names)}, so the verdict may be chance. "
                "Collect more steps or launches."
            )

    def _hinging(self, measures: list[Measure], doubt: float | None) -> list[str]:
        """Those whose nearness to the limit leaves the verdict open. None stands for the noise."""
        near = []
        for measure in measures:
            if not measure.is_gated or self.limit is None:
                continue
            change = math.inf if measure.change_percent is None else measure.change_percent
            if abs(change - self.limit) < (doubt or measure.noise_percent or 0):
                near.append(measure.kernel or measure.name)
            elif measure.is_regression:
                return []
        return near
