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
from opprof.etl.files import scratch_in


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
            create(connection)
        connection.execute("CHECKPOINT")


def _write_bare(path: Path) -> None:
    views = "SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal"
    with scratch_in(path.parent) as scratch:
        draft = shutil.copyfile(blank_database(), scratch / "draft")
        with duckdb.connect(draft, config=dict(STORAGE_FORMAT)) as connection:
            with transaction(connection):
                for schema, view in connection.execute(views).fetchall():
                    connection.execute(f"DROP VIEW {schema}.{view}")
            # The draft keeps the room of its views, and a worker may send its file to the writer.
            attach_new(connection, path, "bare")
            connection.execute("COPY FROM DATABASE draft TO bare; CHECKPOINT bare")
