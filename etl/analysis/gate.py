"""Deciding which measures have regressed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace

from opprof.etl.analysis.comparison import Measure
from opprof.etl.engine.evaluator import Row
from opprof.etl.errors import UsageError, require_choice
from opprof.etl.wording import listed

MEASURES = [
    *("step_time", "step_period", "span", "op_time", "compute_time", "slowest_compute_time"),
    *("communication_time", "copy_time", "chosen_op_time", "launch_time"),
]
_ALWAYS = {"compute_time", "slowest_compute_time", "launch_time"}
_USUAL = {
    "step": {"step_time", "step_period", *_ALWAYS},
    "capture": {"span", "op_time", *_ALWAYS},
    # A benchmark's pauses are those of its harness. A fused kernel may outlast each part.
    "iteration": {"op_time", "compute_time", "slowest_compute_time"},
    "call": {"launch_time"},
}
_WITH_PAUSES = {"step_period", "span"}
_MOST_EXCUSED_PERCENT = 50


@dataclass(frozen=True)
class Gate:
    limit: float | None
    chosen: list[str] | None
    usual: set[str] | None = None

    @classmethod
    def of(cls, fail_above: float | None, fail_on: str | Iterable[str] | None) -> Gate:
        if fail_above is not None and not 0 <= fail_above < math.inf:
            raise UsageError(f"--fail-above must be a percentage of 0 or more, not {fail_above}.")
        if fail_on is None:
            return cls(fail_above, None)
        if fail_above is None:
            raise UsageError("--fail-on needs a limit. Add --fail-above PERCENT.")
        names = [n.strip() for n in (fail_on.split(",") if isinstance(fail_on, str) else fail_on)]
        for name in names or [""]:
            require_choice("measure", name, MEASURES)
        return cls(fail_above, names)

    def of_some_ops(self, ops: list[str], ignored_ops: list[str]) -> Gate:
        """A step's time holds all of its ops, so it cannot judge some of them."""
        usual = {"chosen_op_time"} if ops else _ALWAYS if ignored_ops else None
        return replace(self, usual=usual)

    def of_basis(self, per: str, is_lone: bool) -> Gate:
        """Where the ops differ by design, only their sum can be judged, whichever are chosen."""
        if per in ("iteration", "call"):
            return replace(self, usual=None)
        if is_lone and per == "step":
            # A step may hold more calls that each do less.
            return replace(self, usual=(self.usual or _USUAL[per]) - {"launch_time"})
        return self

    def judge(self, row: Row, per: str) -> Measure:
        """`row` is of `diff.measures`."""
        facts = {field.name: row[field.name] for field in fields(Measure) if field.name in row}
        if self.limit is None or row["name"] not in (self.chosen or self.usual or _USUAL[per]):
            return Measure(**facts, is_gated=False, is_regression=False)
        allowed = self.limit
        if row["name"] in _WITH_PAUSES and not (self.chosen or self._is_typical_rise(row)):
            # A server's pauses follow its requests, and differ from run to run.
            allowed += min(row["steady_noise_percent"] or 0, _MOST_EXCUSED_PERCENT)
        return Measure(**facts, is_gated=True, is_regression=_rise(row["change_percent"]) > allowed)

    def obstacles(self, measures: list[Measure], lost_ratio: float) -> Iterator[str]:
        if self.limit is None:
            return
        present = {measure.name for measure in measures}
        if absent := [name for name in self.chosen or () if name not in present]:
            yield f"--fail-on names {listed(absent)}, which is not available for both runs."
        elif not any(measure.is_gated for measure in measures):
            yield "The runs have no measure that --fail-above can judge."
        elif lost_ratio and self._hinging(measures, [100 * lost_ratio] * len(measures)):
            yield (
                f"The data that was lost, {lost_ratio:.1%} of a device's tasks, is enough to "
                "change the verdict. Collect the capture again."
            )

    def hidden_rises(self, left_out: Row) -> Iterator[str]:
        """`left_out` is of `diff.loops.left_out`. Whether it matters is for a person to say."""
        whole = left_out["whole_rise_percent"] or 0
        if self.limit is not None and (left_out["counted_rise_percent"] or 0) <= self.limit < whole:
            yield (
                "The counted calls are within the limit, but with setup and warm-up included, the "
                f"operator time increased by {whole:,.1f}%. If setup and warm-up do not matter, "
                "exclude them with --ignore-ops or --warmup N. To count every call of the loop, "
                "use --warmup 0."
            )

    def doubts(
        self, measures: list[Measure], rows: list[Row], per: str, left_out_percent: float | None
    ) -> Iterator[str]:
        noises = [self._noise(measure, row) for measure, row in zip(measures, rows, strict=True)]
        if names := self._hinging(measures, noises):
            yield (
                f"The limit is within the noise of {listed(names)}, so the verdict may be due to "
                "chance. Collect more steps or launches."
            )
        if self.limit is None or any(measure.is_regression for measure in measures):
            return
        for measure, row in zip(measures, rows, strict=True):
            if measure.is_gated and (row["all_workers_rise_percent"] or 0) > self.limit:
                yield (
                    f"The mean {measure.name} of all devices increased by more than the limit, but "
                    "only the slowest device is judged."
                )
            is_unjudged_span = per == "iteration" and measure.name == "span" and not self.chosen
            if is_unjudged_span and self._is_typical_rise(row):
                yield (
                    "The span of an iteration, including its pauses, increased by more than the "
                    "limit. The span is judged only with --fail-on span."
                )
        if (left_out_percent or 0) > self.limit:
            what = "first and last steps" if per == "step" else "setup and the warm-up"
            yield (
                f"The {what} are not counted, but their time increased by {left_out_percent:,.0f}% "
                "of the total time of BASE."
            )

    def _noise(self, measure: Measure, row: Row) -> float:
        steady = row["steady_noise_percent"] or 0
        if measure.is_regression and measure.name in _WITH_PAUSES:
            # The noise that new stalls make is no doubt about their failing.
            return 0 if self._is_typical_rise(row) else steady
        return max(row["noise_percent"] or 0, steady)

    def _is_typical_rise(self, row: Row) -> bool:
        return self.limit is not None and (row["typical_rise_percent"] or 0) > self.limit

    def _hinging(self, measures: list[Measure], errors: list[float]) -> list[str]:
        """Those that are so near the limit that their errors leave the verdict open."""
        near = []
        for measure, error in zip(measures, errors, strict=True):
            if not measure.is_gated or self.limit is None:
                continue
            if abs(_rise(measure.change_percent) - self.limit) < error:
                near.append(measure.kernel or measure.name)
            elif measure.is_regression:
                return []
        return near


def _rise(change_percent: float | None) -> float:
    """Only a rise from nothing has no percentage."""
    return math.inf if change_percent is None else change_percent
