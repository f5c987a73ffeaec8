"""Options that several commands take."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_DB = Path("profile.duckdb")

Database = Annotated[Path, typer.Option("--db", metavar="FILE", help="The database file.")]

MemoryLimit = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="What DuckDB may hold, such as 2GB. The rest goes to disk."),
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="How many cores to use.")]
Run = Annotated[
    str | None, typer.Option(metavar="NAME", help="The run, instead of the one loaded last.")
]
Job = Annotated[
    int | None,
    typer.Option(metavar="N", help="Where the run holds several jobs: this one, not the latest."),
]
Capture = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Of a run of experiments: this one, in full."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
CHOOSING = "Choosing a part"
Steps = Annotated[
    str | None,
    typer.Option(
        metavar="N,N-N", help="Only these steps, such as 2,5-7 or 3-.", rich_help_panel=CHOOSING
    ),
]
Ranks = Annotated[
    str | None, typer.Option(metavar="N,N-N", help="Only these ranks.", rich_help_panel=CHOOSING)
]
Window = Annotated[
    str | None,
    typer.Option(
        metavar="START:END",
        help="Only this time since each capture began, such as 2s:2500ms.",
        rich_help_panel=CHOOSING,
    ),
]
Phase = Annotated[
    Literal["prefill", "decode", "mixed"] | None,
    typer.Option(help="Only the steps of this phase.", rich_help_panel=CHOOSING),
]
Views = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Make the .sql templates in this folder views of your own."),
]


def db_argument(db: Path) -> str:
    """What a suggested command needs to reach this database."""
    return "" if db == DEFAULT_DB else f" --db {shlex.quote(str(db))}"


def pairs(given: list[str], form: str, option: str | None = None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in given:
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise typer.BadParameter(f"{text!r} is not {form}.", param_hint=option)
        if found.setdefault(key, value) != value:
            raise typer.BadParameter(f"{key!r} is given two values.", param_hint=option)
    return found
