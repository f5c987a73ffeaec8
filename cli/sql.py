"""`opprof sql`."""

from __future__ import annotations

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database
from opprof.cli.results import Format, print_result
from opprof.cli.terminal import say

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def sql(
    query: Annotated[
        str | None,
        typer.Argument(
            metavar="QUERY",
            help="The SQL query to run. Give - to read the query from standard input.",
        ),
    ] = None,
    db: Database = DEFAULT_DB,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file",
            "-f",
            metavar="FILE",
            help="Read the SQL query from this UTF-8 file, instead of from QUERY.",
        ),
    ] = None,
    format: Annotated[
        Format,
        typer.Option(
            help="The output format. The default is table, which shows the first 1,000 rows. The "
            "formats csv and json print all rows.",
            show_default=False,
        ),
    ] = "table",
) -> None:
    """Run a read-only SQL query on a database. `opprof views` lists the views."""
    from opprof.etl.database.schema import is_current
    from opprof.etl.database.versions import up_to_date

    text = _query_text(query, file)
    with etl.connect(db) as connection:
        if is_current(connection):
            # There is no copy to clean away, and DuckDB does not look for Ctrl-C in every operator.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            return run_query(text, connection, format)
    with up_to_date(db) as copy, etl.connect(copy) as connection:
        return run_query(text, connection, format)


def run_query(query: str, connection: DuckDBPyConnection, format: Format = "table") -> None:
    import duckdb

    if "\0" in query:
        # DuckDB would take it for the end, and run half the query.
        raise etl.UsageError("The query contains a NUL character. Save it as plain UTF-8 text.")
    connection.execute("SET enable_progress_bar = false")
    try:
        if not (statements := connection.extract_statements(query)):
            raise etl.UsageError('The query is empty. Try: opprof sql "FROM kernels LIMIT 5"')
        if statements[-1].type == duckdb.StatementType.EXPLAIN:
            for _, plan in connection.execute(query).fetchall():
                say(plan)
        elif (relation := connection.sql(query)) is not None:
            print_result(connection, relation, format)
    except duckdb.Error as error:
        way_out = (
            "Run `opprof views` to list the views, and `opprof views NAME` to list the columns of "
            "a view."
        )
        if "read-only" in str(error):
            way_out = (
                "`opprof sql` opens the database read-only. To write, open the file directly with "
                "DuckDB."
            )
        raise etl.DatabaseError(f"{str(error).strip()}\n{way_out}") from error


def _query_text(query: str | None, file: Path | None) -> str:
    if file and query is not None:
        raise typer.BadParameter("Give a query or --file, not both.")
    if query not in (None, "-"):
        return query
    if not file and query is None and sys.stdin.isatty():
        raise typer.BadParameter("Give a query as an argument, with --file, or on standard input.")
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except OSError as error:
        raise etl.OpprofError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise etl.OpprofError(f"{file or 'The input'} is not UTF-8. Save it as UTF-8.") from error
