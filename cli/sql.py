"""`opprof sql`."""

from __future__ import annotations

import csv
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database
from opprof.cli.terminal import complain, show_table

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

Format = Literal["table", "csv", "json"]

_TABLE_ROWS = 1000
_FORMULA = re.compile(r"[=+\-@\t\r]")


def sql(
    query: Annotated[
        str | None, typer.Argument(metavar="QUERY", help="The SQL, or - to read it from stdin.")
    ] = None,
    db: Database = DEFAULT_DB,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", metavar="FILE", help="Read the SQL from a file.")
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the result.")] = "table",
) -> None:
    """Run a query, with the database read-only. `opprof views` lists what there is to query."""
    run_query(_query_text(query, file), db, format)


def run_query(query: str, db: Path, format: Format = "table") -> None:
    import duckdb

    with etl.connect(db) as connection:
        connection.execute("SET enable_progress_bar = false")
        try:
            if not connection.extract_statements(query):
                raise etl.UsageError('The query is empty. Try: opprof sql "FROM kernels LIMIT 5"')
            if (result := connection.sql(query)) is not None:
                {"table": _print_table, "csv": _print_csv, "json": _print_json}[format](result)
        except duckdb.Error as error:
            way_out = "`opprof views` lists the views, and `opprof views NAME` their columns."
            if "read-only" in str(error):
                way_out = "`opprof sql` only reads. Open the file with DuckDB itself to write."
            raise etl.DatabaseError(f"{str(error).strip()}\n{way_out}") from error


def _query_text(query: str | None, file: Path | None) -> str:
    if file and query is not None:
        raise typer.BadParameter("Give a query or --file, not both.")
    if query not in (None, "-"):
        return query
    if not file and query is None and sys.stdin.isatty():
        raise typer.BadParameter("Give a query, or --file, or pipe one in.")
    try:
        return (file.read_bytes() if file else sys.stdin.buffer.read()).decode("utf-8-sig")
    except OSError as error:
        raise etl.OpprofError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise etl.OpprofError(f"{file or 'The input'} is not UTF-8. Save it as UTF-8.") from error


def _as_text(result: DuckDBPyRelation) -> DuckDBPyRelation:
    """Spelled by DuckDB, since Python lacks some of its types."""
    return result.project(", ".join(f"#{n + 1}::VARCHAR" for n in range(len(result.columns))))


def _is_number(result: DuckDBPyRelation) -> list[bool]:
    return [
        bool(re.fullmatch(r"\w*INT\w*(?<!VAL)|DOUBLE|FLOAT|DECIMAL.*\)", str(t)))
        for t in result.types
    ]


def _rows(result: DuckDBPyRelation) -> Iterator[tuple[Any, ...]]:
    while rows := result.fetchmany(10_000):
        yield from rows


def _print_table(result: DuckDBPyRelation) -> None:
    rows = _as_text(result).limit(_TABLE_ROWS + 1).fetchall()
    show_table(result.columns, rows[:_TABLE_ROWS], right=_is_number(result))
    if len(rows) > _TABLE_ROWS:
        complain(
            "warning", f"Only the first {_TABLE_ROWS} rows are shown. --format csv prints all."
        )


def _print_csv(result: DuckDBPyRelation) -> None:
    def inert(cell: str | None) -> str | None:
        return f"'{cell}" if cell and _FORMULA.match(cell) else cell

    is_number = _is_number(result)
    writer = csv.writer(sys.stdout, lineterminator="\n")
    rows = _rows(_as_text(result))
    writer.writerow(map(inert, result.columns))
    for row in rows:
        writer.writerow(c if number else inert(c) for c, number in zip(row, is_number, strict=True))


def _print_json(result: DuckDBPyRelation) -> None:
    # JSON has no infinity or NaN.
    cells = (
        f"CASE WHEN isfinite(#{n}) THEN #{n} END" if str(kind) in ("DOUBLE", "FLOAT") else f"#{n}"
        for n, kind in enumerate(result.types, 1)
    )
    names = (name.replace('"', '""') for name in result.columns)
    finite = result.project(
        ", ".join(f'{c} AS "{name}"' for c, name in zip(cells, names, strict=True))
    )
    opening = "["
    for (line,) in _rows(finite.set_alias("result_row").project("to_json(result_row)::VARCHAR")):
        sys.stdout.write(f"{opening}\n{line}")
        opening = ","
    sys.stdout.write("[]\n" if opening == "[" else "\n]\n")
