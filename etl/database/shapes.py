"""Creating the stored tables without rows, and what stands in for a template that is skipped."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from opprof.etl.engine.catalogue import Catalogue
from opprof.etl.engine.core import CoreTable
from opprof.etl.engine.evaluator import EMPTY_SELECTS, Evaluator, blaming
from opprof.etl.engine.quoting import identifier, literal
from opprof.etl.engine.scopes import Captures
from opprof.etl.engine.templates import qualified


@dataclass(frozen=True)
class _Shapes(Captures):
    """A template whose columns are known is not planned again for each one that reads it."""

    empty_selects: dict[str, str] = field(default_factory=dict)

    def relation(self, name: str, catalogue: Catalogue) -> str | None:
        if name in self.empty_selects:
            return f"({self.empty_selects[name]})"
        return super().relation(name, catalogue)


def create_tables(
    connection: DuckDBPyConnection, catalogue: Catalogue, names: Collection[str]
) -> None:
    """The tables of these names, and that of the empty SELECTs."""
    scope = _Shapes([])
    evaluator = Evaluator(connection, scope, catalogue, skips=False)
    skippable = [template.name for template in catalogue.skippable]
    for template in catalogue.in_build_order:
        with blaming(template):
            if template.name in names:
                if isinstance(template, CoreTable):
                    body = f"({', '.join(map(' '.join, template.definitions.items()))})"
                else:
                    body = f"AS {scope.with_real_ids(evaluator.sql(template))}"
                connection.execute(f"CREATE TABLE {qualified(template.name)} {body}")
            elif template.name in skippable or template.storage == "temporary":
                shape = connection.sql(evaluator.sql(template))
                scope.empty_selects[template.name] = _empty_select(shape)
    connection.execute(f"CREATE OR REPLACE TABLE {EMPTY_SELECTS} (name VARCHAR, query VARCHAR)")
    if rows := [f"({literal(name)}, {literal(scope.empty_selects[name])})" for name in skippable]:
        connection.execute(f"INSERT INTO {EMPTY_SELECTS} VALUES {', '.join(rows)}")


def _empty_select(shape: DuckDBPyRelation) -> str:
    columns = zip(map(identifier, shape.columns), shape.types, strict=True)
    return f"SELECT {', '.join(f'NULL::{type} AS {name}' for name, type in columns)} WHERE false"
