"""The templates of `sql/analysis/diff/`. To them a view holds both sides, with a `side`."""

from __future__ import annotations

from functools import cached_property

from duckdb import DuckDBPyConnection

from opprof.etl.analysis.gate import MEASURES
from opprof.etl.analysis.queries import Row, fetch, template
from opprof.etl.analysis.sides import Source
from opprof.etl.engine.templates import qualified

SECOND_CATALOG = "other"
"""The name under which NEW's database is attached, unless it is BASE's."""


class SideTables:
    def __init__(self, connection: DuckDBPyConnection, sources: list[Source], warmup: int | None):
        base, new = sources
        second = "profile" if base.db.samefile(new.db) else SECOND_CATALOG
        self._connection = connection
        self._sides = [("base", "profile", base), ("new", second, new)]
        self._made: set[str] = set()
        self._options: dict[str, object] = {"warmup": warmup, "measures": MEASURES}

    @cached_property
    def basis(self) -> Row:
        """Most other templates depend on it, so ask for it first."""
        (basis,) = self.rows("basis")
        self._options["basis"] = basis
        return basis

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
            query = step.sql(self._relation)
            if step.storage == "view":
                return f"(\n{query}\n)"
            self._connection.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS\n{query}")
            self._made.add(name)
        return table
