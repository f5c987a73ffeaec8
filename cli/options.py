"""Options that several commands take."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_DB = Path("profile.duckdb")

Database = Annotated[
    Path,
    typer.Option(
        "--db",
        metavar="FILE",
        help="The opprof database, which is a DuckDB file. The default is profile.duckdb in the "
        "current folder.",
        show_default=False,
    ),
]

MemoryLimit = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE",
        help="The maximum memory that DuckDB uses, such as 800MB or 2GB. Data that does not fit "
        "goes to temporary files on disk. The default is 750MB per thread, and at least 1500MB.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="The number of CPU threads to use. The default is one per available core, up to 8, "
        "and at most one per 400MB of --memory-limit.",
    ),
]
Run = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The name of the run to analyze. The default is the run that was loaded last. If you "
        "give captures as PATH, this option names their run.",
    ),
]
Job = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="The number of the job to analyze, counted from 1, if the run contains several jobs. "
        "The default is the latest job.",
    ),
]
Capture = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="In a run of experiments, show the full result for this capture instead of the "
        "comparison table. Give its name in the table, the name of its folder, or its capture_id.",
    ),
]
Json = Annotated[
    bool,
    typer.Option(
        "--json", help="Print the complete result as JSON, for scripts. Times are in nanoseconds."
    ),
]
CHOOSING = "Selecting steps, ranks and time"
Steps = Annotated[
    str | None,
    typer.Option(
        metavar="N,N-N",
        help="Analyze only the steps with these step ids. Give numbers and ranges, such as 2,5-7, "
        "or 3- for step 3 and all later steps.",
        rich_help_panel=CHOOSING,
    ),
]
Ranks = Annotated[
    str | None,
    typer.Option(
        metavar="N,N-N",
        help="Analyze only these ranks. Give numbers and ranges, such as 0,8-11. The default is "
        "all ranks.",
        rich_help_panel=CHOOSING,
    ),
]
Window = Annotated[
    str | None,
    typer.Option(
        metavar="START:END",
        help="Analyze only this time range, measured from the start of each capture, such as "
        "2s:2500ms. The units are s, ms, us and ns. You can omit START or END.",
        rich_help_panel=CHOOSING,
    ),
]
Phase = Annotated[
    Literal["prefill", "decode", "mixed"] | None,
    typer.Option(
        help="Analyze only the inference steps of this phase. The default is all phases.",
        rich_help_panel=CHOOSING,
    ),
]
Views = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Create a view from each .sql template in this folder. These views replace all views "
        "that an earlier --views added to the database.",
    ),
]


def db_arguments(db: Path) -> list[str]:
    """What a suggested command needs to reach this database."""
    return [] if db == DEFAULT_DB else ["--db", str(db)]


def db_argument(db: Path) -> str:
    """The same, to append to a command line."""
    return "".join(f" {shlex.quote(each)}" for each in db_arguments(db))


def pairs(given: list[str], form: str, option: str | None = None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in given:
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise typer.BadParameter(f"{text!r} does not have the form {form}.", param_hint=option)
        if found.setdefault(key, value) != value:
            raise typer.BadParameter(
                f"{key!r} has two different values. Give only one.", param_hint=option
            )
    return found
