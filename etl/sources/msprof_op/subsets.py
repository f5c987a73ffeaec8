"""Which groups an application replay collected. Unlike the other modes, it repacks its passes."""

from __future__ import annotations

from dataclasses import replace

from opprof.etl.sources.msprof_op.assumptions import Assumption
from opprof.etl.sources.msprof_op.dump import Dump
from opprof.etl.sources.msprof_op.metrics import REPORT_GROUPS, Metrics
from opprof.etl.sources.msprof_op.plans import Plan, collected, every_subset, packs_subsets

_DEFAULT = ("Default",)


def application_plan(
    dump: Dump, full: Plan, metrics: Metrics | None
) -> tuple[Plan | None, Assumption]:
    """No plan where the events cannot be told, and then the assumption's reason says why."""
    groups = Assumption.given("aic_metrics", str(metrics)) if metrics else _groups_of(dump, full)
    if not groups.value:
        return None, groups
    wanted = Metrics.parse(groups.value)
    plan = collected(full, wanted, "application")
    if not plan:
        reason = (
            f"opprof does not know how plan {full.name} assigns {wanted} to passes in application "
            "replay."
        )
        return None, replace(groups, reason=reason)
    if plan.is_subset and plan.pass_count < dump.last_pass:
        reason = f"{wanted} needs {plan.pass_count} pass(es), but the capture has {dump.last_pass}."
        return None, replace(groups, reason=reason)
    return plan, groups


def _groups_of(dump: Dump, full: Plan) -> Assumption:
    shipped = dump.vendor_files.groups
    possible = {_DEFAULT: full, **(every_subset(full.name) if packs_subsets(full) else {})}
    agreeing = [groups for groups in possible if _agrees_with_vendor_files(groups, dump)]
    fitting = [groups for groups in agreeing if possible[groups].pass_count == dump.last_pass]
    # People delete and copy CSVs, so a few of them do not rule out the full plan.
    unless_deleted = [_DEFAULT] if full.pass_count == dump.last_pass else []
    if shipped and (choices := fitting + unless_deleted or agreeing):
        first, *others = choices
        is_doubtful = any(possible[groups].passes != possible[first].passes for groups in others)
        is_doubtful |= first not in agreeing
        reason = "The passes and the files that msprof op wrote next to dump/ match these groups."
        return Assumption("aic_metrics", ",".join(first), "vendor_files", reason, is_doubtful)
    if _DEFAULT in fitting:
        reason = (
            "The capture has as many passes as the full plan, but some subsets have the same "
            "number."
        )
        return Assumption("aic_metrics", "Default", "default", reason, is_doubtful=True)
    reason = (
        f"Application replay does not record which metric groups its {dump.last_pass} pass(es) "
        "collected."
    )
    return Assumption("aic_metrics", None, "default", reason)


def _agrees_with_vendor_files(groups: tuple[str, ...], dump: Dump) -> bool:
    shipped, charts = dump.vendor_files.groups, dump.vendor_files.chart_groups
    if groups == _DEFAULT:
        return shipped in ((), REPORT_GROUPS)
    if shipped and shipped != tuple(group for group in groups if group in REPORT_GROUPS):
        return False
    return charts is None or charts == {"Occupancy"} & set(groups)
