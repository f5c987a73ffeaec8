"""`opprof remove`."""

from __future__ import annotations

from typing import Annotated

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database
from opprof.cli.terminal import complain, say


def remove(
    captures: Annotated[
        list[str] | None, typer.Argument(metavar="[CAPTURE...]", help="A capture's name or id.")
    ] = None,
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Remove this run, or look for CAPTURE only in it."),
    ] = None,
) -> None:
    """Remove captures from a database, and shrink the file."""
    result = etl.remove(captures or (), db=db, run=run)
    for warning in result.warnings:
        complain("warning", warning)
    for capture in result.captures:
        say(f"Removed {capture.name}, of run {capture.run}.")
    say(f"{db} is {result.freed_bytes / 1e6:,.1f} MB smaller.")
