"""`opprof remove`."""

from __future__ import annotations

from typing import Annotated

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database
from opprof.cli.terminal import complain, say


def remove(
    captures: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CAPTURE...]",
            help="The names or ids of the captures to remove, as `opprof info` shows them.",
        ),
    ] = None,
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Without CAPTURE, remove all captures of this run. With CAPTURE, search only in "
            "this run.",
        ),
    ] = None,
) -> None:
    """Remove captures from a database, and shrink the file."""
    result = etl.remove(captures or (), db=db, run=run)
    for warning in result.warnings:
        complain("warning", warning)
    for capture in result.captures:
        say(f"Removed {capture.name} from run {capture.run}.")
    say(f"{db} is {result.freed_bytes / 1e6:,.1f} MB smaller.")
