"""Why a cut leaves nothing of a capture's trace."""

from __future__ import annotations

from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.exports.trace_cut import TraceCut
from opprof.etl.ranges import is_within


def why_nothing_is_left(evaluator: Evaluator, cut: TraceCut) -> str | None:
    if cut.steps and not evaluator.rows("export.trace.kept_times"):
        return "it has none of the selected steps" + (" in this window" if cut.window else "")
    if cut.window and not evaluator.rows("export.trace.kept_times"):
        return "it ended before this window"
    devices = [row["device_id"] for row in evaluator.rows("core.devices")]
    if cut.devices and not any(is_within(device, cut.devices) for device in devices):
        return "it has none of the selected devices"
    if not evaluator.rows("export.trace.kept_lanes"):
        return "it has none of the selected lanes"
    return None
