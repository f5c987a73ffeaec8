"""Options that several commands take."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("profile.duckdb")

Database = Annotated[Path, typer.Option("--db", metavar="FILE", help="The database file.")]

MemoryLimit = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="What DuckDB may hold, such as 2GB. The rest goes to disk."),
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="How many cores to use.")]
Views = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Make the .sql templates in this folder views of your own."),
]


def db_argument(db: Path) -> str:
    """What a suggested command needs to reach this database."""
    return "" if db == DEFAULT_DB else f" --db {shlex.quote(str(db))}"
