"""Comparing two runs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from duckdb import DuckDBPyConnection

from opprof import etl
from opprof.etl.analysis.comparison import (
    Comparison,
    DiffError,
    KernelChange,
    MetricChange,
    OpChange,
    Side,
    Verdict,
)
from opprof.etl.analysis.doubts import Doubts
from opprof.etl.analysis.gate import MEASURES, Gate
from opprof.etl.analysis.queries import Row, fetch, querying, template
from opprof.etl.analysis.sources import Source, Sources
from opprof.etl.database.connection import DEFAULT_DB, StrPath, attach_to_read
from opprof.etl.database.limits import Limits
from opprof.etl.database.templates import qualified
from opprof.etl.database.versions import up_to_date
from opprof.etl.errors import UsageError
from opprof.etl.files import scratch_in
from opprof.etl.progress import Progress, no_progress, part_of

if TYPE_CHECKING:
    from opprof.etl.ingest.loader import LoadResult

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
            tables = _Tables(connection, sources, warmup)
            result = _compare(tables, sources, gate, expects_steps=bool(warmup or step_marker))
    if result.obstacles:
        raise DiffError(result)
    return result


class _Tables:
    """The templates of `sql/analysis/diff/`. To them a view holds both sides, with a `side`."""

    def __init__(self, connection: DuckDBPyConnection, sources: list[Source], warmup: int | None):
        base, new = sources
        is_shared = base.db.samefile(new.db)
        if not is_shared:
            attach_to_read(connection, new.db, "other")
        self._connection = connection
        self._sides = [("base", "profile", base), ("new", "profile" if is_shared else "other", new)]
        self._made: set[str] = set()
        self._options: dict[str, object] = {"warmup": warmup, "measures": MEASURES}
        self.basis = self._options["basis"] = self.rows("basis")[0]

    def rows(self, name: str) -> list[Row]:
        return fetch(self._connection, f"FROM {self._relation(f'diff.{name}')}")

    def _relation(self, name: str) -> str:
        if not name.startswith("diff."):
            halves = (
                f"SELECT '{side}' AS side, * FROM {catalog}.{qualified(name)} "
                f"WHERE capture_id IN ({', '.join(map(str, source.capture_ids))})"
                for side, catalog, source in self._sides
            )
            return f"({' UNION ALL '.join(halves)})"
        table = f"temp.main.{name.replace('.', '_')}"
        if name not in self._made:
            step = template(name, **self._options)
            if step.storage == "view":
                return f"(\n{step.sql(self._relation)}\n)"
            self._connection.execute(f"CREATE TEMP TABLE {table} AS\n{step.sql(self._relation)}")
            self._made.add(name)
        return table


def _compare(tables: _Tables, sources: list[Source], gate: Gate, expects_steps: bool) -> Comparison:
    basis, sides = tables.basis, tables.rows("sides")
    per: Literal["step", "capture"] = "step" if basis["is_per_step"] else "capture"
    doubts = Doubts(sides[0], sides[1], is_gated=gate.limit is not None)
    doubts.warnings.extend(warning for source in sources for warning in source.warnings)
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
            lost_ratio = max(side["lost_ratio"] if side["damage"] else 0 for side in sides)
            doubts.obstacles.extend(gate.obstacles(measures, lost_ratio))
        if doubts.obstacles:
            measures = [Gate(None, None).judge(row, per) for row in rows]
        doubts.warnings.extend(gate.warnings(measures))
    verdict: Verdict = "regressed" if any(m.is_regression for m in measures) else "passed"
    return Comparison(
        verdict="incomparable" if doubts.obstacles else verdict if doubts.is_gated else "compared",
        fail_above=gate.limit,
        obstacles=doubts.obstacles,
        warnings=doubts.warnings,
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
