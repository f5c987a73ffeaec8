"""`opprof export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from opprof import etl
from opprof.cli.options import DEFAULT_DB, Database
from opprof.cli.terminal import complain, progress_bar, say

if TYPE_CHECKING:
    from opprof.etl.exporting import ExportResult


def export(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Each capture gets a folder in here."),
    ],
    db: Database = DEFAULT_DB,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="REPORT,...", help="Write just these, such as op_summary,trace."),
    ] = None,
    format: Annotated[
        Literal["csv", "json", "parquet"],
        typer.Option(help="The format of the tables. The trace is always JSON."),
    ] = "csv",
    absolute_time: Annotated[
        bool,
        typer.Option(
            "--absolute-time",
            help="Give the trace the vendor's epoch time stamps, which Perfetto rounds.",
        ),
    ] = False,
    arrows: Annotated[
        Literal["host_to_device", "acl_to_npu"],
        typer.Option(help="The kind of arrow in the trace. Older scripts look for acl_to_npu."),
    ] = "host_to_device",
) -> None:
    """Write the vendor's reports and a trace."""
    with progress_bar() as progress:
        result = etl.export(
            output,
            db=db,
            only=",".join(only) if only else None,
            format=format,
            absolute_time=absolute_time,
            arrows=arrows,
            progress=progress,
        )
    show_exported(result)


def show_exported(result: ExportResult) -> None:
    for file in result.files:
        say(file.path)
    if not result.files:
        complain("warning", "No report has any rows. `opprof info` shows what was collected.")
