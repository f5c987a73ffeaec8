"""Comparing two runs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from opprof import etl
from opprof.etl.analysis.comparability import Doubts
from opprof.etl.analysis.comparison import (
    Comparison,
    DiffError,
    KernelChange,
    MetricChange,
    OpChange,
    Side,
    Verdict,
)
from opprof.etl.analysis.gate import Gate
from opprof.etl.analysis.pairing import compare_jobs
from opprof.etl.analysis.queries import querying
from opprof.etl.analysis.side_tables import SECOND_CATALOG, SideTables
from opprof.etl.analysis.sides import Source, Sources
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
            return etl.load(
                path,
                db=scratch / f"{index}.duckdb",
                step_marker=step_marker,
                memory_limit=memory_limit,
                threads=threads,
                progress=part_of(progress, index, 2),
            )

        finder = Sources(Path(db))
        sources = [finder.find(side, partial(load, n)) for n, side in enumerate((base, new))]
        if step_marker is not None and not any(source.is_loaded_now for source in sources):
            raise UsageError(
                "--step-marker applies to folders and archives, and both sides are loaded already. "
                "Give it to `opprof load --replace`."
            )
        current = {
            path: copies.enter_context(up_to_date(path, limits))
            for path in dict.fromkeys(source.db for source in sources if not source.is_loaded_now)
        }
        sources = [replace(source, db=current.get(source.db, source.db)) for source in sources]
        with querying(sources[0].db, limits) as connection:

            def compare(chosen: list[Source]) -> Comparison:
                tables = SideTables(connection, chosen, warmup)
                return _compare(tables, chosen, gate, expects_steps=bool(warmup or step_marker))

            if not sources[0].db.samefile(sources[1].db):
                attach_to_read(connection, sources[1].db, SECOND_CATALOG)
            result = compare_jobs(SideTables(connection, sources, warmup), sources, compare)
    if result.obstacles:
        raise DiffError(result)
    return result


def _compare(
    tables: SideTables, sources: list[Source], gate: Gate, expects_steps: bool
) -> Comparison:
    basis, sides = tables.basis, tables.rows("sides")
    per: Literal["step", "capture"] = "step" if basis["is_per_step"] else "capture"
    doubts = Doubts(sides[0], sides[1], is_gated=gate.limit is not None)
    for name, source in zip(("BASE", "NEW"), sources, strict=True):
        doubts.warnings.extend(source.warnings)
        if source.skipped:
            doubts.doubt(f"{name} is without {listed(source.skipped, 3)}, which was not read.")
    measures, ops, kernels, metrics = [], [], [], []
    if doubts.check_contents():
        doubts.check_captures()
        if sides[0]["worker_count"]:
            ops = [OpChange(**row) for row in tables.rows("ops")]
            (overlap,) = tables.rows("overlap")
            doubts.check_workers()
            if per == "step":
                doubts.check_steps(overlap)
            else:
                doubts.check_whole_captures(overlap, expects_steps)
            doubts.check_matching(overlap)
        if sides[0]["launch_count"]:
            kernels = [KernelChange(**row) for row in tables.rows("kernel_changes")]
            metrics = [MetricChange(**row) for row in tables.rows("metrics")]
            doubts.check_kernels(kernels, tables.rows("kernel_doubts"))
        rows = tables.rows("measures")
        measures = [gate.judge(row, per) for row in rows]
        if not doubts.obstacles:
            lost_ratio = max(side["lost_ratio"] for side in sides)
            doubts.obstacles.extend(gate.obstacles(measures, lost_ratio))
        if doubts.obstacles:
            measures = [Gate(None, None).judge(row, per) for row in rows]
        left_out = tables.rows("left_out")[0]["rise_percent"] if per == "step" else None
        for doubt in gate.doubts(measures, rows, left_out):
            doubts.doubt(doubt)
    verdict: Verdict = "regressed" if any(m.is_regression for m in measures) else "passed"
    return Comparison(
        verdict="incomparable" if doubts.obstacles else verdict if doubts.is_gated else "compared",
        fail_above=gate.limit,
        obstacles=doubts.obstacles,
        warnings=doubts.warnings,
        doubts=doubts.doubts,
        base=_side(sources[0], sides[0], per),
        new=_side(sources[1], sides[1], per),
        per=per,
        matched_on=(
            "type and shapes" if basis["has_shapes"] else "type" if basis["has_types"] else "name"
        ),
        measures=measures,
        ops=ops,
        kernels=kernels,
        metrics=metrics,
    )


def _side(source: Source, facts: Row, per: str) -> Side:
    return Side(
        origin=source.origin,
        chip=facts["chip"],
        capture_count=len(facts["capture_ids"]),
        worker_count=facts["worker_count"],
        step_count=facts["step_count"] if per == "step" else None,
        launch_count=facts["launch_count"],
    )
