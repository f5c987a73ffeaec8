"""Evaluating templates for one capture, at a cost that other captures do not change."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from duckdb import DuckDBPyConnection

from opprof.etl.database.raw import table_names
from opprof.etl.engine.catalogue import Catalogue
from opprof.etl.engine.templates import Template, qualified


class CaptureScope:
    """Writes a template out in full, with the capture's filter on every table that it reads.

    DuckDB does not push a filter through every window and ASOF join, so it is not left to do so.
    Inside, `capture_id` is a one-byte constant, since it leads the key of every sort and join.
    """

    def __init__(self, connection: DuckDBPyConnection, catalogue: Catalogue, capture_id: int):
        self._connection = connection
        self._catalogue = catalogue
        self._capture_id = capture_id
        self._temporaries: set[str] = set()

    def select(self, name: str) -> str:
        """The SQL for this capture's rows of a template."""
        return self._catalogue.render(name, self.rows).sql(self._relation)

    def rows(self, name: str) -> list[dict[str, Any]]:
        result = self._connection.execute(self.select(name))
        columns = [column[0] for column in result.description or ()]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]

    def fill(
        self, models: list[Template], on_step: Callable[[float], None] = lambda _: None
    ) -> None:
        """Add this capture's rows to each stored model, which is created if it is not there."""
        stored = [template.name for template in models]
        existing = table_names(self._connection)
        for done, name in enumerate(stored, 1):
            table, query = qualified(name), self._catalogue[name].sql(self._relation)
            fill = f"INSERT INTO {table}" if table in existing else f"CREATE TABLE {table} AS"
            own = f"SELECT * REPLACE ({self._capture_id}::BIGINT AS capture_id)"
            self._connection.execute(f"{fill} {own} FROM (\n{query}\n)")
            self.drop_temporaries(keep=self._temporaries_read(stored[done:]))
            on_step(done / len(stored))

    def drop_temporaries(self, keep: set[str] | None = None) -> None:
        for name in self._temporaries - (keep or set()):
            self._connection.execute(f"DROP TABLE {_temporary(name)}")
            self._temporaries.remove(name)

    def _relation(self, name: str) -> str:
        if name in self._catalogue.data:
            return qualified(name)
        if name not in self._catalogue or self._catalogue[name].storage == "stored":
            return (
                f"(SELECT * REPLACE (0::TINYINT AS capture_id) FROM {qualified(name)} AS every "
                f"WHERE every.capture_id = {self._capture_id})"
            )
        if name in self._temporaries:
            return _temporary(name)
        query = self._catalogue[name].sql(self._relation)
        if self._catalogue[name].storage == "view":
            return f"(\n{query}\n)"
        self._connection.execute(f"CREATE TEMP TABLE {_temporary(name)} AS\n{query}")
        self._temporaries.add(name)
        return _temporary(name)

    def _temporaries_read(self, names: list[str]) -> set[str]:
        """Of the temporary tables that exist now, those that evaluating `names` would read."""
        seen: set[str] = set()
        pending = list(names)
        while pending:
            for dependency in set(self._catalogue[pending.pop()].dependencies) - seen:
                seen.add(dependency)
                is_evaluated = dependency in self._catalogue and dependency not in self._temporaries
                if is_evaluated and self._catalogue[dependency].storage != "stored":
                    pending.append(dependency)
        return seen & self._temporaries


def _temporary(name: str) -> str:
    return f"temp.main.{name.replace('.', '_')}"
