"""Whether a benchmark's calls fit its iterations, and what was left out of them."""

from __future__ import annotations

from math import gcd

from opprof.etl.analysis.comparability import Comparability
from opprof.etl.analysis.comparison import Per
from opprof.etl.engine.evaluator import Row
from opprof.etl.wording import counted, duration, listed


def check_loops(checks: Comparability, per: Per) -> None:
    """Each side has the columns of `diff.loops.sides` too, unless its ops were all left out."""
    for name, side in (("BASE", checks.base), ("NEW", checks.new)):
        if "given_count" not in side:
            checks.obstacles.append(f"The options exclude all operators of {name}.")
        elif side["most_calls"] < side["given_count"] and per == "iteration":
            checks.obstacles.append(
                f"{name} cannot have {side['given_count']:,} iterations: no operator on a device "
                f"is called more than {counted(side['most_calls'], 'time')}. --iterations sets the "
                "count for both sides, and --new-iterations sets a different count for NEW."
            )
        elif not side["counted_count"]:
            checks.obstacles.append(f"--warmup leaves no {per} on a device of {name}.")
        else:
            _check_fit(checks, name, side)
            _check_left_out(checks, name, side, per)
    if not checks.obstacles:
        (_check_multiples if per == "iteration" else _check_call_counts)(checks)


def _check_fit(checks: Comparability, name: str, side: Row) -> None:
    misfit = f"The count of {side['given_count']:,} iterations does not match the calls of {name}"
    if ops := side["uneven_ops"]:
        checks.refuse_if_gated(
            f"{misfit}: {_calls(ops)}. Their time is spread over the iterations. Include the "
            "warm-up in the count, give NEW its own count with --new-iterations, or exclude "
            "operators with --ignore-ops."
        )
    if ops := side["extra_ops"]:
        checks.doubt(f"{misfit}: {_calls(ops)}. The extra calls are excluded as warm-up.")
    if ops := side["untimed_ops"]:
        checks.refuse_if_gated(f"The duration of a launch of {listed(sorted(ops))} is missing.")


def _check_left_out(checks: Comparability, name: str, side: Row, per: Per) -> None:
    if ops := side["setup_ops"]:
        checks.warnings.append(
            f"The setup of {name} is excluded, {duration(side['setup_ns'])} in total: "
            f"{_calls(ops)}."
        )
    if side["warmup_count"] > 1:
        checks.warnings.append(
            f"The first {side['warmup_count']:,} {per}s of {name} are excluded as warm-up."
        )
    if side["counted_count"] == 1 and checks.is_gated and side["worker_count"]:
        checks.doubt(f"Only one {per} of {name} is counted, so its noise is unknown.")
    if per == "iteration" and side["step_count"] > 1 and side["step_source"] != "period":
        checks.warnings.append(f"{name} has steps, which are ignored because of --iterations.")


def _check_multiples(checks: Comparability) -> None:
    """A side that ran twice as long fits the count as well as one that calls each op twice."""
    if gcd(*checks.base["calls_each"]) == gcd(*checks.new["calls_each"]):
        return
    for name, side in (("BASE", checks.base), ("NEW", checks.new)):
        if (multiple := gcd(*side["calls_each"])) > 1:
            checks.doubt(
                f"An iteration of {name} repeats all its operators {multiple:,} times. Check that "
                f"{name} has {counted(side['given_count'], 'iteration')}, and not "
                f"{multiple * side['given_count']:,}. Use --new-iterations to give NEW its own "
                "count."
            )


def _check_call_counts(checks: Comparability) -> None:
    base, new = checks.base["given_count"], checks.new["given_count"]
    if base != new:
        checks.warnings.append(
            f"BASE calls its kernel {counted(base, 'time')} and NEW {new:,}, so the time per call "
            "is compared. If one side needs several calls to do the work of one call on the other "
            "side, use --iterations."
        )


def _calls(ops: list[Row]) -> str:
    ordered = sorted((each["op"], each["calls"]) for each in ops)
    return listed([f"{op} ({counted(calls, 'call')})" for op, calls in ordered], 5)
