"""A database with every table and view but no capture.

Creating the views and their comments takes as long as loading a small capture. So it is done once
for each version of the code, and a new database starts as a copy.
"""

from __future__ import annotations

import shutil
from pathlib import Path

import duckdb

from opprof.etl.cache import cached_file
from opprof.etl.database.connection import STORAGE_FORMAT, attach_new, transaction
from opprof.etl.database.schema import create
from opprof.etl.engine.catalogue import default_catalogue
from opprof.etl.sources.registry import raw_tables


def blank_database() -> Path:
    return cached_file("blank", _write_blank)


def bare_database() -> Path:
    """Without the views, which a worker does not need. It opens and closes much faster."""
    return cached_file("bare", _write_bare)


def _write_blank(path: Path) -> None:
    with duckdb.connect(":memory:") as connection:
        attach_new(connection, path, "blank")
        connection.execute("USE blank")
        with transaction(connection):
            create(connection, default_catalogue(), raw_tables())
        connection.execute("CHECKPOINT")


def _write_bare(path: Path) -> None:
    shutil.copyfile(blank_database(), path)
    with duckdb.connect(path, config=dict(STORAGE_FORMAT)) as connection:
        views = "SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal"
        with transaction(connection):
            for schema, view in connection.execute(views).fetchall():
                connection.execute(f"DROP VIEW {schema}.{view}")
        connection.execute("CHECKPOINT")
