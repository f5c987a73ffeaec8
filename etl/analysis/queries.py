"""Opening a database to analyse it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from opprof.etl.database.connection import StrPath, spill_to
from opprof.etl.database.limits import Limits
from opprof.etl.database.versions import reading_up_to_date
from opprof.etl.files import scratch_in


@contextmanager
def querying(db: StrPath, limits: Limits) -> Iterator[DuckDBPyConnection]:
    """Read-only, with somewhere to spill."""
    with reading_up_to_date(db, limits) as connection, scratch_in() as spill:
        spill_to(connection, spill)
        yield connection
