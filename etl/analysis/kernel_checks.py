"""Whether the kernels that `diff` has paired are like things."""

from __future__ import annotations

from opprof.etl.analysis.comparability import Comparability
from opprof.etl.analysis.comparison import KernelChange, Per
from opprof.etl.engine.evaluator import Row
from opprof.etl.wording import listed, number

_WAY_OUT = "If both sides do the same work, use --iterations N to compare their totals."


def is_judged_alone(basis: Row, per: Per) -> bool:
    """Steps and iterations vouch for the work that is in them. Nothing does so for one call."""
    return per == "call" or (basis["has_launches"] and per != "iteration")


def check_kernels(
    checks: Comparability, kernels: list[KernelChange], pairs: list[Row], per: Per
) -> None:
    """`pairs` are the rows of `diff.kernels.pairs`."""

    def named(fault: str) -> str:
        return listed([pair["kernel"] for pair in pairs if pair[fault]])

    has_launches = checks.basis["has_launches"]
    simulated = {side["simulated_count"] > 0 for side in (checks.base, checks.new)}
    if len(simulated) > 1:
        checks.refuse_if_gated(
            "One side is simulated and the other side ran on a device, so their times are not "
            "comparable."
        )
    elif has_launches and checks.basis["has_other_formats"] and not any(simulated):
        checks.warnings.append(
            "A side without dump/ uses the metrics in the reports of msprof op, which calculates a "
            "few metrics differently from opprof. This alone can cause small changes in those "
            "metrics."
        )
    if has_launches and per != "iteration":
        _check_presence(checks, kernels, pairs)
    is_alone = is_judged_alone(checks.basis, per)
    for pair in pairs:
        if pair["base_name"] != pair["kernel"]:
            _check_names(checks, pair, is_alone)
            if per == "step" and pair["base_calls"] != pair["new_calls"]:
                checks.doubt(
                    f"A step calls the kernel {number(pair['base_calls'])} time(s) in BASE and "
                    f"{number(pair['new_calls'])} in NEW. Check that a step means the same on both "
                    "sides, or use --iterations."
                )
    if is_alone and (names := named("untimed_count")):
        checks.refuse_if_gated(f"The duration of a launch of {names} is missing.")
    if is_alone and (names := named("is_other_mix")):
        checks.refuse_if_gated(
            f"The launches of {names} vary widely in duration, and BASE and NEW have different "
            f"numbers of launches, so the means may cover different shapes. {_WAY_OUT}"
        )
    if names := named("is_other_frequency"):
        checks.doubt(f"The cores ran {names} at different frequencies.")


def _check_presence(checks: Comparability, kernels: list[KernelChange], pairs: list[Row]) -> None:
    if not pairs:
        checks.obstacles.append(f"The operator captures have no kernel in common. {_WAY_OUT}")
    elif vanished := [each.kernel for each in kernels if each.status == "vanished"]:
        checks.refuse_if_gated(f"NEW has no measurement of {listed(vanished)}.")
        if checks.is_gated:
            checks.warnings.append(_WAY_OUT)
    added = [each.kernel for each in kernels if each.status == "new"]
    if added and pairs and checks.is_gated:
        checks.doubt(f"BASE has no measurement of {listed(added)}, so that time is not judged.")


def _check_names(checks: Comparability, pair: Row, is_alone: bool) -> None:
    message = (
        f"{pair['base_name']} is paired with {pair['kernel']} only because each is the only kernel "
        "on its side."
    )
    if checks.is_gated and is_alone and not pair["has_same_stem"]:
        base, new = (s.get("given_count", s["launch_count"]) for s in (checks.base, checks.new))
        options = f"--iterations {base}" + (f" --new-iterations {new}" if new != base else "")
        checks.obstacles.append(
            f"{message} If one call of each kernel does the same work, confirm this with "
            f"{options}, and the gate will judge them."
        )
    else:
        checks.warnings.append(message)
