"""A database with every table and view but no capture.

Creating the views and their comments takes as long as loading a small capture. So it is done once
for each version of the code, and a new database starts as a copy.
"""

from __future__ import annotations

import hashlib
import tempfile
from functools import cache
from pathlib import Path

import duckdb

from opprof.etl.database.catalogue import CACHE, default_catalogue
from opprof.etl.database.connection import STORAGE_FORMAT, transaction
from opprof.etl.database.schema import bring_up_to_date
from opprof.etl.discovery import raw_tables


def blank_database() -> Path:
    path = Path(CACHE.directory) / f"opprof-{_recipe()}.duckdb"
    if not path.exists():
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch) / "blank.duckdb"
            with duckdb.connect(str(partial), config=dict(STORAGE_FORMAT)) as connection:
                with transaction(connection):
                    bring_up_to_date(connection, default_catalogue(), raw_tables())
                connection.execute("CHECKPOINT")
            partial.replace(path)
    return path


@cache
def _recipe() -> str:
    """A digest of all that decides the file's content."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    versions = f"{duckdb.__version__} {default_catalogue().source_digest}".encode()
    return hashlib.sha256(b"\0".join([versions, *sources])).hexdigest()[:16]
