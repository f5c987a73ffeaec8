"""Options that several commands take."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DB = Path("profile.duckdb")

Database = Annotated[Path, typer.Option("--db", metavar="FILE", help="The database file.")]


def db_argument(db: Path) -> str:
    """What a suggested command needs to reach this database."""
    return "" if db == DEFAULT_DB else f" --db {shlex.quote(str(db))}"
