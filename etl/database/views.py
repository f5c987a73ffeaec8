"""Putting the views into a database, with their aliases and comments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from opprof.etl.database.catalogue import Catalogue
from opprof.etl.database.quoting import identifier, literal
from opprof.etl.database.templates import Template, qualified


def create_views(connection: DuckDBPyConnection, catalogue: Catalogue) -> list[str]:
    """Returns a warning for each alias whose name the user has taken."""
    for template in catalogue.views:
        connection.execute(f"CREATE VIEW {qualified(template.name)} AS\n{template.sql()}")
    statements = [
        f"COMMENT ON {kind} {qualified(template.name)} IS {literal(template.comment)}"
        for kind, templates in (("TABLE", catalogue.stored), ("VIEW", catalogue.views))
        for template in templates
    ]
    columns, in_main, warnings = public_columns(connection), _definitions_in_main(connection), []
    for template in catalogue.layer("v1"):
        view, alias = qualified(template.name), template.relation
        statements += _column_comments(view, template, columns[alias])
        query = f"SELECT * FROM {view}"
        as_we_left_it = rf"CREATE VIEW (\w+\.)?\w+ AS {re.escape(query)};?\s*"
        if alias in in_main and not re.fullmatch(as_we_left_it, in_main[alias].replace('"', "")):
            warnings.append(f"main.{alias} is yours, so it is left alone. opprof's is {view}.")
            continue
        statements.append(f"CREATE OR REPLACE VIEW main.{alias} AS {query}")
        statements.append(f"COMMENT ON VIEW main.{alias} IS {literal(template.comment)}")
        statements += _column_comments(f"main.{alias}", template, columns[alias])
    connection.execute(";\n".join(statements))
    return warnings


def public_columns(connection: DuckDBPyConnection) -> dict[str, dict[str, str]]:
    """The type of each column of each public view, in order."""
    rows = connection.sql("""
        SELECT table_name, column_name, data_type FROM duckdb_columns()
        WHERE schema_name = 'opprof_v1'
        ORDER BY table_name, column_index
    """).fetchall()
    columns: dict[str, dict[str, str]] = {}
    for view, column, data_type in rows:
        columns.setdefault(view, {})[column] = data_type
    return columns


def _column_comments(view: str, template: Template, columns: dict[str, str]) -> Iterator[str]:
    for column in columns:
        yield f"COMMENT ON COLUMN {view}.{identifier(column)} IS {literal(template.notes[column])}"


def _definitions_in_main(connection: DuckDBPyConnection) -> dict[str, str]:
    return dict(
        connection.sql("""
            SELECT lower(table_name), sql FROM duckdb_tables() WHERE schema_name = 'main'
            UNION ALL
            SELECT lower(view_name), sql FROM duckdb_views()
            WHERE schema_name = 'main' AND NOT internal
        """).fetchall()
    )
