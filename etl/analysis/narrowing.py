"""A database as if only the chosen time had been recorded."""

from __future__ import annotations

from dataclasses import replace

from duckdb import DuckDBPyConnection

from opprof.etl.choice import Choice
from opprof.etl.engine.catalogue import Catalogue
from opprof.etl.engine.evaluator import Evaluator
from opprof.etl.engine.scopes import WholeDatabase, is_comparison
from opprof.etl.engine.templates import SCHEMAS, layer_of
from opprof.etl.replay.storing import TABLES, replay_chosen

_CHOSEN = "commands.chosen"


class SharedComparisons(WholeDatabase):
    """Every capture. What compares captures is worked out once, for all queries."""

    def __init__(self, connection: DuckDBPyConnection, prefix: str = "whole") -> None:
        self._connection, self._prefix = connection, prefix
        self._tables: dict[str, str] = {}

    def relation(self, name: str, catalogue: Catalogue) -> str | None:
        if layer_of(name) not in SCHEMAS:
            return None
        if name in self._tables:
            return self._tables[name]
        is_affected = catalogue.reads(name, lambda read: self._is_kept(read, catalogue))
        if not is_affected and (held := super().relation(name, catalogue)):
            return held
        query = self._query(name, catalogue)
        if not self._is_kept(name, catalogue):
            return f"(\n{query}\n)"
        table = f"temp.main.{self._prefix}_{name.replace('.', '_')}"
        self._connection.execute(f"CREATE TEMP TABLE {table} AS\n{query}")
        return self._tables.setdefault(name, table)

    def _is_kept(self, name: str, catalogue: Catalogue) -> bool:
        return is_comparison(name, catalogue)

    def _query(self, name: str, catalogue: Catalogue) -> str:
        return catalogue[name].sql(lambda read: self.relation(read, catalogue) or "")


class ChosenTime(SharedComparisons):
    """Each template of `sql/commands/chosen/` stands in for the one whose path it ends in.

    They cut what was worked out on the whole capture, so ranks are still paired on all of it.
    The stored totals are added up again.
    """

    def __init__(self, connection: DuckDBPyConnection, choice: Choice, job: list[int]) -> None:
        """`job` has the captures whose chosen steps are replayed."""
        super().__init__(connection, "chosen")
        self._tables |= replay_chosen(connection, job, replace(choice, ranks=()))
        self._whole = Evaluator(connection, SharedComparisons(connection), choice=choice)

    def _is_kept(self, name: str, catalogue: Catalogue) -> bool:
        is_total = name.startswith("derived.totals.") or name in TABLES
        return is_total or f"{_CHOSEN}.{name}" in catalogue or super()._is_kept(name, catalogue)

    def _query(self, name: str, catalogue: Catalogue) -> str:
        if f"{_CHOSEN}.{name}" in catalogue:
            return self._whole.select(f"{_CHOSEN}.{name}")
        return super()._query(name, catalogue)
