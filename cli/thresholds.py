"""`opprof thresholds`."""

from __future__ import annotations

from typing import Annotated

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database, MemoryLimit, Threads, pairs
from opprof.cli.terminal import complain, say, show_table
from opprof.etl.engine.thresholds import as_constant


def thresholds(
    changes: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME=VALUE",
            help="The thresholds to change, such as slow_rank.delay_ratio=2% or "
            "host_stall.stall_ns=5ms. NAME=default restores the default value. Without this "
            "argument, all thresholds are listed.",
            show_default=False,
        ),
    ] = None,
    db: Database = DEFAULT_DB,
    reset: Annotated[
        bool,
        typer.Option(
            "--reset",
            help="Restore the default values of all thresholds, before any NAME=VALUE is applied.",
        ),
    ] = False,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """List the thresholds that decide when a finding is reported, or change them."""
    wanted = pairs(changes or [], "NAME=VALUE")
    is_change = bool(wanted or reset)
    has_none = db == DEFAULT_DB and not (is_change or db.exists())
    result = etl.thresholds(
        wanted, db=None if has_none else db, reset=reset, memory_limit=memory_limit, threads=threads
    )
    for warning in result.warnings:
        complain("warning", warning)
    rows = [
        (each.name, as_constant(each.value), as_constant(each.default_value), each.meaning)
        for each in result.thresholds
        if not is_change or each.value != each.default_value
    ]
    if is_change:
        say(f"{db} uses the default thresholds{', except for these:' if rows else '.'}")
    if rows:
        show_table(["name", "value", "default", "meaning"], rows, right=[False, True, True])
    if not is_change:
        say("\nRun `opprof thresholds NAME=VALUE` to change a threshold in the database.")
