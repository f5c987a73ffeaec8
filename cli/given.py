"""The PATH that `summary`, `report` and `export` take in place of a database."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from opprof import etl
from opprof.cli.terminal import complain, progress_bar

Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="PATH",
        help="Captures, as `load` takes them, instead of --db. They are one run, which --run "
        "names. No database is kept.",
        show_default=False,
    ),
]
StepMarker = Annotated[
    str | None,
    typer.Option(
        metavar="PATTERN", help="With PATH: begin a step at each marker, API or op so named."
    ),
]


@contextmanager
def database_of(context: typer.Context, replays: bool = True) -> Iterator[os.PathLike[str]]:
    """The one that the command was given, or one that holds its captures until the block ends."""
    given = context.params
    paths, db = [Path(path) for path in given["paths"] or ()], Path(given["db"])
    run, step_marker = given["run"], given["step_marker"]
    if paths and _was_given(context, "db"):
        raise etl.UsageError("Give PATH or --db, not both. `opprof load` adds captures to --db.")
    if not paths or (len(paths) == 1 and _is_database(paths[0])):
        if step_marker is not None:
            raise etl.UsageError(
                "--step-marker applies to captures that are given as PATH. For those in a "
                "database, give it to `opprof load --replace`."
            )
        yield paths[0] if paths else db
        return
    from opprof.cli.load import show_issues
    from opprof.etl.loading.loading import loaded_for_now

    with ExitStack() as stack:
        with progress_bar() as progress:
            loading = loaded_for_now(
                paths,
                run=_common_name(paths) if run is None else run,
                step_marker=step_marker,
                replays=replays,
                memory_limit=given["memory_limit"],
                threads=given["threads"],
                progress=progress,
            )
            result, loaded_db = stack.enter_context(loading)
        for warning in result.warnings:
            complain("warning", warning)
        for loaded in result.captures:
            prefix = f"{loaded.capture.name}: " if result.captures[1:] else ""
            show_issues(loaded.capture, prefix, lister="`opprof info`, after a load,")
        yield loaded_db


def same_input(context: typer.Context) -> list[str]:
    """The arguments that give another command the same part of the same captures, if any."""
    given = context.params
    names = ("run", "step_marker", "job", "capture", "steps", "ranks", "window", "phase")
    options = [f"--{n.replace('_', '-')}={given[n]}" for n in names if given[n] is not None]
    return [*map(str, given["paths"]), *options] if given["paths"] else []


def _was_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _is_database(path: Path) -> bool:
    from opprof.etl.files import why_unreadable
    from opprof.etl.locks import is_database

    return not why_unreadable(path) and path.is_file() and is_database(path)


def _common_name(paths: list[Path]) -> str | None:
    """Several paths are one run, as the ranks in `job/*` are."""
    if len(paths) == 1:
        return None
    parents = {Path(os.path.abspath(path)).parent for path in paths}  # noqa: PTH100
    return (parents.pop().name if len(parents) == 1 else "") or "captures"
