"""What the tables of `opprof diff` share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from opprof.cli.layout import Name, Table
from opprof.etl.wording import duration

if TYPE_CHECKING:
    from opprof.etl.analysis.comparison import Measure


def measure_table(header: str, measures: Sequence[Measure], limit: float | None) -> Table:
    is_judged = any(measure.is_gated for measure in measures)
    rows: list[list[str | Name]] = [
        [
            Name(measure.kernel or measure.name),
            duration(measure.base_ns),
            duration(measure.new_ns),
            change(measure.change_percent),
            "" if measure.noise_percent is None else f"±{measure.noise_percent:.1f}%",
            *([_mark(measure, limit)] if is_judged else []),
        ]
        for measure in measures
    ]
    headers = [header, "base", "new", "change", "noise"]
    return Table([*headers, "gate"] if is_judged else headers, rows)


def _mark(measure: Measure, limit: float | None) -> str:
    if not measure.is_gated:
        return ""
    if measure.is_regression:
        return "FAIL"
    return "noise" if (measure.change_percent or 0) > (limit or 0) else "ok"


def from_to(base: str, new: str) -> str:
    return base if base == new else f"{base} → {new}"


def change(change_percent: float | None) -> str:
    return "from 0" if change_percent is None else f"{change_percent:+.1f}%"
