"""`opprof info` and `opprof views`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opprof import etl
from opprof.cli.given import Paths, database_of
from opprof.cli.options import DEFAULT_DB, Database, MemoryLimit, Threads
from opprof.cli.reference import markdown
from opprof.cli.terminal import say, show_table
from opprof.etl.analysis.phrases import chip_name
from opprof.etl.database.jobs import moment
from opprof.etl.wording import counted

if TYPE_CHECKING:
    from opprof.etl.database.inspection import CaptureInfo
    from opprof.etl.sources.capture import Issue


def info(
    context: typer.Context,
    paths: Paths = None,
    db: Database = DEFAULT_DB,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
) -> None:
    """List the captures in a database or in PATH, with their coverage and load issues."""
    with database_of(context, replays=False, shows_issues=False) as loaded:
        database = etl.info(loaded)
    captures = counted(len(database.captures), "capture")
    say(f"{loaded}: {captures}, format {database.format_version}")
    for capture in database.captures:
        say(f"\n{capture.name}", bold=True)
        for label, text in _facts(capture):
            say(f"  {label:<10}{text}")


def views(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            help="The view whose columns to show. Without NAME, all views are listed.",
        ),
    ] = None,
    as_markdown: Annotated[
        bool,
        typer.Option(
            "--markdown", help="Print the reference of the views and their columns as Markdown."
        ),
    ] = False,
    db: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Also include the views that --views added to this database. By default, only the "
            "built-in views are shown.",
        ),
    ] = None,
) -> None:
    """List the views that you can query, or show the columns of one view."""
    found = etl.views(name, db=db)
    if as_markdown:
        print(markdown(found), end="")
    elif name is None:
        show_table(["view", "description"], [(view.name, view.summary) for view in found])
        say("\nRun `opprof views NAME` to see the columns of a view.")
    else:
        view = found[0]
        say(view.name, bold=True)
        key = f" Key: {', '.join(view.key)}." if view.key else ""
        grain = f"Grain: {view.grain}." if view.grain else ""
        say(f"{view.description}\n{(grain + key).strip()}\n")
        columns = [(column.name, column.type, column.description) for column in view.columns]
        show_table(["column", "type", "description"], columns)


def issue_line(issue: Issue) -> str:
    offset = f" at byte {issue.byte_offset}" if issue.byte_offset else ""
    return f"{issue.path}{offset}: {issue.message}" if issue.path else issue.message


def chip_of(capture: CaptureInfo) -> str:
    return chip_name(capture.chip, capture.kind == "operator")


def work_of(capture: CaptureInfo) -> str:
    if capture.kind == "operator":
        return counted(capture.launch_count, "launch", "launches")
    if not capture.lists_kernels:
        collectives = f", {counted(capture.task_count, 'collective')}" if capture.task_count else ""
        return f"kernels unknown{collectives}"
    return f"{counted(capture.kernel_count, 'kernel')}, {counted(capture.task_count, 'task')}"


def _facts(capture: CaptureInfo) -> list[tuple[str, str]]:
    rank = "" if capture.rank is None else f", rank {capture.rank}"
    coverage = [
        f"{share.found_count:,} of {share.total_count:,} {share.measure.replace('_', ' ')}"
        for share in capture.coverage
        if share.total_count
    ]
    issues = [
        f"{issue.severity.replace('_', ' ')}: {issue_line(issue)}" for issue in capture.issues
    ]
    sections = {
        "id": [str(capture.capture_id)],
        "run": [f"{capture.run}{rank}"],
        "labels": [f"{key}={value}" for key, value in capture.labels.items()],
        "path": [capture.path],
        "input": [capture.input_format],
        "captured": [moment(capture.captured_at, capture.is_local_time)]
        if capture.captured_at
        else [],
        "devices": [f"{capture.device_count} ({chip_of(capture)})"],
        "work": [work_of(capture)],
        "coverage": coverage,
        "issues": issues or ["none"],
    }
    return [
        ("" if n else label, line)
        for label, lines in sections.items()
        for n, line in enumerate(lines)
    ]
