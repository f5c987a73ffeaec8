"""One comparison of two sets of captures."""

from __future__ import annotations

from dataclasses import dataclass, field, fields

from opprof.etl.analysis.comparability import Comparability
from opprof.etl.analysis.comparison import (
    CauseChange,
    Comparison,
    KernelChange,
    MatchedOn,
    Measure,
    MemoryChange,
    MetricChange,
    ModuleChange,
    OpChange,
    OperatorChange,
    Per,
    PhaseChange,
    Side,
    Verdict,
    WorkChange,
)
from opprof.etl.analysis.gate import Gate
from opprof.etl.analysis.kernel_checks import check_kernels, is_judged_alone
from opprof.etl.analysis.loop_checks import check_loops
from opprof.etl.analysis.side_tables import SideTables
from opprof.etl.analysis.sides import SideInput
from opprof.etl.analysis.work_checks import check_job_work, check_work
from opprof.etl.choice import Choice
from opprof.etl.engine.evaluator import Row
from opprof.etl.errors import UsageError
from opprof.etl.wording import listed


@dataclass
class _Changes:
    measures: list[Measure] = field(default_factory=list)
    ops: list[OpChange] = field(default_factory=list)
    kernels: list[KernelChange] = field(default_factory=list)
    metrics: list[MetricChange] = field(default_factory=list)
    modules: list[ModuleChange] = field(default_factory=list)
    operators: list[OperatorChange] = field(default_factory=list)
    phases: list[PhaseChange] = field(default_factory=list)
    causes: list[CauseChange] = field(default_factory=list)
    memory: list[MemoryChange] = field(default_factory=list)
    work: list[WorkChange] = field(default_factory=list)


def compare_sides(tables: SideTables, inputs: list[SideInput], gate: Gate) -> Comparison:
    basis, per, sides = tables.basis, tables.per, tables.rows("sides")
    choices = list(tables.compared.choices.values())
    if basis["is_per_iteration"]:
        loops = {row["side"]: row for row in tables.rows("loops.sides")}
        sides = [side | loops.get(side["side"], {}) for side in sides]
    if basis["is_by_operator"]:
        attributions = {row["side"]: row for row in tables.rows("attribution")}
        sides = [side | attributions.get(side["side"], {}) for side in sides]
    checks = Comparability(sides[0], sides[1], basis, choices, is_gated=gate.limit is not None)
    for name, side_input in zip(("BASE", "NEW"), inputs, strict=True):
        checks.warnings.extend(side_input.warnings)
        if side_input.skipped:
            checks.doubt(
                f"{name} does not include {listed(side_input.skipped, 3)}, which was not read."
            )
    changes = _Changes()
    if checks.check_contents():
        checks.check_captures()
        _require_known_ops(tables)
        if per == "iteration" and basis["has_jobs"] and basis["has_launches"]:
            raise UsageError(
                "--iterations gives only one count, but the sides contain both a job and an "
                "operator capture. Compare the jobs and the operator captures separately."
            )
        if basis["is_per_iteration"]:
            check_loops(checks, per)
        if sides[0]["worker_count"]:
            _compare_jobs(tables, checks, changes)
        if _is_benchmark(basis):
            _compare_kernels(tables, checks, changes)
        changes.measures = _judge(tables, checks, gate.of_basis(per, basis["is_lone"]), per)
    return Comparison(
        verdict=_verdict(checks, changes.measures),
        fail_above=gate.limit,
        obstacles=checks.obstacles,
        warnings=checks.warnings,
        doubts=checks.doubts,
        base=_side(inputs[0], sides[0], choices[0], per),
        new=_side(inputs[1], sides[1], choices[1], per),
        per=per,
        matched_on=_matched_on(basis),
        **vars(changes),
    )


def _is_benchmark(basis: Row) -> bool:
    return bool(basis["has_launches"] or basis["is_lone"] or basis["is_per_iteration"])


def _require_known_ops(tables: SideTables) -> None:
    if not (tables.compared.ops or tables.compared.ignored_ops):
        return
    if unknown := [repr(row["pattern"]) for row in tables.rows("unknown_ops")]:
        raise UsageError(
            f"No operator in BASE or NEW matches {listed(unknown)}. A pattern must match the whole "
            "type or name, such as 'MatMul*'."
        )


