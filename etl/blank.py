"""A database with every table and view but no capture.

Creating the views and their comments takes as long as loading a small capture. So it is done once
for each version of the code, and a new database starts as a copy.
"""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.database.catalogue import CACHE, default_catalogue
from opprof.etl.database.connection import attach_new, transaction
from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.discovery import raw_tables


def blank_database() -> Path:
    return _cached("blank", _build)


def bare_database() -> Path:
    """Without the views, which a worker does not need. It opens and closes much faster."""
    return _cached("bare", _build_tables)


@cache
def code_digest() -> str:
    """Of all of opprof that decides what a database holds."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    templates = default_catalogue().source_digest.encode()
    return hashlib.sha256(b"\0".join([templates, *sources])).hexdigest()[:16]


def _cached(name: str, build: Callable[[DuckDBPyConnection], None]) -> Path:
    path = Path(CACHE.directory) / f"opprof-{name}-{code_digest()}-{duckdb.__version__}.duckdb"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch) / "blank.duckdb"
            with duckdb.connect(":memory:") as connection:
                attach_new(connection, partial, "blank")
                connection.execute("USE blank")
                with transaction(connection):
                    build(connection)
                connection.execute("CHECKPOINT")
            partial.replace(path)
    return path


def _build(connection: DuckDBPyConnection) -> None:
    bring_up_to_date(connection, default_catalogue(), raw_tables())


def _build_tables(connection: DuckDBPyConnection) -> None:
    _build(connection)
    views = connection.sql("SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal")
    for schema, view in views.fetchall():
        connection.execute(f"DROP VIEW {schema}.{view}")
