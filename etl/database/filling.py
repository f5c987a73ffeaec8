"""Filling the core and the other stored tables from the raw ones."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

from duckdb import DuckDBPyConnection

from opprof.etl.engine.catalogue import Catalogue, catalogue_of
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.scopes import Captures
from opprof.etl.engine.templates import qualified

SMALL_BYTES = 32 * 10**6
"""Up to here, planning the statements takes about as long as running them, or longer."""
BATCH_BYTES, BATCH_COUNT = 128 * 10**6, 64
"""The most that one pass takes of such captures."""

_T = TypeVar("_T")


class _Filled(Captures):
    """A lone capture's id is in a variable, so that the next capture has the same statements."""

    @property
    def _only_id(self) -> str:
        return "getvariable('capture_id')"

    def insert(self, table: str, query: str) -> str:
        return f"INSERT INTO {qualified(table)} BY NAME {self.with_real_ids(query)}"


def correlate(
    runner: Runner,
    capture_ids: Sequence[int],
    on_step: Callable[[float], None] = lambda _: None,
) -> None:
    """Add the rows of these captures to every table, in one pass for those of the same sources."""
    groups = runner.connection.execute(f"""
        SELECT list(capture_id ORDER BY load_number), sources FROM opprof_raw.captures
        WHERE capture_id IN ({", ".join(map(str, capture_ids))})
        GROUP BY sources ORDER BY sources
    """).fetchall()
    catalogue = catalogue_of(runner.connection)
    for done, (ids, sources) in enumerate(groups):
        for share in _fill(runner, catalogue, _Filled(ids, sources)):
            on_step((done + share) / len(groups))


def refill(connection: DuckDBPyConnection, catalogue: Catalogue, names: Collection[str]) -> None:
    """Fill these tables, which are empty, for every capture."""
    for captures in _batches(connection):
        for _ in _fill(Runner(connection), catalogue, captures, names):
            pass


def _batches(connection: DuckDBPyConnection) -> Iterator[_Filled]:
    loaded = connection.execute("""
        SELECT sources, capture_id, coalesce(sum(size_bytes), 0)
        FROM opprof_raw.captures LEFT JOIN opprof_raw.files USING (capture_id)
        GROUP BY sources, capture_id, load_number ORDER BY sources, load_number
    """).fetchall()
    for sources, rows in groupby(loaded, key=lambda row: row[0]):
        for batch in in_batches(rows, size_of=lambda row: row[2]):
            yield _Filled([row[1] for row in batch], sources)


def in_batches(
    captures: Iterable[_T], size_of: Callable[[_T], int], most: int = BATCH_COUNT
) -> Iterator[list[_T]]:
    """Small captures that follow each other go together, and any other alone."""
    batch: list[_T] = []
    total = 0
    for capture in captures:
        size = size_of(capture)
        weight = size if size <= SMALL_BYTES else BATCH_BYTES + 1
        if batch and (total + weight > BATCH_BYTES or len(batch) == most):
            yield batch
            batch, total = [], 0
        batch.append(capture)
        total += weight
    if batch:
        yield batch


def _fill(
    runner: Runner,
    catalogue: Catalogue,
    captures: _Filled,
    tables: Collection[str] | None = None,
) -> Iterator[float]:
    """Yields the share of the steps that is done."""
    steps = catalogue.steps(captures.sources or ())
    steps = [step for step in steps if tables is None or catalogue.table_of(step) in tables]
    runner.set_variable("capture_id", f"{captures.ids[0]}::BIGINT")
    evaluator = Evaluator(runner, captures, catalogue)
    evaluator.look_into(catalogue.needed_raw_tables(captures.sources or ()))
    for done, step in enumerate(steps, 1):
        table = catalogue.table_of(step)
        evaluator.fill(table, step.name, partial(captures.insert, table))
        evaluator.drop_temporaries(unless_read_by=steps[done:])
        yield done / len(steps)
    runner.finish()
