"""Creating a database's tables and views, and bringing them up to date."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import CatalogException, DuckDBPyConnection

from opprof.etl.database.filling import refill
from opprof.etl.database.raw import insert_rows, table_names
from opprof.etl.database.shapes import create_tables
from opprof.etl.database.views import (
    create_views,
    publish,
    store_user_views,
    user_views,
    view_names,
)
from opprof.etl.engine import thresholds
from opprof.etl.engine.catalogue import ROOT, Catalogue, default_catalogue
from opprof.etl.engine.digest import sql_digest
from opprof.etl.engine.evaluator import EMPTY_SELECTS
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.templates import SCHEMAS, qualified
from opprof.etl.sources.registry import forget_secrets, raw_tables

if TYPE_CHECKING:
    from opprof.etl.sources.records.layout import Table

_MIGRATIONS = sorted((ROOT / "migrations").glob("*.sql"))
FORMAT_VERSION = len(_MIGRATIONS)

_INTEGERS = {1: "TINYINT", 2: "SMALLINT", 4: "INTEGER", 8: "BIGINT"}


@dataclass(frozen=True)
class UpgradeResult:
    was_upgraded: bool
    warnings: list[str]


def stored_format(connection: DuckDBPyConnection) -> tuple[int, str | None]:
    """The format version, which is 0 before opprof has written anything, and the views' digest."""
    query = "SELECT format_version, catalogue_digest FROM opprof_raw.format"
    # Every command asks several times, and listing the tables first takes ten times as long.
    try:
        version, digest = connection.execute(query).fetchall()[0]
    except CatalogException:
        return 0, None
    return version, digest


def is_current(connection: DuckDBPyConnection) -> bool:
    return stored_format(connection) == (FORMAT_VERSION, sql_digest())


def create(connection: DuckDBPyConnection) -> None:
    """In an empty database, where asking for the format would end the transaction."""
    _rebuild(connection, default_catalogue(), version=0)
    publish(connection, default_catalogue(), [], kept=())


def bring_up_to_date(
    connection: DuckDBPyConnection,
    views: str | os.PathLike[str] | None = None,
    catalogue: Catalogue | None = None,
) -> UpgradeResult:
    """Migrate, and rebuild what has changed. The templates in `views` replace the user's views."""
    is_stale = not is_current(connection)
    if not is_stale and views is None:
        return UpgradeResult(was_upgraded=False, warnings=[])
    catalogue = catalogue or default_catalogue()
    if is_stale:
        kept = _rebuild(connection, catalogue, version=stored_format(connection)[0])
    else:
        kept = set(_recorded_digests(connection))
    earlier, warnings = user_views(connection), []
    if views is not None:
        warnings = store_user_views(connection, Path(views))
    has_changed = is_stale or user_views(connection) != earlier
    if has_changed:
        warnings += publish(connection, catalogue, earlier, kept)
    return UpgradeResult(has_changed, warnings)


def store_thresholds(connection: DuckDBPyConnection, changed: thresholds.Changed) -> None:
    """The next update builds again what reads those that differ from before."""
    if changed != thresholds.changed_in(connection):
        thresholds.store(connection, changed)
        connection.execute("UPDATE opprof_raw.format SET catalogue_digest = NULL")


def mark_stale_if_incomplete(connection: DuckDBPyConnection) -> None:
    """If someone has dropped a table or a view of opprof's, all are then built anew."""
    present = table_names(connection) | view_names(connection)
    if {*_recorded_digests(connection), EMPTY_SELECTS} - present:
        connection.execute("""
            UPDATE opprof_raw.views SET digest = '';
            UPDATE opprof_raw.format SET catalogue_digest = NULL
        """)


def _rebuild(connection: DuckDBPyConnection, catalogue: Catalogue, version: int) -> set[str]:
    """A digest covers all that a relation reads, so only those downstream of a change are built.

    Returns the views that were kept.
    """
    for migration in _MIGRATIONS[version:]:
        connection.execute(migration.read_text("utf-8"))
    if version < FORMAT_VERSION:
        forget_secrets(connection)
    schemas = (f"CREATE SCHEMA IF NOT EXISTS {schema}" for schema in SCHEMAS.values())
    connection.execute(";\n".join([*schemas, *map(_create_raw_table, raw_tables())]))
    catalogue = catalogue.with_thresholds(thresholds.changed_in(connection))
    recorded = _recorded_digests(connection)
    changed = {
        table.name
        for table in catalogue.tables
        # The replay fills those of run scope, and no digest covers its templates.
        if table.scope == "run"
        or recorded.get(qualified(table.name)) != catalogue.digest(table.name)
    }
    # No digest covers the columns of a raw table.
    kept = _unchanged_views(connection, catalogue) if version == FORMAT_VERSION else set()
    kept_tables = {qualified(t.name) for t in catalogue.tables if t.name not in changed}
    _drop_derived(connection, keep=kept | kept_tables)
    for name, path in catalogue.data.items():
        source = f"read_csv({literal(path)}, header = true, delim = ',')"
        connection.execute(f"CREATE TABLE {qualified(name)} AS FROM {source}")
    create_tables(connection, catalogue, changed)
    refill(connection, catalogue, changed)
    create_views(connection, catalogue, kept)
    _record_versions(connection, catalogue)
    return kept


def _unchanged_views(connection: DuckDBPyConnection, catalogue: Catalogue) -> set[str]:
    recorded = _recorded_digests(connection)
    # No digest covers which templates a view has as its CTEs.
    plain = (view for view in catalogue.views if catalogue.definition(view) == view.sql())
    digests = {qualified(view.name): catalogue.digest(view.name) for view in plain}
    return {name for name, _ in digests.items() & recorded.items()} & view_names(connection)


def _create_raw_table(table: Table) -> str:
    columns = ", ".join(f"{column.name} {_sql_type(column.type)}" for column in table.columns)
    return f"CREATE TABLE IF NOT EXISTS opprof_raw.{table.name} ({columns})"


def _sql_type(code: str) -> str:
    kind, width = code[0], int(code[1:])
    if kind in "iu":
        return ("U" if kind == "u" else "") + _INTEGERS[width]
    return "DOUBLE" if kind == "f" else "VARCHAR"


def _recorded_digests(connection: DuckDBPyConnection) -> dict[str, str]:
    query = "SELECT schema_name || '.' || view_name, digest FROM opprof_raw.views"
    return dict(connection.execute(query).fetchall())


def _drop_derived(connection: DuckDBPyConnection, keep: set[str]) -> None:
    """Drop what opprof itself built from the raw tables, and nothing else."""
    tables = table_names(connection)
    for name in _recorded_digests(connection).keys() - keep:
        connection.execute(f"DROP {'TABLE' if name in tables else 'VIEW'} IF EXISTS {name}")


def _record_versions(connection: DuckDBPyConnection, catalogue: Catalogue) -> None:
    versions = dict.fromkeys(catalogue.data, 1)
    versions |= {t.name: t.version for t in (*catalogue.tables, *catalogue.views)}
    rows = []
    for name, version in versions.items():
        schema, _, view = qualified(name).partition(".")
        digest = catalogue.digest(name)
        rows.append(
            {"schema_name": schema, "view_name": view, "version": version, "digest": digest}
        )
    connection.execute("DELETE FROM opprof_raw.views; DELETE FROM opprof_raw.format")
    insert_rows(connection, "views", rows)
    current = {"format_version": FORMAT_VERSION, "catalogue_digest": sql_digest()}
    insert_rows(connection, "format", [current])
