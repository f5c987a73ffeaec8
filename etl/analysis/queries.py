"""The templates of `sql/analysis/`. They take options, so they are not views in the database."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jinja2
from duckdb import DuckDBPyConnection

from opprof.etl.analysis.wording import listed
from opprof.etl.cache import CompiledTemplates
from opprof.etl.database.connection import StrPath
from opprof.etl.database.limits import Limits
from opprof.etl.database.versions import reading_up_to_date
from opprof.etl.engine.catalogue import ROOT
from opprof.etl.engine.quoting import literal
from opprof.etl.engine.templates import Template, ref
from opprof.etl.errors import CaptureError, DatabaseError
from opprof.etl.files import scratch_in

Row = dict[str, Any]


def template(name: str, **options: object) -> Template:
    """`name` is the folder and the file, as in `diff.ops`."""
    source = _jinja().get_template(f"analysis/{name.replace('.', '/')}.sql")
    return Template(name, source.render(options))


@contextmanager
def querying(db: StrPath, limits: Limits) -> Iterator[DuckDBPyConnection]:
    """Read-only, with somewhere to spill."""
    with reading_up_to_date(db, limits) as connection, scratch_in() as spill:
        connection.execute(f"SET temp_directory = {literal(spill)}")
        yield connection


def fetch(connection: DuckDBPyConnection, query: str) -> list[Row]:
    result = connection.execute(query)
    columns = [column[0] for column in result.description or ()]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def runs_of(connection: DuckDBPyConnection) -> dict[str, list[int]]:
    """The captures of each run. The run that was last added to comes last."""
    return dict(connection.sql(template("info.runs").sql()).fetchall())


def chosen_run(runs: dict[str, list[int]], run: str | None, db: StrPath) -> str:
    """The last one, unless one is named."""
    if not runs:
        raise DatabaseError(f"{db} has no captures. Add some with `opprof load PATH`.")
    if run is not None and run not in runs:
        raise CaptureError(f"{db} has no run {run!r}. Its runs are {listed(list(runs))}.")
    return list(runs)[-1] if run is None else run


@cache
def _jinja() -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ROOT),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=CompiledTemplates(),
    )
    jinja.globals.update(ref=ref)
    jinja.filters.update(literal=literal)
    return jinja
