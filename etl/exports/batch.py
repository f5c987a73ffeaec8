"""Captures whose reports are worked out together, since a small one costs little but planning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path

from duckdb import DuckDBPyConnection

from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.engine.evaluator import Evaluator, Row
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.runners import Runner
from opprof.etl.engine.scopes import Captures
from opprof.etl.exports.options import ExportOptions


class UnlikeError(Exception):
    """The captures need different queries for a report, as when they have other counters."""

    def __init__(self, groups: list[list[int]]) -> None:
        super().__init__()
        self.groups = groups


class Batch(Evaluator):
    """Of one capture, or of several with the same sources."""

    def __init__(
        self, runner: Runner, ids: Sequence[int], sources: list[str], options: ExportOptions
    ) -> None:
        super().__init__(runner, Captures(ids, sources), options=options)
        self.connection = runner.connection
        self._ids = ids
        self._facts: dict[str, list[Row]] = {}
        self._tables: dict[str, Future[str]] = {}

    def facts(self, name: str, **options: object) -> list[Row]:
        """The rows that shape a template's query. Each capture must have the same."""
        if name not in self._facts:
            self._facts[name] = self.rows(name, **options)
        if len(self._ids) == 1:
            return self._facts[name]
        own: dict[int, list[Row]] = {capture_id: [] for capture_id in self._ids}
        for row in self._facts[name]:
            own[row["capture_id"]].append(row | {"capture_id": None})
        groups = defaultdict(list)
        for capture_id, rows in own.items():
            groups[repr(rows)].append(capture_id)
        if len(groups) > 1:
            raise UnlikeError(list(groups.values()))
        return own[self._ids[0]]

    def copy(
        self, template: str, capture_id: int, path: Path, copy_options: str, **options: object
    ) -> Future[int]:
        """Starts writing a capture's rows to a file, and gives their number."""
        is_split = default_catalogue().header(template).is_split
        own = "SELECT * EXCLUDE (capture_id) FROM"

        def write(connection: DuckDBPyConnection, query: str) -> int:
            copy = f"COPY (\n{query}\n) TO {literal(path)} ({copy_options})"
            return int(connection.execute(copy).fetchall()[0][0])

        if not is_split:
            return self.start(template, write, **options)
        if len(self._ids) == 1:
            return self.start(template, lambda cursor, query: write(cursor, f"{own} ({query}\n)"))
        table = self._table(template)
        return self._runner.start(
            lambda cursor: write(cursor, f"{own} {table.result()} WHERE capture_id = {capture_id}"),
            after=[table],
        )

    def close(self) -> None:
        self.drop_temporaries()
        self._runner.finish()
        for table in self._tables.values():
            self.connection.execute(f"DROP TABLE {table.result()}")

    def _table(self, template: str) -> Future[str]:
        name = f"report_{len(self._tables)}"

        def create(connection: DuckDBPyConnection, query: str) -> str:
            connection.execute(f"{self._runner.create(name)} AS\n{query}")
            return self._runner.temporary(name)

        if template not in self._tables:
            self._tables[template] = self.start(template, create)
        return self._tables[template]
