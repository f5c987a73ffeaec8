"""A database with every table and view but no capture.

Creating the views and their comments takes as long as loading a small capture. So it is done once
for each version of the code, and a new database starts as a copy.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.cache import cached_file
from opprof.etl.database.connection import attach_new, transaction
from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.sources.registry import raw_tables


def blank_database() -> Path:
    return cached_file("blank", partial(_write, _build))


def bare_database() -> Path:
    """Without the views, which a worker does not need. It opens and closes much faster."""
    return cached_file("bare", partial(_write, _build_tables))


def _write(build: Callable[[DuckDBPyConnection], None], path: Path) -> None:
    with duckdb.connect(":memory:") as connection:
        attach_new(connection, path, "blank")
        connection.execute("USE blank")
        with transaction(connection):
            build(connection)
        connection.execute("CHECKPOINT")


def _build(connection: DuckDBPyConnection) -> None:
    bring_up_to_date(connection, default_catalogue(), raw_tables())


def _build_tables(connection: DuckDBPyConnection) -> None:
    _build(connection)
    views = connection.sql("SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal")
    for schema, view in views.fetchall():
        connection.execute(f"DROP VIEW {schema}.{view}")
