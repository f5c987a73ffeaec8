"""Trying users' views out before they go into a database.

A failed statement would end the transaction of a load or an upgrade. And a definition may have come
with someone else's file, so it must be one SELECT that reads nothing but the public views.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import duckdb
from duckdb import DuckDBPyConnection

from opprof.etl.engine.quoting import identifier
from opprof.etl.engine.templates import SCHEMAS, VIEW_NAME, Template

Columns = dict[str, str]
"""The type of each, in order."""


class UnfitViewError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@contextmanager
def stand_in(public: Mapping[str, Columns]) -> Iterator[DuckDBPyConnection]:
    """An empty database with these public views' columns, and no way out to files or to Python."""
    closed = {"enable_external_access": False, "autoload_known_extensions": False}
    with duckdb.connect(":memory:", config=dict(closed)) as connection:
        statements = [f"CREATE SCHEMA {SCHEMAS[layer]}" for layer in ("v1", "user")]
        for view, columns in public.items():
            listed = ", ".join(f"{identifier(name)} {type}" for name, type in columns.items())
            statements.append(f"CREATE TABLE {SCHEMAS['v1']}.{identifier(view)} ({listed})")
        connection.execute(";".join(statements))
        yield connection


def create_user_view(connection: DuckDBPyConnection, view: Template) -> None:
    # On the query's first line, so that an error has the query's line number.
    connection.execute(f"CREATE VIEW {SCHEMAS['user']}.{identifier(view.relation)} AS {view.text}")


def try_out(connection: DuckDBPyConnection, view: Template) -> Columns:
    """Add a view to a `stand_in`, and return its columns."""
    if not VIEW_NAME.fullmatch(view.relation):
        raise UnfitViewError("A name can contain only letters, digits and underscores.")
    if view.storage != "view":
        raise UnfitViewError(
            "Your own views cannot be stored as tables. Remove `Storage` from the header."
        )
    try:
        statements = connection.extract_statements(view.text)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise UnfitViewError(
                "A template is one SELECT, without CREATE VIEW, and with IN after a PIVOT's ON. "
                "Files of macros go in macros/."
            )
        create_user_view(connection, view)
        result = connection.sql(f"FROM {SCHEMAS['user']}.{identifier(view.relation)}")
    except duckdb.Error as error:
        line = re.search(r"^LINE (\d+):", str(error), re.MULTILINE)
        raise UnfitViewError(_cause(error), int(line[1]) if line else None) from error
    columns = dict(zip(result.columns, map(str, result.types), strict=True))
    known = {name.lower() for name in columns}
    if missing := [name for name in view.key if name.lower() not in known]:
        raise UnfitViewError(f"The Key names {missing[0]}, which is not a column of the view.")
    return columns


def _cause(error: duckdb.Error) -> str:
    text = str(error)
    if table := re.match(r'Catalog Error: Table with name "?(.+?)"? does not exist', text):
        return f"A template must refer to views with ref(). Write {{{{ ref('{table[1]}') }}}}."
    if isinstance(error, duckdb.PermissionException):
        return "A template can read only views, not files."
    return " ".join(text.partition("\n\n")[0].partition("\n\t")[0].splitlines())
