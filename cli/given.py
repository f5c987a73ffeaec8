"""The captures that a command is given: a database, or PATH in place of one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli.options import db_arguments
from opprof.cli.terminal import complain, progress_bar
from opprof.etl.wording import listed

if TYPE_CHECKING:
    from opprof.etl.analysis.prediction import Prediction
    from opprof.etl.analysis.summarising import Summary

Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="PATH",
        help="Captures to use instead of --db, in any form that `opprof load` accepts. They are "
        "loaded as one run into a temporary database, which is deleted afterward. A single PATH "
        "can also be a database file.",
        show_default=False,
    ),
]
StepMarker = Annotated[
    str | None,
    typer.Option(
        metavar="PATTERN",
        help="Start a step at each marker, PyTorch range, API call or operator whose whole name "
        "matches this pattern, where * matches any text. Applies only to captures that are given "
        "as PATH. By default, steps are detected automatically.",
    ),
]


@contextmanager
def database_of(
    context: typer.Context,
    replays: bool = True,
    shows_issues: bool = True,
    check: Callable[[], object] = lambda: None,
) -> Iterator[os.PathLike[str]]:
    """The one that the command was given, or one that holds its captures until the block ends.

    `check` runs before a load, so that a mistyped option does not wait for it.
    """
    from opprof.etl.database.connection import is_database_file

    given = context.params
    paths, db = [Path(path) for path in given["paths"] or ()], Path(given["db"])
    run, step_marker = given.get("run"), given.get("step_marker")
    if paths and _was_given(context, "db"):
        raise etl.UsageError(
            "Give PATH or --db, not both. To add captures to a database, use `opprof load`."
        )
    if not paths or (len(paths) == 1 and is_database_file(paths[0])):
        if step_marker is not None:
            raise etl.UsageError(
                "--step-marker applies only to captures that are given as PATH. For captures in a "
                "database, use it with `opprof load --replace`."
            )
        yield paths[0] if paths else db
        return
    from opprof.cli.load import show_issues
    from opprof.etl.loading.loading import loaded_for_now

    check()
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
        for loaded in result.captures if shows_issues else ():
            prefix = f"{loaded.capture.name}: " if result.captures[1:] else ""
            show_issues(loaded.capture, prefix)
        yield loaded_db


def same_input(context: typer.Context) -> list[str]:
    """The arguments that give another command the same part of the same captures."""
    given = context.params
    names = ("run", "step_marker", "job", "capture", "steps", "ranks", "window", "phase")
    options = [f"--{n.replace('_', '-')}={given[n]}" for n in names if given[n] is not None]
    db = db_arguments(Path(given["db"]))
    return [*map(str, given["paths"] or ()), *db, *options]


def warn_of_other_runs(result: Summary | Prediction) -> None:
    if others := listed(result.other_runs, 4):
        complain(
            "warning",
            f"This result covers only run {result.run}. Use --run to select another run: {others}. "
            "To analyze the ranks of a job together, load them into one run with `opprof load "
            "--run NAME`.",
        )


def _was_given(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _common_name(paths: list[Path]) -> str | None:
    """Several paths are one run, as the ranks in `job/*` are."""
    if len(paths) == 1:
        return None
    parents = {Path(os.path.abspath(path)).parent for path in paths}  # noqa: PTH100
    return (parents.pop().name if len(parents) == 1 else "") or "captures"
