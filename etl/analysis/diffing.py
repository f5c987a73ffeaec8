"""Comparing two runs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from opprof.etl.analysis.comparability import Comparability
from opprof.etl.analysis.comparison import (
    Comparison,
    DiffError,
    KernelChange,
    MatchedOn,
    MetricChange,
    ModuleChange,
    OpChange,
    Side,
    Verdict,
)
from opprof.etl.analysis.gate import Gate
from opprof.etl.analysis.pairing import compare_jobs
from opprof.etl.analysis.queries import querying
from opprof.etl.analysis.side_tables import SECOND_CATALOG, SideTables
from opprof.etl.analysis.sides import SideFinder, SideInput
from opprof.etl.database.connection import DEFAULT_DB, StrPath, attach_to_read
from opprof.etl.database.limits import Limits
from opprof.etl.database.versions import up_to_date
from opprof.etl.engine.evaluator import Row
from opprof.etl.errors import UsageError
from opprof.etl.files import scratch_in
from opprof.etl.progress import Progress, no_progress, part_of
from opprof.etl.wording import listed

if TYPE_CHECKING:
    from opprof.etl.loading.loader import LoadResult

_MOST_WARMUP = 10**9


def diff(
    base: StrPath,
    new: StrPath,
    *,
    db: StrPath = DEFAULT_DB,
    fail_above: float | None = None,
    fail_on: str | Iterable[str] | None = None,
    warmup: int | None = None,
    step_marker: str | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    """Compare two runs of `db`, database files, or capture folders or archives.

    A regression is the result's `verdict`. Sides that cannot be compared raise `DiffError`.
    """
    gate, limits = Gate.of(fail_above, fail_on), Limits.of(memory_limit, threads)
    if warmup is not None and not 0 <= warmup <= _MOST_WARMUP:
        raise UsageError(f"--warmup takes a number of steps from 0 up, not {warmup}.")
    with scratch_in() as scratch, ExitStack() as copies:

        def load(index: int, path: Path) -> LoadResult:
            from opprof.etl.loading import loading  # Comparing databases does without it.

            return loading.load(
                path,
                db=scratch / f"{index}.duckdb",
                step_marker=step_marker,
                memory_limit=memory_limit,
                threads=threads,
                progress=part_of(progress, index, 2),
            )

        finder = SideFinder(Path(db))
        inputs = [finder.find(side, partial(load, n)) for n, side in enumerate((base, new))]
        if step_marker is not None and not any(side_input.is_loaded_now for side_input in inputs):
            raise UsageError(
                "--step-marker applies to folders and archives, and both sides are loaded already. "
                "Give it to `opprof load --replace`."
            )
        current = {
            path: copies.enter_context(up_to_date(path, limits))
            for path in dict.fromkeys(
                side_input.db for side_input in inputs if not side_input.is_loaded_now
            )
        }
        inputs = [
            replace(side_input, db=current.get(side_input.db, side_input.db))
            for side_input in inputs
        ]
        with querying(inputs[0].db, limits) as connection:

            def compare(chosen: list[SideInput]) -> Comparison:
                tables = SideTables(connection, chosen, warmup)
                return _compare(tables, chosen, gate, expects_steps=bool(warmup or step_marker))

            if not inputs[0].db.samefile(inputs[1].db):
                attach_to_read(connection, inputs[1].db, SECOND_CATALOG)
            result = compare_jobs(SideTables(connection, inputs, warmup), inputs, compare)
    if result.obstacles:
        raise DiffError(result)
    return result


def _compare(
    tables: SideTables, inputs: list[SideInput], gate: Gate, expects_steps: bool
) -> Comparison:
    basis, sides = tables.basis, tables.rows("sides")
    per: Literal["step", "capture"] = "step" if basis["is_per_step"] else "capture"
    if basis["is_by_operator"]:
        attributions = {row["side"]: row for row in tables.rows("attribution")}
        sides = [side | attributions.get(side["side"], {}) for side in sides]
    comparability = Comparability(sides[0], sides[1], basis, is_gated=gate.limit is not None)
    for name, side_input in zip(("BASE", "NEW"), inputs, strict=True):
        comparability.warnings.extend(side_input.warnings)
        if side_input.skipped:
            comparability.doubt(
                f"{name} is without {listed(side_input.skipped, 3)}, which was not read."
            )
    measures, ops, modules, kernels, metrics = [], [], [], [], []
    if comparability.check_contents():
        comparability.check_captures()
        if sides[0]["worker_count"]:
            ops = [OpChange(**row) for row in tables.rows("ops")]
            (overlap,) = tables.rows("overlap")
            comparability.check_forms(
                basis["has_other_formats"] and tables.rows("recordings")[0]["is_same"]
            )
            comparability.check_workers()
            if per == "step":
                comparability.check_steps(overlap)
            else:
                comparability.check_whole_captures(overlap, expects_steps)
            if basis["is_by_operator"]:
                modules = [ModuleChange(**row) for row in tables.rows("modules")]
                comparability.check_operators()
                comparability.check_models(tables.rows("likeness")[0])
            else:
                comparability.check_matching(overlap)
        if sides[0]["launch_count"]:
            kernels = [KernelChange(**row) for row in tables.rows("kernel_changes")]
            metrics = [MetricChange(**row) for row in tables.rows("metrics")]
            comparability.check_kernels(kernels, tables.rows("kernel_doubts"))
        rows = tables.rows("measures")
        measures = [gate.judge(row, per) for row in rows]
        if not comparability.obstacles:
            lost_ratio = max(side["lost_ratio"] for side in sides)
            comparability.obstacles.extend(gate.obstacles(measures, lost_ratio))
        if comparability.obstacles:
            measures = [Gate(None, None).judge(row, per) for row in rows]
        left_out = tables.rows("left_out")[0]["rise_percent"] if per == "step" else None
        for doubt in gate.doubts(measures, rows, left_out):
            comparability.doubt(doubt)
    verdict: Verdict = "regressed" if any(m.is_regression for m in measures) else "passed"
    return Comparison(
        verdict="incomparable"
        if comparability.obstacles
        else verdict
        if comparability.is_gated
        else "compared",
        fail_above=gate.limit,
        obstacles=comparability.obstacles,
        warnings=comparability.warnings,
        doubts=comparability.doubts,
        base=_side(inputs[0], sides[0], per),
        new=_side(inputs[1], sides[1], per),
        per=per,
        matched_on=_matched_on(basis),
        measures=measures,
        ops=ops,
        kernels=kernels,
        metrics=metrics,
        modules=modules,
    )


def _matched_on(basis: Row) -> MatchedOn:
    if basis["is_by_operator"]:
        return "operator"
    return "type and shapes" if basis["has_shapes"] else "type" if basis["has_types"] else "name"


def _side(side_input: SideInput, facts: Row, per: str) -> Side:
    return Side(
        origin=side_input.origin,
        chip=facts["chip"],
        capture_count=len(facts["capture_ids"]),
        worker_count=facts["worker_count"],
        step_count=facts["step_count"] if per == "step" else None,
        launch_count=facts["launch_count"],
        device_kind=facts["device_kind"] or ("NPU" if facts["launch_count"] else None),
        unattributed_ns=facts.get("unattributed_ns"),
        unattributed_ratio=facts.get("unattributed_ratio"),
    )
