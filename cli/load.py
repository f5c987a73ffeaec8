"""`opprof load` and `opprof upgrade`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli.describe import issue_line
from opprof.cli.options import DEFAULT_DB, Database, db_argument
from opprof.cli.terminal import complain, counted, progress_bar, say

if TYPE_CHECKING:
    from opprof.etl.loading import LoadResult

_ISSUES_SHOWN = 5


def load(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="A capture, or any folder above some.")
    ],
    db: Database = DEFAULT_DB,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The job's name, instead of the name of PATH."),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A label for the captures. Can be repeated."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Refuse a capture that has lost data.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Load a capture again if it is already there.")
    ] = False,
) -> None:
    """Load captures into a database."""
    labels = _parse_labels(label or [])
    try:
        with progress_bar() as progress:
            result = etl.load(
                paths,
                db=db,
                run=run,
                labels=labels,
                strict=strict,
                replace=replace,
                progress=progress,
            )
    except etl.LoadError as error:
        show_loaded(error.result)
        raise
    show_loaded(result)
    _suggest_next(result)


def upgrade(db: Database = DEFAULT_DB) -> None:
    """Rebuild the views of a database that another version of opprof wrote."""
    result = etl.upgrade(db)
    for warning in result.warnings:
        complain("warning", warning)
    say(f"Upgraded {db}." if result.was_upgraded else f"{db} is up to date.")


def show_loaded(result: LoadResult) -> None:
    for warning in result.warnings:
        complain("warning", warning)
    for loaded in result.captures:
        capture = loaded.capture
        if loaded.status == "unchanged":
            say(f"{capture.name} is already in {result.db}, in run {capture.run}; nothing changed.")
            continue
        contents = ", ".join(
            [
                f"{counted(capture.device_count, 'device')} ({capture.chip})",
                counted(capture.kernel_count, "kernel"),
                counted(capture.task_count, "task"),
            ]
        )
        say(f"{loaded.status.capitalize()} {capture.name}: {contents}.")
        if capture.task_count and not capture.kernel_count:
            say("The host named no op, so `kernels` is empty. The device's work is in `tasks`.")
        issues = [issue for issue in capture.issues if issue.severity != "info"]
        for issue in issues[:_ISSUES_SHOWN]:
            complain(issue.severity, issue_line(issue))
        if len(issues) > _ISSUES_SHOWN:
            complain("warning", f"{len(issues) - _ISSUES_SHOWN} more; `opprof info` lists them.")


def _suggest_next(result: LoadResult) -> None:
    db = db_argument(result.db)
    has_kernels = any(loaded.capture.kernel_count for loaded in result.captures)
    view = "kernels" if has_kernels else "api_calls"
    query = f"SELECT name, count(*), sum(duration_ns) FROM {view} GROUP BY ALL ORDER BY 3 DESC"
    say("\nNext, try:", bold=True)
    say(f'  opprof sql{db} "{query}"\n  opprof export{db} -o out\n  opprof info{db}')


def _parse_labels(given: list[str]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for text in given:
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise typer.BadParameter(f"{text!r} is not KEY=VALUE.", param_hint="--label")
        if labels.setdefault(key, value) != value:
            raise typer.BadParameter(f"{key!r} is given two values.", param_hint="--label")
    return labels