def _compare_jobs(tables: SideTables, checks: Comparability, changes: _Changes) -> None:
    basis, compared = tables.basis, tables.compared
    changes.ops = [OpChange(**row) for row in tables.rows("ops")]
    (overlap,) = tables.rows("overlap")
    checks.check_forms(basis["has_other_formats"] and tables.rows("recordings")[0]["is_same"])
    checks.check_workers()
    if basis["is_per_step"]:
        phases = tables.rows("phases")
        checks.check_steps(overlap)
        checks.check_phases(phases)
        changes.phases = [
            PhaseChange(**{f.name: row[f.name] for f in fields(PhaseChange)})
            for row in phases
            if row["phase"] != "all"
        ]
    elif not basis["is_per_iteration"]:
        checks.check_whole_captures(overlap, compared.needs_steps or bool(compared.warmup))
    if basis["is_by_operator"] or basis["has_ranges"]:
        changes.modules = [ModuleChange(**row) for row in tables.rows("modules")]
    if basis["is_by_operator"]:
        checks.check_operators()
        checks.check_models(tables.rows("likeness")[0])
    else:
        # Other kernels are the very point of comparing two implementations.
        if not basis["is_per_iteration"] or (basis["is_lone"] and basis["has_same_kernel"]):
            checks.check_matching(overlap)
        if overlap["is_leap"] and not _is_benchmark(basis):
            changes.work = check_job_work(checks, tables.rows("kernels.work_changes"), tables.per)
        if basis["has_ranges"]:
            changes.operators = [OperatorChange(**row) for row in tables.rows("operators")]
    # Causes are known for whole steps, and are alike only if both sides' files show the same.
    is_cut = not basis["is_per_step"] and compared.choices["base"].window is not None
    if not tables.have_same_thresholds:
        checks.warnings.append(
            "The time is not compared by cause, because BASE and NEW use different thresholds."
        )
    elif basis["has_like_causes"] and not (is_cut or basis["is_per_iteration"]):
        changes.causes = [CauseChange(**row) for row in tables.rows("causes")]
    changes.memory = [MemoryChange(**row) for row in tables.rows("memory")]


def _compare_kernels(tables: SideTables, checks: Comparability, changes: _Changes) -> None:
    basis, per = tables.basis, tables.per
    mixed = set()
    if basis["has_launches"] or basis["is_lone"]:
        pairs = tables.rows("kernels.pairs")
        mixed = {
            pair["kernel"] for pair in pairs if pair["is_other_mix"] and is_judged_alone(basis, per)
        }
        changes.kernels = [KernelChange(**row) for row in tables.rows("kernels.changes")]
        changes.metrics = [MetricChange(**row) for row in tables.rows("kernels.metrics")]
        check_kernels(checks, changes.kernels, pairs, per)
    # Between kinds of device, the operators and their inputs show the work.
    if basis["has_launches"] or not basis["is_by_operator"]:
        rows = tables.rows("kernels.work_changes")
        if basis["is_lone"] and per in ("call", "capture"):
            rows = [row | {"kernel": changes.kernels[0].kernel} for row in rows]
        changes.work = check_work(checks, rows, per, mixed)


def _judge(tables: SideTables, checks: Comparability, gate: Gate, per: Per) -> list[Measure]:
    rows = tables.rows("measures")
    measures = [gate.judge(row, per) for row in rows]
    if not checks.obstacles:
        lost_ratio = max(checks.base["lost_ratio"], checks.new["lost_ratio"])
        checks.obstacles.extend(gate.obstacles(measures, lost_ratio))
    left_out = None
    has_loops = checks.basis["is_per_iteration"] or (checks.basis["is_lone"] and per == "capture")
    if has_loops and _verdict(checks, measures) == "passed":
        for row in tables.rows("loops.left_out"):
            checks.obstacles.extend(gate.hidden_rises(row))
            left_out = None if checks.obstacles or per == "capture" else row["rise_percent"]
    if checks.obstacles:
        measures = [Gate(None, None).judge(row, per) for row in rows]
    has_all_ops = not (tables.compared.ops or tables.compared.ignored_ops)
    counts_all = has_all_ops and not any(choice.is_by_time for choice in checks.choices)
    if per == "step" and counts_all:
        left_out = tables.rows("left_out")[0]["rise_percent"]
    for doubt in gate.doubts(measures, rows, per, left_out):
        checks.doubt(doubt)
    return measures


def _verdict(checks: Comparability, measures: list[Measure]) -> Verdict:
    if checks.obstacles:
        return "incomparable"
    if not checks.is_gated:
        return "compared"
    return "regressed" if any(measure.is_regression for measure in measures) else "passed"


def _matched_on(basis: Row) -> MatchedOn:
    if basis["is_by_operator"]:
        return "operator"
    return "type and shapes" if basis["has_shapes"] else "type" if basis["has_types"] else "name"


def _side(side_input: SideInput, facts: Row, choice: Choice, per: str) -> Side:
    return Side(
        origin=f"{side_input.origin}: {choice}" if choice else side_input.origin,
        chip=facts["chip"],
        capture_count=len(facts["capture_ids"]),
        worker_count=facts["worker_count"],
        step_count=facts["step_count"] if per == "step" else None,
        launch_count=facts["launch_count"],
        device_kind=facts["device_kind"] or ("NPU" if facts["launch_count"] else None),
        unattributed_ns=facts.get("unattributed_ns"),
        unattributed_ratio=facts.get("unattributed_ratio"),
        iteration_count=facts.get("counted_count"),
    )
