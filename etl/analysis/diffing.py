"""Comparing two runs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from opprof.etl.analysis.comparing import compare_sides
from opprof.etl.analysis.comparison import Comparison, DiffError
from opprof.etl.analysis.gate import Gate
from opprof.etl.analysis.pairing import compare_jobs
from opprof.etl.analysis.queries import querying
from opprof.etl.analysis.side_tables import SECOND_CATALOG, Compared, SideTables
from opprof.etl.analysis.sides import SideFinder, SideInput
from opprof.etl.choice import Choice
from opprof.etl.database.connection import DEFAULT_DB, StrPath, attach_to_read
from opprof.etl.database.limits import Limits
from opprof.etl.database.versions import up_to_date
from opprof.etl.errors import UsageError
from opprof.etl.files import scratch_in
from opprof.etl.progress import Progress, no_progress, part_of
from opprof.etl.ranges import Numbers

if TYPE_CHECKING:
    from opprof.etl.loading.loader import LoadResult

_MOST_COUNT = 10**9


def diff(
    base: StrPath,
    new: StrPath,
    *,
    db: StrPath = DEFAULT_DB,
    fail_above: float | None = None,
    fail_on: str | Iterable[str] | None = None,
    warmup: int | None = None,
    step_marker: str | None = None,
    steps: Numbers | None = None,
    ranks: Numbers | None = None,
    window: str | None = None,
    phase: str | None = None,
    new_steps: Numbers | None = None,
    new_ranks: Numbers | None = None,
    iterations: int | None = None,
    new_iterations: int | None = None,
    ops: str | Iterable[str] | None = None,
    ignore_ops: str | Iterable[str] | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Comparison:
    """Compare two runs, and return the changes and a verdict.

    `base` and `new` are each the name of a run in `db`, a database file, or the folder, archive or
    file of a capture. The keyword arguments are the options of `opprof diff`.

    `iterations` is the number of times that a capture without steps repeats its work. `steps`,
    `ranks` and `iterations` apply to both sides, unless `new_steps`, `new_ranks` or
    `new_iterations` is given.

    A regression does not raise an error: check the `verdict` of the result. Raises `DiffError` if
    the runs cannot be compared.
    """
    gate, limits = Gate.of(fail_above, fail_on), Limits.of(memory_limit, threads)
    if warmup is not None and not 0 <= warmup <= _MOST_COUNT:
        raise UsageError(f"--warmup must be a number of steps, 0 or more, not {warmup}.")
    choices = {
        "base": Choice.of(steps, ranks, window, phase),
        "new": Choice.of(
            steps if new_steps is None else new_steps,
            ranks if new_ranks is None else new_ranks,
            window,
            phase,
        ),
    }
    wants_span = "span" in (gate.chosen or ())
    needs_steps = bool(step_marker) or any(choice.is_by_step for choice in choices.values())
    counts = _iterations(iterations, new_iterations, needs_steps)
    compared = Compared(
        warmup, choices, _patterns(ops), _patterns(ignore_ops), wants_span, counts, needs_steps
    )
    gate = gate.of_some_ops(compared.ops, compared.ignored_ops)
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
                "--step-marker applies only to folders and archives, but BASE and NEW are already "
                "in a database. Use it with `opprof load --replace`."
            )
        current = {
            path: copies.enter_context(up_to_date(path, limits))
            for path in dict.fromkeys(side_input.db for side_input in inputs)
            if path in finder.outdated
        }
        inputs = [
            replace(side_input, db=current.get(side_input.db, side_input.db))
            for side_input in inputs
        ]
        with querying(inputs[0].db, limits) as connection:

            def compare(chosen: list[SideInput]) -> Comparison:
                tables = SideTables(connection, chosen, compared)
                return compare_sides(tables, chosen, gate)

            if not inputs[0].db.samefile(inputs[1].db):
                attach_to_read(connection, inputs[1].db, SECOND_CATALOG)
            result = compare_jobs(SideTables(connection, inputs, compared), inputs, compare)
    if result.obstacles:
        raise DiffError(result)
    return result


def _iterations(base: int | None, new: int | None, needs_steps: bool) -> dict[str, int] | None:
    for option, count in (("--iterations", base), ("--new-iterations", new)):
        is_whole = isinstance(count, Integral) and not isinstance(count, bool)
        if count is not None and not (is_whole and 1 <= count <= _MOST_COUNT):
            raise UsageError(
                f"{option} must be a whole number from 1 to {_MOST_COUNT:,}, not {count!r}."
            )
    if base is None:
        if new is not None:
            raise UsageError("--new-iterations needs the count of BASE too. Add --iterations N.")
        return None
    if needs_steps:
        raise UsageError(
            "--iterations replaces steps, so it cannot be combined with --steps, --new-steps, "
            "--phase or --step-marker."
        )
    return {"base": base, "new": new or base}


def _patterns(given: str | Iterable[str] | None) -> list[str]:
    return [part.strip() for part in (given.split(",") if isinstance(given, str) else given or ())]
